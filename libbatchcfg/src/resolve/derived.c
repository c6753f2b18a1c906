#include "resolve/derived.h"

#include "base/files.h"
#include "resolve/node.h"

#include <stdlib.h>

static const struct layout *known_layout(struct job *job, const struct layout *layout)
{
    if (layout->nodes == 0)
        refuse(job->findings, NULL, "circular-value", NULL,
               "the layout needs %s, which itself needs the layout",
               job->depth ? job->pending[0] : "a value");
    return layout;
}

static const struct layout *whole(struct job *job)
{
    return known_layout(job, &job->whole);
}

static const struct layout *own(struct job *job)
{
    return known_layout(job, &job->own);
}

/* Hardware threads count for less than cores. */
static long total_pes(struct job *job)
{
    const struct layout *layout = whole(job);
    long pes = layout->tasks * layout->threads;
    long cost = variable_integer(job, "COSTPES_PER_NODE", job->usual_tasks);
    if (layout->threads == 1 || pes <= cost)
        return pes;
    double smt = job->max_cpus > cost ? (double)job->max_cpus / (double)cost : 1;
    double weight = (double)layout->threads / smt;
    return weight > 1 ? (long)((double)layout->tasks * weight) : layout->tasks;
}

static long job_pes(struct job *job)
{
    return job->sized ? own(job)->tasks * own(job)->threads : variable_integer(job, "TOTALPES", 1);
}

static long smt_factor(const struct job *job)
{
    return greatest(1, job->max_cpus / job->max_tasks);
}

/* ---- Variables ---- */

static const char *first_set(const char *a, const char *b)
{
    return a && *a ? a : b;
}

/* What the user's surroundings say, unless a case directory has settled it; else the files. */
static struct value from_user_or_files(struct job *job, const char *name, const char *text)
{
    text = first_set(text, map_get(&job->site->user, name));
    return text && !job->site->is_case ? (struct value){.text = text}
                                       : variable_find_in_files(job, name);
}

static struct value project(struct job *job)
{
    struct value value =
        from_user_or_files(job, "PROJECT", first_set(getenv("PROJECT"), getenv("ACCOUNT")));
    return value.text ? value : (struct value){.text = ""};
}

/* A stored account that only echoed the stored project follows a new project too. */
static struct value charge_account(struct job *job)
{
    struct value value = from_user_or_files(job, "CHARGE_ACCOUNT", getenv("CHARGE_ACCOUNT"));
    bool echo = job->site->is_case && text_equal(value.text, project(job).text);
    return value.text && !echo ? value : variable_find(job, "PROJECT");
}

static struct value caseroot(struct job *job)
{
    struct value value = variable_find_in_files(job, "CASEROOT");
    return value.text ? value : (struct value){.text = path_absolute(job->arena, ".")};
}

static struct value user(struct job *job)
{
    const char *name = first_set(getenv("USER"), getenv("LOGNAME"));
    return name ? (struct value){.text = name} : variable_find_in_files(job, "USER");
}

static struct value build_threaded(struct job *job)
{
    struct value stored = variable_find_in_files(job, "BUILD_THREADED");
    if (whole(job)->threads > 1 || variable_logical(job, "FORCE_BUILD_SMP"))
        return (struct value){.text = "TRUE"};
    return stored.text && !map_get(job->request->values, "NTHRDS")
               ? stored
               : (struct value){.text = "FALSE"};
}

static struct value gpu_enabled(struct job *job)
{
    const char *type = variable_get(job, "GPU_TYPE");
    bool enabled =
        *type && !text_equal(type, "none") && variable_integer(job, "NGPUS_PER_NODE", 0) > 0;
    return (struct value){.text = enabled ? "true" : "false"};
}

static struct value number(struct job *job, long value)
{
    return (struct value){.text = integer_text(job->arena, value)};
}

static struct value totalpes(struct job *job)
{
    return number(job, total_pes(job));
}

/* The layout of the whole case, as ./xmlquery gives it. */
static bool layout_variable(struct job *job, const char *name, struct value *value)
{
    const struct {
        const char *name;
        const long *field;
    } fields[] = {
        {"NUM_NODES", &job->whole.nodes},         {"SPARE_NODES", &job->whole.spare_nodes},
        {"TASKS_PER_NODE", &job->whole.per_node}, {"THREAD_COUNT", &job->whole.threads},
        {"TOTAL_TASKS", &job->whole.tasks},
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (text_equal(name, fields[i].name)) {
            whole(job);
            *value = number(job, *fields[i].field);
            return true;
        }
    return false;
}

const char *value_in_force(struct job *job, const char *name)
{
    if (job->whole.nodes == 0 || job_is_analysed(job))
        return NULL;
    if (text_equal(name, "MAX_TASKS_PER_NODE"))
        return integer_text(job->arena, job->max_cpus);
    if (text_equal(name, "MAX_MPITASKS_PER_NODE"))
        return integer_text(job->arena, job->max_tasks);
    if (text_equal(name, "NTHRDS"))
        return integer_text(job->arena, job->whole.threads);
    if (text_equal(name, "JOB_QUEUE"))
        return job->queue_name;
    return text_equal(name, "JOB_WALLCLOCK_TIME") ? job->walltime : NULL;
}

/* A case that is not a directory has one NTASKS, and answers for NTASKS_ATM with it. */
static bool shared_by_components(struct job *job, const char *name, struct value *value)
{
    if (job->whole.nodes == 0 || job->site->is_case || !is_one_of(*name, "NPR"))
        return false;
    const struct known_variable *known = known_variable_or_part(job->arena, name);
    if (known && text_equal(known->name, "NTASKS"))
        *value = number(job, job->whole.tasks);
    else if (known && !text_equal(known->name, name))
        *value = variable_find(job, known->name);
    else
        return false;
    return true;
}

bool derived_variable(struct job *job, const char *name, struct value *value)
{
    static const struct {
        const char *name;
        struct value (*derive)(struct job *job);
    } variables[] = {
        {"BUILD_THREADED", build_threaded},
        {"CASEROOT", caseroot},
        {"CHARGE_ACCOUNT", charge_account},
        {"GPU_ENABLED", gpu_enabled},
        {"PROJECT", project},
        {"TOTALPES", totalpes},
        {"USER", user},
    };
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        if (text_equal(name, variables[i].name)) {
            *value = variables[i].derive(job);
            return true;
        }
    return layout_variable(job, name, value) || shared_by_components(job, name, value);
}

/* ---- Placeholders ---- */

static long memory_per_node(struct job *job)
{
    long most = variable_integer(job, "MAX_MEM_PER_NODE", 0);
    long per_task = job_size_field(job, "mem_per_task", variable_integer(job, "MEM_PER_TASK", 0));
    long pes = job_pes(job);
    if (per_task == 0 || pes > job->max_cpus)
        return most;
    if (pes * 10 <= job->max_cpus)
        return least(pes * per_task, most);
    return (long)((double)pes / (double)job->max_cpus * (double)most);
}

static long gpus_in_use(struct job *job)
{
    long wanted = variable_integer(job, "NGPUS_PER_NODE", 0);
    return least(wanted, variable_integer(job, "MAX_GPUS_PER_NODE", wanted));
}

static long gpus_per_task(struct job *job, const struct place *at)
{
    long given = variable_integer(job, "GPUS_PER_TASK", -1);
    return given >= 0 ? given : node_shape(job, "GPUS_PER_NODE", at) / own(job)->per_node;
}

static long srun_binding(struct job *job)
{
    long per_node = whole(job)->per_node;
    return greatest(1, smt_factor(job) * job->max_tasks / per_node);
}

static const char *cores_per_task(struct job *job)
{
    const struct layout *layout = whole(job);
    long share = layout->per_node * layout->threads > job->max_tasks ? smt_factor(job) : 1;
    return real_text(job->arena, (double)layout->threads / (double)share);
}

static const char *job_id(struct job *job)
{
    const char *name = job->spec ? job->spec->name : "";
    const char *stem = strchr(name, '.') ? strrchr(name, '.') + 1 : name;
    const char *case_name = text_replace(job->arena, variable_get(job, "CASE"), "%", "");
    if (strchr(case_name, '/'))
        add_warning(job->findings, NULL, "bad-value", "give the folder with --set CASEROOT=DIR",
                    "the case name '%s' holds a slash, so a job whose output file is named after "
                    "it may fail to start",
                    case_name);
    return text_concat(job->arena, text_concat(job->arena, stem, "."), case_name);
}

static const char *if_positive(struct job *job, long value)
{
    return value > 0 ? integer_text(job->arena, value) : NULL;
}

const char *placeholder_value(struct job *job, enum placeholder placeholder, const struct place *at)
{
    struct arena *arena = job->arena;
    switch (placeholder) {
    case P_CORES_PER_TASK:
        return cores_per_task(job);
    case P_JOB_ID:
        return job_id(job);
    case P_MAX_TASKS_PER_NODE:
        return integer_text(arena, least(job_pes(job), job->max_cpus));
    case P_MEM_PER_NODE:
        return if_positive(job, memory_per_node(job));
    case P_NGPUS_PER_NODE:
        return integer_text(arena, gpus_in_use(job));
    case P_NUM_NODES:
        return integer_text(arena, own(job)->nodes);
    case P_SPARE_NODES:
        return integer_text(arena, whole(job)->spare_nodes);
    case P_SRUN_BINDING:
        return integer_text(arena, srun_binding(job));
    case P_TASKS_PER_NODE:
        return integer_text(arena, own(job)->per_node);
    case P_TASKS_PER_NUMA:
        return integer_text(arena, divide_up(whole(job)->per_node, 2));
    case P_THREAD_COUNT:
    case P_CPUS_PER_TASK:
        return integer_text(arena, own(job)->threads);
    case P_TOTAL_TASKS:
        return integer_text(arena, own(job)->tasks);
    case P_GPUS_PER_TASK:
        return integer_text(arena, gpus_per_task(job, at));
    case P_PHYSICAL_CORES_PER_TASK:
        return integer_text(arena, physical_cores(job, own(job)->threads, at));
    case P_TASKS_PER_NIC:
        return integer_text(arena,
                            divide_up(own(job)->per_node, node_shape(job, "NICS_PER_NODE", at)));
    default:
        return NULL;
    }
}

const char *const placeholder_names[PLACEHOLDER_COUNT] = {
    [P_CORES_PER_TASK] = "cores_per_task",
    [P_JOB_ID] = "job_id",
    [P_MAX_TASKS_PER_NODE] = "max_tasks_per_node",
    [P_MEM_PER_NODE] = "mem_per_node",
    [P_NGPUS_PER_NODE] = "ngpus_per_node",
    [P_NUM_NODES] = "num_nodes",
    [P_SPARE_NODES] = "spare_nodes",
    [P_SRUN_BINDING] = "srun_binding",
    [P_TASKS_PER_NODE] = "tasks_per_node",
    [P_TASKS_PER_NUMA] = "tasks_per_numa",
    [P_THREAD_COUNT] = "thread_count",
    [P_TOTAL_TASKS] = "total_tasks",
    [P_CPUS_PER_TASK] = "cpus_per_task",
    [P_GPUS_PER_TASK] = "gpus_per_task",
    [P_PHYSICAL_CORES_PER_TASK] = "physical_cores_per_task",
    [P_TASKS_PER_NIC] = "tasks_per_nic",
};

enum placeholder placeholder_named(const char *name)
{
    enum placeholder placeholder = 0;
    while (placeholder < PLACEHOLDER_COUNT && !text_equal(name, placeholder_names[placeholder]))
        placeholder++;
    return placeholder;
}
