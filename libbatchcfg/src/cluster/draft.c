/* Chooses the partition and the queues of a new port, and tries each queue with sbatch. */
#include "cluster/draft.h"

#include "base/scalar.h"
#include "base/shell.h"
#include "base/suggest.h"
#include "cluster/kind.h"
#include "cluster/slurm/sbatch.h"

#include <stdlib.h>

struct port_drafter {
    struct arena *arena;
    const struct slurm *slurm;
    const struct cluster *cluster;
    const batchcfg_init_options *options;
    bool selects_queue;

    const struct partition *home; /* whose nodes the port is for */
    struct kind kind;
    long *counts; /* of its nodes, for each partition */
    struct draft draft;
    string_list omissions; /* what is left out, and why */
};

/* ---- One queue ---- */

static long nodes_in(const struct port_drafter *drafter, const struct partition *partition)
{
    return drafter->counts[partition - drafter->cluster->partitions.items];
}

static const char *partition_obstacle(const struct port_drafter *drafter,
                                      const struct partition *partition)
{
    if (partition->hidden && !partition->is_default &&
        !text_equal(partition->name, drafter->options->partition))
        return "is hidden";
    if (partition->needs_reservation)
        return "needs a reservation";
    if (nodes_in(drafter, partition) == 0)
        return partition->node_count > 0 ? "has another kind of node" : "has no nodes";
    if (partition->cpus_per_node < node_cpus(drafter->kind.node))
        return text_format(drafter->arena, "gives a job only %ld of a node's %ld CPUs",
                           partition->cpus_per_node, node_cpus(drafter->kind.node));
    return partition_exclusion(drafter->arena, drafter->cluster, partition);
}

static struct allowance allowance_of(const struct port_drafter *drafter, const struct route *route)
{
    const struct node_set *node = drafter->kind.node;
    long count = nodes_in(drafter, route->partition);
    return route_allowance(drafter->arena, drafter->cluster, route,
                           (struct footprint){node_cpus(node), node_gpus(node, NULL), count});
}

static struct draft_queue queue_of(const struct port_drafter *drafter, const char *name,
                                   const struct partition *partition, const char *qos)
{
    struct route route = {partition, qos, drafter->draft.account};
    return (struct draft_queue){
        .name = name, .route = route, .allowance = allowance_of(drafter, &route)};
}

static const char *limits_obstacle(const struct allowance *allowance)
{
    bool is_met = allowance->most_seconds.value > 0 &&
                  allowance->most_nodes.value >= greatest(allowance->least_nodes.value, 1);
    return is_met ? NULL : "has limits that no job on whole nodes of this kind meets";
}

static const char *queue_obstacle(const struct port_drafter *drafter,
                                  const struct draft_queue *queue)
{
    const char *obstacle = text_or(partition_obstacle(drafter, queue->route.partition),
                                   route_obstacle(drafter->arena, drafter->cluster, &queue->route));
    if (obstacle)
        return obstacle;
    if (!shell_is_plain(queue->name))
        return "has a name that CIME's shell would misread";
    return limits_obstacle(&queue->allowance);
}

/* The smallest job that the port would send to the queue. */
static struct proposal proposal_for(const struct port_drafter *drafter,
                                    const struct draft_queue *queue, long seconds)
{
    struct arena *arena = drafter->arena;
    const struct draft *draft = &drafter->draft;
    string_list words = strings_split(
        arena,
        text_format(arena, "--exclusive --nodes=%ld --ntasks-per-node=%ld --time=%s --%s=%s",
                    greatest(queue->allowance.least_nodes.value, 1), draft->node->cores,
                    duration_text(arena, seconds == UNLIMITED ? HOUR : seconds),
                    draft->by_qos ? "qos" : "partition", queue->name),
        " ", false);
    FOR_EACH (const char *const, request, draft->requests)
        LIST_PUSH(arena, words, *request);
    if (queue->option)
        LIST_PUSH(arena, words, queue->option);
    if (draft->account)
        LIST_PUSH(arena, words, text_concat(arena, "--account=", draft->account));
    return (struct proposal){.arguments = words};
}

/* A site's submit filter may refuse what its settings allow, or choose the partition for a QOS. */
static const char *try_queue(const struct port_drafter *drafter, struct draft_queue *queue,
                             long seconds)
{
    struct proposal proposal = proposal_for(drafter, queue, seconds);
    struct ruling ruling = sbatch_test(drafter->arena, drafter->slurm, &proposal);
    if (reply_is_breakdown(ruling.reply))
        slurm_give_up(drafter->slurm, "sbatch", ruling.reply);
    if (!ruling.forecast.start)
        return text_format(drafter->arena, "refuses a test job (%s)", ruling.reply.words);
    const char *landing = text_or(ruling.forecast.partition, queue->route.partition->name);
    const struct partition *partition = cluster_partition(drafter->cluster, landing);
    if (partition == queue->route.partition)
        return NULL;
    if (!drafter->draft.by_qos || !partition)
        return text_format(drafter->arena, "sends its jobs on to the partition '%s'", landing);
    queue->route.partition = partition;
    queue->allowance = allowance_of(drafter, &queue->route);
    return limits_obstacle(&queue->allowance);
}

static void omit(struct port_drafter *drafter, const char *what, const char *name,
                 const char *reason)
{
    strings_add_new(
        drafter->arena, &drafter->omissions,
        text_format(drafter->arena, "the %s '%s' is left out: it %s", what, name, reason));
}

/* Says whether the queue is taken. */
static bool take_queue(struct port_drafter *drafter, struct draft_queue queue)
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
        LIST_PUSH(drafter->arena, drafter->draft.queues, queue);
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
static draft_queue_list qos_queues(const struct port_drafter *drafter,
                                   const struct partition *partition)
{
    draft_queue_list queues = {0};
    string_list names = users_qoses(drafter, partition);
    FOR_EACH (const char *, name, names) {
        struct draft_queue queue = queue_of(drafter, *name, partition, *name);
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
    draft_queue_list queues = qos_queues(drafter, partition);
    FOR_EACH (const struct draft_queue, queue, queues)
        if (!qos || text_equal(queue->name, partition->name))
            qos = queue->name;
    return qos;
}

static struct draft_queue partition_queue(const struct port_drafter *drafter,
                                          const struct partition *partition)
{
    const char *qos = needed_qos(drafter, drafter->selects_queue ? partition : drafter->home);
    struct draft_queue queue = queue_of(drafter, partition->name, partition, qos);
    queue.option = qos ? text_concat(drafter->arena, "--qos=", qos) : NULL;
    return queue;
}

/* How many different sets of limits the usable queues offer. */
static size_t variety(const struct port_drafter *drafter, const draft_queue_list *queues)
{
    string_list offers = {0};
    FOR_EACH (const struct draft_queue, queue, *queues) {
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
    draft_queue_list by_qos = qos_queues(drafter, drafter->home);
    draft_queue_list by_partition = {0};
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
static struct draft_queue qos_queue(const struct port_drafter *drafter, const char *name)
{
    struct draft_queue queue = queue_of(drafter, name, drafter->home, name);
    FOR_EACH (const struct partition, partition, drafter->cluster->partitions) {
        struct draft_queue other = queue_of(drafter, name, partition, name);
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
            (!text_equal(best->name, usual) &&
             queue->allowance.most_nodes.value > best->allowance.most_nodes.value))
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
    drafter->counts = NEW_ARRAY(drafter->arena, long, cluster->partitions.count);
    for (size_t i = 0; i < cluster->partitions.count; i++)
        drafter->counts[i] =
            kind_count(drafter->arena, cluster, &drafter->kind, &cluster->partitions.items[i]);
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
    draft->node = drafter->kind.node;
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
        refuse(drafter->slurm->findings, NULL, RULE_MISSING_QUEUE,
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

/* CIME takes the first queue that fits, and a shorter queue is as a rule the quicker. */
static int by_trial_order(const void *left, const void *right)
{
    const struct draft_queue *a = left;
    const struct draft_queue *b = right;
    int order = compare(b->is_default, a->is_default);
    order =
        order ? order : compare(a->allowance.most_seconds.value, b->allowance.most_seconds.value);
    order = order ? order : compare(a->allowance.most_nodes.value, b->allowance.most_nodes.value);
    return order ? order : strcmp(a->name, b->name);
}

static bool has_other_kinds(const struct port_drafter *drafter)
{
    FOR_EACH (struct node_set *const, nodes, drafter->cluster->node_sets)
        if (!same_shape(*nodes, drafter->kind.node))
            return true;
    return false;
}

static bool takes_one_node(const struct draft *draft)
{
    FOR_EACH (const struct draft_queue, queue, draft->queues)
        if (queue->allowance.least_nodes.value <= 1)
            return true;
    return false;
}

static void note_choices(const struct port_drafter *drafter)
{
    struct findings *findings = drafter->slurm->findings;
    if (has_other_kinds(drafter))
        add_note(findings, NULL, RULE_PORT_CHOICE,
                 "for another kind, give `partition` or `constraint`",
                 "the cluster has several kinds of node, and this port is for the kind in the "
                 "%spartition '%s', with %s",
                 drafter->home->is_default ? "default " : "", drafter->home->name,
                 shape_text(drafter->arena, drafter->kind.node));
    if (!drafter->kind.is_exact)
        add_note(findings, NULL, RULE_PORT_CHOICE, NULL,
                 "no feature tells these nodes from the others in their partitions, so a job may "
                 "be given any that are large enough");
    if (!takes_one_node(&drafter->draft))
        add_warning(findings, NULL, RULE_PORT_CHOICE, "add a queue for it by hand",
                    "no queue of these nodes takes a job of one node, such as case.st_archive");
    if (drafter->draft.by_qos && drafter->options->queues_from == BATCHCFG_FROM_EITHER)
        add_note(findings, NULL, RULE_PORT_CHOICE, "to have partitions instead, give `queues_from`",
                 "the queues are made from Slurm's QOS levels, since those set most of this "
                 "cluster's limits");
}

struct draft draft_port(struct arena *arena, const struct slurm *slurm,
                        const struct cluster *cluster, const batchcfg_init_options *options,
                        bool selects_queue)
{
    struct port_drafter drafter = {
        .arena = arena,
        .slurm = slurm,
        .cluster = cluster,
        .options = options,
        .selects_queue = selects_queue,
        .draft = {.cluster = cluster,
                  .account = text_or(options->project, cluster->default_account)},
    };
    bool found = options->partition ? draft_around_named(&drafter, options->partition)
                                    : draft_around_best(&drafter);
    if (found)
        note_choices(&drafter);
    FOR_EACH (const char *, omission, drafter.omissions)
        add_note(slurm->findings, NULL, RULE_LEFT_OUT, NULL, "%s", *omission);
    if (!found)
        refuse(slurm->findings, NULL, RULE_NO_USABLE_QUEUE,
               "if the site requires jobs to name an account, a feature or a QOS, give `project`, "
               "`constraint` or `queues_from`",
               "no queue of the cluster '%s' takes a job from %s", cluster->name, cluster->user);
    qsort(drafter.draft.queues.items, drafter.draft.queues.count, sizeof(struct draft_queue),
          by_trial_order);
    return drafter.draft;
}
