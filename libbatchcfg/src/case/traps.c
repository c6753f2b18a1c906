/* Recognises each of CIME's traps, and puts it into words. */
#include "case/traps.h"

#include "base/suggest.h"
#include "base/template.h"
#include "case/placeholders.h"

static const struct trap no_trap;

void trap_warn(struct findings *findings, const struct place *at, struct trap trap)
{
    if (trap.rule)
        finding_add(findings, BATCHCFG_WARNING, at, trap.rule, trap.help, trap.message);
}

static struct trap respell(struct arena *arena, const char *name, const char *message,
                           const char *correction)
{
    return (struct trap){
        .rule = RULE_BOOLEAN_SPELLING,
        .message = message,
        .help = correction ? text_format(arena, "write %s=\"%s\"", name, correction) : NULL,
        .correction = correction};
}

static struct trap trap_gpu_enabled(struct arena *arena, const struct selector *selector)
{
    bool truth;
    const char *typed = selector->pattern->text;
    if (!logical_parse(typed, &truth) || text_equal(typed, truth ? "true" : "false"))
        return no_trap;
    return respell(arena, selector->name,
                   text_format(arena, "%s is true or false, in lower case, so \"%s\" %s matches",
                               selector->name, selector->text,
                               selector->negated ? "always" : "never"),
                   truth != selector->negated ? "true" : "false");
}

struct trap trap_logical_selector(struct arena *arena, const struct selector *selector,
                                  bool logical)
{
    if (selector->variable == VAR(GPU_ENABLED))
        return trap_gpu_enabled(arena, selector);
    const char *typed = selector->pattern->text;
    if (!logical || words_hold(selector->negated ? "True False T F" : "TRUE FALSE", typed))
        return no_trap;
    bool truth = false;
    bool clear = logical_parse(typed, &truth);
    if (selector->negated && !clear)
        return no_trap;
    const char *message =
        selector->negated
            ? text_format(arena,
                          "under \"!\" CIME reads %s as True or False, so \"%s\" always matches",
                          selector->variable->name, selector->text)
            : text_format(arena,
                          "%s is a logical variable, which matches only TRUE or FALSE, so \"%s\" "
                          "never matches",
                          selector->variable->name, typed);
    const char *correction = truth != selector->negated ? "TRUE" : "FALSE";
    return respell(arena, selector->name, message, clear ? correction : NULL);
}

struct trap trap_anchoring(struct findings *findings, const struct selector *selector,
                           const char *value)
{
    const char *typed = selector->pattern->text;
    const struct place *at = selector->at;
    /* Whoever writes !.*MMF means "does not hold". */
    if (selector->whole == selector->pattern || selector->whole->error ||
        (selector->pattern->mode == PATTERN_PREFIX && text_starts(typed, ".*")) ||
        !pattern_matches(selector->pattern, value, findings, at) ||
        pattern_matches(selector->whole, value, findings, at))
        return no_trap;
    struct arena *arena = findings->arena;
    if (selector->pattern->mode == PATTERN_PREFIX && !selector->negated)
        return (struct trap){
            .rule = RULE_UNANCHORED_PATTERN,
            .message = text_format(arena,
                                   "%s=\"%s\" matches '%s' too, because in this release it need "
                                   "only match the start of a value",
                                   selector->name, selector->text, value),
            .help = text_format(arena, "write \"(%s)$\" or, if that is meant, \"(%s).*\"", typed,
                                typed),
        };
    if (selector->pattern->mode == PATTERN_PREFIX)
        return (struct trap){
            .rule = RULE_UNANCHORED_PATTERN,
            .message = text_format(arena,
                                   "%s=\"%s\" rules out '%s' too, because a pattern after \"!\" "
                                   "need only match the start of a value",
                                   selector->name, selector->text, value),
            .help = text_format(arena, "write \"!(%s)$\" or, if that is meant, \"!(%s).*\"", typed,
                                typed),
        };
    return (struct trap){
        .rule = RULE_UNANCHORED_PATTERN,
        .message = text_format(arena,
                               "%s=\"%s\" matches '%s' too, because only its last alternative must "
                               "match to the end of a value",
                               selector->name, selector->text, value),
        .help = text_format(arena, "write \"(%s)\"", typed),
    };
}

struct trap trap_queue_switch(struct arena *arena, const char *name, const char *typed)
{
    bool truth;
    if (!typed || words_hold("true false 0", typed) ||
        !logical_parse(text_trim(arena, typed), &truth))
        return no_trap;
    return respell(arena, name,
                   text_format(arena, "%s=\"%s\" has no effect: CIME knows only the literal true",
                               name, typed),
                   truth ? "true" : "false");
}

struct trap trap_option(struct arena *arena, const struct option *option)
{
    switch (option->fault) {
    case OPTION_NO_VALUE:
        return (struct trap){.rule = RULE_MISSING_VALUE,
                             .message = text_format(
                                 arena, "%s has no value, so it is refused or takes the next word",
                                 option_label(arena, option->key))};
    case OPTION_UNWANTED_VALUE:
        return (struct trap){.rule = RULE_BAD_OPTION_VALUE,
                             .message = text_format(arena, "%s takes no value", option->typed)};
    case OPTION_STRAY_WORD:
        return (struct trap){
            .rule = RULE_BROKEN_DIRECTIVE,
            .message = text_format(arena, "'%s' is neither an option nor an option's value",
                                   option->typed),
            .help = "quote a value with spaces, and join an optional one with ="};
    case OPTION_OPEN_QUOTE:
        return (struct trap){.rule = RULE_BROKEN_DIRECTIVE, .message = "a quote is left open"};
    default:
        return no_trap;
    }
}

bool directive_is_broken(const char *text)
{
    for (struct token token; template_next(&text, &token);)
        if (token.kind == TOKEN_TEXT && !text_is_blank(memchr(token.start, '\n', token.length)))
            return true;
    return false;
}

bool directive_sees_variable(const char *name)
{
    return words_hold("BATCH_SYSTEM PROJECT_REQUIRED CIMEROOT SRCROOT USER", name);
}

bool directive_sees_primary_job(const struct release *release, const char *name)
{
    return release_has(release, DIRECTIVES_SEE_PRIMARY_JOB) &&
           words_hold("JOB_QUEUE JOB_WALLCLOCK_TIME PROJECT CHARGE_ACCOUNT", name);
}

struct trap trap_directive_variable(struct arena *arena, const char *name)
{
    bool of_case = is_cime_variable(arena, name);
    return (struct trap){
        .rule = RULE_UNFILLED_VARIABLE,
        .message = text_format(
            arena, "$%s goes to the scheduler as typed: CIME does not fill it in a directive",
            name),
        .help = of_case ? text_format(arena, "write {{ %s }}", text_lower(arena, name))
                        : text_format(arena, "for the environment's value, write $ENV{%s}", name),
    };
}

bool is_cime_placeholder(struct arena *arena, const char *name)
{
    const struct placeholder *placeholder = placeholder_named(text_lower(arena, name));
    return (placeholder && placeholder->in_cime) ||
           is_cime_variable(arena, text_upper(arena, name));
}

const char *nearest_placeholder(struct arena *arena, const char *name)
{
    string_list names = placeholder_names(arena);
    for (size_t i = 0; i < VARIABLE_COUNT; i++)
        LIST_PUSH(arena, names, known_variables[i].name);
    const char *near = nearest_name(name, &names);
    return near && !text_equal(text_lower(arena, near), text_lower(arena, name))
               ? text_lower(arena, near)
               : NULL;
}

struct trap trap_default_attribute(struct arena *arena, const char *name, const char *fallback)
{
    if (!is_cime_placeholder(arena, name))
        return no_trap;
    return (struct trap){
        .rule = RULE_DEFAULT_HIDES_VALUE,
        .message = text_format(
            arena,
            "{{ %s }} is always '%s': with a default attribute, CIME never uses the case's value",
            name, fallback),
        .help = "remove the attribute",
    };
}

/* Reads braces, a name and braces, with any spacing. Returns the name, or NULL. */
static const char *read_loose_placeholder(struct arena *arena, const char *at, size_t *length,
                                          bool *doubled)
{
    size_t opening = strspn(at, "{");
    const char *name = at + opening + strspn(at + opening, WHITESPACE);
    size_t name_length = text_word_length(name);
    const char *end = name + name_length + strspn(name + name_length, WHITESPACE);
    size_t closing = strspn(end, "}");
    *length = (size_t)(end + closing - at);
    *doubled = opening == 2 && closing == 2;
    return name_length > 0 ? text_slice(arena, name, name_length) : NULL;
}

/* `at` is at a brace that is not part of a well-formed reference. */
static struct trap trap_at_brace(struct arena *arena, const struct scheduler *scheduler,
                                 const char *at, size_t *length)
{
    bool doubled;
    const char *name = read_loose_placeholder(arena, at, length, &doubled);
    bool fillable = name && is_cime_placeholder(arena, name);
    bool schedulers_own = text_starts(at, "{{") && (!scheduler || scheduler->fills_braces);
    if (!fillable && (schedulers_own || !text_starts(at, "{{")))
        return no_trap;
    const char *right = name ? text_format(arena, "{{ %s }}", name) : NULL;
    return (struct trap){
        .rule = RULE_MALFORMED_PLACEHOLDER,
        .message = text_format(arena, "'%s' goes to the scheduler as typed",
                               text_trim(arena, text_slice(arena, at, *length))),
        .help = fillable
                    ? text_format(arena, "write %s, with exactly one space on each side", right)
                    : "a placeholder is {{ name }}, with exactly one space on each side",
        .correction = fillable && doubled ? right : NULL,
    };
}

struct trap trap_braces(struct arena *arena, const struct scheduler *scheduler, const char *text)
{
    const char *rest = text;
    for (struct token token; template_next(&rest, &token);)
        for (const char *at = token.start; token.kind == TOKEN_TEXT && at < rest; at++) {
            if (*at != '{' || (at > token.start && at[-1] == '{'))
                continue;
            size_t length;
            struct trap trap = trap_at_brace(arena, scheduler, at, &length);
            trap.span = (struct span){(size_t)(at - text), (size_t)(at - text) + length};
            if (trap.rule)
                return trap;
        }
    return no_trap;
}

struct trap trap_argument(struct arena *arena, const struct line *argument)
{
    const char *text = argument->text;
    if (template_has(text, TOKEN_PLACEHOLDER))
        return (struct trap){
            .rule = RULE_UNFILLED_VARIABLE,
            .message =
                "a {{ placeholder }} is not filled in a submit argument, and goes out as typed",
            .help = "use a case variable, as $NAME, or move the option to a directive"};
    const char *last = text + strlen(text);
    while (last > text && is_word(last[-1]))
        last--;
    bool may_be_name =
        last > text && is_one_of(last[-1], " =:") && *last >= 'A' && *last <= 'Z' &&
        !text_ends(text_slice(arena, text, (size_t)(last - text)), "::"); /* $job::NAME */
    /* -q DEBUG and -A TEST are ordinary values. */
    if (!may_be_name || words_hold("DEBUG TEST GRID MODEL OS USER CASE", last) ||
        !is_cime_variable(arena, last))
        return no_trap;
    return (struct trap){
        .rule = RULE_UNFILLED_VARIABLE,
        .message = text_format(arena, "%s has no $, so it goes to the scheduler as typed", last),
        .help = text_format(arena, "write $%s", last),
    };
}

struct trap trap_mixed_limits(struct arena *arena, const struct queue *queue)
{
    bool two_minima = queue->nodes.min != NO_LIMIT && queue->tasks.min != NO_LIMIT;
    if (!two_minima && (queue->nodes.max == NO_LIMIT || queue->tasks.max == NO_LIMIT))
        return no_trap;
    return (struct trap){
        .rule = RULE_MIXED_LIMITS,
        .message = text_concat(arena, "CIME refuses a queue with both ",
                               two_minima ? "nodemin and jobmin" : "nodemax and jobmax"),
        .help = MIXED_LIMITS_HELP,
    };
}

struct trap trap_walltime_format(struct arena *arena, const char *format, long seconds)
{
    if (strstr(format, "%H") || !strchr(format, '%'))
        return no_trap;
    return (struct trap){
        .rule = RULE_WALLTIME_FORMAT,
        .message = text_format(arena, "walltime_format \"%s\" drops the hours: %s becomes '%s'",
                               format, duration_text(arena, seconds),
                               text_or(duration_format(arena, format, seconds), "")),
        .help = "%M is the minutes field of HH:MM:SS, and not the whole time in minutes",
    };
}

struct trap trap_time(struct arena *arena, const struct scheduler *scheduler,
                      const struct duration *time)
{
    const char *message = NULL;
    if (time->form == DURATION_SECONDS && time->seconds > 0)
        message = text_format(arena, "CIME reads the time '%s' as seconds, which is %s", time->text,
                              duration_text(arena, time->seconds));
    else if (time->form == DURATION_HOURS_MINUTES && time->seconds > 0 && scheduler &&
             scheduler->two_field_time)
        message = text_format(
            arena, "CIME reads the time '%s' as hours and minutes, but %s reads it as %s",
            time->text, scheduler->name, scheduler->two_field_time);
    return message ? (struct trap){.rule = RULE_AMBIGUOUS_TIME,
                                   .message = message,
                                   .help = DURATION_HELP}
                   : no_trap;
}
