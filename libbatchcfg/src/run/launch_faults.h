/* What is wrong with a launch line, in the job that it runs in. Lint asks about a few jobs of each
 * class, and the commands that launch about the one at hand. */
#pragma once

#include "job/capacity.h"
#include "job/job.h"

/* What is not known stands in the options as a reference, and is never taken for a fault. */
struct launch_facts {
    struct job *job;
    const struct launcher *launcher; /* NULL if the line is not from an <mpirun> */
    struct uses launch;
    struct uses batch;
    bool is_for_this_user; /* the environment here is the one that the job will inherit */
    bool (*matches)(void *context, const char *pattern, const char *value); /* the whole of it */
    void *context;
};

fault_list launch_faults(const struct launch_facts *facts);

/* A value that does not have its option's form. */
struct trap trap_value(struct arena *arena, const struct scheduler *reader,
                       const struct option *option);

#define UNASKED_SIZE_HELP "add a directive with {{ num_nodes }} or {{ total_tasks }}"
