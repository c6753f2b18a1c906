#include "review/cases.h"

#include "job/resolver.h"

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
