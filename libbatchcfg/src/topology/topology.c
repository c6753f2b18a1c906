/* Checks a machine's facts about a node, and numbers its cores and GPUs. */
#include "topology/topology.h"

#include "base/scalar.h"
#include "base/text.h"

bool numbers_contain(const number_list *numbers, long number)
{
    FOR_EACH (long, item, *numbers)
        if (*item == number)
            return true;
    return false;
}

const char *numbers_text(struct arena *arena, const number_list *numbers)
{
    struct buffer text = {.arena = arena};
    for (size_t first = 0, last = 0; first < numbers->count; first = ++last) {
        while (last + 1 < numbers->count && numbers->items[last + 1] == numbers->items[last] + 1)
            last++;
        buffer_format(&text, "%s%ld", first ? "," : "", numbers->items[first]);
        if (last > first)
            buffer_format(&text, "-%ld", numbers->items[last]);
    }
    return buffer_text(&text);
}

static bool parse_below(const char *text, long limit, long *number)
{
    return integer_parse(text, number) && *number >= 0 && *number < limit;
}

/* Marks the cores of "8" or "8-11". */
static bool mark_range(struct arena *arena, const char *range, bool *marks)
{
    string_list ends = strings_split(arena, range, "-", true);
    long first = 0;
    long last = 0;
    if (ends.count > 2 || !parse_below(ends.items[0], MAX_NODE_CPUS, &first) ||
        !parse_below(LIST_LAST(ends), MAX_NODE_CPUS, &last) || last < first)
        return false;
    for (long core = first; core <= last; core++)
        marks[core] = true;
    return true;
}

static const char *number_cores(struct arena *arena, struct topology *topology)
{
    const char *text = topology->facts.reserved;
    bool *reserved = NEW_ARRAY(arena, bool, MAX_NODE_CPUS);
    string_list ranges = strings_split(arena, text, ",", false);
    FOR_EACH (const char *, range, ranges)
        if (!mark_range(arena, *range, reserved))
            return text_format(
                arena, "RESERVED_CORES is '%.100s', and not a list of cores such as 0,8-9", text);
    topology->all_cores = topology->facts.cores;
    for (long core = 0; core < MAX_NODE_CPUS; core++)
        topology->all_cores += reserved[core];
    for (long core = 0; core < least(topology->all_cores, MAX_NODE_CPUS); core++)
        if (!reserved[core])
            LIST_PUSH(arena, topology->usable, core);
    if ((long)topology->usable.count == topology->facts.cores)
        return NULL;
    return text_format(arena, "RESERVED_CORES names a core past the node's %ld",
                       topology->all_cores);
}

/* Says whether the order names each GPU once. */
static bool order_gpus(struct arena *arena, struct topology *topology)
{
    long gpus = topology->facts.gpus;
    string_list parts = strings_split(arena, topology->facts.gpu_order, ",", false);
    number_list seen = {0};
    topology->part_of_gpu = NEW_ARRAY(arena, long, (size_t)gpus + 1);
    FOR_EACH (const char *, part, parts) {
        string_list names = strings_split(arena, *part, "+", true);
        FOR_EACH (const char *, name, names) {
            long gpu = 0;
            if (!parse_below(*name, gpus, &gpu) || numbers_contain(&seen, gpu))
                return false;
            LIST_PUSH(arena, seen, gpu);
            topology->part_of_gpu[gpu] = topology->gpu_parts;
        }
        topology->gpu_parts++;
    }
    return parts.count == 0 || (long)seen.count == gpus;
}

static const char *check_parts(struct arena *arena, const struct topology *topology)
{
    const struct {
        const char *name;
        long count;
    } splits[] = {{"NUMA_DOMAINS", topology->facts.domains},
                  {"SOCKETS_PER_NODE", topology->facts.sockets},
                  {"GPU_ORDER", topology->gpu_parts}};
    for (size_t i = 0; i < COUNT_OF(splits); i++)
        if (splits[i].count > 0 && topology->all_cores % splits[i].count != 0)
            return text_format(
                arena, "a node's %ld cores cannot be split into %ld equal parts, as %s requires",
                topology->all_cores, splits[i].count, splits[i].name);
    return NULL;
}

const char *topology_build(struct arena *arena, struct node_facts facts, struct topology *topology)
{
    *topology = (struct topology){.facts = facts};
    if (facts.cores * facts.cpus_per_core > MAX_NODE_CPUS || facts.gpus > MAX_NODE_GPUS)
        return text_format(arena, "a node has more than the limit of %d CPUs or %d GPUs",
                           MAX_NODE_CPUS, MAX_NODE_GPUS);
    const char *fault = number_cores(arena, topology);
    if (fault)
        return fault;
    if (!order_gpus(arena, topology))
        return text_format(arena,
                           "GPU_ORDER is '%.100s', which does not name each of a node's %ld GPUs "
                           "once, counting from 0",
                           facts.gpu_order, facts.gpus);
    return check_parts(arena, topology);
}

long topology_part(const struct topology *topology, long parts, long core)
{
    return core / (topology->all_cores / parts);
}

static number_list parts_of(struct arena *arena, const struct topology *topology, long parts,
                            const number_list *cores)
{
    number_list found = {0};
    FOR_EACH (long, core, *cores)
        if (parts > 0 && !numbers_contain(&found, topology_part(topology, parts, *core)))
            LIST_PUSH(arena, found, topology_part(topology, parts, *core));
    return found;
}

number_list topology_domains(struct arena *arena, const struct topology *topology,
                             const number_list *cores)
{
    return parts_of(arena, topology, topology->facts.domains, cores);
}

number_list topology_near_gpus(struct arena *arena, const struct topology *topology,
                               const number_list *cores)
{
    number_list parts = parts_of(arena, topology, topology->gpu_parts, cores);
    number_list near = {0};
    for (long gpu = 0; gpu < topology->facts.gpus; gpu++)
        if (numbers_contain(&parts, topology->part_of_gpu[gpu]))
            LIST_PUSH(arena, near, gpu);
    return near;
}
