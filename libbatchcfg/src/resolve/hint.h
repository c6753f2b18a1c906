/* What turns a node's hardware threads off. */
#pragma once

#include "resolve/job.h"

/* This needs only the part of a job that its case shares. */
bool thread_hint_matters(const struct job *job);

/* From the options that the job ends up with, and from the machine's own environment. It is in
 * words, or NULL if there is none. */
const char *thread_hint_of_job(struct job *job);
