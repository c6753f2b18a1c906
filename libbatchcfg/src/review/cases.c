#include "review/cases.h"

#include "case/test.h"
#include "job/guess.h"
#include "run/launch.h"
#include "site/acceptance.h"

static const batchcfg_job_summary *summarise(struct arena *arena, const struct trial *trial)
{
    const struct job *job = trial->job;
    batchcfg_job_summary summary = {.queue = "", .walltime = ""};
    if (job)
        summary = (batchcfg_job_summary){.nodes = job->layout->nodes,
                                         .tasks = job->layout->tasks,
                                         .threads = job->layout->threads,
                                         .queue = text_printable(arena, job->booking.queue_name),
                                         .walltime = text_printable(arena, job->booking.walltime),
                                         .seconds = job->booking.time.duration.seconds};
    else
        summary.error = text_printable(arena, trial->refusal->message);
    return arena_copy(arena, &summary, sizeof summary);
}

batchcfg_case_change *compare_case(struct arena *arena,
                                   const struct batchcfg_site *const sites[VERSIONS],
                                   const struct map *values)
{
    struct arena *scratch = arena_child(arena);
    struct trial before = try_case(scratch, sites[BEFORE], &(struct request){0}, values, NULL);
    struct trial after = try_case(scratch, sites[AFTER], &(struct request){0}, values, NULL);
    value_list example = {0};
    FOR_EACH (const char *, name, values->keys)
        if (!text_equal(*name, "MACH"))
            add_value(arena, &example, *name, map_get(values, *name));
    batchcfg_case_change change = {.machine = text_printable(arena, map_get(values, "MACH")),
                                   .example = example.items,
                                   .example_count = example.count,
                                   .before = summarise(arena, &before),
                                   .after = summarise(arena, &after)};
    arena_reset(scratch);
    return arena_copy(arena, &change, sizeof change);
}

/* A case that fails in both versions has no job to change. */
bool case_gets_another_job(const batchcfg_case_change *change)
{
    const batchcfg_job_summary *before = change->before;
    const batchcfg_job_summary *after = change->after;
    return before->nodes != after->nodes || before->tasks != after->tasks ||
           before->threads != after->threads || !text_equal(before->queue, after->queue) ||
           !text_equal(before->walltime, after->walltime);
}

/* ---- The tests of a suite ---- */

/* Without the checkout's own path, which is another in each version. */
static const char *whole_job(struct job *job)
{
    const struct batchcfg_site *site = job->platform.site;
    require_acceptance(job->findings, site, job->platform.machine);
    const char *summary = job_summary(job);
    const char *text = text_format(job->arena, "%s\n%s", summary,
                                   text_or(ask_job(job, job_launch_command, NULL), ""));
    return text_replace(job->arena, text, checkout_root(site->checkout), "");
}

struct suite_version {
    struct findings *findings;
    const struct batchcfg_site *site;
    const struct request *request;
    const char *machine;
    struct map tests; /* their names */
    double node_hours;
};

static void list_tests(void *context)
{
    struct suite_version *version = context;
    struct arena *arena = version->findings->arena;
    struct variables *variables =
        case_open(arena, version->findings, version->site, version->request);
    version->machine = text_copy(arena, variables->machine->name);
    test_list tests = tests_of_suite(variables);
    FOR_EACH (const struct listed_test, test, tests)
        map_add(arena, &version->tests, test->name);
}

/* A suite that only one version has is empty in the other. */
static void list_versions(struct findings *findings, struct suite_version versions[VERSIONS])
{
    struct findings faults[VERSIONS] = {{.arena = findings->arena}, {.arena = findings->arena}};
    bool is_absent[VERSIONS];
    for (int i = 0; i < VERSIONS; i++) {
        is_absent[i] = !findings_try(findings, &faults[i], list_tests, &versions[i]);
        if (is_absent[i] && !finding_is(LIST_LAST(faults[i].list), RULE_UNKNOWN_SUITE))
            findings_refuse_faults(findings, &faults[i]);
    }
    if (is_absent[BEFORE] && is_absent[AFTER])
        findings_refuse_faults(findings, &faults[AFTER]);
}

/* `*answer` is in `scratch`, and is NULL if the test has no job. */
static const batchcfg_job_summary *try_test(struct arena *arena, struct arena *scratch,
                                            struct suite_version *version, const char *name,
                                            const char **answer)
{
    static const batchcfg_job_summary unlisted = {.error = "the suite does not have this test",
                                                  .is_absent = true,
                                                  .queue = "",
                                                  .walltime = ""};
    *answer = NULL;
    if (!map_get(&version->tests, name))
        return &unlisted;
    struct trial trial = try_case(scratch, version->site, version->request,
                                  one_change(scratch, "TEST_NAME", name), whole_job);
    const batchcfg_job_summary *summary = summarise(arena, &trial);
    version->node_hours += (double)summary->nodes * (double)summary->seconds / HOUR;
    *answer = trial.answer;
    return summary;
}

void diff_suite(struct arena *arena, struct findings *findings,
                const struct batchcfg_site *const sites[VERSIONS], const struct request *request,
                batchcfg_difference *difference)
{
    struct suite_version old = {.findings = findings, .site = sites[BEFORE], .request = request};
    struct suite_version versions[VERSIONS] = {old, old};
    versions[AFTER].site = sites[AFTER];
    list_versions(findings, versions);
    struct map names = {0};
    for (int i = VERSIONS; i-- > 0;)
        FOR_EACH (const char *, name, versions[i].tests.keys)
            map_add(arena, &names, *name);
    struct changes changes = {.arena = arena};
    struct arena *scratch = arena_child(arena);
    FOR_EACH (const char *, name, names.keys) {
        const char *before, *after;
        batchcfg_case_change change = {
            .machine = versions[AFTER].machine,
            .name = text_printable(arena, *name),
            .before = try_test(arena, scratch, &versions[BEFORE], *name, &before),
            .after = try_test(arena, scratch, &versions[AFTER], *name, &after)};
        if (!text_equal(before, after) || !text_equal(change.before->error, change.after->error))
            LIST_PUSH(arena, changes.cases, arena_copy(arena, &change, sizeof change));
        else if (!after)
            add_value(arena, &changes.incomplete, change.machine,
                      text_format(arena, "%s has no answer: %s", *name, change.after->error));
        arena_reset(scratch);
    }
    *difference = (batchcfg_difference){.incomplete = changes.incomplete.items,
                                        .incomplete_count = changes.incomplete.count,
                                        .case_changes = changes.cases.items,
                                        .case_change_count = changes.cases.count,
                                        .node_hours_before = versions[BEFORE].node_hours,
                                        .node_hours_after = versions[AFTER].node_hours};
}
