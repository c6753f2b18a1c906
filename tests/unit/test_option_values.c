/* Lint against the verdicts of OpenPBS 23.06 and Slurm 22.05, and against the source of Flux. */
#include "harness/harness.h"

#define OF_ANY_SIZE .options.disable = TEXTS("resource-gap")
#define TAKES(type, line) type " takes " line, ONLY(line), type, OF_ANY_SIZE
#define FAILS(type, line, rule) type " refuses " line, ONLY(line), type, .finds = (rule)
#define UNREAD(type, line) FAILS(type, line, "error/bad-option-value")
#define CLASHES(type, line) FAILS(type, line, "error/conflicting-options")
#define TWO(first, second) ALWAYS(DIRECTIVE(first) DIRECTIVE(second))

static const struct lint_row pbs[] = {
    {TAKES("pbs", "-l select=2:ncpus=4:mem=235GB:gpu_type=a100+0:ncpus=1+ncpus=2")},
    {TAKES("pbs", "-l select=1,place=scatter:excl:group=host")},
    {TAKES("pbs", "-l select=1,filesystems=home:eagle")},
    {TAKES("pbs", "-l nodes=2:ppn=4:xe,mem=1gb")},
    {TAKES("pbs", "-l min_walltime=1:30.5,max_walltime=100:00:00")},
    {TAKES("pbs", "-N 1a.b-c_d+e -k oed -p -1024 -J 1-10:2 -a 2359.30 -c c=5")},
    {TAKES("pbs", "-W depend=afterok:1.a:2.a,afterany:3,group_list=a,b")},
    {TAKES("pbs", "-A a#b -M 'a #b'")},
    {CLASHES("pbs", "-l select=1 -l ngpus=4")},
    {CLASHES("pbs", "-l select=1:ncpus=1,mpiprocs=1")},
    {CLASHES("pbs", "-l select=1,host=n1")},
    {CLASHES("pbs", "-l nodes=2 -l place=scatter")},
    {CLASHES("pbs", "-l place=scatter")},
    {CLASHES("pbs", "-l max_walltime=10")},
    {UNREAD("pbs", "-l select=2:ncpus=1:place=scatter"), .says = TEXTS("-l place=scatter on its")},
    {UNREAD("pbs", "-l select=1:walltime=10")},
    {UNREAD("pbs", "-l select=1:ncpus=1:ncpus=2"), .says = TEXTS("ncpus twice")},
    {UNREAD("pbs", "-l select=1:mem=1.5gb")},
    {UNREAD("pbs", "-l select=1+1:mem=235GiB")},
    {UNREAD("pbs", "-l select=1:ncpus={{ max_tasks_per_node }}:mem={{ mem_per_node }}GiB")},
    {UNREAD("pbs", "-l select=1:model={{ case }}:mpiprocs=all")},
    {UNREAD("pbs", "-l select=0")},
    {UNREAD("pbs", "-l select=1+x")},
    {UNREAD("pbs", "-l nodes=1:ppn=x")},
    {UNREAD("pbs", "-l select=1,place=scater")},
    {UNREAD("pbs", "-l select=1,place=pack:scatter")},
    {UNREAD("pbs", "-l select=1,place=scatter,excl")},
    {UNREAD("pbs", "-l walltime=1:00:00:00")},
    {UNREAD("pbs", "-l cput=30m")},
    {UNREAD("pbs", "-N a=b")},
    {UNREAD("pbs", "-k d")},
    {UNREAD("pbs", "-p 1024")},
    {UNREAD("pbs", "-J 5")},
    {UNREAD("pbs", "-W depend=afterokay:1")},
    {FAILS("pbs", "-l select=1:ncpu=1", "warning/unknown-option"), .says = TEXTS("ncpus?")},
    {FAILS("pbs", "-l select=1:mpiproc=1", "warning/unknown-option")},
    {FAILS("pbs", "-V # for the modules", "error/broken-directive")},
    {"of two resources, the first wins", TWO("-l select=1", "-l select=2"), "pbs",
     .diagnostics = "warning/duplicate-option", .says = TEXTS("the first one wins")},
    {"of two other options, the last", TWO("-S /bin/sh", "-S /bin/bash"), "pbs", OF_ANY_SIZE,
     .diagnostics = "warning/duplicate-option", .says = TEXTS("the last one wins")},
};

static const struct lint_row slurm[] = {
    {TAKES("slurm", "--time-min=1-0 --exclusive=user --tmp=1GB --mem-bind=v,local # why")},
    {TAKES("slurm", "--distribution=*:*:fcyclic,Pack --signal=B:SIGUSR1@300 --open-mode=a")},
    {TAKES("slurm", "--distribution=plane=4 --switches=1@30:00 -B 2:*:1 --begin=now+1hour")},
    {TAKES("slurm", "--dependency=after:1+5?afterany:2_* --gpus-per-node=a100:4 --core-spec=0")},
    {TAKES("slurm", "--gres-flags=enforce-binding --cpu-freq=low-high:ondemand -a 1-7:2%2")},
    {UNREAD("slurm", "--time-min=30m")},
    {UNREAD("slurm", "--exclusive=yes")},
    {UNREAD("slurm", "--ntasks-per-node=0")},
    {UNREAD("slurm", "--sockets-per-node=0")},
    {UNREAD("slurm", "--distribution=blok")},
    {UNREAD("slurm", "--distribution=fcyclic")},
    {UNREAD("slurm", "--distribution=plane=0")},
    {UNREAD("slurm", "--tmp=1.5G")},
    {UNREAD("slurm", "--mem-bind=locl")},
    {UNREAD("slurm", "--gpus-per-node=a100")},
    {UNREAD("slurm", "--gres=gpu=4")},
    {UNREAD("slurm", "--gres-flags=enforce")},
    {UNREAD("slurm", "--dependency=afterok:abc")},
    {UNREAD("slurm", "--kill-on-invalid-dep=true")},
    {UNREAD("slurm", "--open-mode=write")},
    {UNREAD("slurm", "--signal=USR1@5m")},
    {UNREAD("slurm", "--begin=soon")},
    {UNREAD("slurm", "--propagate=stak")},
};

#define FLUX(line) .file = BATCH_FILE(SOUND_BLOCK("pipit", "flux", ONLY(line)))

static const struct lint_row flux[] = {
    {"a shape", FLUX("--resources-shape=slot=4/node --exclusive")},
    {"a file of resources", FLUX("--resources-json=r.json")},
    {"but not both", FLUX("--resources-shape=node --resources-json=r.json"),
     .finds = "error/conflicting-options"},
    {"Flux's words", FLUX("-N 1 -t 1.5h --urgency=hold --flags=debug,waitable")},
    {"no nodes", FLUX("-N 0"), .finds = "error/bad-option-value"},
    {"a part of a core", FLUX("-n 1 -c 0.5"), .finds = "error/bad-option-value"},
    {"an urgency above 31", FLUX("-N 1 --urgency=32"), .finds = "error/bad-option-value"},
    {"an unknown flag", FLUX("-N 1 --flags=wait"), .finds = "error/bad-option-value"},
    {"a time with two points", FLUX("-N 1 -t 1.2.3h"), .finds = "error/bad-option-value"},
};

int main(int argc, char **argv)
{
    ADD_ROWS(pbs, check_lint);
    ADD_ROWS(slurm, check_lint);
    ADD_ROWS(flux, check_lint);
    return run_added_tests(argc, argv);
}
