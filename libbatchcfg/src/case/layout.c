/* Counts the tasks, threads and nodes of a case and of its jobs, as CIME does. */
#include "case/layout.h"

#include "case/expand.h"
#include "case/gpus.h"
#include "case/node.h"

/* ---- Cray's aprun ---- */

/* Where a machine launches with aprun, CIME counts the nodes in another way, task by task. No Cray
 * that had aprun had this many cores. */
enum { MOST_TASKS = 1000000 };

/* How many of its selectors match, or -1 if one does not. CIME asks only about these three. */
static long count_matches(struct variables *variables, const struct launcher *launcher,
                          bool threaded, bool *is_fallback)
{
    long matches = 0;
    FOR_EACH (const struct selector, selector, launcher->scope.selectors) {
        if (!words_hold("compiler mpilib threaded", selector->name))
            continue;
        const char *value = text_equal(selector->name, "threaded")
                                ? (threaded ? "true" : "false")
                                : text_or(variable_settled(variables, selector->variable), "");
        if (selector->is_fallback && !text_equal(value, "mpi-serial"))
            *is_fallback = true;
        else if (text_equal(text_lower(variables->arena, selector->text),
                            text_lower(variables->arena, value)))
            matches++;
        else
            return -1;
    }
    return matches;
}

static bool is_aprun(const struct launcher *launcher)
{
    return launcher && strstr(text_or(launcher->executable.text, ""), "aprun");
}

/* This can be asked before the layout and the queue are known. */
static bool launches_with_aprun(struct variables *variables, bool threaded)
{
    bool any = false;
    FOR_EACH (const struct launcher, launcher, variables->machine->launchers)
        any |= is_aprun(launcher);
    if (!any)
        return false;
    const struct launcher *best = NULL;
    long best_rank = -1;
    FOR_EACH (const struct launcher, launcher, variables->machine->launchers) {
        bool is_fallback = false;
        long matches = count_matches(variables, launcher, threaded, &is_fallback);
        long rank = matches < 0 || is_fallback ? matches : matches + MAX_ATTRIBUTES;
        best = rank > best_rank ? launcher : best;
        best_rank = greatest(rank, best_rank);
    }
    return is_aprun(best);
}

static long threads_of_task(const task_range_list *ranges, long task)
{
    long threads = 1;
    FOR_EACH (const struct task_range, range, *ranges) {
        long offset = task - range->root;
        if (offset >= 0 && offset % range->stride == 0 && offset / range->stride < range->tasks)
            threads = greatest(threads, range->threads);
    }
    return threads;
}

static void add_run(struct layout *layout, const struct node_limits *node, long tasks, long threads)
{
    long room = node->cpus ? node->cpus : node->tasks;
    long per_node = greatest(1, least(tasks, least(node->tasks, room / threads)));
    layout->nodes += divide_up(tasks, per_node);
    layout->per_node = least(layout->per_node, per_node);
    layout->threads = greatest(layout->threads, threads);
}

/* Each run of tasks that have the same number of threads gets nodes of its own. The layout has the
 * fewest tasks a node of any run, and no spare nodes yet. */
static struct layout pack_for_aprun(struct findings *findings, const task_range_list *ranges,
                                    const struct node_limits *node)
{
    struct layout layout = {.per_node = node->tasks};
    FOR_EACH (const struct task_range, range, *ranges)
        layout.tasks = greatest(layout.tasks, range->root + (range->tasks - 1) * range->stride + 1);
    if (layout.tasks > MOST_TASKS)
        refuse(findings, NULL, RULE_LIMIT, NULL,
               "the layout is past the limit of %d tasks for aprun", MOST_TASKS);
    for (long start = 0, end; start < layout.tasks; start = end) {
        long threads = threads_of_task(ranges, start);
        for (end = start + 1; end < layout.tasks && threads_of_task(ranges, end) == threads;)
            end++;
        add_run(&layout, node, end - start, threads);
    }
    return layout;
}

/* ---- The whole case ---- */

enum { NO_FORCED_SPARES = -999, MOST_SPARE_NODES = 10 };

/* The values that the arithmetic asks for more than once. */
struct packing {
    struct variables *variables;
    struct node_limits node;
    long requested; /* tasks on a node, or 0 */
    long gpus;      /* on a node, as far as they decide its tasks */
    bool thread_aware;
    bool all_threads;
    bool by_component;
    bool serial;            /* the MPI library is mpi-serial */
    string_list components; /* or one empty name, if they are all alike */
};

/* As with xmlchange, the user's NTASKS replaces each stored NTASKS_ATM, and nothing else. */
static long component_value(const struct packing *packing, const struct variable *whole,
                            const char *component, long fallback)
{
    struct variables *variables = packing->variables;
    const struct variable *part =
        *component ? variable_part(variables->arena, whole, component) : NULL;
    if (part && (variable_given(variables, part) ||
                 (!variable_given(variables, whole) && variable_is_set_by_case(variables, part))))
        return variable_integer(variables, part, fallback);
    return variable_integer(variables, whole, fallback);
}

static long checked(const struct packing *packing, long tasks)
{
    if (tasks > MAX_COUNT)
        refuse(packing->variables->findings, NULL, RULE_LIMIT, NULL,
               "the layout overflows the limit of %d tasks", MAX_COUNT);
    return tasks;
}

static long gpu_node_tasks(struct variables *variables)
{
    long tasks = variable_integer(variables, VAR(MAX_CPUTASKS_PER_GPU_NODE), 0);
    if (tasks == 0)
        refuse_missing(variables->findings, NULL, VAR(MAX_CPUTASKS_PER_GPU_NODE),
                       "a case with NGPUS_PER_NODE");
    return tasks;
}

/* A negative count means whole nodes. */
static long in_tasks(const struct packing *packing, long count)
{
    if (count >= 0)
        return count;
    bool by_gpu_node = packing->gpus > 0 && !packing->requested;
    return checked(
        packing, -count * (by_gpu_node ? gpu_node_tasks(packing->variables) : packing->node.tasks));
}

static bool shares_gpus(struct variables *variables)
{
    return variable_logical(variables, VAR(OVERSUBSCRIBE_GPU)) ||
           site_has(variables->site, GPUS_ARE_ALWAYS_SHARED);
}

/* How many tasks a node takes, if there are enough of them. */
static long full_node(const struct packing *packing, long threads)
{
    struct variables *variables = packing->variables;
    if (packing->requested)
        return packing->requested;
    long tasks = packing->node.tasks;
    if (packing->gpus > 0)
        tasks = shares_gpus(variables) ? gpu_node_tasks(variables) : packing->gpus;
    if (packing->thread_aware ||
        (packing->gpus > 0 && !site_has(variables->site, THREADS_THIN_OUT_GPU_NODES)))
        return tasks;
    long cpus = packing->node.cpus ? packing->node.cpus : packing->node.tasks;
    return greatest(1, least(cpus / cpus_taken(&packing->node, threads), tasks));
}

static long count_nodes(const struct packing *packing, const struct layout *whole)
{
    bool by_gpus = packing->gpus > 0 && !packing->requested && !shares_gpus(packing->variables) &&
                   site_has(packing->variables->site, NODES_ARE_COUNTED_BY_GPUS);
    return divide_up(whole->tasks, by_gpus ? packing->gpus : whole->per_node);
}

static long component_threads(const struct packing *packing, const char *component)
{
    return packing->all_threads ? 1 : component_value(packing, VAR(NTHRDS), component, 1);
}

/* The most of any component. */
static long count_instances(const struct packing *packing)
{
    long instances = 1;
    FOR_EACH (const char *, component, packing->components)
        instances = greatest(instances, component_value(packing, VAR(NINST), *component, 1));
    return instances;
}

/* Instances that share a driver share each component's tasks, and need one each. */
static long tasks_for_instances(const struct packing *packing, const char *component, long tasks)
{
    struct variables *variables = packing->variables;
    long instances = component_value(packing, VAR(NINST), component, 1);
    if (instances <= tasks || text_equal(component, "CPL") ||
        variable_logical(variables, VAR(MULTI_DRIVER)))
        return tasks;
    if (tasks > 1)
        refuse(variables->findings, NULL, RULE_BAD_LAYOUT, "use more tasks, or `MULTI_DRIVER`",
               "%ld instances cannot share the %ld tasks of %s", instances, tasks,
               *component ? component : "the case");
    return instances;
}

static long component_tasks(const struct packing *packing, const char *component, long one_node)
{
    struct variables *variables = packing->variables;
    long tasks = in_tasks(packing, component_value(packing, VAR(NTASKS), component, one_node));
    if (tasks == 0)
        refuse(variables->findings, NULL, RULE_BAD_NUMBER, "a negative count means whole nodes",
               "NTASKS cannot be 0");
    if (packing->serial && tasks > 1 &&
        (variable_given(variables, VAR(NTASKS)) || variable_given(variables, VAR(PECOUNT))))
        add_warning(variables->findings, NULL, RULE_LAYOUT_FALLBACK,
                    "to run more tasks, choose another MPI library with `MPILIB`",
                    "with mpi-serial, CIME silently gives each component one task");
    return tasks_for_instances(packing, component, packing->serial ? 1 : tasks);
}

static struct task_range component_range(const struct packing *packing, const char *component,
                                         long threads)
{
    struct task_range range = {
        .component = component, .threads = component_threads(packing, component), .stride = 1};
    long width = packing->thread_aware ? range.threads : 1;
    range.tasks =
        component_tasks(packing, component, greatest(1, full_node(packing, threads) / width));
    range.root = in_tasks(packing, component_value(packing, VAR(ROOTPE), component, 0));
    if (range.tasks > 1) /* with mpi-serial a case stores a stride of 0 */
        range.stride = component_value(packing, VAR(PSTRID), component, 1);
    return range;
}

static void explain_range(struct variables *variables, const char *component,
                          struct task_range range)
{
    struct arena *arena = variables->arena;
    explain(variables->findings, "layout", FACT,
            variable_find(variables, variable_part(arena, VAR(NTASKS), component)).at,
            "%s: %s of %s, starting at task %ld%s", component,
            text_count(arena, range.tasks, "task"), text_count(arena, range.threads, "thread"),
            range.root,
            range.stride > 1 ? text_format(arena, " in steps of %ld", range.stride) : "");
}

static void note_if_moved(struct variables *variables, const char *component)
{
    if (!variable_given(variables, VAR(NTASKS)) ||
        !text_equal(variable_given(variables, VAR(ROOTPE)), "0"))
        return;
    const struct variable *root = variable_part(variables->arena, VAR(ROOTPE), component);
    if (!variable_given(variables, root) && variable_is_set_by_case(variables, root) &&
        variable_integer(variables, root, 0) != 0)
        add_note(variables->findings, NULL, RULE_MOVED_COMPONENT,
                 "for the same job in CIME, run ./xmlchange ROOTPE=0 too",
                 "every component now starts at task 0, although the layout has some side by side");
}

static task_range_list list_ranges(const struct packing *packing, long threads)
{
    task_range_list ranges = {0};
    FOR_EACH (const char *, component, packing->components) {
        LIST_PUSH(packing->variables->arena, ranges, component_range(packing, *component, threads));
        if (!**component)
            continue;
        explain_range(packing->variables, *component, LIST_LAST(ranges));
        note_if_moved(packing->variables, *component);
    }
    return ranges;
}

/* The task after the last one of a component. */
static long range_end(const struct packing *packing, const struct task_range *range)
{
    long span = checked(packing, (range->tasks - 1) * range->stride + 1);
    return checked(packing, range->root + span * (packing->thread_aware ? range->threads : 1));
}

static bool has_async_io(struct variables *variables)
{
    const struct variable *whole = VAR(PIO_ASYNC_INTERFACE);
    bool any = variable_logical(variables, whole);
    for (const char *const *name = components; *name && !variable_given(variables, whole); name++)
        any |= variable_logical(variables, variable_part(variables->arena, whole, *name));
    return any;
}

/* With CESM's driver, asynchronous I/O has tasks of its own, beside those of the components. */
static long async_io_tasks(const struct packing *packing)
{
    struct variables *variables = packing->variables;
    if (site_has(variables->site, ASYNC_IO_IS_SIZED_OTHERWISE) && has_async_io(variables))
        add_warning(variables->findings, NULL, RULE_RELEASE, "compare it with ./preview_run",
                    "the size is untested, because %s gives asynchronous I/O its tasks in another "
                    "way",
                    variables->site->release.label);
    long tasks = variable_integer(variables, VAR(PIO_ASYNCIO_NTASKS), 0);
    bool has_own = tasks > 0 && variable_integer(variables, VAR(PIO_ASYNCIO_STRIDE), 0) > 0 &&
                   text_equal(variable_get(variables, VAR(COMP_INTERFACE)), "nuopc");
    return has_own && has_async_io(variables) ? tasks : 0;
}

static long count_tasks(const struct packing *packing, const task_range_list *ranges)
{
    long tasks = 1;
    FOR_EACH (const struct task_range, range, *ranges)
        tasks = greatest(tasks, range_end(packing, range));
    long io_tasks = async_io_tasks(packing);
    if (io_tasks > 0)
        explain(packing->variables->findings, "layout", FACT, NULL,
                "asynchronous I/O adds %s (PIO_ASYNCIO_NTASKS)",
                text_count(packing->variables->arena, io_tasks, "task"));
    long instances = count_instances(packing);
    if (instances == 1 || !variable_logical(packing->variables, VAR(MULTI_DRIVER)))
        return checked(packing, tasks + io_tasks);
    explain(packing->variables->findings, "layout", FACT,
            variable_find(packing->variables, VAR(MULTI_DRIVER)).at,
            "each of %ld instances has %s of its own (MULTI_DRIVER)", instances,
            text_count(packing->variables->arena, tasks + io_tasks, "task"));
    return checked(packing, (tasks + io_tasks) * instances);
}

static long spare_nodes(struct variables *variables, long nodes)
{
    long forced = variable_integer(variables, VAR(FORCE_SPARE_NODES), NO_FORCED_SPARES);
    if (forced != NO_FORCED_SPARES)
        return value_as_integer(variables->findings, "FORCE_SPARE_NODES",
                                integer_text(variables->arena, forced), TYPE_AMOUNT, NULL);
    return variable_logical(variables, VAR(ALLOCATE_SPARE_NODES))
               ? least(divide_up(nodes, 10), MOST_SPARE_NODES)
               : 0;
}

static bool differs_by_component(const struct variables *variables)
{
    FOR_EACH (const char *, name, variables->given->others.keys)
        if (map_get(&variables->given->others, *name) &&
            variable_named(variables->arena, *name)->whole)
            return true;
    return variables->site->is_case || variable_given(variables, VAR(RES));
}

static struct packing read_packing(struct variables *variables, const char *thread_hint)
{
    struct arena *arena = variables->arena;
    struct packing packing = {
        .variables = variables,
        .requested = variable_integer(variables, VAR(REQUESTED_TASKS_PER_NODE), 0),
        .gpus = gpus_for_packing(variables),
        .thread_aware = text_equal(variable_get(variables, VAR(COMP_INTERFACE)), "nuopc") &&
                        (variable_logical(variables, VAR(ESMF_AWARE_THREADING)) ||
                         site_has(variables->site, NUOPC_IS_THREAD_AWARE)),
        .all_threads = text_equal(variable_given(variables, VAR(NTHRDS)), "all"),
        .by_component = differs_by_component(variables),
        .serial = text_equal(variable_settled(variables, VAR(MPILIB)), "mpi-serial") &&
                  !variables->keeps_serial_tasks,
    };
    const char *classes =
        packing.by_component ? variable_get(variables, variable_named(arena, "COMP_CLASSES")) : "";
    packing.components =
        classes ? strings_split(arena, classes, ",", true) : strings_from(arena, components);
    packing.node = find_node_limits(variables, packing.requested, thread_hint);
    if (packing.node.tasks <= 0 && !variables->machine->at && variables->site->has_machines_file)
        refuse(variables->findings, NULL, RULE_MISSING_VARIABLE,
               "describe it there, or add `MAX_TASKS_PER_NODE=N` and `MAX_MPITASKS_PER_NODE=N`",
               "the size of a node of %s is not known: the machine has a batch block, but "
               "config_machines.xml does not describe it",
               variables->machine->name);
    if (packing.node.tasks <= 0)
        refuse(variables->findings, variables->machine->at, RULE_MISSING_VARIABLE,
               "add `CORES_PER_NODE=N` and `THREADS_PER_CORE=N`, or `MAX_TASKS_PER_NODE=N` and "
               "`MAX_MPITASKS_PER_NODE=N`",
               "the size of a node of %s is not known", variables->machine->name);
    return packing;
}

static long share_of_node(const struct packing *packing, long tasks)
{
    node_shape(packing->variables, VAR(CORES_PER_NODE));
    if (!packing->node.thread_hint)
        node_shape(packing->variables, VAR(THREADS_PER_CORE));
    long cpus = greatest(1, usable_cpus(packing->variables, packing->node.thread_hint) / tasks);
    return cpus_taken(&packing->node, cpus) > cpus ? cpus - cpus % packing->node.grain : cpus;
}

static void repack_for_aprun(const struct packing *packing, const task_range_list *ranges,
                             struct layout *whole)
{
    struct findings *findings = packing->variables->findings;
    long needed = whole->tasks;
    *whole = pack_for_aprun(findings, ranges, &packing->node);
    explain(findings, "layout", FACT, NULL,
            "for aprun, each group of consecutive tasks with the same number of threads has nodes "
            "of its own");
    if (whole->tasks < needed)
        add_warning(findings, NULL, RULE_LAYOUT_FALLBACK, NULL,
                    "the case needs %ld tasks, but for aprun CIME counts only the %ld of one "
                    "instance's components",
                    needed, whole->tasks);
}

static bool packs_for_aprun(const struct packing *packing, long threads)
{
    struct variables *variables = packing->variables;
    return !packing->requested && !packing->all_threads &&
           launches_with_aprun(variables,
                               threads > 1 || variable_logical(variables, VAR(FORCE_BUILD_SMP)));
}

static struct case_layout pack(const struct packing *packing)
{
    struct case_layout layout = {.node = packing->node, .whole = {.threads = 1}};
    struct layout *whole = &layout.whole;
    FOR_EACH (const char *, component, packing->components)
        whole->threads = greatest(whole->threads, component_threads(packing, *component));
    layout.ranges = list_ranges(packing, whole->threads);
    whole->tasks = count_tasks(packing, &layout.ranges);
    whole->per_node = full_node(packing, whole->threads);
    if (!packing->thread_aware)
        whole->per_node = least(whole->per_node, whole->tasks);
    if (packing->all_threads)
        whole->threads = share_of_node(packing, whole->per_node);
    if (!packing->thread_aware)
        check_fit(packing->variables, &layout, packing->requested > 0);
    whole->nodes = count_nodes(packing, whole);
    if (packs_for_aprun(packing, whole->threads))
        repack_for_aprun(packing, &layout.ranges, whole);
    whole->spare_nodes = spare_nodes(packing->variables, whole->nodes);
    whole->nodes += whole->spare_nodes;
    if (!layout.node.cpus)
        layout.node.cpus =
            least(greatest(layout.node.tasks, whole->per_node * whole->threads), MAX_COUNT);
    return layout;
}

static const char *reason_for_tasks(const struct packing *packing)
{
    const struct variables *variables = packing->variables;
    if (packing->serial)
        return "mpi-serial has one task for each component";
    if (packing->by_component)
        return "enough to reach the last task of every component";
    return variable_given(variables, VAR(NTASKS)) || variable_given(variables, VAR(PECOUNT))
               ? "as asked"
               : "one full node, by default";
}

static void explain_layout(const struct packing *packing, const struct case_layout *layout)
{
    struct variables *variables = packing->variables;
    struct findings *findings = variables->findings;
    const struct layout *whole = &layout->whole;
    const struct node_limits *node = &layout->node;
    struct arena *arena = variables->arena;
    explain(findings, "layout", FACT, NULL, "%s of %s: %s", text_count(arena, whole->tasks, "task"),
            text_count(arena, whole->threads, "thread"), reason_for_tasks(packing));
    explain(findings, "layout", FACT, stored_value(variables, VAR(MAX_MPITASKS_PER_NODE)).at,
            "%s per node; a node holds up to %s (MAX_MPITASKS_PER_NODE) and %s "
            "(MAX_TASKS_PER_NODE)%s%s",
            text_count(arena, whole->per_node, "task"), text_count(arena, node->tasks, "task"),
            text_count(arena, node->cpus, "thread"), node->thread_hint ? ", under " : "",
            text_or(node->thread_hint, ""));
    bool evenly = whole->nodes - whole->spare_nodes == divide_up(whole->tasks, whole->per_node);
    explain(findings, "layout", FACT, NULL, "%s: %s, and %ld spare",
            text_count(arena, whole->nodes, "node"),
            evenly ? text_format(arena, "%ld / %ld rounded up", whole->tasks, whole->per_node)
            : packing->gpus ? "one for each NGPUS_PER_NODE tasks"
                            : "the sum over those groups",
            whole->spare_nodes);
}

const struct case_layout *lay_out_case(struct variables *variables, const char *thread_hint)
{
    struct arena *arena = variables->arena;
    struct packing packing = read_packing(variables, thread_hint);
    struct case_layout layout = pack(&packing);
    explain_layout(&packing, &layout);
    set_up_gpus(variables);
    variable_settle(variables, VAR(MAX_TASKS_PER_NODE), integer_text(arena, layout.node.cpus));
    variable_settle(variables, VAR(MAX_MPITASKS_PER_NODE), integer_text(arena, layout.node.tasks));
    variable_settle(variables, VAR(NTHRDS), integer_text(arena, layout.whole.threads));
    return arena_copy(arena, &layout, sizeof layout);
}

/* ---- A job that the workflow sizes ---- */

/* A number among the job's runtime parameters, or 0 if it has none. `*unset` says that the case
 * lacks a variable in it, and the number is then `if_unset`, as in CIME. */
static long size_field(struct variables *variables, const char *name, long if_unset, bool *unset)
{
    const struct entry *entry = job_field(variables->spec, variables->machine->name, name);
    if (!entry || !*entry->text)
        return 0;
    struct expansion expansion = {.variables = variables, .context = IN_VALUE, .at = entry->at};
    expand_formula(&expansion, entry->text);
    if (!expansion.unset)
        return value_as_integer(variables->findings, name,
                                pieces_as_text(variables->arena, &expansion.pieces), TYPE_COUNT,
                                entry->at);
    add_warning(variables->findings, entry->at, RULE_MISSING_VARIABLE,
                how_to_set(variables->arena, expansion.unset),
                "the %s of %s needs %s, which is not set, so %ld is assumed", name,
                variables->spec->name, expansion.unset->name, if_unset);
    if (unset)
        *unset = true;
    return if_unset;
}

static void pack_job(struct variables *variables, struct layout *layout, bool size_is_unset)
{
    long per_node = size_is_unset ? 1 : size_field(variables, "tasks_per_node", 1, NULL);
    layout->threads = greatest(1, size_field(variables, "thread_count", 1, NULL));
    if (per_node) {
        layout->nodes = divide_up(layout->tasks, per_node);
        layout->per_node = layout->tasks / layout->nodes;
    } else if (layout->nodes > divide_up(layout->tasks, layout->per_node)) {
        add_warning(variables->findings, variables->spec->at, RULE_RELEASE_TRAP,
                    "give the job a <tasks_per_node> in the workflow",
                    "%s has %s, but CIME gives it all %ld nodes of the case, because it "
                    "has a task_count and no tasks_per_node",
                    variables->spec->name, text_count(variables->arena, layout->tasks, "task"),
                    layout->nodes);
    }
}

const struct layout *lay_out_job(struct variables *variables, const struct layout *whole)
{
    enum { MEM_IF_UNSET = 10 };
    struct layout *layout = arena_copy(variables->arena, whole, sizeof *whole);
    bool unset = false;
    long tasks = size_field(variables, "task_count", 1, &unset);
    layout->mem_per_task = size_field(variables, "mem_per_task", MEM_IF_UNSET, NULL);
    layout->is_sized = tasks > 0;
    if (!layout->is_sized)
        return layout;
    layout->tasks = tasks;
    if (site_has(variables->site, SIZED_JOB_PACKS_AS_THE_CASE))
        layout->nodes = divide_up(tasks, whole->per_node);
    else
        pack_job(variables, layout, unset);
    explain(variables->findings, "layout", FACT, variables->spec->at,
            "the workflow sizes this job: %s on %s", text_count(variables->arena, tasks, "task"),
            text_count(variables->arena, layout->nodes, "node"));
    return layout;
}
