/* Deals a node's cores and GPUs to its ranks, and describes the result. */
#include "topology/ranks.h"

#include "base/scalar.h"
#include "base/text.h"

#include <stdlib.h>

/* ---- Cores ---- */

bool rank_order_parse(const char *text, enum rank_order *order)
{
    static const char *const names[] = {
        [ORDER_BLOCK] = "block block:block block:block:block *:block",
        [ORDER_CYCLIC] = "cyclic block:cyclic block:cyclic:cyclic *:cyclic block:*",
        [ORDER_SPLIT] = "split",
        [ORDER_GPU] = "gpu",
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (words_hold(names[i], text)) {
            *order = (enum rank_order)i;
            return true;
        }
    return false;
}

/* A node's usable CPUs in equal parts of its cores. Each part hands them out in order. */
struct pool {
    struct arena *arena;
    const struct topology *topology;
    long parts;
    long *next; /* for each part, an index into the usable CPUs */
    long *end;
};

static long core_of_cpu(const struct topology *topology, long cpu)
{
    return topology->usable.items[cpu / topology->facts.cpus_per_core];
}

static struct pool pool_open(struct arena *arena, const struct topology *topology, long parts)
{
    struct pool pool = {arena, topology, parts, NEW_ARRAY(arena, long, (size_t)parts),
                        NEW_ARRAY(arena, long, (size_t)parts)};
    for (long cpu = topology->facts.cores * topology->facts.cpus_per_core - 1; cpu >= 0; cpu--) {
        long part = topology_part(topology, parts, core_of_cpu(topology, cpu));
        pool.next[part] = cpu;
        pool.end[part] = greatest(pool.end[part], cpu + 1);
    }
    return pool;
}

/* Goes on to the next part when one is used up, and returns the part that it ended in. */
static long take_cpus(struct pool *pool, long part, long cpus, struct rank *rank)
{
    for (long taken = 0; taken < cpus; taken++) {
        while (pool->next[part] == pool->end[part])
            part = (part + 1) % pool->parts;
        long core = core_of_cpu(pool->topology, pool->next[part]++);
        if (rank->cores.count == 0 || LIST_LAST(rank->cores) != core)
            LIST_PUSH(pool->arena, rank->cores, core);
    }
    return part;
}

/* The run that an item is in, of `runs` that are as equal as can be, with the longer ones first. */
static long run_of(long item, long items, long runs)
{
    long shorter = items / runs;
    long in_longer = items % runs * (shorter + 1);
    return item < in_longer ? item / (shorter + 1) : items % runs + (item - in_longer) / shorter;
}

static long parts_for(const struct topology *topology, enum rank_order order)
{
    if (order == ORDER_BLOCK)
        return 1;
    return order == ORDER_GPU ? topology->gpu_parts : topology->facts.sockets;
}

rank_list ranks_place(struct arena *arena, const struct topology *topology, long count, long cpus,
                      enum rank_order order)
{
    rank_list ranks = {0};
    long parts = parts_for(topology, order);
    if (parts == 0 || count * cpus > topology->facts.cores * topology->facts.cpus_per_core)
        return ranks;
    struct pool pool = pool_open(arena, topology, parts);
    for (long index = 0, part = 0; index < count; index++) {
        struct rank rank = {0};
        if (order == ORDER_SPLIT)
            part = run_of(index, count, parts);
        if (order == ORDER_GPU) {
            LIST_PUSH(arena, rank.gpus, run_of(index, count, topology->facts.gpus));
            part = topology->part_of_gpu[rank.gpus.items[0]];
        }
        part = (take_cpus(&pool, part, cpus, &rank) + 1) % parts;
        LIST_PUSH(arena, ranks, rank);
    }
    return ranks;
}

/* ---- GPUs, after _get_usable_gres in Slurm's src/interfaces/gres.c ---- */

struct binder {
    struct arena *arena;
    const struct topology *topology;
    rank_list ranks;
    const char *argument; /* what follows the colon */
};

static bool bind_none(const struct binder *binder)
{
    FOR_EACH (struct rank, rank, binder->ranks)
        for (long gpu = 0; gpu < binder->topology->facts.gpus; gpu++)
            LIST_PUSH(binder->arena, rank->gpus, gpu);
    return true;
}

static bool bind_closest(const struct binder *binder)
{
    FOR_EACH (struct rank, rank, binder->ranks)
        rank->gpus = topology_near_gpus(binder->arena, binder->topology, &rank->cores);
    return binder->topology->gpu_parts > 0;
}

/* The first GPU with fewer than `room` ranks, a near one if there is any. -1 if all are full. */
static long free_gpu(const struct binder *binder, const number_list *near, const long *load,
                     long room)
{
    FOR_EACH (long, gpu, *near)
        if (load[*gpu] < room)
            return *gpu;
    for (long gpu = 0; gpu < binder->topology->facts.gpus; gpu++)
        if (load[gpu] < room)
            return gpu;
    return -1;
}

static bool deal(const struct binder *binder, long gpus_a_rank, long ranks_a_gpu)
{
    long *load = NEW_ARRAY(binder->arena, long, (size_t)binder->topology->facts.gpus + 1);
    FOR_EACH (struct rank, rank, binder->ranks) {
        number_list near = topology_near_gpus(binder->arena, binder->topology, &rank->cores);
        for (long dealt = 0; dealt < gpus_a_rank; dealt++) {
            long gpu = free_gpu(binder, &near, load, ranks_a_gpu);
            if (gpu < 0)
                return false;
            load[gpu]++;
            LIST_PUSH(binder->arena, rank->gpus, gpu);
        }
    }
    return binder->topology->gpu_parts > 0;
}

static bool bind_per_task(const struct binder *binder)
{
    long count = 0;
    return integer_parse(binder->argument, &count) && count > 0 && deal(binder, count, 1);
}

static bool bind_single(const struct binder *binder)
{
    long count = 0;
    return integer_parse(binder->argument, &count) && count > 0 && deal(binder, 1, count);
}

/* The values of "3,0x2*2", which repeats the second, up to one for each rank. None if it is bad. */
static number_list listed_values(const struct binder *binder)
{
    number_list values = {0};
    string_list items = strings_split(binder->arena, binder->argument, ",", true);
    FOR_EACH (const char *, item, items) {
        char *end = NULL;
        long value = strtol(*item, &end, 0);
        long times = 1;
        if (end == *item || value < 0 || (*end && (*end != '*' || !integer_parse(end + 1, &times))))
            return (number_list){0};
        for (; times > 0 && values.count < binder->ranks.count; times--)
            LIST_PUSH(binder->arena, values, value);
    }
    return values;
}

/* The list starts again if it is shorter than the ranks. */
static bool bind_listed(const struct binder *binder, bool masks)
{
    number_list values = listed_values(binder);
    for (size_t index = 0; index < binder->ranks.count; index++) {
        struct rank *rank = &binder->ranks.items[index];
        for (long gpu = 0; values.count > 0 && gpu < binder->topology->facts.gpus; gpu++) {
            unsigned long value = (unsigned long)values.items[index % values.count];
            if (masks ? gpu < 63 && (value >> gpu & 1U) : value == (unsigned long)gpu)
                LIST_PUSH(binder->arena, rank->gpus, gpu);
        }
        if (rank->gpus.count == 0)
            return false;
    }
    return true;
}

static bool bind_map(const struct binder *binder)
{
    return bind_listed(binder, false);
}

static bool bind_mask(const struct binder *binder)
{
    return bind_listed(binder, true);
}

static const char *without(const char *text, const char *prefix)
{
    return text_starts(text, prefix) ? text + strlen(prefix) : text;
}

bool ranks_bind_gpus(struct arena *arena, const struct topology *topology, rank_list ranks,
                     const char *binding)
{
    static const struct {
        const char *prefix;
        bool (*bind)(const struct binder *binder);
    } kinds[] = {
        {"none", bind_none},      {"closest", bind_closest}, {"per_task:", bind_per_task},
        {"single:", bind_single}, {"map_gpu:", bind_map},    {"map:", bind_map},
        {"mask_gpu:", bind_mask}, {"mask:", bind_mask},
    };
    binding = without(without(binding, "gres/gpu:"), "verbose,");
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (text_starts(binding, kinds[i].prefix))
            return kinds[i].bind(
                &(struct binder){arena, topology, ranks, without(binding, kinds[i].prefix)});
    return false;
}

number_list ranks_idle_gpus(struct arena *arena, const struct topology *topology, rank_list ranks)
{
    number_list idle = {0};
    for (long gpu = 0; gpu < topology->facts.gpus; gpu++) {
        bool seen = false;
        FOR_EACH (const struct rank, rank, ranks)
            seen = seen || numbers_contain(&rank->gpus, gpu);
        if (!seen)
            LIST_PUSH(arena, idle, gpu);
    }
    return idle;
}

bool rank_is_far(struct arena *arena, const struct topology *topology, const struct rank *rank)
{
    number_list near = topology_near_gpus(arena, topology, &rank->cores);
    FOR_EACH (long, gpu, rank->gpus)
        if (numbers_contain(&near, *gpu))
            return false;
    return near.count > 0 && rank->gpus.count > 0;
}

/* ---- Describing the ranks ---- */

enum { MOST_SINGLE_RANKS = 16 };

static const char *counted(struct arena *arena, const char *noun, const number_list *numbers)
{
    return text_format(arena, "%s%s %s", noun, numbers->count > 1 ? "s" : "",
                       numbers_text(arena, numbers));
}

/* All that is said of a rank after its cores. */
static const char *surroundings(struct arena *arena, const struct topology *topology,
                                const struct rank *rank)
{
    struct buffer text = {.arena = arena};
    number_list domains = topology_domains(arena, topology, &rank->cores);
    number_list near = topology_near_gpus(arena, topology, &rank->cores);
    if (domains.count > 0)
        buffer_format(&text, ", %s", counted(arena, "NUMA domain", &domains));
    if (rank->gpus.count > 0)
        buffer_format(&text, ", %s", counted(arena, "GPU", &rank->gpus));
    if (near.count > 0 && !text_equal(numbers_text(arena, &near), numbers_text(arena, &rank->gpus)))
        buffer_format(&text, " (%snear: %s)", rank_is_far(arena, topology, rank) ? "far; " : "",
                      counted(arena, "GPU", &near));
    return buffer_text(&text);
}

/* Consecutive ranks that differ only in their cores, which run on from one to the next. */
struct rank_run {
    size_t first;
    size_t count;
    size_t width; /* the cores of each */
    number_list cores;
    const char *surroundings;
};

static bool continues(const struct rank_run *run, const struct rank *rank, const char *surroundings)
{
    long start = rank->cores.items[0];
    bool shares_core = run->width == 1 && start == LIST_LAST(run->cores);
    return rank->cores.count == run->width && (shares_core || start > LIST_LAST(run->cores)) &&
           text_equal(surroundings, run->surroundings);
}

static const char *run_in_words(struct arena *arena, const struct rank_run *run)
{
    const char *cores = counted(arena, "core", &run->cores);
    if (run->count == 1)
        return text_format(arena, "rank %zu: %s%s", run->first, cores, run->surroundings);
    const char *each =
        run->count > run->cores.count ? "shared" : text_format(arena, "%zu each", run->width);
    return text_format(arena, "ranks %zu-%zu: %s (%s, in order)%s", run->first,
                       run->first + run->count - 1, cores, each, run->surroundings);
}

string_list ranks_in_words(struct arena *arena, const struct topology *topology, rank_list ranks)
{
    LIST(struct rank_run) runs = {0};
    for (size_t index = 0; index < ranks.count; index++) {
        const struct rank *rank = &ranks.items[index];
        const char *words = surroundings(arena, topology, rank);
        if (index == 0 || ranks.count <= MOST_SINGLE_RANKS ||
            !continues(&LIST_LAST(runs), rank, words))
            LIST_PUSH(arena, runs, (struct rank_run){index, 0, rank->cores.count, {0}, words});
        struct rank_run *run = &LIST_LAST(runs);
        run->count++;
        FOR_EACH (long, core, rank->cores)
            if (run->cores.count == 0 || LIST_LAST(run->cores) != *core)
                LIST_PUSH(arena, run->cores, *core);
    }
    string_list lines = {0};
    FOR_EACH (const struct rank_run, run, runs)
        LIST_PUSH(arena, lines, run_in_words(arena, run));
    return lines;
}
