#include "resolve/trial.h"

#include "resolve/read_back.h"
#include "resolve/resolver.h"

const struct map *one_change(struct arena *arena, const char *name, const char *value)
{
    struct map *changes = NEW(arena, struct map);
    map_put(arena, changes, name, value);
    return changes;
}

struct request *request_with(struct arena *arena, const struct request *request,
                             const struct map *changes)
{
    struct table *values =
        request->values ? table_copy(arena, request->values) : NEW(arena, struct table);
    if (changes)
        FOR_EACH (const char *, name, changes->keys)
            table_put(arena, values, text_copy(arena, *name),
                      text_copy(arena, map_get(changes, *name)));
    struct request *copy = arena_copy(arena, request, sizeof *request);
    copy->values = values;
    return copy;
}

struct request *request_for_job(struct arena *arena, const struct job *job)
{
    const char *test = variable_settled(job->of_case, VAR(TEST));
    struct request *request =
        request_with(arena, job->request, test ? one_change(arena, "TEST", test) : NULL);
    if (job->spec != job->roster->asked) {
        request->options.job = job->spec->name;
        request->template_file = NULL;
        request->kept = NULL;
    }
    return request;
}

struct trial_run {
    struct findings findings;
    const struct batchcfg_site *site;
    const struct request *request;
    job_question *question;
    struct trial trial;
};

static void run_trial(void *context)
{
    struct trial_run *run = context;
    struct arena *arena = run->findings.arena;
    const struct request *request = read_back(arena, &run->findings, run->site, run->request);
    run->trial.of_case = case_open(arena, &run->findings, run->site, request);
    struct job *job = job_of_case(run->trial.of_case, request);
    run->trial.answer = run->question ? run->question(job) : NULL;
    run->trial.job = job;
}

struct trial try_case(struct arena *arena, const struct batchcfg_site *site,
                      const struct request *request, const struct map *changes,
                      job_question *question)
{
    struct trial_run *run = NEW(arena, struct trial_run); /* the job keeps its findings */
    *run = (struct trial_run){.findings = {.arena = arena, .errors_only = true},
                              .site = site,
                              .request = request_with(arena, request, changes),
                              .question = question};
    if (!guard_try(run_trial, run))
        run->trial.refusal = LIST_LAST(run->findings.list);
    return run->trial;
}
