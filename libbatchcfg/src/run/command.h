/* The command that submits one job. */
#pragma once

#include "resolve/job.h"

/* Shell code. The job waits for those whose `ids` are given. */
const char *submit_command(struct job *job, const batchcfg_submit_options *options,
                           const char *script, const string_list *ids);
