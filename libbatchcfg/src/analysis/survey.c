#include "analysis/survey.h"

#include "analysis/condition.h"
#include "analysis/narrow.h"
#include "analysis/proof.h"
#include "analysis/queue_table.h"
#include "analysis/survey_lines.h"
#include "analysis/survey_queues.h"
#include "site/expectation_files.h"

struct surveyor {
    struct arena *arena;
    struct arena *scratch;
    struct platform platform;
    const struct expectation_file *file; /* the one being read */
    LIST(const batchcfg_expectation *) expectations;
};

/* The gravest of its claims' verdicts, which are in that order after the first. */
static batchcfg_verdict verdict_of(const proof_list *proofs)
{
    batchcfg_verdict verdict = BATCHCFG_PROVED;
    FOR_EACH (const struct proof, proof, *proofs)
        if (verdict == BATCHCFG_PROVED ||
            (proof->verdict != BATCHCFG_PROVED && proof->verdict < verdict))
            verdict = proof->verdict;
    return verdict;
}

static const batchcfg_expectation *
publish(struct arena *arena, const struct expectation *expectation, const proof_list *proofs)
{
    string_list claims = {0};
    FOR_EACH (const struct claim, claim, expectation->claims)
        LIST_PUSH(arena, claims, text_printable(arena, claim_text(arena, claim)));
    batchcfg_expectation published = {
        .condition =
            *expectation->condition ? text_printable(arena, expectation->condition) : EVERY_CASE,
        .why = expectation->why ? text_printable(arena, expectation->why) : NULL,
        .claims = claims.items,
        .claim_count = claims.count,
        .verdict = verdict_of(proofs),
        .file = text_printable(arena, expectation->scope.at->source->path),
        .line = expectation->scope.at->line,
    };
    return arena_copy(arena, &published, sizeof published);
}

static void add_expectations_of_file(void *context)
{
    struct surveyor *surveyor = context;
    struct arena *scratch = surveyor->scratch;
    expectation_list list = expectation_file_read(&(struct findings){.arena = scratch},
                                                  surveyor->platform.site, surveyor->file);
    FOR_EACH (const struct expectation *, expectation, list)
        if (expectation_is_for(scratch, *expectation, &surveyor->platform)) {
            proof_list proofs = prove(scratch, &surveyor->platform, *expectation);
            LIST_PUSH(surveyor->arena, surveyor->expectations,
                      publish(surveyor->arena, *expectation, &proofs));
        }
}

/* A file that is at fault is for lint to report. */
static void add_expectations(struct surveyor *surveyor, batchcfg_survey *survey)
{
    expectation_file_list files = expectation_files_of(surveyor->scratch, surveyor->platform.site);
    FOR_EACH (const struct expectation_file, file, files) {
        surveyor->file = file;
        if (expectation_file_is_for(surveyor->scratch, file, &surveyor->platform))
            guard_try(add_expectations_of_file, surveyor);
    }
    survey->expectations = surveyor->expectations.items;
    survey->expectation_count = surveyor->expectations.count;
}

void survey_machine(struct arena *arena, const struct batchcfg_site *site,
                    const struct machine *machine, batchcfg_survey *survey)
{
    struct arena *scratch = arena_child(arena);
    struct surveyor surveyor = {
        .arena = arena, .scratch = scratch, .platform = platform_of_machine(site, machine)};
    const struct platform *platform = &surveyor.platform;
    *survey = (batchcfg_survey){
        .machine = text_copy(arena, machine->name),
        .batch_system = text_copy(arena, platform->batch->type),
        .description =
            text_copy(arena, text_squeeze(scratch, text_or(machine_text(machine, "DESC"), ""))),
        .size_unit = "nodes",
        .queues = queue_table(arena, platform->batch),
    };
    const char *gap = survey_launch_lines(arena, scratch, platform, survey);
    if (!batch_is_none(platform->batch)) {
        gap = text_or(survey_batch_lines(arena, scratch, platform, survey), gap);
        gap = text_or(survey_queues(arena, scratch, platform, survey), gap);
    }
    survey->incomplete = gap ? text_printable(arena, gap) : NULL;
    add_expectations(&surveyor, survey);
    arena_reset(scratch);
}
