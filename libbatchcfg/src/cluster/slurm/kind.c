/* Finds the commonest kind of node in a partition, and the options that ask for it. */
#include "cluster/slurm/kind.h"

#include "base/scalar.h"

struct node_set kind_nodes(struct arena *arena, const struct cluster *cluster,
                           const struct kind *kind, const struct partition *partition)
{
    struct node_set all = *kind->node;
    node_set_list sets = cluster_nodes(arena, cluster, partition);
    all.count = 0;
    FOR_EACH (const struct node_set *, nodes, sets)
        if (same_shape(*nodes, kind->node) &&
            constraint_admits(arena, kind->constraint, &(*nodes)->features)) {
            all.memory = all.count > 0 ? least(all.memory, (*nodes)->memory) : (*nodes)->memory;
            all.count += (*nodes)->count;
        }
    return all;
}

/* Breaks a tie between equally common kinds: most models want fewer GPUs, and then more cores. */
static bool is_plainer(const struct node_set *a, const struct node_set *b)
{
    long gpus = node_gpus(a, NULL) - node_gpus(b, NULL);
    return gpus ? gpus < 0 : a->cores > b->cores;
}

static const struct node_set *commonest(struct arena *arena, const struct cluster *cluster,
                                        const struct partition *partition, const char *constraint)
{
    const struct node_set *best = NULL;
    long most = 0;
    struct map counts = {0};
    node_set_list sets = cluster_nodes(arena, cluster, partition);
    FOR_EACH (const struct node_set *, nodes, sets) {
        if (!constraint_admits(arena, constraint, &(*nodes)->features))
            continue;
        long *count = map_ensure(arena, &counts, shape_text(arena, *nodes), sizeof *count);
        *count += (*nodes)->count;
        if (!best || *count > most || (*count == most && is_plainer(*nodes, best))) {
            best = *nodes;
            most = *count;
        }
    }
    return best;
}

/* A type is named only if the node has no other. */
static const char *gpu_type(const struct node_set *node)
{
    return node->gpus.count == 1 ? node->gpus.items[0].type : NULL;
}

/* The nodes of other kinds that a job could be given, if it asked for no feature. */
static node_set_list rivals_of(struct arena *arena, const struct cluster *cluster,
                               const struct node_set *node)
{
    node_set_list rivals = {0};
    FOR_EACH (const struct partition, partition, cluster->partitions) {
        if (partition->hidden ||
            !kind_nodes(arena, cluster, &(struct kind){.node = node}, partition).count)
            continue;
        node_set_list sets = cluster_nodes(arena, cluster, partition);
        FOR_EACH (const struct node_set *, other, sets)
            if (!same_shape(*other, node) &&
                node_gpus(*other, gpu_type(node)) >= node_gpus(node, NULL))
                LIST_PUSH(arena, rivals, *other);
    }
    return rivals;
}

static bool excludes(struct arena *arena, const char *constraint, const node_set_list *rivals)
{
    FOR_EACH (const struct node_set *const, rival, *rivals)
        if (constraint_admits(arena, constraint, &(*rival)->features))
            return false;
    return true;
}

/* One feature, or else all together, that every node of the kind has here and no rival has. */
static const char *distinguishing_constraint(struct arena *arena, const struct cluster *cluster,
                                             const struct partition *partition,
                                             const struct node_set *node,
                                             const node_set_list *rivals)
{
    string_list shared = {0};
    long count = kind_nodes(arena, cluster, &(struct kind){.node = node}, partition).count;
    FOR_EACH (const char *const, feature, node->features) {
        if (kind_nodes(arena, cluster, &(struct kind){node, *feature, false}, partition).count <
            count)
            continue;
        if (excludes(arena, *feature, rivals))
            return *feature;
        LIST_PUSH(arena, shared, *feature);
    }
    const char *all = strings_join(arena, &shared, "&");
    return excludes(arena, all, rivals) ? all : NULL;
}

struct kind kind_of_partition(struct arena *arena, const struct cluster *cluster,
                              const struct partition *partition, const char *constraint)
{
    struct kind kind = {commonest(arena, cluster, partition, constraint), constraint, false};
    if (!kind.node)
        return kind;
    node_set_list rivals = rivals_of(arena, cluster, kind.node);
    if (!constraint && rivals.count > 0)
        kind.constraint = distinguishing_constraint(arena, cluster, partition, kind.node, &rivals);
    kind.is_exact = excludes(arena, kind.constraint, &rivals);
    return kind;
}

string_list kind_requests(struct arena *arena, const struct cluster *cluster,
                          const struct kind *kind)
{
    string_list requests = {0};
    const char *type = gpu_type(kind->node);
    long gpus = node_gpus(kind->node, NULL);
    if (kind->constraint)
        LIST_PUSH(arena, requests, text_concat(arena, "--constraint=", kind->constraint));
    if (gpus > 0)
        LIST_PUSH(arena, requests,
                  text_format(arena, "%s%s%s%ld",
                              cluster->selects_gpus ? "--gpus-per-node=" : "--gres=gpu:",
                              text_or(type, ""), type ? ":" : "", gpus));
    return requests;
}
