/* What Slurm's commands print. Every reader gets the whole input, and whatever cluster comes of it
 * must give sound limits. Its lines are also tried as the arguments and directives of a job. */
#include "harness.h"

#include "cluster/slurm/kind.h"
#include "cluster/slurm/limits.h"
#include "cluster/slurm/sbatch.h"

enum { LONGEST_INPUT = 8192 }; /* each partition is held against each other, and each node */

static struct cluster *read_cluster(struct arena *arena, const char *text)
{
    struct cluster *cluster = NEW(arena, struct cluster);
    read_slurm_config(arena, cluster, text);
    read_slurm_partitions(arena, cluster, text);
    read_slurm_nodes(arena, cluster, text);
    read_slurm_qoses(arena, cluster, text);
    read_slurm_associations(arena, cluster, text);
    read_slurm_usage(arena, cluster, text);
    cluster->user = "user";
    cluster->knows_accounts = true;
    if (cluster->associations.count > 0)
        cluster->default_account = cluster->associations.items[0].account;
    return cluster;
}

static void check_partition(struct arena *arena, const struct cluster *cluster,
                            const struct partition *partition, const struct uses *uses)
{
    struct route route = {.partition = partition};
    route_obstacle(arena, cluster, &route);
    struct kind kind = kind_of_partition(arena, cluster, partition, NULL);
    if (!kind.node)
        return;
    struct node_set nodes = kind_nodes(arena, cluster, &kind, partition);
    REQUIRE(nodes.count > 0 && nodes.cores > 0 && nodes.threads > 0);
    struct footprint job = {partition, &nodes, uses, .nodes = 1};
    job = footprint_of(arena, cluster, job);
    struct allowance allowance = route_allowance(arena, cluster, &route, &job);
    struct bound seconds = allowance.most_seconds;
    REQUIRE(allowance.most_nodes.value >= 0 && allowance.least_nodes.value >= 0);
    REQUIRE(seconds.source ? seconds.value >= 0 : seconds.value == UNLIMITED);
    REQUIRE(memory_offer(arena, &job, &allowance).megabytes >= 0);
}

static void check_proposal(struct arena *arena, const char *text)
{
    string_list lines = strings_split(arena, text, "\n", false);
    proposal_hazard(arena, &(struct proposal){.directives = lines});
    if (proposal_hazard(arena, &(struct proposal){.arguments = lines}))
        return;
    REQUIRE(lines.count == 0 || *lines.items[0] == '-');
    REQUIRE(!strings_contain(&lines, ":") && !strings_contain(&lines, "--wrap"));
}

void fuzz_one(const struct input *input)
{
    if (input->size > LONGEST_INPUT)
        return;
    const struct cluster *cluster = read_cluster(input->arena, input->text);
    struct arena *scratch = arena_child(input->arena);
    struct given first = {.text =
                              text_slice(input->arena, input->text, strcspn(input->text, "\n"))};
    struct uses uses = uses_read(input->arena, &scheduler_slurm, (given_list){&first, 1, 1});
    FOR_EACH (const struct partition, partition, cluster->partitions) {
        check_partition(scratch, cluster, partition, &uses);
        arena_reset(scratch);
    }
    struct forecast forecast = read_slurm_forecast(input->arena, input->text);
    REQUIRE(forecast.start || !forecast.partition);
    check_proposal(input->arena, input->text);
}
