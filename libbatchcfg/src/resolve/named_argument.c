#include "resolve/named_argument.h"

#include "base/expression.h"
#include "resolve/expand.h"
#include "resolve/stages.h"

bool argument_is_named(const struct batchcfg_site *site, const struct line *argument)
{
    return argument->flag && !argument->block->is_overlay &&
           site_has(site, ARGUMENTS_NAME_VARIABLES);
}

static const char *drop(const struct job *job, const struct line *argument, const char *reason)
{
    explain(job->findings, "submit", SKIPPED, argument->at, "%s: %s", argument->text, reason);
    return NULL;
}

/* Says whether the name has a value. */
static bool expand_name(const struct job *job, struct expansion *expansion, const char *name)
{
    if (strchr(name, '$')) {
        expansion->variables = variables_of_job(job->variables, NULL); /* the primary's */
        expand_formula(expansion, name);
        return true;
    }
    const struct variable *variable = variable_named(job->arena, name);
    struct value value = variable_find(job->variables, variable);
    if (value.text)
        expand_value(expansion, name, value);
    else if (!variable_is_known(variable) && !is_cime_variable(job->arena, name))
        add_warning(job->findings, expansion->at, RULE_RELEASE_TRAP,
                    "put fixed text in the flag attribute, and leave out the name",
                    "this argument is dropped: %s takes '%s' for the name of a variable",
                    release_name(job->platform.site->release.id), name);
    return value.text;
}

static bool is_decimal(const char *text)
{
    const char *digits = text + is_one_of(*text, "+-");
    const char *end = digits + strspn(digits, "0123456789");
    if (*end == '.')
        end += 1 + strspn(end + 1, "0123456789");
    return !*end && strpbrk(digits, "0123456789");
}

/* As Python rounds, with halves going to the even number. */
static const char *rounded(struct arena *arena, const char *decimal)
{
    bool negative = *decimal == '-';
    const char *digits = decimal + is_one_of(*decimal, "+-");
    size_t length = strcspn(digits, ".");
    const char *fraction = digits + length + (digits[length] == '.');
    long whole = 0;
    if (length > 0 && !integer_parse(text_slice(arena, digits, length), &whole))
        return decimal;
    bool is_half = *fraction == '5' && !fraction[1 + strspn(fraction + 1, "0")];
    whole += is_half ? whole % 2 : *fraction >= '5';
    return integer_text(arena, negative ? -whole : whole);
}

/* The number that CIME makes of the text, or NULL. */
static const char *as_number(const struct job *job, const struct line *argument, const char *text)
{
    const struct release *release = &job->platform.site->release;
    struct expression_result sum = {.end = EXPRESSION_FOREIGN};
    if (strchr(text, ' '))
        sum = expression_evaluate(job->arena, text, NULL, NULL);
    const char *number = sum.end == EXPRESSION_OK ? sum.text : text_trim(job->arena, text);
    if (!is_decimal(number))
        return NULL;
    if (!release_has(release, ARGUMENTS_ARE_ROUNDED)) {
        if (sum.end == EXPRESSION_OK && strchr(number, '.'))
            add_warning(job->findings, argument->at, RULE_RELEASE_TRAP, "divide with //",
                        "under Python 3, %s does not round this argument, and sends %s",
                        release_name(release->id), number);
        return number;
    }
    const char *whole = rounded(job->arena, number);
    if (sum.end != EXPRESSION_OK && !text_equal(whole, number))
        add_warning(job->findings, argument->at, RULE_RELEASE_TRAP,
                    "put the option in a <directive>, where it stays text",
                    "%s takes '%s' for a number, and sends %s", release_name(release->id), number,
                    whole);
    bool is_no_node = text_equal(argument->flag, "-n") && (*whole == '0' || *whole == '-');
    return is_no_node ? "1" : whole;
}

/* CIME has Cobalt's archive job written into its code. */
static bool is_cobalt_archive(const struct job *job)
{
    return text_equal(job->platform.batch->type, "cobalt") &&
           text_equal(job->spec->name, "case.st_archive");
}

static bool is_implied_queue(const struct job *job, const char *flag, const char *text)
{
    return text_equal(flag, "-q") && text_equal(text, "batch") &&
           release_has_on(&job->platform.site->release, BATCH_QUEUE_IS_UNNAMED,
                          job->platform.machine->name);
}

const char *fill_named_argument(const struct job *job, const struct line *argument)
{
    const char *flag = argument->flag;
    if (is_cobalt_archive(job) && text_equal(flag, "--mode"))
        return drop(job, argument, "Cobalt's archive job has no mode");
    struct expansion expansion = {
        .variables = job->variables, .context = IN_ARGUMENT, .at = argument->at};
    if (is_cobalt_archive(job) && text_equal(flag, "-n"))
        expand(&expansion, integer_text(job->arena, job->layout->tasks));
    else if (argument->value &&
             !expand_name(job, &expansion, argument->value + (*argument->value == '$')))
        return drop(job, argument, "the case has no such variable");
    const char *text = pieces_as_text(job->arena, &expansion.pieces);
    if (argument->value && (!*text || text_equal(text, "None")))
        return drop(job, argument, "its value is empty");
    if (is_implied_queue(job, flag, text))
        return drop(job, argument, "CIME never names this queue on this machine");
    const char *value = text_or(as_number(job, argument, text), pieces_as_shell(&expansion));
    const char *code = join_argument(job->arena, flag, argument->value ? value : NULL);
    explain(job->findings, "submit", TAKEN, argument->at, "%s", code);
    return code;
}
