/* Which of a machine's <mpirun> elements a job gets. */
#pragma once

#include "case/variables.h"
#include "job/uses.h"

/* NULL for mpi-serial, which needs none. For any other library it refuses if there is none. */
const struct launcher *choose_launcher(struct variables *variables);

/* The options that a launcher gets, of a launch line that may hold other commands too. */

/* The parts are the <executable> and then each <arg>, filled or not. Without a table, those
 * options that may be a wrapper's have a doubt. */
struct uses launcher_uses(struct arena *arena, given_list parts);
