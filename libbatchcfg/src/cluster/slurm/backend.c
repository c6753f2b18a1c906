/* Puts a test job to sbatch, and judges it by the answer and by the cluster's limits. */
#include "cluster/slurm/audit.h"
#include "cluster/slurm/draft.h"
#include "job/options.h"

#define IN_DOUBT "not fully checked"

struct examiner {
    struct arena *arena;
    struct channel channel;
    struct report *report;
    struct job *usual;
    const struct cluster *cluster;
    bool one_case;

    const struct reply *breakdown;  /* with which sbatch stopped answering, or NULL */
    string_list partitions;         /* that the jobs go to */
    const struct destination *home; /* of the default queue, or NULL */
};

static struct examiner *open_slurm(const struct channel *channel, struct report *report,
                                   struct job *usual, batchcfg_verification *result)
{
    struct examiner *examiner = NEW(usual->arena, struct examiner);
    *examiner = (struct examiner){usual->arena,
                                  *channel,
                                  report,
                                  usual,
                                  cluster_inquire(usual->arena, channel),
                                  .one_case = result->one_case};
    result->cluster = examiner->cluster->name;
    result->slurm_version = examiner->cluster->version;
    return examiner;
}

/* NULL if sbatch gives no ruling. */
static const struct ruling *ask_sbatch(struct examiner *examiner, const struct test_job *test_job,
                                       batchcfg_trial *trial)
{
    struct ruling *ruling = NEW(examiner->arena, struct ruling);
    *ruling = sbatch_test(examiner->arena, &examiner->channel, &test_job->proposal);
    trial->reply = *ruling->reply.words ? ruling->reply.words : "sbatch gives no reason";
    if (reply_is_breakdown(ruling->reply)) {
        examiner->breakdown = &ruling->reply;
        return NULL;
    }
    trial->verdict = ruling->forecast.start ? "accepted" : "refused";
    trial->partition = ruling->forecast.partition;
    trial->start = ruling->forecast.start;
    return ruling;
}

static void record_destination(struct examiner *examiner, const struct test_job *test_job,
                               const struct destination *destination)
{
    strings_add_new(examiner->arena, &examiner->partitions, destination->route.partition->name);
    if (!examiner->home && test_job->queue == examiner->usual->platform.batch->default_queue)
        examiner->home = arena_copy(examiner->arena, destination, sizeof *destination);
}

static const char *how_to_see(struct arena *arena, const struct test_job *test_job)
{
    return text_concat(arena, "to see the job, run: ", test_job->command);
}

static void report_refusal(struct examiner *examiner, const struct test_job *test_job,
                           struct prospect prospect, batchcfg_trial *trial)
{
    struct arena *arena = examiner->arena;
    if (prospect.is_too_wide && strstr(trial->reply, "node configuration is not available")) {
        report_note(examiner->report, NULL, RULE_UNCHECKED, NULL,
                    "sbatch --test-only refuses any job above its partition's MaxNodes, even "
                    "where a QOS lifts that limit");
        trial->verdict = IN_DOUBT;
    } else if (report_once(examiner->report, test_job->at, trial->reply)) {
        report_error(examiner->report, test_job->at, RULE_JOB_REFUSED, how_to_see(arena, test_job),
                     "Slurm refuses %s in the queue '%s': %s%s", test_job->job,
                     test_job->queue_name, trial->reply,
                     prospect.excess ? text_format(arena, " (%s)", prospect.excess) : "");
    }
}

static bool judge(struct examiner *examiner, const struct test_job *test_job, bool may_ask,
                  batchcfg_trial *trial)
{
    struct report *report = examiner->report;
    const struct ruling *ruling = may_ask ? ask_sbatch(examiner, test_job, trial) : NULL;
    struct destination destination = find_destination(report, examiner->cluster, test_job, ruling);
    struct prospect prospect = {.is_doubtful = true};
    if (destination.route.partition) {
        record_destination(examiner, test_job, &destination);
        prospect = audit_job(report, examiner->cluster, test_job, &destination);
    }
    size_t faults = report->faults;
    if (destination.route.partition && !examiner->one_case)
        audit_machine(report, examiner->cluster, test_job, &destination);
    if (ruling && !trial->start)
        report_refusal(examiner, test_job, prospect, trial);
    else if (prospect.excess && report->faults == faults) /* or else the file has been blamed */
        report_error(report, test_job->at, RULE_JOB_STUCK, how_to_see(examiner->arena, test_job),
                     "%s would never run in the queue '%s': %s", test_job->job,
                     test_job->queue_name, prospect.excess);
    bool is_stuck = prospect.excess || destination.is_closed;
    if (trial->start && (is_stuck || prospect.is_doubtful)) {
        trial->verdict = is_stuck ? "stuck" : IN_DOUBT;
        trial->start = NULL;
    }
    trial->memory_mb = prospect.memory;
    trial->node_memory_mb = prospect.node_memory;
    return !examiner->breakdown;
}

static void close_slurm(struct examiner *examiner)
{
    struct report *report = examiner->report;
    if (examiner->breakdown)
        slurm_give_up(&examiner->channel, "sbatch", *examiner->breakdown);
    if (!examiner->one_case && examiner->home)
        note_omissions(report, examiner->cluster, examiner->usual->platform.batch, examiner->home,
                       &examiner->partitions);
    if (examiner->cluster->database_fault)
        report_note(report, NULL, RULE_UNCHECKED, NULL,
                    "the limits of QOS and accounts are not checked, since sacctmgr fails: %s",
                    examiner->cluster->database_fault);
}

const struct backend backend_slurm = {&scheduler_slurm, slurm_draft, open_slurm,
                                      proposal_hazard,  judge,       close_slurm};
