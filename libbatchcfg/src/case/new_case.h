/* What create_newcase would know of a case, when the source is a checkout. */
#pragma once

#include "case/variables.h"
#include "model/compsets.h"
#include "model/grids.h"
#include "model/pes.h"

/* Each part is zero until its stage has run. */
struct new_case {
    struct model_reader reader;
    struct composition composition;
    struct grid grid;
    const char *primary; /* see primary_component */
    struct pes_file layouts;
    const struct pes_entry *layout; /* NULL also if none fits, or none was needed */
    struct table *before_user_mods; /* the model's values then; NULL without a grid */
    bool tasks_are_forced;          /* by a count in PECOUNT */
};

/* Sets `variables->new_case`, and settles the driver, if the source is a checkout. */
void open_new_case(struct variables *variables);

/* Settles COMPSET as its long name, which a checkout completes. It refuses an alias that the files
 * do not have. */
void settle_compset(struct variables *variables);

/* Refuses any other source. */
void require_checkout(const struct variables *variables);

/* The new case, once it has a compset. It refuses a source that has no layouts, and a checkout
 * that lacks the files that they need. */
struct new_case *require_layouts(struct variables *variables);

/* What the model's files give a variable that nothing else sets, if that can be relied on. */
struct value new_case_default(struct variables *variables, const struct variable *variable);

/* Sets a variable in `variables->model`, which must exist. `at` may be NULL. */
void set_model_value(struct variables *variables, const struct variable *variable, const char *text,
                     const struct place *at);
