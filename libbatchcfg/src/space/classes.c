/* Finds one value for each class, by trying known values and then samples of the patterns. */
#include "space/classes.h"

#include "base/guard.h"
#include "base/samples.h"
#include "case/reach.h"
#include "site/site.h"

enum { MOST_MATCHES = 200000, PERIOD_LETTERS = 3, LONGEST_SEED = 120 /* hours */ };

/* Fillers that make a long name, without a word that a selector is likely to look for. */
#define NEUTRAL_COMPSET_PARTS "0001_QATM_QLND_QICE_QOCN_ _QATM_QLND_QICE_QOCN"

struct classifier {
    struct arena *arena;
    struct axis *axis;
    struct map compsets; /* alias -> long name, if the axis is COMPSET */
    const struct variable *variable;
    string_list samples;
    string_list fillers; /* what wildcards are filled with */
    struct map tried;
    struct map classes; /* by the verdicts of the selectors */
    size_t matches;
    const char *incomplete;
};

bool axis_accepts(struct arena *arena, const struct axis *axis, const struct selector *selector,
                  const char *value)
{
    return value && selector_try(arena, selector, value, axis->logical) == MATCH;
}

/* A long name starts with a period, such as 2010 or HIST. MMF... and F2010... cannot be one. */
static bool could_be_compset(const struct classifier *classifier, const char *value)
{
    if (!is_long_name(value) || !is_word(*value) || *value == '_')
        return false;
    if (is_digit(*value))
        return true;
    const char *start = text_slice(classifier->arena, value, PERIOD_LETTERS);
    bool means_something_else = false;
    FOR_EACH (const char *, alias, classifier->compsets.keys) {
        const char *name = map_get(&classifier->compsets, *alias);
        if (text_starts(name, start))
            return true;
        means_something_else |= strstr(name, start) || text_starts(*alias, start);
    }
    return !means_something_else;
}

static bool could_be_value(const struct classifier *classifier, const char *value)
{
    enum variable_type type = classifier->variable->type;
    long number;
    if (type == TYPE_COUNT || type == TYPE_AMOUNT || type == TYPE_INTEGER)
        return integer_parse(value, &number) &&
               (type == TYPE_INTEGER || number >= (type == TYPE_COUNT));
    if (type == TYPE_TIME)
        return duration_parse(value, &(struct duration){0});
    if (text_equal(classifier->axis->variable, "COMPSET"))
        return could_be_compset(classifier, value);
    if (words_hold("COMPILER MPILIB", classifier->axis->variable)) /* they come from lists */
        return *value && !strpbrk(value, WHITESPACE ",=") && text_is_utf8(value);
    return text_is_utf8(value);
}

const char *value_set_apart(const struct axis *axis)
{
    if (text_equal(axis->variable, "GPU_TYPE"))
        return "none";
    return text_equal(axis->variable, "NGPUS_PER_NODE") ? "0" : NULL;
}

bool is_class_of_one(struct arena *arena, const struct axis *axis, size_t cell)
{
    const char *value = point_of(axis, cell)->value;
    FOR_EACH (const struct selector *, entry, axis->selectors) {
        const struct selector *selector = *entry;
        if (selector->pattern->literal && selector->pattern->mode != PATTERN_PREFIX &&
            axis_accepts(arena, axis, selector, value) != selector->negated)
            return value != NULL;
    }
    return value && (!axis->open || text_equal(value, value_set_apart(axis)));
}

bool machine_sets(const struct machine *machine, const struct variable *variable)
{
    return table_get(&machine->fields, variable) || table_get(&machine->defaults, variable);
}

bool machine_decides(const struct machine *machine, const struct variable *variable)
{
    const clause_list *defaults = table_get(&machine->defaults, variable);
    for (size_t i = 0; defaults && i < defaults->count; i++)
        if (defaults->items[i].scope.when || defaults->items[i].is_option ||
            strpbrk(defaults->items[i].text, "${"))
            return false;
    return defaults != NULL;
}

static bool is_exhausted(const struct classifier *classifier)
{
    return classifier->matches > MOST_MATCHES || classifier->axis->points.count > MAX_CLASSES;
}

/* Adds a point if the selectors treat the value unlike any before it. */
static void try_value(struct classifier *classifier, const char *value)
{
    struct arena *arena = classifier->arena;
    struct axis *axis = classifier->axis;
    classifier->matches++;
    if (is_exhausted(classifier) || !map_add(arena, &classifier->tried, value) ||
        !could_be_value(classifier, value))
        return;
    struct buffer verdicts = {.arena = arena};
    FOR_EACH (const struct selector *, selector, axis->selectors) {
        classifier->matches += (*selector)->pattern->literal ? 0 : 1;
        enum match match = selector_try(arena, *selector, value, axis->logical);
        if (match == TOO_COSTLY_TO_MATCH)
            classifier->matches += MOST_MATCHES / 8;
        buffer_put(&verdicts, match == MATCH ? '1' : '0');
    }
    if (text_equal(value, value_set_apart(axis)))
        buffer_put(&verdicts, '-');
    if (map_add(arena, &classifier->classes, buffer_text(&verdicts))) {
        LIST_PUSH(arena, axis->points, (struct point){.value = value});
        strings_add_new(arena, &classifier->fillers, value);
    }
}

/* Fills each wildcard in turn, and leaves the others empty. */
static void try_filled(struct classifier *classifier, const char *sample, const char *filler)
{
    struct arena *arena = classifier->arena;
    for (const char *at = sample; (at = strstr(at, WILDCARD)) && !is_exhausted(classifier); at++) {
        const char *filled =
            text_format(arena, "%.*s%s%s", (int)(at - sample), sample, filler, at + 1);
        try_value(classifier, text_replace(arena, filled, WILDCARD, ""));
    }
}

struct compset_reading {
    const struct batchcfg_site *site;
    struct findings faults;
    struct map compsets;
};

static void read_compsets(void *context)
{
    struct compset_reading *reading = context;
    reading->compsets = site_compsets(reading->faults.arena, &reading->faults, reading->site);
}

static struct map compsets_of(struct classifier *classifier, const struct batchcfg_site *site)
{
    struct compset_reading reading = {site, {.arena = classifier->arena}, site->compsets};
    if (!guard_try(read_compsets, &reading))
        classifier->incomplete = "the checkout's compsets cannot all be read";
    return reading.compsets;
}

/* What is tried before any value is made up, so that examples read like real cases. */
static string_list seed_values(const struct classifier *classifier, const struct platform *platform)
{
    struct arena *arena = classifier->arena;
    const char *variable = classifier->axis->variable;
    string_list values =
        text_equal(variable, "COMPSET") ? (string_list){0} : known_names_of(arena, variable);
    if (classifier->variable->fallback && !strchr(classifier->variable->fallback, '$'))
        strings_add_new(arena, &values, classifier->variable->fallback);
    for (long hours = 0; classifier->variable->type == TYPE_TIME && hours <= LONGEST_SEED;
         hours++) {
        LIST_PUSH(arena, values, duration_text(arena, hours * HOUR + HOUR / 2));
        LIST_PUSH(arena, values, duration_text(arena, hours * HOUR + HOUR));
    }
    const char *field = machine_text(platform->machine, variable);
    if (field)
        strings_add_new(arena, &values, field);
    FOR_EACH (const char *, alias, classifier->compsets.keys)
        LIST_PUSH(arena, values, map_get(&classifier->compsets, *alias));
    return values;
}

static void collect_samples(struct classifier *classifier)
{
    struct arena *arena = classifier->arena;
    FOR_EACH (const struct selector *, selector, classifier->axis->selectors) {
        const struct pattern *pattern = (*selector)->pattern;
        if (pattern->error || classifier->samples.count > MOST_MATCHES / MAX_CLASSES) {
            classifier->matches += pattern->error ? 0 : MOST_MATCHES;
            continue;
        }
        struct samples samples = pattern_samples(arena, pattern->text);
        if (!samples.complete)
            classifier->incomplete = text_format(arena,
                                                 "the pattern %s=\"%s\" is too complex for "
                                                 "batchcfg to list the values that it matches",
                                                 (*selector)->name, (*selector)->text);
        bool open_ended = (*selector)->whole != pattern;
        FOR_EACH (const char *, sample, samples.texts) {
            LIST_PUSH(arena, classifier->samples, *sample);
            if (open_ended && !text_ends(*sample, WILDCARD))
                LIST_PUSH(arena, classifier->samples, text_concat(arena, *sample, WILDCARD));
            if (!strstr(*sample, WILDCARD))
                strings_add_new(arena, &classifier->axis->real_values, *sample);
        }
    }
}

/* Putting one pattern's value into another's wildcard finds the values that both match. Each new
 * class becomes a filler in its turn, which finds those that three match, and so on. */
static void classify_open(struct classifier *classifier, const struct platform *platform)
{
    struct arena *arena = classifier->arena;
    bool of_compsets = text_equal(classifier->axis->variable, "COMPSET");
    if (of_compsets)
        classifier->compsets = compsets_of(classifier, platform->site);
    classifier->axis->real_values = seed_values(classifier, platform);
    collect_samples(classifier);
    classifier->fillers =
        strings_split(arena, of_compsets ? NEUTRAL_COMPSET_PARTS : "x 1 3", " ", false);
    FOR_EACH (const char *, value, classifier->axis->real_values)
        try_value(classifier, *value);
    FOR_EACH (const char *, sample, classifier->samples)
        try_filled(classifier, *sample, "");
    string_list others =
        strings_split(arena, "other 1 2 3 1000003 0001_QATM_QLND_QICE_QOCN", " ", false);
    FOR_EACH (const char *, value, others)
        try_value(classifier, *value);
    try_value(classifier, "");
    for (size_t i = 0; i < classifier->fillers.count && !is_exhausted(classifier); i++)
        FOR_EACH (const char *, sample, classifier->samples)
            try_filled(classifier, *sample, classifier->fillers.items[i]);
    classifier->axis->truncated = is_exhausted(classifier);
    if (classifier->axis->truncated)
        classifier->incomplete =
            text_format(arena,
                        "the selectors on %s tell apart more kinds of value than the limit of %d, "
                        "or finding them takes too much work",
                        classifier->axis->label, MAX_CLASSES);
}

static bool is_used_as_logical(const struct axis *axis)
{
    FOR_EACH (const struct selector *, selector, axis->selectors)
        if (words_hold("TRUE FALSE", (*selector)->text))
            return true;
    return false;
}

const char *classify_values(struct arena *arena, struct axis *axis, const struct platform *platform,
                            string_list listed)
{
    struct classifier classifier = {
        .arena = arena, .axis = axis, .variable = variable_named(arena, axis->variable)};
    bool known = variable_is_known(classifier.variable) || classifier.variable->whole;
    axis->logical = known ? classifier.variable->type == TYPE_LOGICAL : is_used_as_logical(axis);
    if (axis->logical || text_equal(axis->variable, "GPU_ENABLED"))
        listed = strings_split(arena, axis->logical ? "FALSE TRUE" : "false true", " ", false);
    axis->open = listed.count == 0;
    axis->real_values = listed;
    FOR_EACH (const char *, value, listed)
        LIST_PUSH(arena, axis->points, (struct point){.value = *value});
    if (axis->open)
        classify_open(&classifier, platform);
    /* A case that lacks a model's own variable fails, and that is an answer too. */
    if (axis->points.count == 0 ||
        (axis->kind == AXIS_VARIABLE && !known && !is_cime_variable(arena, axis->variable)))
        LIST_PUSH(arena, axis->points, (struct point){0});
    axis->complete = !classifier.incomplete;
    return classifier.incomplete;
}
