/* Which of a machine's <mpirun> elements a job gets, and the options that its launcher reads. */
#pragma once

#include "case/variables.h"
#include "job/uses.h"

/* NULL for mpi-serial, which needs none. For any other library it refuses if there is none. */
const struct launcher *choose_launcher(struct variables *variables);

/* Whether it is aprun, whose arguments CIME computes in its own code. */
bool launcher_is_rewritten(const struct launcher *launcher);

/* The <run_exe> and <run_misc_suffix> of a job. Each is NULL where the default holds. */
struct program {
    const struct entry *run_exe;
    const struct entry *run_misc_suffix;
};

/* `chosen` is the job's launcher, or NULL. */
struct program choose_program(struct variables *variables, const struct launcher *chosen);

/* The parts are the <executable> and then each <arg>, filled or not, and may hold other commands
 * too. Without a table, those options that may be a wrapper's have a doubt. */
struct uses launcher_uses(struct arena *arena, given_list parts);
