/* What every public call has in common: an arena, a guard, and the hand-over of its findings. */
#pragma once

#include "base/findings.h"
#include "job/job.h"
#include "site/variable.h"

struct batchcfg_diagnostics {
    struct findings findings;
};

struct batchcfg_case {
    struct arena *arena;
    struct table values; /* of text */
};

struct call {
    struct arena *arena;
    struct findings *findings;
    const void *arguments;
    void *result;         /* zeroed, and of the size that was asked for */
    bool keep_on_failure; /* the body may set this */
};

typedef void call_body(struct call *call);

/* Runs a call that has no result. */
batchcfg_status call_run(call_body *body, const void *arguments, batchcfg_diagnostics *diagnostics);

/* `result_pointer` is the address of the caller's pointer, of any type. That gets the result, which
 * owns the call's arena, or NULL on failure. */
batchcfg_status call_for_result(call_body *body, const void *arguments, size_t result_size,
                                batchcfg_diagnostics *diagnostics, void *result_pointer);

/* Reports a misuse that leaves no call to run, and returns its status. */
batchcfg_status call_misuse(batchcfg_diagnostics *diagnostics, const char *reason);

#define NO_RESULT_POINTER "the pointer for the result is NULL"

/* For a body: each of these refuses a misuse, and names the argument. */
void require_argument(struct call *call, const void *argument, const char *name);
void require_files(struct call *call, const batchcfg_file *files, size_t count, const char *name);
void require_one_source(struct call *call, const char *srcroot, const char *machines_dir,
                        const char *caseroot);
void require_options(struct call *call, void *into, size_t size, const void *given);

/* Copies as much of an option struct as its caller's version has, into a zeroed one. False if the
 * size is missing, or if the caller sets an option that this version lacks. */
bool options_read(void *into, size_t size, const void *given);

/* An empty object that owns a new arena, or NULL. */
void *handle_new(size_t size, struct arena **arena);

/* The arguments that the calls about a case share. */
struct case_call {
    const batchcfg_site *site;
    const batchcfg_case *values;         /* or NULL */
    const batchcfg_job_options *options; /* or NULL */
};

/* A request that owns its values. It refuses a misuse. */
struct request *request_of_call(struct call *call, const struct case_call *arguments);
