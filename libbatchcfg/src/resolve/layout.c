/* Tasks, threads and nodes: for the case, and then for the job. */
#include "resolve/expand.h"
#include "resolve/node.h"
#include "resolve/variables.h"

enum { NO_FORCED_SPARES = -999, MOST_SPARE_NODES = 10 };

/* The values that the arithmetic asks for more than once. */
struct packing {
    long requested; /* tasks on a node, or 0 */
    long gpus;      /* NGPUS_PER_NODE */
    bool thread_aware;
    bool all_threads;
    string_list components; /* or one empty name, if they are all alike */
};

static bool user_sets(const struct job *job, const char *name)
{
    return map_get(job->request->values, name) != NULL;
}

/* The user's NTASKS outranks a stored NTASKS_ATM, and starts every component at task 0. */
static long component_value(struct job *job, const char *name, const char *component, long fallback)
{
    const char *part = *component ? text_format(job->arena, "%s_%s", name, component) : NULL;
    bool places_tasks = text_equal(name, "ROOTPE") || text_equal(name, "PSTRID");
    bool stored_holds =
        part && !user_sets(job, name) && !(places_tasks && user_sets(job, "NTASKS"));
    if (part && (user_sets(job, part) || (stored_holds && variable_is_given(job, part))))
        return variable_integer(job, part, fallback);
    return variable_integer(job, name, fallback);
}

static long checked(struct job *job, long tasks)
{
    if (tasks > MAX_COUNT)
        refuse(job->findings, NULL, "limit", NULL, "the layout overflows the limit of %d tasks",
               MAX_COUNT);
    return tasks;
}

static long gpu_node_tasks(struct job *job)
{
    long tasks = variable_integer(job, "MAX_CPUTASKS_PER_GPU_NODE", 0);
    if (tasks == 0)
        refuse_missing(job, NULL, "MAX_CPUTASKS_PER_GPU_NODE", "a case with NGPUS_PER_NODE");
    return tasks;
}

/* A negative count means whole nodes. */
static long in_tasks(struct job *job, const struct packing *packing, long count)
{
    if (count >= 0)
        return count;
    return checked(job, -count * (packing->gpus > 0 && !packing->requested ? gpu_node_tasks(job)
                                                                           : job->max_tasks));
}

/* How many tasks a node takes, if there are enough of them. */
static long full_node(struct job *job, const struct packing *packing, long threads)
{
    if (packing->requested)
        return packing->requested;
    if (packing->gpus > 0)
        return variable_logical(job, "OVERSUBSCRIBE_GPU") ? gpu_node_tasks(job) : packing->gpus;
    if (packing->thread_aware)
        return job->max_tasks;
    long cpus = job->max_cpus ? job->max_cpus : job->max_tasks;
    return greatest(1, least(cpus / threads, job->max_tasks));
}

static long component_threads(struct job *job, const struct packing *packing, const char *component)
{
    return packing->all_threads ? 1 : component_value(job, "NTHRDS", component, 1);
}

static long component_span(struct job *job, const struct packing *packing, const char *component,
                           long threads)
{
    long width = packing->thread_aware ? component_threads(job, packing, component) : 1;
    long one_node = greatest(1, full_node(job, packing, threads) / width);
    long tasks = in_tasks(job, packing, component_value(job, "NTASKS", component, one_node));
    if (tasks == 0)
        refuse(job->findings, NULL, "bad-number", "a negative count means whole nodes",
               "NTASKS cannot be 0");
    long span = checked(job, (tasks - 1) * component_value(job, "PSTRID", component, 1) + 1);
    return checked(job, in_tasks(job, packing, component_value(job, "ROOTPE", component, 0)) +
                            span * width);
}

static long count_tasks(struct job *job, const struct packing *packing, long threads)
{
    long tasks = 1;
    long instances = 1;
    bool multi_driver = variable_logical(job, "MULTI_DRIVER");
    FOR_EACH (const char *, component, packing->components) {
        tasks = greatest(tasks, component_span(job, packing, *component, threads));
        if (multi_driver)
            instances = greatest(instances, component_value(job, "NINST", *component, 1));
    }
    return checked(job, tasks * instances);
}

static long spare_nodes(struct job *job, long nodes)
{
    long forced = variable_integer(job, "FORCE_SPARE_NODES", NO_FORCED_SPARES);
    if (forced != NO_FORCED_SPARES)
        return value_as_integer(job, "FORCE_SPARE_NODES", integer_text(job->arena, forced),
                                TYPE_AMOUNT, NULL);
    return variable_logical(job, "ALLOCATE_SPARE_NODES")
               ? least(divide_up(nodes, 10), MOST_SPARE_NODES)
               : 0;
}

static struct packing read_packing(struct job *job)
{
    struct packing packing = {
        .requested = variable_integer(job, "REQUESTED_TASKS_PER_NODE", 0),
        .gpus = variable_integer(job, "NGPUS_PER_NODE", 0),
        .thread_aware = variable_logical(job, "ESMF_AWARE_THREADING") &&
                        text_equal(variable_get(job, "COMP_INTERFACE"), "nuopc"),
        .all_threads = text_equal(map_get(job->request->values, "NTHRDS"), "all"),
    };
    const char *classes = job->by_component ? variable_get(job, "COMP_CLASSES") : "";
    packing.components = classes ? strings_split(job->arena, classes, ",", true)
                                 : strings_from(job->arena, components);
    return packing;
}

static long share_of_node(struct job *job, long tasks)
{
    node_shape(job, "CORES_PER_NODE", NULL);
    if (!job->thread_hint)
        node_shape(job, "THREADS_PER_CORE", NULL);
    return greatest(1, usable_cpus(job) / tasks);
}

static void lay_out_case(struct job *job)
{
    struct packing packing = read_packing(job);
    if (!find_node_limits(job, packing.requested))
        refuse(job->findings, xml_place(job->machine->node), "missing-variable",
               "add --set CORES_PER_NODE=N --set THREADS_PER_CORE=N, or --set MAX_TASKS_PER_NODE=N "
               "--set MAX_MPITASKS_PER_NODE=N",
               "the size of a node of %s is not known", job->machine->name);
    struct layout layout = {.threads = 1};
    FOR_EACH (const char *, component, packing.components)
        layout.threads = greatest(layout.threads, component_threads(job, &packing, *component));
    layout.tasks = count_tasks(job, &packing, layout.threads);
    layout.per_node = full_node(job, &packing, layout.threads);
    if (!packing.thread_aware)
        layout.per_node = least(layout.per_node, layout.tasks);
    if (packing.all_threads)
        layout.threads = share_of_node(job, layout.per_node);
    if (!packing.thread_aware)
        check_fit(job, &layout, packing.requested > 0);
    layout.spare_nodes = spare_nodes(job, divide_up(layout.tasks, layout.per_node));
    layout.nodes = divide_up(layout.tasks, layout.per_node) + layout.spare_nodes;
    if (!job->max_cpus)
        job->max_cpus =
            least(greatest(job->max_tasks, layout.per_node * layout.threads), MAX_COUNT);
    job->whole = layout;
}

static void explain_case(struct job *job)
{
    const struct layout *layout = &job->whole;
    const char *unasked =
        job->by_component ? "the span of the components" : "one full node, by default";
    explain(job, "layout", FACT, NULL, "%ld task(s) of %ld thread(s): %s", layout->tasks,
            layout->threads, user_sets(job, "NTASKS") ? "as asked" : unasked);
    explain(job, "layout", FACT, variable_find_in_files(job, "MAX_MPITASKS_PER_NODE").node,
            "%ld tasks a node, where a node takes %ld tasks (MAX_MPITASKS_PER_NODE) and %ld "
            "threads (MAX_TASKS_PER_NODE)%s%s",
            layout->per_node, job->max_tasks, job->max_cpus, job->thread_hint ? ", under " : "",
            text_or(job->thread_hint, ""));
    explain(job, "layout", FACT, NULL, "%ld node(s): %ld / %ld rounded up, and %ld spare",
            layout->nodes, layout->tasks, layout->per_node, layout->spare_nodes);
}

/* As in CIME, a size that the case cannot fill counts as 1. */
long job_size_field(struct job *job, const char *name, long fallback)
{
    const struct entry *entry = job->spec ? job_field(job->spec, job->machine->name, name) : NULL;
    if (!entry || !*entry->text)
        return fallback;
    struct expansion expansion = {.job = job, .context = IN_VALUE, .node = entry->node};
    expand_formula(&expansion, entry->text);
    if (!expansion.unset)
        return value_as_integer(job, name, pieces_as_text(job->arena, &expansion.pieces),
                                TYPE_COUNT, entry->node);
    add_warning(job->findings, xml_place(entry->node), "missing-variable",
                how_to_set(job->arena, expansion.unset),
                "the %s of %s needs %s, which is not set: using 1", name, job->spec->name,
                expansion.unset);
    return 1;
}

static void lay_out_job(struct job *job)
{
    struct layout layout = job->whole;
    long tasks = job_size_field(job, "task_count", 0);
    job->sized = tasks > 0;
    if (job->sized) {
        long per_node = job_size_field(job, "tasks_per_node", 0);
        layout.tasks = tasks;
        layout.threads = job_size_field(job, "thread_count", 1);
        if (per_node) {
            layout.nodes = divide_up(tasks, per_node);
            layout.per_node = tasks / layout.nodes;
        }
        explain(job, "layout", FACT, job->spec->node,
                "the workflow sizes this job: %ld task(s) on %ld node(s)", tasks, layout.nodes);
    }
    job->own = layout;
}

void lay_out(struct job *job)
{
    if (job_is_analysed(job)) {
        struct extent extent = job->request->extent;
        job->whole = (struct layout){.tasks = extent.tasks,
                                     .threads = 1,
                                     .per_node = divide_up(extent.tasks, extent.nodes),
                                     .nodes = extent.nodes};
        job->max_cpus = job->max_tasks = job->usual_tasks = job->whole.per_node;
    } else {
        lay_out_case(job);
        if (job->request->options.explain)
            explain_case(job);
    }
    lay_out_job(job);
}
