/* Applies Slurm's rules on who may use a partition, and on which limit takes precedence. */
#include "cluster/slurm/policy.h"

#include "base/scalar.h"

enum { DEEPEST_ACCOUNT = 64 };

static const struct association *association_of(const struct cluster *cluster,
                                                const struct route *route)
{
    return cluster_association(cluster, route->account, route->partition);
}

const char *route_qos(const struct cluster *cluster, const struct route *route)
{
    const struct association *association = association_of(cluster, route);
    if (route->qos || !association)
        return route->qos;
    if (association->default_qos)
        return association->default_qos;
    return association->qoses.count == 1 ? association->qoses.items[0] : "normal";
}

/* ---- Who may use a partition ---- */

/* One allowed name is enough, unless any of the names is denied. */
static bool gate_admits(const struct gate *gate, const string_list *names)
{
    bool allowed = gate->allowed.count == 0;
    FOR_EACH (const char *const, name, *names) {
        if (strings_contain(&gate->denied, *name))
            return false;
        allowed |= strings_contain(&gate->allowed, *name);
    }
    return allowed;
}

const char *partition_exclusion(struct arena *arena, const struct cluster *cluster,
                                const struct partition *partition)
{
    if (partition->root_only)
        return "is for root only";
    if (gate_admits(&partition->groups, &cluster->user_groups))
        return NULL;
    return text_concat(arena, "is only for members of ",
                       strings_join(arena, &partition->groups.allowed, ", "));
}

static string_list lineage(struct arena *arena, const struct cluster *cluster, const char *account)
{
    string_list accounts = {0};
    for (; account && accounts.count < DEEPEST_ACCOUNT;
         account = map_get(&cluster->parents, account))
        LIST_PUSH(arena, accounts, account);
    return accounts;
}

static const char *account_obstacle(struct arena *arena, const struct cluster *cluster,
                                    const struct route *route)
{
    const char *account = text_or(route->account, cluster->default_account);
    if (!account || !cluster->knows_accounts || !cluster->enforces_accounts)
        return NULL;
    if (!association_of(cluster, route))
        return text_format(arena, "is not open to %s under the account '%s'", cluster->user,
                           account);
    string_list accounts = lineage(arena, cluster, text_lower(arena, account));
    if (!gate_admits(&route->partition->accounts, &accounts))
        return text_format(arena, "does not admit the account '%s'", account);
    return NULL;
}

static const char *qos_obstacle(struct arena *arena, const struct cluster *cluster,
                                const struct route *route)
{
    const struct association *association = association_of(cluster, route);
    const struct qos *qos = cluster_qos(cluster, route_qos(cluster, route));
    if (!qos)
        return NULL;
    if (cluster->enforces_qos && association && !strings_contain(&association->qoses, qos->name))
        return text_format(arena, "is not open to %s with the QOS '%s'", cluster->user, qos->name);
    string_list names = strings_from(arena, (const char *[]){qos->name, NULL});
    if (!gate_admits(&route->partition->qoses, &names))
        return text_format(arena, "does not admit the QOS '%s'", qos->name);
    return NULL;
}

const char *route_obstacle(struct arena *arena, const struct cluster *cluster,
                           const struct route *route)
{
    if (!text_equal(route->partition->state, "UP"))
        return text_concat(arena, "is in the state ", route->partition->state);
    return text_or(account_obstacle(arena, cluster, route), qos_obstacle(arena, cluster, route));
}

/* ---- Limits ---- */

struct layer {
    const struct limits *limits;
    const char *source;
};

/* The accounting database's limits, in their order of precedence. */
typedef LIST(struct layer) layer_list;

static bool has_flag(const struct qos *qos, const char *flag)
{
    return qos && strings_contain(&qos->flags, flag);
}

static void add_qos(struct arena *arena, layer_list *layers, const struct qos *qos)
{
    if (qos)
        LIST_PUSH(arena, *layers,
                  (struct layer){&qos->limits, text_format(arena, "QOS '%s'", qos->name)});
}

static layer_list layers_of(struct arena *arena, const struct cluster *cluster,
                            const struct route *route, const struct qos *own)
{
    layer_list layers = {0};
    if (!cluster->enforces_limits)
        return layers;
    const struct qos *shared = cluster_qos(cluster, route->partition->qos);
    bool own_first = has_flag(own, "OverPartQOS");
    add_qos(arena, &layers, own_first ? own : shared);
    add_qos(arena, &layers, own_first ? shared : own);
    const struct association *association = association_of(cluster, route);
    if (association)
        LIST_PUSH(arena, layers,
                  (struct layer){&association->limits,
                                 text_format(arena, "account '%s'", association->account)});
    return layers;
}

/* The first layer that sets a limit decides it, even if a later one is stricter. */
static struct bound first_set(const layer_list *layers, enum measure measure)
{
    long unset = NO_LIMITS.of[measure];
    FOR_EACH (const struct layer, layer, *layers)
        if (layer->limits->of[measure] != unset)
            return (struct bound){.value = layer->limits->of[measure], .source = layer->source};
    return (struct bound){.value = unset};
}

static void cap(struct bound *bound, long value, const char *source)
{
    if (value < bound->value)
        *bound = (struct bound){.value = value, .source = source};
}

static void lift(struct bound *bound, long value, const char *source)
{
    if (value > bound->value)
        *bound = (struct bound){.value = value, .source = source};
}

static void cap_by_share(struct bound *nodes, struct bound total, long per_node)
{
    if (total.source && per_node > 0)
        cap(nodes, total.value / per_node, total.source);
}

static void lift_by_share(struct bound *nodes, struct bound total, long per_node)
{
    lift(nodes, divide_up(total.value, greatest(per_node, 1)), total.source);
}

/* A job that takes more of a node than it may can have no node at all. */
static void cap_by_node(struct arena *arena, struct bound *nodes, struct bound most, long taken,
                        const char *unit)
{
    if (taken > most.value)
        cap(nodes, 0,
            text_format(arena, "%s, which gives a job at most %s of a node,", most.source,
                        text_count(arena, most.value, unit)));
}

static struct allowance allowance_of_layers(struct arena *arena, const layer_list *layers,
                                            struct footprint footprint)
{
    struct allowance allowance = {.most_seconds = first_set(layers, MOST_SECONDS),
                                  .most_nodes = first_set(layers, MOST_NODES),
                                  .least_nodes = first_set(layers, LEAST_NODES),
                                  .most_cpu_minutes = first_set(layers, MOST_CPU_MINUTES)};
    struct bound *most = &allowance.most_nodes;
    cap_by_share(most, first_set(layers, MOST_CPUS), footprint.cpus);
    cap_by_share(most, first_set(layers, MOST_GPUS), footprint.gpus);
    cap_by_node(arena, most, first_set(layers, MOST_CPUS_PER_NODE), footprint.cpus, "CPU");
    cap_by_node(arena, most, first_set(layers, MOST_GPUS_PER_NODE), footprint.gpus, "GPU");
    lift_by_share(&allowance.least_nodes, first_set(layers, LEAST_CPUS), footprint.cpus);
    struct bound gpus = first_set(layers, LEAST_GPUS);
    if (footprint.gpus > 0)
        lift_by_share(&allowance.least_nodes, gpus, footprint.gpus);
    else if (gpus.source)
        cap(most, 0, text_format(arena, "%s, which is only for jobs with GPUs,", gpus.source));
    FOR_EACH (const struct layer, layer, *layers)
        if (layer->limits->others.count > 0)
            LIST_PUSH(arena, allowance.others,
                      text_format(arena, "the %s has %s", layer->source,
                                  strings_join(arena, &layer->limits->others, ", ")));
    return allowance;
}

struct allowance route_allowance(struct arena *arena, const struct cluster *cluster,
                                 const struct route *route, struct footprint footprint)
{
    const struct qos *qos = cluster_qos(cluster, route_qos(cluster, route));
    layer_list layers = layers_of(arena, cluster, route, qos);
    struct allowance allowance = allowance_of_layers(arena, &layers, footprint);

    const long *own = route->partition->limits.of;
    const char *source = text_format(arena, "partition '%s'", route->partition->name);
    if (!has_flag(qos, "PartitionTimeLimit"))
        cap(&allowance.most_seconds, own[MOST_SECONDS], source);
    if (!has_flag(qos, "PartitionMaxNodes"))
        cap(&allowance.most_nodes, own[MOST_NODES], source);
    if (!has_flag(qos, "PartitionMinNodes"))
        lift(&allowance.least_nodes, own[LEAST_NODES], source);
    if (footprint.node_count < allowance.most_nodes.value)
        allowance.most_nodes = (struct bound){footprint.node_count, source, .physical = true};
    return allowance;
}
