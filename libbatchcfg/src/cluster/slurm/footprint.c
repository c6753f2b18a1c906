/* Works out a job's CPUs, memory, GPUs and billing from its options and the cluster's defaults. */
#include "cluster/slurm/footprint.h"

#include "base/scalar.h"

/* ---- GPUs ---- */

/* All but --gres leave out the resource's name: a100:2,v100:1. */
static gpu_list gpus_of(struct arena *arena, const struct use *use)
{
    const char *value = text_or(use->option->value, "");
    if (!text_equal(use->option->key, "--gres"))
        value = text_concat(arena, "gpu:", text_replace(arena, value, ",", ",gpu:"));
    return slurm_gpus(arena, value);
}

static const struct use *use_for_gpus(struct arena *arena, const struct uses *uses)
{
    static const char *const keys[] = {"--gres", "--gpus-per-node", "--gpus-per-task", "--gpus"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const struct use *use = uses_find(uses, keys[i]);
        if (use && gpus_of(arena, use).count > 0)
            return use;
    }
    return NULL;
}

struct gpu_need gpus_needed(struct arena *arena, const struct uses *uses)
{
    const struct use *use = use_for_gpus(arena, uses);
    if (!use)
        return (struct gpu_need){0};
    gpu_list gpus = gpus_of(arena, use);
    FOR_EACH (struct gpus, each, gpus)
        if (text_equal(use->option->key, "--gpus")) /* which Slurm may spread as it likes */
            each->count = 1;
    return (struct gpu_need){gpus, use->given->at};
}

/* A job that has its nodes to itself is charged for all their GPUs. */
static gpu_list gpus_taken(struct arena *arena, const struct footprint *job, long tasks)
{
    const struct use *use = use_for_gpus(arena, job->uses);
    gpu_list each = use ? gpus_of(arena, use) : (gpu_list){0};
    long times = job->nodes;
    if (job->is_whole && job->node)
        each = job->node->gpus;
    else if (use && words_hold("--gpus --gpus-per-task", use->option->key))
        times = text_equal(use->option->key, "--gpus") ? 1 : tasks;
    gpu_list all = {0};
    FOR_EACH (const struct gpus, gpus, each)
        LIST_PUSH(arena, all, (struct gpus){gpus->type, capped_product(gpus->count, times)});
    return all;
}

/* ---- CPUs and memory ---- */

static long number_of(const struct footprint *job, const char *key, long fallback)
{
    long number = (long)slurm_amount(uses_value(job->uses, key), false, 0);
    return number > 0 ? least(number, MAX_COUNT) : fallback;
}

static struct memory memory_asked(const struct footprint *job)
{
    const struct use *use = uses_find(job->uses, MEMORY_KEYS);
    const struct partition *partition = job->partition;
    if (!use && partition->default_gpu_memory > 0 && job->gpus.count > 0)
        return (struct memory){partition->default_gpu_memory, PER_GPU};
    if (!use)
        return partition->default_memory;
    const char *key = use->option->key;
    return (struct memory){(long)slurm_amount(use->option->value, true, 0),
                           text_ends(key, "cpu")   ? PER_CPU
                           : text_ends(key, "gpu") ? PER_GPU
                                                   : PER_NODE};
}

/* Slurm meets MaxMemPerCPU by giving each task more CPUs, as _valid_pn_min_mem does. */
static long cpus_per_task(const struct footprint *job, struct memory *asked, long tasks_per_node)
{
    struct memory most = job->partition->most_memory;
    long cpus = number_of(job, "--cpus-per-task", 1);
    if (most.megabytes == 0 || most.per != PER_CPU || asked->per == PER_GPU)
        return cpus;
    long megabytes = asked->megabytes == 0 && job->node ? job->node->memory : asked->megabytes;
    long needed = greatest(divide_up(megabytes, most.megabytes), 1);
    if (asked->per == PER_NODE || asked->megabytes == 0)
        return greatest(cpus, divide_up(needed, tasks_per_node));
    asked->megabytes = divide_up(megabytes, needed);
    return capped_product(cpus, needed);
}

static bool uses_one_thread(const struct footprint *job)
{
    return words_hold(uses_value(job->uses, "--hint"), "nomultithread") ||
           number_of(job, "--threads-per-core", 0) == 1;
}

static long memory_taken(const struct footprint *job, struct memory asked)
{
    if (asked.megabytes == 0) /* which stands for all */
        return job->node ? capped_product(job->node->memory, job->nodes) : UNKNOWN;
    if (asked.per != PER_CPU)
        return capped_product(asked.megabytes,
                              asked.per == PER_GPU ? gpus_count(&job->gpus, NULL) : job->nodes);
    if (job->cpus == UNKNOWN || (uses_one_thread(job) && !job->node))
        return UNKNOWN;
    return capped_product(asked.megabytes,
                          job->cpus / (uses_one_thread(job) ? job->node->threads : 1));
}

struct footprint footprint_of(struct arena *arena, const struct cluster *cluster,
                              struct footprint job)
{
    job.is_whole =
        job.partition->is_exclusive || text_equal(uses_value(job.uses, "--exclusive"), "");
    job.nodes = number_of(&job, "--nodes", job.nodes);
    long per_node = number_of(&job, "--ntasks-per-node", 0);
    long tasks = number_of(&job, "--ntasks", capped_product(greatest(per_node, 1), job.nodes));
    per_node = per_node > 0 ? per_node : divide_up(tasks, job.nodes);
    job.gpus = gpus_taken(arena, &job, tasks);

    struct memory asked = memory_asked(&job);
    long megabytes = asked.megabytes;
    long threads = job.node ? job.node->threads : 1;
    long each =
        capped_product(cpus_per_task(&job, &asked, per_node), uses_one_thread(&job) ? threads : 1);
    long unit = cluster->gives_cores ? threads : 1;
    long on_each_node = divide_up(capped_product(tasks / job.nodes, each), unit) * unit;
    job.least_cpus = capped_product(least(per_node, divide_up(tasks, job.nodes)), each);
    if (!job.is_whole && asked.megabytes != megabytes)
        job.cpus = UNKNOWN; /* some versions do not add the CPUs on every node */
    else if (!job.is_whole)
        job.cpus = greatest(job.cpus, greatest(capped_product(tasks, each),
                                               capped_product(on_each_node, job.nodes)));
    else if (job.cpus == 0)
        job.cpus = job.node ? capped_product(node_cpus(job.node), job.nodes) : UNKNOWN;
    job.memory = cluster->rations_memory ? memory_taken(&job, asked) : UNKNOWN;
    return job;
}

/* ---- Trackable resources ---- */

/* Whether a request for any GPU counts as one for a type depends on Slurm's version. */
static double gpu_amount(const struct footprint *job, const char *type)
{
    if (job->is_whole && !job->node)
        return UNKNOWN;
    FOR_EACH (const struct gpus, gpus, job->gpus)
        if (type && !gpus->type && (!job->node || node_gpus(job->node, type) > 0))
            return UNKNOWN;
    return (double)gpus_count(&job->gpus, type);
}

/* A licence, a burst buffer or a generic resource that the job does not name is not taken, except
 * that a whole node comes with its generic resources. */
static double other_amount(const struct footprint *job, const char *resource)
{
    bool is_generic = text_starts(resource, "gres/");
    bool may_take = (is_generic && job->is_whole && (!job->node || job->node->has_other_gres)) ||
                    (text_starts(resource, "license/") && uses_find(job->uses, "--licenses")) ||
                    (text_starts(resource, "bb/") && uses_find(job->uses, "--bb"));
    FOR_EACH (const struct use *const, use, job->uses->list)
        if (is_generic && (*use)->option && (*use)->option->value &&
            words_hold("--gres --tres-per-task", (*use)->option->key))
            may_take |= strstr((*use)->option->value, resource + strlen("gres/")) != NULL;
    return may_take ? UNKNOWN : 0;
}

static double plain_amount(const struct footprint *job, const char *resource)
{
    if (text_equal(resource, "node"))
        return (double)job->nodes;
    if (text_equal(resource, "cpu"))
        return (double)job->cpus;
    if (text_equal(resource, "mem"))
        return (double)job->memory;
    if (text_equal(resource, "gres/gpu") || text_starts(resource, "gres/gpu:"))
        return gpu_amount(job, strchr(resource, ':') ? strchr(resource, ':') + 1 : NULL);
    return other_amount(job, resource);
}

/* A weight such as Mem=0.25G is for each GB. */
static double billing(struct arena *arena, const struct cluster *cluster,
                      const struct footprint *job)
{
    double sum = 0;
    double largest = 0;
    FOR_EACH (const char *const, entry, job->partition->billing_weights) {
        const char *resource = text_lower(arena, text_slice(arena, *entry, strcspn(*entry, "=")));
        const char *text = *entry + strlen(resource) + (strchr(*entry, '=') != NULL);
        double weight = slurm_real(&text);
        double amount = weight > 0 ? plain_amount(job, resource) : 0;
        if (amount < 0)
            return UNKNOWN;
        amount *= weight / slurm_unit(*text, text_equal(resource, "mem"));
        bool competes = text_starts(resource, "gres/")
                            ? words_hold(cluster->priority_flags, "MAX_TRES")
                            : words_hold("cpu mem node", resource) &&
                                  strstr(cluster->priority_flags, "MAX_TRES");
        if (!competes)
            sum += amount;
        else if (amount > largest)
            largest = amount;
    }
    return job->partition->billing_weights.count > 0 ? sum + largest : (double)job->cpus;
}

double footprint_amount(struct arena *arena, const struct cluster *cluster,
                        const struct footprint *footprint, const char *resource)
{
    return text_equal(resource, "billing") ? billing(arena, cluster, footprint)
                                           : plain_amount(footprint, resource);
}
