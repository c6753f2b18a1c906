/* Reading Slurm's output, and its rules. The real Slurm is tested from tests/cli/, and the lines
 * here are what only other versions print, or only a node that is really there. */
#include "cluster/port_files.h"
#include "cluster/slurm/cluster.h"
#include "cluster/slurm/policy.h"
#include "cluster/slurm/sbatch.h"
#include "cluster/test_job.h"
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

static struct cluster *cluster_with_accounts(void)
{
    struct cluster *cluster = NEW(arena, struct cluster);
    read_slurm_config(arena, cluster,
                      "Configuration\nAccountingStorageEnforce = associations,limits,qos\n");
    read_slurm_partitions(arena, cluster,
                          "PartitionName=p AllowAccounts=science QoS=part MaxNodes=50 "
                          "MaxTime=10:00:00 Exclusive=NO NodeSets=ALL State=UP TotalNodes=100\n");
    read_slurm_qoses(
        arena, cluster,
        "part||02:00:00|||||||\n"
        "plain||01:00:00|||||||\n"
        "over|OverPartQOS|1-00:00:00|cpu=20|gres/gpu:a100=1,gres/gpu=16|||||\n"
        "free|OverPartQOS,PartitionTimeLimit,PartitionMaxNodes|1-00:00:00||node=1K|||||\n"
        "share|Relative|||node=5|||||\n"
        "gpus|||gres/gpu=9|||||cpu=8,gres/gpu=4|\n"
        "half||||||||cpu=4|\n"
        "one||||||||gres/gpu=1|\n"
        "dear||||billing=64,node=7|||||cpu=6000,mem=1G\n");
    read_slurm_associations(arena, cluster, "ice||plain,over,free,share|plain||node=30|||\n");
    cluster->default_account = "ice";
    cluster->knows_accounts = true;
    return cluster;
}

static void limits_follow_slurms_precedence(void **state)
{
    (void)state;
    static const struct {
        const char *qos;
        long hours, least, most;
    } rows[] = {{NULL, 2, 0, 30},   {"over", 10, 3, 4}, {"free", 24, 0, 100}, {"share", 2, 0, 30},
                {"gpus", 2, 3, 30}, {"half", 2, 0, 0},  {"one", 2, 0, 0},     {"dear", 2, 0, 7}};
    const struct cluster *cluster = cluster_with_accounts();
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct route route = {cluster_partition(cluster, "p"), rows[i].qos, NULL};
        struct allowance got =
            route_allowance(arena, cluster, &route, (struct footprint){8, 4, 100});
        assert_int_equal(got.most_seconds.value, rows[i].hours * 3600);
        assert_int_equal(got.least_nodes.value, rows[i].least);
        assert_int_equal(got.most_nodes.value, rows[i].most);
    }
}

static void limits_without_a_measure_are_named(void **state)
{
    (void)state;
    const struct cluster *cluster = cluster_with_accounts();
    struct route route = {cluster_partition(cluster, "p"), "dear", NULL};
    struct allowance got = route_allowance(arena, cluster, &route, (struct footprint){8, 0, 100});
    assert_int_equal(got.most_cpu_minutes.value, 6000);
    assert_string_equal(strings_join(arena, &got.others, ";"),
                        "the QOS 'dear' has MaxTRES billing=64, MaxTRESMinsPerJob mem=1G");
}

static void gpus_are_counted_for_a_node_however_they_are_asked_for(void **state)
{
    (void)state;
    const char *const options[] = {"--gres=gpu:a100:4", "--gpus-per-node=4", "--gpus-per-task=2",
                                   "--gpus=12"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        struct given given = {.text = options[i]};
        struct uses uses = uses_read(arena, &scheduler_slurm, (given_list){&given, 1, 1});
        assert_int_equal(gpus_taken_per_node(arena, &uses, 3, 2), 4);
    }
}

static void a_subaccount_may_use_its_parents_partition(void **state)
{
    (void)state;
    struct cluster *cluster = cluster_with_accounts();
    struct route route = {.partition = cluster_partition(cluster, "p")};
    assert_string_equal(route_obstacle(arena, cluster, &route), "does not admit the account 'ice'");
    read_slurm_parents(arena, cluster, "root|\nscience|root\nice|science\nice|\n");
    assert_null(route_obstacle(arena, cluster, &route));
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
        ARENA_TEST(limits_follow_slurms_precedence),
        ARENA_TEST(limits_without_a_measure_are_named),
        ARENA_TEST(gpus_are_counted_for_a_node_however_they_are_asked_for),
        ARENA_TEST(a_subaccount_may_use_its_parents_partition),
        ARENA_TEST(hazards),
        ARENA_TEST(host_patterns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
