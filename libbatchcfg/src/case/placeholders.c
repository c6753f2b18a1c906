/* Computes each placeholder that is not simply a variable in lower case. */
#include "case/placeholders.h"

#include "case/gpus.h"
#include "case/node.h"

static const char *number(const struct variables *variables, long value)
{
    return integer_text(variables->arena, value);
}

/* ---- Those that CIME has ---- */

static long job_pes(struct variables *variables)
{
    const struct layout *own = job_layout(variables);
    return own->is_sized ? own->tasks * own->threads
                         : variable_integer(variables, VAR(TOTALPES), 1);
}

/* What CIME takes for the cores of a node. */
static long node_cores(struct variables *variables)
{
    long usual = case_layout(variables)->node.tasks;
    return gpus_for_packing(variables) > 0
               ? greatest(1, variable_integer(variables, VAR(MAX_CPUTASKS_PER_GPU_NODE), usual))
               : usual;
}

static long smt_factor(struct variables *variables)
{
    return greatest(1, case_layout(variables)->node.cpus / node_cores(variables));
}

static const char *cores_per_task(struct variables *variables)
{
    const struct layout *whole = &case_layout(variables)->whole;
    long share =
        whole->per_node * whole->threads > node_cores(variables) ? smt_factor(variables) : 1;
    return real_text(variables->arena, (double)whole->threads / (double)share);
}

static const char *name_job(const struct variables *variables, const char *case_name)
{
    struct arena *arena = variables->arena;
    const char *name = variables->spec ? variables->spec->name : "";
    const char *dot = strrchr(name, '.');
    const char *id = site_has(variables->site, JOB_ID_STARTS_WITH_CASE)
                         ? text_concat(arena, case_name, text_or(dot, ""))
                         : text_format(arena, "%s.%s", dot ? dot + 1 : name, case_name);
    bool is_cut =
        site_has(variables->site, JOB_ID_IS_ALWAYS_CUT) ||
        release_has_on(&variables->site->release, JOB_ID_IS_CUT, variables->machine->name);
    return is_cut ? text_format(arena, "%.15s", id) : id;
}

static const char *job_id(struct variables *variables)
{
    struct arena *arena = variables->arena;
    const char *typed = variable_get(variables, VAR(CASE));
    bool is_raw = site_has(variables->site, JOB_ID_IS_RAW);
    const char *case_name = is_raw ? typed : text_replace(arena, typed, "%", "");
    if (strchr(typed, '%'))
        add_warning(
            variables->findings, NULL, RULE_BAD_VALUE, "choose a name without it",
            "the case name '%s' holds a %%, which schedulers read as a pattern%s", typed,
            is_raw ? "" : ": as in CIME, it is left out of the job's name and of its output file");
    if (strchr(case_name, '/'))
        add_warning(variables->findings, NULL, RULE_BAD_VALUE,
                    "give the folder with `CASEROOT=DIR`",
                    "the case name '%s' holds a slash, so a job whose output file is named after "
                    "it may fail to start",
                    case_name);
    return name_job(variables, case_name);
}

/* Some releases multiply TOTALPES by the threads, although it counts them already. */
static long cpus_with_threads_again(struct variables *variables, long cpus)
{
    const struct layout *own = job_layout(variables);
    long wanted = own->is_sized ? own->tasks : job_pes(variables) * own->threads;
    long weight = site_has(variables->site, PART_NODE_COUNTS_THREADS_AGAIN) ? own->threads : 1;
    long asked = wanted < divide_up(cpus, weight) ? wanted : cpus;
    if (asked > own->tasks * own->threads)
        add_warning(variables->findings, variables->effort.at, RULE_RELEASE_TRAP, NULL,
                    "a job with %s of %ld threads asks for %ld CPUs, because %s counts the threads "
                    "more than once",
                    text_count(variables->arena, own->tasks, "task"), own->threads, asked,
                    variables->site->release.label);
    return asked;
}

static const char *max_tasks_per_node(struct variables *variables)
{
    long cpus = case_layout(variables)->node.cpus;
    return number(variables, site_has(variables->site, CPUS_COUNT_THREADS_AGAIN)
                                 ? cpus_with_threads_again(variables, cpus)
                                 : least(job_pes(variables), cpus));
}

static long memory_per_node(struct variables *variables)
{
    long most = variable_integer(variables, VAR(MAX_MEM_PER_NODE), 0);
    long per_task = job_layout(variables)->mem_per_task;
    if (per_task == 0)
        per_task = variable_integer(variables, VAR(MEM_PER_TASK), 0);
    long pes = job_pes(variables);
    long cpus = case_layout(variables)->node.cpus;
    if (site_has(variables->site, MEMORY_IS_THE_TASK_COUNT))
        return per_task == 0 || pes < per_task ? per_task : least(pes, most);
    if (per_task == 0 || pes > cpus)
        return most;
    if (pes * 10 <= cpus && !site_has(variables->site, MEMORY_IS_ALWAYS_A_SHARE))
        return least(pes * per_task, most);
    return (long)((double)pes / (double)cpus * (double)most);
}

static const char *mem_per_node(struct variables *variables)
{
    long memory = site_has(variables->site, NO_MEM_PER_NODE) ? 0 : memory_per_node(variables);
    return memory > 0 ? number(variables, memory) : NULL;
}

static const char *ngpus_per_node(struct variables *variables)
{
    long wanted = variable_integer(variables, VAR(NGPUS_PER_NODE), 0);
    return number(variables,
                  least(wanted, variable_integer(variables, VAR(MAX_GPUS_PER_NODE), wanted)));
}

static const char *num_nodes(struct variables *variables)
{
    return number(variables, job_layout(variables)->nodes);
}

static const char *spare_nodes(struct variables *variables)
{
    return number(variables, case_layout(variables)->whole.spare_nodes);
}

static const char *srun_binding(struct variables *variables)
{
    const struct case_layout *layout = case_layout(variables);
    long cpus = smt_factor(variables) * node_cores(variables);
    if (!site_has(variables->site, SRUN_BINDING_IS_REAL))
        return number(variables, greatest(1, cpus / layout->whole.per_node));
    const char *real = real_text(variables->arena, (double)cpus / (double)layout->whole.per_node);
    add_warning(
        variables->findings, variables->effort.at, RULE_RELEASE_TRAP,
        "srun takes only a whole number; run CIME under Python 2, or use {{ thread_count }}",
        "under Python 3, %s writes {{ srun_binding }} as %s", variables->site->release.label, real);
    return real;
}

static const char *tasks_per_node(struct variables *variables)
{
    return number(variables, job_layout(variables)->per_node);
}

static const char *tasks_per_numa(struct variables *variables)
{
    return number(variables, divide_up(case_layout(variables)->whole.per_node, 2));
}

static const char *thread_count(struct variables *variables)
{
    return number(variables, job_layout(variables)->threads);
}

static const char *total_tasks(struct variables *variables)
{
    return number(variables, job_layout(variables)->tasks);
}

/* ---- Those that only batchcfg has ---- */

static long physical_cores(struct variables *variables)
{
    long cores = job_layout(variables)->threads;
    if (cores > 1 && !case_layout(variables)->node.thread_hint)
        cores = greatest(1, cores / node_shape(variables, VAR(THREADS_PER_CORE)));
    return cores;
}

/* 0 unless the job has whole nodes, with a core for each task. */
static long equal_share(struct variables *variables)
{
    const struct layout *layout = job_layout(variables);
    if (!variable_logical(variables, VAR(WHOLE_NODE)))
        return 0;
    return node_shape(variables, VAR(CORES_PER_NODE)) / layout->per_node;
}

/* A file may have a variable of its own by a placeholder's name, which then fills it. */
static const char *unless_set(struct variables *variables, const char *name, long value)
{
    const char *own = variable_get(variables, variable_named(variables->arena, name));
    return own ? own : number(variables, value);
}

static const char *core_share(struct variables *variables)
{
    long cores = equal_share(variables);
    return unless_set(variables, "CORE_SHARE", cores ? cores : physical_cores(variables));
}

/* Where whole cores cannot hold a task's threads, it has a CPU for each. */
static const char *cpu_share(struct variables *variables)
{
    long cores = equal_share(variables);
    long cpus = cores ? cores * node_cpus_per_core(variables) : 0;
    return unless_set(variables, "CPU_SHARE", greatest(cpus, job_layout(variables)->threads));
}

static const char *cpus_per_core(struct variables *variables)
{
    return unless_set(variables, "CPUS_PER_CORE", node_cpus_per_core(variables));
}

static const char *under_thread_hint(struct variables *variables)
{
    return case_layout(variables)->node.thread_hint ? "1" : "0";
}

static const char *usable_cores(struct variables *variables)
{
    return unless_set(variables, "USABLE_CORES",
                      variable_integer(variables, VAR(CORES_PER_NODE), 0));
}

static const char *gpus_per_task(struct variables *variables)
{
    long gpus = variable_integer(variables, VAR(GPUS_PER_TASK), -1);
    if (gpus < 0)
        gpus = node_shape(variables, VAR(GPUS_PER_NODE)) / job_layout(variables)->per_node;
    return number(variables, gpus);
}

static const char *physical_cores_per_task(struct variables *variables)
{
    return number(variables, physical_cores(variables));
}

static const char *tasks_per_nic(struct variables *variables)
{
    return number(variables, divide_up(job_layout(variables)->per_node,
                                       node_shape(variables, VAR(NICS_PER_NODE))));
}

/* ---- The table ---- */

static const struct placeholder placeholders[] = {
    {"cores_per_task", true, cores_per_task},
    {"job_id", true, job_id},
    {"max_tasks_per_node", true, max_tasks_per_node},
    {"mem_per_node", true, mem_per_node},
    {"ngpus_per_node", true, ngpus_per_node},
    {"num_nodes", true, num_nodes},
    {"spare_nodes", true, spare_nodes},
    {"srun_binding", true, srun_binding},
    {"tasks_per_node", true, tasks_per_node},
    {"tasks_per_numa", true, tasks_per_numa},
    {"thread_count", true, thread_count},
    {"total_tasks", true, total_tasks},
    {"core_share", false, core_share},
    {"cpu_share", false, cpu_share},
    {"cpus_per_core", false, cpus_per_core},
    {"cpus_per_task", false, thread_count},
    {"gpus_per_task", false, gpus_per_task},
    {"physical_cores_per_task", false, physical_cores_per_task},
    {"tasks_per_nic", false, tasks_per_nic},
    {"under_thread_hint", false, under_thread_hint},
    {"usable_cores", false, usable_cores},
};

const struct placeholder *placeholder_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(placeholders); i++)
        if (text_equal(name, placeholders[i].name))
            return &placeholders[i];
    return NULL;
}

string_list placeholder_names(struct arena *arena)
{
    string_list names = {0};
    for (size_t i = 0; i < COUNT_OF(placeholders); i++)
        LIST_PUSH(arena, names, placeholders[i].name);
    return names;
}
