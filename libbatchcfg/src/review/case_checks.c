#include "review/case_checks.h"

#include "job/lines.h"
#include "job/options.h"
#include "job/origin.h"
#include "job/resolver.h"
#include "job/script_head.h"
#include "run/chain.h"
#include "run/launch.h"
#include "run/script_file.h"
#include "site/locator.h"
#include "site/locked.h"

/* ---- Nodes on which no component runs ---- */

enum { MOST_NODES = 200000 }; /* more than any machine has */

struct occupancy {
    const task_range_list *ranges;
    bool threads_are_tasks; /* as with ESMF_AWARE_THREADING */
    long span;              /* the tasks of one instance, which the others repeat */
    long per_node;
};

static long end_of(const struct occupancy *occupancy, const struct task_range *range)
{
    long width = occupancy->threads_are_tasks ? range->threads : 1;
    return range->root + ((range->tasks - 1) * range->stride + 1) * width;
}

/* Whether a component has a task from `from` up to `to`, which are within one instance. */
static bool has_task(const struct occupancy *occupancy, long from, long to)
{
    FOR_EACH (const struct task_range, range, *occupancy->ranges) {
        long stride = occupancy->threads_are_tasks ? 1 : range->stride;
        long next = range->root + divide_up(greatest(0, from - range->root), stride) * stride;
        if (next < least(to, end_of(occupancy, range)))
            return true;
    }
    return false;
}

/* Of the first so many nodes. */
static long count_idle(const struct occupancy *occupancy, long nodes)
{
    long idle = 0;
    for (long node = 0; node < nodes; node++) {
        long from = node * occupancy->per_node % occupancy->span;
        long to = from + occupancy->per_node;
        idle += !has_task(occupancy, from, to) && !has_task(occupancy, 0, to - occupancy->span);
    }
    return idle;
}

/* Each component moves down by the idle nodes below it, and so keeps its neighbours. */
static const char *help_with_gaps(struct arena *arena, const struct occupancy *occupancy)
{
    string_list changes = {0};
    FOR_EACH (const struct task_range, range, *occupancy->ranges) {
        long gap = count_idle(occupancy, range->root / occupancy->per_node) * occupancy->per_node;
        if (range->stride > occupancy->per_node)
            LIST_PUSH(
                arena, changes,
                text_format(arena, "PSTRID%s%s=1", *range->component ? "_" : "", range->component));
        if (gap > 0)
            LIST_PUSH(arena, changes,
                      text_format(arena, "ROOTPE%s%s=%ld", *range->component ? "_" : "",
                                  range->component, range->root - gap));
    }
    return text_format(arena, "to close the gaps, run ./xmlchange %s and then ./case.setup --reset",
                       changes.count ? strings_join(arena, &changes, ",") : "ROOTPE=0");
}

void check_idle_nodes(struct job *job)
{
    struct variables *variables = job->variables;
    const struct layout *whole = &variables->layout->whole;
    struct occupancy occupancy = {
        .ranges = &variables->layout->ranges,
        .threads_are_tasks = text_equal(variable_get(variables, VAR(COMP_INTERFACE)), "nuopc") &&
                             variable_logical(variables, VAR(ESMF_AWARE_THREADING)),
        .span = 1,
        .per_node = whole->per_node};
    FOR_EACH (const struct task_range, range, *occupancy.ranges)
        occupancy.span = greatest(occupancy.span, end_of(&occupancy, range));
    long nodes = whole->nodes - whole->spare_nodes;
    /* Asynchronous I/O and aprun place the tasks in ways of their own. */
    bool is_plain =
        whole->tasks % occupancy.span == 0 &&
        (whole->tasks == occupancy.span || variable_logical(variables, VAR(MULTI_DRIVER))) &&
        nodes == divide_up(whole->tasks, whole->per_node);
    long idle = is_plain && !job->layout->is_sized && nodes <= MOST_NODES
                    ? count_idle(&occupancy, nodes)
                    : 0;
    if (idle > 0)
        add_warning(job->findings, NULL, RULE_IDLE_NODES, help_with_gaps(job->arena, &occupancy),
                    "%s pays for %ld nodes, and leaves %ld idle: no component runs on them",
                    job->spec->name, whole->nodes, idle);
}

/* ---- Setting up and building ---- */

static const char *first_few(struct arena *arena, string_list changes)
{
    enum { SHOWN = 3 };
    size_t more = changes.count > SHOWN ? changes.count - SHOWN : 0;
    changes.count -= more;
    const char *shown = strings_join(arena, &changes, ", ");
    return more ? text_format(arena, "%s, and %zu more", shown, more) : shown;
}

/* The case with its queues chosen afresh, and its arguments taken from its blocks. */
static struct batchcfg_site *afresh(struct arena *arena, const struct batchcfg_site *site)
{
    struct batchcfg_site *copy = site_copy(arena, site);
    copy->has_added_blocks = true;
    return copy;
}

/* case.setup chooses the primary job's queue again, and silently drops a request that cannot be
 * met. */
static const char *help_with_reset(struct job *job)
{
    struct arena *arena = job->arena;
    const struct job *after =
        try_case(arena, afresh(arena, job->platform.site), job->request, NULL, NULL).job;
    const struct booking *now = &job->booking;
    if (!after || job->spec != job->roster->primary ||
        (text_equal(after->booking.queue_name, now->queue_name) &&
         after->booking.time.duration.seconds == now->time.duration.seconds))
        return "run ./case.setup --reset, and then ./case.build";
    return text_format(arena,
                       "run ./case.setup --reset, which will give %s the queue '%s' for %s, and "
                       "then ./case.build",
                       job->spec->name, after->booking.queue_name, after->booking.walltime);
}

/* Says whether the file has changed at all. */
static bool check_locked(struct job *job, const char *name, const char *consequence)
{
    struct arena *arena = job->arena;
    const struct batchcfg_site *site = job->platform.site;
    struct locked_changes changes = locked_changes(arena, job->findings, site, name);
    struct source file = {.path = path_join(arena, site->options.caseroot, name)};
    if (changes.settings.count > 0)
        add_warning(job->findings, &(struct place){.source = &file}, RULE_NEEDS_RESET,
                    help_with_reset(job),
                    "this file differs from its copy in LockedFiles, so %s: %s", consequence,
                    first_few(arena, changes.settings));
    return changes.settings.count > 0 || changes.of_jobs;
}

bool check_locked_files(struct job *job)
{
    if (case_awaits_setup(variables_of_job(job->variables, NULL)))
        return false;
    bool changed = check_locked(job, "env_mach_pes.xml", "case.submit will refuse the case");
    changed |= check_locked(job, "env_batch.xml", "the scripts may lack what is shown here");
    return !changed;
}

void note_readiness(struct job *job)
{
    if (!case_script(variables_of_job(job->variables, NULL)))
        note_not_set_up(job->findings);
    else if (!case_is_built(job))
        note_not_built(job->findings);
}

/* ---- What a new case would get ---- */

static const char *directive_lines(struct job *job)
{
    struct buffer text = {.arena = job->arena};
    given_list givens = job_uses(job, NULL).given;
    FOR_EACH (const struct given, given, givens)
        if (given->origin == FROM_SCRIPT)
            buffer_format(&text, "%s %s\n", job->platform.batch->prefix, given->text);
    return buffer_text(&text);
}

/* A line for each thing that a machine's files decide. */
static const char *job_in_lines(struct job *job)
{
    const char *command = batch_text(job->platform.batch, BATCH_SUBMIT);
    return text_format(
        job->arena, "queue %s, walltime %s\n%s%s %s\n%s\n", job->booking.queue_name,
        job->booking.walltime, directive_lines(job), text_or(command, ""),
        text_or(ask_job(job, job_arguments, NULL), "(arguments that are not known)"),
        text_or(ask_job(job, job_launch_command, NULL), "(a launch line that is not known)"));
}

/* The case, with the batch blocks, launchers and environment that create_newcase would copy now. */
static const struct batchcfg_site *renewed(struct job *job)
{
    struct arena *arena = job->arena;
    const struct machine *stored = job->platform.machine;
    const struct machine *today =
        site_machine(origin_site(job->variables), stored->name, job->findings);
    struct machine *machine = arena_copy(arena, stored, sizeof *machine);
    machine->batch = today->batch;
    machine->launchers = today->launchers;
    machine->environment = today->environment;
    struct batchcfg_site *site = afresh(arena, job->platform.site);
    site->machines = (struct map){0};
    map_put(arena, &site->machines, machine->name, machine);
    return site;
}

static const char *difference_from_new_case(struct job *job)
{
    struct arena *arena = job->arena;
    const struct batchcfg_site *site = renewed(job);
    const struct machine *machine = map_get(&site->machines, job->platform.machine->name);
    struct request request = {.options.job = job->spec->name}; /* which runs no snippet */
    struct trial then =
        try_case(arena, afresh(arena, job->platform.site), &request, NULL, job_in_lines);
    struct trial now =
        try_case(arena, site, &request, one_change(arena, "BATCH_SYSTEM", machine->batch->type),
                 job_in_lines);
    if (then.job && !now.job)
        refuse(job->findings, NULL, RULE_CHANGED_SOURCE, NULL, "%s", now.refusal->message);
    return then.job ? lines_difference(arena, then.answer, now.answer) : "";
}

/* A case may have been made with machine files from elsewhere. */
static bool has_checkouts_machines(struct job *job, const char *srcroot)
{
    struct storage storage = site_storage(job->arena, job->platform.site);
    const char *machines = variable_get(job->variables, VAR(MACHDIR));
    return (!machines || storage_same(&storage, machines, checkout_machines(&storage, srcroot))) &&
           text_is_blank(variable_get(job->variables, variable_named(job->arena, "EXTRA_MACHDIR")));
}

void compare_with_new_case(struct job *job)
{
    const struct batchcfg_site *site = job->platform.site;
    const char *srcroot = origin_folder(job->variables);
    if (!srcroot || site->overlays.count > 0 || site->has_added_blocks ||
        batch_is_none(job->platform.batch) || !has_checkouts_machines(job, srcroot))
        return;
    struct findings aside = {.arena = job->arena};
    const char *lines = ask_job(job, difference_from_new_case, &aside);
    if (!lines)
        add_note(job->findings, NULL, RULE_CHANGED_SOURCE, LIST_LAST(aside.list)->help,
                 "a new case from %s and ~/.cime would have no job: %s", srcroot,
                 LIST_LAST(aside.list)->message);
    else if (*lines)
        add_note(job->findings, NULL, RULE_CHANGED_SOURCE,
                 "a case keeps the files that it was made with; to get today's, run create_newcase "
                 "again",
                 "a new case from %s and ~/.cime would get the lines marked +, in place of those "
                 "marked -:%s",
                 srcroot, lines);
}
