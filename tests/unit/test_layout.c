/* CIME's layout arithmetic, on nodes of 8 tasks and 16 threads. */
#include "harness/harness.h"

#define GPUS "NGPUS_PER_NODE=2 MAX_CPUTASKS_PER_GPU_NODE=4"
#define SHAPE(words, total, per_node, node_count)                                                  \
    "'" words "'", .values = words, .tasks = total, .tasks_per_node = per_node, .nodes = node_count

static const struct resolve_row tasks_and_nodes[] = {
    {SHAPE("", 8, 8, 1)},
    {SHAPE("NTASKS=3", 3, 3, 1)},
    {SHAPE("NTASKS=17", 17, 8, 3)},
    {SHAPE("NTASKS=-3", 24, 8, 3)},
    {SHAPE("NTASKS=16 NTHRDS=4", 16, 4, 4)},
    {SHAPE("NTASKS=2 NTHRDS=32", 2, 1, 2)},
    {SHAPE("NTASKS=32 REQUESTED_TASKS_PER_NODE=16", 32, 16, 2)},
    {SHAPE("NTASKS=4 ROOTPE=-1 PSTRID=2", 15, 8, 2)},
    {SHAPE("NTASKS=4 NTASKS_OCN=6 ROOTPE_OCN=4", 10, 8, 2)},
    {SHAPE("NINST=3 MULTI_DRIVER=1", 24, 8, 3)},
    {SHAPE("FORCE_SPARE_NODES=2", 8, 8, 3)},
    {SHAPE("NTASKS=-11 ALLOCATE_SPARE_NODES=1", 88, 8, 13)},
    {SHAPE("NTASKS=-200 ALLOCATE_SPARE_NODES=1", 1600, 8, 210)},
    {SHAPE("NTASKS=8 " GPUS, 8, 2, 4)},
    {SHAPE("NTASKS=-2 OVERSUBSCRIBE_GPU=1 " GPUS, 8, 4, 2)},
    {SHAPE("NTASKS=8 NTHRDS=2 ESMF_AWARE_THREADING=1 COMP_INTERFACE=nuopc", 16, 8, 2)},
    {SHAPE("NTASKS=64", 1, 1, 1), .options.job = "case.st_archive"},
};

#define MEMORY "MEM_PER_TASK=10 MAX_MEM_PER_NODE=800"
#define IS(name, words, value)                                                                     \
    name " with " words, ONLY("{{ " name " }}"), .values = words, .directives = "#SBATCH " value

static const struct resolve_row placeholders[] = {
    {IS("totalpes", "NTASKS=8 NTHRDS=4", "16")},
    {IS("max_tasks_per_node", "NTASKS=3", "3")},
    {IS("max_tasks_per_node", "NTASKS=64", "16")},
    {IS("max_tasks_per_node", "NTASKS=2 NTHRDS=4 REQUESTED_TASKS_PER_NODE=1", "8")},
    {IS("tasks_per_numa", "NTASKS=5", "3")},
    {IS("srun_binding", "NTASKS=4", "4")},
    {IS("cores_per_task", "NTHRDS=2", "1.0")},
    {IS("ngpus_per_node", "NGPUS_PER_NODE=8 MAX_GPUS_PER_NODE=4", "4")},
    {IS("mem_per_node", "NTASKS=1 " MEMORY, "10")},
    {IS("mem_per_node", "NTASKS=2 MAX_TASKS_PER_NODE=20 " MEMORY, "20")}, /* a tenth of the node */
    {IS("mem_per_node", "NTASKS=2 MAX_TASKS_PER_NODE=19 " MEMORY, "84")},
    {IS("mem_per_node", "NTASKS=4 " MEMORY, "200")},
    {IS("mem_per_node", "NTASKS=32 " MEMORY, "800")},
    {IS("physical_cores_per_task", "NTHRDS=2 THREADS_PER_CORE=4", "1")},
    {IS("gpus_per_task", "NTASKS=2 GPUS_PER_NODE=6", "3")},
    {IS("tasks_per_nic", "NICS_PER_NODE=3", "3")},
};

static const char fields[] =
    "<MAX_MPITASKS_PER_NODE mpilib='mpich'>6</MAX_MPITASKS_PER_NODE>"
    "<MAX_MPITASKS_PER_NODE compiler='gnugpu'>4</MAX_MPITASKS_PER_NODE>"
    "<MAX_MPITASKS_PER_NODE compiler='intel' mpilib='mpich'>2</MAX_MPITASKS_PER_NODE>";

static const struct resolve_row the_most_specific_field_wins[] = {
    {"by library", .fields = fields, .values = "COMPILER=gnu MPILIB=mpich", .tasks = 6},
    {"by compiler", .fields = fields, .values = "COMPILER=gnugpu MPILIB=mpich", .tasks = 4},
    {"by both", .fields = fields, .values = "COMPILER=intel MPILIB=mpich", .tasks = 2},
};

static const struct resolve_row refusals[] = {
    {"the NICs are needed", ONLY("{{ tasks_per_nic }}"),
     REFUSED("missing-variable", "NICS_PER_NODE")},
    {"the cores are needed", .values = "NTHRDS=all", REFUSED("missing-variable", "CORES_PER_NODE")},
    {"a layout that cannot fit shows the sum", .values = "REQUESTED_TASKS_PER_NODE=6 NTHRDS=3",
     REFUSED("does-not-fit", "6 tasks x 3 threads = 18")},
};

int main(int argc, char **argv)
{
    ADD_ROWS(tasks_and_nodes, check_resolve);
    ADD_ROWS(placeholders, check_resolve);
    ADD_ROWS(the_most_specific_field_wins, check_resolve);
    ADD_ROWS(refusals, check_resolve);
    return run_added_tests(argc, argv);
}
