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

/* ---- scontrol ---- */

static void read_memory(const struct record *record, const char *lead, struct memory *memory)
{
    long per_cpu = count_field(record, text_concat(record->arena, lead, "PerCPU"), 0);
    long per_node = count_field(record, text_concat(record->arena, lead, "PerNode"), 0);
    if (per_cpu + per_node > 0)
        *memory = (struct memory){greatest(per_cpu, per_node), per_cpu > 0 ? PER_CPU : PER_NODE};
}

/* The cluster and each partition have these settings. */
static void read_memories(const struct record *record, struct partition *partition)
{
    const char *per_gpu = word_after(record->arena, record->line, "DefMemPerGPU=");
    read_memory(record, "DefMem", &partition->default_memory);
    read_memory(record, "MaxMem", &partition->most_memory);
    partition->default_gpu_memory =
        (long)slurm_amount(per_gpu, true, (double)partition->default_gpu_memory);
}

void read_slurm_config(struct arena *arena, struct cluster *cluster, const char *output)
{
    struct buffer words = {.arena = arena};
    for (const char *line; next_line(arena, &output, &line);)
        buffer_format(&words, " %s", text_replace(arena, text_squeeze(arena, line), " = ", "="));
    const struct record *record = &(struct record){arena, buffer_text(&words)};
    const char *enforced = field(record, "AccountingStorageEnforce");
    const char *selector = text_or(field(record, "SelectType"), "");
    const char *consumables = text_or(field(record, "SelectTypeParameters"), "");
    cluster->name = text_or(field(record, "ClusterName"), "");
    cluster->version = text_or(field(record, "SLURM_VERSION"), "");
    cluster->release =
        (int)least((long)(slurm_amount(cluster->version, false, 0) * 100 + 0.5), 9999);
    cluster->selects_gpus = text_ends(selector, "cons_tres");
    cluster->defaults.is_exclusive = text_ends(selector, "linear");
    cluster->rations_memory = strstr(consumables, "MEMORY");
    cluster->gives_cores = !strstr(consumables, "CR_CPU");
    cluster->priority_flags = text_or(field(record, "PriorityFlags"), "");
    cluster->has_database = text_ends(text_or(field(record, "AccountingStorageType"), ""), "dbd");
    cluster->enforces_limits = words_hold(enforced, "limits");
    cluster->enforces_safely = words_hold(enforced, "safe");
    cluster->enforces_qos = words_hold(enforced, "qos");
    cluster->enforces_accounts = words_hold(enforced, "associations");
    read_memories(record, &cluster->defaults);
}

static struct gate gate_of(const struct record *record, const char *allow, const char *deny)
{
    struct gate gate = {.denied = names_field(record, deny)};
    if (!text_equal(field(record, allow), "ALL"))
        gate.allowed = names_field(record, allow);
    return gate;
}

static struct partition partition_of(const struct record *record, const struct partition *defaults)
{
    struct partition partition = {
        .name = text_or(field(record, "PartitionName"), ""),
        .state = text_or(field(record, "State"), "UP"),
        .qos = field(record, "QoS"),
        .least_nodes = count_field(record, "MinNodes", 0),
        .most_nodes = count_field(record, "MaxNodes", UNLIMITED),
        .most_seconds = slurm_seconds(record->arena, field(record, "MaxTime")),
        .default_memory = defaults->default_memory,
        .most_memory = defaults->most_memory,
        .default_gpu_memory = defaults->default_gpu_memory,
        .billing_weights = names_field(record, "TRESBillingWeights"),
        .is_exclusive = defaults->is_exclusive ||
                        words_hold("NODE TOPO", field(record, "Exclusive")) ||
                        text_equal(field(record, "OverSubscribe"), "EXCLUSIVE"),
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
    read_memories(record, &partition);
    return partition;
}

void read_slurm_partitions(struct arena *arena, struct cluster *cluster, const char *output)
{
    for (const char *line; next_line(arena, &output, &line);) {
        struct record record = {arena, text_concat(arena, " ", line)};
        if (text_starts(line, "PartitionName="))
            LIST_PUSH(arena, cluster->partitions, partition_of(&record, &cluster->defaults));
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
    nodes->memory =
        greatest(count_field(record, "RealMemory", 0) - count_field(record, "MemSpecLimit", 0), 1);
    string_list resources = names_field(record, "Gres");
    FOR_EACH (const char *, resource, resources)
        nodes->has_other_gres |= is_letter(**resource) && !text_starts(*resource, "gpu:");
    nodes->features = names_field(record, "AvailableFeatures");
    nodes->partitions = names_field(record, "Partitions");
    return nodes;
}

static const char *node_set_key(struct arena *arena, const struct node_set *nodes)
{
    return text_format(arena, "%s %ld %d %s %s", shape_text(arena, nodes), nodes->memory,
                       nodes->has_other_gres, strings_join(arena, &nodes->features, ","),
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

enum { FIRST_WITH_FACTOR = 2108, FIRST_WITH_LINEAGE = 2311 };

static const char *with_limits(struct arena *arena, const struct cluster *cluster,
                               const char *columns, bool of_qos)
{
    for (const struct limit_kind *kind = limit_kinds; kind->name; kind++)
        if ((of_qos || !kind->is_for_qos) && cluster->release >= kind->since)
            columns = text_format(arena, "%s,%s", columns, kind->name);
    return columns;
}

const char *qos_columns(struct arena *arena, const struct cluster *cluster)
{
    const char *factor = cluster->release >= FIRST_WITH_FACTOR ? ",LimitFactor" : "";
    return with_limits(arena, cluster, text_concat(arena, "Name,Flags,UsageFactor", factor), true);
}

const char *association_columns(struct arena *arena, const struct cluster *cluster)
{
    const char *usual = "Account,User,Partition,ParentName,QOS,DefaultQOS";
    const char *lineage = cluster->release >= FIRST_WITH_LINEAGE ? ",Lineage" : "";
    return with_limits(arena, cluster, text_concat(arena, usual, lineage), false);
}

/* Makes a record of the next line that has a cell for each column. False at the end. */
static bool next_row(const char **text, const char *columns, struct record *record)
{
    struct arena *arena = record->arena;
    string_list names = strings_split(arena, columns, ",", false);
    for (const char *line; next_line(arena, text, &line);) {
        string_list cells = strings_split(arena, line, "|", true);
        struct buffer words = {.arena = arena};
        if (cells.count != names.count)
            continue;
        for (size_t i = 0; i < cells.count; i++)
            buffer_format(&words, " %s=%s", names.items[i], cells.items[i]);
        record->line = buffer_text(&words);
        return true;
    }
    return false;
}

/* An entry is [RESOURCE=]VALUE[(USED)]. It replaces any limit of that kind on that resource. */
static void read_limit(struct arena *arena, limit_list *limits, const struct limit_kind *kind,
                       const char *entry)
{
    const char *equals = strchr(entry, '=');
    const char *value = equals ? equals + 1 : entry;
    if (!is_digit(*value))
        return;
    struct limit limit = {
        kind, equals ? text_slice(arena, entry, (size_t)(equals - entry)) : NULL,
        .used = (double)(long)slurm_amount(word_after(arena, entry, "("), false, UNKNOWN),
        .text = text_format(arena, "%s=%.*s", kind->name, (int)strcspn(entry, "("), entry)};
    value = text_slice(arena, value, strcspn(value, "("));
    limit.value = text_ends(kind->name, "Wall")
                      ? (double)divide_up(least(slurm_seconds(arena, value), MAX_COUNT), MINUTE)
                      : slurm_amount(value, text_equal(limit.resource, "mem"), 0);
    FOR_EACH (struct limit, known, *limits)
        if (known->kind == kind && text_equal(known->resource, limit.resource)) {
            *known = limit;
            return;
        }
    LIST_PUSH(arena, *limits, limit);
}

static void read_limits(struct arena *arena, const struct record *record, limit_list *limits,
                        bool only_groups)
{
    for (const struct limit_kind *kind = limit_kinds; kind->name; kind++) {
        string_list entries = names_field(record, kind->name);
        FOR_EACH (const char *, entry, entries)
            if (!only_groups || limit_is_groups(kind))
                read_limit(arena, limits, kind, *entry);
    }
}

void read_slurm_qoses(struct arena *arena, struct cluster *cluster, const char *output)
{
    const char *columns = qos_columns(arena, cluster);
    for (struct record row = {.arena = arena}; next_row(&output, columns, &row);) {
        struct qos qos = {.name = text_or(field(&row, "Name"), ""),
                          .flags = names_field(&row, "Flags"),
                          .limit_factor = slurm_amount(field(&row, "LimitFactor"), false, 0),
                          .usage_factor = slurm_amount(field(&row, "UsageFactor"), false, 1)};
        read_limits(arena, &row, &qos.limits, false);
        LIST_PUSH(arena, cluster->qoses, qos);
    }
}

static struct association *account_named(struct arena *arena, struct cluster *cluster,
                                         const char *name)
{
    struct association *account =
        map_ensure(arena, &cluster->accounts, text_copy(arena, name), sizeof *account);
    account->account = text_copy(arena, name);
    return account;
}

/* `row` is an account's, from either command. */
static void read_account(struct arena *arena, struct cluster *cluster, const struct record *row,
                         const char *parent)
{
    struct association *account = account_named(arena, cluster, field(row, "Account"));
    account->is_shown = true;
    account->parent = parent ? text_slice(arena, parent, strcspn(parent, "(")) : NULL;
    read_limits(arena, row, &account->limits, true);
}

/* A user's lineage, such as /science/ice/0-ann/, names the accounts even where they are hidden. */
static void read_lineage(struct arena *arena, struct cluster *cluster, const char *lineage)
{
    string_list names = strings_split(arena, lineage, "/", false);
    const char *parent = account_named(arena, cluster, "root")->account;
    for (size_t i = 0; i < names.count && !text_starts(names.items[i], "0-"); i++) {
        account_named(arena, cluster, names.items[i])->parent = parent;
        parent = names.items[i];
    }
}

void read_slurm_associations(struct arena *arena, struct cluster *cluster, const char *output)
{
    const char *columns = association_columns(arena, cluster);
    struct record row = {.arena = arena_child(arena)}; /* there may be thousands of accounts */
    for (; next_row(&output, columns, &row); arena_reset(row.arena)) {
        if (!field(&row, "Account"))
            continue;
        if (!field(&row, "User")) {
            read_account(arena, cluster, &row, field(&row, "ParentName"));
            continue;
        }
        struct record own = {arena, text_copy(arena, row.line)};
        struct association association = {.account = field(&own, "Account"),
                                          .partition = field(&own, "Partition"),
                                          .qoses = names_field(&own, "QOS"),
                                          .default_qos = field(&own, "DefaultQOS")};
        read_limits(arena, &own, &association.limits, false);
        LIST_PUSH(arena, cluster->associations, association);
        if (field(&own, "Lineage"))
            read_lineage(arena, cluster, field(&own, "Lineage"));
    }
}

void read_slurm_usage(struct arena *arena, struct cluster *cluster, const char *output)
{
    struct arena *scratch = arena_child(arena);
    for (const char *line; next_line(scratch, &output, &line); arena_reset(scratch)) {
        struct record row = {scratch, line};
        const char *account = text_starts(line, "ClusterName=") ? field(&row, "Account") : NULL;
        if (account && !field(&row, "UserName"))
            read_account(arena, cluster, &row, field(&row, "ParentAccount"));
        else if (account)
            FOR_EACH (struct association, own, cluster->associations)
                if (text_equal(own->account, account) &&
                    text_equal(own->partition, field(&row, "Partition")))
                    read_limits(arena, &row, &own->limits, true);
        FOR_EACH (struct qos, qos, cluster->qoses)
            if (text_starts(line, "QOS=") &&
                text_starts(line, text_format(scratch, "QOS=%s(", qos->name)))
                read_limits(arena, &row, &qos->limits, true);
    }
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
                             word_after(arena, sentence, " in partition "),
                             slurm_count(word_after(arena, sentence, " using "), 0)};
}
