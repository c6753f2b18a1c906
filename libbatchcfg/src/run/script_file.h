/* A job's script in the case folder: whether it is written, used as it is, or refused.
 *
 * Beside each script that we write lies its record, a copy of what we wrote. Comparing the script,
 * the record and what the job resolves to now tells a hand's edit from a change of the job. The
 * scripts of a CIME case are CIME's, and only their directives are compared. */
#pragma once

#include "job/job.h"

struct script_file;

/* Makes the text that the job's script should have. A fault in that is kept for the next call,
 * since it matters only if the text is needed. */
struct script_file *script_file_open(struct job *job, const char *path);

/* Looks at what is on disk, and refuses if the wrong job would be queued. It writes nothing.
 * Returns the job that the script gives, which is another one if the user's edits say so. */
struct job *script_file_judge(struct script_file *file, const batchcfg_submit_options *options);

/* Does what was decided. */
void script_file_write(struct script_file *file);

/* The lines that only `before` has, each after a newline and "- ", and then those that only `after`
 * has, after "+ ". Order, spacing and blank lines do not count, and a long list is cut short. */
const char *lines_difference(struct arena *arena, const char *before, const char *after);

/* The same, from the directives of a script to those of the job. */
const char *directive_difference(struct job *job, const struct source *script);
