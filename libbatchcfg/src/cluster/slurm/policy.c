/* Applies Slurm's rules on who may use a partition. */
#include "cluster/slurm/policy.h"

enum { FIRST_WITH_SUBACCOUNTS = 2302 }; /* from which AllowAccounts covers them */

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

enum admission { SHUT_OUT, IN_DOUBT, ADMITTED };

static enum admission admission_of(struct arena *arena, const struct cluster *cluster,
                                   const struct route *route)
{
    const struct association *own = association_of(cluster, route);
    const struct gate *gate = &route->partition->accounts;
    if (!own || !cluster->enforces_accounts)
        return ADMITTED;
    struct lineage lineage = cluster_lineage(arena, cluster, own);
    bool inherits = cluster->release >= FIRST_WITH_SUBACCOUNTS;
    string_list names = {0};
    for (size_t i = 0; i < (inherits ? lineage.links.count : 1); i++)
        LIST_PUSH(arena, names, lineage.links.items[i]->account);
    bool admits = gate_admits(gate, &names);
    if (inherits && !lineage.is_whole && (admits ? gate->denied : gate->allowed).count > 0)
        return IN_DOUBT;
    return admits ? ADMITTED : SHUT_OUT;
}

bool route_may_be_closed(struct arena *arena, const struct cluster *cluster,
                         const struct route *route)
{
    return admission_of(arena, cluster, route) == IN_DOUBT;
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
    if (admission_of(arena, cluster, route) == SHUT_OUT)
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
