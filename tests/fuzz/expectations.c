/* A file of expectations: read, and proved of one small machine. */
#include "harness.h"

#include "expect/proof.h"
#include "site/load.h"

/* In a folder that does not exist, so that nothing is found beside it. */
#define PATH "no-such-folder/config_batch.expect.xml"

enum { MOST_PROOFS = 2 }; /* a proof costs far more than reading does */

static const char machine[] =
    "<machine MACH='pm-gpu'><COMPILERS>gnu,gnugpu</COMPILERS><BATCH_SYSTEM>slurm</BATCH_SYSTEM>"
    "<MAX_TASKS_PER_NODE>4</MAX_TASKS_PER_NODE><MAX_MPITASKS_PER_NODE>4</MAX_MPITASKS_PER_NODE>"
    "<mpirun><executable>srun</executable><arguments><arg>-n {{ total_tasks }}</arg></arguments>"
    "</mpirun><environment_variables><env name='SLURM_CPU_BIND'>cores</env>"
    "</environment_variables></machine>";

static const char block[] =
    "<batch_system MACH='pm-gpu' type='slurm'>"
    "<directives compiler='gnugpu'><directive>--gpu-bind=none</directive></directives>"
    "<queues><queue nodemax='4'>debug</queue><queue default='true'>regular</queue></queues>"
    "</batch_system>";

static const struct batchcfg_site *small_site(struct arena *arena, struct findings *findings)
{
    const batchcfg_file files[] = {{"machine.xml", machine, sizeof machine - 1},
                                   {"block.xml", block, sizeof block - 1}};
    struct site_request request = {.options = {.files = files,
                                               .file_count = COUNT_OF(files),
                                               .no_user_config = true,
                                               .no_builtin_machines = true}};
    struct batchcfg_site *site = NEW(arena, struct batchcfg_site);
    site_load(arena, findings, &request, site);
    return site;
}

static void check_proof(struct arena *arena, const struct batchcfg_site *site,
                        const struct expectation *expectation)
{
    struct platform platform = platform_of_machine(site, map_get(&site->machines, "pm-gpu"));
    proof_list proofs = prove(arena, &platform, expectation);
    REQUIRE(proofs.count == expectation->claims.count);
    FOR_EACH (struct proof, proof, proofs) {
        REQUIRE(*claim_text(arena, proof->claim));
        REQUIRE(proof->verdict == BATCHCFG_PROVED || proof->verdict == BATCHCFG_UNREACHED ||
                proof->reason);
        REQUIRE((proof->verdict == BATCHCFG_BROKEN) == (proof->command != NULL));
    }
}

void fuzz_one(const struct input *input)
{
    struct arena *arena = input->arena;
    struct findings findings = {.arena = arena};
    batchcfg_file file = {PATH, input->text, input->size};
    expectation_list expectations = expectations_read(
        arena, &findings, document_read(&(struct storage){.arena = arena}, &findings, &file, NULL));
    REQUIRE(findings.list.count == 0);
    for (size_t i = 0; i < expectations.count && i < MOST_PROOFS; i++) {
        REQUIRE(expectations.items[i]->claims.count > 0);
        check_proof(arena, small_site(arena, &findings), expectations.items[i]);
    }
}
