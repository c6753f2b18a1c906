/* What the user gives the scheduler either takes effect, or nothing is queued. */
#include "harness/harness.h"

#include <string.h>

struct submit_row {
    const char *name;
    const char *values; /* default: pm-cpu */
    const char *directive;
    const char *environment;
    const char *template; /* the lines around the directives, which stand at the @ */
    const char *block;    /* for kelp, in place of the catalogue */
    batchcfg_submit_options options;

    batchcfg_status status;
    const char *diagnostics; /* warnings and errors */
    const char *const *says;
    const char *command; /* a part of the first job's */
    const char *last;    /* and of the last job's */
    const char *lacks;   /* the first job's */
};

#define PM_CPU "MACH=pm-cpu PROJECT=p "
#define PM_GPU "MACH=pm-gpu PROJECT=p COMPSET=F2000SCREAMv1 "
#define DERECHO "MACH=derecho PROJECT=p "
#define FRONTIER "MACH=frontier PROJECT=p "
#define SUMMIT "MACH=summit PROJECT=p "
#define KELP "MACH=kelp MPI_RUN_COMMAND=run "
#define ARCHIVED "DOUT_S=TRUE "
#define PASSES SUBMIT_ARGS(ARGUMENT("-p $JOB_QUEUE") ARGUMENT("-t $JOB_WALLCLOCK_TIME"))

static const struct submit_row joints[] = {
    {"a dependency joins the archive job's", PM_CPU ARCHIVED,
     .options.batch_args = "--dependency=singleton", .command = " --dependency=singleton ",
     .last = "--account p --dependency=afterok:0,singleton /"},
    {"in either spelling", PM_CPU ARCHIVED, .options.batch_args = "-d afterok:5 -H",
     .last = "--account p --dependency=afterok:0,afterok:5 -H /"},
    {"or as a directive", .directive = "--dependency=afterok:77",
     .options = {.prereq = "5", .only_job = true}, .command = "--dependency=afterok:5,afterok:77"},
    {"or from the template", PM_CPU, .template = "@#SBATCH -d afterany:7\n",
     .options = {.prereq = "5", .only_job = true}, .command = "--dependency=afterok:5,afterany:7"},
    {"but not one that waits for either of two", PM_CPU ARCHIVED,
     .options.batch_args = "-d 'afterok:5?afterok:6'", REFUSED("overridden-option", "`prereq=ID`")},
    {"which is fine for one job",
     .options = {.batch_args = "-d 'afterok:5?afterok:6'", .only_job = true}},
    {"a dependency on PBS", DERECHO ARCHIVED, .options.batch_args = "-W depend=afterok:5",
     .last = "-W depend=afterok:0,afterok:5 "},
    {"but not another of its attributes", DERECHO ARCHIVED, .options.batch_args = "-W umask=022",
     .last = "-W depend=afterok:0 -W umask=022 "},
    {"a dependency on LSF", SUMMIT ARCHIVED, .options.batch_args = "-w 'done(5) || done(6)'",
     .last = "-w 'done(0) && (done(5) || done(6))'"},
    {"LSF's none cannot be joined", SUMMIT, .options.batch_args = "-env none",
     REFUSED("overridden-option", "-env none")},
    {"variables on PBS", DERECHO, "-v FOO=1", .command = "-v ARGS_FOR_SCRIPT=--resubmit,FOO=1 "},
    {"of two lists qsub keeps the last, and so does the joint", DERECHO,
     .options.batch_args = "-v A=1 -v B=2", .command = "-v ARGS_FOR_SCRIPT=--resubmit,B=2 /",
     .lacks = "A=1"},
    {"and as an argument", DERECHO, .options.batch_args = "-v 'FOO=a b'",
     .command = "-v 'ARGS_FOR_SCRIPT=--resubmit,FOO=a b' /"},
};

static const struct submit_row read_back[] = {
    {"a queue and a walltime", .options.batch_args = "--time=5 -q debug",
     .command = "--time 00:05:00 -q debug --account p --time=5 -q debug"},
    {"a queue that is too small", PM_CPU "NTASKS=-100", .options.batch_args = "-q debug",
     REFUSED("no-queue-fits", "debug")},
    {"a queue that is too short", .options.batch_args = "-q debug --time=10:00:00",
     REFUSED("walltime-range", "debug", "JOB_QUEUE=debug")},
    {"a queue that does not exist", .options.batch_args = "--qos=debgu",
     REFUSED("unknown-queue", "debug")},
    {"a time that Slurm cannot read", .options.batch_args = "--time=soon",
     REFUSED("bad-time", "--time=soon")},
    {"an account is a project", "MACH=pm-cpu", .options.batch_args = "-A m1"},
    {"and takes the place of another", .options.batch_args = "-A m1",
     .diagnostics = "overridden-option", .says = TEXTS("-A m1"), .lacks = "--account p"},
    {"nodes size a job that has no other size", .options.batch_args = "-N 9 -q debug",
     REFUSED("no-queue-fits", "9 nodes")},
    {"too few nodes for the launch line", PM_CPU "NTASKS=-4", .options.batch_args = "-N 2",
     REFUSED("does-not-fit", "-N 2", "4 nodes")},
    {"other tasks than the launch line's", PM_CPU "NTASKS=128", .options.batch_args = "-n 64",
     REFUSED("does-not-fit", "-n 64")},
    {"likewise on PBS", DERECHO "NTASKS=-4", .options.batch_args = "-l select=2:ncpus=128",
     REFUSED("does-not-fit", "select=2")},
    {"too few CPUs in a chunk", DERECHO "NTASKS=512", .options.batch_args = "-l select=4:ncpus=64",
     REFUSED("does-not-fit", "ncpus=64")},
    {"enough of them", DERECHO "NTASKS=512",
     .options.batch_args = "-l select=4:ncpus=128:mpiprocs=128"},
    {"a chunk has one CPU unless it says more", DERECHO "NTASKS=512",
     .options.batch_args = "-l select=4", REFUSED("does-not-fit", "1 CPU", "ncpus=128")},
    {"and one task", DERECHO "NTASKS=512", "-l select=4:ncpus=128",
     REFUSED("does-not-fit", "1 task", "mpiprocs=128")},
    {"and no GPU", DERECHO "USE_GPUS=on", "-l select=1:ncpus=64:mpiprocs=4",
     REFUSED("does-not-fit", "0 GPUs", "ngpus=4")},
    {"too few GPUs in a chunk", DERECHO "USE_GPUS=on", "-l select=1:ncpus=64:mpiprocs=4:ngpus=2",
     REFUSED("does-not-fit", "2 GPUs")},
    {"enough for ranks that share them", DERECHO "USE_GPUS=on NTASKS=4 TASKS_PER_GPU=2",
     "-l select=1:ncpus=64:mpiprocs=4:ngpus=2"},
    {"too few GPUs on Slurm", PM_GPU, .options.batch_args = "--gres=gpu:2",
     REFUSED("does-not-fit", "2 GPUs")},
    {"a queue at a server", DERECHO, .options.batch_args = "-q develop@desched1",
     .command = "-q develop -l walltime=01:00:00 "},
    {"is held to its limits", DERECHO "NTASKS=-3", .options.batch_args = "-q develop@desched1",
     REFUSED("no-queue-fits", "develop")},
    {"of two partitions, the first that suits", FRONTIER,
     .options.batch_args = "-p batch,extended -t 600", .diagnostics = "unknown-job-option",
     .says = TEXTS("is for 'extended'"), .command = "-p batch,extended"},
    {"one of them is unknown", FRONTIER, .options.batch_args = "-p batch,extnded",
     REFUSED("unknown-queue", "'extnded'")},
    {"a generic machine takes any list", "MACH=generic-slurm CORES_PER_NODE=4",
     .options.batch_args = "-p debug,compute", .command = "-p debug,compute"},
    {"a range of nodes that starts too low", PM_CPU "NTASKS=-4", .options.batch_args = "-N 1-2",
     REFUSED("unknown-job-option does-not-fit", "-N 1-2")},
    {"one whose step is no count", PM_CPU "NTASKS=-4", .options.batch_args = "-N 4-8:2",
     .diagnostics = "unknown-job-option"},
    {"nodes by the thousand", .options.batch_args = "-N 1k -q debug",
     REFUSED("no-queue-fits", "1024 nodes")},
    {"no limit in a queue that has one", .options.batch_args = "-q debug -t UNLIMITED",
     REFUSED("walltime-range", "no limit")},
    {"more nodes are spare", PM_CPU "NTASKS=-2", .options.batch_args = "-N 3",
     .diagnostics = "overridden-option", .says = TEXTS("1 node more")},
    {"a size is not for the archive job", PM_CPU ARCHIVED, .options.batch_args = "-N 2",
     REFUSED("does-not-fit", "case.st_archive", "`only_job`")},
    {"unless that is left out", .options.batch_args = "-N 2"},
    {"GPUs that are asked for in another way", PM_GPU "NTASKS=4",
     .options.batch_args = "--gpus-per-task=0 --gpu-bind=none --gpus=4",
     .command = "--gpus-per-task=0 --gpu-bind=none --gpus=4 /"},
    {"a template's walltime", .template = "@#SBATCH --time=10:00:00\n", .options.only_job = true,
     .command = "--time 10:00:00"},
    {"also under Slurm's old prefix", .template = "@#SLURM -t 7\n", .lacks = "--time"},
    {"a template's line may be long forgotten", PM_CPU "USER_REQUESTED_WALLTIME=01:00:00",
     .template = "@#SBATCH --time=10:00:00\n", REFUSED("overridden-option", "template:3")},
    {"a template's line that a directive outranks", .template = "#SBATCH -C gpu\n@",
     REFUSED("overridden-option", "-C gpu at template:2")},
    {"an argument gives way to a template's line", KELP, .template = "@#SBATCH --nice=5\n",
     .block = SUBMIT_ARGS(ARGUMENT("-p $JOB_QUEUE") ARGUMENT("-t $JOB_WALLCLOCK_TIME")
                              ARGUMENT("--nice=9")),
     .lacks = "--nice"},
    {"a directive that displaces an argument", "MACH=pm-cpu", "--account=a",
     .command = "-q regular /"},
};

static const struct submit_row inherited[] = {
    {"a variable that outranks a directive", PM_GPU, .environment = "SBATCH_CONSTRAINT=cpu",
     REFUSED("overridden-option", "SBATCH_CONSTRAINT=cpu", "--constraint=gpu", "unset")},
    {"one that agrees with it", PM_GPU, .environment = "SBATCH_CONSTRAINT=gpu"},
    {"one that an argument outranks", .environment = "SBATCH_QOS=debug", .command = "-q regular"},
    {"one that the user outranks", PM_GPU, .environment = "SBATCH_CONSTRAINT=cpu",
     .options.batch_args = "-C gpu"},
    {"one that gives the account", "MACH=pm-cpu", .environment = "SBATCH_ACCOUNT=m1"},
};

static const struct submit_row traps[] = {
    {"a command above the directives", .template = "set -e\n@",
     REFUSED("missing-directives:3", "the command on line 2")},
    {"a comment there", .template = "# set -e\n\n@"},
    {"no directives at all", .template = "echo\n", REFUSED("missing-directives", "has no")},
    {"a directive below a command", .template = "@echo\n#SBATCH --hold\n",
     REFUSED("broken-directive:4", "line 3")},
    {"one in another job's script", .template = "@sbatch <<END\n#SBATCH --hold\nEND\n"},
    {"a line between two copies of the directives",
     .template = "@#SBATCH -C gpu\n{{ batchdirectives }}\n",
     REFUSED("overridden-option", "-C gpu")},
    {"a line for PBS, which sbatch obeys", .template = "@#PBS -l nodes=9\n",
     REFUSED("overridden-option:3", "--ignore-pbs")},
    {"even below a command", .template = "@echo\n#BSUB -W 5\n",
     REFUSED("overridden-option:4", "sbatch")},
    {"unless it is told not to", .directive = "--ignore-pbs", .template = "@#PBS -l nodes=9\n"},
    {"a resource below the machine's, since qsub keeps the first", DERECHO,
     .template = "@#PBS -l select=1:ncpus=128:mpiprocs=128:mem=9gb\n",
     REFUSED("overridden-option", "mem=9gb at template:3 has no effect")},
    {"above it, the user's counts", DERECHO "NTASKS=-2",
     .template = "#PBS -l select=3:ncpus=128:mpiprocs=128\n@",
     REFUSED("overridden-option machine-rule", "1 node more")},
    {"a line for Slurm, which qsub ignores", DERECHO, .template = "@#SBATCH -N 9\n"},
    {"a word that would be the job", SUMMIT, .options.batch_args = "-J my run",
     REFUSED("bad-value", "run in the batch arguments")},
    {"an option that would swallow the next", DERECHO, .options.batch_args = "-N",
     REFUSED("bad-value", "-N in the batch arguments")},
    {"a site's own option with its value", .options.batch_args = "--site-flag on"},
    {"an unknown queue", KELP "USER_REQUESTED_QUEUE=nromal", .block = PASSES,
     REFUSED("unknown-queue", "normal")},
    {"on which the user insists", KELP "USER_REQUESTED_QUEUE=new FORCE_QUEUE=TRUE", .block = PASSES,
     .command = "-p new"},
    {"a walltime beyond a queue that is not strict is asked for all the same",
     KELP "USER_REQUESTED_WALLTIME=02:00:00", .block = PASSES, .diagnostics = "walltime-range",
     .command = "-t 02:00:00"},
    {"a time that has two readings", PM_CPU "USER_REQUESTED_WALLTIME=30:00",
     REFUSED("ambiguous-time", "HH:MM:SS")},
    {"a project that nothing passes", KELP "PROJECT=p", .block = PASSES,
     REFUSED("never-passed", "project")},
    {"a project that is not charged", KELP "PROJECT=p", .environment = "CHARGE_ACCOUNT=c",
     .block = PASSES ONLY("-A {{ charge_account }}"), REFUSED("other-account", "CHARGE_ACCOUNT=p")},
    {"unless the user says so", KELP "PROJECT=p CHARGE_ACCOUNT=c",
     .block = PASSES ONLY("-A {{ charge_account }}")},
};

static batchcfg_file template_of(const char *lines)
{
    const char *at = strchr(lines, '@');
    return file_of("template", at ? text("#!/bin/sh\n%.*s{{ batchdirectives }}\n%s{{ mpirun }}\n",
                                         (int)(at - lines), lines, at + 1)
                                  : text("#!/bin/sh\n%s", lines));
}

static void release_submission(void *submission)
{
    batchcfg_submission_free(submission);
}

static void check_submit(const void *given)
{
    struct submit_row row = *(const struct submit_row *)given;
    batchcfg_job_options job = BATCHCFG_JOB_OPTIONS_INIT;
    job.directives = TEXTS(row.directive);
    row.options.struct_size = sizeof row.options;
    row.options.dry_run = true;
    batchcfg_file template = template_of(row.template ? row.template : "");
    row.options.template_file = row.template ? &template : NULL;
    if (row.block)
        write_kelp(row.block, NULL);
    const batchcfg_site *site = load_site((batchcfg_site_options){
        .machines_dir = row.block ? "site" : NULL, .environment = TEXTS(row.environment)});
    batchcfg_submission *submission;
    assert_status(batchcfg_submit(site, case_of(row.values ? row.values : PM_CPU), &job,
                                  &row.options, diagnostics, &submission),
                  row.status);
    keep(submission, release_submission);
    assert_diagnostics(row.diagnostics, BATCHCFG_WARNING);
    assert_listed_for("submit");
    assert_holds(diagnostics_text(), row.says);
    if (row.status != BATCHCFG_OK)
        return;
    assert_holds(submission->jobs[0]->command, TEXTS(row.command));
    assert_holds(submission->jobs[submission->job_count - 1]->command, TEXTS(row.last));
    assert_false(row.lacks && strstr(submission->jobs[0]->command, row.lacks));
}

/* What the user adds gives the same figures as batchcfg's own flags. */
#define ADDED(option, others)                                                                      \
    .catalogue = true, .values = PM_CPU others, .options.directives = TEXTS(option)

static const struct resolve_row figures[] = {
    {"the walltime", ADDED("--time=05:00:00", ""), .walltime = "05:00:00"},
    {"in Slurm's days", ADDED("-t 1-02", ""), .walltime = "26:00:00"},
    {"and in its minutes and seconds", ADDED("-t 30:00", ""), .walltime = "00:30:00"},
    {"the queue", ADDED("--qos=debug", ""), .queue = "debug"},
    {"the nodes", ADDED("--nodes=3", ""), .nodes = 3, .tasks = 384},
    {"the tasks of a node", ADDED("--ntasks-per-node=2", "NTASKS=8"), .nodes = 4,
     .tasks_per_node = 2},
    {"an inherited variable is a warning here", .catalogue = true, .values = PM_GPU,
     .environment = "SBATCH_CONSTRAINT=cpu", .diagnostics = "overridden-option"},
    {"and so is a project that nothing passes", PASSES, .values = "PROJECT=p",
     .diagnostics = "never-passed", .says = TEXTS("project")},
    {"a model's own fixed time keeps CIME's meaning", PASSES ONLY("--time=5"),
     .walltime = "01:00:00"},
};

int main(int argc, char **argv)
{
    ADD_ROWS(joints, check_submit);
    ADD_ROWS(read_back, check_submit);
    ADD_ROWS(inherited, check_submit);
    ADD_ROWS(traps, check_submit);
    ADD_ROWS(figures, check_resolve);
    return run_added_tests(argc, argv);
}
