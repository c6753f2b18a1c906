/* Judges each claim in every cell of a space, and looks for a real case where one seems to fail. */
#include "expect/proof.h"

#include "base/files.h"
#include "expect/claims.h"
#include "job/lines.h"
#include "run/launch.h"
#include "site/markup.h"
#include "space/classes.h"
#include "space/narrow.h"
#include "space/witness.h"

/* ---- Looking in a cell for a real case that breaks a claim ---- */

#define ACCOUNTS "PROJECT CHARGE_ACCOUNT"

/* A cell in which a claim may not hold. */
struct suspicion {
    const struct space *space;
    const struct platform *platform;
    size_t cell;
    const struct expectation *expectation;
    const struct claim *claim;
    string_list unknown; /* the variables whose values may decide it */
};

struct counterexample {
    bool found;
    struct witness witness;
    struct judgement judgement;
    const char *refusal; /* if none was found, why a tried case does not resolve; or NULL */
};

/* A claim, held against one real case. */
struct claim_test {
    const struct suspicion *suspicion;
    struct answer answer;
    struct judgement judgement;
};

/* After a claim fails, the job's text is made too, since a case that the command would refuse is no
 * counterexample. */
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

static struct counterexample find_counterexample(struct arena *arena,
                                                 const struct suspicion *suspicion)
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

/* ---- The state of a proof ---- */

/* How many cells are searched for a real case, for each claim. Past that it is unchecked. */
enum { MOST_FAILING_CELLS = 256, MOST_UNDECIDED_CELLS = 32 };

struct claim_progress {
    struct proof *proof;
    struct map held; /* the signatures of the cells in which it holds */
    size_t searches[FAILS + 1];
};

/* The claims of one topic share a space. */
struct prover {
    struct arena *arena;
    struct arena *scratch;
    struct arena *cell_arena;
    const struct platform *platform;
    const struct expectation *expectation;
    enum claim_topic topic;
    bool is_rough; /* any queue may be chosen, and sizes and times are not told apart */
    const struct space *space;
    LIST(struct claim_progress) claims;
};

/* The first reason stands, and a broken claim stays broken. */
static void leave_unchecked(const struct prover *prover, struct proof *proof, const char *reason)
{
    if (proof->verdict == BATCHCFG_PROVED || proof->verdict == BATCHCFG_UNREACHED) {
        proof->verdict = BATCHCFG_UNCHECKED;
        proof->reason = text_printable(prover->arena, reason);
    }
}

static void leave_all_unchecked(const struct prover *prover, const char *reason)
{
    FOR_EACH (struct claim_progress, progress, prover->claims)
        leave_unchecked(prover, progress->proof, reason);
}

/* ---- Cells in which a claim is not plainly true ---- */

static const char *cell_in_words(const struct prover *prover, size_t cell)
{
    struct arena *arena = prover->cell_arena;
    struct witness witness = witness_of(arena, prover->space, prover->platform, cell);
    struct buffer words = {.arena = arena};
    buffer_add(&words, witness_text(arena, &witness));
    FOR_EACH (const struct axis, axis, prover->space->axes)
        if (axis->kind == AXIS_EXPRESSION && text_equal(point_of(axis, cell)->value, "TRUE"))
            buffer_format(&words, ", where %s", axis->label);
    return buffer_text(&words);
}

static const char *line_in_words(struct arena *arena, const struct given *line)
{
    const char *typed = line->at ? text_squeeze(arena, typed_text(line->at)) : "";
    const char *text = *typed ? typed : filled_in_words(arena, line->text);
    return line->at ? text_format(arena, "'%s' (%s:%u)", text, path_name(line->at->source->path),
                                  line->at->line)
                    : text_format(arena, "'%s'", text);
}

static const char *doubt_in_words(const struct prover *prover, size_t cell,
                                  const struct judgement *judgement, const char *refusal)
{
    struct arena *arena = prover->cell_arena;
    const struct given *line = judgement->verdict == UNDECIDED ? judgement->culprit : NULL;
    if (line && line->doubt)
        return filled_in_words(arena, line->doubt);
    if (line)
        return text_format(arena, "what %s gives is not known for every case",
                           line_in_words(arena, line));
    return text_format(
        arena, "it seems that a case with %s %s, but no real case was found that shows it%s%s",
        cell_in_words(prover, cell), filled_in_words(arena, judgement->found), refusal ? ": " : "",
        text_or(refusal, ""));
}

/* The text form of resolve has only the directives, so any other culprit needs JSON. */
static const char *command_showing(const struct prover *prover, const struct witness *witness,
                                   const struct place *culprit)
{
    const struct batchcfg_site *site = prover->platform->site;
    if (!topic_is_of_batch(prover->topic))
        return witness_command(prover->arena, site, witness, "launch");
    if (culprit && !culprit->element && culprit->line) /* it is in the template */
        return witness_command(prover->arena, site, witness, "script");
    bool is_directive = culprit && text_equal(typed_name(culprit), "directive");
    return text_concat(prover->arena, witness_command(prover->arena, site, witness, "resolve"),
                       is_directive ? "" : " --format json");
}

/* A place in a template is freed with the case that read it, so the proof needs a copy. */
static const struct place *lasting_place(struct arena *arena, const struct place *at)
{
    if (!at || at->element)
        return at;
    struct source *source = arena_copy(arena, at->source, sizeof *source);
    source->path = text_copy(arena, source->path);
    source->text = text_copy(arena, source->text);
    struct place *copy = arena_copy(arena, at, sizeof *at);
    copy->source = source;
    return copy;
}

static void record_failure(const struct prover *prover, struct proof *proof,
                           const struct counterexample *example)
{
    struct arena *arena = prover->arena;
    const struct given *line = example->judgement.culprit;
    const struct place *culprit = line ? lasting_place(arena, line->at) : NULL;
    *proof = (struct proof){
        .claim = proof->claim,
        .verdict = BATCHCFG_BROKEN,
        .reason = text_printable(arena, filled_in_words(arena, example->judgement.found)),
        .at = culprit,
        .example = witness_text(arena, &example->witness),
        .command = command_showing(prover, &example->witness, culprit),
    };
}

static void investigate(const struct prover *prover, struct claim_progress *progress, size_t cell,
                        const struct judgement *judgement)
{
    size_t most = judgement->verdict == FAILS ? MOST_FAILING_CELLS : MOST_UNDECIDED_CELLS;
    if (progress->searches[judgement->verdict]++ >= most)
        return; /* an earlier one has left it unchecked */
    struct suspicion suspicion = {prover->space,
                                  prover->platform,
                                  cell,
                                  prover->expectation,
                                  progress->proof->claim,
                                  judgement->culprit ? judgement->culprit->unknown
                                                     : (string_list){0}};
    struct counterexample example = find_counterexample(prover->cell_arena, &suspicion);
    if (example.found)
        record_failure(prover, progress->proof, &example);
    else if (progress->proof->verdict != BATCHCFG_UNCHECKED)
        leave_unchecked(prover, progress->proof,
                        doubt_in_words(prover, cell, judgement, example.refusal));
}

/* ---- One cell ---- */

static void judge_cell(const struct prover *prover, struct claim_progress *progress,
                       const struct viewpoint *viewpoint, const struct answer *answer,
                       const char *signature)
{
    struct proof *proof = progress->proof;
    const struct claim *claim = proof->claim;
    if (proof->verdict == BATCHCFG_BROKEN || map_get(&progress->held, signature) ||
        !claim_concerns(claim, answer))
        return;
    bool of_option = claim->topic == OF_OPTION || claim->topic == OF_LAUNCH_OPTION;
    const char *doubt = of_option ? doubt_about_name(prover->cell_arena, claim,
                                                     reader_of_claim(viewpoint, claim, answer))
                                  : NULL;
    if (doubt) {
        leave_unchecked(prover, proof, doubt);
        return;
    }
    struct judgement judgement = judge_claim(viewpoint, claim, answer);
    if (judgement.verdict != HOLDS) {
        if (prover->is_rough)
            leave_unchecked(prover, proof, "");
        else
            investigate(prover, progress, viewpoint->cell, &judgement);
        return;
    }
    map_add(prover->scratch, &progress->held, text_copy(prover->scratch, signature));
    if (proof->verdict == BATCHCFG_UNREACHED)
        proof->verdict = BATCHCFG_PROVED;
}

static bool lacks_a_variable(const struct space *space, size_t cell)
{
    FOR_EACH (const struct axis, axis, space->axes)
        if (axis->kind == AXIS_VARIABLE && !point_of(axis, cell)->value)
            return true;
    return false;
}

/* Whether the error only says that nobody can have such a job. */
static bool rules_out_case(const struct prover *prover, size_t cell,
                           const batchcfg_diagnostic *error)
{
    if (finding_is(error, RULE_UNKNOWN_SELECTOR) || finding_is(error, RULE_MISSING_VARIABLE))
        return lacks_a_variable(prover->space, cell);
    bool has_no_queue = finding_is(error, RULE_DEFAULT_QUEUE) ||
                        finding_is(error, RULE_NO_QUEUE_FITS) ||
                        finding_is(error, RULE_UNKNOWN_QUEUE);
    return finding_is(error, RULE_UNKNOWN_COMPILER) || finding_is(error, RULE_UNKNOWN_MPILIB) ||
           (has_no_queue && prover->topic != OF_QUEUE);
}

static const batchcfg_diagnostic *error_of(const struct prover *prover, const struct answer *answer)
{
    if (!answer->job)
        return answer->error;
    if (prover->topic == OF_LAUNCH_OPTION)
        return answer->launch.launcher_error;
    return prover->topic == OF_ENVIRONMENT ? answer->launch.settings_error : NULL;
}

/* A user who asks for a queue gets it, which says nothing of the machine's own choice. */
static bool is_exempt(const struct prover *prover, size_t cell)
{
    return prover->topic == OF_QUEUE && !expectation_names_queue(prover->expectation) &&
           point_of(space_axis(prover->space, AXIS_ASKED_QUEUE), cell)->value;
}

static void visit(const struct prover *prover, size_t cell)
{
    struct arena *arena = prover->cell_arena;
    struct answer answer = space_ask(arena, prover->space, prover->platform, cell, NULL);
    if (answer.job && !expectation_selects(prover->expectation, answer.job))
        return;
    const batchcfg_diagnostic *error = error_of(prover, &answer);
    if (error) {
        if (!rules_out_case(prover, cell, error))
            leave_all_unchecked(prover,
                                text_concat(arena, "a case does not resolve: ", error->message));
        return;
    }
    struct viewpoint viewpoint = {.job = answer.job, .space = prover->space, .cell = cell};
    const char *signature = text_format(arena, "%s%s%s", answer_signature(arena, &answer),
                                        launch_signature(arena, &answer.launch),
                                        certainty_signature(arena, &viewpoint));
    FOR_EACH (struct claim_progress, progress, prover->claims)
        judge_cell(prover, progress, &viewpoint, &answer, signature);
}

/* ---- One topic ---- */

static unsigned aspects_of(const struct prover *prover)
{
    unsigned booking = prover->is_rough ? 0 : BY_SIZE_AND_TIME | BY_REQUEST;
    if (prover->topic == OF_QUEUE)
        return booking;
    return booking | (prover->topic == OF_OPTION ? BY_SELECTORS : BY_LAUNCH_RULES);
}

/* Whether more cells could change no verdict that counts. */
static bool is_settled(const struct prover *prover)
{
    batchcfg_verdict last = prover->is_rough ? BATCHCFG_UNCHECKED : BATCHCFG_BROKEN;
    FOR_EACH (const struct claim_progress, progress, prover->claims)
        if (progress->proof->verdict != last)
            return false;
    return true;
}

static void sweep(void *context)
{
    struct prover *prover = context;
    const struct space *space = prover->space = space_of_expectation(
        prover->scratch, prover->platform, prover->expectation, aspects_of(prover));
    for (size_t cell = 0; cell < space->count && !is_settled(prover); cell++) {
        if (space_is_possible(space, cell) && !is_exempt(prover, cell))
            visit(prover, cell);
        arena_reset(prover->cell_arena);
    }
    if (space->incomplete)
        leave_all_unchecked(prover, space->incomplete);
}

/* Most claims hold whatever the queue, the size and the time are, which takes far fewer cells to
 * show. Only the others are left to be proved. */
static void set_aside_plain_truths(struct prover *prover)
{
    if (prover->topic == OF_QUEUE || expectation_bounds_cases(prover->expectation))
        return;
    prover->is_rough = true;
    bool finished = guard_try(sweep, prover);
    prover->is_rough = false;
    size_t left = 0;
    FOR_EACH (struct claim_progress, progress, prover->claims) {
        struct proof *proof = progress->proof;
        if (finished && proof->verdict == BATCHCFG_PROVED)
            continue;
        *proof = (struct proof){.claim = proof->claim, .verdict = BATCHCFG_UNREACHED};
        prover->claims.items[left++] = (struct claim_progress){.proof = proof};
    }
    prover->claims.count = left;
}

static void prove_claims(struct prover *prover)
{
    set_aside_plain_truths(prover);
    if (prover->claims.count > 0 && !guard_try(sweep, prover))
        leave_all_unchecked(prover, "one of its selectors cannot be evaluated");
}

static void prove_topic(struct prover *prover)
{
    const struct machine *machine = prover->platform->machine;
    bool of_batch = topic_is_of_batch(prover->topic);
    const char *doubt = doubt_about_selectors(prover->expectation);
    if (doubt)
        leave_all_unchecked(prover, doubt);
    else if (machine->faults.list.count > 0)
        leave_all_unchecked(prover, text_concat(prover->scratch, "its files have errors: ",
                                                machine->faults.list.items[0]->message));
    else if (!of_batch && !machine->at)
        leave_all_unchecked(prover, "there is no config_machines.xml that describes it");
    else if (prover->topic == OF_LAUNCH_OPTION && machine_sets(machine, VAR(MPI_RUN_COMMAND)))
        leave_all_unchecked(prover, "it sets MPI_RUN_COMMAND, which replaces its <mpirun>");
    else if (!of_batch || !batch_is_none(prover->platform->batch) ||
             expectation_names_machines(prover->expectation))
        prove_claims(prover);
}

proof_list prove(struct arena *arena, const struct platform *platform,
                 const struct expectation *expectation)
{
    proof_list proofs = {0};
    const char *obstacle = why_never_selected(arena, expectation, platform);
    FOR_EACH (const struct claim, claim, expectation->claims)
        LIST_PUSH(
            arena, proofs,
            (struct proof){.claim = claim, .verdict = BATCHCFG_UNREACHED, .reason = obstacle});
    if (obstacle || !expectation_is_for(arena, expectation, platform))
        return proofs;
    struct arena *scratch = arena_child(arena);
    for (enum claim_topic topic = OF_QUEUE; topic <= OF_ENVIRONMENT; topic++) {
        struct prover prover = {.arena = arena,
                                .scratch = scratch,
                                .cell_arena = arena_child(scratch),
                                .platform = platform,
                                .expectation = expectation,
                                .topic = topic};
        FOR_EACH (struct proof, proof, proofs)
            if (proof->claim->topic == topic)
                LIST_PUSH(scratch, prover.claims, (struct claim_progress){.proof = proof});
        if (prover.claims.count > 0)
            prove_topic(&prover);
        arena_reset(scratch);
    }
    return proofs;
}
