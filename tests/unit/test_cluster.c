/* Reading Slurm's output, and its rules. The real Slurm is tested from tests/cli/, and the lines
 * here are what only other versions print, or only a node that is really there. */
#include "base/scalar.h"
#include "cluster/port_files.h"
#include "cluster/slurm/limits.h"
#include "cluster/slurm/sbatch.h"
#include "inner.h"

static void times(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        long seconds;
    } rows[] = {
        {"30", 1800},    {"01:30", 90},      {"01:30:00", 5400},       {"2-00:00:00", 172800},
        {"1-02", 93600}, {"1-02:30", 95400}, {"UNLIMITED", UNLIMITED}, {"NONE", UNLIMITED},
        {"", UNLIMITED}, {"-1", UNLIMITED},  {"1:2:3:4", UNLIMITED},   {"99999999-0", UNLIMITED}};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_int_equal(slurm_seconds(arena, rows[i].text), rows[i].seconds);
}

static const char *shape_of(const char *fields)
{
    struct cluster cluster = {0};
    read_slurm_nodes(arena, &cluster, text_format(arena, "NodeName=n1 Arch=x86_64 %s\n", fields));
    assert_int_equal(cluster.node_sets.count, 1);
    return shape_text(arena, cluster.node_sets.items[0]);
}

static void cores_with_and_without_effective_cpus(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {"CPUTot=128 Sockets=2", "64 cores of 2 threads"},
        {"CPUTot=128 Sockets=2 Boards=1 CoreSpecCount=4", "60 cores of 2 threads"},
        {"CPUTot=128 Sockets=2 CPUSpecList=0-1,64,65", "62 cores of 2 threads"},
        {"CPUTot=128 Sockets=2 CPUSpecList=-,62-63", "63 cores of 2 threads"},
        {"CPUTot=128 Sockets=2 CoreSpecCount=1 CPUSpecList=62-63", "63 cores of 2 threads"},
        {"CPUEfctv=112 CPUTot=128 Sockets=2 CoreSpecCount=8", "56 cores of 2 threads"},
        {"CPUTot=64 Sockets=2 ThreadsPerCore=2", "64 cores"},
        {"CPUTot=32 OS=Linux 5.14 #1 SMP Sockets=1 Reason=bad Sockets=9 CPUTot=1", "32 cores"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_string_equal(shape_of(text_concat(arena, "CoresPerSocket=32 ", rows[i][0])),
                            rows[i][1]);
}

static void gpus(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {"(null)", ""},
        {"gpu:a100:4(S:0-1)", " and 4 a100 GPUs"},
        {"gpu:4(S:0,2),mps:400(S:0,2)", " and 4 GPUs"},
        {"craynetwork:4,gpu:v100:2(S:0),gpu:v100:2(S:1)", " and 4 v100 GPUs"},
        {"gpu:a100:1(S:0),gpu:1g.5gb:7(S:1)", " and 1 a100 GPU and 7 1g.5gb GPUs"},
        {"gpu:2080:no_consume:2,gpumem:no_consume:11G", " and 2 2080 GPUs"},
        {"gpu:0", ""},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_string_equal(shape_of(text_concat(arena, "Gres=", rows[i][0])),
                            text_concat(arena, "1 core", rows[i][1]));
}

static void constraints(void **state)
{
    (void)state;
    string_list features = strings_split(arena, "a b", " ", false);
    string_list admitted = strings_split(arena, "a a&b a,b a|c [a*2&c*1] (a|c)&b", " ", false);
    string_list refused = strings_split(arena, "c a&c c|d A [c*2]", " ", false);
    FOR_EACH (const char *, constraint, admitted)
        assert_true(constraint_admits(arena, *constraint, &features));
    FOR_EACH (const char *, constraint, refused)
        assert_false(constraint_admits(arena, *constraint, &features));
}

static void forecasts(void **state)
{
    (void)state;
    static const char *const replies[] = {
        "sbatch: Job 7 to start at T using 2 processors on nodes n1 in partition p",
        "sbatch: Job 7 to start at T on cluster c a using 2 processors on nodes n1 in partition p",
        "none in partition q; Job 7 to start at T on nodes n1 in partition p; Preempts: 3",
    };
    for (size_t i = 0; i < COUNT_OF(replies); i++) {
        assert_string_equal(read_slurm_forecast(arena, replies[i]).start, "T");
        assert_string_equal(read_slurm_forecast(arena, replies[i]).partition, "p");
    }
    assert_null(read_slurm_forecast(arena, "allocation failure: Invalid qos specification").start);
}

/* A row as sacctmgr prints it, from words such as MaxTRES=node=4. */
static const char *row_of(const char *columns, const char *words)
{
    string_list names = strings_split(arena, columns, ",", false);
    string_list settings = strings_split(arena, words, " ", false);
    FOR_EACH (const char *, name, names) {
        const char *lead = text_concat(arena, *name, "=");
        *name = "";
        FOR_EACH (const char *, setting, settings)
            *name = text_starts(*setting, lead) ? *setting + strlen(lead) : *name;
    }
    return strings_join(arena, &names, "|");
}

/* The user is in the account ice, which is below science. Each text may be NULL. */
struct settings {
    const char *config, *partition;
    const char *shared, *qos; /* the partition's QOS, and the job's */
    const char *user, *parent;
    const char *usage;
    bool hides_accounts;
};

static void add_association(struct cluster *cluster, const char *words, const char *more)
{
    words = text_concat(arena, words, text_or(more, ""));
    read_slurm_associations(arena, cluster, row_of(association_columns(arena, cluster), words));
}

static struct cluster *cluster_with(struct settings settings)
{
    struct cluster *cluster = NEW(arena, struct cluster);
    read_slurm_config(
        arena, cluster,
        text_concat(arena, text_or(settings.config, ""),
                    "\nAccountingStorageEnforce = associations,limits,qos\n"
                    "SelectTypeParameters = CR_CORE_MEMORY\nSLURM_VERSION = 26.05.3"));
    read_slurm_partitions(arena, cluster,
                          text_concat(arena, "PartitionName=p Default=YES QoS=shared ",
                                      text_or(settings.partition, "")));
    read_slurm_nodes(arena, cluster,
                     "NodeName=n CPUTot=8 CoresPerSocket=8 RealMemory=8192 Gres=gpu:a100:4");
    const char *const qoses[][2] = {{"Name=shared ", settings.shared}, {"Name=own ", settings.qos}};
    for (size_t i = 0; i < COUNT_OF(qoses); i++)
        read_slurm_qoses(arena, cluster,
                         row_of(qos_columns(arena, cluster),
                                text_concat(arena, qoses[i][0], text_or(qoses[i][1], ""))));
    add_association(cluster, "Account=ice User=ann QOS=own Lineage=/science/ice/0-ann/ ",
                    settings.user);
    if (!settings.hides_accounts) {
        add_association(cluster, "Account=root", NULL);
        add_association(cluster, "Account=science ParentName=root ", settings.parent);
        add_association(cluster, "Account=ice ParentName=science", NULL);
    }
    read_slurm_usage(arena, cluster, text_or(settings.usage, ""));
    cluster->default_account = "ice";
    cluster->knows_accounts = true;
    return cluster;
}

static struct footprint job_on(const struct cluster *cluster, const char *options)
{
    struct given *given = NEW(arena, struct given);
    struct uses *uses = NEW(arena, struct uses);
    given->text = options;
    *uses = uses_read(arena, &scheduler_slurm, (given_list){given, 1, 1});
    struct footprint job = {cluster->partitions.items, cluster->node_sets.items[0], uses,
                            .nodes = 1};
    return footprint_of(arena, cluster, job);
}

/* "NODES MINUTES" for one whole node, with - for no limit, and a ? for each doubt. */
static const char *allowed(struct settings settings)
{
    const struct cluster *cluster = cluster_with(settings);
    struct footprint job = job_on(cluster, "--exclusive");
    struct allowance got =
        route_allowance(arena, cluster, &(struct route){.partition = job.partition}, &job);
    long nodes = got.most_nodes.value;
    long seconds = least(got.most_seconds.value, got.seconds_left.value);
    return text_format(arena, "%s %s%.*s", nodes == UNLIMITED ? "-" : integer_text(arena, nodes),
                       seconds == UNLIMITED ? "-" : integer_text(arena, seconds / MINUTE),
                       (int)got.doubts.count, "????");
}

#define SAFE "AccountingStorageEnforce = associations,limits,safe"
#define USED(text) "ClusterName=c Account=science UserName= ParentAccount=root(1) " text

static void limits_follow_slurms_rules(void **state)
{
    (void)state;
    static const struct {
        const char *allowed;
        struct settings settings;
    } rows[] = {
        {"- -", {0}},
        {"4 -", {.shared = "GrpTRES=node=24", .qos = "MaxTRES=node=4"}},
        {"24 -", {.shared = "MaxTRES=node=24", .qos = "MaxTRES=node=4"}},
        {"4 -", {.shared = "MaxTRES=node=24", .qos = "MaxTRES=node=4 Flags=OverPartQOS"}},
        {"2 -", {.shared = "MaxTRES=node=24", .qos = "MaxTRES=cpu=23"}},
        {"1024 120", {.qos = "MaxTRES=node=1K MaxWall=02:00:00", .user = "MaxWall=01:00:00"}},
        {"3 -", {.user = "GrpTRES=node=9", .parent = "GrpTRES=mem=24G MaxTRES=node=1"}},
        {"9 -", {.qos = "GrpTRES=node=9", .parent = "GrpTRES=node=3"}},
        {"6 -", {.shared = "LimitFactor=2.000000", .parent = "GrpTRES=node=3"}},
        {"2 -", {.qos = "MaxTRESPA=gres/gpu:a100=8,gres/gpu:h100=0,license/x=0,gres/mps=0"}},
        {"10 -",
         {.partition = "TRESBillingWeights=CPU=1.0,Mem=0.25G", .qos = "MaxTRES=billing=100"}},
        {"12 -",
         {"PriorityFlags = MAX_TRES", "TRESBillingWeights=CPU=1.0,Mem=0.25G",
          .qos = "MaxTRES=billing=100"}},
        {"0 -", {.qos = "MaxTRESPerNode=gres/gpu=3"}},
        {"0 -", {.user = "MaxJobs=0"}},
        {"- -", {.qos = "MaxJobsPA=2", .user = "MaxJobs=0"}},
        {"- 100", {.qos = "MaxTRESRunMinsPU=cpu=807"}},
        {"- -", {"SLURM_VERSION = 23.11.1", .qos = "MaxTRESRunMinsPU=cpu=807"}},
        {"5 60", {.partition = "MaxNodes=5 MaxTime=01:00:00", .qos = "MaxWall=02:00:00"}},
        {"5 -", {.partition = "MaxNodes=5 MaxTime=01:00:00", .qos = "Flags=PartitionTimeLimit"}},
        {"- -", {.usage = USED("GrpTRESMins=cpu=800(799),mem=N(0)")}},
        {"- 0", {.usage = USED("GrpTRESMins=cpu=800(800)")}},
        {"- 0", {.usage = USED("GrpWall=60(61.50)")}},
        {"- 0", {.usage = "QOS=own(2) UsageRaw=1.0 GrpTRESMins=node=5(9)"}},
        {"- 25", {SAFE, .usage = USED("GrpTRESMins=cpu=5000000000(4999999800)")}},
        {"- 100?", {SAFE, .parent = "GrpTRESMins=cpu=800"}},
        {"- -?", {.qos = "Flags=Relative MaxTRES=node=5", .user = "MaxTRES=node=1"}},
        {"- -?", {.qos = "Flags=UsageFactorSafe UsageFactor=0.5 MaxWall=01:00:00"}},
        {"- -?", {.hides_accounts = true}},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_string_equal(text_format(arena, "%zu: %s", i, allowed(rows[i].settings)),
                            text_format(arena, "%zu: %s", i, rows[i].allowed));
}

static void a_job_is_counted_however_it_asks(void **state)
{
    (void)state;
    static const struct {
        const char *options;
        long cpus, memory, gpus;
    } rows[] = {
        {"-N3 --ntasks-per-node=2 -c3", 18, 1800, 0},
        {"-N3 -n7 --mem=1G", 7, 3072, 0},
        {"-N3 -n6 --gres=gpu:a100:2", 6, 3000, 6},
        {"-N3 -n6 --gpus-per-node=2 --mem-per-gpu=10", 6, 60, 6},
        {"-N3 -n6 --gpus-per-task=1 --mem=0", 6, 24576, 6},
        {"-N3-5 --gpus=7 --mem-per-cpu=2GB", 3, 6144, 7},
        {"-N2 --exclusive --mem-per-cpu=1", 16, 16, 8},
        {"-N2 --exclusive=user", 2, 200, 0},
    };
    const struct cluster *cluster = cluster_with(
        (struct settings){"DefMemPerCPU = 100", .partition = "JobDefaults=DefMemPerGPU=500"});
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct footprint job = job_on(cluster, rows[i].options);
        assert_int_equal(job.cpus, rows[i].cpus);
        assert_int_equal(job.memory, rows[i].memory);
        assert_int_equal(gpus_count(&job.gpus, NULL), rows[i].gpus);
    }
}

static void memory_above_the_most_for_a_cpu_takes_more_cores(void **state)
{
    (void)state;
    const struct cluster *cluster =
        cluster_with((struct settings){.partition = "MaxMemPerCPU=1000"});
    cluster->node_sets.items[0]->threads = 2;
    assert_int_equal(job_on(cluster, "-N2 --ntasks-per-node=3 --mem=7000").cpus, 20);
    assert_int_equal(
        job_on(cluster, "--ntasks-per-node=3 --mem=7000 --hint=nomultithread").least_cpus, 18);
    assert_int_equal(job_on(cluster, "-n2 --mem-per-cpu=1500").memory, UNKNOWN);
    assert_int_equal(job_on(cluster, "--exclusive --mem-per-cpu=1500").memory, 12000);
}

static const char *admission(const char *version, const char *gate)
{
    const struct cluster *cluster = cluster_with((struct settings){
        text_concat(arena, "SLURM_VERSION = ", version), gate, .hides_accounts = true});
    struct route route = {.partition = cluster->partitions.items};
    return route_obstacle(arena, cluster, &route)        ? "no"
           : route_may_be_closed(arena, cluster, &route) ? "perhaps"
                                                         : "yes";
}

static void a_subaccount_may_use_its_hidden_parents_partition(void **state)
{
    (void)state;
    assert_string_equal(admission("26.05.3", "AllowAccounts=science"), "yes");
    assert_string_equal(admission("26.05.3", "AllowAccounts=arts"), "no");
    assert_string_equal(admission("26.05.3", "DenyAccounts=science"), "no");
    assert_string_equal(admission("23.02.7", "AllowAccounts=science"), "perhaps");
    assert_string_equal(admission("23.02.7", "AllowAccounts=ice"), "yes");
    assert_string_equal(admission("22.05.8", "AllowAccounts=science"), "no");
}

static bool is_hazard(const char *arguments, const char *directive)
{
    struct proposal proposal = {.arguments = strings_split(arena, arguments, " ", false)};
    LIST_PUSH(arena, proposal.directives, directive);
    return proposal_hazard(arena, &proposal) != NULL;
}

static void hazards(void **state)
{
    (void)state;
    static const char *const safe[] = {"-p a -Hq b", "--time 5 --nice=-1", "--image x", "-J -x"};
    static const char *const unsafe[] = {
        "x",           "--",         "-",         "-p a b", "--exclusive user",
        "-pa b",       "--time=5 x", "-J --wrap", "--wr x", "--image : -N1",
        "--image x y", "--bbf=f",    "-J -J x"};
    for (size_t i = 0; i < COUNT_OF(safe); i++)
        assert_false(is_hazard(safe[i], "-J x"));
    for (size_t i = 0; i < COUNT_OF(unsafe); i++)
        assert_true(is_hazard(unsafe[i], "-J x"));
    assert_true(is_hazard("", "\tPackJob"));
    assert_true(is_hazard("", "-N1 --wrap=x"));
}

static void host_patterns(void **state)
{
    (void)state;
    assert_string_equal(host_pattern(arena, "login03"), "login\\d+(\\.|$)");
    assert_string_equal(host_pattern(arena, "ln2.hpc.example"), "ln\\d+\\.hpc\\.example(\\.|$)");
    assert_string_equal(host_pattern(arena, "head"), "head(\\.|$)");
    assert_string_equal(host_pattern(arena, "1234"), "1234(\\.|$)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(times),
        ARENA_TEST(cores_with_and_without_effective_cpus),
        ARENA_TEST(gpus),
        ARENA_TEST(constraints),
        ARENA_TEST(forecasts),
        ARENA_TEST(limits_follow_slurms_rules),
        ARENA_TEST(a_job_is_counted_however_it_asks),
        ARENA_TEST(memory_above_the_most_for_a_cpu_takes_more_cores),
        ARENA_TEST(a_subaccount_may_use_its_hidden_parents_partition),
        ARENA_TEST(hazards),
        ARENA_TEST(host_patterns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
