/* Works out how much of a node a job may use, and checks that a layout fits. */
#include "case/node.h"

long node_shape(struct variables *variables, const struct variable *variable)
{
    long value = variable_integer(variables, variable, -1);
    if (value < 0)
        refuse_missing(variables->findings, variables->effort.at, variable, "placing the tasks");
    return value;
}

static long cpus_under_hint(struct variables *variables, const char *thread_hint)
{
    return thread_hint ? 1 : variable_integer(variables, VAR(THREADS_PER_CORE), 1);
}

long usable_cpus(struct variables *variables, const char *thread_hint)
{
    long cores = variable_integer(variables, VAR(CORES_PER_NODE), 0);
    return cores ? least(cores * cpus_under_hint(variables, thread_hint), MAX_COUNT) : 0;
}

struct node_limits find_node_limits(struct variables *variables, long requested_tasks,
                                    const char *thread_hint)
{
    long usable = usable_cpus(variables, thread_hint);
    long cpus = variable_integer(variables, VAR(MAX_TASKS_PER_NODE), usable);
    long tasks = variable_integer(variables, VAR(MAX_MPITASKS_PER_NODE), 0);
    if (usable)
        cpus = least(cpus, usable);
    if (!tasks)
        tasks = usable ? node_shape(variables, VAR(CORES_PER_NODE)) : cpus;
    bool whole_cores = usable && variable_logical(variables, VAR(WHOLE_CORES));
    return (struct node_limits){.cpus = cpus,
                                .tasks = requested_tasks ? requested_tasks : tasks,
                                .usual_tasks = tasks ? tasks : requested_tasks,
                                .thread_hint = thread_hint,
                                .grain = whole_cores ? cpus_under_hint(variables, thread_hint) : 0};
}

static const char *describe_node(struct variables *variables, const char *thread_hint)
{
    if (!usable_cpus(variables, thread_hint))
        return "MAX_TASKS_PER_NODE";
    long cores = node_shape(variables, VAR(CORES_PER_NODE));
    if (thread_hint)
        return text_format(variables->arena, "%ld cores, with one CPU each because of %s", cores,
                           thread_hint);
    return text_format(variables->arena, "CORES_PER_NODE %ld x THREADS_PER_CORE %ld", cores,
                       cpus_under_hint(variables, NULL));
}

/* CIME lets threads outnumber a node's CPUs, so its machines are checked only on request. */
void check_fit(struct variables *variables, const struct case_layout *layout,
               bool packing_requested)
{
    const struct layout *whole = &layout->whole;
    long room = usable_cpus(variables, layout->node.thread_hint);
    if (!room && packing_requested)
        room = layout->node.cpus;
    long taken = cpus_taken(&layout->node, whole->threads);
    long needed = whole->per_node * taken;
    if (room && needed > room)
        refuse(variables->findings, NULL, RULE_DOES_NOT_FIT,
               "lower `NTHRDS` or `REQUESTED_TASKS_PER_NODE`, or use `NTHRDS=all`",
               "%s x %s%s = %ld CPUs on a node, which has %ld (%s)",
               text_count(variables->arena, whole->per_node, "task"),
               text_count(variables->arena, whole->threads, "thread"),
               taken > whole->threads ? " on whole cores" : "", needed, room,
               describe_node(variables, layout->node.thread_hint));
}

long node_cpus_per_core(struct variables *variables)
{
    return cpus_under_hint(variables, case_layout(variables)->node.thread_hint);
}
