/* Fills the variables, placeholders, $ENV{} and $SHELL{} of a text, as its context demands. */
#include "case/expand.h"

#include "base/expression.h"
#include "base/shell.h"
#include "case/placeholders.h"
#include "case/snippet.h"
#include "case/traps.h"
#include "job/resolver.h"

/* One text being filled: the expansion's own, or the value of a variable inside it. */
struct frame {
    struct expansion *expansion;
    const struct place *at;
    const char *name;        /* of the variable, or NULL */
    enum piece_kind literal; /* what its plain text counts as */
    bool required;           /* each reference must have a value */
};

static void fill(const struct frame *frame, const char *text);

void expansion_add(struct expansion *expansion, enum piece_kind kind, const char *text,
                   const char *name)
{
    struct variables *variables = expansion->variables;
    size_t size = strlen(text);
    expansion->size += size;
    variables->effort.bytes += size + sizeof(struct piece);
    if (expansion->size > MAX_TEXT_SIZE || variables->effort.bytes > MAX_EXPANDED_SIZE)
        refuse(variables->findings, expansion->at, RULE_LIMIT, NULL,
               "substitution gives more than the limit of %d MiB for one text, or %d MiB for a job",
               MAX_TEXT_SIZE >> 20, MAX_EXPANDED_SIZE >> 20);
    LIST_PUSH(variables->arena, expansion->pieces, (struct piece){kind, text, name});
}

static void keep(const struct frame *frame, const struct token *token)
{
    bool is_rest = !token->start[token->length];
    expansion_add(frame->expansion, frame->literal,
                  is_rest ? token->start : token_text(frame->expansion->variables->arena, token),
                  frame->name);
}

static void leave_for_shell(const struct frame *frame, const char *name)
{
    expansion_add(frame->expansion, PIECE_LATER,
                  text_format(frame->expansion->variables->arena, "${%s}", name), name);
}

static bool is_for_launch(const struct expansion *expansion)
{
    return expansion->context == IN_LAUNCH || expansion->context == IN_ENVIRONMENT;
}

/* Replaces the pieces from `first` on by their value, if they are all arithmetic. */
static void evaluate_from(const struct frame *frame, size_t first)
{
    struct expansion *expansion = frame->expansion;
    struct variables *variables = expansion->variables;
    piece_list made = {expansion->pieces.items + first, expansion->pieces.count - first, 0};
    const char *text = pieces_as_text(variables->arena, &made);
    struct expression_result result = expression_evaluate(variables->arena, text, NULL, NULL);
    if (result.end == EXPRESSION_FAILED)
        refuse(variables->findings, frame->at, RULE_EXPRESSION, NULL,
               "cannot evaluate '%.200s': %s", text, result.text);
    if (result.end == EXPRESSION_OK) {
        expansion->pieces.count = first;
        expansion_add(expansion, PIECE_TEXT, result.text, frame->name);
    }
}

static void fill_formula(const struct frame *frame, const char *text)
{
    size_t first = frame->expansion->pieces.count;
    fill(frame, text);
    if (expression_is_likely(text))
        evaluate_from(frame, first);
}

void expand_value(struct expansion *expansion, const char *name, struct value value)
{
    struct frame frame = {
        .expansion = expansion,
        .at = value.at ? value.at : expansion->at,
        .name = name,
        .literal =
            value.kind == VALUE_FINAL || value.kind == VALUE_STORED ? PIECE_TEXT : PIECE_CODE,
        .required = value.kind == VALUE_REQUIRED,
    };
    if (value_is_plain(value)) {
        expansion_add(expansion, frame.literal, value.text, name);
        return;
    }
    if (!name) {
        fill(&frame, value.text);
        return;
    }
    variable_enter(expansion->variables, name, frame.at);
    fill_formula(&frame, value.text);
    variable_leave(expansion->variables);
}

/* Says whether the variable is set. */
static bool add_variable(const struct frame *frame, const struct variable *variable)
{
    struct expansion *expansion = frame->expansion;
    struct value value = variable_find(expansion->variables, variable);
    if (!value.text)
        return false;
    size_t size = expansion->size;
    if (value.logical) /* as Python prints it */
        expansion_add(expansion, PIECE_TEXT,
                      variable_logical(expansion->variables, variable) ? "True" : "False",
                      variable->name);
    else
        expand_value(expansion, variable->name, value);
    if (expansion->size == size && !frame->name && !expansion->empty)
        expansion->empty = variable;
    return true;
}

static bool is_withheld(const struct frame *frame, const struct token *token)
{
    const struct expansion_hooks *hooks = frame->expansion->hooks;
    return hooks && hooks->withhold && hooks->withhold(hooks->context, frame->expansion, token);
}

/* Says whether there is such a job (NULL for the primary one), and it has the variable. */
static bool add_variable_of_job(const struct frame *frame, const char *job, const char *name)
{
    struct expansion *expansion = frame->expansion;
    struct variables *own = expansion->variables;
    struct variables *other = variables_of_job(own, job);
    if (!other)
        return false;
    struct expansion of_other = {
        .variables = other, .context = expansion->context, .at = frame->at};
    if (!add_variable(&(struct frame){.expansion = &of_other}, variable_named(own->arena, name)))
        return false;
    FOR_EACH (const struct piece, piece, of_other.pieces)
        expansion_add(expansion, piece->kind, piece->text, piece->name);
    return true;
}

static bool add_named_variable(const struct frame *frame, const struct variable *variable)
{
    const char *name = variable->name;
    const char *colons = strstr(name, "::");
    if (!colons)
        return add_variable(frame, variable);
    return add_variable_of_job(
        frame, text_slice(frame->expansion->variables->arena, name, (size_t)(colons - name)),
        colons + 2);
}

static void fill_variable(const struct frame *frame, const struct token *token)
{
    struct expansion *expansion = frame->expansion;
    struct findings *findings = expansion->variables->findings;
    const char *name = token_body(findings->arena, token);
    const struct variable *variable = variable_named(findings->arena, name);
    bool hidden =
        expansion->context == IN_DIRECTIVE && !frame->name && !directive_sees_variable(name);
    if (!hidden && (is_withheld(frame, token) || add_named_variable(frame, variable)))
        return;
    if (hidden && directive_sees_primary_job(&expansion->variables->site->release, name) &&
        add_variable_of_job(frame, NULL, name))
        return;
    if (hidden)
        trap_warn(findings, frame->at, trap_directive_variable(findings->arena, name));
    else if (frame->required ||
             (is_for_launch(expansion) && variable_is_known(variable) && !text_ends(name, "ROOT")))
        refuse_missing(findings, frame->at, variable, text_or(frame->name, "this line"));
    else if (!expansion->unset)
        expansion->unset = variable;
    if (expansion->context == IN_ENVIRONMENT && frame->literal == PIECE_CODE)
        leave_for_shell(frame, name);
    else
        keep(frame, token);
}

static void warn_of_unknown_placeholder(const struct frame *frame, const char *name)
{
    struct variables *variables = frame->expansion->variables;
    const struct variable *variable =
        variable_named(variables->arena, text_upper(variables->arena, name));
    const char *near = is_cime_placeholder(variables->arena, name)
                           ? NULL
                           : nearest_placeholder(variables->arena, name);
    if (frame->required || (variable->traits & NOT_IN_CIME))
        refuse_missing(variables->findings, frame->at, variable,
                       text_format(variables->arena, "{{ %s }}", name));
    add_warning(variables->findings, frame->at, RULE_UNKNOWN_PLACEHOLDER,
                near ? text_format(variables->arena, "did you mean {{ %s }}?", near)
                     : how_to_set(variables->arena, variable),
                "{{ %s }} has no value, and is left empty", name);
}

static void fill_placeholder(const struct frame *frame, const struct token *token)
{
    struct expansion *expansion = frame->expansion;
    struct variables *variables = expansion->variables;
    const char *name = token_body(variables->arena, token);
    const char *fallback = frame->name ? NULL : expansion->fallback;
    if (fallback && expansion->context == IN_DIRECTIVE) {
        trap_warn(variables->findings, frame->at,
                  trap_default_attribute(variables->arena, name, fallback));
        expansion_add(expansion, PIECE_CODE, fallback, NULL);
        return;
    }
    if (is_withheld(frame, token))
        return;
    const struct expansion_hooks *hooks = expansion->hooks;
    const char *lower = text_lower(variables->arena, name);
    if (hooks && hooks->placeholder && !frame->name &&
        hooks->placeholder(hooks->context, expansion, lower))
        return;
    const struct placeholder *placeholder = placeholder_named(lower);
    variables->effort.at = frame->at;
    const char *derived = placeholder ? placeholder->value(variables) : NULL;
    variables->effort.at = NULL;
    if (derived)
        expansion_add(expansion, PIECE_TEXT, derived, text_equal(lower, "job_id") ? "CASE" : name);
    else if (add_variable(frame,
                          variable_named(variables->arena, text_upper(variables->arena, name))))
        return;
    else if (fallback)
        expansion_add(expansion, PIECE_CODE, fallback, NULL);
    else
        warn_of_unknown_placeholder(frame, name);
}

static _Noreturn void refuse_unset_environment(struct findings *findings, const struct place *at,
                                               const char *name)
{
    findings->of_environment = add_error(findings, at, RULE_MISSING_VARIABLE,
                                         text_concat(findings->arena, "export ", name),
                                         "$ENV{%s} is not set in the environment", name);
    guard_raise(BATCHCFG_INVALID);
}

const char *exported_by_cime(struct variables *variables, const char *name)
{
    return variables->layout && text_equal(name, "OMP_NUM_THREADS")
               ? integer_text(variables->arena, variables->layout->whole.threads)
               : NULL;
}

static void fill_environment(const struct frame *frame, const struct token *token)
{
    struct expansion *expansion = frame->expansion;
    struct variables *variables = expansion->variables;
    const char *name = token_body(variables->arena, token);
    const struct expansion_hooks *hooks = expansion->hooks;
    if (hooks && hooks->environment && hooks->environment(hooks->context, expansion, name))
        return;
    const char *value =
        is_for_launch(expansion) && hooks ? NULL : exported_by_cime(variables, name);
    if (!value && expansion->context != IN_ENVIRONMENT)
        value = surroundings_get(&variables->site->surroundings, name);
    if (value)
        expansion_add(expansion, PIECE_TEXT, value, name);
    else if (is_for_launch(expansion))
        leave_for_shell(frame, name);
    else
        refuse_unset_environment(variables->findings, frame->at, name);
}

static void fill_snippet(const struct frame *frame, const struct token *token)
{
    struct expansion *outer = frame->expansion;
    struct variables *variables = outer->variables;
    const char *typed = token_body(variables->arena, token);
    const struct expansion_hooks *hooks = outer->hooks;
    bool needs_case = outer->context == IN_ENVIRONMENT && strstr(typed, "xmlquery");
    struct expansion body = {.variables = variables,
                             .context = needs_case ? IN_LAUNCH : outer->context,
                             .at = frame->at,
                             .fallback = frame->name ? NULL : outer->fallback,
                             .hooks = hooks,
                             .is_snippet = true};
    fill(&(struct frame){.expansion = &body, .at = frame->at}, typed);
    if (hooks && hooks->snippet)
        expansion_add(outer, frame->literal,
                      hooks->snippet(hooks->context, token, pieces_as_shell(&body)), frame->name);
    else
        snippet_add(outer, &body, frame->literal, frame->name);
}

static bool stays_as_typed(const struct frame *frame, enum token_kind kind)
{
    enum context context = frame->expansion->context;
    if (frame->expansion->is_snippet && !frame->name)
        return kind != TOKEN_PLACEHOLDER && kind != TOKEN_ENVIRONMENT;
    if (kind == TOKEN_PLACEHOLDER)
        return frame->name ? frame->literal == PIECE_TEXT : context == IN_ARGUMENT;
    return kind == TOKEN_TEXT || (context == IN_SCRIPT && !frame->name);
}

/* A reference that has no value adds no text, but costs a search and a warning. */
static void count_reference(const struct frame *frame)
{
    struct variables *variables = frame->expansion->variables;
    if (++variables->effort.steps > MAX_EXPANSION_STEPS)
        refuse(variables->findings, frame->at, RULE_LIMIT, NULL,
               "the job takes more than the limit of %d substitutions", MAX_EXPANSION_STEPS);
}

static void fill(const struct frame *frame, const char *text)
{
    for (struct token token; template_next(&text, &token);) {
        if (token.kind != TOKEN_TEXT)
            count_reference(frame);
        if (stays_as_typed(frame, token.kind))
            keep(frame, &token);
        else if (token.kind == TOKEN_PLACEHOLDER)
            fill_placeholder(frame, &token);
        else if (token.kind == TOKEN_VARIABLE)
            fill_variable(frame, &token);
        else if (token.kind == TOKEN_SNIPPET)
            fill_snippet(frame, &token);
        else if (!is_withheld(frame, &token))
            fill_environment(frame, &token);
    }
}

static struct frame top_frame(struct expansion *expansion)
{
    return (struct frame){
        .expansion = expansion, .at = expansion->at, .required = expansion->context == IN_RULE};
}

void expand(struct expansion *expansion, const char *text)
{
    struct frame frame = top_frame(expansion);
    fill(&frame, text);
}

void expand_formula(struct expansion *expansion, const char *text)
{
    struct frame frame = top_frame(expansion);
    fill_formula(&frame, text);
}

const char *expand_to_text(struct variables *variables, enum context context,
                           const struct place *at, const char *text)
{
    struct expansion expansion = {.variables = variables, .context = context, .at = at};
    expand(&expansion, text);
    return pieces_as_text(variables->arena, &expansion.pieces);
}

const char *pieces_as_text(struct arena *arena, const piece_list *pieces)
{
    struct buffer text = {.arena = arena};
    FOR_EACH (struct piece, piece, *pieces)
        buffer_add(&text, piece->text);
    return buffer_text(&text);
}

void refuse_piece(const struct expansion *expansion, const struct piece *piece, const char *where)
{
    refuse(expansion->variables->findings, expansion->at, RULE_UNSAFE_TEXT,
           "use letters, digits and . _ - + only",
           "%s is '%.200s', which cannot be kept as text in %s", text_or(piece->name, "a value"),
           piece->text, where);
}

const char *pieces_as_shell(const struct expansion *expansion)
{
    struct shell_writer writer = {.out = {.arena = expansion->variables->arena}};
    FOR_EACH (struct piece, piece, expansion->pieces)
        if (piece->kind == PIECE_CODE)
            buffer_add(&writer.out, piece->text);
        else if (piece->kind == PIECE_LATER)
            shell_write_expansion(&writer, piece->text);
        else if (!shell_write_text(&writer, piece->text))
            refuse_piece(expansion, piece, "this part of a shell command");
    return buffer_text(&writer.out);
}
