/* The four kinds of reference that CIME's files can hold. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

enum token_kind {
    TOKEN_TEXT,
    TOKEN_PLACEHOLDER, /* {{ name }}, with exactly one space on each side */
    TOKEN_VARIABLE,    /* $NAME or ${NAME} */
    TOKEN_ENVIRONMENT, /* $ENV{NAME} */
    TOKEN_SNIPPET,     /* $SHELL{command} */
};

struct token {
    enum token_kind kind;
    const char *start; /* the whole token, as typed */
    size_t length;
    const char *body; /* the name or the command */
    size_t body_length;
};

/* Reads the token at `*cursor`, and moves past it. False at the end of the text. */
bool template_next(const char **cursor, struct token *token);

const char *token_text(struct arena *arena, const struct token *token);
const char *token_body(struct arena *arena, const struct token *token);

/* Whether a token of this kind occurs in the text. */
bool template_has(const char *text, enum token_kind kind);
