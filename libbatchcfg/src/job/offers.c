#include "job/offers.h"

#include "case/default_layout.h"
#include "job/origin.h"
#include "job/plan.h"
#include "job/resolver.h"

/* ---- The sizes that a queue takes ---- */

/* More tasks than any machine has cores. A queue that takes these has no limit. */
enum { VAST = 20000000 };

/* The case in one queue, with one size after another. */
struct size_search {
    const struct batchcfg_site *site;
    const struct queue *queue;
    struct request *request;
    struct arena *scratch; /* which each size empties */
    struct trial last;
    long step; /* tasks come in groups of this many, one group for each GPU */
};

/* NULL if the size is refused. */
static const struct layout *try_size(struct size_search *search, long tasks)
{
    struct arena *scratch = search->scratch;
    arena_reset(scratch);
    search->last = try_case(scratch, search->site, search->request,
                            one_change(scratch, "NTASKS", integer_text(scratch, tasks)), NULL);
    return search->last.job ? search->last.job->layout : NULL;
}

static bool is_over(long count, struct range range)
{
    return range.max != NO_LIMIT && count > range.max;
}

/* A size that the machine's rules refuse is too large. */
static bool is_too_large(struct size_search *search, long groups)
{
    const struct layout *layout = try_size(search, groups * search->step);
    return !layout || is_over(layout->nodes, search->queue->nodes) ||
           is_over(layout->tasks, search->queue->tasks);
}

static bool is_large_enough(struct size_search *search, long groups)
{
    const struct layout *layout = try_size(search, groups * search->step);
    return !layout ||
           (layout->nodes >= search->queue->nodes.min && layout->tasks >= search->queue->tasks.min);
}

/* The fewest groups for which `holds` is true, by bisection. A right guess takes two tries. */
static long first_groups(struct size_search *search,
                         bool (*holds)(struct size_search *search, long groups), long guess)
{
    long below = 0;
    long above = MAX_COUNT / search->step + 1;
    for (long next = guess; above - below > 1; next = next == guess ? guess - 1 : 0) {
        long groups = below < next && next < above ? next : below + (above - below) / 2;
        if (holds(search, groups))
            above = groups;
        else
            below = groups;
    }
    return above;
}

/* The tasks that are just past a limit on nodes or, without one, a limit on tasks. */
static long groups_past(const struct size_search *search, long per_node, long nodes, long tasks)
{
    return (nodes >= 0 ? nodes * per_node : tasks) / search->step + 1;
}

static struct queue_sizes search_sizes(struct size_search *search, long per_node)
{
    const struct queue *queue = search->queue;
    long least = first_groups(
        search, is_large_enough,
        groups_past(search, per_node, queue->nodes.min - 1, greatest(0, queue->tasks.min - 1)));
    if (queue->nodes.max == NO_LIMIT && queue->tasks.max == NO_LIMIT &&
        !is_too_large(search, VAST / search->step))
        return (struct queue_sizes){.least = least * search->step};
    long past = first_groups(search, is_too_large,
                             groups_past(search, per_node, queue->nodes.max, queue->tasks.max));
    if (past <= least)
        return (struct queue_sizes){0};
    return (struct queue_sizes){least * search->step, (past - 1) * search->step, NULL};
}

/* The sizes are those of components that share their tasks, unless the user places them. */
static struct request *on_shared_tasks(struct arena *arena, const struct request *request,
                                       const char *machine)
{
    struct map changes = {0};
    map_put(arena, &changes, "MACH", machine);
    map_put(arena, &changes, "REQUESTED_NODES", NULL);
    map_put(arena, &changes, "ROOTPE", text_or(table_get(request->values, VAR(ROOTPE)), "0"));
    map_put(arena, &changes, "PSTRID", text_or(table_get(request->values, VAR(PSTRID)), "1"));
    return request_with(arena, request, &changes);
}

struct queue_sizes queue_sizes(struct arena *arena, const struct batchcfg_site *site,
                               const struct request *request, const char *machine,
                               const struct queue *queue)
{
    if (queue->jobname)
        return (struct queue_sizes){0};
    struct size_search search = {.site = site,
                                 .queue = queue,
                                 .request = on_shared_tasks(arena, request, machine),
                                 .scratch = arena_child(arena)};
    search.request->options.job = NULL;
    const struct layout *one_node = try_size(&search, -1);
    if (!one_node)
        return (struct queue_sizes){.fault = text_copy(arena, search.last.refusal->message)};
    search.step = variable_integer(search.last.job->variables, VAR(TASKS_PER_GPU), 1);
    search.request =
        request_with(arena, search.request, one_change(arena, "JOB_QUEUE", queue->name));
    struct queue_sizes sizes = search_sizes(&search, one_node->per_node);
    arena_reset(search.scratch);
    return sizes;
}

/* ---- A size that is given in nodes ---- */

/* 0 if the case is refused. */
static long nodes_of(struct arena *arena, const struct batchcfg_site *site,
                     const struct request *request)
{
    struct request primary = *request;
    primary.options.job = NULL;
    const struct job *job = try_case(arena, site, &primary, NULL, NULL).job;
    return job ? job->layout->nodes : 0;
}

static struct request *with_number(struct arena *arena, const struct request *request,
                                   const char *name, long number)
{
    return request_with(arena, request, one_change(arena, name, integer_text(arena, number)));
}

/* The user's tasks are spread evenly, unless they need that many nodes as it is. */
static struct request *spreading_tasks(struct arena *arena, const struct batchcfg_site *site,
                                       const struct request *request, long nodes)
{
    struct request *open = request_with(arena, request, one_change(arena, "REQUESTED_NODES", NULL));
    const struct job *job = try_case(arena, site, open, NULL, NULL).job;
    if (!job || job->variables->layout->whole.nodes >= nodes ||
        table_get(request->values, VAR(REQUESTED_TASKS_PER_NODE)))
        return open;
    return with_number(arena, open, "REQUESTED_TASKS_PER_NODE",
                       divide_up(job->variables->layout->whole.tasks, nodes));
}

/* A negative NTASKS counts nodes of tasks without threads. Otherwise the size is searched for. */
static struct request *filling_nodes(struct arena *arena, const struct batchcfg_site *site,
                                     const struct request *request, long nodes)
{
    const char *machine = table_get(request->values, VAR(MACH));
    struct request *plain =
        with_number(arena, on_shared_tasks(arena, request, machine), "NTASKS", -nodes);
    if (nodes_of(arena, site, plain) == nodes)
        return plain;
    struct queue exactly = {.name = "", .nodes = {nodes, nodes}, .tasks = {NO_LIMIT, NO_LIMIT}};
    long tasks = queue_sizes(arena, site, request, machine, &exactly).most;
    return tasks ? with_number(arena, plain, "NTASKS", tasks) : plain;
}

const struct request *with_requested_nodes(struct arena *arena, struct findings *findings,
                                           const struct batchcfg_site *site,
                                           const struct request *request)
{
    const char *text = request->values ? table_get(request->values, VAR(REQUESTED_NODES)) : NULL;
    if (!text)
        return request;
    long nodes = value_as_integer(findings, "the number of nodes", text, TYPE_COUNT, NULL);
    bool has_tasks =
        user_gives_tasks(&(struct variables){.arena = arena, .given = request->values});
    request = has_tasks ? spreading_tasks(arena, site, request, nodes)
                        : filling_nodes(arena, site, request, nodes);
    long reached = nodes_of(arena, site, request);
    if (reached && reached != nodes)
        refuse(findings, NULL, RULE_DOES_NOT_FIT,
               has_tasks ? "give only one of `REQUESTED_NODES` and `NTASKS`"
                         : "give the size with `NTASKS`",
               "the case cannot be laid out on exactly %s, and would take %ld",
               text_count(arena, nodes, "node"), reached);
    return request;
}

/* ---- A checkout's grids and layouts ---- */

/* A case directory has only the grid and the size that it was made with. */
static void turn_to_checkout(struct arena *arena, struct findings *findings,
                             const struct batchcfg_site **site, const struct request **request)
{
    if (!(*site)->is_case)
        return;
    struct trial stored = try_case(arena, *site, &(struct request){0}, NULL, NULL);
    if (!stored.job) {
        finding_copy(findings, stored.refusal);
        guard_raise(BATCHCFG_INVALID);
    }
    stored.job->variables->findings = findings;
    *site = origin_site(stored.job->variables);
    *request = origin_request(stored.job->variables, *request);
}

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
    offer->node_hours = job_node_hours(job);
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
    turn_to_checkout(arena, findings, &site, &request);
    struct new_case *new_case = require_layouts(case_open(arena, findings, site, request));
    string_list aliases = grid_aliases(&new_case->reader, new_case->composition.name);
    return try_each(arena, site, request, "RES", &aliases);
}

offer_list offer_sizes(struct arena *arena, struct findings *findings,
                       const struct batchcfg_site *site, const struct request *request)
{
    turn_to_checkout(arena, findings, &site, &request);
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
