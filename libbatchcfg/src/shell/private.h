/* What the parts of the evaluator share: the syntax tree, and the state of one shell. */
#pragma once

#include "shell/evaluate.h"

/* ---- The syntax ---- */

enum part_kind {
    PART_TEXT,
    PART_VARIABLE,
    PART_OUTPUT,     /* $(...) or `...` */
    PART_ARITHMETIC, /* $((...)) */
    PART_UNKNOWN,    /* any other expansion */
};

struct word_part {
    enum part_kind kind;
    bool is_quoted;
    const char *text;           /* for a variable its name, and for an unknown part its kind */
    const struct command *code; /* of the other two kinds */
};

struct word {
    const char *typed;
    LIST(struct word_part) parts;
};

struct redirection {
    int stream;
    const char *sign; /* such as ">>" */
    struct word target;
};

#define NUMBER_TESTS "-eq -ne -lt -le -gt -ge"
#define TEXT_TESTS "= == != < >"

enum command_kind {
    COMMAND_SIMPLE,     /* words */
    COMMAND_SEQUENCE,   /* children */
    COMMAND_PIPELINE,   /* children */
    COMMAND_AND,        /* two children */
    COMMAND_OR,         /* two children */
    COMMAND_NOT,        /* one child */
    COMMAND_SUBSHELL,   /* one child */
    COMMAND_IF,         /* the condition, and one or two branches */
    COMMAND_WHILE,      /* the condition and the body */
    COMMAND_FOR,        /* words: the name and its values; one child */
    COMMAND_CASE,       /* one word; each child is a sequence whose words are its patterns */
    COMMAND_FUNCTION,   /* one word and one child */
    COMMAND_TEST,       /* words: one test inside [[ ]] */
    COMMAND_ARITHMETIC, /* one word, from inside (( )) */
};

struct command {
    enum command_kind kind;
    size_t offset;
    LIST(struct word) words;
    LIST(const struct command *) children;
    LIST(struct redirection) redirections;
};

/* ---- The state ---- */

/* The newest comes first, so a subshell undoes its own by going back to an older one. */
struct binding {
    const char *name; /* NULL: nothing older can be relied on */
    enum { IS_VARIABLE, IS_FUNCTION, IS_ALIAS } kind;
    const char *value;
    const struct command *body; /* of a function */
    const struct binding *older;
};

enum jump { JUMP_CONTINUE = 1, JUMP_BREAK = 2, JUMP_RETURN = 4, JUMP_EXIT = 8 };

/* What a subshell has its own copy of. */
struct shell_scope {
    const struct binding *bindings;
    struct buffer *output;
    unsigned jump;           /* that is being made, or 0 */
    unsigned possible_jumps; /* that may have been made */
    size_t doubts;           /* the unknown conditions around the command in hand */
    size_t loops;            /* likewise, the loops */
    bool is_subshell;
};

struct shell {
    struct arena *arena;
    const struct shell_world *world;
    struct shell_scope scope;
    const char *input;
    int status;
    int substitution_status; /* of the last $(...) */
    size_t offset;           /* of the command in hand */
    size_t depth;
    size_t work;
    struct shell_result result;
};

static inline bool shell_is_certain(const struct shell *shell)
{
    return shell->scope.doubts == 0 && !shell->scope.possible_jumps;
}

static inline int status_of(bool truth)
{
    return truth ? 0 : 1;
}

static inline int status_of_number(const char *number)
{
    return shell_knows(number) ? status_of(!text_equal(number, "0")) : UNKNOWN_STATUS;
}

/* ---- state.c ---- */

/* Notes an obstacle, and gives UNKNOWN_STATUS. */
int shell_cannot(struct shell *shell, const char *format, ...) PRINTF_LIKE(2, 3);

/* Notes an obstacle, and ends the evaluation. */
_Noreturn void shell_give_up(struct shell *shell, const char *obstacle);

/* These give up at the limits. Each descent is undone with `shell->depth--`. */
void shell_spend(struct shell *shell, size_t work);
void shell_descend(struct shell *shell);

const struct binding *shell_find(struct shell *shell, unsigned kind, const char *name);
void shell_bind(struct shell *shell, struct binding binding);

/* A value is never NULL, but may be unknown. */
const char *shell_get(struct shell *shell, const char *name);
void shell_set(struct shell *shell, const char *name, const char *value);

void shell_print(struct shell *shell, const char *text);

/* ---- read_words.c and read_commands.c. They give up at syntax that they do not know. ---- */

#define WORD_ENDS " \t\n;&|<>()"

struct code_reader {
    struct shell *shell;
    const char *start;
    const char *at;
    bool is_nested;        /* it is not the caller's code, so offsets are not taken from it */
    const char *delimiter; /* of the here-document that starts on the next line, or NULL */
};

/* Where a word ends. Inside a regular expression, ( ) and | are part of it. */
enum word_kind { PLAIN_WORD, REGEX_WORD };

_Noreturn void refuse_syntax(const struct code_reader *reader);

/* False if no word starts here. */
bool read_shell_word(struct code_reader *reader, enum word_kind kind, struct word *word);

/* From after the (( up to and including the )). */
struct command *read_arithmetic(struct code_reader *reader);

struct command *command_new(const struct code_reader *reader, enum command_kind kind);

/* The next command at the top of the code, or NULL at its end. */
const struct command *read_next_command(struct code_reader *reader);

/* The commands up to and including `closer`, which is ")" or, for the end of the code, "". */
const struct command *read_commands_until(struct code_reader *reader, const char *closer);

/* ---- expand_words.c ---- */

/* Appends the fields that the word is split into. */
void expand_fields(struct shell *shell, const struct word *word, string_list *fields);

/* As one text, in which a backslash goes before each of `special` that was quoted. */
const char *expand_whole(struct shell *shell, const struct word *word, const char *special);

/* ---- arithmetic.c ---- */

enum calculator { BY_BASH, BY_BC, BY_EXPR, CALCULATORS };

/* The value, as digits, or UNKNOWN_TEXT. */
const char *calculate(struct shell *shell, enum calculator calculator, const char *text);

/* ---- conditions.c. Each gives a status. ---- */

int test_arguments(struct shell *shell, const char *const *arguments, size_t count);
int test_in_brackets(struct shell *shell, const struct command *test);
int test_pattern(struct shell *shell, const char *text, const struct word *word); /* as a pattern */

/* ---- builtins.c and evaluate.c. Each gives a status. ---- */

/* A builtin, a function, a script or a program. */
int run_words(struct shell *shell, string_list words);

/* Leaves it to the world. */
int call_world(struct shell *shell, string_list words);

int run_command(struct shell *shell, const struct command *command);
int run_in_subshell(struct shell *shell, const struct command *command, struct buffer *output);

/* The commands of a text that is not part of the caller's code. */
const struct command *read_nested(struct shell *shell, const char *code);
