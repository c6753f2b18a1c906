/* Which release of CIME a site's files are for, and how that release behaves. */
#pragma once

#include "base/findings.h"

/* In the order of their copies of CIME. */
enum release_id {
    CESM_2_1_0,
    CESM_2_1_3,
    CESM_2_1,
    CESM_2_2,
    E3SM_2_0,
    E3SM_2_1,
    E3SM_3_0_0,
    E3SM_3_0,
    CURRENT_RELEASE,
};

enum trait {
#define TRAIT(name, oldest, newest, meaning) name,
#define ONLY_ON(name, glob)
#include "model/traits.def"
#undef ONLY_ON
#undef TRAIT
    TRAIT_COUNT,
};

struct release {
    enum release_id id;
    const char *evidence;   /* why it is taken to be this one, as a clause */
    const struct place *at; /* of that evidence, or NULL */
    const char *untested;   /* what the files are, if they are of no tested release; or NULL */
    bool is_doubtful;       /* the evidence points to an older release, and was not enough */
};

bool release_has(const struct release *release, enum trait trait);

/* The same, for a trait that traits.def may limit to some machines. */
bool release_has_on(const struct release *release, enum trait trait, const char *machine);

/* As the user would name it. */
const char *release_name(enum release_id id);

/* It refuses a name that it does not know. */
struct release release_named(struct findings *findings, const char *name);

/* Says which rules apply: as a step and, if that is uncertain, as a finding too. */
void report_release(struct findings *findings, const struct release *release);
