/* One job of one case, on its way to an answer. Everything that asks the resolver starts here. */
#pragma once

#include "base/guard.h"
#include "base/limits.h"
#include "site/batch.h"

struct extent {
    long nodes;
    long tasks;
};

struct request {
    const struct map *values; /* name -> text, from the user */
    batchcfg_job_options options;
    const char *batch_args; /* what the user adds to the submit command, or NULL */
    bool submitting;        /* what would spoil a submission is an error, and not a warning */

    /* For analysis, which asks about classes of cases, and may lack what a real case must have.
     * The values are then taken unchecked, and the machine's own checks are not run. */
    const struct machine *machine;
    const struct batch *batch;
    struct extent extent;
};

struct layout {
    long tasks;
    long threads;
    long per_node;
    long nodes; /* with the spare ones */
    long spare_nodes;
};

struct job {
    struct arena *arena;
    struct findings *findings;
    const struct batchcfg_site *site;
    const struct request *request;

    const struct machine *machine;
    const char *compiler; /* or NULL */
    const char *mpilib;   /* or NULL */
    struct batch batch;
    struct map settled; /* name -> text: what has been worked out, above all other values */
    struct map *used;   /* the user's names that something has asked for, in any job of the case */
    bool resized;       /* the user has changed what a case directory stores */
    bool by_component;  /* the layout may differ between components */

    job_list workflow; /* without the one of case.run and case.test that does not apply */
    const struct job_spec *spec;
    const struct job_spec *primary; /* or NULL */

    long max_cpus;           /* MAX_TASKS_PER_NODE */
    long max_tasks;          /* MAX_MPITASKS_PER_NODE */
    long usual_tasks;        /* the same, whatever packing the user asks for */
    const char *thread_hint; /* what leaves only one CPU of each core usable, or NULL */
    struct layout whole;     /* the case's */
    struct layout own;       /* the job's; its nodes are 0 until it is known */
    bool sized;              /* the workflow gives the job a size of its own */

    const struct queue *queue; /* NULL if it is not listed */
    const char *queue_name;
    const char *walltime;
    long walltime_seconds; /* 0 if a case directory stores it */
    bool walltime_as_requested;
    batchcfg_fit fit;

    const char *pending[MAX_EXPANSION_DEPTH]; /* the variables being worked out */
    size_t depth;
    size_t steps_taken;
    size_t bytes_expanded;
    struct map snippet_outputs;
    LIST(const batchcfg_step *) steps;
};

/* Settles the machine, layout, queue and walltime. It refuses a case that has no answer. */
struct job *job_open(struct arena *arena, struct findings *findings,
                     const struct batchcfg_site *site, const struct request *request);

/* Ends a call: warns of values that nothing used, and under `strict` refuses any warning. */
void job_finish(struct job *job);

/* Runs `body` with the job's findings going to `aside`, and says whether it finished. */
bool job_try(struct job *job, struct findings *aside, guarded_fn *body, void *context);

/* Another job of the same case. */
struct job *job_sibling(const struct job *job, const char *name);

string_list job_names(const struct job *job);
_Noreturn void refuse_unknown_job(struct job *job, const char *name);

static inline bool job_is_analysed(const struct job *job)
{
    return job->request->batch != NULL;
}

/* Reports each of a machine's warnings and errors that applies. */
void job_run_checks(struct job *job, const rule_list *checks);

#define TAKEN "taken"
#define SKIPPED "skipped"
#define FACT ""

/* Records a step. The text is not even formatted unless an explanation was asked for. */
#define explain(job, topic, verdict, node, ...)                                                    \
    ((job)->request->options.explain                                                               \
         ? job_add_step(job, topic, verdict, node, text_format((job)->arena, __VA_ARGS__))         \
         : (void)0)

void job_add_step(struct job *job, const char *topic, const char *verdict,
                  const struct xml_node *node, const char *text);

/* The stages of job_open, in order. */
void accept_user_values(struct job *job);
void choose_machine(struct job *job);
void lay_out(struct job *job);
void choose_queue(struct job *job);

/* The stages of job_finish. */
void note_unused_request(struct job *job);
void warn_of_typos(struct job *job);
