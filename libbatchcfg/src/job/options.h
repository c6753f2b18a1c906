/* The options that a job gives its scheduler: those of its whole script, of the environment, of
 * <batch_submit>, of its submit arguments and of the user. Whoever asks about one starts here. */
#pragma once

#include "job/job.h"
#include "job/script_head.h"
#include "job/uses.h"

/* Replaces a line's text by what the case makes of it, or by NULL if the line is dropped. */
typedef void given_filler(void *context, struct given *given);

struct option_sources {
    const struct script_head *head; /* NULL for a script that has the directives alone */
    line_list directives;
    line_list arguments;
    bool with_environment;
    given_filler *fill; /* NULL leaves the lines unfilled */
    void *context;
};

given_list scheduler_givens(const struct job *job, const struct option_sources *sources);

/* Only those from the environment. */
given_list environment_givens(const struct job *job);

/* Whether the scheduler reads no further than this one of the directives. */
bool directive_ends_head(const struct line *directive);

/* The length of <batch_submit> up to the command's own options. */
size_t submit_name_length(const struct batch *batch);

/* ---- For one real job ---- */

/* NULL if its script is made from its template. */
const struct kept_script *job_kept_script(const struct job *job);

/* Of that script, or else of the template. */
const struct script_head *job_head(struct job *job);

/* All but the user's `batch_args`, with the lines unfilled. */
struct option_sources job_sources(struct job *job);

/* Shell code that gives the words of the text, and expands nothing in them. */
const char *words_as_code(const struct job *job, const char *text);

/* Appends the user's `batch_args`, if there are any. */
void add_batch_args(const struct job *job, given_list *givens);

/* A filler whose context is the job. It reports nothing: a line that cannot be filled stays as it
 * is, with a doubt. */
void fill_quietly(void *job, struct given *given);

/* The job's list. Only the lines that may hold one of the `keys` are filled, and quietly, so that
 * no other line's needs count. NULL stands for all keys, and "" for none. */
struct uses job_uses(struct job *job, const char *keys);

/* The use of an option that is in force, by any spelling, or NULL. It warns if a line that may hold
 * the option cannot be filled. */
const struct use *job_option(struct job *job, const char *spelling);

/* ---- What turns a node's hardware threads off ---- */

/* This needs only the part of a job that its case shares. */
bool thread_hint_matters(const struct job *job);

/* From the options that the job ends up with, and from the machine's own environment. It is in
 * words, or NULL if there is none. */
const char *thread_hint_of_job(struct job *job);
