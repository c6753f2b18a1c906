#include "resolve/node.h"

#include "resolve/select.h"
#include "resolve/variables.h"
#include "scheduler/options.h"

#include <stdlib.h>

long node_shape(struct job *job, const char *name, const struct place *at)
{
    long value = variable_integer(job, name, -1);
    if (value < 0)
        refuse_missing(job, at, name, "placing the tasks");
    return value;
}

static long cpus_per_core(struct job *job)
{
    return job->thread_hint ? 1 : variable_integer(job, "THREADS_PER_CORE", 1);
}

long physical_cores(struct job *job, long cpus, const struct place *at)
{
    if (cpus == 1 || job->thread_hint)
        return cpus;
    return greatest(1, cpus / node_shape(job, "THREADS_PER_CORE", at));
}

long usable_cpus(struct job *job)
{
    long cores = variable_integer(job, "CORES_PER_NODE", 0);
    return cores ? least(cores * cpus_per_core(job), MAX_COUNT) : 0;
}

bool find_node_limits(struct job *job, long requested_tasks)
{
    long usable = usable_cpus(job);
    long cpus = variable_integer(job, "MAX_TASKS_PER_NODE", usable);
    long tasks = variable_integer(job, "MAX_MPITASKS_PER_NODE", 0);
    if (usable)
        cpus = least(cpus, usable);
    if (!tasks)
        tasks = usable ? node_shape(job, "CORES_PER_NODE", NULL) : cpus;
    job->max_cpus = cpus;
    job->max_tasks = requested_tasks ? requested_tasks : tasks;
    job->usual_tasks = tasks ? tasks : requested_tasks;
    return job->max_tasks > 0;
}

static const char *describe_node(struct job *job)
{
    if (!usable_cpus(job))
        return "MAX_TASKS_PER_NODE";
    long cores = node_shape(job, "CORES_PER_NODE", NULL);
    if (job->thread_hint)
        return text_format(job->arena, "%ld cores, with one CPU each because of %s", cores,
                           job->thread_hint);
    return text_format(job->arena, "CORES_PER_NODE %ld x THREADS_PER_CORE %ld", cores,
                       cpus_per_core(job));
}

/* CIME lets threads outnumber a node's CPUs, so its machines are checked only on request. */
void check_fit(struct job *job, const struct layout *layout, bool packing_requested)
{
    long room = usable_cpus(job);
    if (!room && packing_requested)
        room = job->max_cpus;
    long needed = layout->per_node * layout->threads;
    if (room && needed > room)
        refuse(job->findings, NULL, "does-not-fit",
               "lower --nthreads or --tasks-per-node, or use --nthreads all",
               "%ld task%s x %ld thread%s = %ld CPUs on a node, which has %ld (%s)",
               layout->per_node, layout->per_node == 1 ? "" : "s", layout->threads,
               layout->threads == 1 ? "" : "s", needed, room, describe_node(job));
}

static bool hints_matter(struct job *job)
{
    return job->batch.scheduler == &scheduler_slurm && !job_is_analysed(job) &&
           variable_find(job, "CORES_PER_NODE").text;
}

const char *thread_hint_in_environment(struct job *job)
{
    static const char *const names[] = {"SLURM_HINT", "SBATCH_HINT"};
    for (size_t i = 0; i < COUNT_OF(names) && hints_matter(job); i++)
        if (text_equal(text_or(variable_get(job, names[i]), getenv(names[i])), "nomultithread"))
            return text_format(job->arena, "%s=nomultithread", names[i]);
    return NULL;
}

static bool may_hold_hint(const char *text)
{
    return text && (strstr(text, "nomultithread") || strstr(text, "threads-per-core"));
}

static const char *hint_in(struct job *job, const char *text, const struct xml_node *node)
{
    if (!may_hold_hint(text))
        return NULL;
    option_list options = options_parse(job->arena, &scheduler_slurm, text);
    FOR_EACH (struct option, option, options)
        if ((text_equal(option->key, "--hint") && text_equal(option->value, "nomultithread")) ||
            (text_equal(option->key, "--threads-per-core") && text_equal(option->value, "1")))
            return text_format(job->arena, "%s=%s %s", option->key, option->value,
                               node ? text_format(job->arena, "at %s:%u", node->place.source->path,
                                                  node->place.line)
                                    : "on the command line");
    return NULL;
}

static const char *hint_in_block(struct job *job, const struct block *block)
{
    const char *hint = NULL;
    FOR_EACH (struct rule, group, block->groups)
        FOR_EACH_CHILD (directive, group->node)
            if (!hint && may_hold_hint(directive->text) && rule_applies(job, group))
                hint = hint_in(job, directive->text, directive);
    FOR_EACH (struct argument, argument, block->arguments)
        if (!hint && (!argument->job_queue || text_equal(argument->job_queue, job->queue_name)))
            hint = hint_in(job, argument->text, argument->node);
    return hint;
}

const char *thread_hint_in_directives(struct job *job)
{
    if (!hints_matter(job))
        return NULL;
    const char *hint = hint_in(job, job->request->batch_args, NULL);
    FOR_EACH_BLOCK (block, &job->batch)
        hint = hint ? hint : hint_in_block(job, block);
    return hint;
}
