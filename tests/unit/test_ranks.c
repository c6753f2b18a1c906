/* The arithmetic of placement, against what the centres' guides show of real jobs. */
#include "base/text.h"
#include "inner.h"
#include "topology/ranks.h"

static const struct node_facts frontier = {
    56, 1, 4, 8, 8, "0,8,16,24,32,40,48,56", "4,5,2,3,6,7,0,1"};
static const struct node_facts frontier_unreserved = {64, 1, 4, 8, 8, "", "4,5,2,3,6,7,0,1"};
static const struct node_facts perlmutter = {64, 2, 4, 0, 4, "", "3,2,1,0"};
static const struct node_facts derecho = {128, 1, 0, 2, 0, "", ""};
static const struct node_facts derecho_gpu = {64, 1, 4, 1, 4, "", "3,2,1,0"};
static const struct node_facts paired = {8, 1, 2, 2, 4, "", "2+3, 0+1"};
static const struct node_facts unordered = {8, 1, 0, 0, 2, "", ""};

struct launch {
    const struct node_facts *node;
    long ranks;
    long cpus;
    enum rank_order order;
    const char *binding;  /* or NULL */
    const char *expected; /* cores/GPUs for each rank, with ! if they are far apart */
};

static const char *outcome(const struct launch *launch)
{
    struct topology topology;
    assert_null(topology_build(arena, *launch->node, &topology));
    rank_list ranks = ranks_place(arena, &topology, launch->ranks, launch->cpus, launch->order);
    if (launch->binding && !ranks_bind_gpus(arena, &topology, ranks, launch->binding))
        return "not known";
    string_list words = {0};
    FOR_EACH (struct rank, rank, ranks)
        LIST_PUSH(arena, words,
                  text_format(arena, "%s%s%s%s", numbers_text(arena, &rank->cores),
                              rank->gpus.count ? "/" : "", numbers_text(arena, &rank->gpus),
                              rank_is_far(arena, &topology, rank) ? "!" : ""));
    return strings_join(arena, &words, " ");
}

static void check(const struct launch *launches, size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_string_equal(outcome(&launches[i]), launches[i].expected);
}

/* Examples 1, 4 and 6 of GPU mapping in OLCF's Frontier User Guide, and the trap that it names. */
static void frontier_is_as_its_guide_shows(void **state)
{
    (void)state;
    static const struct launch launches[] = {
        {&frontier, 8, 7, ORDER_CYCLIC, "closest",
         "1-7/4 9-15/5 17-23/2 25-31/3 33-39/6 41-47/7 49-55/0 57-63/1"},
        {&frontier, 16, 1, ORDER_CYCLIC, "closest",
         "1/4 9/5 17/2 25/3 33/6 41/7 49/0 57/1 2/4 10/5 18/2 26/3 34/6 42/7 50/0 58/1"},
        {&frontier_unreserved, 16, 4, ORDER_BLOCK, "closest",
         "0-3/4 4-7/4 8-11/5 12-15/5 16-19/2 20-23/2 24-27/3 28-31/3 32-35/6 36-39/6 40-43/7 "
         "44-47/7 48-51/0 52-55/0 56-59/1 60-63/1"},
        {&frontier_unreserved, 8, 1, ORDER_BLOCK, "closest", "0/4 1/4 2/4 3/4 4/4 5/4 6/4 7/4"},
    };
    check(launches, COUNT_OF(launches));
}

/* The first is the report in mpibind's README. The others follow its cpu_bind and gpu_bind. */
static void derecho_is_as_mpibind_binds(void **state)
{
    (void)state;
    static const struct launch launches[] = {
        {&derecho, 2, 4, ORDER_SPLIT, NULL, "0-3 64-67"},
        {&derecho, 3, 2, ORDER_SPLIT, NULL, "0-1 2-3 64-65"},
        {&derecho_gpu, 2, 1, ORDER_GPU, NULL, "48/0 32/1"},
        {&derecho_gpu, 6, 1, ORDER_GPU, NULL, "48/0 49/0 32/1 33/1 16/2 0/3"},
    };
    check(launches, COUNT_OF(launches));
}

static void cores_are_given_out(void **state)
{
    (void)state;
    static const struct launch launches[] = {
        {&perlmutter, 4, 1, ORDER_BLOCK, NULL, "0 0 1 1"},
        {&perlmutter, 3, 3, ORDER_BLOCK, NULL, "0-1 1-2 3-4"},
        {&frontier, 3, 3, ORDER_BLOCK, NULL, "1-3 4-6 7,9-10"},
        {&frontier, 2, 10, ORDER_CYCLIC, NULL, "1-7,9-11 17-23,25-27"},
        {&frontier, 8, 8, ORDER_BLOCK, NULL, ""},
        {&perlmutter, 4, 1, ORDER_CYCLIC, NULL, ""},
        {&unordered, 2, 1, ORDER_GPU, NULL, ""},
    };
    check(launches, COUNT_OF(launches));
}

static void gpus_are_bound(void **state)
{
    (void)state;
    static const struct launch launches[] = {
        {&perlmutter, 2, 64, ORDER_BLOCK, "none", "0-31/0-3 32-63/0-3"},
        {&perlmutter, 2, 64, ORDER_BLOCK, "per_task:2", "0-31/2-3 32-63/0-1"},
        {&perlmutter, 3, 2, ORDER_BLOCK, "per_task:1", "0/3 1/0! 2/1!"},
        {&perlmutter, 4, 16, ORDER_BLOCK, "verbose,single:2", "0-7/3 8-15/3 16-23/2 24-31/2"},
        {&perlmutter, 4, 32, ORDER_BLOCK, "map_gpu:0,1,2,3", "0-15/0! 16-31/1! 32-47/2! 48-63/3!"},
        {&perlmutter, 4, 32, ORDER_BLOCK, "gres/gpu:map:3*2,0",
         "0-15/3 16-31/3! 32-47/0! 48-63/3!"},
        {&perlmutter, 2, 64, ORDER_BLOCK, "mask_gpu:0xC,3", "0-31/2-3 32-63/0-1"},
        {&paired, 4, 2, ORDER_BLOCK, "closest", "0-1/2-3 2-3/2-3 4-5/0-1 6-7/0-1"},
        {&paired, 4, 2, ORDER_BLOCK, "per_task:1", "0-1/2 2-3/3 4-5/0 6-7/1"},
        {&unordered, 2, 4, ORDER_BLOCK, "map_gpu:1,0", "0-3/1 4-7/0"},
    };
    check(launches, COUNT_OF(launches));
}

static void some_bindings_cannot_be_told(void **state)
{
    (void)state;
    static const char *const bindings[] = {"",          "sideways",   "map_gpu:",   "map_gpu:4",
                                           "map_gpu:x", "map_gpu:-1", "map_gpu:0*", "mask_gpu:0",
                                           "single:0",  "per_task:2"};
    for (size_t i = 0; i < COUNT_OF(bindings); i++)
        check(&(struct launch){&perlmutter, 4, 32, ORDER_BLOCK, bindings[i], "not known"}, 1);
    check(&(struct launch){&unordered, 2, 4, ORDER_BLOCK, "closest", "not known"}, 1);
    check(&(struct launch){&unordered, 2, 4, ORDER_BLOCK, "per_task:1", "not known"}, 1);
}

static void facts_that_describe_no_node_are_named(void **state)
{
    (void)state;
    static const struct {
        struct node_facts facts;
        const char *words;
    } cases[] = {
        {{8, 1, 0, 0, 0, "a", ""}, "not a list of cores"},
        {{8, 1, 0, 0, 0, "3-1", ""}, "not a list of cores"},
        {{8, 1, 0, 0, 0, "1-2-3", ""}, "not a list of cores"},
        {{8, 1, 0, 0, 0, "9", ""}, "past the node's 9"},
        {{8, 1, 3, 0, 0, "", ""}, "3 equal parts, as NUMA_DOMAINS"},
        {{8, 1, 0, 2, 0, "0", ""}, "2 equal parts, as SOCKETS_PER_NODE"},
        {{8, 1, 0, 0, 3, "", "0,1,2"}, "3 equal parts, as GPU_ORDER"},
        {{8, 1, 0, 0, 2, "", "0,0"}, "each of a node's 2 GPUs"},
        {{8, 1, 0, 0, 2, "", "1,2"}, "each of a node's 2 GPUs"},
        {{8, 1, 0, 0, 2, "", "1"}, "each of a node's 2 GPUs"},
        {{8192, 2, 0, 0, 0, "", ""}, "limit"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct topology topology;
        const char *fault = text_or(topology_build(arena, cases[i].facts, &topology), "no fault");
        if (!strstr(fault, cases[i].words))
            fail_msg("'%s' lacks '%s'", fault, cases[i].words);
    }
}

static void ranks_that_overlap_are_no_run(void **state)
{
    (void)state;
    struct topology topology;
    assert_null(topology_build(arena, derecho, &topology));
    rank_list ranks = ranks_place(arena, &topology, 20, 2, ORDER_BLOCK);
    ranks.items[19].cores.items[0]--; /* onto the last core of the rank before */
    string_list lines = ranks_in_words(arena, &topology, ranks);
    assert_string_equal(strings_join(arena, &lines, "; "),
                        "ranks 0-18: cores 0-37 (2 each, in order); rank 19: cores 37,39");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(frontier_is_as_its_guide_shows),
        ARENA_TEST(derecho_is_as_mpibind_binds),
        ARENA_TEST(cores_are_given_out),
        ARENA_TEST(gpus_are_bound),
        ARENA_TEST(ranks_that_overlap_are_no_run),
        ARENA_TEST(some_bindings_cannot_be_told),
        ARENA_TEST(facts_that_describe_no_node_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
