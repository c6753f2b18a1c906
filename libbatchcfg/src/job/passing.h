/* Whether what was chosen for a job, and what its user wrote, reach the scheduler. CIME only
 * chooses a queue, a walltime and a project: it is for a directive or a submit argument to pass
 * them on. */
#pragma once

#include "job/options.h"

/* Whether an unfilled text has the variable, in any of its spellings. */
bool text_refers_to(const char *text, const char *variable);

/* Whether a case gets the line, which may be NULL, because of its queue. */
bool is_chosen_by_queue(const struct line *line);

/* The keys of the options in which the machine's lines have $JOB_QUEUE. Under Slurm, that is the
 * partition on one machine, and the QOS on another. */
const char *keys_that_pass_queue(struct arena *arena, const struct batch *batch);

struct omission {
    struct trap trap;  /* of NO_RULE if the value is passed */
    bool may_be_meant; /* a line has a value of its own instead, or the scheduler may take none */
};

/* The uses are unfilled. */
struct omission omission_of_queue(struct arena *arena, const struct batch *batch,
                                  const struct uses *uses, const char *queue);
struct omission omission_of_walltime(struct arena *arena, const struct batch *batch,
                                     const struct uses *uses);

/* Reports a queue, a walltime or a project that the scheduler does not get. */
void check_passing(struct job *job);

/* Reports that one thing which the user asked for takes away the effect of another. */
void report_idle_request(const struct job *job, bool is_trap, const char *help,
                         const char *message);

/* Of what is wrong with a script that the user insists on. `strict` does not undo that choice. */
static inline batchcfg_severity severity_of_kept_script(const struct job *job)
{
    return job->request->options.strict ? BATCHCFG_NOTE : BATCHCFG_WARNING;
}

/* Reports each option of the user's that the script's own lines leave without effect, and each
 * directive that the environment does. */
void check_outranked(const struct job *job, const struct uses *uses);

/* The second of those, for a job that is not about to be written. */
void check_environment(struct job *job);

/* Why a line of the script that is meant for another scheduler would change the job. */
struct trap trap_foreign_directive(struct job *job, const struct script_head *head);
