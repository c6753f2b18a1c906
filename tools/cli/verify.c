/* batchcfg verify */
#include "json.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"

static void show_progress(void *context, size_t done, size_t total)
{
    (void)context;
    fprintf(stderr, CLEAR_LINE "asking sbatch: %zu of %zu", done, total);
}

static size_t count_of(const batchcfg_verification *verification, const char *verdict)
{
    size_t count = 0;
    for (size_t i = 0; i < verification->trial_count; i++)
        count += strcmp(verification->trials[i]->verdict, verdict) == 0;
    return count;
}

static void print_gigabytes(const char *lead, int64_t megabytes)
{
    printf(megabytes < 10240 ? "%s%.2g GB" : "%s%.0f GB", lead, (double)megabytes / 1024);
}

/* One line for each job and amount, however many queues give it. */
static void print_memory(const batchcfg_verification *verification)
{
    for (size_t i = 0; i < verification->trial_count; i++) {
        const batchcfg_trial *trial = verification->trials[i];
        bool is_new = trial->memory_mb > 0 && strcmp(trial->verdict, "refused") != 0;
        for (size_t j = 0; j < i; j++)
            is_new &= verification->trials[j]->memory_mb != trial->memory_mb ||
                      strcmp(verification->trials[j]->job, trial->job) != 0;
        if (!is_new)
            continue;
        printf("%s, in the queue '%s', ", trial->job, trial->queue);
        print_gigabytes("would get ", trial->memory_mb);
        if (trial->node_memory_mb > 0)
            print_gigabytes(" of the ", trial->node_memory_mb);
        puts(" of memory on each node.");
    }
}

static void print_answer(const batchcfg_trial *trial)
{
    printf("%s, on %" PRId64 " node%s for %s in the queue '%s', ", trial->job, trial->num_nodes,
           trial->num_nodes == 1 ? "" : "s", trial->walltime, trial->queue);
    if (trial->start)
        printf("would be accepted. Slurm expects it to start at %s%s%s.\n", trial->start,
               trial->partition ? " in the partition " : "",
               trial->partition ? trial->partition : "");
    else if (strcmp(trial->verdict, "stuck") == 0)
        puts("would be accepted, but would not run.");
    else if (strcmp(trial->verdict, "not fully checked") == 0)
        puts("is not fully checked: no limit is known to hold it, but the notes name what may.");
    else
        puts(strcmp(trial->verdict, "refused") == 0 ? "would be refused."
                                                    : "was not tried with sbatch.");
}

static void print_summary(const batchcfg_verification *verification)
{
    static const char *const others[] = {"refused", "stuck", "not fully checked", "untried"};
    if (verification->one_case && verification->trial_count > 0) {
        for (size_t i = 0; i < verification->trial_count; i++)
            print_answer(verification->trials[i]);
        return;
    }
    printf("%s on the cluster %s (Slurm %s): %zu of %zu test jobs accepted", verification->machine,
           verification->cluster, verification->slurm_version, count_of(verification, "accepted"),
           verification->trial_count);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (count_of(verification, others[i]) > 0)
            printf(", %zu %s", count_of(verification, others[i]), others[i]);
    puts(". Nothing was queued.");
}

static json_t *json_trial(const void *item)
{
    const batchcfg_trial *trial = item;
    return JSON_PACK("{so so so sI so so so so so sI sI}", TEXT(trial, job), TEXT(trial, queue),
                     TEXT(trial, walltime), NUMBER(trial, num_nodes), TEXT(trial, command),
                     TEXT(trial, verdict), TEXT(trial, reply), TEXT(trial, partition),
                     TEXT(trial, start), NUMBER(trial, memory_mb), NUMBER(trial, node_memory_mb));
}

static json_t *json_verification(const batchcfg_verification *verification)
{
    json_t *trials = json_each(verification->trials, verification->trial_count, json_trial);
    return JSON_PACK("{so so so sb so}", TEXT(verification, machine), TEXT(verification, cluster),
                     TEXT(verification, slurm_version), "one_case", verification->one_case,
                     "trials", trials);
}

static enum exit_status report(const struct invocation *invocation, batchcfg_status status,
                               const batchcfg_verification *verification)
{
    bool has_ended = verification && (status == BATCHCFG_OK || status == BATCHCFG_INVALID);
    if (has_ended && invocation->format == FORMAT_JSON) {
        json_print(invocation, json_verification(verification));
        return status == BATCHCFG_OK ? EXIT_DONE : EXIT_FINDINGS;
    }
    enum exit_status exit_status = conclude_with_findings(invocation, status);
    if (verification && invocation->format == FORMAT_TEXT) {
        print_summary(verification);
        print_memory(verification);
    }
    return exit_status;
}

static enum exit_status run(struct invocation *invocation)
{
    batchcfg_verify_options options = invocation->verify;
    options.skip_queues = invocation->skip_queues.items;
    char *batch_args = joined(&invocation->batch_args, " ");
    options.batch_args = batch_args;
    options.progress = isatty(STDERR_FILENO) ? show_progress : NULL;

    batchcfg_site *site;
    batchcfg_verification *verification = NULL;
    batchcfg_status status = load_site(invocation, &site);
    if (status == BATCHCFG_OK)
        status = batchcfg_verify(site, invocation->values, &invocation->job, &options,
                                 invocation->diagnostics, &verification);
    if (verification && options.progress)
        fputs(CLEAR_LINE, stderr);
    enum exit_status exit_status = report(invocation, status, verification);
    batchcfg_verification_free(verification);
    batchcfg_site_free(site);
    free(batch_args);
    return exit_status;
}

const struct command verify_command = {
    .name = "verify",
    .operands = "",
    .summary = "Check a machine's files against the live Slurm, without queuing a job.",
    .description =
        "Compare a machine's queues, limits and nodes with what Slurm reports on this host, and "
        "try one job of each kind with `sbatch --test-only`. If you give a size, a queue, a "
        "walltime or a case directory, only that case is tried. No job is ever queued. With "
        "--format github, the findings become annotations in GitHub Actions.",
    .statuses[EXIT_DONE] = "The files and the cluster agree. There may be notes.",
    .statuses[EXIT_FINDINGS] = "There is an error or a warning, or no job could be tried.",
    .statuses[EXIT_CANNOT_RUN] =
        "The command could not run: it was used wrongly, a file could not be "
        "read or written, or Slurm could not be asked.",
    .examples = "  batchcfg verify --srcroot ~/CESM --machine pipit\n"
                "  batchcfg verify --srcroot ~/CESM --machine pipit --ntasks 512 --queue debug\n"
                "  batchcfg verify --caseroot ~/cases/spinup\n",
    .flags = FOR_A_JOB | FOR_VERIFY,
    .extra_format = "github",
    .run = run,
};
