#include "run/placement.h"

#include "case/node.h"
#include "topology/ranks.h"

#define say(job, at, ...) explain((job)->findings, "placement", FACT, at, __VA_ARGS__)

struct placed_node {
    struct job *job;
    const struct place *at; /* of the <placement> */
    struct topology topology;
    rank_list ranks;
};

static const char *fill(const struct placed_node *node, const char *text)
{
    struct value value = {.text = text_or(text, ""), .kind = VALUE_REQUIRED, .at = node->at};
    return value_fill(node->job->variables, "<placement>", value);
}

static struct node_facts facts_of(struct variables *variables)
{
    bool uses_gpus = variable_logical(variables, VAR(USE_GPUS));
    return (struct node_facts){
        .cores = node_shape(variables, VAR(CORES_PER_NODE)),
        .cpus_per_core = node_cpus_per_core(variables),
        .domains = variable_integer(variables, VAR(NUMA_DOMAINS), 0),
        .sockets = variable_integer(variables, VAR(SOCKETS_PER_NODE), 0),
        .gpus = uses_gpus ? variable_integer(variables, VAR(GPUS_PER_NODE), 0) : 0,
        .reserved = variable_get(variables, VAR(RESERVED_CORES)),
        .gpu_order = uses_gpus ? variable_get(variables, VAR(GPU_ORDER)) : "",
    };
}

static bool read_topology(struct placed_node *node)
{
    struct job *job = node->job;
    const char *fault = topology_build(job->arena, facts_of(job->variables), &node->topology);
    if (fault) {
        add_warning(job->findings, NULL, RULE_BAD_VALUE, NULL, "%s", fault);
        say(job, NULL, "the ranks' cores are not known: %s", fault);
    }
    return !fault;
}

static bool place_ranks(struct placed_node *node, const struct placement *placement)
{
    struct job *job = node->job;
    long count = least(job->layout->per_node, job->layout->tasks);
    long cpus = value_as_integer(job->findings, "a rank's CPUs", fill(node, placement->cpus),
                                 TYPE_COUNT, node->at);
    const char *name = fill(node, text_or(placement->order, "block"));
    enum rank_order order = ORDER_BLOCK;
    if (rank_order_parse(name, &order))
        node->ranks = ranks_place(job->arena, &node->topology, count, cpus, order);
    say(job, node->at, "the first node has %s of %s, in the order '%s'",
        text_count(job->arena, count, "rank"), text_count(job->arena, cpus, "CPU"), name);
    if (node->ranks.count == 0)
        say(job, NULL,
            "their cores are not known, for one of three reasons: the order is not block, cyclic, "
            "split or gpu; it needs SOCKETS_PER_NODE or GPU_ORDER; or the ranks do not fit");
    else if (!variable_logical(job->variables, VAR(WHOLE_NODE)))
        say(job, NULL, "other jobs may share the node, and then these ranks get other cores");
    return node->ranks.count > 0;
}

/* Slurm gives a step only the GPUs that its tasks ask for. */
static long gpus_in_use(const struct placed_node *node)
{
    struct variables *variables = node->job->variables;
    long wanted = (long)node->ranks.count * variable_integer(variables, VAR(GPUS_PER_TASK), 1);
    return divide_up(wanted, variable_integer(variables, VAR(TASKS_PER_GPU), 1));
}

static void warn_of_far_gpus(const struct placed_node *node, const char *binding)
{
    struct job *job = node->job;
    size_t far = 0;
    FOR_EACH (const struct rank, rank, node->ranks)
        far += rank_is_far(job->arena, &node->topology, rank);
    if (far > 0)
        add_warning(job->findings, NULL, RULE_FAR_GPU,
                    "if the model allows it, use `GPU_BIND=closest`",
                    "with the GPU binding %s, %zu of a node's %zu ranks have a GPU that is not "
                    "near their cores",
                    binding, far, node->ranks.count);
}

static void warn_of_idle_gpus(const struct placed_node *node, const char *binding)
{
    struct job *job = node->job;
    number_list idle = ranks_idle_gpus(job->arena, &node->topology, node->ranks);
    if (idle.count > 0)
        add_warning(job->findings, NULL, RULE_IDLE_GPU,
                    "give each task an equal share of the node's cores, or change the binding",
                    "with the GPU binding %s, no rank of a node gets GPU%s %s", binding,
                    idle.count == 1 ? "" : "s", numbers_text(job->arena, &idle));
}

static void bind_gpus(struct placed_node *node, const char *binding)
{
    struct job *job = node->job;
    long gpus = node->topology.facts.gpus;
    if (gpus_in_use(node) < gpus) {
        say(job, NULL, "the ranks use %ld of the node's %ld GPUs, and the scheduler picks which",
            gpus_in_use(node), gpus);
    } else if (ranks_bind_gpus(job->arena, &node->topology, node->ranks, binding)) {
        say(job, NULL, "the GPU binding is %s", binding);
        warn_of_far_gpus(node, binding);
        warn_of_idle_gpus(node, binding);
    } else {
        say(job, NULL, "it is not known which GPUs the binding %s gives each rank%s", binding,
            node->topology.gpu_parts ? "" : ", and GPU_ORDER is not set");
        FOR_EACH (struct rank, rank, node->ranks)
            rank->gpus.count = 0;
    }
}

void explain_placement(struct job *job, const struct launcher *launcher)
{
    if (!variable_find(job->variables, VAR(CORES_PER_NODE)).text)
        return;
    if (!launcher || !launcher->placement.at) {
        say(job, NULL, "the ranks' cores are not known: the launcher has no <placement> rule");
        return;
    }
    struct placed_node node = {.job = job, .at = launcher->placement.at};
    if (!read_topology(&node) || !place_ranks(&node, &launcher->placement))
        return;
    const char *binding = fill(&node, launcher->placement.gpus);
    if (*binding && node.topology.facts.gpus > 0 && node.ranks.items[0].gpus.count == 0)
        bind_gpus(&node, binding);
    string_list lines = ranks_in_words(job->arena, &node.topology, node.ranks);
    FOR_EACH (const char *, line, lines)
        say(job, NULL, "%s", *line);
}
