/* batchcfg resolve, and batchcfg explain, which shows the same plan with its reasons. */
#include "resolve.h"

#include "paths.h"

#include <stdlib.h>
#include <string.h>

static json_t *json_step(const void *item)
{
    const batchcfg_step *step = item;
    return JSON_PACK("{so so so so sI}", TEXT(step, topic), TEXT(step, verdict), TEXT(step, text),
                     TEXT(step, file), NUMBER(step, line));
}

static json_t *json_directive(const void *item)
{
    const batchcfg_directive *directive = item;
    return JSON_PACK("{so so sI}", TEXT(directive, text), TEXT(directive, file),
                     NUMBER(directive, line));
}

json_t *json_plan(const batchcfg_plan *plan)
{
    json_t *directives = json_each(plan->directives, plan->directive_count, json_directive);
    json_t *submit_args = json_texts(plan->submit_args, plan->submit_arg_count);
    json_t *object =
        JSON_PACK("{so so so so so so so so so, sI sI sI sI, sf so so}", TEXT(plan, machine),
                  TEXT(plan, batch_system), TEXT(plan, release), TEXT(plan, job),
                  TEXT(plan, compiler), TEXT(plan, mpilib), TEXT(plan, compset), TEXT(plan, queue),
                  TEXT(plan, walltime), NUMBER(plan, num_nodes), NUMBER(plan, total_tasks),
                  NUMBER(plan, tasks_per_node), NUMBER(plan, thread_count), "node_hours",
                  plan->node_hours, "directives", directives, "submit_args", submit_args);
    json_put_text(object, "source", plan->source);
    json_put_text(object, "source_path", plan->source_path);
    if (plan->step_count > 0)
        json_put(object, "steps", json_each(plan->steps, plan->step_count, json_step));
    return object;
}

char *source_in_words(const batchcfg_plan *plan)
{
    if (!*plan->source_path)
        return format_text("the built-in catalogue");
    const char *kind = plan->source;
    char *path = realpath(plan->source_path, NULL);
    char *words = format_text("the %s%s %s", kind,
                              strcmp(kind, "case") == 0       ? " directory"
                              : strcmp(kind, "machines") == 0 ? " folder"
                                                              : "",
                              path ? path : plan->source_path);
    free(path);
    return words;
}

static const char *from_root(const batchcfg_plan *plan, const char *file)
{
    const char *root = *plan->source_path ? plan->source_path : "builtin:machines";
    size_t length = strlen(root);
    if (strncmp(file, root, length) != 0 || (root[length - 1] != '/' && file[length] != '/'))
        return file;
    return file + length + strspn(file + length, "/");
}

/* What was given for one call has no line, and is in parentheses already. */
static void end_with_place(const batchcfg_plan *plan, const char *file, unsigned line)
{
    if (file && line)
        printf("  (%s:%u)", from_root(plan, file), line);
    else if (file)
        printf("  %s", file);
    putchar('\n');
}

static void print_topic(const batchcfg_plan *plan, const char *topic)
{
    bool first = true;
    for (size_t i = 0; i < plan->step_count; i++) {
        const batchcfg_step *step = plan->steps[i];
        if (strcmp(step->topic, topic) != 0)
            continue;
        if (first)
            printf("%s\n", topic);
        first = false;
        printf("  %-8s %s", step->verdict, step->text);
        end_with_place(plan, step->file, step->line);
    }
}

static void print_explanation(const batchcfg_plan *plan)
{
    static const char *const topics[] = {"case",       "layout", "queue",  "walltime",
                                         "directives", "submit", "launch", "placement"};
    if (*plan->source) {
        char *source = source_in_words(plan);
        printf("files from %s\n", source);
        free(source);
    }
    for (size_t i = 0; i < COUNT_OF(topics); i++)
        print_topic(plan, topics[i]);
    if (plan->directive_count > 0)
        puts("result");
    for (size_t i = 0; i < plan->directive_count; i++) {
        printf("  %-40s", plan->directives[i]->text);
        end_with_place(plan, plan->directives[i]->file, plan->directives[i]->line);
    }
}

static void print_plan(const struct invocation *invocation, const batchcfg_plan *plan)
{
    if (invocation->format == FORMAT_JSON)
        json_print(invocation, json_plan(plan));
    else if (invocation->job.explain)
        print_explanation(plan);
    else
        for (size_t i = 0; i < plan->directive_count; i++)
            puts(plan->directives[i]->text);
}

static enum exit_status run_resolve(struct invocation *invocation)
{
    batchcfg_site *site;
    batchcfg_plan *plan = NULL;
    batchcfg_status status = load_site(invocation, &site);
    if (status == BATCHCFG_OK)
        status = batchcfg_resolve(site, invocation->values, &invocation->job,
                                  invocation->diagnostics, &plan);
    enum exit_status exit_status = conclude(invocation, status);
    if (plan)
        print_plan(invocation, plan);
    batchcfg_plan_free(plan);
    batchcfg_site_free(site);
    return exit_status;
}

static enum exit_status run_explain(struct invocation *invocation)
{
    invocation->job.explain = true;
    invocation->job.partial_plan = true;
    return run_resolve(invocation);
}

const struct command resolve_command = {
    .name = "resolve",
    .operands = "",
    .summary = "Print a job's directives.",
    .description = "Print the directives that CIME would put at the top of a job's script, in "
                   "order. Where CIME's answer is probably not what you meant, as with a misspelt "
                   "queue, batchcfg gives the same answer and warns.",
    .examples =
        "  batchcfg resolve --compset F2000SCREAMv1 --compiler gnugpu\n"
        "  batchcfg resolve --srcroot ~/E3SM --machine chrysalis --ntasks 3456 --allow-shell\n"
        "  batchcfg resolve --caseroot ~/cases/run1 --ntasks 4096 --format json\n",
    .flags = FOR_A_JOB,
    .run = run_resolve,
};

const struct command explain_command = {
    .name = "explain",
    .operands = "",
    .summary = "Say why a job gets its directives, queue, walltime and launch line.",
    .description = "Show each decision that leads to a job's size, queue, walltime, directives and "
                   "launch line, with the file and line behind it, from the top of the source. "
                   "Also show the job's node-hours, "
                   "and the cores and GPUs that each task of a node gets.",
    .statuses[EXIT_FINDINGS] = "The files have errors, or the case has no answer. What could be "
                               "worked out is still shown.",
    .examples = "  batchcfg explain --machine pm-gpu --compset F2010-MMF1 --queue debug\n",
    .flags = FOR_A_JOB | FOR_EXPLAIN,
    .run = run_explain,
};
