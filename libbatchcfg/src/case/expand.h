/* Fills the references in a text.
 *
 * The result is a list of pieces, each of which knows whether it is a file's own syntax or a user's
 * text, so that whatever writes it out can quote the latter. Nothing is ever scanned twice. */
#pragma once

#include "base/template.h"
#include "case/variables.h"

enum piece_kind {
    PIECE_CODE,  /* from a site's file: spaces and quotes in it mean what they say */
    PIECE_TEXT,  /* from the user or the case */
    PIECE_LATER, /* ${NAME} or $(...), for the job's shell */
};

struct piece {
    enum piece_kind kind;
    const char *text;
    const char *name; /* of the variable that it came from, or NULL */
};

typedef LIST(struct piece) piece_list;

/*                     {{ name }}   $NAME             $ENV{NAME}         $SHELL{}
 *   IN_VALUE          filled       filled, or stays  filled             run
 *   IN_RULE           required     required          filled             run
 *   IN_DIRECTIVE      filled       stays             filled             run
 *   IN_ARGUMENT       stays        filled, or stays  filled             run
 *   IN_LAUNCH         filled       filled, or later  filled, or later   run
 *   IN_ENVIRONMENT    filled       filled, or later  later              later, or run for xmlquery
 *   IN_SCRIPT         filled       stays             stays              stays
 *
 * A snippet of plain shell is worked out at once, and is neither run nor left for later. */
enum context { IN_VALUE, IN_RULE, IN_DIRECTIVE, IN_ARGUMENT, IN_LAUNCH, IN_ENVIRONMENT, IN_SCRIPT };

struct expansion;

/* What a launch line or a script knows beyond the case. Each function may be NULL. */
struct expansion_hooks {
    void *context;
    /* These add the pieces for a name, or return false. */
    bool (*placeholder)(void *context, struct expansion *expansion, const char *name);
    bool (*environment)(void *context, struct expansion *expansion, const char *name);
    /* Sees each reference but a snippet, at any depth, and may add something in its place. */
    bool (*withhold)(void *context, struct expansion *expansion, const struct token *reference);
    /* The value that the machine gives a variable of a snippet's environment, or NULL. */
    const char *(*exported)(void *context, enum context of_snippet, const char *name);
    /* Gives the text for a snippet, whose body has been filled as `code`. Nothing is then run. */
    const char *(*snippet)(void *context, const struct token *snippet, const char *code);
};

struct expansion {
    struct variables *variables;
    enum context context;
    const struct place *at; /* to blame */
    const char *fallback;   /* the default attribute of its element, or NULL */
    const struct expansion_hooks *hooks;
    bool is_snippet; /* the text is the body of one */

    piece_list pieces;
    size_t size;
    const struct variable *unset; /* the first $NAME that stayed because it has no value */
    const struct variable *empty; /* the first reference whose value is empty */
};

void expand(struct expansion *expansion, const char *text);

/* The same, but a text that is all arithmetic is then evaluated. */
void expand_formula(struct expansion *expansion, const char *text);

/* Adds a variable's value, with its own references filled. `name` may be NULL. */
void expand_value(struct expansion *expansion, const char *name, struct value value);

void expansion_add(struct expansion *expansion, enum piece_kind kind, const char *text,
                   const char *name);

const char *expand_to_text(struct variables *variables, enum context context,
                           const struct place *at, const char *text);

/* The value that CIME itself puts into the environment under this name, or NULL. */
const char *exported_by_cime(struct variables *variables, const char *name);

const char *pieces_as_text(struct arena *arena, const piece_list *pieces);
const char *pieces_as_shell(const struct expansion *expansion);

/* Refuses, because `where` cannot hold this piece as text. */
_Noreturn void refuse_piece(const struct expansion *expansion, const struct piece *piece,
                            const char *where);
