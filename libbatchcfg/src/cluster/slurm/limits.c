/* Finds the limits that are in force for a job, and turns each into a bound on nodes or time. */
#include "cluster/slurm/limits.h"

#include "base/scalar.h"

struct reckoning {
    struct arena *arena;
    const struct cluster *cluster;
    const struct footprint *footprint;
    const struct qos *own; /* the job's, or NULL */
    struct map decided;    /* the limits that a QOS has set, by kind and resource */
    struct allowance allowance;
};

static bool has_flag(const struct qos *qos, const char *flag)
{
    return qos && strings_contain(&qos->flags, flag);
}

static void cap(struct bound *bound, long value, struct bound cause)
{
    if (value < bound->value)
        *bound = (struct bound){value, cause.source, cause.limit};
}

static void lift(struct bound *bound, long value, struct bound cause)
{
    if (value > bound->value)
        *bound = (struct bound){value, cause.source, cause.limit};
}

static void doubt(struct reckoning *reckoning, struct bound cause, const char *reason)
{
    strings_add_new(
        reckoning->arena, &reckoning->allowance.doubts,
        text_format(reckoning->arena, "the %s has %s, and %s", cause.source, cause.limit, reason));
}

/* ---- One limit ---- */

static double whole_part(double number)
{
    return number < LARGEST_AMOUNT ? (double)(long)number : LARGEST_AMOUNT;
}

static long round_down(double number)
{
    return number < 0 ? 0 : number < MAX_COUNT ? (long)number : MAX_COUNT;
}

static long round_up(double number)
{
    return round_down(number) + ((double)round_down(number) < number);
}

/* Slurm drops the fraction of an amount, so the amount need only stay below the limit plus one. */
static void apply_to_size(struct reckoning *reckoning, enum measure measure, double value,
                          double amount, struct bound cause)
{
    struct allowance *allowance = &reckoning->allowance;
    double nodes = (double)reckoning->footprint->nodes;
    if (measure == MOST && amount > 0)
        cap(&allowance->most_nodes, round_up((value + 1) * nodes / amount) - 1, cause);
    else if (measure == LEAST && amount > 0)
        lift(&allowance->least_nodes, round_up(value * nodes / amount), cause);
    else if (measure == LEAST ? value > 0 : amount / nodes >= value + 1)
        cap(&allowance->most_nodes, 0, cause);
}

static void apply_to_time(struct reckoning *reckoning, const struct limit *limit, double amount,
                          struct bound cause)
{
    struct allowance *allowance = &reckoning->allowance;
    const struct qos *own = reckoning->own;
    bool is_budget = limit->kind->measure == BUDGET;
    bool is_safe = reckoning->cluster->enforces_safely;
    if (own && own->usage_factor != 1 && has_flag(own, "UsageFactorSafe")) {
        doubt(reckoning, cause, "the flag UsageFactorSafe scales the job's time");
        return;
    }
    long seconds = round_down(limit->value / amount) * MINUTE;
    if (!is_budget || is_safe) {
        cap(&allowance->most_seconds, seconds, cause);
        if (limit->resource)
            cap(&allowance->scaled_seconds, seconds, cause);
    }
    if (!is_budget)
        return;
    double used = own && own->usage_factor == 0 && limit->resource ? 0 : limit->used;
    if (used < 0)
        doubt(reckoning, cause, "Slurm does not show how much of that is used");
    else
        cause.limit =
            text_format(reckoning->arena, "%s, of which %.0f are used", cause.limit, used);
    if (is_safe || used >= limit->value)
        cap(&allowance->seconds_left, round_down((limit->value - used) / amount) * MINUTE, cause);
}

static void apply(struct reckoning *reckoning, const struct limit *limit, double factor,
                  const char *source)
{
    struct arena *arena = reckoning->arena;
    enum measure measure = limit->kind->measure;
    struct bound cause = {.source = source, .limit = limit->text};
    double value = whole_part(limit->value * factor);
    double amount = limit->resource ? footprint_amount(arena, reckoning->cluster,
                                                       reckoning->footprint, limit->resource)
                                    : 1;
    if (factor != 1)
        cause.limit = text_concat(arena, limit->text, " times the LimitFactor of a QOS");
    if (measure == EACH_NODE && text_equal(limit->resource, "mem"))
        reckoning->allowance.most_memory = least(reckoning->allowance.most_memory, (long)value);
    if (amount < 0)
        doubt(reckoning, cause, "it is not known how much of that the job takes");
    else if (measure == JOBS && value < 1)
        cap(&reckoning->allowance.most_nodes, 0, cause);
    else if (measure == MOST || measure == LEAST || measure == EACH_NODE)
        apply_to_size(reckoning, measure, value, amount, cause);
    else if (measure != JOBS && amount >= 1)
        apply_to_time(reckoning, limit, whole_part(amount), cause);
}

/* ---- Which are in force ---- */

static const char *key_of(struct arena *arena, const char *kind, const char *resource)
{
    return text_format(arena, "%s %s", kind, text_or(resource, ""));
}

/* The first QOS that sets a kind of limit on a resource decides it, even if another is stricter. */
static void apply_qos(struct reckoning *reckoning, const struct qos *qos)
{
    struct arena *arena = reckoning->arena;
    const char *source = text_format(arena, "QOS '%s'", qos->name);
    FOR_EACH (const struct limit, limit, qos->limits) {
        if (!map_add(arena, &reckoning->decided, key_of(arena, limit->kind->name, limit->resource)))
            continue;
        if (has_flag(qos, "Relative") && limit->resource)
            doubt(reckoning, (struct bound){0, source, limit->text}, "that is a percentage");
        else
            apply(reckoning, limit, 1, source);
    }
}

static bool is_decided(const struct reckoning *reckoning, const struct limit *limit)
{
    const struct map *decided = &reckoning->decided;
    return map_get(decided, key_of(reckoning->arena, limit->kind->name, limit->resource)) ||
           (text_equal(limit->kind->name, "MaxJobs") &&
            map_get(decided, key_of(reckoning->arena, "MaxJobsPA", NULL)));
}

/* Where no QOS has decided, the user's association has all its limits, and each account above it
 * has those on its group. Slurm counts nodes once more with only the first QOS's LimitFactor. */
static void apply_accounts(struct reckoning *reckoning, const struct association *own,
                           const struct qos *first, const struct qos *second)
{
    struct arena *arena = reckoning->arena;
    bool by_first = first && first->limit_factor > 0;
    double factor = by_first                             ? first->limit_factor
                    : second && second->limit_factor > 0 ? second->limit_factor
                                                         : 1;
    struct lineage lineage = cluster_lineage(arena, reckoning->cluster, own);
    FOR_EACH (const struct association *const, link, lineage.links)
        FOR_EACH (const struct limit, limit, (*link)->limits) {
            bool is_scaled = limit->kind->measure == MOST &&
                             (by_first || factor < 1 || !text_equal(limit->resource, "node"));
            if ((*link == own || limit_is_groups(limit->kind)) && !is_decided(reckoning, limit))
                apply(reckoning, limit, is_scaled ? factor : 1,
                      text_format(arena, "account '%s'", (*link)->account));
        }
    if (!lineage.shows_limits)
        LIST_PUSH(
            arena, reckoning->allowance.doubts,
            text_format(arena, "Slurm hides the limits on the whole account '%s'", own->account));
}

static void apply_database(struct reckoning *reckoning, const struct route *route)
{
    const struct cluster *cluster = reckoning->cluster;
    const struct qos *own = reckoning->own;
    const struct qos *shared = cluster_qos(cluster, route->partition->qos);
    bool own_first = !shared || has_flag(own, "OverPartQOS");
    const struct qos *first = own_first ? own : shared;
    const struct qos *second = own_first ? shared : own;
    const struct association *association =
        cluster_association(cluster, route->account, route->partition);
    if (first)
        apply_qos(reckoning, first);
    if (second)
        apply_qos(reckoning, second);
    if (association)
        apply_accounts(reckoning, association, first, second);
    if (has_flag(own, "EnforceUsageThreshold"))
        LIST_PUSH(reckoning->arena, reckoning->allowance.doubts,
                  text_format(reckoning->arena, "the QOS '%s' has a UsageThreshold", own->name));
    if (!association && !cluster->database_fault)
        LIST_PUSH(reckoning->arena, reckoning->allowance.doubts,
                  "Slurm does not show the job's account");
}

static void apply_memory(struct reckoning *reckoning, const char *source)
{
    const struct footprint *job = reckoning->footprint;
    struct memory most = job->partition->most_memory;
    struct bound cause = {0, source,
                          text_format(reckoning->arena, "MaxMemPer%s=%ld",
                                      most.per == PER_CPU ? "CPU" : "Node", most.megabytes)};
    if (most.megabytes == 0 || !reckoning->cluster->rations_memory)
        return;
    if (most.per == PER_NODE)
        reckoning->allowance.most_memory = least(reckoning->allowance.most_memory, most.megabytes);
    if (most.per == PER_NODE ? job->memory == UNKNOWN : !job->node)
        doubt(reckoning, cause, "Slurm does not show its nodes");
    else if (most.per == PER_NODE ? job->memory / job->nodes > most.megabytes
                                  : job->least_cpus > node_cpus(job->node))
        cap(&reckoning->allowance.most_nodes, 0, cause);
}

struct allowance route_allowance(struct arena *arena, const struct cluster *cluster,
                                 const struct route *route, const struct footprint *footprint)
{
    const struct partition *partition = route->partition;
    const struct qos *own = cluster_qos(cluster, route_qos(cluster, route));
    const struct bound none = {.value = UNLIMITED};
    struct reckoning reckoning = {arena, cluster, footprint, own,
                                  .allowance = {none, {0}, none, none, none, UNLIMITED, {0}}};
    struct allowance *allowance = &reckoning.allowance;
    struct bound cause = {.source = text_format(arena, "partition '%s'", partition->name)};
    if (cluster->enforces_limits)
        apply_database(&reckoning, route);
    if (!has_flag(own, "PartitionTimeLimit"))
        cap(&allowance->most_seconds, partition->most_seconds, cause);
    if (!has_flag(own, "PartitionMaxNodes"))
        cap(&allowance->most_nodes, partition->most_nodes, cause);
    if (!has_flag(own, "PartitionMinNodes"))
        lift(&allowance->least_nodes, partition->least_nodes, cause);
    apply_memory(&reckoning, cause.source);
    if (route_may_be_closed(arena, cluster, route))
        LIST_PUSH(arena, allowance->doubts,
                  text_format(arena, "the %s goes by accounts that Slurm hides", cause.source));
    return *allowance;
}

const char *bound_text(struct arena *arena, struct bound bound, const char *verb,
                       const char *amount)
{
    return text_format(arena, "the %s %s %s%s%s", bound.source, verb,
                       bound.value > 0 ? amount : "no such job", bound.limit ? ", by " : "",
                       text_or(bound.limit, ""));
}

/* Under any maximum, Slurm may take --mem=0 for more than is allowed. */
struct memory_offer memory_offer(struct arena *arena, const struct footprint *footprint,
                                 const struct allowance *allowance)
{
    struct memory most = footprint->partition->most_memory;
    long megabytes = least(footprint->node->memory, allowance->most_memory);
    long cpus = node_cpus(footprint->node);
    if (most.megabytes > 0 && most.per == PER_CPU) {
        long each = greatest(least(most.megabytes, megabytes / cpus), 1);
        return (struct memory_offer){each * cpus, text_format(arena, "--mem-per-cpu=%ldM", each)};
    }
    return (struct memory_offer){megabytes, allowance->most_memory == UNLIMITED
                                                ? "--mem=0"
                                                : text_format(arena, "--mem=%ldM", megabytes)};
}
