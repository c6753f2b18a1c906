/* The answers of the built-in machines. */
#include "harness/harness.h"
#include "harness/launch_rows.h"

#include <string.h>

#define ON(machine, words) .catalogue = true, .values = "PROJECT=p MACH=" machine " " words
#define SHAPE "CORES_PER_NODE=32 THREADS_PER_CORE=2 "
#define ASK "USER_REQUESTED_QUEUE="
#define FOR "USER_REQUESTED_WALLTIME="
#define PM_GPU_DIRECTIVES(binding)                                                                 \
    "#SBATCH --job-name=run.case\n#SBATCH --nodes=1\n#SBATCH --output=run.case.%j\n"               \
    "#SBATCH --constraint=gpu\n#SBATCH --exclusive\n#SBATCH --ntasks=4\n"                          \
    "#SBATCH --cpus-per-task=32\n#SBATCH --gpus-per-task=1\n#SBATCH --ntasks-per-node=4\n"         \
    "#SBATCH --gpu-bind=" binding

static const struct resolve_row answers[] = {
    {"SCREAM, with no machine named", .catalogue = true,
     .values = "COMPSET=F2000SCREAMv1 COMPILER=gnugpu", .machine = "pm-gpu",
     .directives = PM_GPU_DIRECTIVES("none"), .says = TEXTS("answer is for pm-gpu")},
    {"another SCREAM", ON("pm-gpu", "COMPSET=F2010-SCREAMv1"),
     .directives = PM_GPU_DIRECTIVES("none")},
    {"MMF differs only in its binding", ON("pm-gpu", "COMPSET=F2010-MMF1"),
     .directives = PM_GPU_DIRECTIVES("map_gpu:0,1,2,3")},
    {"Summit is LSF", ON("summit", "NTASKS=84"), .arguments = "-q|batch|-W|02:00|-P|p",
     .directives = "#BSUB -J run.case\n#BSUB -o run.case.%J\n#BSUB -nnodes 2\n"
                   "#BSUB -alloc_flags smt1"},
    {"a generic machine needs no queue", .catalogue = true, .values = "MACH=generic-slurm " SHAPE,
     .arguments = "--time|01:00:00"},
    {"and takes any", .catalogue = true, .values = "MACH=generic-slurm " SHAPE ASK "fat",
     .arguments = "--time|01:00:00|-p|fat"},
    {"a generic machine asks for its shape", ON("generic-lsf", ""),
     REFUSED("missing-variable", "CORES_PER_NODE")},
    {"a host is detected", .catalogue = true, .values = "PROJECT=p",
     .environment = "NCAR_HOST=derecho", .machine = "derecho"},
    {"Derecho's archive job has one CPU and no GPU", ON("derecho", "USE_GPUS=on"),
     .options.job = "case.st_archive", .queue = "develop",
     .directives = "#PBS -N st_archive.case\n#PBS -j oe\n#PBS -V\n"
                   "#PBS -l select=1:ncpus=1:mpiprocs=1:ompthreads=1"},
    {"but a run of one task stays in main", ON("derecho", "NTASKS=1"), .queue = "main"},
    {"a generic archive job has no GPU", ON("generic-pbs", SHAPE "USE_GPUS=on GPUS_PER_NODE=4"),
     .options.job = "case.st_archive",
     .directives = "#PBS -N st_archive.case\n#PBS -j oe\n#PBS -V\n"
                   "#PBS -l select=1:ncpus=1:mpiprocs=1:ompthreads=1\n#PBS -l place=scatter"},
    {"Perlmutter needs no project until submit", .catalogue = true, .values = "MACH=pm-cpu"},
};

static const struct resolve_row queues[] = {
    {"Frontier, 91 nodes", ON("frontier", "NTASKS=-91"), .nodes = 91, .walltime = "02:00:00"},
    {"Frontier, 92 nodes", ON("frontier", "NTASKS=-92"), .nodes = 92, .walltime = "06:00:00"},
    {"Frontier, 184 nodes", ON("frontier", "NTASKS=-184"), .nodes = 184, .walltime = "12:00:00"},
    {"Frontier, whole", ON("frontier", "NTASKS=-9472"), .queue = "batch"},
    {"Frontier, and more", ON("frontier", "NTASKS=-9473"), .diagnostics = "no-queue-fits"},
    {"a long, small job is extended", ON("frontier", "NTASKS=-64 " FOR "24:00:00"),
     .arguments = "--time|24:00:00|-p|extended|--account|p"},
    {"a larger one is not", ON("frontier", "NTASKS=-65 " ASK "extended"),
     .diagnostics = "no-queue-fits"},
    {"Frontier's debug is a QOS", ON("frontier", ASK "debug"), .queue = "debug",
     .arguments = "--time|02:00:00|-p|batch|-q|debug|--account|p"},
    {"overrun", ON("pm-cpu", ASK "overrun"), .arguments = "--time|00:30:00|-q|overrun|--account|p"},
    {"preempt needs two hours", ON("pm-cpu", ASK "preempt " FOR "01:00:00"),
     .diagnostics = "walltime-range"},
    {"shared takes two GPUs", ON("pm-gpu", "COMPSET=A NTASKS=2 " ASK "shared"), .queue = "shared"},
    {"and not three", ON("pm-gpu", "COMPSET=A NTASKS=3 " ASK "shared"),
     REFUSED("machine-rule", "at most 2 GPUs")},
    {"nor more than half of the CPUs", ON("pm-cpu", "NTASKS=65 NTHRDS=2 " ASK "shared"),
     REFUSED("machine-rule", "half")},
    {"develop allows six hours", ON("derecho", ASK "develop " FOR "06:00:00"), .queue = "develop"},
    {"preempt allows 100", ON("derecho", ASK "preempt " FOR "100:00:00"), .queue = "preempt"},
    {"but is never chosen unasked", ON("derecho", FOR "13:00:00"), .queue = "main",
     .diagnostics = "walltime-range"},
    {"82 GPU nodes", ON("derecho", "USE_GPUS=on NTASKS=328"), .nodes = 82},
    {"and no more", ON("derecho", "USE_GPUS=on NTASKS=400"), REFUSED("machine-rule", "82", "100")},
};

#define DERECHO "MACH=derecho PROJECT=p "
#define GENERIC(scheduler) "MACH=generic-" scheduler " " SHAPE
#define SELECT(chunks) .holds = TEXTS("#PBS -l select=" chunks "\n")

static const struct launch_row scripts[] = {
    {"overrun has a least time", "MACH=pm-cpu " ASK "overrun",
     .holds = TEXTS("--time-min=00:30:00\n")},
    {"a CPU for each thread", DERECHO "NTASKS=256 NTHRDS=2",
     SELECT("4:ncpus=128:mpiprocs=64:ompthreads=2")},
    {"a whole CPU node", DERECHO "NTASKS=32", SELECT("1:ncpus=128:mpiprocs=32:ompthreads=1")},
    {"a whole GPU node", DERECHO "USE_GPUS=on",
     SELECT("1:ncpus=64:mpiprocs=4:ompthreads=1:ngpus=4")},
    {"exactly the ranks asked for", DERECHO "NTASKS=200",
     SELECT("1:ncpus=128:mpiprocs=128:ompthreads=1+1:ncpus=128:mpiprocs=72:ompthreads=1")},
    {"ranks that share a GPU", DERECHO "USE_GPUS=on TASKS_PER_GPU=2",
     SELECT("1:ncpus=64:mpiprocs=8:ompthreads=1:ngpus=4:mps=1")},
    {"a shared node's part", DERECHO "NTASKS=32 " ASK "develop",
     SELECT("1:ncpus=32:mpiprocs=32:ompthreads=1")},
    {"a shared node's GPUs", DERECHO "USE_GPUS=on NTASKS=5 " ASK "develop",
     SELECT("1:ncpus=4:mpiprocs=4:ompthreads=1:ngpus=4+1:ncpus=1:mpiprocs=1:ompthreads=1:ngpus=1")},
    {"mpibind would fill a spare node", DERECHO "ALLOCATE_SPARE_NODES=on",
     REFUSED("machine-rule", "256 ranks, and not 128")},
    {"mpibind gives a GPU rank one core", DERECHO "USE_GPUS=on NTHRDS=16",
     SELECT("1:ncpus=64:mpiprocs=4:ompthreads=16:ngpus=4"), .diagnostics = "warning/machine-rule",
     .says = TEXTS("one core")},
    {"and one GPU", DERECHO "USE_GPUS=on GPUS_PER_TASK=2", .diagnostics = "warning/machine-rule",
     .says = TEXTS("one GPU")},
    {"Open MPI on Derecho", DERECHO "MPILIB=openmpi USE_GPUS=on", .command = "mpibind ./model.exe",
     .lacks = "MPICH"},
    {"a generic chunk of threads",
     "MACH=generic-pbs " SHAPE "NTASKS=4 REQUESTED_TASKS_PER_NODE=1 NTHRDS=8",
     SELECT("4:ncpus=8:mpiprocs=1:ompthreads=8")},
    {"a generic chunk of tasks", "MACH=generic-pbs " SHAPE "NTASKS=64",
     SELECT("2:ncpus=32:mpiprocs=32:ompthreads=1\n#PBS -l place=scatter:exclhost")},
    {"small chunks are on different hosts", GENERIC("pbs") "NTASKS=4 REQUESTED_TASKS_PER_NODE=2",
     SELECT("2:ncpus=2:mpiprocs=2:ompthreads=1\n#PBS -l place=scatter")},
    {"a whole node's chunk", GENERIC("pbs") "NTASKS=2 WHOLE_NODE=on MAX_MEM_PER_NODE=235",
     SELECT("1:ncpus=32:mpiprocs=2:ompthreads=1:mem=235gb")},
    {"full nodes have their memory", GENERIC("slurm") "NTASKS=64", .holds = TEXTS("--mem=0\n")},
    {"also with a core to spare", GENERIC("slurm") "NTASKS=10 NTHRDS=5",
     .holds = TEXTS("--mem=0\n")},
    {"a part of a node does not", GENERIC("slurm") "NTASKS=31", .lacks = "--mem"},
};

static const struct submit_row {
    const char *name;
    const char *values;
    const char *diagnostics;
    batchcfg_status status;
} submissions[] = {
    {"pm-cpu has no such queue", "MACH=pm-cpu " ASK "debgu", "error/unknown-queue",
     BATCHCFG_INVALID},
    {"pm-gpu has none", "MACH=pm-gpu " ASK "x", "error/unknown-queue", BATCHCFG_INVALID},
    {"frontier has none", "MACH=frontier " ASK "x", "error/unknown-queue", BATCHCFG_INVALID},
    {"summit has none", "MACH=summit " ASK "x", "error/unknown-queue", BATCHCFG_INVALID},
    {"derecho has none", "MACH=derecho " ASK "x", "error/unknown-queue", BATCHCFG_INVALID},
    {"the queue is too small", "MACH=pm-cpu NTASKS=-9 " ASK "debug", "error/no-queue-fits",
     BATCHCFG_INVALID},
    {"the user insists", "MACH=pm-cpu FORCE_QUEUE=on " ASK "realtime"},
    {"Perlmutter needs a project", "MACH=pm-gpu PROJECT=", "error/missing-variable",
     BATCHCFG_INVALID},
};

static void check_submission(const void *given)
{
    const struct submit_row *row = given;
    batchcfg_submit_options options = BATCHCFG_SUBMIT_OPTIONS_INIT;
    options.dry_run = true;
    batchcfg_submission *submission = NULL;
    batchcfg_status status = batchcfg_submit(load_site((batchcfg_site_options){0}),
                                             case_of(text("PROJECT=p COMPSET=A %s", row->values)),
                                             NULL, &options, diagnostics, &submission);
    batchcfg_submission_free(submission);
    assert_status(status, row->status);
    assert_diagnostics(row->diagnostics, BATCHCFG_WARNING);
}

static void node_hours_are_nodes_times_walltime(void)
{
    const batchcfg_plan *plan =
        assert_resolves((struct resolve_row){ON("pm-cpu", "NTASKS=300 " FOR "01:30:00")});
    assert_float_equal(plan->node_hours, 4.5, 0);
    plan = assert_resolves((struct resolve_row){ON("summit", "NTASKS=-2 " FOR "00:15")});
    assert_float_equal(plan->node_hours, 0.5, 0);
}

static const struct launch_row explained[] = {
    {"node-hours", DERECHO "NTASKS=300 " FOR "01:30:00", .holds = TEXTS("4.5 node-hours")},
    {"none for a time without a limit", DERECHO FOR "00:00:00", .lacks = "node-hours",
     .diagnostics = "walltime-range ambiguous-time"},
};

int main(int argc, char **argv)
{
    ADD_ROWS(answers, check_resolve);
    ADD_ROWS(queues, check_resolve);
    ADD_ROWS(scripts, check_launch);
    ADD_ROWS(submissions, check_submission);
    ADD_ROWS(explained, check_explanation);
    ADD_TEST(node_hours_are_nodes_times_walltime);
    return run_added_tests(argc, argv);
}
