/* A case's jobs, their cost and its faults. batchcfg.h states the rules that all calls follow. */
#ifndef BATCHCFG_PREVIEW_H
#define BATCHCFG_PREVIEW_H

#include "resolve.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct batchcfg_previewed_job {
    /* As the scheduler would get it, even if a case's script or its stored arguments outrank what
     * CIME chose. It belongs to the preview, and has no steps and no variables. */
    const batchcfg_plan *plan;
    const char *account;   /* "" if no option names one */
    int64_t gpus_per_node; /* that the job or its launcher asks for, or 0 */
    const char *script;    /* its path */
    const char *id;        /* in the commands of later jobs: its position in the workflow */
    const char *command;   /* that submits it; NULL without a scheduler, or if it is not known */
} batchcfg_previewed_job;

typedef struct batchcfg_preview {
    const char *name;    /* of the case */
    const char *grid;    /* its long name, or "" */
    const char *srcroot; /* the checkout that a case directory was made from; otherwise "" */
    const batchcfg_previewed_job *main_job; /* the one that the options name, or the primary job */
    const batchcfg_previewed_job *const *jobs; /* that one and all others that would be submitted */
    size_t job_count;
    const batchcfg_launcher *launcher; /* of the main job; NULL if it is not known */
    int64_t segments;                  /* one more than RESUBMIT */
    double node_hours;                 /* of the main job, over all the segments */
} batchcfg_preview;

/* The jobs that the case would submit once it is set up and built. The diagnostics say what is
 * wrong with it. Under `strict`, a warning makes the call fail, but it still hands back the
 * preview. For several cases, call it once for each. */
BATCHCFG_API batchcfg_status batchcfg_preview_case(const batchcfg_site *site,
                                                   const batchcfg_case *values,
                                                   const batchcfg_job_options *options,
                                                   batchcfg_diagnostics *diagnostics,
                                                   batchcfg_preview **preview);
BATCHCFG_API void batchcfg_preview_free(batchcfg_preview *preview);

#ifdef __cplusplus
}
#endif

#endif
