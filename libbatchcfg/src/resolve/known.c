#include "resolve/known.h"

#include "base/text.h"

#include <stdlib.h>

const struct known_variable known_variables[] = {
    {"ALLOCATE_SPARE_NODES", TYPE_LOGICAL, RESIZES, "FALSE",
     "add a tenth more nodes, from 1 to 10"},
    {"BATCH_COMMAND_FLAGS", TYPE_TEXT, COMMAND, NULL, "replaces the submit arguments"},
    {"BATCH_SYSTEM", TYPE_TEXT, 0, NULL, "the type of the machine's batch blocks"},
    {"BUILD_COMPLETE", TYPE_LOGICAL, 0, NULL, "the model is built; CIME's prerequisites ask"},
    {"BUILD_THREADED", TYPE_LOGICAL, 0, NULL, "TRUE with more than one thread"},
    {"CASE", TYPE_TEXT, 0, "case", "the case's name"},
    {"CASEROOT", TYPE_TEXT, 0, NULL, "where scripts go; by default the current folder"},
    {"CHARGE_ACCOUNT", TYPE_TEXT, 0, NULL, "by default PROJECT"},
    {"CIMEROOT", TYPE_TEXT, 0, NULL, "by default cime/ in the checkout"},
    {"CIME_OUTPUT_ROOT", TYPE_TEXT, 0, "$CASEROOT", "the parent of the build and run folders"},
    {"COMPILER", TYPE_TEXT, RESIZES, NULL, "by default the first of the machine's COMPILERS"},
    {"COMPSET", TYPE_TEXT, 0, NULL, "an alias or a long name; selectors see the long name"},
    {"COMP_INTERFACE", TYPE_TEXT, 0, "mct", "the driver; nuopc in a CESM checkout"},
    {"CORES_PER_NODE", TYPE_COUNT, RESIZES | NOT_IN_CIME, NULL, "a node's physical cores"},
    {"COSTPES_PER_NODE", TYPE_COUNT, 0, NULL, "by default MAX_MPITASKS_PER_NODE"},
    {"DEBUG", TYPE_LOGICAL, 0, "FALSE", "a debug build"},
    {"DOUT_S", TYPE_LOGICAL, 0, "TRUE", "submit the archive job"},
    {"DOUT_S_ROOT", TYPE_TEXT, 0, "$CIME_OUTPUT_ROOT/archive/$CASE", "the archive folder"},
    {"ESMF_AWARE_THREADING", TYPE_LOGICAL, RESIZES, "FALSE",
     "with nuopc, each thread takes a task's place"},
    {"EXE", TYPE_TEXT, NOT_IN_CIME, NULL, "the program to launch, in place of RUN_EXE"},
    {"EXEROOT", TYPE_TEXT, 0, "$CIME_OUTPUT_ROOT/$CASE/bld", "the build folder"},
    {"FORCE_BUILD_SMP", TYPE_LOGICAL, 0, "FALSE", "BUILD_THREADED even with one thread"},
    {"FORCE_QUEUE", TYPE_LOGICAL, NOT_IN_CIME, "FALSE",
     "use a requested queue even if it is not listed"},
    {"FORCE_SPARE_NODES", TYPE_INTEGER, RESIZES, "-999",
     "spare nodes; -999 leaves it to ALLOCATE_SPARE_NODES"},
    {"GPUS_PER_NODE", TYPE_AMOUNT, RESIZES | NOT_IN_CIME, NULL, "a node's GPUs"},
    {"GPUS_PER_TASK", TYPE_AMOUNT, RESIZES | NOT_IN_CIME, NULL,
     "with USE_GPUS; see docs/placement.md"},
    {"GPU_BIND", TYPE_TEXT, NOT_IN_CIME, "", "in the catalogue, srun's --gpu-bind"},
    {"GPU_ENABLED", TYPE_TEXT, 0, NULL, "true or false, from GPU_TYPE and NGPUS_PER_NODE"},
    {"GPU_TYPE", TYPE_TEXT, 0, "none", "CESM's GPU model"},
    {"JOB_PRIORITY", TYPE_TEXT, 0, NULL, "CESM's priority on derecho, such as regular"},
    {"JOB_QUEUE", TYPE_TEXT, 0, NULL, "the chosen queue; if set, it holds for every job"},
    {"JOB_WALLCLOCK_TIME", TYPE_TIME, 0, NULL,
     "the chosen walltime; if set, it holds for every job"},
    {"LAUNCHER", TYPE_TEXT, NOT_IN_CIME, NULL, "srun, mpirun or another, on the generic machines"},
    {"MACH", TYPE_TEXT, 0, NULL, "the machine"},
    {"MACHDIR", TYPE_TEXT, 0, NULL, "the folder of the script templates"},
    {"MAX_CPUTASKS_PER_GPU_NODE", TYPE_AMOUNT, RESIZES, NULL,
     "tasks on a GPU node, with OVERSUBSCRIBE_GPU"},
    {"MAX_GPUS_PER_NODE", TYPE_AMOUNT, 0, NULL, "the cap on {{ ngpus_per_node }}"},
    {"MAX_MEM_PER_NODE", TYPE_AMOUNT, 0, NULL, "for {{ mem_per_node }}"},
    {"MAX_MPITASKS_PER_NODE", TYPE_COUNT, RESIZES, NULL, "tasks on a node; by default its cores"},
    {"MAX_TASKS_PER_NODE", TYPE_COUNT, RESIZES, NULL,
     "tasks times threads on a node; by default its usable CPUs"},
    {"MEM_PER_TASK", TYPE_AMOUNT, 0, NULL, "for {{ mem_per_node }}"},
    {"MPILIB", TYPE_TEXT, RESIZES, NULL, "by default the first of the machine's MPILIBS"},
    {"MPI_GPU_WRAPPER_SCRIPT", TYPE_TEXT, COMMAND, NULL,
     "goes before the program if NGPUS_PER_NODE is above 0"},
    {"MPI_RUN_COMMAND", TYPE_TEXT, COMMAND, "UNSET", "replaces the launcher and its arguments"},
    {"MULTI_DRIVER", TYPE_LOGICAL, RESIZES, "FALSE", "each instance has tasks of its own"},
    {"NGPUS_PER_NODE", TYPE_AMOUNT, RESIZES, "0", "CESM's GPUs in use on a node"},
    {"NICS_PER_NODE", TYPE_COUNT, NOT_IN_CIME, NULL, "a node's network cards"},
    {"NINST", TYPE_COUNT, RESIZES, "1", "instances; also by component, as NINST_ATM"},
    {"NTASKS", TYPE_INTEGER, RESIZES, NULL,
     "tasks, or nodes if negative; also by component; by default one node"},
    {"NTHRDS", TYPE_COUNT, RESIZES, "1", "threads a task, or all; also by component"},
    {"NUM_NODES", TYPE_COUNT, NOT_IN_CIME | RESULT, NULL, "the case's nodes, for ./xmlquery"},
    {"OVERSUBSCRIBE_GPU", TYPE_LOGICAL, RESIZES, "FALSE", "CESM's switch for several tasks a GPU"},
    {"PROJECT", TYPE_TEXT, 0, NULL, "the account; see docs/file-format.md for its sources"},
    {"PROJECT_REQUIRED", TYPE_LOGICAL, 0, "FALSE", "submit refuses a case without a PROJECT"},
    {"PSTRID", TYPE_COUNT, RESIZES, "1", "the stride between tasks; also by component"},
    {"REQUESTED_TASKS_PER_NODE", TYPE_AMOUNT, RESIZES | NOT_IN_CIME, "0",
     "outranks the machine's packing, unless 0"},
    {"ROOTPE", TYPE_INTEGER, RESIZES, "0",
     "the first task, or node if negative; also by component"},
    {"RUNDIR", TYPE_TEXT, 0, "$CIME_OUTPUT_ROOT/$CASE/run", "the run folder"},
    {"RUNTIME", TYPE_TEXT, NOT_IN_CIME, "", "upcxx sets GASNet's buffers on pm-cpu and pm-gpu"},
    {"RUN_EXE", TYPE_TEXT, NOT_IN_CIME | COMMAND, "./model.exe",
     "the machines file's default_run_exe"},
    {"RUN_MISC_SUFFIX", TYPE_TEXT, NOT_IN_CIME | COMMAND, "",
     "the machines file's default_run_misc_suffix"},
    {"SPARE_NODES", TYPE_AMOUNT, NOT_IN_CIME | RESULT, NULL,
     "the case's spare nodes, for ./xmlquery"},
    {"SRCROOT", TYPE_TEXT, 0, NULL, "the checkout"},
    {"TASKS_PER_GPU", TYPE_COUNT, RESIZES | NOT_IN_CIME, "1",
     "with USE_GPUS; see docs/placement.md"},
    {"TASKS_PER_NODE", TYPE_COUNT, NOT_IN_CIME | RESULT, NULL,
     "the case's packing, for ./xmlquery"},
    {"TEST", TYPE_LOGICAL, 0, "FALSE", "a test case, whose primary job is case.test"},
    {"THREADS_PER_CORE", TYPE_COUNT, RESIZES | NOT_IN_CIME, NULL, "a core's hardware threads"},
    {"THREAD_COUNT", TYPE_COUNT, NOT_IN_CIME | RESULT, NULL, "the case's threads, for ./xmlquery"},
    {"TOTALPES", TYPE_COUNT, 0, NULL, "the case's tasks times its threads, as CIME costs them"},
    {"TOTAL_TASKS", TYPE_COUNT, NOT_IN_CIME | RESULT, NULL, "the case's tasks, for ./xmlquery"},
    {"USER", TYPE_TEXT, 0, NULL, "by default from the environment"},
    {"USER_REQUESTED_QUEUE", TYPE_TEXT, 0, NULL, "the queue that the primary job asks for"},
    {"USER_REQUESTED_WALLTIME", TYPE_TIME, 0, NULL, "the walltime that the primary job asks for"},
    {"USE_GPUS", TYPE_LOGICAL, RESIZES | NOT_IN_CIME, "FALSE",
     "in the catalogue, TRUE with a GPU compiler"},
};

const size_t known_variable_count = COUNT_OF(known_variables);

const char *const components[] = {"CPL", "ATM", "LND", "ICE", "OCN", "ROF",
                                  "GLC", "WAV", "IAC", "ESP", NULL};

/* What else E3SM's and CESM's cases have that a batch file might ask for. Lint accepts these. */
static const char other_cime_variables[] =
    "BASELINE_ROOT BATCHED_BUILD CALENDAR CAM_CONFIG_OPTS CAM_DYCORE CAM_TARGET CASEBUILD CASESTR "
    "CASETOOLS CASE_GROUP CASE_HASH COMPILERS COMP_CLASSES CONTINUE_RUN COST_PES DIN_LOC_ROOT "
    "EXTERNAL_WORKFLOW GMAKE GMAKE_J GPU_OFFLOAD GRID JOB_IDS KOKKOS_GPU_OFFLOAD "
    "LIBROOT MODEL MODEL_VERSION MPILIBS OBJROOT OPENACC_GPU_OFFLOAD OPENMP_GPU_OFFLOAD OS "
    "PIO_ASYNC_INTERFACE PIO_VERSION REALUSER RESUBMIT REST_N REST_OPTION RUN_POSTPROCESSING "
    "RUN_STARTDATE RUN_TYPE SAVE_TIMING SCRIPTSROOT SMP_PRESENT STOP_N STOP_OPTION SUPPORTED_BY "
    "TESTCASE USE_ESMF_LIB USE_FTORCH USE_MOAB USE_PETSC USE_TRILINOS";

/* The first letter settles most comparisons, without a call. */
static int compare_name(const void *key, const void *variable)
{
    const char *name = key;
    const char *known = ((const struct known_variable *)variable)->name;
    return *name != *known ? (unsigned char)*name - *known : strcmp(name, known);
}

const struct known_variable *known_variable(const char *name)
{
    return bsearch(name, known_variables, known_variable_count, sizeof *known_variables,
                   compare_name);
}

/* The name without its _ATM or the like, or NULL if it has none. */
static const char *without_component(struct arena *arena, const char *name)
{
    const char *last = strrchr(name, '_');
    for (const char *const *component = components; last && *component; component++)
        if (text_equal(last + 1, *component))
            return text_slice(arena, name, (size_t)(last - name));
    return NULL;
}

const struct known_variable *known_variable_or_part(struct arena *arena, const char *name)
{
    const struct known_variable *known = known_variable(name);
    const char *stem = known ? NULL : without_component(arena, name);
    bool is_part = stem && words_hold("NINST NTASKS NTHRDS PSTRID ROOTPE", stem);
    return is_part ? known_variable(stem) : known;
}

const char *variable_type_name(enum variable_type type)
{
    static const char *const names[] = {
        "text", "integer, 1 or more", "integer, 0 or more", "integer", "logical", "time"};
    return names[type];
}

bool is_cime_variable(struct arena *arena, const char *name)
{
    const struct known_variable *known = known_variable_or_part(arena, name);
    if (known)
        return !(known->traits & NOT_IN_CIME);
    for (const char *const *component = components; *component; component++)
        if (text_starts(name, *component) &&
            words_hold("_GRID _NX _NY _NCPL", name + strlen(*component)))
            return true;
    return words_hold(other_cime_variables, name) ||
           words_hold("COMP PIO_TYPENAME", without_component(arena, name));
}

string_list variable_names(struct arena *arena)
{
    string_list names = strings_split(arena, other_cime_variables, " ", false);
    for (size_t i = 0; i < known_variable_count; i++)
        LIST_PUSH(arena, names, known_variables[i].name);
    return names;
}

const char *how_to_set(struct arena *arena, const char *name)
{
    if (words_hold("COMPILER COMPSET MPILIB PROJECT", name))
        return text_format(arena, "add --%s NAME, or --set %s=NAME", text_lower(arena, name), name);
    const struct known_variable *known = known_variable(name);
    enum variable_type type = known ? known->type : TYPE_TEXT;
    if (type == TYPE_LOGICAL)
        return text_format(arena, "add --set %s=TRUE, or FALSE", name);
    return text_format(arena, "add --set %s=%s", name,
                       type == TYPE_TEXT || type == TYPE_TIME ? "VALUE" : "N");
}
