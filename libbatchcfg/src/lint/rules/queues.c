/* Rules for a machine's queues. */
#include "lint/rules/private.h"

#include "base/suggest.h"
#include "space/holes.h"

/* ---- What is written on the queues ---- */

enum { HALF_DAY = 12 };

void check_queue_switches(struct linter *linter, const struct place *queue)
{
    static const char *const names[] = {"default", "strict"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        lint_add(linter, WARNING, queue, names[i],
                 trap_queue_switch(linter->arena, names[i], typed_attribute(queue, names[i])));
}

static void check_units(struct linter *linter, const struct queue *queue)
{
    struct trap trap = trap_mixed_limits(linter->arena, queue);
    if (trap.rule)
        lint_add(linter, ERROR, queue->at, NULL, trap);
    else if (range_is_bounded(queue->nodes) && range_is_bounded(queue->tasks))
        lint_report(linter, WARNING, queue->at, NULL, RULE_MIXED_LIMITS, MIXED_LIMITS_HELP,
                    "one end of this queue's range is in nodes, and the other in tasks");
}

static void check_range(struct linter *linter, const struct queue *queue, const char *low,
                        const char *high, struct range range)
{
    const struct place *at = queue->at;
    if (range.max != NO_LIMIT && range.min > range.max)
        lint_report(linter, WARNING, at, low, RULE_EMPTY_RANGE, NULL,
                    "%s=\"%s\" is above %s=\"%s\"", low, typed_attribute(at, low), high,
                    typed_attribute(at, high));
}

static long seconds_or_no_limit(const struct duration *time)
{
    return time->form ? time->seconds : NO_LIMIT;
}

static void check_ranges(struct linter *linter, const struct queue *queue)
{
    long shortest = seconds_or_no_limit(&queue->min_time);
    long usual = seconds_or_no_limit(&queue->default_time);
    long longest = seconds_or_no_limit(&queue->max_time);
    check_range(linter, queue, "nodemin", "nodemax", queue->nodes);
    check_range(linter, queue, "jobmin", "jobmax", queue->tasks);
    check_range(linter, queue, "walltimemin", "walltimemax", (struct range){shortest, longest});
    check_range(linter, queue, "walltimemin", "walltimedef", (struct range){shortest, usual});
    check_range(linter, queue, "walltimedef", "walltimemax", (struct range){usual, longest});
    if (queue->nodes.max == 0 || queue->tasks.max == 0 || longest == 0)
        lint_report(linter, WARNING, queue->at, NULL, RULE_EMPTY_RANGE,
                    "for no limit, leave the attribute out", "a maximum of 0 admits no job");
}

/* Once it is reformatted, HH:MM is safe. 30:00 still looks more like minutes than like hours. */
static batchcfg_severity severity_of_two_fields(const struct batch *batch,
                                                const struct duration *time)
{
    long hours = time->seconds / HOUR;
    bool unformatted = batch->generic && !batch_text(batch, WALLTIME_FORMAT);
    return unformatted || (hours > HALF_DAY && hours < 60 && hours % HALF_DAY != 0) ? WARNING
                                                                                    : NOTE;
}

static void check_time(struct linter *linter, const struct queue *queue, const char *name,
                       const struct duration *time)
{
    const struct batch *batch = linter->platform->batch;
    const struct scheduler *scheduler = batch->scheduler;
    struct trap trap = trap_time(linter->arena, scheduler, time);
    bool goes_out_as_typed = time->form && time != &queue->min_time && batch->generic &&
                             !batch_text(batch, WALLTIME_FORMAT);
    if (time->form == DURATION_DAYS)
        lint_report(
            linter, WARNING, queue->at, name, RULE_AMBIGUOUS_TIME,
            text_concat(linter->arena, "write ", duration_text(linter->arena, time->seconds)),
            "batchcfg reads the time '%s', but CIME fails on it", time->text);
    else if (trap.rule)
        lint_add(linter,
                 time->form == DURATION_SECONDS ? WARNING : severity_of_two_fields(batch, time),
                 queue->at, name, trap);
    else if (goes_out_as_typed && scheduler &&
             !lint_matches(linter, scheduler->time_pattern, time->text))
        lint_report(linter, ERROR, queue->at, name, RULE_WALLTIME_FORMAT, "add a <walltime_format>",
                    "without a walltime_format '%s' goes out as typed, and %s cannot read it",
                    time->text, scheduler->name);
}

static void check_times(struct linter *linter, const struct queue *queue,
                        const struct queue *fallback)
{
    check_time(linter, queue, "walltimemin", &queue->min_time);
    check_time(linter, queue, "walltimemax", &queue->max_time);
    check_time(linter, queue, "walltimedef", &queue->default_time);
    if (queue->max_time.form || queue->default_time.form)
        return;
    struct lint_finding *finding = lint_report(
        linter, WARNING, queue->at, NULL, RULE_MISSING_WALLTIME, "add walltimemax, or walltimedef",
        "queue '%s' has no walltime, so its jobs get %s", queue->name,
        fallback && fallback->max_time.form
            ? text_concat(linter->arena, "the default queue's ", fallback->max_time.text)
            : "00:20:00");
    lint_set_gist(linter, finding, "no walltime");
}

static void check_names(struct linter *linter, const struct queue *queue)
{
    if (*queue->name && !text_equal(queue->name, typed_text(queue->at)))
        lint_report(
            linter, WARNING, queue->at, NULL, RULE_UNKNOWN_QUEUE, "remove the space",
            "CIME keeps the space around '%s', so no request or selector can name this queue",
            queue->name);
    if (!queue->jobname)
        return;
    string_list jobs =
        strings_split(linter->arena, "case.run case.test case.st_archive", " ", false);
    const char *near = nearest_name(queue->jobname, &jobs);
    if (!near && words_hold("run test st_archive", queue->jobname))
        near = text_concat(linter->arena, "case.", queue->jobname);
    if (near && !text_equal(near, queue->jobname))
        lint_report(linter, WARNING, queue->at, "jobname", RULE_EMPTY_RANGE,
                    did_you_mean(linter->arena, near),
                    "this queue is only for the job '%s', which does not exist, and so admits none",
                    queue->jobname);
}

static void check_default(struct linter *linter, const struct block *block)
{
    const struct queue *marked = NULL;
    bool misspelt = false;
    FOR_EACH (const struct queue *, entry, block->queues) {
        const struct queue *queue = *entry;
        if (queue->is_default && marked)
            lint_report(linter, WARNING, queue->at, "default", RULE_DEFAULT_QUEUE,
                        "keep default=\"true\" on one queue only",
                        "'%s' at %s is a default queue too: this one is tried first, and CIME "
                        "cannot fall back on either",
                        marked->name, lint_where(linter, marked->at, queue->at));
        marked = queue->is_default ? queue : marked;
        misspelt |= text_equal(
            trap_queue_switch(linter->arena, "default", queue->typed_default).correction, "true");
    }
    if (!marked && !misspelt && block->queues.count > 1 &&
        !linter->platform->batch->default_queue &&
        block->settings[QUEUES].at == batch_place(linter->platform->batch, QUEUES))
        lint_report(
            linter, WARNING, block->settings[QUEUES].at, NULL, RULE_DEFAULT_QUEUE,
            "mark one queue with default=\"true\"",
            "no queue is the default, so a case that fits none fails with \"No queues found\"");
}

static void check_queue_name(struct linter *linter, const string_list *names,
                             const struct place *at, const char *attribute, const char *name,
                             batchcfg_severity severity)
{
    if (names->count > 0 && !strings_contain(names, name))
        lint_report(linter, severity, at, attribute, RULE_UNKNOWN_QUEUE,
                    suggestion(linter->arena, name, names), "%s has no queue '%s'",
                    linter->platform->machine->name, name);
}

/* The stand-in may be a name that only selectors know. */
static bool some_selector_names(const struct block *block, const char *queue)
{
    FOR_EACH (const struct group *, group, block->groups)
        FOR_EACH (const struct selector, selector, (*group)->scope.selectors)
            if (selects_queue(selector) && text_equal(selector->text, queue))
                return true;
    return false;
}

static void check_names_of_queues(struct linter *linter, const struct block *own)
{
    string_list names = batch_queue_names(linter->arena, linter->platform->batch);
    FOR_EACH (const struct line *, argument, own->arguments)
        if ((*argument)->job_queue)
            check_queue_name(linter, &names, (*argument)->at, "job_queue", (*argument)->job_queue,
                             WARNING);
    const struct entry *stand_in = &own->settings[UNKNOWN_QUEUE_DIRECTIVES];
    const char *name = stand_in->text ? text_trim(linter->arena, stand_in->text) : NULL;
    if (name)
        check_queue_name(linter, &names, stand_in->at, NULL, name,
                         some_selector_names(own, name) ? NOTE : WARNING);
}

/* A machine without a block may be one that users port in ~/.cime, so that is only a warning. */
static void report_no_queues(struct linter *linter)
{
    const struct platform *platform = linter->platform;
    const struct block *own = platform->batch->own;
    const char *help =
        "add <queues><queue default=\"true\" walltimemax=\"HH:MM:SS\">NAME</queue></queues>";
    if (own)
        lint_report(
            linter, platform->batch->generic ? ERROR : WARNING, own->at, NULL, RULE_NO_QUEUES, help,
            "%s has no queues, so CIME stops with \"No queues found\"", platform->machine->name);
    else if (platform->machine->at && platform->batch->generic)
        lint_report(
            linter, WARNING, platform->batch->generic->at, NULL, RULE_NO_QUEUES,
            "give it a block with <queues>",
            "%s (%s) has this type, but no block and no queues, so CIME stops with \"No queues "
            "found\"",
            platform->machine->name,
            lint_where(linter, platform->machine->at, platform->batch->generic->at));
}

void check_queue_limits(struct linter *linter)
{
    const struct batch *batch = linter->platform->batch;
    if (batch->queues.count == 0)
        report_no_queues(linter);
    FOR_EACH (const struct block *, block, batch->stack)
        check_default(linter, *block);
    const struct queue *fallback = batch->default_queue;
    FOR_EACH (const struct queue *, queue, batch->queues) {
        check_queue_switches(linter, (*queue)->at);
        check_names(linter, *queue);
        check_units(linter, *queue);
        check_ranges(linter, *queue);
        check_times(linter, *queue, fallback);
    }
    if (batch->own)
        check_names_of_queues(linter, batch->own);
}

/* ---- Which queue a job gets, over all sizes and walltimes ---- */

#define LOWER_MINIMUM "lower this queue's minimum or, if the site means it, suppress the finding"

static const struct {
    enum rule rule;
    batchcfg_severity severity;
    const char *attribute;
    const char *help;
} reports[] = {
    [SIZE_HOLE] = {RULE_SIZE_HOLE, WARNING, NULL,
                   "such a job falls back on the default queue, and loses its walltime"},
    [TIME_GAP] = {RULE_WALLTIME_HOLE, WARNING, "walltimemin", NULL},
    [TIME_HOLE] = {RULE_WALLTIME_HOLE, WARNING, NULL, LOWER_MINIMUM},
    [TIME_POLICY] = {RULE_WALLTIME_HOLE, NOTE, NULL, LOWER_MINIMUM},
    [NOT_STRICT] = {RULE_QUEUE_NOT_STRICT, WARNING, NULL, "add strict=\"true\""},
};

/* A generic block's queue is reported only for the first machine. A misspelt strict attribute has a
 * finding of its own. */
static bool is_worth_reporting(struct linter *linter, const struct shortfall *shortfall)
{
    const struct queue *queue = shortfall->queue;
    if (shortfall->is_repeat ||
        (shortfall->kind == NOT_STRICT &&
         trap_queue_switch(linter->arena, "strict", queue->typed_strict).rule))
        return false;
    return shortfall->kind == TIME_GAP ||
           lint_once(linter, queue->at,
                     text_format(linter->arena, "shortfall %d", shortfall->kind));
}

static void check_full_node(struct linter *linter, long tasks_per_node)
{
    const struct batch *batch = linter->platform->batch;
    FOR_EACH (const struct queue *, queue, batch->queues)
        if ((*queue)->tasks.max == NO_LIMIT || (*queue)->tasks.max >= tasks_per_node)
            return;
    lint_report(linter, WARNING, batch->queues.items[0]->at, "jobmax", RULE_MIXED_LIMITS,
                "jobmax counts tasks; for nodes, write nodemax",
                "no queue takes even one full node of %ld tasks", tasks_per_node);
}

void check_queue_choice(struct linter *linter)
{
    if (linter->platform->batch->queues.count == 0)
        return;
    const struct space *space = space_new(linter->scratch, linter->platform, 1, BY_SIZE_AND_TIME);
    report_incomplete(linter, space);
    check_full_node(linter, space->tasks_per_node);
    shortfall_list shortfalls = find_shortfalls(linter->scratch, space, linter->platform);
    FOR_EACH (const struct shortfall, found, shortfalls)
        if (is_worth_reporting(linter, found))
            lint_report(linter, reports[found->kind].severity, found->queue->at,
                        reports[found->kind].attribute, reports[found->kind].rule,
                        reports[found->kind].help, "%s", found->text);
    arena_reset(linter->scratch);
}

/* ---- Numbers of nodes in jobmin and jobmax, which count tasks ---- */

/* A queue for less than a quarter of a node is hardly ever meant. Where the node's size is not
 * known, a small one is assumed. */
enum { PARTS_OF_NODE = 4, SMALL_NODE = 32 };

/* What the task limits of a machine's queues look like. */
struct task_limits {
    const struct queue *lowest; /* of those that take over one task but no full node; or NULL */
    size_t maxima_in_node;      /* how many different maxima those have */
    const struct queue *top;    /* the one with the highest maximum, or NULL */
    bool is_open;               /* some queue has no maximum */
    bool counts_nodes;          /* some queue has nodemin or nodemax */
};

static bool is_for_part_of_node(struct linter *linter, const struct queue *queue)
{
    return queue->jobname || queue->tasks.max == 1 ||
           lint_name_holds(linter, queue->name, "shared-queue");
}

static struct task_limits task_limits_of(struct linter *linter, long node)
{
    struct task_limits limits = {0};
    struct map maxima = {0};
    FOR_EACH (const struct queue *, entry, linter->platform->batch->queues) {
        const struct queue *queue = *entry;
        long most = queue->tasks.max;
        limits.counts_nodes |= range_is_bounded(queue->nodes);
        limits.is_open |= most == NO_LIMIT;
        if (most < 1 || is_for_part_of_node(linter, queue))
            continue;
        if (!limits.top || most > limits.top->tasks.max)
            limits.top = queue;
        if (most >= node)
            continue;
        limits.maxima_in_node += map_add(linter->arena, &maxima, integer_text(linter->arena, most));
        if (!limits.lowest || most < limits.lowest->tasks.max)
            limits.lowest = queue;
    }
    return limits;
}

/* A limit that was worked out from whole nodes, or is one short of such a limit. */
static bool is_whole_nodes(long tasks, long node)
{
    return tasks % node == 0 || (tasks + 1) % node == 0;
}

/* The queue whose maximum gives the mistake away, or NULL. */
static const struct queue *suspect_queue(const struct task_limits *limits, long node,
                                         bool node_is_known)
{
    if (!limits->top)
        return NULL;
    long top = limits->top->tasks.max;
    bool tiny = limits->lowest && limits->lowest->tasks.max * PARTS_OF_NODE < node;
    if (tiny && limits->maxima_in_node > 1)
        return limits->lowest;
    if (!node_is_known || limits->counts_nodes || (top >= node && is_whole_nodes(top, node)))
        return NULL;
    if (tiny)
        return limits->lowest;
    return !limits->is_open && top < 2 * node ? limits->top : NULL;
}

void check_node_counts(struct linter *linter)
{
    long node = lint_full_node(linter);
    struct task_limits limits = task_limits_of(linter, node ? node : SMALL_NODE);
    /* That no queue takes even one node is a finding of its own. */
    if (node && limits.top && limits.top->tasks.max < node && !limits.is_open)
        return;
    const struct queue *queue = suspect_queue(&limits, node ? node : SMALL_NODE, node > 0);
    if (queue)
        lint_report(linter, WARNING, queue->at, "jobmax", RULE_NODES_AS_TASKS,
                    "for nodes, write nodemin and nodemax",
                    "these limits look like numbers of nodes, but jobmin and jobmax count tasks: "
                    "'%s' takes at most %ld tasks%s",
                    queue->name, queue->tasks.max,
                    node ? text_format(linter->arena, ", and one node has %ld", node) : "");
}
