/* Reads Slurm's notations, and looks things up in a cluster's description. */
#include "cluster/slurm/cluster.h"

#include <strings.h>

enum { DEEPEST_ACCOUNT = 64 };

const struct limit_kind limit_kinds[] = {
    {"MaxWall", MINUTES, false, 0},
    {"MaxTRES", MOST, false, 0},
    {"MaxTRESPerNode", EACH_NODE, false, 0},
    {"MaxTRESMins", MINUTES, false, 0},
    {"MaxJobs", JOBS, false, 0},
    {"GrpWall", BUDGET, false, 0},
    {"GrpTRES", MOST, false, 0},
    {"GrpTRESMins", BUDGET, false, 0},
    {"GrpTRESRunMins", MINUTES, false, 0},
    {"GrpJobs", JOBS, false, 0},
    {"MinTRES", LEAST, true, 0},
    {"MaxTRESPU", MOST, true, 0},
    {"MaxTRESPA", MOST, true, 0},
    {"MaxJobsPA", JOBS, true, 0},
    {"MaxTRESRunMinsPU", MINUTES, true, 2405},
    {"MaxTRESRunMinsPA", MINUTES, true, 2405},
    {0},
};

long capped_product(long a, long b)
{
    return (double)a * (double)b < LARGEST_AMOUNT ? a * b : (long)LARGEST_AMOUNT;
}

/* ---- Slurm's notations ---- */

long slurm_count(const char *text, long fallback)
{
    if (!text || !is_digit(*text))
        return fallback;
    long count = 0;
    for (; is_digit(*text) && count <= MAX_COUNT; text++)
        count = count * 10 + (*text - '0');
    if (is_one_of(*text, "KM"))
        count <<= *text++ == 'K' ? 10 : 20;
    return *text || count > MAX_COUNT ? fallback : count;
}

double slurm_real(const char **text)
{
    double number = 0;
    double scale = 1;
    bool in_fraction = false;
    for (; is_digit(**text) || (**text == '.' && !in_fraction); ++*text)
        if (**text == '.') {
            in_fraction = true;
        } else if (number < LARGEST_AMOUNT && scale < LARGEST_AMOUNT) {
            number = number * 10 + (**text - '0');
            scale *= in_fraction ? 10 : 1;
        }
    return number / scale;
}

double slurm_unit(char suffix, bool is_memory)
{
    static const char suffixes[] = "KkMmGgTtPp";
    if (!is_one_of(suffix, suffixes))
        return 1;
    long power = (strchr(suffixes, suffix) - suffixes) / 2 + 1;
    return (double)(1L << 10 * power) / (is_memory ? 1 << 20 : 1);
}

double slurm_amount(const char *text, bool is_memory, double fallback)
{
    if (!text || !is_digit(*text))
        return fallback;
    double amount = slurm_real(&text);
    amount *= slurm_unit(*text, is_memory);
    return amount < LARGEST_AMOUNT ? amount : LARGEST_AMOUNT;
}

long slurm_seconds(struct arena *arena, const char *text)
{
    long seconds = text && is_digit(*text) ? scheduler_seconds(arena, &scheduler_slurm, text) : -1;
    return seconds < 0 ? UNLIMITED : seconds;
}

/* What is in parentheses names the sockets, and may hold commas and colons. */
static const char *without_sockets(struct arena *arena, const char *resources)
{
    struct buffer bare = {.arena = arena};
    bool inside = false;
    for (const char *c = resources; *c; c++) {
        if (is_one_of(*c, "()"))
            inside = *c == '(';
        else if (!inside)
            buffer_put(&bare, *c);
    }
    return buffer_text(&bare);
}

/* The fields are NAME[:TYPE][:no_consume][:COUNT]. */
static struct gpus gpus_of(const string_list *fields)
{
    struct gpus gpus = {.count = 1};
    for (size_t i = 1; i < fields->count; i++) {
        long count = slurm_count(fields->items[i], -1);
        if (i == fields->count - 1 && count >= 0)
            gpus.count = count;
        else if (!text_equal(fields->items[i], "no_consume"))
            gpus.type = fields->items[i];
    }
    return gpus;
}

static void add_gpus(struct arena *arena, gpu_list *list, struct gpus more)
{
    FOR_EACH (struct gpus, gpus, *list)
        if (text_equal(gpus->type, more.type)) {
            gpus->count += more.count;
            return;
        }
    if (more.count > 0)
        LIST_PUSH(arena, *list, more);
}

gpu_list slurm_gpus(struct arena *arena, const char *resources)
{
    gpu_list list = {0};
    string_list entries = strings_split(arena, without_sockets(arena, resources), ",", false);
    FOR_EACH (const char *, entry, entries) {
        string_list fields = strings_split(arena, *entry, ":", false);
        if (fields.count > 0 && text_equal(fields.items[0], "gpu"))
            add_gpus(arena, &list, gpus_of(&fields));
    }
    return list;
}

/* The names in a --constraint. */
static string_list constraint_features(struct arena *arena, const char *constraint)
{
    string_list features = {0};
    string_list terms = strings_split(arena, text_or(constraint, ""), "&,|()[]", false);
    FOR_EACH (const char *, term, terms)
        if (**term != '*')
            strings_add_new(arena, &features, text_slice(arena, *term, strcspn(*term, "*")));
    return features;
}

bool constraint_admits(struct arena *arena, const char *constraint, const string_list *features)
{
    string_list wanted = constraint_features(arena, constraint);
    size_t held = 0;
    FOR_EACH (const char *, feature, wanted)
        held += strings_contain(features, *feature);
    return held == wanted.count || (held > 0 && strpbrk(constraint, "|[*"));
}

/* ---- Partitions, accounts and nodes ---- */

const struct partition *cluster_partition(const struct cluster *cluster, const char *name)
{
    FOR_EACH (const struct partition, partition, cluster->partitions)
        if (name ? text_equal(partition->name, name) : partition->is_default)
            return partition;
    return NULL;
}

/* Slurm ignores case in the names of accounts and QOS, but not in those of partitions. */
static bool same_name(const char *a, const char *b)
{
    return a && b && strcasecmp(a, b) == 0;
}

const struct association *cluster_association(const struct cluster *cluster, const char *account,
                                              const struct partition *partition)
{
    const struct association *general = NULL;
    FOR_EACH (const struct association, association, cluster->associations) {
        if (!same_name(association->account, text_or(account, cluster->default_account)))
            continue;
        if (text_equal(association->partition, partition->name))
            return association;
        if (!association->partition)
            general = association;
    }
    return general;
}

struct lineage cluster_lineage(struct arena *arena, const struct cluster *cluster,
                               const struct association *own)
{
    struct lineage lineage = {.shows_limits = true};
    LIST_PUSH(arena, lineage.links, own);
    for (const char *name = own->account; name && lineage.links.count < DEEPEST_ACCOUNT;) {
        const struct association *account = map_get(&cluster->accounts, name);
        if (!account)
            break;
        LIST_PUSH(arena, lineage.links, account);
        lineage.shows_limits &= account->is_shown;
        lineage.is_whole = text_equal(name, "root");
        name = account->parent;
    }
    lineage.shows_limits &= lineage.is_whole;
    return lineage;
}

const struct qos *cluster_qos(const struct cluster *cluster, const char *name)
{
    FOR_EACH (const struct qos, qos, cluster->qoses)
        if (same_name(qos->name, name))
            return qos;
    return NULL;
}

string_list cluster_partition_names(struct arena *arena, const struct cluster *cluster)
{
    string_list names = {0};
    FOR_EACH (const struct partition, partition, cluster->partitions)
        LIST_PUSH(arena, names, partition->name);
    return names;
}

string_list cluster_qos_names(struct arena *arena, const struct cluster *cluster)
{
    string_list names = {0};
    FOR_EACH (const struct qos, qos, cluster->qoses)
        LIST_PUSH(arena, names, qos->name);
    return names;
}

node_set_list cluster_nodes(struct arena *arena, const struct cluster *cluster,
                            const struct partition *partition)
{
    node_set_list sets = {0};
    FOR_EACH (struct node_set *const, nodes, cluster->node_sets)
        if (strings_contain(&(*nodes)->partitions, partition->name))
            LIST_PUSH(arena, sets, *nodes);
    return sets;
}

long gpus_count(const gpu_list *list, const char *type)
{
    long count = 0;
    FOR_EACH (const struct gpus, gpus, *list)
        if (!type || text_equal(gpus->type, type))
            count += gpus->count;
    return count;
}

bool same_shape(const struct node_set *a, const struct node_set *b)
{
    FOR_EACH (const struct gpus, gpus, a->gpus)
        if (node_gpus(a, gpus->type) != node_gpus(b, gpus->type))
            return false;
    return a->cores == b->cores && a->threads == b->threads && a->gpus.count == b->gpus.count &&
           node_gpus(a, NULL) == node_gpus(b, NULL) &&
           (a->gpus.count != 1 || text_equal(a->gpus.items->type, b->gpus.items->type));
}

const char *shape_text(struct arena *arena, const struct node_set *nodes)
{
    struct buffer text = {.arena = arena};
    buffer_add(&text, text_count(arena, nodes->cores, "core"));
    if (nodes->threads > 1)
        buffer_format(&text, " of %ld threads", nodes->threads);
    FOR_EACH (const struct gpus, gpus, nodes->gpus)
        buffer_format(&text, " and %ld %s%sGPU%s", gpus->count, text_or(gpus->type, ""),
                      gpus->type ? " " : "", gpus->count == 1 ? "" : "s");
    return buffer_text(&text);
}
