/* Which machine we are on. */
#pragma once

#include "resolve/job.h"

/* From $CIME_MACHINE, ~/.cime/config, or a NODENAME_REGEX. NULL if none says. */
const char *detect_machine(struct job *job);
