/* Follows a test job to its partition, QOS and nodes, and reports what is missing or closed. */
#include "cluster/slurm/destination.h"

#include "base/suggest.h"
#include "cluster/slurm/footprint.h"

/* One test job on its way to a partition and its nodes. */
struct routing {
    struct arena *arena;
    struct report *report;
    const struct cluster *cluster;
    const struct test_job *test_job;
    const struct forecast *forecast; /* NULL unless sbatch has accepted the job */
};

static const char *asked(const struct routing *routing, const char *key)
{
    const char *value = uses_value(&routing->test_job->uses, key);
    return text_is_blank(value) ? NULL : value;
}

/* A name that is the queue's own is blamed on the queue, and not on the line that passes it on. */
static const struct place *place_of(const struct routing *routing, const char *key)
{
    const struct test_job *test_job = routing->test_job;
    const struct use *use = uses_find(&test_job->uses, key);
    return use && use->given->at && !text_equal(use->option->value, test_job->queue_name)
               ? use->given->at
               : test_job->at;
}

static const char *names_or_none(struct arena *arena, const string_list *names)
{
    return names->count > 0 ? strings_join(arena, names, ", ") : "none";
}

static void report_missing(const struct routing *routing, const char *key, const char *what,
                           const char *name, string_list names)
{
    const char *near = nearest_name(name, &names);
    report_error(routing->report, place_of(routing, key), RULE_MISSING_QUEUE,
                 near ? did_you_mean(routing->arena, near) : NULL,
                 "the cluster has no %s '%s'; it has %s", what, name,
                 names_or_none(routing->arena, &names));
}

/* ---- The partition and the QOS ---- */

/* Of several partitions, the one with the longest time stands for all. */
static const struct partition *asked_partition(const struct routing *routing)
{
    const char *list = asked(routing, "--partition");
    const struct partition *best = list ? NULL : cluster_partition(routing->cluster, NULL);
    string_list names = strings_split(routing->arena, text_or(list, ""), ",", false);
    FOR_EACH (const char *, name, names) {
        const struct partition *partition = cluster_partition(routing->cluster, *name);
        if (!partition && !routing->forecast)
            report_missing(routing, "--partition", "partition", *name,
                           cluster_partition_names(routing->arena, routing->cluster));
        if (partition && (!best || partition->most_seconds > best->most_seconds))
            best = partition;
    }
    return best;
}

/* A queue's name may instead be a QOS, or a label for directives that name the partition. */
static const char *meant_partitions(const struct routing *routing)
{
    const char *queue = routing->test_job->queue_name;
    const char *named = asked(routing, "--partition");
    bool is_label = named && !cluster_partition(routing->cluster, queue);
    return !*queue || is_label || text_equal(queue, asked(routing, "--qos")) ? named : queue;
}

static void report_landing(const struct routing *routing, const char *meant, const char *landing)
{
    const struct test_job *test_job = routing->test_job;
    bool is_passed = text_equal(meant, asked(routing, "--partition"));
    if (report_once(routing->report, test_job->at, landing))
        report_warning(routing->report, test_job->at, RULE_OTHER_PARTITION,
                       text_format(routing->arena, "%s; to see the job, run: %s",
                                   is_passed ? "the cluster sends it there"
                                             : "sbatch is not told the queue's name",
                                   test_job->command),
                       "a job for the queue '%s' would land in the partition '%s', and not in '%s'",
                       test_job->queue_name, landing, meant);
}

static const struct partition *find_partition(const struct routing *routing)
{
    const struct partition *partition = asked_partition(routing);
    const char *landing = routing->forecast ? routing->forecast->partition : NULL;
    const char *meant = meant_partitions(routing);
    if (!landing || (partition && words_hold(asked(routing, "--partition"), landing) &&
                     words_hold(meant, landing)))
        return partition;
    if (!meant || words_hold(meant, landing))
        return cluster_partition(routing->cluster, landing);
    report_landing(routing, meant, landing);
    return NULL;
}

static bool qos_exists(const struct routing *routing)
{
    const struct cluster *cluster = routing->cluster;
    const char *qos = asked(routing, "--qos");
    if (!qos || cluster_qos(cluster, qos))
        return true;
    bool is_missing = cluster->knows_accounts && !routing->forecast;
    if (is_missing)
        report_missing(routing, "--qos", "QOS", qos, cluster_qos_names(routing->arena, cluster));
    else if (cluster->knows_accounts)
        report_note(routing->report, place_of(routing, "--qos"), RULE_UNCHECKED, NULL,
                    "the limits of the QOS '%s' are not checked: Slurm takes the name, but does "
                    "not list it",
                    qos);
    else if (!cluster->has_database)
        report_note(
            routing->report, NULL, RULE_UNCHECKED, NULL,
            "no QOS is checked: the cluster has no accounting database, so sbatch takes any");
    return !is_missing;
}

static const char *obstacle_of(const struct routing *routing, const struct route *route)
{
    const char *obstacle = route_obstacle(routing->arena, routing->cluster, route);
    if (!obstacle && route->partition->needs_reservation && !asked(routing, "--reservation"))
        return "needs a reservation";
    if (!obstacle && !routing->forecast && !text_equal(routing->cluster->user, "root"))
        return partition_exclusion(routing->arena, routing->cluster, route->partition);
    return obstacle;
}

static bool is_closed(const struct routing *routing, const struct route *route)
{
    const char *obstacle = obstacle_of(routing, route);
    if (obstacle)
        report_warning(routing->report, routing->test_job->at, RULE_CLOSED_QUEUE,
                       "if that is as it should be, name the queue in `skip_queues`",
                       "jobs in the queue '%s' cannot start: the partition '%s' %s",
                       routing->test_job->queue_name, route->partition->name, obstacle);
    return obstacle != NULL;
}

/* ---- The nodes ---- */

static string_list features_of(struct arena *arena, const node_set_list *sets)
{
    string_list features = {0};
    FOR_EACH (const struct node_set *const, nodes, *sets)
        FOR_EACH (const char *const, feature, (*nodes)->features)
            strings_add_new(arena, &features, *feature);
    return features;
}

static node_set_list with_features(const struct routing *routing, const struct partition *partition,
                                   const node_set_list *sets)
{
    const char *constraint = asked(routing, "--constraint");
    node_set_list kept = {0};
    FOR_EACH (const struct node_set *const, nodes, *sets)
        if (constraint_admits(routing->arena, constraint, &(*nodes)->features))
            LIST_PUSH(routing->arena, kept, *nodes);
    if (kept.count > 0 || routing->forecast)
        return kept.count > 0 ? kept : *sets;
    string_list features = features_of(routing->arena, sets);
    report_error(routing->report, place_of(routing, "--constraint"), RULE_MISSING_FEATURE, NULL,
                 "no node of the partition '%s' has '%s'; their features are: %s", partition->name,
                 constraint, names_or_none(routing->arena, &features));
    return kept;
}

static const char *gpus_text(struct arena *arena, const gpu_list *list)
{
    string_list parts = {0};
    FOR_EACH (const struct gpus, gpus, *list)
        LIST_PUSH(arena, parts,
                  text_format(arena, "gpu:%s%s%ld", text_or(gpus->type, ""), gpus->type ? ":" : "",
                              gpus->count));
    return parts.count > 0 ? strings_join(arena, &parts, ",") : "no GPU";
}

static bool has_gpus(const struct node_set *nodes, const gpu_list *wanted)
{
    FOR_EACH (const struct gpus, gpus, *wanted)
        if (node_gpus(nodes, gpus->type) < gpus->count)
            return false;
    return true;
}

static node_set_list with_gpus(const struct routing *routing, const struct partition *partition,
                               const node_set_list *sets)
{
    struct arena *arena = routing->arena;
    struct gpu_need wanted = gpus_needed(arena, &routing->test_job->uses);
    node_set_list kept = {0};
    string_list offers = {0};
    FOR_EACH (const struct node_set *const, nodes, *sets) {
        if (has_gpus(*nodes, &wanted.gpus))
            LIST_PUSH(arena, kept, *nodes);
        strings_add_new(arena, &offers, gpus_text(arena, &(*nodes)->gpus));
    }
    if (kept.count > 0 || sets->count == 0 || routing->forecast)
        return kept.count > 0 ? kept : *sets;
    report_error(routing->report, wanted.at ? wanted.at : routing->test_job->at, RULE_MISSING_GPU,
                 NULL, "the job needs %s on each node, and those of the partition '%s' have %s",
                 gpus_text(arena, &wanted.gpus), partition->name,
                 strings_join(arena, &offers, " or "));
    return kept;
}

/* Returns false if it is certain that no node can take the job. */
static bool find_nodes(const struct routing *routing, struct destination *destination)
{
    const struct partition *partition = destination->route.partition;
    node_set_list sets = cluster_nodes(routing->arena, routing->cluster, partition);
    long unseen = partition->node_count;
    FOR_EACH (const struct node_set *, nodes, sets)
        unseen -= (*nodes)->count;
    if (unseen > 0) {
        report_note(routing->report, NULL, RULE_UNCHECKED, NULL,
                    "the nodes of the partition '%s' are not checked: Slurm does not show %ld of "
                    "them",
                    partition->name, unseen);
        return true;
    }
    if (sets.count == 0) {
        report_error(routing->report, routing->test_job->at, RULE_CLOSED_QUEUE, NULL,
                     "the partition '%s' has no nodes", partition->name);
        return false;
    }
    sets = with_features(routing, partition, &sets);
    destination->nodes = with_gpus(routing, partition, &sets);
    return destination->nodes.count > 0;
}

static bool is_elsewhere(const struct routing *routing)
{
    const char *clusters = asked(routing, "--clusters");
    if (!clusters || text_equal(clusters, routing->cluster->name))
        return false;
    report_note(routing->report, place_of(routing, "--clusters"), RULE_UNCHECKED, NULL,
                "limits and nodes are not checked for jobs that go to the cluster '%s'", clusters);
    return true;
}

struct destination find_destination(struct report *report, const struct cluster *cluster,
                                    const struct test_job *test_job, const struct ruling *ruling)
{
    struct routing routing = {report->findings->arena, report, cluster, test_job,
                              ruling && ruling->forecast.start ? &ruling->forecast : NULL};
    bool is_hidden = cluster->partitions.count == 0 && cluster->refusal;
    if (is_hidden)
        report_note(report, NULL, RULE_UNCHECKED, NULL,
                    "limits are not checked: Slurm does not show its partitions");
    if (is_hidden || is_elsewhere(&routing))
        return (struct destination){0};
    struct destination destination = {.route = {find_partition(&routing), asked(&routing, "--qos"),
                                                asked(&routing, "--account")}};
    if (!qos_exists(&routing) || !destination.route.partition ||
        !find_nodes(&routing, &destination))
        return (struct destination){0};
    destination.has_unknown_qos = cluster->has_database && destination.route.qos &&
                                  !cluster_qos(cluster, destination.route.qos);
    destination.cpus = routing.forecast ? routing.forecast->cpus : 0;
    destination.is_closed = is_closed(&routing, &destination.route);
    return destination;
}
