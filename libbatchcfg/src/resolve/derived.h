/* Values that are worked out from the layout or the user's surroundings. */
#pragma once

#include "resolve/variables.h"

/* A value that the layout or the choice of a queue has replaced, or NULL. */
const char *value_in_force(struct job *job, const char *name);

/* False if `name` is not such a variable. */
bool derived_variable(struct job *job, const char *name, struct value *value);

/* The placeholders that are not simply a variable in lower case. */
enum placeholder {
    P_CORES_PER_TASK,
    P_JOB_ID,
    P_MAX_TASKS_PER_NODE,
    P_MEM_PER_NODE,
    P_NGPUS_PER_NODE,
    P_NUM_NODES,
    P_SPARE_NODES,
    P_SRUN_BINDING,
    P_TASKS_PER_NODE,
    P_TASKS_PER_NUMA,
    P_THREAD_COUNT,
    P_TOTAL_TASKS,
    CIME_PLACEHOLDER_COUNT, /* the rest are ours */
    P_CPUS_PER_TASK = CIME_PLACEHOLDER_COUNT,
    P_GPUS_PER_TASK,
    P_PHYSICAL_CORES_PER_TASK,
    P_TASKS_PER_NIC,
    PLACEHOLDER_COUNT,
};

extern const char *const placeholder_names[PLACEHOLDER_COUNT];

/* From a name in lower case. PLACEHOLDER_COUNT if there is none. */
enum placeholder placeholder_named(const char *name);

/* NULL if the case gives it no value. `at` is blamed for a missing part of the node's shape. */
const char *placeholder_value(struct job *job, enum placeholder placeholder,
                              const struct place *at);
