/* Rules that hold one directive or argument against its scheduler's table. */
#include "lint/rules/private.h"

#include "base/shell.h"
#include "base/suggest.h"
#include "base/template.h"
#include "case/placeholders.h"
#include "run/launch_faults.h"

/* ---- Arithmetic that nothing works out ---- */

/* These are for a skeleton, in which N stands for a reference to a number. A + before COUNT: joins
 * two of PBS's chunks, and a - with no spaces makes a range or a name. */
#define OPERAND "\\(*(N|[0-9]+(\\.[0-9]+)?)\\)*"
#define OPERATOR "( *(\\*|//?|\\+(?!(N|[0-9]+):)) *| +- +)"
#define SUM_OF_REFERENCE                                                                           \
    "(?s)(.*[\\s=:,\\[\"'$])?(?=[-0-9.*/+() ]*N)" OPERAND "(" OPERATOR OPERAND ")+"                \
    "([kmgt]b?)?([\\s:,\\]\"'].*)?"
#define SUM_OF_NUMBERS OPERAND "(" OPERATOR OPERAND ")+"
#define DIFFERENCE OPERAND "(-" OPERAND ")+"

static bool is_number(struct arena *arena, const struct token *token)
{
    const char *name = token_body(arena, token);
    if (token->kind == TOKEN_PLACEHOLDER && placeholder_named(text_lower(arena, name)))
        return !text_equal(text_lower(arena, name), "job_id");
    if (token->kind == TOKEN_ENVIRONMENT)
        return text_equal(name, "OMP_NUM_THREADS");
    enum variable_type type = variable_named(arena, text_upper(arena, name))->type;
    return token->kind != TOKEN_SNIPPET &&
           (type == TYPE_COUNT || type == TYPE_AMOUNT || type == TYPE_INTEGER);
}

static const char *skeleton_of(struct arena *arena, const char *text, bool all_are_numbers)
{
    struct buffer skeleton = {.arena = arena};
    for (struct token token; template_next(&text, &token);)
        if (token.kind == TOKEN_TEXT)
            buffer_add(&skeleton, text_lower(arena, token_text(arena, &token)));
        else
            buffer_put(&skeleton, all_are_numbers || is_number(arena, &token) ? 'N' : 'x');
    return buffer_text(&skeleton);
}

/* Where an option takes a count, even 64/2 and N-1 are sums. Only nodes come in ranges. */
static bool count_is_sum(struct linter *linter, const struct scheduler *scheduler, const char *text)
{
    struct arena *arena = linter->arena;
    option_list options = options_parse(arena, scheduler, text);
    FOR_EACH (const struct option, option, options) {
        if (!option->value || !words_hold(scheduler->counts, option->key))
            continue;
        const char *spaced =
            text_replace(arena, text_replace(arena, option->value, "{{", "{{ "), "}}", " }}");
        const char *value = skeleton_of(arena, spaced, true);
        if (strpbrk(value, "*/+-") && (lint_finds(linter, SUM_OF_NUMBERS, value) ||
                                       (!words_hold(scheduler->keys.nodes, option->key) &&
                                        lint_finds(linter, DIFFERENCE, value))))
            return true;
    }
    return false;
}

/* The dashes in an option's name are not operators. */
static bool has_operator(const char *text)
{
    for (const char *dash = text; (dash = strchr(dash, '-')); dash++)
        if (is_digit(dash[1]) || is_one_of(dash[1], " ({$"))
            return true;
    return strpbrk(text, "*/+") != NULL;
}

bool check_arithmetic(struct linter *linter, const struct scheduler *scheduler, const char *text,
                      const struct place *at, bool goes_through_shell)
{
    if (!has_operator(text) || (goes_through_shell && (strstr(text, "$(") || strchr(text, '`'))))
        return false;
    const char *skeleton = skeleton_of(linter->arena, text, false);
    bool found = (strchr(skeleton, 'N') && lint_finds(linter, SUM_OF_REFERENCE, skeleton)) ||
                 (scheduler && count_is_sum(linter, scheduler, text));
    if (found)
        lint_report(linter, ERROR, at, NULL, RULE_UNEVALUATED_ARITHMETIC,
                    "use a placeholder that has the result, or $SHELL{echo $((...))}",
                    "nothing works out the arithmetic in '%s', so it is passed on as typed",
                    text_squeeze(linter->arena, text));
    return found;
}

/* ---- Options against their scheduler's table ---- */

/* An element with options, and the scheduler or launcher that reads them. */
struct option_check {
    struct linter *linter;
    const struct scheduler *scheduler;
    const struct place *at;
    const struct line *line; /* NULL on a launcher's line */
};

static bool is_count(const char *value)
{
    if (option_has_reference(value))
        return !strstr(value, "{{job_id}}") && !strstr(value, "{{case}}");
    return is_digit(value[*value == '=']); /* the = has a finding of its own */
}

static bool is_sound(const struct scheduler *scheduler, const struct option *option)
{
    return option->fault == OPTION_FINE &&
           (!words_hold(scheduler->counts, option->key) || is_count(option->value));
}

static bool all_are_sound(const struct scheduler *scheduler, const option_list *options)
{
    FOR_EACH (const struct option, option, *options)
        if (!is_sound(scheduler, option))
            return false;
    return true;
}

/* A widely used scheduler for which a line that is faulty here is sound, or NULL. */
static const struct scheduler *other_reader(const struct option_check *check)
{
    for (const struct scheduler *const *other = schedulers; *other; other++) {
        if (*other == check->scheduler || !(*other)->widely_used)
            continue;
        const option_list *options = lint_options_of(check->linter, *other, check->line);
        if (all_are_sound(*other, options))
            return *other;
    }
    return NULL;
}

static bool is_declared(const struct linter *linter, const char *name)
{
    return map_get(&linter->declared_options, name + strspn(name, "-")) != NULL;
}

/* Sites add options, through plugins and wrappers. Only a slip is surely a mistake. */
static void report_unknown(const struct option_check *check, const struct option *option)
{
    struct linter *linter = check->linter;
    const char *typed = option->typed;
    const char *command = check->scheduler->command;
    string_list spellings = option_spellings(linter->arena, check->scheduler);
    const char *near = strlen(typed) > strlen("-xy") ? nearest_name(typed, &spellings) : NULL;
    bool is_slip = near && strlen(typed) > strlen("--xy") && slip_of(typed, &spellings);
    const char *declare = text_format(
        linter->arena, "this site adds it, declare it with <!-- batchcfg: options %s -->",
        typed + strspn(typed, "-"));
    if (option->fault == OPTION_AMBIGUOUS)
        lint_report(linter, ERROR, check->at, NULL, RULE_UNKNOWN_OPTION,
                    text_concat(linter->arena, "write it out or, if ", declare),
                    "%s is short for more than one option of %s", typed, command);
    else
        lint_report(linter, is_slip ? ERROR : WARNING, check->at, NULL, RULE_UNKNOWN_OPTION,
                    near ? text_format(linter->arena, "did you mean %s? If %s", near, declare)
                         : text_concat(linter->arena, "if ", declare),
                    "%s has no option %s", command, typed);
}

static void check_spelling(const struct option_check *check, const struct option *option)
{
    const struct scheduler *scheduler = check->scheduler;
    if (option->shortened && scheduler->abbreviates_before)
        lint_report(check->linter, WARNING, check->at, NULL, RULE_SHORTENED_OPTION,
                    text_concat(check->linter->arena, "write ", option->key),
                    "%s is short for %s, and from release %s on, %s refuses a shortened option",
                    option->typed, option->key, scheduler->abbreviates_before, scheduler->name);
}

static void report_no_resource(const struct option_check *check, const struct option *option)
{
    bool is_time = strstr(option->value, "JOB_WALLCLOCK_TIME") ||
                   strstr(option->value, "job_wallclock_time") || is_digit(*option->value);
    if (is_time || !option_has_reference(option->value)) /* a reference may hold name=value */
        lint_report(
            check->linter, is_time ? ERROR : WARNING, check->at, NULL, RULE_MISSING_VALUE,
            is_time ? text_format(check->linter->arena, "for the walltime, write %s=...",
                                  option_label(check->linter->arena, check->scheduler->time_key))
                    : NULL,
            "%s takes NAME=VALUE, and '%s' has no name", option->typed, option->value);
}

static void report_fault(const struct option_check *check, const struct option *option)
{
    struct linter *linter = check->linter;
    const struct place *at = check->at;
    switch (option->fault) {
    case OPTION_UNKNOWN:
    case OPTION_AMBIGUOUS:
        report_unknown(check, option);
        break;
    case OPTION_NO_RESOURCE:
        report_no_resource(check, option);
        break;
    case OPTION_FINE:
        lint_report(linter, ERROR, at, NULL, RULE_BAD_OPTION_VALUE, NULL,
                    "%s takes a number, and not '%s'", option->key, option->value);
        break;
    default:
        lint_add(linter, ERROR, at, NULL, trap_option(linter->arena, option));
    }
}

/* A count is the likeliest thing for a placeholder inside a value to be. */
static const char *with_counts_filled(struct arena *arena, const char *value)
{
    static const char *const counts[] = {
        "{{num_nodes}}",    "{{total_tasks}}",           "{{tasks_per_node}}",
        "{{thread_count}}", "{{max_tasks_per_node}}",    "{{ngpus_per_node}}",
        "{{mem_per_node}}", "{{max_mpitasks_per_node}}", "{{max_cputasks_per_gpu_node}}"};
    for (size_t i = 0; i < COUNT_OF(counts) && strchr(value, '{'); i++)
        value = text_replace(arena, value, counts[i], "1");
    /* CIME prints this one as a real number. */
    return text_replace(arena, value, "{{cores_per_task}}", "1.0");
}

static void check_resource_name(const struct option_check *check, const struct option *option)
{
    struct linter *linter = check->linter;
    const char *colon = strchr(option->key, ':');
    if (!colon || words_hold(check->scheduler->resources, option->key))
        return;
    string_list usual =
        strings_split(linter->arena, text_or(check->scheduler->resources, ""), " ", false);
    FOR_EACH (const char *, key, usual)
        *key = strchr(*key, ':') + 1;
    /* Short names are too like each other, as a site's mode is like nodes, so only a plural counts.
     */
    const char *plural = text_concat(linter->arena, colon + 1, "s");
    const char *near = strings_contain(&usual, plural)      ? plural
                       : strlen(colon + 1) > strlen("mode") ? slip_of(colon + 1, &usual)
                                                            : NULL;
    if (near && !text_equal(near, colon + 1) && !is_declared(linter, colon + 1))
        lint_report(linter, WARNING, check->at, NULL, RULE_UNKNOWN_OPTION,
                    text_format(linter->arena, "did you mean %s?", near),
                    "%s has no resource %s, unless this site adds it", check->scheduler->name,
                    colon + 1);
}

static void check_form(const struct option_check *check, const struct option *option)
{
    struct linter *linter = check->linter;
    const struct value_form *form = option_form(check->scheduler, option);
    const char *value = with_counts_filled(linter->arena, option->value);
    if (form && !option_has_reference(value) && !lint_matches(linter, form->pattern, value))
        lint_add(linter, ERROR, check->at, NULL,
                 trap_value(linter->arena, check->scheduler, option));
}

/* The resources of a chunk have the names and the forms that they have on their own. */
static void check_chunk(const struct option_check *check, const struct option *option,
                        const char *chunk)
{
    struct linter *linter = check->linter;
    option_list resources = chunk_resources(linter->arena, option, chunk);
    struct map seen = {0};
    FOR_EACH (const struct option, resource, resources) {
        const char *label = option_label(linter->arena, resource->key);
        const char *name = strchr(resource->key, ':') + 1;
        if (words_hold(check->scheduler->job_wide_resources, resource->key))
            lint_report(linter, ERROR, check->at, NULL, RULE_BAD_OPTION_VALUE,
                        text_format(linter->arena, "give %s=%s on its own", label, resource->value),
                        "%s is for the whole job, so a chunk cannot have it", name);
        else if (!map_add(linter->arena, &seen, name))
            lint_report(linter, ERROR, check->at, NULL, RULE_BAD_OPTION_VALUE, "remove one",
                        "%s refuses a chunk that has %s twice", check->scheduler->command, name);
        check_resource_name(check, resource);
        check_form(check, resource);
    }
}

static void check_chunks(const struct option_check *check, const struct option *option)
{
    if (!words_hold(check->scheduler->chunk_keys, option->key))
        return;
    string_list chunks = strings_split(check->linter->arena, option->value, "+", false);
    FOR_EACH (const char *, chunk, chunks)
        check_chunk(check, option, *chunk);
}

static void check_time(const struct option_check *check, const char *value)
{
    struct linter *linter = check->linter;
    const struct scheduler *scheduler = check->scheduler;
    struct duration time;
    if (!lint_matches(linter, scheduler->time_pattern, value))
        lint_report(linter, ERROR, check->at, NULL, RULE_BAD_OPTION_VALUE, NULL,
                    "%s cannot read the time '%s'", scheduler->name, value);
    else if (duration_parse(value, &time) && time.seconds == 0)
        lint_report(linter, WARNING, check->at, NULL, RULE_AMBIGUOUS_TIME, NULL,
                    "a time of zero may be read as no limit at all");
    else if (scheduler->two_field_time && time.form == DURATION_HOURS_MINUTES)
        lint_report(linter, WARNING, check->at, NULL, RULE_AMBIGUOUS_TIME, DURATION_HELP,
                    "%s reads the time '%s' as %s", scheduler->name, value,
                    scheduler->two_field_time);
}

static void check_value(const struct option_check *check, const struct option *option)
{
    struct linter *linter = check->linter;
    const char *value = option->value;
    if (!value || !option->key)
        return;
    check_resource_name(check, option);
    check_chunks(check, option);
    bool lacks_dollar = text_equal(value, "JOB_WALLCLOCK_TIME"); /* another rule says so */
    if (*value == '=')
        lint_report(linter, ERROR, check->at, NULL, RULE_BAD_OPTION_VALUE,
                    "put a space in its place", "the = becomes part of the value of %s",
                    option->typed);
    else if (text_starts(value, "~/") && check->scheduler->keeps_tilde && check->line &&
             check->line->kind == DIRECTIVE)
        lint_report(linter, WARNING, check->at, NULL, RULE_UNFILLED_VARIABLE, "write $ENV{HOME}",
                    "%s takes ~ as typed", check->scheduler->command);
    else if (!text_equal(option->key, check->scheduler->time_key))
        check_form(check, option);
    else if (!option_has_reference(value) && !lacks_dollar)
        check_time(check, value);
}

/* A fault that this scheduler's own table explains is no sign of another scheduler. */
static bool has_local_cause(const struct option_check *check, const struct option *option)
{
    string_list spellings = option_spellings(check->linter->arena, check->scheduler);
    return option->fault == OPTION_NO_VALUE || option->fault == OPTION_NO_RESOURCE ||
           is_declared(check->linter, option->typed) ||
           strings_contain(&spellings, text_concat(check->linter->arena, "-", option->typed));
}

static void check_one(const struct option_check *check, const struct option *option)
{
    if ((!option->key || option->shortened) && is_declared(check->linter, option->typed))
        return;
    check_spelling(check, option);
    if (is_sound(check->scheduler, option))
        check_value(check, option);
    else
        report_fault(check, option);
}

void check_option(struct linter *linter, const struct scheduler *scheduler,
                  const struct option *option, const struct place *at)
{
    check_one(&(struct option_check){linter, scheduler, at, NULL}, option);
}

static void check_line(const struct option_check *check)
{
    const option_list *options = lint_options_of(check->linter, check->scheduler, check->line);
    const struct scheduler *other =
        all_are_sound(check->scheduler, options) ? NULL : other_reader(check);
    if (other && !has_local_cause(check, &options->items[0])) {
        lint_report(check->linter, ERROR, check->at, NULL, RULE_FOREIGN_SYNTAX, NULL,
                    "'%s' is %s's syntax, which %s does not read",
                    text_trim(check->linter->arena, check->line->text), other->name,
                    check->scheduler->command);
        return;
    }
    FOR_EACH (const struct option, option, *options)
        check_one(check, option);
}

/* What stands before an unquoted # that is outside any reference, or '\0' if there is none. */
static char before_bare_hash(struct arena *arena, const char *text)
{
    struct buffer plain = {.arena = arena};
    buffer_put(&plain, ' ');
    for (struct token token; template_next(&text, &token);)
        buffer_add(&plain, token.kind == TOKEN_TEXT ? token_text(arena, &token) : "x");
    const char *start = buffer_text(&plain);
    const char *hash = strchr(start, '#');
    string_list words = {0};
    if (!hash || hash[-1] == '\\' ||
        !shell_split(arena, text_slice(arena, start, (size_t)(hash - start)), &words))
        return '\0';
    return hash[-1];
}

/* Says whether the scheduler will see the whole text. */
static bool check_shape(const struct option_check *check)
{
    struct linter *linter = check->linter;
    const char *text = text_trim(linter->arena, check->line->text);
    const char *first_word = text_slice(linter->arena, text, strcspn(text, WHITESPACE));
    const struct scheduler *named = scheduler_by_prefix(first_word);
    char before_hash = before_bare_hash(linter->arena, text);
    if (directive_is_broken(check->line->text))
        lint_report(linter, ERROR, check->at, NULL, RULE_BROKEN_DIRECTIVE,
                    "keep the text on the line of its tags",
                    "the text holds a newline, and what follows it has no prefix");
    else if (named)
        lint_report(linter, ERROR, check->at, NULL,
                    named == check->scheduler ? RULE_BROKEN_DIRECTIVE : RULE_FOREIGN_SYNTAX,
                    "leave it out: CIME adds the prefix",
                    "the text starts with %s, which makes the rest a comment", first_word);
    else if (check->scheduler->cuts_at_hash && before_hash && !is_space(before_hash))
        lint_report(linter, WARNING, check->at, NULL, RULE_BROKEN_DIRECTIVE, "quote the value",
                    "%s silently cuts the line at an unquoted #", check->scheduler->command);
    else if (check->scheduler->refuses_comments && is_space(before_hash))
        lint_report(linter, ERROR, check->at, NULL, RULE_BROKEN_DIRECTIVE, "make it an XML comment",
                    "%s refuses a comment in a directive", check->scheduler->command);
    else /* braces have a rule of their own, and their spaces would look like stray words */
        return !trap_braces(linter->arena, check->scheduler, text).rule;
    return false;
}

static bool lacks_value(struct linter *linter, const struct line *argument)
{
    const option_list *options =
        lint_options_of(linter, linter->platform->batch->scheduler, argument);
    return options->count == 1 && options->items[0].fault == OPTION_NO_VALUE &&
           !options->items[0].value;
}

/* A flag and its value may be two elements. */
static bool is_half_of_pair(struct linter *linter, const line_list *arguments, size_t index)
{
    const struct line *const *argument = &arguments->items[index];
    if (*argument[0]->text != '-')
        return index > 0 && lacks_value(linter, argument[-1]);
    return index + 1 < arguments->count && *argument[1]->text != '-' &&
           lacks_value(linter, argument[0]);
}

static void check_directive(struct linter *linter, const struct line *directive)
{
    struct option_check check = {linter, batch_reader(linter->platform->batch, directive),
                                 directive->at, directive};
    if (!directive_is_command(directive) &&
        !check_arithmetic(linter, check.scheduler, directive->text, directive->at, false) &&
        check.scheduler && check_shape(&check))
        check_line(&check);
}

static void check_argument(struct linter *linter, const line_list *arguments, size_t index)
{
    const struct line *argument = arguments->items[index];
    struct option_check check = {linter, linter->platform->batch->scheduler, argument->at,
                                 argument};
    if (!argument->malformed &&
        !check_arithmetic(linter, check.scheduler, lint_text_of(linter, argument), argument->at,
                          true) &&
        check.scheduler && !is_half_of_pair(linter, arguments, index))
        check_line(&check);
}

void check_options(struct linter *linter, const struct block *block)
{
    FOR_EACH (const struct group *, group, block->groups)
        FOR_EACH (const struct line *, directive, (*group)->lines)
            check_directive(linter, *directive);
    for (size_t i = 0; i < block->arguments.count; i++)
        check_argument(linter, &block->arguments, i);
}
