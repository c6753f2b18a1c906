/* Splits a text into plain parts and references. */
#include "base/template.h"

#include "base/text.h"

/* Matches `open`, a name and `close`. */
static inline bool read_named(const char *at, const char *open, const char *close,
                              enum token_kind kind, struct token *token)
{
    if (!text_starts(at, open))
        return false;
    const char *name = at + strlen(open);
    size_t length = text_word_length(name);
    if (length == 0 || !text_starts(name + length, close))
        return false;
    *token = (struct token){kind, at, strlen(open) + length + strlen(close), name, length};
    return true;
}

static bool read_placeholder(const char *at, struct token *token)
{
    return read_named(at, "{{ ", " }}", TOKEN_PLACEHOLDER, token);
}

static bool read_environment(const char *at, struct token *token)
{
    return read_named(at, "$ENV{", "}", TOKEN_ENVIRONMENT, token);
}

/* A snippet ends at the first brace that is left once CIME has filled the references in it. One
 * that never ends is text, to the end, so that it is not scanned again. */
static bool read_snippet(const char *at, struct token *token)
{
    if (!text_starts(at, "$SHELL{"))
        return false;
    const char *body = at + strlen("$SHELL{");
    const char *end = body;
    for (struct token inner; *(end += strcspn(end, "${}")) && *end != '}';)
        end += read_placeholder(end, &inner) || read_environment(end, &inner) ? inner.length : 1;
    *token = (struct token){*end && end > body ? TOKEN_SNIPPET : TOKEN_TEXT, at,
                            (size_t)(end - at) + (*end != '\0'), body, (size_t)(end - body)};
    return true;
}

/* $job::NAME or ${job::NAME}, whose body is job::NAME. */
static bool read_job_variable(const char *at, struct token *token)
{
    bool braced = at[1] == '{';
    const char *body = at + 1 + braced;
    const char *end = body;
    while (is_word(*end) || *end == '.')
        end++;
    if (end == body || !text_starts(end, "::") || !is_word(end[2]))
        return false;
    end += 2 + text_word_length(end + 2);
    if (braced && *end != '}')
        return false;
    *token =
        (struct token){TOKEN_VARIABLE, at, (size_t)(end - at) + braced, body, (size_t)(end - body)};
    return true;
}

static bool read_reference(const char *at, struct token *token)
{
    if (*at == '{')
        return read_placeholder(at, token);
    return *at == '$' &&
           (read_environment(at, token) || read_snippet(at, token) ||
            read_job_variable(at, token) || read_named(at, "${", "}", TOKEN_VARIABLE, token) ||
            read_named(at, "$", "", TOKEN_VARIABLE, token));
}

bool template_next(const char **cursor, struct token *token)
{
    const char *at = *cursor;
    if (!*at)
        return false;
    if (!read_reference(at, token)) {
        const char *end = at + 1;
        while (*(end += strcspn(end, "${")) && !read_reference(end, token))
            end++;
        *token = (struct token){TOKEN_TEXT, at, (size_t)(end - at), at, (size_t)(end - at)};
    }
    *cursor += token->length;
    return true;
}

const char *token_text(struct arena *arena, const struct token *token)
{
    return text_slice(arena, token->start, token->length);
}

const char *token_body(struct arena *arena, const struct token *token)
{
    return text_slice(arena, token->body, token->body_length);
}

bool template_has(const char *text, enum token_kind kind)
{
    for (struct token token; template_next(&text, &token);)
        if (token.kind == kind)
            return true;
    return false;
}
