#include "resolve/offers.h"

#include "resolve/layout_choice.h"
#include "resolve/resolver.h"
#include "resolve/trial.h"

static void read_grid(void *of_case)
{
    settle_grid(of_case, variable_given(of_case, VAR(RES)));
    read_layouts(of_case, DEFAULT_SIZE);
}

static void describe_job(struct arena *arena, struct offer *offer, const struct job *job)
{
    const struct new_case *new_case = job->variables->new_case;
    const struct pes_entry *entry = new_case->layout;
    offer->layout = *job->layout;
    offer->queue = text_copy(arena, job->booking.queue_name);
    offer->walltime = text_copy(arena, job->booking.walltime);
    if (entry) {
        offer->source = text_format(arena, "%s:%u", entry->at->source->path, entry->at->line);
        offer->comment = text_copy(arena, entry->comment);
    } else if (new_case->layouts.at) {
        offer->fault = "no layout fits";
    }
}

/* The grid and its sizes may be known although the job is refused. */
static void describe_grid(struct arena *arena, struct offer *offer, struct variables *of_case)
{
    if (guard_try(read_grid, of_case))
        offer->sizes = pes_sizes(arena, &of_case->new_case->layouts);
    offer->grid = text_copy(arena, of_case->new_case->grid.name);
}

/* A grid that has no answer says why, and does not stop the others. */
static offer_list try_each(struct arena *arena, const struct batchcfg_site *site,
                           const struct request *request, const char *variable,
                           const string_list *names)
{
    struct arena *scratch = arena_child(arena);
    offer_list offers = {0};
    FOR_EACH (const char *, name, *names) {
        struct offer offer = {.name = *name};
        struct trial trial =
            try_case(scratch, site, request, one_change(scratch, variable, *name), NULL);
        if (trial.job)
            describe_job(arena, &offer, trial.job);
        else
            offer.fault = text_copy(arena, trial.refusal->message);
        if (trial.of_case)
            describe_grid(arena, &offer, trial.of_case);
        LIST_PUSH(arena, offers, offer);
        arena_reset(scratch);
    }
    return offers;
}

offer_list offer_grids(struct arena *arena, struct findings *findings,
                       const struct batchcfg_site *site, const struct request *request)
{
    struct new_case *new_case = require_layouts(case_open(arena, findings, site, request));
    string_list aliases = grid_aliases(&new_case->reader, new_case->composition.name);
    return try_each(arena, site, request, "RES", &aliases);
}

offer_list offer_sizes(struct arena *arena, struct findings *findings,
                       const struct batchcfg_site *site, const struct request *request)
{
    struct variables *variables = case_open(arena, findings, site, request);
    const char *alias = variable_given(variables, VAR(RES));
    const struct new_case *new_case = require_layouts(variables);
    if (!alias)
        refuse(findings, NULL, RULE_MISSING_VARIABLE, "give `RES`; the list of grids has the names",
               "the layouts of a case depend on its grid");
    settle_grid(variables, alias);
    read_layouts(variables, DEFAULT_SIZE);
    string_list sizes = pes_sizes(arena, &new_case->layouts);
    return try_each(arena, site, request, "PECOUNT", &sizes);
}
