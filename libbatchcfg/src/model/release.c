/* The table of traits, and the releases that are presets of it. */
#include "model/release.h"

#include <fnmatch.h>

static const struct {
    struct era era;
    const char *meaning;
    const char *machines; /* a glob, or NULL for all */
} traits[] = {
#define TRAIT(name, since, until, text) [name].era = {since, until}, [name].meaning = (text),
#define ONLY_ON(name, glob) [name].machines = (glob),
#include "model/traits.def"
};

static const struct preset_release {
    const char *name;
    long tag;
    const char *alike; /* the releases that behave like it */
} presets[] = {
    {"cesm-2.1.0", CIME(5, 6, 11), "cesm-2.1.1"},
    {"cesm-2.1.3", CIME(5, 6, 32), "cesm-2.1.2"},
    {"cesm-2.1", CIME(5, 6, 49), "cesm-2.1.4 cesm-2.1.5"},
    {"cesm-2.2", CIME(5, 8, 32), "cesm-2.2.0 cesm-2.2.1 cesm-2.2.2"},
    {"e3sm-2.0", CIME(6, 0, 33), "e3sm-2.0.0 e3sm-2.0.1 e3sm-2.0.2"},
    {"e3sm-2.1", CIME(6, 0, 66), "e3sm-2 e3sm-2.1.0"},
    {"e3sm-3.0.0", CIME(6, 0, 219), ""},
    {"e3sm-3.0", CIME(6, 1, 18), "e3sm-3.0.1 e3sm-3.0.2"},
    {"current", TODAY, ""},
};

#define FOR_EACH_PRESET(preset)                                                                    \
    for (const struct preset_release *preset = presets; (preset) < presets + COUNT_OF(presets);    \
         (preset)++)

/* ---- Traits ---- */

static bool era_holds(struct era era, long tag)
{
    return tag >= era.since && tag < era.until;
}

bool release_has(const struct release *release, enum trait trait)
{
    if (release->guess)
        atomic_store_explicit(&release->guess->asked[trait], true, memory_order_relaxed);
    return release->has[trait];
}

bool release_has_on(const struct release *release, enum trait trait, const char *machine)
{
    const char *glob = traits[trait].machines;
    return (!glob || fnmatch(glob, machine, 0) == 0) && release_has(release, trait);
}

const char *tag_name(struct arena *arena, long tag)
{
    return text_format(arena, "cime%ld.%ld.%ld", tag / CIME(1, 0, 0), tag / CIME(0, 1, 0) % 1000,
                       tag % 1000);
}

/* ---- Presets ---- */

static size_t count_differences(const struct release *release, long tag)
{
    size_t count = 0;
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++)
        count += release->has[trait] != era_holds(traits[trait].era, tag);
    return count;
}

static bool is_of_model(const struct preset_release *preset, const char *model)
{
    return !model || preset->tag == TODAY || text_starts(preset->name, model);
}

void release_find_name(struct release *release, const char *model)
{
    const struct preset_release *nearest = presets;
    FOR_EACH_PRESET (preset)
        if (count_differences(release, preset->tag) <= count_differences(release, nearest->tag))
            nearest = preset;
    bool is_same = count_differences(release, nearest->tag) == 0 && is_of_model(nearest, model);
    release->tag = nearest->tag;
    release->name = nearest->name;
    release->label = is_same ? nearest->name : "this version of CIME";
}

struct release release_at(long tag, const char *model)
{
    struct release release = {0};
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++)
        release.has[trait] = era_holds(traits[trait].era, tag);
    release_find_name(&release, model);
    release.tag = tag;
    return release;
}

struct release release_named(struct findings *findings, const char *name)
{
    const char *lower = text_lower(findings->arena, name);
    string_list known = {0};
    FOR_EACH_PRESET (preset) {
        if (text_equal(lower, preset->name) || (*lower && words_hold(preset->alike, lower))) {
            struct release release = release_at(preset->tag, NULL);
            release.evidence = "it was named";
            return release;
        }
        LIST_PUSH(findings->arena, known, preset->name);
    }
    add_error(
        findings, NULL, RULE_USAGE,
        text_concat(findings->arena, "choose from ", strings_join(findings->arena, &known, ", ")),
        "there is no release '%.100s'", name);
    guard_raise(BATCHCFG_MISUSE);
}

/* ---- Guesses ---- */

struct release release_guess(struct arena *arena, struct era era, const char *model)
{
    long tag = era.until - 1;
    FOR_EACH_PRESET (preset)
        if (era_holds(era, preset->tag) && is_of_model(preset, model))
            tag = preset->tag;
    struct release release = release_at(tag, model);
    release.guess = NEW(arena, struct guess);
    release.guess->era = era;
    return release;
}

static bool differ_where_asked(const struct guess *guess, long one, long other)
{
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++)
        if (era_holds(traits[trait].era, one) != era_holds(traits[trait].era, other) &&
            atomic_load_explicit(&guess->asked[trait], memory_order_relaxed))
            return true;
    return false;
}

static void add_guess(struct arena *arena, const struct release *release, long tag, tag_list *tags)
{
    bool is_new = era_holds(release->guess->era, tag) &&
                  differ_where_asked(release->guess, tag, release->tag);
    FOR_EACH (const long, known, *tags)
        is_new = is_new && differ_where_asked(release->guess, tag, *known);
    if (is_new)
        LIST_PUSH(arena, *tags, tag);
}

/* Before CIME 6, only the releases are plausible: nobody still runs a tag from between them. */
tag_list other_guesses(struct arena *arena, const struct release *release)
{
    tag_list tags = {0};
    if (!release->guess)
        return tags;
    FOR_EACH_PRESET (preset)
        add_guess(arena, release, preset->tag, &tags);
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++) {
        struct era era = traits[trait].era;
        long changes[] = {era.since - 1, era.since, era.until - 1, era.until};
        for (size_t i = 0; i < COUNT_OF(changes); i++)
            if (changes[i] >= CIME(6, 0, 0))
                add_guess(arena, release, changes[i], &tags);
    }
    return tags;
}

/* ---- Saying which rules apply ---- */

static void explain_traits(struct findings *findings, const struct release *release)
{
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++) {
        const struct place *shown = &release->shown_by[trait];
        if (!release->has[trait] || !shown->source)
            continue;
        struct place place = place_at(place_start(shown->source), shown->offset);
        explain(findings, "release", FACT, &place, "%s", traits[trait].meaning);
    }
}

static void explain_release(struct findings *findings, const struct release *release)
{
    bool is_preset = text_equal(release->label, release->name);
    if (!release->evidence || release->is_doubtful)
        explain(findings, "case", FACT, NULL, "release %s, by default", release->name);
    else
        explain(findings, "case", FACT, release->at, "release %s%s%s, because %s", release->name,
                is_preset ? "" : " is the nearest", release->guess ? ", as a guess" : "",
                release->evidence);
    if (release->shown_by)
        explain_traits(findings, release);
}

static const char *describe_guess(struct arena *arena, const struct release *release)
{
    struct era era = release->guess->era;
    if (text_equal(release->label, release->name))
        return release->name;
    if (era.until - era.since == 1)
        return tag_name(arena, era.since);
    return text_format(arena, "one from %s to %s", tag_name(arena, era.since),
                       tag_name(arena, era.until - 1));
}

void report_release(struct findings *findings, const struct release *release)
{
    if (release->untested)
        add_warning(findings, release->at, RULE_RELEASE,
                    "compare the answer with ./preview_run; naming a `release` accepts the risk",
                    "this answer is untested, because %s", release->untested);
    else if (release->is_doubtful)
        add_note(findings, release->at, RULE_RELEASE, "to choose the rules, use `release`",
                 "the rules of the current release are assumed, although %s", release->evidence);
    else if (release->guess)
        add_note(findings, NULL, RULE_RELEASE, NULL,
                 "CIME's source is not at hand, so the release is a guess: %s",
                 describe_guess(findings->arena, release));
    if (findings->steps)
        explain_release(findings, release);
}
