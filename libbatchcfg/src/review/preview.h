/* The jobs that a case would submit, as the scheduler would really get them. */
#pragma once

#include "job/job.h"

typedef LIST(batchcfg_previewed_job *) previewed_job_list;

/* Fills the preview, and reports what is wrong with the case. Returns the preview's jobs. */
previewed_job_list preview_case(struct job *asked, batchcfg_preview *preview);
