/* CIME's script launches from a case directory's files, whatever the submit command asked for.
 * These refuse the user's values that the job would therefore not follow. */
#pragma once

#include "job/job.h"

void check_case_layout(struct job *job);

/* `script` is the text that will be queued. */
void check_case_launch(struct job *job, const char *script);

/* With RESUBMIT, CIME submits the later segments of a run from those files too. */
void check_later_segments(struct job *job, const batchcfg_submit_options *options);

/* Leaves the user's arguments and mail where CIME looks for those segments, as case.submit does. */
void store_submit_options(const struct job *job, const batchcfg_submit_options *options,
                          const char *caseroot);
