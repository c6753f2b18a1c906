/* Works out what bash would make of plain shell code, without a process. docs/shell.md has the
 * language.
 *
 * Nothing is guessed. What cannot be told is unknown, and so is all that depends on it. Under a
 * condition that is unknown both branches are followed, and what they do is uncertain. */
#pragma once

#include "base/containers.h"
#include "base/text.h"

/* Stands in a text for each part of it that is not known. */
#define UNKNOWN_TEXT "\001"

enum { UNKNOWN_STATUS = -1 };

static inline bool shell_knows(const char *text)
{
    return !strchr(text, *UNKNOWN_TEXT);
}

/* A command that the evaluator does not have. */
struct shell_call {
    string_list words; /* the program, and then its arguments */
    size_t offset;     /* in the code, of the command that led to it */
    bool is_certain;   /* it is sure to be run */
};

/* All that the code can reach. Each function may be NULL, and gives NULL if it does not know. */
struct shell_world {
    void *context;
    const char *(*variable)(void *context, const char *name); /* of the environment */
    const char *(*query)(void *context, const char *name);    /* ./xmlquery --value NAME */
    const char *(*script)(void *context, const char *path);   /* the text of a file of shell code */

    /* Gives the status. Writing to a file is a call of ">", with the file as its argument. */
    int (*call)(void *context, const struct shell_call *call);
};

struct shell_result {
    const char *output;
    int status;

    /* The first thing that only a real shell could have done, as in "runs sleep". Only if this is
     * NULL are the output and the status all that would have happened. */
    const char *obstacle;
    bool lacks_only_variables; /* there is one, but each is a variable of the environment */
    bool is_cut_short;         /* the code from `offset` on could not be followed */
    size_t offset;             /* otherwise, it is that of the last command */

    const char *mistake; /* what bash is sure to complain of, as in "divides by zero"; or NULL */
    const char *text_comparison; /* the < or > of a test between what may be numbers, or NULL */
};

struct shell_result shell_evaluate(struct arena *arena, const char *code,
                                   const struct shell_world *world);
