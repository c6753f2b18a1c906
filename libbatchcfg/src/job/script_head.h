/* The head of a job's script, which is all of it that a scheduler reads, and the job's template. */
#pragma once

#include "case/traps.h"
#include "job/job.h"

struct script_head {
    line_list own;                 /* its directives before its first command */
    bool reads_directives;         /* {{ batchdirectives }} stands where the scheduler reads it, */
    size_t directives_index;       /* after so many of its own */
    const struct place *start;     /* the file as a whole; NULL if the job has no template */
    const struct place *command;   /* the first, or NULL */
    const struct place *misplaced; /* a {{ batchdirectives }} that is not read, or NULL */
    const struct place *unread;    /* a directive of its own that is not read, or NULL */
    const struct place *foreign;   /* another scheduler's directive that this one obeys, or NULL */
    bool varies;                   /* another case of the machine may have another head */
    bool is_cimes;                 /* CIME makes scripts of this template too */
};

/* Its file name in the case directory. */
const char *job_script_name(const struct job *job);

/* These need a case directory. The path of the job's script, or NULL if that is not there. */
const char *case_script(const struct variables *variables);

/* Whether CIME has made the case, and case.setup has yet to write the primary job's script. A copy
 * of the env files alone, which has no LockedFiles, does not show that. */
bool case_awaits_setup(const struct variables *primary);

/* Where the workflow's template for the job is looked for, in order. */
string_list template_places(const struct job *job);

/* The first of those that is there, or NULL. */
const char *template_path(const struct job *job);

/* The template that the user gave for the job or else the workflow's, as plain text. NULL if there
 * is none. */
const struct source *job_template(const struct job *job);

/* Of that template. Without one that can be read, the script is taken to have the directives alone.
 */
const struct script_head *template_head(struct arena *arena, const struct job *job);

/* Of a finished script, whose lines are all literal and the user's. */
const struct script_head *script_head(const struct job *job, const struct source *script);

/* The directives of the script, given the job's own. */
line_list head_directives(struct arena *arena, const struct script_head *head,
                          const line_list *directives);

/* Why a template loses the job's directives, and why a script loses one of its own. */
struct trap trap_lost_directives(struct arena *arena, const struct script_head *head);
struct trap trap_unread_directive(struct arena *arena, const struct script_head *head);
