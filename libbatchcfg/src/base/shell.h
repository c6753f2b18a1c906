/* Words and quoting of the POSIX shell. */
#pragma once

#include "base/containers.h"
#include "base/text.h"

/* Whether the text means itself anywhere in a shell command. */
bool shell_is_plain(const char *text);

/* The text as one word. */
const char *shell_quote(struct arena *arena, const char *text);

/* The same, without an arena. Returns the word's length, and writes it only if it fits. */
size_t shell_quote_into(const char *text, char *word, size_t size);

/* Appends the words of `text`, without their quoting. Nothing is expanded. False if a quote is
 * left open. */
bool shell_split(struct arena *arena, const char *text, string_list *words);

/* The first of ( ) & | ; < > that is outside quotes, or NUL. */
char shell_bare_operator(const char *text);

/* The quote that is open at the end of the text, or NUL. The switch is for sbatch's dialect. */
char shell_open_quote(const char *text, bool backslash_in_single_quotes);

/* The length of the word at `text`, with its quotes. */
size_t shell_word_length(const char *text);

enum { SHELL_NESTING = 32 };

/* Shell code being written, which knows what kind of quoting is open at its end. Start it as
 * `{.out = {.arena = arena}}`, and add code straight to `out`. */
struct shell_writer {
    struct buffer out;
    size_t scanned;
    char open[SHELL_NESTING]; /* what is open, innermost last */
    size_t depth;
    const char *delimiter; /* of the here-document that is open, or starts on the next line */
    bool delimiter_quoted;
    bool lost; /* the nesting is too deep to follow */
};

/* Adds text that the shell must take as it is. False where no quoting can ensure that. */
bool shell_write_text(struct shell_writer *writer, const char *text);

/* Adds a ${NAME} or $(...) that the shell must expand. */
void shell_write_expansion(struct shell_writer *writer, const char *code);
