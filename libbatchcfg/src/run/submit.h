/* Submits a workflow. */
#pragma once

#include "job/job.h"

/* `submission` grows as jobs are queued, so it is true even if this raises. */
void submit_workflow(struct job *first, const batchcfg_submit_options *options,
                     batchcfg_submission *submission);
