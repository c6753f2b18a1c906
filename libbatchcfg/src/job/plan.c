#include "job/plan.h"

#include "base/shell.h"
#include "job/lines.h"
#include "job/passing.h"

#include <math.h>

batchcfg_plan plan_empty(void)
{
    return (batchcfg_plan){.machine = "",
                           .batch_system = "",
                           .job = "",
                           .compiler = "",
                           .mpilib = "",
                           .compset = "",
                           .queue = "",
                           .walltime = "",
                           .release = "",
                           .source = "",
                           .source_path = ""};
}

double job_node_hours(const struct job *job)
{
    return (double)job->layout->nodes * (double)job->booking.time.duration.seconds / HOUR;
}

const char *node_hours_text(struct arena *arena, double hours)
{
    long hundredths = lround(fmin(hours, MAX_COUNT) * 100); /* %g would follow the host's locale */
    const char *text = text_format(arena, "%ld.%02ld", hundredths / 100, hundredths % 100);
    return text_slice(arena, text, strlen(text) - (hundredths % 100 ? hundredths % 10 == 0 : 3));
}

const char *site_folder(const struct batchcfg_site *site)
{
    const batchcfg_site_options *options = &site->options;
    return text_or(options->caseroot, text_or(options->srcroot, options->machines_dir));
}

static const char *source_kind(const struct batchcfg_site *site)
{
    if (site->is_case || site->checkout)
        return site->is_case ? "case" : "checkout";
    return site_folder(site) ? "machines" : "catalogue";
}

void plan_describe(batchcfg_plan *plan, const struct job *job)
{
    const struct batchcfg_site *site = job->platform.site;
    plan->machine = job->platform.machine->name;
    plan->batch_system = job->platform.batch->type;
    plan->job = job->spec->name;
    plan->release = site->release.name;
    plan->source = source_kind(site);
    plan->source_path = text_or(site_folder(site), "");
    plan->compiler = text_or(variable_settled(job->variables, VAR(COMPILER)), "");
    plan->mpilib = text_or(variable_settled(job->variables, VAR(MPILIB)), "");
    plan->compset = text_or(variable_find(job->variables, VAR(COMPSET)).text, "");
    plan->queue = job->booking.queue_name;
    plan->walltime = job->booking.walltime;
    plan->num_nodes = job->layout->nodes;
    plan->total_tasks = job->layout->tasks;
    plan->tasks_per_node = job->layout->per_node;
    plan->thread_count = job->layout->threads;
    plan->node_hours = job_node_hours(job);
    if (plan->node_hours > 0)
        explain(job->findings, "walltime", FACT, NULL, "at most %s node-hours, on %s",
                node_hours_text(job->arena, plan->node_hours),
                text_count(job->arena, job->layout->nodes, "node"));
    if (batch_is_none(job->platform.batch))
        add_note(job->findings, NULL, RULE_NO_BATCH_SYSTEM, NULL,
                 "%s has no batch system (its type is none), so there are no directives",
                 plan->machine);
    else
        check_project(job);
}

void plan_add_directives(batchcfg_plan *plan, struct job *job)
{
    directive_list directives = job_directives(job);
    plan->directives = directives.items;
    plan->directive_count = directives.count;
}

void plan_add_arguments(batchcfg_plan *plan, struct job *job)
{
    string_list words = {0};
    check_passing(job);
    check_environment(job);
    const char *arguments = job_arguments(job);
    if (!shell_split(job->arena, arguments, &words))
        refuse(job->findings, batch_place(job->platform.batch, SUBMIT_ARGS),
               RULE_MALFORMED_ARGUMENT, NULL, "the submit arguments have an unmatched quote: %s",
               arguments);
    plan->submit_args = words.items;
    plan->submit_arg_count = words.count;
}
