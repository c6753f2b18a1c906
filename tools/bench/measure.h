/* Measurements that a busy machine disturbs little: CPU time, taken in turns, and medians. */
#pragma once

#include <stddef.h>

struct cost {
    double seconds; /* of CPU, user and system */
    double peak_mib;
};

struct subject {
    struct cost (*run)(const void *context);
    const void *context;
    struct cost median; /* filled by measure_in_turns */
};

/* Runs each subject once a round, after one round to warm the caches. */
void measure_in_turns(struct subject *subjects, size_t count, size_t rounds);

/* A subject whose context is an argv. It may exit with 0, or with 1 for findings. */
struct cost run_process(const void *argv);

/* Of this process, so far. */
double cpu_seconds(void);
double resident_mib(void);
