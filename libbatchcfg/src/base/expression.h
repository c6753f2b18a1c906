/* The small part of Python that prerequisites and arithmetic are written in.
 *
 *     or  and  not  == != < <= > >=  + -  * / // %  ( )  min(...)  max(...)
 *     123  1.5  'text'  "text"  True  False  $NAME  {{ name }}  case.get_value("NAME")
 *     os.environ.get("NAME", DEFAULT)  TEXT.lower()  TEXT.startswith(TEXT)  VALUE in (A, B)
 *
 * A reference is a value, and never more syntax. Inside quotes it is its text. */
#pragma once

#include "base/template.h"

/* The text of a reference. It raises if there is none. */
typedef const char *reference_fn(void *context, const struct token *reference);

enum expression_end {
    EXPRESSION_OK,
    EXPRESSION_FOREIGN, /* it is not in this language */
    EXPRESSION_FAILED,  /* it is, but it divides by zero, overflows or mixes types */
};

struct expression_result {
    enum expression_end end;
    const char *text; /* the value as Python prints it, or the reason for the failure */
    bool truth;
};

/* Without `lookup`, a reference makes the text foreign. Nothing is looked up in a foreign text, nor
 * on the far side of an `and` or `or` that is already decided. */
struct expression_result expression_evaluate(struct arena *arena, const char *text,
                                             reference_fn *lookup, void *context);

/* A variable of the environment, or NULL. */
typedef const char *environment_fn(void *context, const char *name);

/* The same, where os.environ is not foreign. */
struct expression_result expression_evaluate_with(struct arena *arena, const char *text,
                                                  reference_fn *lookup, environment_fn *environment,
                                                  void *context);

/* Whether the text is in the language, without os.environ. */
bool expression_is_valid(struct arena *arena, const char *text);

/* Whether the text looks like arithmetic. CIME's sign is an operator with a space on each side; a
 * call of min or max counts here too. */
bool expression_is_likely(const char *text);
