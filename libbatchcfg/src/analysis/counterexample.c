#include "analysis/counterexample.h"

#include "analysis/claims.h"
#include "analysis/narrow.h"
#include "resolve/arguments.h"
#include "resolve/directives.h"
#include "resolve/lines.h"
#include "run/launch.h"

#define ACCOUNTS "PROJECT CHARGE_ACCOUNT"

/* A claim, held against one real case. */
struct claim_test {
    const struct suspicion *suspicion;
    struct answer answer;
    struct judgement judgement;
};

/* It is judged first, and then its text is made as the command would make it. */
static void test_claim(void *context)
{
    struct claim_test *test = context;
    struct answer *answer = &test->answer;
    struct job *job = answer->job;
    const struct expectation *expectation = test->suspicion->expectation;
    const struct claim *claim = test->suspicion->claim;
    answer->head = job_head(job);
    answer->directives = job_lines(job)->directives;
    answer->submitted = job_lines(job)->arguments;
    answer->launch = choose_launch(job, false);
    const struct layout *size = &job->variables->layout->whole;
    if (!range_holds(expectation->nodes, size->nodes) ||
        !range_holds(expectation->tasks, size->tasks) || !expectation_selects(expectation, job) ||
        !claim_concerns(claim, answer))
        return;
    test->judgement = judge_claim(&(struct viewpoint){.job = job}, claim, answer);
    if (test->judgement.verdict != FAILS)
        return;
    if (!topic_is_of_batch(claim->topic)) {
        job_launch(job, &(batchcfg_launcher){0});
    } else {
        job_directives(job);
        job_arguments(job);
    }
}

/* A case that is refused breaks no claim, unless the user could get its text: a snippet only needs
 * allowing, and the environment here is not the user's. */
static bool try_witness(struct arena *arena, const struct suspicion *suspicion,
                        struct witness witness, struct counterexample *result)
{
    struct trial trial = witness_try(arena, suspicion->platform->site, &witness);
    if (!trial.job) {
        result->refusal = text_or(result->refusal, trial.refusal->message);
        return false;
    }
    struct claim_test test = {suspicion, {.job = trial.job}, {.verdict = HOLDS}};
    if (!guard_try(test_claim, &test)) {
        const struct findings *findings = trial.job->findings;
        const batchcfg_diagnostic *error = LIST_LAST(findings->list);
        witness.needs_shell = finding_is(error, RULE_SHELL_NOT_ALLOWED);
        if (!witness.needs_shell && error != findings->of_environment) {
            result->refusal = text_or(result->refusal, error->message);
            return false;
        }
    }
    if (test.judgement.verdict == FAILS)
        *result = (struct counterexample){true, witness, test.judgement, NULL};
    return result->found;
}

static const char *other_value(const struct variable *variable)
{
    if (variable->type == TYPE_LOGICAL)
        return text_equal(variable->fallback, "TRUE") ? "FALSE" : "TRUE";
    return variable->type == TYPE_TEXT ? "other" : "2";
}

/* The same case with one thing changed that the cell leaves open. */
static witness_list variations(struct arena *arena, const struct suspicion *suspicion,
                               const struct witness *witness)
{
    witness_list list = {0};
    LIST_PUSH(arena, list, *witness);
    LIST_PUSH(arena, list, witness_with(arena, witness, "NTHRDS", "2"));
    const struct axis *times = space_axis(suspicion->space, AXIS_WALLTIME);
    const struct point *time = times ? point_of(times, suspicion->cell) : NULL;
    if (time && time->value)
        LIST_PUSH(
            arena, list,
            witness_with(arena, witness, times->variable, duration_text(arena, time->range.min)));
    FOR_EACH (const char *, name, suspicion->unknown) {
        const struct variable *variable = variable_named(arena, *name);
        if (text_equal(*name, text_upper(arena, *name)) && variable->type != TYPE_TIME &&
            !(variable->traits & (COMMAND | RESULT)) && variable != VAR(JOB_QUEUE))
            LIST_PUSH(arena, list, witness_with(arena, witness, *name, other_value(variable)));
    }
    return list;
}

/* Leaves out each variable without which the case fails all the same. The compiler and the compset
 * stay, since they are what people know a case by. */
static void simplify(struct arena *arena, const struct suspicion *suspicion,
                     struct counterexample *result)
{
    FOR_EACH (const struct axis, axis, suspicion->space->axes)
        if (axis->kind == AXIS_VARIABLE && !words_hold("COMPILER COMPSET", axis->variable) &&
            map_get(&result->witness.values, axis->variable) &&
            !text_equal(axis->variable, "NTASKS")) {
            struct witness shorter = witness_with(arena, &result->witness, axis->variable, NULL);
            struct counterexample again = {0};
            if (try_witness(arena, suspicion, shorter, &again))
                *result = again;
        }
}

struct counterexample find_counterexample(struct arena *arena, const struct suspicion *suspicion)
{
    struct counterexample result = {0};
    witness_list sizes = witnesses_of(arena, suspicion->space, suspicion->platform, suspicion->cell,
                                      &result.refusal);
    result.refusal = sizes.count > 0 ? NULL : result.refusal;
    FOR_EACH (struct witness, witness, sizes) {
        FOR_EACH (const char *, name, suspicion->unknown)
            if (words_hold(ACCOUNTS, *name))
                map_put(arena, &witness->values, *name, "myproject");
        witness_list cases = variations(arena, suspicion, witness);
        FOR_EACH (const struct witness, varied, cases)
            if (try_witness(arena, suspicion, *varied, &result)) {
                simplify(arena, suspicion, &result);
                return result;
            }
    }
    return result;
}
