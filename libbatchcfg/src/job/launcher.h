/* Which of a machine's <mpirun> elements a job gets, and the options that its launcher reads. */
#pragma once

#include "case/variables.h"
#include "job/uses.h"

/* NULL for mpi-serial, which needs none. For any other library it refuses if there is none. */
const struct launcher *choose_launcher(struct variables *variables);

/* The parts are the <executable> and then each <arg>, filled or not, and may hold other commands
 * too. Without a table, those options that may be a wrapper's have a doubt. */
struct uses launcher_uses(struct arena *arena, given_list parts);
