/* Parses the output of scontrol, sacctmgr and sbatch. */
#include "cluster/slurm/readers.h"

#include "base/scalar.h"

/* Sets `line` to the next line of `text`, and moves past it. False at the end. */
static bool next_line(struct arena *arena, const char **text, const char **line)
{
    size_t length = strcspn(*text, "\n");
    if (!**text)
        return false;
    *line = text_slice(arena, *text, length);
    *text += length + ((*text)[length] == '\n');
    return true;
}

/* The word after the first `lead` in a text, or NULL. */
static const char *word_after(struct arena *arena, const char *text, const char *lead)
{
    const char *start = strstr(text, lead);
    if (!start)
        return NULL;
    start += strlen(lead);
    return text_slice(arena, start, strcspn(start, WHITESPACE));
}

/* ---- scontrol ---- */

static const char *setting(struct arena *arena, const char *output, const char *name)
{
    const char *line = strstr(output, text_format(arena, "\n%s ", name));
    return text_or(line ? word_after(arena, line, "= ") : NULL, "");
}

void read_slurm_config(struct arena *arena, struct cluster *cluster, const char *output)
{
    const char *enforced = setting(arena, output, "AccountingStorageEnforce");
    cluster->name = setting(arena, output, "ClusterName");
    cluster->version = setting(arena, output, "SLURM_VERSION");
    cluster->selects_gpus = text_ends(setting(arena, output, "SelectType"), "cons_tres");
    cluster->has_database = text_ends(setting(arena, output, "AccountingStorageType"), "slurmdbd");
    cluster->enforces_limits = words_hold(enforced, "limits");
    cluster->enforces_qos = words_hold(enforced, "qos");
    cluster->enforces_accounts = words_hold(enforced, "associations");
}

/* One line of NAME=VALUE words. Free text, such as a node's Reason, follows all that is read here,
 * so the first use of a name is the real one. */
struct record {
    struct arena *arena;
    const char *line; /* with a space in front */
};

static const char *field(const struct record *record, const char *name)
{
    const char *value =
        word_after(record->arena, record->line, text_format(record->arena, " %s=", name));
    return text_is_blank(value) || words_hold("(null) N/A", value) ? NULL : value;
}

static string_list names_field(const struct record *record, const char *name)
{
    return strings_split(record->arena, text_or(field(record, name), ""), ",", false);
}

static long count_field(const struct record *record, const char *name, long fallback)
{
    return slurm_count(field(record, name), fallback);
}

static bool is_set(const struct record *record, const char *name)
{
    return text_equal(field(record, name), "YES");
}

static struct gate gate_of(const struct record *record, const char *allow, const char *deny)
{
    struct gate gate = {.denied = names_field(record, deny)};
    if (!text_equal(field(record, allow), "ALL"))
        gate.allowed = names_field(record, allow);
    return gate;
}

static struct partition partition_of(const struct record *record)
{
    struct partition partition = {
        .name = text_or(field(record, "PartitionName"), ""),
        .state = text_or(field(record, "State"), "UP"),
        .qos = field(record, "QoS"),
        .limits = NO_LIMITS,
        .node_count = count_field(record, "TotalNodes", 0),
        .cpus_per_node = count_field(record, "MaxCPUsPerNode", UNLIMITED),
        .default_seconds = slurm_seconds(record->arena, field(record, "DefaultTime")),
        .groups = gate_of(record, "AllowGroups", "DenyGroups"),
        .accounts = gate_of(record, "AllowAccounts", "DenyAccounts"),
        .qoses = gate_of(record, "AllowQos", "DenyQos"),
        .is_default = is_set(record, "Default"),
        .hidden = is_set(record, "Hidden"),
        .root_only = is_set(record, "RootOnly"),
        .needs_reservation = is_set(record, "ReqResv"),
    };
    partition.limits.of[MOST_SECONDS] = slurm_seconds(record->arena, field(record, "MaxTime"));
    partition.limits.of[MOST_NODES] = count_field(record, "MaxNodes", UNLIMITED);
    partition.limits.of[LEAST_NODES] = count_field(record, "MinNodes", 0);
    return partition;
}

void read_slurm_partitions(struct arena *arena, struct cluster *cluster, const char *output)
{
    for (const char *line; next_line(arena, &output, &line);) {
        struct record record = {arena, text_concat(arena, " ", line)};
        if (text_starts(line, "PartitionName="))
            LIST_PUSH(arena, cluster->partitions, partition_of(&record));
    }
}

/* How many numbers a list such as 0-3,64-67 holds. */
static long range_size(struct arena *arena, const string_list *ranges)
{
    long size = 0;
    FOR_EACH (const char *, range, *ranges) {
        string_list ends = strings_split(arena, *range, "-", false);
        if (ends.count > 0)
            size += greatest(slurm_count(LIST_LAST(ends), 0) - slurm_count(*ends.items, 0), 0) + 1;
    }
    return size;
}

/* Slurm states this itself from 22.05 on. */
static long usable_cpus(const struct record *record, long cpus, long threads)
{
    string_list listed = names_field(record, "CPUSpecList");
    long reserved = greatest(count_field(record, "CoreSpecCount", 0) * threads,
                             range_size(record->arena, &listed));
    return count_field(record, "CPUEfctv", cpus - reserved);
}

/* ThreadsPerCore is not used: a site may count only the cores as CPUs. */
static void read_cores(const struct record *record, struct node_set *nodes)
{
    long cpus = count_field(record, "CPUTot", 1);
    long cores = count_field(record, "Sockets", 1) * count_field(record, "CoresPerSocket", 1);
    nodes->threads = greatest(cpus / greatest(cores, 1), 1);
    nodes->cores = greatest(usable_cpus(record, cpus, nodes->threads) / nodes->threads, 1);
}

static struct node_set *node_set_of(const struct record *record)
{
    struct node_set *nodes = NEW(record->arena, struct node_set);
    read_cores(record, nodes);
    nodes->gpus = slurm_gpus(record->arena, text_or(field(record, "Gres"), ""));
    nodes->features = names_field(record, "AvailableFeatures");
    nodes->partitions = names_field(record, "Partitions");
    return nodes;
}

static const char *node_set_key(struct arena *arena, const struct node_set *nodes)
{
    return text_format(arena, "%s %s %s", shape_text(arena, nodes),
                       strings_join(arena, &nodes->features, ","),
                       strings_join(arena, &nodes->partitions, ","));
}

void read_slurm_nodes(struct arena *arena, struct cluster *cluster, const char *output)
{
    struct map sets = {0};
    struct arena *scratch = arena_child(arena); /* there may be tens of thousands of lines */
    for (const char *line; next_line(scratch, &output, &line); arena_reset(scratch)) {
        if (!text_starts(line, "NodeName="))
            continue;
        const char *key = node_set_key(scratch, node_set_of(&(struct record){scratch, line}));
        struct node_set *nodes = map_get(&sets, key);
        if (!nodes) {
            nodes = node_set_of(&(struct record){arena, line});
            map_put(arena, &sets, text_copy(arena, key), nodes);
            LIST_PUSH(arena, cluster->node_sets, nodes);
        }
        nodes->count++;
    }
}

/* ---- sacctmgr ---- */

/* Sets `cells` to those of the next line that has `count` of them. False at the end. */
static bool next_row(struct arena *arena, const char **text, size_t count, const char ***cells)
{
    for (const char *line; next_line(arena, text, &line);) {
        string_list row = strings_split(arena, line, "|", true);
        *cells = row.items;
        if (row.count == count)
            return true;
    }
    return false;
}

static const char *or_null(const char *cell)
{
    return *cell ? cell : NULL;
}

/* A limit on all the jobs of a user or a group is also one on each job. */
#define MAXIMA "MaxTRES MaxTRESPU MaxTRESPA GrpTRES"

/* MEASURES if this resource of this column has none. */
static enum measure measure_of(const char *column, const char *resource)
{
    static const struct {
        const char *columns, *resource;
    } sources[MEASURES] = {
        [MOST_NODES] = {MAXIMA, "node"},
        [MOST_CPUS] = {MAXIMA, "cpu"},
        [MOST_GPUS] = {MAXIMA, "gres/gpu"},
        [MOST_CPUS_PER_NODE] = {"MaxTRESPerNode", "cpu"},
        [MOST_GPUS_PER_NODE] = {"MaxTRESPerNode", "gres/gpu"},
        [MOST_CPU_MINUTES] = {"MaxTRESMinsPerJob", "cpu"},
        [LEAST_NODES] = {"MinTRES", "node"},
        [LEAST_CPUS] = {"MinTRES", "cpu"},
        [LEAST_GPUS] = {"MinTRES", "gres/gpu"},
    };
    enum measure measure = 0;
    while (measure < MEASURES && !(words_hold(sources[measure].columns, column) &&
                                   text_equal(sources[measure].resource, resource)))
        measure++;
    return measure;
}

/* `entry` is one part of a list such as cpu=128,gres/gpu=4,node=2. */
static void read_limit(struct arena *arena, struct limits *limits, const char *column,
                       const char *entry)
{
    const char *resource = text_slice(arena, entry, strcspn(entry, "="));
    const char *count = word_after(arena, entry, "=");
    enum measure measure = measure_of(column, resource);
    if (measure == MEASURES)
        LIST_PUSH(arena, limits->others, text_format(arena, "%s %s", column, entry));
    else if (measure < LEAST_NODES)
        limits->of[measure] = least(limits->of[measure], slurm_count(count, UNLIMITED));
    else
        limits->of[measure] = slurm_count(count, 0);
}

/* There is a cell for each of the columns. */
static void read_limits(struct arena *arena, struct limits *limits, const string_list *columns,
                        const char **cells)
{
    for (size_t i = 0; i < columns->count; i++) {
        string_list entries = strings_split(arena, cells[i], ",", false);
        FOR_EACH (const char *, entry, entries)
            read_limit(arena, limits, columns->items[i], *entry);
    }
}

void read_slurm_qoses(struct arena *arena, struct cluster *cluster, const char *output)
{
    enum { NAME, FLAGS, WALL, TRES };
    string_list columns = strings_split(arena, QOS_TRES, ",", false);
    for (const char **cells; next_row(arena, &output, TRES + columns.count, &cells);) {
        struct qos qos = {cells[NAME], NO_LIMITS, strings_split(arena, cells[FLAGS], ",", false)};
        qos.limits.of[MOST_SECONDS] = slurm_seconds(arena, cells[WALL]);
        if (strings_contain(&qos.flags, "Relative"))
            LIST_PUSH(arena, qos.limits.others, "sizes that are percentages");
        else
            read_limits(arena, &qos.limits, &columns, cells + TRES);
        LIST_PUSH(arena, cluster->qoses, qos);
    }
}

void read_slurm_associations(struct arena *arena, struct cluster *cluster, const char *output)
{
    enum { ACCOUNT, PARTITION, QOSES, DEFAULT_QOS, WALL, TRES };
    string_list columns = strings_split(arena, ASSOCIATION_TRES, ",", false);
    for (const char **cells; next_row(arena, &output, TRES + columns.count, &cells);) {
        struct association association = {
            .account = cells[ACCOUNT],
            .partition = or_null(cells[PARTITION]),
            .qoses = strings_split(arena, cells[QOSES], ",", false),
            .default_qos = or_null(cells[DEFAULT_QOS]),
            .limits = NO_LIMITS,
        };
        association.limits.of[MOST_SECONDS] = slurm_seconds(arena, cells[WALL]);
        read_limits(arena, &association.limits, &columns, cells + TRES);
        LIST_PUSH(arena, cluster->associations, association);
    }
}

void read_slurm_parents(struct arena *arena, struct cluster *cluster, const char *output)
{
    enum { ACCOUNT, PARENT, CELLS };
    for (const char **cells; next_row(arena, &output, CELLS, &cells);)
        if (*cells[PARENT])
            map_put(arena, &cluster->parents, cells[ACCOUNT], cells[PARENT]);
}

/* ---- sbatch ---- */

/* The words between the time and the partition differ between versions. */
struct forecast read_slurm_forecast(struct arena *arena, const char *output)
{
    const char *sentence = strstr(output, " to start at ");
    if (!sentence)
        return (struct forecast){0};
    sentence = text_slice(arena, sentence, strcspn(sentence, ";\n"));
    return (struct forecast){word_after(arena, sentence, " to start at "),
                             word_after(arena, sentence, " in partition ")};
}
