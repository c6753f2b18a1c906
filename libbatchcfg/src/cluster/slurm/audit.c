/* Compares a queue's limits, a machine's node and each test job with what the cluster allows. */
#include "cluster/slurm/audit.h"

#include "cluster/slurm/limits.h"

/* ---- What a job takes of the nodes ---- */

/* The most that any of a job's nodes offers. */
struct capacity {
    long cpus;
    long cores;
    long gpus;
};

static long usable_cpus(const struct node_set *nodes, const struct partition *partition)
{
    return least(node_cpus(nodes), partition->cpus_per_node);
}

static struct capacity capacity_of(const struct destination *destination)
{
    struct capacity most = {0};
    FOR_EACH (const struct node_set *const, nodes, destination->nodes) {
        long cpus = usable_cpus(*nodes, destination->route.partition);
        most.cpus = greatest(most.cpus, cpus);
        most.cores = greatest(most.cores, cpus / (*nodes)->threads);
        most.gpus = greatest(most.gpus, node_gpus(*nodes, NULL));
    }
    return most;
}

/* The job on one kind of node, and what it is allowed there. */
struct fit {
    struct footprint footprint;
    struct allowance allowance;
};

typedef struct {
    struct fit *items;
    size_t count; /* at least 1 */
} fit_list;

/* One for each kind of node that it may get, or else one with no node. Nodes that are too small do
 * not count, unless all are: that is a finding of its own. `count` is set to their number. */
static fit_list fits_of(struct arena *arena, const struct cluster *cluster,
                        const struct test_job *test_job, const struct destination *destination,
                        long *count)
{
    const struct partition *partition = destination->route.partition;
    node_set_list sets = {0};
    *count = 0;
    FOR_EACH (const struct node_set *const, nodes, destination->nodes)
        if (usable_cpus(*nodes, partition) >= test_job->tasks_per_node) {
            LIST_PUSH(arena, sets, *nodes);
            *count += (*nodes)->count;
        }
    if (sets.count == 0) {
        LIST_PUSH(arena, sets, destination->nodes.count > 0 ? destination->nodes.items[0] : NULL);
        *count = partition->node_count;
    }
    fit_list fits = {NEW_ARRAY(arena, struct fit, sets.count), sets.count};
    for (size_t i = 0; i < sets.count; i++) {
        struct footprint job = {partition, sets.items[i], &test_job->uses, .nodes = test_job->nodes,
                                .cpus = destination->cpus};
        job = footprint_of(arena, cluster, job);
        fits.items[i] =
            (struct fit){job, route_allowance(arena, cluster, &destination->route, &job)};
    }
    return fits;
}

static const char *nodes_text(struct arena *arena, long count)
{
    return text_count(arena, count, "node");
}

/* ---- The queue's limits ---- */

static const char *most_nodes_text(struct arena *arena, struct bound bound)
{
    return bound_text(arena, bound, "allows", nodes_text(arena, bound.value));
}

static const char *all_nodes_text(struct arena *arena, const struct partition *partition,
                                  long count)
{
    return text_format(arena, "the partition '%s' has %s for it", partition->name,
                       nodes_text(arena, count));
}

static const char *most_time_text(struct arena *arena, struct bound bound)
{
    return bound.source ? bound_text(arena, bound, "allows", duration_text(arena, bound.value))
                        : "the cluster has no limit";
}

static const char *least_nodes_text(struct arena *arena, struct bound bound)
{
    return bound.source ? bound_text(arena, bound, "needs at least", nodes_text(arena, bound.value))
                        : "the cluster has no minimum";
}

struct limit_comparison {
    const char *attribute;
    const char *stated; /* NULL if the queue lacks the attribute */
    const char *actual; /* the cluster's value, as the attribute would have it */
    const char *fact;
    long excess; /* above 0 if the file lets through what the cluster does not */
};

static void report_limit(struct report *report, const struct queue *queue,
                         struct limit_comparison limit)
{
    struct arena *arena = report->findings->arena;
    const char *stated = limit.stated
                             ? text_format(arena, "%s=\"%s\"", limit.attribute, limit.stated)
                             : text_concat(arena, "no ", limit.attribute);
    if (limit.excess == 0)
        return;
    const char *subject = text_format(arena, "%s %d", limit.attribute, limit.excess > 0);
    if (!report_once(report, queue->at, subject)) /* another class of job has had it said */
        report->faults += limit.excess > 0;
    else if (limit.excess > 0)
        report_warning(report, queue->at, RULE_QUEUE_LIMIT,
                       text_format(arena, "write %s=\"%s\"", limit.attribute, limit.actual),
                       "the queue '%s' has %s, but %s", queue->name, stated, limit.fact);
    else
        report_note(report, queue->at, RULE_QUEUE_LIMIT, NULL,
                    "the queue '%s' has %s, which is stricter than need be: %s", queue->name,
                    stated, limit.fact);
}

static void compare_times(struct report *report, const struct queue *queue, struct bound most)
{
    struct arena *arena = report->findings->arena;
    const char *actual = most.source ? duration_text(arena, most.value) : NULL;
    const char *fact = most_time_text(arena, most);
    const struct duration *stated = &queue->max_time;
    report_limit(
        report, queue,
        (struct limit_comparison){"walltimemax", stated->form ? stated->text : NULL, actual, fact,
                                  (stated->form ? stated->seconds : UNLIMITED) - most.value});
    if (queue->default_time.form && queue->default_time.seconds > most.value)
        report_limit(
            report, queue,
            (struct limit_comparison){"walltimedef", queue->default_time.text, actual, fact, 1});
}

/* A size in a file's own unit, which is nodes or tasks. */
static struct limit_comparison size_comparison(struct arena *arena, const char *attribute,
                                               long stated, long actual, const char *fact)
{
    return (struct limit_comparison){
        attribute, stated == NO_LIMIT ? NULL : integer_text(arena, stated),
        integer_text(arena, actual), fact, stated == NO_LIMIT ? 1 : stated - actual};
}

/* A queue needs no nodemax if the only limit is the number of nodes that exist. */
static void compare_most_nodes(struct report *report, const struct queue *queue,
                               const struct fit *fit, long count, long tasks_per_node)
{
    struct arena *arena = report->findings->arena;
    struct bound bound = fit->allowance.most_nodes;
    long most = least(bound.value, count);
    const char *fact = count < bound.value ? all_nodes_text(arena, fit->footprint.partition, count)
                                           : most_nodes_text(arena, bound);
    if (queue->nodes.max == NO_LIMIT && queue->tasks.max != NO_LIMIT)
        report_limit(
            report, queue,
            size_comparison(arena, "jobmax", queue->tasks.max, most * tasks_per_node, fact));
    else if (queue->nodes.max != NO_LIMIT || count >= bound.value)
        report_limit(report, queue,
                     size_comparison(arena, "nodemax", queue->nodes.max, most, fact));
}

static void compare_least_nodes(struct report *report, const struct queue *queue,
                                struct bound bound, long tasks_per_node)
{
    struct arena *arena = report->findings->arena;
    long stated =
        greatest(queue->nodes.min, divide_up(greatest(queue->tasks.min, 1), tasks_per_node));
    struct limit_comparison limit = size_comparison(arena, "nodemin", queue->nodes.min, bound.value,
                                                    least_nodes_text(arena, bound));
    limit.excess = greatest(bound.value, 1) - stated;
    if (limit.stated || limit.excess > 0)
        report_limit(report, queue, limit);
}

/* ---- The node's shape ---- */

static bool any_node_matches(const struct test_job *test_job, const struct destination *destination)
{
    FOR_EACH (const struct node_set *const, nodes, destination->nodes)
        if ((*nodes)->cores == test_job->max_tasks.value &&
            node_cpus(*nodes) == test_job->max_cpus.value)
            return true;
    return false;
}

static const char *shapes_of(struct arena *arena, const struct destination *destination)
{
    string_list shapes = {0};
    FOR_EACH (const struct node_set *const, nodes, destination->nodes)
        strings_add_new(arena, &shapes, shape_text(arena, *nodes));
    const char *text = strings_join(arena, &shapes, ", or ");
    long cap = destination->route.partition->cpus_per_node;
    return cap == UNLIMITED ? text
                            : text_format(arena, "%s, of which a job may use %ld CPUs", text, cap);
}

/* A value above `most` makes a job fail, and one of `usual` fills the node. A difference is
 * reported once, and not for each partition and class of job. */
static void compare_figure(struct report *report, const struct destination *destination,
                           struct figure figure, long usual, long most)
{
    struct arena *arena = report->findings->arena;
    bool too_many = figure.value > most;
    if (figure.value == 0 || figure.value == usual ||
        !report_once(report, figure.at, text_format(arena, "%s %d", figure.name, too_many)))
        return;
    report_add(report, too_many ? BATCHCFG_WARNING : BATCHCFG_NOTE, figure.at, RULE_NODE_SHAPE,
               text_format(arena, "the cluster's value is %ld", usual),
               "%s is %ld, %s the nodes of the partition '%s' have %s", figure.name, figure.value,
               too_many ? "but" : "and", destination->route.partition->name,
               shapes_of(arena, destination));
}

static void compare_gpus(struct report *report, const struct test_job *test_job,
                         const struct destination *destination, long most)
{
    struct gpu_need wanted = gpus_needed(report->findings->arena, &test_job->uses);
    const struct use *per_node = uses_find(&test_job->uses, "--gpus-per-node");
    if (wanted.gpus.count == 0)
        return;
    compare_figure(report, destination, test_job->max_gpus, most, most);
    if (test_job->max_gpus.value == 0 && wanted.gpus.count == 1 && per_node && per_node->given->at)
        compare_figure(
            report, destination,
            (struct figure){"--gpus-per-node", wanted.gpus.items[0].count, per_node->given->at},
            most, most);
}

static void compare_shape(struct report *report, const struct test_job *test_job,
                          const struct destination *destination)
{
    struct capacity most = capacity_of(destination);
    long queue_tasks = test_job->queue ? test_job->queue->tasks.max : NO_LIMIT;
    if (destination->nodes.count == 0 ||
        (queue_tasks != NO_LIMIT && queue_tasks < test_job->max_tasks.value))
        return; /* such a queue is for parts of a node, which may be of another kind */
    if (!any_node_matches(test_job, destination) || test_job->max_cpus.value > most.cpus) {
        compare_figure(report, destination, test_job->max_cpus, most.cpus, most.cpus);
        compare_figure(report, destination, test_job->max_tasks, most.cores, most.cpus);
    }
    compare_gpus(report, test_job, destination, most.gpus);
}

/* A limit on minutes bounds nodes times walltime, which a queue's attributes cannot express. */
static void compare_minutes(struct report *report, const struct queue *queue, const struct fit *fit,
                            long count)
{
    struct bound scaled = fit->allowance.scaled_seconds;
    long most_nodes = least(fit->allowance.most_nodes.value, count);
    if (scaled.source && capped_product(scaled.value, fit->footprint.nodes) <
                             capped_product(fit->allowance.most_seconds.value, most_nodes))
        report_note(report, queue->at, RULE_QUEUE_LIMIT, NULL,
                    "a job that is both large and long will not run in the queue '%s': the %s "
                    "has %s",
                    queue->name, scaled.source, scaled.limit);
}

void audit_machine(struct report *report, const struct cluster *cluster,
                   const struct test_job *test_job, const struct destination *destination)
{
    const struct queue *queue = destination->has_unknown_qos ? NULL : test_job->queue;
    long tasks = greatest(test_job->max_tasks.value, 1);
    long count;
    fit_list fits = fits_of(report->findings->arena, cluster, test_job, destination, &count);
    const struct fit *fit = fits.items;
    for (const struct fit *other = fit; other < fits.items + fits.count; other++)
        if (other->allowance.most_nodes.value > fit->allowance.most_nodes.value)
            fit = other;
    const struct allowance *allowance = &fit->allowance;
    if (!test_job->is_sized)
        compare_shape(report, test_job, destination);
    if (!queue || allowance->most_nodes.value == 0 || allowance->most_seconds.value == 0)
        return; /* no attribute would mend a limit that lets no job through */
    if (!test_job->is_sized || !allowance->scaled_seconds.source)
        compare_times(report, queue, allowance->most_seconds);
    if (!test_job->is_sized && !queue->jobname) { /* CIME ignores the sizes of a queue with one */
        compare_most_nodes(report, queue, fit, count, tasks);
        compare_least_nodes(report, queue, allowance->least_nodes, tasks);
        compare_minutes(report, queue, fit, count);
    }
}

/* ---- One job ---- */

/* Unless a job asks for CPUs for its threads, Slurm gives it any node that holds its tasks. */
static void warn_of_small_nodes(struct report *report, const struct test_job *test_job,
                                const struct destination *destination)
{
    const struct partition *partition = destination->route.partition;
    long needed = test_job->tasks_per_node * test_job->threads;
    if (uses_find(&test_job->uses, "--cpus-per-task"))
        return;
    FOR_EACH (const struct node_set *const, nodes, destination->nodes) {
        long cpus = usable_cpus(*nodes, partition);
        if (cpus >= test_job->tasks_per_node && cpus < needed)
            report_warning(report, test_job->at, RULE_NODE_SHAPE,
                           "ask for nodes that are large enough, with --constraint",
                           "%s puts %ld threads on a node, but the partition '%s' may give it "
                           "nodes with %ld CPUs",
                           test_job->job, needed, partition->name, cpus);
    }
}

/* A default is often a little below a node's memory, to leave room for the system. */
static void warn_of_memory(struct report *report, const struct test_job *test_job,
                           const struct fit *fit)
{
    struct arena *arena = report->findings->arena;
    const struct footprint *job = &fit->footprint;
    long each = job->memory / job->nodes;
    if (!job->node || job->memory == UNKNOWN || test_job->is_sized ||
        uses_find(job->uses, MEMORY_KEYS) ||
        (!job->is_whole && test_job->tasks_per_node * test_job->threads < job->node->cores))
        return;
    struct memory_offer offer = memory_offer(arena, job, &fit->allowance);
    if (each < offer.megabytes - offer.megabytes / 10)
        report_warning(report, test_job->at, RULE_NODE_SHAPE,
                       text_concat(arena, "add the directive ", offer.option),
                       "%s takes whole nodes in the queue '%s', but gets only %ld MB of the %ld MB "
                       "that it could have of each",
                       test_job->job, test_job->queue_name, each, offer.megabytes);
}

/* The shortest time that the job will settle for, in Slurm's whole minutes. It is 0 if Slurm is to
 * choose one that fits, and UNLIMITED if the job asks for that. */
static long seconds_asked(struct arena *arena, const struct footprint *job)
{
    const char *text =
        text_or(uses_value(job->uses, "--time-min"), uses_value(job->uses, "--time"));
    long seconds = text ? slurm_seconds(arena, text) : job->partition->default_seconds;
    if (seconds == 0 || seconds == UNLIMITED)
        return text ? UNLIMITED : 0;
    return divide_up(seconds, MINUTE) * MINUTE;
}

/* The limit that the job is beyond, in words, or NULL. */
static const char *excess_of(struct arena *arena, const struct fit *fit, long count)
{
    const struct allowance *allowance = &fit->allowance;
    long nodes = fit->footprint.nodes;
    long seconds = seconds_asked(arena, &fit->footprint);
    struct bound time = allowance->seconds_left.value < allowance->most_seconds.value
                            ? allowance->seconds_left
                            : allowance->most_seconds;
    const char *fact =
        nodes > allowance->most_nodes.value ? most_nodes_text(arena, allowance->most_nodes)
        : nodes > count                     ? all_nodes_text(arena, fit->footprint.partition, count)
        : nodes < allowance->least_nodes.value ? least_nodes_text(arena, allowance->least_nodes)
                                               : NULL;
    if (fact)
        return text_format(arena, "it asks for %s, and %s", nodes_text(arena, nodes), fact);
    if (greatest(seconds, 1) <= time.value)
        return NULL;
    return text_format(arena, "it asks for %s, and %s",
                       seconds == UNLIMITED ? "unlimited time" : duration_text(arena, seconds),
                       most_time_text(arena, time));
}

static void note_doubt(struct report *report, struct prospect *prospect, const char *doubt)
{
    report_note(report, NULL, RULE_UNCHECKED, NULL, "a limit is not checked: %s", doubt);
    prospect->is_doubtful = true;
}

struct prospect audit_job(struct report *report, const struct cluster *cluster,
                          const struct test_job *test_job, const struct destination *destination)
{
    struct arena *arena = report->findings->arena;
    const char *partition = destination->route.partition->name;
    struct prospect prospect = {.is_doubtful =
                                    destination->has_unknown_qos ||
                                    (cluster->database_fault && cluster->enforces_accounts)};
    long count;
    fit_list fits = fits_of(arena, cluster, test_job, destination, &count);
    const struct fit *poorest = fits.items;
    size_t held = 0;
    for (const struct fit *fit = fits.items; fit < fits.items + fits.count; fit++) {
        const char *excess = destination->has_unknown_qos ? NULL : excess_of(arena, fit, count);
        held += excess != NULL;
        prospect.excess = text_or(prospect.excess, excess);
        FOR_EACH (const char *const, doubt, fit->allowance.doubts)
            note_doubt(report, &prospect, *doubt);
        poorest = fit->footprint.memory < poorest->footprint.memory ? fit : poorest;
    }
    if (held > 0 && held < fits.count) {
        note_doubt(report, &prospect,
                   text_format(arena, "on some nodes of the partition '%s', %s", partition,
                               prospect.excess));
        prospect.excess = NULL;
    }
    long cpus = capacity_of(destination).cpus;
    if (cpus > 0 && test_job->tasks_per_node > cpus)
        prospect.excess = text_format(
            arena, "it puts %ld tasks on a node, and those of the partition '%s' have %s",
            test_job->tasks_per_node, partition, shapes_of(arena, destination));
    prospect.is_too_wide =
        !prospect.excess && poorest->footprint.nodes > destination->route.partition->most_nodes;
    warn_of_small_nodes(report, test_job, destination);
    warn_of_memory(report, test_job, poorest);
    prospect.memory = greatest(poorest->footprint.memory, 0) / poorest->footprint.nodes;
    if (prospect.memory > 0 && poorest->footprint.node)
        prospect.node_memory = poorest->footprint.node->memory;
    return prospect;
}

/* ---- What the cluster offers and no queue uses ---- */

static bool would_suit(struct arena *arena, const struct cluster *cluster,
                       const struct destination *home, const struct partition *partition)
{
    struct route route = {partition, home->route.qos, home->route.account};
    if (partition->hidden || partition->needs_reservation ||
        partition_exclusion(arena, cluster, partition) || route_obstacle(arena, cluster, &route))
        return false;
    node_set_list sets = cluster_nodes(arena, cluster, partition);
    FOR_EACH (const struct node_set *const, ours, home->nodes)
        FOR_EACH (const struct node_set *, theirs, sets)
            if (same_shape(*ours, *theirs) && partition->cpus_per_node >= node_cpus(*ours))
                return true;
    return false;
}

static string_list spare_partitions(struct arena *arena, const struct cluster *cluster,
                                    const struct destination *home, const string_list *used)
{
    string_list names = {0};
    FOR_EACH (const struct partition, partition, cluster->partitions)
        if (!strings_contain(used, partition->name) && would_suit(arena, cluster, home, partition))
            LIST_PUSH(arena, names, partition->name);
    return names;
}

static string_list spare_qoses(struct arena *arena, const struct cluster *cluster,
                               const struct destination *home)
{
    string_list names = {0};
    FOR_EACH (const struct qos, qos, cluster->qoses)
        if (!route_obstacle(arena, cluster,
                            &(struct route){home->route.partition, qos->name, home->route.account}))
            LIST_PUSH(arena, names, qos->name);
    return names;
}

static void note_default(struct report *report, const struct cluster *cluster,
                         const struct batch *batch, const struct destination *home)
{
    const struct partition *usual = cluster_partition(cluster, NULL);
    if (usual && usual != home->route.partition && batch_queue(batch, usual->name))
        report_note(report, batch->default_queue->at, RULE_UNLISTED_QUEUE, NULL,
                    "the default queue is '%s', and the cluster's default partition is '%s'",
                    batch->default_queue->name, usual->name);
}

void note_omissions(struct report *report, const struct cluster *cluster, const struct batch *batch,
                    const struct destination *home, const string_list *used)
{
    struct arena *arena = report->findings->arena;
    bool by_qos = text_equal(home->route.qos, batch->default_queue->name);
    string_list spare =
        by_qos ? spare_qoses(arena, cluster, home) : spare_partitions(arena, cluster, home, used);
    FOR_EACH (const char *, name, spare)
        if (!batch_queue(batch, *name))
            report_note(report, batch_place(batch, QUEUES), RULE_UNLISTED_QUEUE, NULL,
                        "the cluster also has the %s '%s', which no queue uses",
                        by_qos ? "QOS" : "partition", *name);
    if (!by_qos)
        note_default(report, cluster, batch, home);
}
