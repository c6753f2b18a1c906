#include "lint/omissions.h"

#include "resolve/passing.h"

/* A fixed value does no harm where the case has nothing else to choose. */
static void report(const struct sweep *sweep, struct omission omission, bool has_choice)
{
    struct linter *linter = sweep->linter;
    lint_add(linter, omission.may_be_meant && !has_choice ? NOTE : WARNING,
             batch_home(linter->platform->batch), NULL, omission.trap);
}

void check_omissions(const struct sweep *sweep, const struct uses *uses)
{
    struct linter *linter = sweep->linter;
    const struct batch *batch = linter->platform->batch;
    if (batch->queues.count == 0) /* there is no job */
        return;
    string_list queues = sweep_queues(sweep);
    bool has_choice = batch_queue_names(sweep->scratch, batch).count > 1;
    FOR_EACH (const char *, queue, queues)
        report(sweep, omission_of_queue(linter->arena, batch, uses, *queue), has_choice);
    report(sweep, omission_of_walltime(linter->arena, batch, uses), false);
}
