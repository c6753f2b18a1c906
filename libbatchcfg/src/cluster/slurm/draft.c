/* Chooses the partition and the queues of a new port, and tries each queue with sbatch. */
#include "cluster/slurm/draft.h"

#include "base/scalar.h"
#include "base/shell.h"
#include "base/suggest.h"
#include "cluster/slurm/kind.h"
#include "cluster/slurm/limits.h"
#include "cluster/slurm/sbatch.h"

#include <stdlib.h>

/* A partition or a QOS that may become a queue. */
struct candidate {
    const char *name;
    struct route route;
    struct allowance allowance; /* for its smallest job, and within the nodes that there are */
    const char *option;         /* that names the other of the two, or NULL */
    const char *memory;         /* the option that asks for its nodes' memory, or NULL */
};

typedef LIST(struct candidate) candidate_list;

struct port_drafter {
    struct arena *arena;
    const struct channel *channel;
    const struct cluster *cluster;
    const batchcfg_init_options *options;
    bool selects_queue;

    const struct partition *home; /* whose nodes the port is for */
    struct kind kind;
    struct node_set *nodes; /* of that kind, for each partition */
    struct draft draft;
    const char *shared_memory; /* the option for memory of the queue that was last taken */
    string_list omissions;     /* what is left out, and why */
    string_list doubts;        /* limits that could not be worked out */
};

/* ---- One queue ---- */

static const struct node_set *nodes_in(const struct port_drafter *drafter,
                                       const struct partition *partition)
{
    return &drafter->nodes[partition - drafter->cluster->partitions.items];
}

static const char *partition_obstacle(const struct port_drafter *drafter,
                                      const struct partition *partition)
{
    if (partition->hidden && !partition->is_default &&
        !text_equal(partition->name, drafter->options->partition))
        return "is hidden";
    if (partition->needs_reservation)
        return "needs a reservation";
    if (nodes_in(drafter, partition)->count == 0)
        return partition->node_count > 0 ? "has another kind of node" : "has no nodes";
    if (partition->cpus_per_node < node_cpus(drafter->kind.node))
        return text_format(drafter->arena, "gives a job only %ld of a node's %ld CPUs",
                           partition->cpus_per_node, node_cpus(drafter->kind.node));
    return partition_exclusion(drafter->arena, drafter->cluster, partition);
}

/* The options of the smallest job that the port would send to the queue, but for its time. */
static string_list options_for(const struct port_drafter *drafter, const struct candidate *queue)
{
    struct arena *arena = drafter->arena;
    const struct draft *draft = &drafter->draft;
    const char *const own[] = {
        "--exclusive",
        text_format(arena, "--nodes=%ld", greatest(queue->allowance.least_nodes.value, 1)),
        text_format(arena, "--ntasks-per-node=%ld", drafter->kind.node->cores),
        text_format(arena, "--%s=%s", draft->by_qos ? "qos" : "partition", queue->name),
        draft->account ? text_concat(arena, "--account=", draft->account) : NULL,
        queue->option,
        queue->memory};
    string_list words = {0};
    for (size_t i = 0; i < COUNT_OF(own); i++)
        if (own[i])
            LIST_PUSH(arena, words, own[i]);
    FOR_EACH (const char *const, request, draft->requests)
        LIST_PUSH(arena, words, *request);
    return words;
}

/* Works out the queue's limits for that job, and returns what the job gets. */
static struct footprint weigh(const struct port_drafter *drafter, struct candidate *queue)
{
    struct arena *arena = drafter->arena;
    const struct partition *partition = queue->route.partition;
    string_list words = options_for(drafter, queue);
    given_list givens = {0};
    FOR_EACH (const char *, word, words)
        LIST_PUSH(arena, givens, (struct given){.text = shell_quote(arena, *word)});
    struct uses *uses = NEW(arena, struct uses);
    *uses = uses_read(arena, &scheduler_slurm, givens);
    struct footprint job = {partition, nodes_in(drafter, partition), uses, .nodes = 1};
    job = footprint_of(arena, drafter->cluster, job);
    queue->allowance = route_allowance(arena, drafter->cluster, &queue->route, &job);
    queue->allowance.most_nodes.value = least(queue->allowance.most_nodes.value, job.node->count);
    return job;
}

/* Memory bears on the fewest nodes, and those on the time. A model that cannot give a queue its own
 * options must ask for the same memory in all. */
static struct candidate queue_of(const struct port_drafter *drafter, const char *name,
                                 const struct partition *partition, const char *qos)
{
    struct candidate queue = {name, .route = {partition, qos, drafter->draft.account}};
    struct footprint job = weigh(drafter, &queue);
    struct memory_offer offer = memory_offer(drafter->arena, &job, &queue.allowance);
    if (!drafter->selects_queue && drafter->draft.queues.count > 0)
        queue.memory = drafter->shared_memory;
    else if (drafter->cluster->rations_memory &&
             (job.memory != offer.megabytes || !drafter->selects_queue))
        queue.memory = offer.option;
    weigh(drafter, &queue);
    if (queue.allowance.least_nodes.value > 1)
        weigh(drafter, &queue);
    return queue;
}

static const char *limits_obstacle(const struct allowance *allowance)
{
    bool is_met = allowance->most_seconds.value > 0 &&
                  allowance->most_nodes.value >= greatest(allowance->least_nodes.value, 1);
    return is_met ? NULL : "has limits that no job on whole nodes of this kind meets";
}

static const char *queue_obstacle(const struct port_drafter *drafter, const struct candidate *queue)
{
    const char *obstacle = text_or(partition_obstacle(drafter, queue->route.partition),
                                   route_obstacle(drafter->arena, drafter->cluster, &queue->route));
    if (obstacle)
        return obstacle;
    if (!shell_is_plain(queue->name))
        return "has a name that CIME's shell would misread";
    return limits_obstacle(&queue->allowance);
}

/* A site's submit filter may refuse what its settings allow, or choose the partition for a QOS. */
static const char *try_queue(const struct port_drafter *drafter, struct candidate *queue,
                             long seconds)
{
    struct proposal proposal = {.arguments = options_for(drafter, queue)};
    LIST_PUSH(drafter->arena, proposal.arguments,
              text_format(drafter->arena, "--time=%ld",
                          (seconds == UNLIMITED ? HOUR : seconds) / MINUTE));
    struct ruling ruling = sbatch_test(drafter->arena, drafter->channel, &proposal);
    if (reply_is_breakdown(ruling.reply))
        slurm_give_up(drafter->channel, "sbatch", ruling.reply);
    if (!ruling.forecast.start)
        return text_format(drafter->arena, "refuses a test job (%s)", ruling.reply.words);
    const char *landing = text_or(ruling.forecast.partition, queue->route.partition->name);
    const struct partition *partition = cluster_partition(drafter->cluster, landing);
    if (partition == queue->route.partition)
        return NULL;
    if (!drafter->draft.by_qos || !partition)
        return text_format(drafter->arena, "sends its jobs on to the partition '%s'", landing);
    const char *option = queue->option;
    *queue = queue_of(drafter, queue->name, partition, queue->route.qos);
    queue->option = option;
    return limits_obstacle(&queue->allowance);
}

static void omit(struct port_drafter *drafter, const char *what, const char *name,
                 const char *reason)
{
    strings_add_new(
        drafter->arena, &drafter->omissions,
        text_format(drafter->arena, "the %s '%s' is left out: it %s", what, name, reason));
}

static void add_queue(struct port_drafter *drafter, const struct candidate *queue)
{
    struct arena *arena = drafter->arena;
    const struct allowance *allowance = &queue->allowance;
    struct draft_queue taken = {queue->name,
                                allowance->least_nodes.value,
                                allowance->most_nodes.value,
                                allowance->most_seconds.value,
                                queue->route.partition->default_seconds,
                                strings_from(arena, (const char *[]){queue->option, NULL}),
                                false};
    if (queue->memory)
        LIST_PUSH(arena, taken.options, queue->memory);
    drafter->shared_memory = queue->memory;
    LIST_PUSH(arena, drafter->draft.queues, taken);
    FOR_EACH (const char *const, doubt, allowance->doubts)
        strings_add_new(arena, &drafter->doubts, *doubt);
}

/* Says whether the queue is taken. */
static bool take_queue(struct port_drafter *drafter, struct candidate queue)
{
    const char *obstacle = queue_obstacle(drafter, &queue);
    if (!obstacle && drafter->draft.by_qos) /* to learn its partition, which may limit the time */
        obstacle = try_queue(drafter, &queue, MINUTE);
    if (!obstacle)
        obstacle = try_queue(drafter, &queue, queue.allowance.most_seconds.value);
    if (obstacle && drafter->draft.by_qos)
        omit(drafter, "QOS", queue.name,
             text_format(drafter->arena, "goes to the partition '%s', which %s",
                         queue.route.partition->name, obstacle));
    else if (obstacle)
        omit(drafter, "partition", queue.name, obstacle);
    else
        add_queue(drafter, &queue);
    return !obstacle;
}

/* ---- The candidates ---- */

static string_list users_qoses(const struct port_drafter *drafter,
                               const struct partition *partition)
{
    const struct cluster *cluster = drafter->cluster;
    const struct association *own = cluster_association(cluster, drafter->draft.account, partition);
    return own ? own->qoses : cluster_qos_names(drafter->arena, cluster);
}

/* A queue for each of the user's QOS that the partition admits. */
static candidate_list qos_queues(const struct port_drafter *drafter,
                                 const struct partition *partition)
{
    candidate_list queues = {0};
    string_list names = users_qoses(drafter, partition);
    FOR_EACH (const char *, name, names) {
        struct candidate queue = queue_of(drafter, *name, partition, *name);
        if (!route_obstacle(drafter->arena, drafter->cluster, &queue.route))
            LIST_PUSH(drafter->arena, queues, queue);
    }
    return queues;
}

/* NULL if the partition admits the user's default QOS. Otherwise the QOS that has the partition's
 * name, or else the first that works. */
static const char *needed_qos(const struct port_drafter *drafter, const struct partition *partition)
{
    struct route plain = {partition, NULL, drafter->draft.account};
    if (!route_obstacle(drafter->arena, drafter->cluster, &plain))
        return NULL;
    const char *qos = NULL;
    candidate_list queues = qos_queues(drafter, partition);
    FOR_EACH (const struct candidate, queue, queues)
        if (!qos || text_equal(queue->name, partition->name))
            qos = queue->name;
    return qos;
}

static struct candidate partition_queue(const struct port_drafter *drafter,
                                        const struct partition *partition)
{
    const char *qos = needed_qos(drafter, drafter->selects_queue ? partition : drafter->home);
    struct candidate queue = queue_of(drafter, partition->name, partition, qos);
    queue.option = qos ? text_concat(drafter->arena, "--qos=", qos) : NULL;
    return queue;
}

/* How many different sets of limits the usable queues offer. */
static size_t variety(const struct port_drafter *drafter, const candidate_list *queues)
{
    string_list offers = {0};
    FOR_EACH (const struct candidate, queue, *queues) {
        const struct allowance *of = &queue->allowance;
        if (!queue_obstacle(drafter, queue))
            strings_add_new(drafter->arena, &offers,
                            text_format(drafter->arena, "%ld %ld %ld", of->most_seconds.value,
                                        of->least_nodes.value, of->most_nodes.value));
    }
    return offers.count;
}

/* A site selects by QOS if those give a job more choice of limits than its partitions do. */
static bool selects_by_qos(const struct port_drafter *drafter)
{
    if (drafter->options->queues_from != BATCHCFG_FROM_EITHER)
        return drafter->options->queues_from == BATCHCFG_FROM_QOS;
    candidate_list by_qos = qos_queues(drafter, drafter->home);
    candidate_list by_partition = {0};
    FOR_EACH (const struct partition, partition, drafter->cluster->partitions)
        LIST_PUSH(drafter->arena, by_partition, partition_queue(drafter, partition));
    return variety(drafter, &by_qos) > variety(drafter, &by_partition);
}

static void take_partitions(struct port_drafter *drafter)
{
    if (!take_queue(drafter, partition_queue(drafter, drafter->home)))
        return;
    drafter->draft.queues.items[0].is_default = true;
    FOR_EACH (const struct partition, partition, drafter->cluster->partitions)
        if (partition != drafter->home)
            take_queue(drafter, partition_queue(drafter, partition));
}

/* The queue of a QOS is in the home partition or, if that does not admit it, in one that does. */
static struct candidate qos_queue(const struct port_drafter *drafter, const char *name)
{
    struct candidate queue = queue_of(drafter, name, drafter->home, name);
    FOR_EACH (const struct partition, partition, drafter->cluster->partitions) {
        struct candidate other = queue_of(drafter, name, partition, name);
        if (drafter->selects_queue && queue_obstacle(drafter, &queue) &&
            !queue_obstacle(drafter, &other))
            queue = other;
    }
    if (!queue.route.partition->is_default)
        queue.option = text_concat(drafter->arena, "--partition=", queue.route.partition->name);
    return queue;
}

/* The user's default QOS or, failing that, the one with the most nodes. */
static void mark_default_qos(struct port_drafter *drafter)
{
    struct draft *draft = &drafter->draft;
    const char *usual =
        route_qos(drafter->cluster, &(struct route){drafter->home, NULL, draft->account});
    struct draft_queue *best = draft->queues.items;
    FOR_EACH (struct draft_queue, queue, draft->queues)
        if (text_equal(queue->name, usual) ||
            (!text_equal(best->name, usual) && queue->most_nodes > best->most_nodes))
            best = queue;
    if (best)
        best->is_default = true;
}

static void take_qoses(struct port_drafter *drafter)
{
    string_list names = users_qoses(drafter, drafter->home);
    if (names.count == 0)
        omit(drafter, "partition", drafter->home->name, "offers the user no QOS");
    FOR_EACH (const char *, name, names)
        take_queue(drafter, qos_queue(drafter, *name));
    mark_default_qos(drafter);
}

/* ---- Choosing the home partition ---- */

static void count_nodes(struct port_drafter *drafter)
{
    const struct cluster *cluster = drafter->cluster;
    drafter->nodes = NEW_ARRAY(drafter->arena, struct node_set, cluster->partitions.count);
    for (size_t i = 0; i < cluster->partitions.count; i++)
        drafter->nodes[i] =
            kind_nodes(drafter->arena, cluster, &drafter->kind, &cluster->partitions.items[i]);
}

/* Says whether the port can be for this partition's nodes. */
static bool draft_around(struct port_drafter *drafter, const struct partition *home)
{
    struct arena *arena = drafter->arena;
    const char *constraint = drafter->options->constraint;
    drafter->home = home;
    drafter->kind = kind_of_partition(arena, drafter->cluster, home, constraint);
    if (!drafter->kind.node) {
        omit(drafter, "partition", home->name,
             constraint ? text_format(arena, "shows no node with '%s'", constraint)
                        : "shows no nodes");
        return false;
    }
    count_nodes(drafter);
    struct draft *draft = &drafter->draft;
    draft->shape = shape_text(arena, drafter->kind.node);
    draft->cores = drafter->kind.node->cores;
    draft->threads = drafter->kind.node->threads;
    draft->gpus = node_gpus(drafter->kind.node, NULL);
    draft->requests = kind_requests(arena, drafter->cluster, &drafter->kind);
    draft->by_qos = selects_by_qos(drafter);
    if (draft->by_qos)
        take_qoses(drafter);
    else
        take_partitions(drafter);
    return draft->queues.count > 0;
}

static int compare(long a, long b)
{
    return (a > b) - (a < b);
}

static int by_preference(const void *left, const void *right)
{
    const struct partition *a = *(const struct partition *const *)left;
    const struct partition *b = *(const struct partition *const *)right;
    int order = compare(b->is_default, a->is_default);
    order = order ? order : compare(b->node_count, a->node_count);
    return order ? order : strcmp(a->name, b->name);
}

static bool draft_around_named(struct port_drafter *drafter, const char *name)
{
    const struct partition *home = cluster_partition(drafter->cluster, name);
    string_list names = cluster_partition_names(drafter->arena, drafter->cluster);
    if (!home)
        refuse(drafter->channel->findings, NULL, RULE_MISSING_QUEUE,
               suggestion(drafter->arena, name, &names), "the cluster has no partition '%s'", name);
    return draft_around(drafter, home);
}

/* The default partition or, failing that, the largest that works. */
static bool draft_around_best(struct port_drafter *drafter)
{
    LIST(const struct partition *) homes = {0};
    FOR_EACH (const struct partition, partition, drafter->cluster->partitions)
        LIST_PUSH(drafter->arena, homes, partition);
    if (homes.count > 0)
        qsort(homes.items, homes.count, sizeof *homes.items, by_preference);
    FOR_EACH (const struct partition *, home, homes)
        if (draft_around(drafter, *home))
            return true;
    return false;
}

static bool has_other_kinds(const struct port_drafter *drafter)
{
    FOR_EACH (struct node_set *const, nodes, drafter->cluster->node_sets)
        if (!same_shape(*nodes, drafter->kind.node))
            return true;
    return false;
}

static void note_choices(const struct port_drafter *drafter)
{
    struct findings *findings = drafter->channel->findings;
    if (has_other_kinds(drafter))
        add_note(
            findings, NULL, RULE_PORT_CHOICE, "for another kind, give `partition` or `constraint`",
            "the cluster has several kinds of node, and this port is for the kind in the "
            "%spartition '%s', with %s",
            drafter->home->is_default ? "default " : "", drafter->home->name, drafter->draft.shape);
    if (!drafter->kind.is_exact)
        add_note(findings, NULL, RULE_PORT_CHOICE, NULL,
                 "no feature tells these nodes from the others in their partitions, so a job may "
                 "be given any that are large enough");
    if (drafter->cluster->database_fault)
        add_warning(findings, NULL, RULE_UNCHECKED, NULL,
                    "the port lacks any limits of QOS and accounts, since sacctmgr fails: %s",
                    drafter->cluster->database_fault);
    FOR_EACH (const char *const, doubt, drafter->doubts)
        add_note(findings, NULL, RULE_UNCHECKED, NULL, "the port may lack a limit: %s", *doubt);
    if (drafter->draft.by_qos && drafter->options->queues_from == BATCHCFG_FROM_EITHER)
        add_note(findings, NULL, RULE_PORT_CHOICE, "to have partitions instead, give `queues_from`",
                 "the queues are made from Slurm's QOS levels, since those set most of this "
                 "cluster's limits");
}

struct draft slurm_draft(const struct channel *channel, const batchcfg_init_options *options,
                         bool selects_queue)
{
    struct arena *arena = channel->findings->arena;
    const struct cluster *cluster = cluster_inquire(arena, channel);
    if (cluster->refusal)
        refuse(channel->findings, NULL, RULE_NO_USABLE_QUEUE,
               "describe them yourself, with `scheduler=slurm`", "%s", cluster->refusal);
    struct port_drafter drafter = {
        .arena = arena,
        .channel = channel,
        .cluster = cluster,
        .options = options,
        .selects_queue = selects_queue,
        .draft = {.scheduler = &scheduler_slurm,
                  .cluster = cluster->name,
                  .user = cluster->user,
                  .account = text_or(options->project, cluster->default_account)},
    };
    bool found = options->partition ? draft_around_named(&drafter, options->partition)
                                    : draft_around_best(&drafter);
    if (found)
        note_choices(&drafter);
    FOR_EACH (const char *, omission, drafter.omissions)
        add_note(channel->findings, NULL, RULE_LEFT_OUT, NULL, "%s", *omission);
    if (!found)
        refuse(channel->findings, NULL, RULE_NO_USABLE_QUEUE,
               "if the site requires jobs to name an account, a feature or a QOS, give `project`, "
               "`constraint` or `queues_from`",
               "no queue of the cluster '%s' takes a job from %s", cluster->name, cluster->user);
    return drafter.draft;
}
