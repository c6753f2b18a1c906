/* The names of the releases, and the table of their traits. */
#include "model/release.h"

#include <fnmatch.h>

/* Each has its name, and then those of the releases that behave like it. */
static const char *const names[][2] = {
    [CESM_2_1_0] = {"cesm-2.1.0", "cesm-2.1.1"},
    [CESM_2_1_3] = {"cesm-2.1.3", "cesm-2.1.2"},
    [CESM_2_1] = {"cesm-2.1", "cesm-2.1.4 cesm-2.1.5"},
    [CESM_2_2] = {"cesm-2.2", "cesm-2.2.0 cesm-2.2.1 cesm-2.2.2"},
    [E3SM_2_0] = {"e3sm-2.0", "e3sm-2.0.0 e3sm-2.0.1 e3sm-2.0.2"},
    [E3SM_2_1] = {"e3sm-2.1", "e3sm-2 e3sm-2.1.0"},
    [E3SM_3_0_0] = {"e3sm-3.0.0", ""},
    [E3SM_3_0] = {"e3sm-3.0", "e3sm-3.0.1 e3sm-3.0.2"},
    [CURRENT_RELEASE] = {"current", ""},
};

static const struct {
    enum release_id oldest;
    enum release_id newest;
    const char *machines; /* a glob, or NULL for all */
} traits[] = {
#define TRAIT(name, first, last, meaning) [name].oldest = (first), [name].newest = (last),
#define ONLY_ON(name, glob) [name].machines = (glob),
#include "model/traits.def"
#undef ONLY_ON
#undef TRAIT
};

bool release_has(const struct release *release, enum trait trait)
{
    return release->id >= traits[trait].oldest && release->id <= traits[trait].newest;
}

bool release_has_on(const struct release *release, enum trait trait, const char *machine)
{
    const char *glob = traits[trait].machines;
    return release_has(release, trait) && (!glob || fnmatch(glob, machine, 0) == 0);
}

const char *release_name(enum release_id id)
{
    return names[id][0];
}

struct release release_named(struct findings *findings, const char *name)
{
    const char *lower = text_lower(findings->arena, name);
    string_list known = {0};
    for (enum release_id id = 0; id <= CURRENT_RELEASE; id++) {
        if (text_equal(lower, names[id][0]) || (*lower && words_hold(names[id][1], lower)))
            return (struct release){.id = id, .evidence = "it was named"};
        LIST_PUSH(findings->arena, known, names[id][0]);
    }
    add_error(
        findings, NULL, RULE_USAGE,
        text_concat(findings->arena, "choose from ", strings_join(findings->arena, &known, ", ")),
        "there is no release '%.100s'", name);
    guard_raise(BATCHCFG_MISUSE);
}

void report_release(struct findings *findings, const struct release *release)
{
    const char *name = release_name(release->id);
    if (release->untested)
        add_warning(findings, release->at, RULE_RELEASE,
                    "compare the answer with ./preview_run; naming a `release` accepts the risk",
                    "these files are %s, because %s: batchcfg is untested on them, and tries the "
                    "rules of %s",
                    release->untested, release->evidence, name);
    else if (release->is_doubtful)
        add_note(findings, release->at, RULE_RELEASE, "to choose the rules, use `release`",
                 "the rules of the current release are assumed, although %s", release->evidence);
    if (release->evidence && !release->is_doubtful)
        explain(findings, "case", FACT, release->at, "release %s%s, because %s", name,
                release->untested ? " is only the nearest" : "", release->evidence);
    else
        explain(findings, "case", FACT, NULL, "release %s, by default", name);
}
