/* How the CIME of a site behaves: a set of traits, and where they are known from. */
#pragma once

#include "base/findings.h"

#include <stdatomic.h>

/* CIME's tags as numbers, in the order in which the models took them up. */
#define CIME(major, minor, patch) ((major)*1000000L + (minor)*1000L + (patch))
#define FIRST CIME(5, 6, 0)
#define TODAY CIME(6, 4, 6)
#define FORK (TODAY + 1) /* for a trait that no tag has */

enum trait {
#define TRAIT(name, ...) name,
#include "model/traits.def"
    TRAIT_COUNT,
};

/* The tags from `since` up to, but without, `until`. */
struct era {
    long since;
    long until;
};

/* What is known of a CIME whose source is not at hand. */
struct guess {
    struct era era;
    /* The traits that any call has asked for. Only a guess that differs in one is worth a try. */
    atomic_bool asked[TRAIT_COUNT];
};

struct release {
    bool has[TRAIT_COUNT];
    long tag;                     /* that these traits belong to, or that of the nearest preset */
    const char *name;             /* of the nearest preset */
    const char *label;            /* for messages: that name, unless it would mislead */
    const char *evidence;         /* where the traits are known from, as a clause; or NULL */
    const struct place *at;       /* of that evidence, or NULL */
    const struct place *shown_by; /* for each trait, the text in CIME's source; or NULL */
    struct guess *guess;          /* or NULL */
    const char *untested;         /* why the answers are untested, as a clause; or NULL */
    bool is_doubtful; /* a file points to an older release, and was not enough to choose it */
};

bool release_has(const struct release *release, enum trait trait);

/* The same, for a trait that traits.def may limit to some machines. */
bool release_has_on(const struct release *release, enum trait trait, const char *machine);

/* The traits of a tag. `model` is the one that the files are for, or NULL if it is not known. */
struct release release_at(long tag, const char *model);

/* It refuses a name that it does not know. */
struct release release_named(struct findings *findings, const char *name);

/* Gives a release whose traits have been set the name and the tag of the nearest preset. */
void release_find_name(struct release *release, const char *model);

/* The likeliest release of an era. */
struct release release_guess(struct arena *arena, struct era era, const char *model);

typedef LIST(long) tag_list;

/* The other plausible tags, but only those that differ in a trait that has been asked for. */
tag_list other_guesses(struct arena *arena, const struct release *release);

/* As in cime6.1.59. */
const char *tag_name(struct arena *arena, long tag);

/* Says which rules apply: as steps and, if that is uncertain, as a finding too. */
void report_release(struct findings *findings, const struct release *release);
