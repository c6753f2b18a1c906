/* A resolved job as it is put to a scheduler, and the findings about it. */
#pragma once

#include "base/containers.h"
#include "base/findings.h"
#include "job/uses.h"
#include "space/witness.h"

/* The findings of one verification. Many jobs share a queue or a line, so a finding that is
 * repeated is dropped. */
struct report {
    struct findings *findings;
    struct map said;
    size_t faults; /* warnings and errors, counted each time that they are met */
};

void report_add(struct report *report, batchcfg_severity severity, const struct place *at,
                enum rule rule, const char *help, const char *format, ...) PRINTF_LIKE(6, 7);

#define report_note(report, ...) report_add(report, BATCHCFG_NOTE, __VA_ARGS__)
#define report_warning(report, ...) report_add(report, BATCHCFG_WARNING, __VA_ARGS__)
#define report_error(report, ...) report_add(report, BATCHCFG_ERROR, __VA_ARGS__)

/* Whether this is the first time that something is said of a place. */
bool report_once(struct report *report, const struct place *at, const char *subject);

/* A number that the machine's file states. */
struct figure {
    const char *name;
    long value; /* 0 if it is not stated */
    const struct place *at;
};

struct proposal {
    string_list directives; /* each of one line, and without its prefix */
    string_list arguments;  /* words */
};

/* A resolved job, reduced to what is put to the scheduler and compared with the cluster. */
struct test_job {
    const char *job;
    const char *queue_name;
    const struct queue *queue; /* NULL if it is not listed */
    const struct place *at;    /* the queue's, or else the batch block's */
    const char *walltime;
    long nodes;
    long tasks_per_node;
    long threads;
    bool is_sized; /* the workflow gives it a size of its own */

    struct figure max_cpus;
    struct figure max_tasks;
    struct figure max_gpus;

    struct proposal proposal;
    struct uses uses;
    const char *unknown; /* why the proposal is not all that the scheduler would get, or NULL */
    const char *remedy;  /* for that, or NULL */
    const char *command; /* that resolves it */
};

typedef LIST(const struct test_job *) test_job_list;

/* It lives in the job's arena. `witness` is the case that the job is of. */
struct test_job *test_job_of(struct job *job, const struct witness *witness);
