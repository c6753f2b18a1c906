/* The calls that start programs, in a host that has threads and ignores SIGCHLD. */
#include "calls.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { THREADS = 8, SNIPPET_ROUNDS = 25, SUBMIT_ROUNDS = 3 };

/* The stand-in for sbatch gives as the job's id the task count that it finds in the script. */
static const char batch_file[] =
    "<batch_system MACH='kelp' type='slurm'>"
    "<batch_submit>sleep 0.01; sed -n 's/^#SBATCH --comment=//p'</batch_submit>"
    "<batch_redirect>&lt;</batch_redirect>"
    "<directives><directive>-p tide -t 60</directive>"
    "<directive>--comment=$SHELL{./xmlquery --value TOTAL_TASKS | cat}</directive>"
    "</directives>"
    "<queues><queue default='true' walltimemax='01:00:00'>tide</queue></queues>"
    "</batch_system>";

struct worker {
    pthread_t thread;
    const batchcfg_site *site;
    batchcfg_case *values;
    char tasks[16];
    int right_answers;
};

static const batchcfg_job_options *with_shell(batchcfg_job_options *options)
{
    *options = (batchcfg_job_options)BATCHCFG_JOB_OPTIONS_INIT;
    options->allow_shell = options->strict = true;
    return options;
}

static void *resolve_often(void *context)
{
    struct worker *worker = context;
    for (int round = 0; round < SNIPPET_ROUNDS; round++) {
        batchcfg_job_options options;
        batchcfg_plan *plan;
        if (batchcfg_resolve(worker->site, worker->values, with_shell(&options), NULL, &plan))
            continue;
        const char *line = plan->directives[plan->directive_count - 1]->text;
        worker->right_answers += strcmp(strchr(line, '=') + 1, worker->tasks) == 0;
        batchcfg_plan_free(plan);
    }
    return NULL;
}

static void count_own_job(const batchcfg_submitted_job *job, void *context)
{
    struct worker *worker = context;
    worker->right_answers += strcmp(job->id, worker->tasks) == 0;
}

static void *submit_often(void *context)
{
    struct worker *worker = context;
    batchcfg_submit_options options = BATCHCFG_SUBMIT_OPTIONS_INIT;
    options.only_job = true;
    options.on_queued = count_own_job;
    options.context = worker;
    for (int round = 0; round < SUBMIT_ROUNDS; round++) {
        batchcfg_job_options job;
        batchcfg_submission *submission;
        batchcfg_submit(worker->site, worker->values, with_shell(&job), &options, NULL,
                        &submission);
        batchcfg_submission_free(submission);
    }
    return NULL;
}

static void start_worker(struct worker *worker, const char *folder, void *(*work)(void *context))
{
    worker->values = batchcfg_case_new();
    batchcfg_case_set(worker->values, "MAX_MPITASKS_PER_NODE", "8");
    batchcfg_case_set(worker->values, "MPI_RUN_COMMAND", "mpirun");
    batchcfg_case_set(worker->values, "BATCH_COMMAND_FLAGS", "");
    batchcfg_case_set(worker->values, "MACH", "kelp");
    batchcfg_case_set(worker->values, "CASEROOT", folder);
    batchcfg_case_set(worker->values, "NTASKS", worker->tasks);
    assert_int_equal(pthread_create(&worker->thread, NULL, work, worker), 0);
}

static int count_right_answers(const char *folder, void *(*work)(void *context))
{
    batchcfg_site_options options = BATCHCFG_SITE_OPTIONS_INIT;
    batchcfg_file file = text_file(batch_file);
    options.files = &file;
    options.file_count = 1;
    options.no_user_config = true;
    batchcfg_site *site;
    assert_int_equal(batchcfg_site_load(&options, NULL, &site), BATCHCFG_OK);
    struct worker workers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (struct worker){.site = site};
        snprintf(workers[i].tasks, sizeof workers[i].tasks, "%d", i + 1);
        start_worker(&workers[i], folder, work);
    }
    int count = 0;
    for (int i = 0; i < THREADS; i++) {
        pthread_join(workers[i].thread, NULL);
        batchcfg_case_free(workers[i].values);
        count += workers[i].right_answers;
    }
    batchcfg_site_free(site);
    return count;
}

static void snippets_give_each_thread_its_answer(void **state)
{
    (void)state;
    assert_int_equal(count_right_answers(NULL, resolve_often), THREADS * SNIPPET_ROUNDS);
}

static void each_thread_queues_its_own_script_from_one_folder(void **state)
{
    (void)state;
    char folder[] = "/tmp/batchcfg-test-XXXXXX";
    assert_non_null(mkdtemp(folder));
    assert_int_equal(count_right_answers(folder, submit_often), THREADS * SUBMIT_ROUNDS);
    assert_int_equal(chdir(folder), 0);
    assert_int_equal(remove(".case.run") | remove(".case.run.batchcfg") | rmdir(folder), 0);
}

int main(void)
{
    signal(SIGCHLD, SIG_IGN);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(snippets_give_each_thread_its_answer),
        cmocka_unit_test(each_thread_queues_its_own_script_from_one_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
