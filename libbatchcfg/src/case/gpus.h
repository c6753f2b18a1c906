/* The GPUs of a CESM case, as create_newcase and case.setup settle them. */
#pragma once

#include "case/variables.h"

/* The values of NGPUS_PER_NODE, MPI_GPU_WRAPPER_SCRIPT and GPU_ENABLED, unless the user sets them.
 */
struct value default_gpus(struct variables *variables);
struct value gpu_wrapper(struct variables *variables);
struct value gpu_enabled(struct variables *variables);

/* The GPUs of a node by which the case is sized, or 0. */
long gpus_for_packing(struct variables *variables);

/* Settles NGPUS_PER_NODE as case.setup corrects it, which is after it has sized the case. */
void set_up_gpus(struct variables *variables);

/* Refuses the settings that case.setup refuses, and warns of its correction. */
void check_gpus(struct variables *variables, const struct layout *whole);
