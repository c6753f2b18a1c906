/* Compsets, grids and layouts, on the invented model in tests/fixtures/checkout. */
#include "harness/harness.h"

#include <string.h>
#include <unistd.h>

#define INDEX "cime_config/config_files.xml"
#define BATCH "cime_config/machines/config_batch.xml"
#define GRIDS "cime_config/config_grids.xml"
#define COMPSETS "cime_config/config_compsets.xml"
#define COUPLED_PES "cime_config/config_pes.xml"
#define DRIVER "driver/cime_config/config_component.xml"
#define AIR "components/air/cime_config/"
#define MODS AIR "usermods_dirs/"
#define SCRIPT MODS "column/shell_commands"

#define FINE "COMPSET=Coupled RES=c16_l9_o1 "
#define WEATHER "COMPSET=Weather RES=c4_c4 "
#define COLUMN "COMPSET=Column RES=c4_c4 "

#define PES_FILE(entries) TAG("config_pes", entries)
#define PES(grid, machine, compset, size, content)                                                 \
    "<grid name='" grid "'><mach name='" machine "'><pes compset='" compset "' pesize='" size      \
    "'>" content "</pes></mach></grid>\n"
#define TASKS(count) TAG("ntasks", TAG("ntasks_atm", count))
#define WITH_PES(entries) .files = TEXTS(COUPLED_PES, PES_FILE(entries))
#define WITH_SCRIPT(script) .values = COLUMN, .files = TEXTS(SCRIPT, script)

static void copy_checkout(void)
{
    static const char *const files[] = {
        "Externals.cfg",
        INDEX,
        GRIDS,
        COMPSETS,
        COUPLED_PES,
        DRIVER,
        SCRIPT,
        BATCH,
        "cime_config/machines/config_machines.xml",
        "driver/cime_config/config_pes.xml",
        AIR "config_component.xml",
        AIR "config_compsets.xml",
        AIR "config_pes.xml",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        write_file(files[i],
                   read_file(text(SOURCE_ROOT "/tests/fixtures/checkout/%s", files[i]), NULL));
}

static const batchcfg_plan *assert_in_checkout(struct resolve_row row)
{
    row.site.srcroot = ".";
    return assert_resolves(row);
}

static void check_in_checkout(const void *row)
{
    copy_checkout();
    assert_in_checkout(*(const struct resolve_row *)row);
}

static void edit(const char *path, const char *old, const char *replacement)
{
    write_file(path, replaced(read_file(path, NULL), old, replacement));
}

static const struct resolve_row compsets[] = {
    {"the first file wins", .values = "COMPSET=Coupled",
     .compset = "1850_AIR6%WET_SOIL_FLOE_SEA_BROOK"},
    {"an alias in any case, past an absent file", .values = "COMPSET=wEATHER",
     .compset = "2000_AIR6_SOIL_SICE_DOCN%DOM_SROF"},
    {"a long name is put in order", .values = "COMPSET=1850_TEST_SEA_BGC%X_AIR",
     .compset = "1850_AIR_SLND_SICE_SEA_SROF_TEST_BGC%X"},
    {"a long name with labels", .values = "COMPSET=ocn:SEA_scn:1850_atm:DATM",
     .compset = "1850_DATM_SLND_SICE_SEA_SROF"},
    {"a mistyped alias", .values = "COMPSET=Wether",
     REFUSED("unknown-compset", "did you mean 'Weather'?")},
    {"an unknown model", .values = "COMPSET=1850_AIR_SOIL_FLOE_POND_BROOK",
     .compset = "1850_AIR_SOIL_FLOE_POND_BROOK", .diagnostics = "unknown-compset"},
    {"an unknown model with a grid", .values = "COMPSET=1850_AIR_SOIL_FLOE_POND_BROOK RES=c4_c4",
     REFUSED("unknown-compset", "POND")},
    {"an alias that only the catalogue has", .values = "COMPSET=F2010 RES=c4_c4",
     REFUSED("note/unknown-compset error/unknown-compset", "the checkout has no alias F2010")},
    {"a later file is not read", .values = "COMPSET=Coupled",
     .files = TEXTS(AIR "config_compsets.xml", "<broken")},
    {"without a grid no layout is read", .values = "COMPSET=Coupled",
     .files = TEXTS(GRIDS, "<broken", COUPLED_PES, "<broken"), .tasks = 8, .nodes = 1,
     .says = TEXTS("note: ", "`RES`")},
    {"the overriding index", .values = "COMPSET=Mine", .compset = "1_AIR_SLND_SICE_SOCN_SROF",
     .files = TEXTS(".config_files.xml",
                    "<entry_id><entry id='COMPSETS_SPEC_FILE'><values><value component='air'>"
                    "$SRCROOT/mine.xml</value></values></entry></entry_id>",
                    "mine.xml",
                    "<compsets><compset><alias>Mine</alias><lname>1_AIR</lname></compset>"
                    "</compsets>")},
    {"an entry that names itself", .values = "COMPSET=Weather",
     REFUSED("limit", "refers to itself"),
     .files = TEXTS(".config_files.xml", "<entry_id><entry id='COMP_ROOT_DIR_ATM'><default_value>"
                                         "$COMP_ROOT_DIR_ATM</default_value></entry></entry_id>")},
};

static const struct resolve_row driver_defaults[] = {
    {"with no compset", .arguments = "--qos|normal"},
    {"by compset", .values = "COMPSET=1850_AIR%RUSH", .arguments = "--qos|high"},
    {"the user outranks them", .values = "JOB_PRIORITY=low", .arguments = "--qos|low"},
};

static const struct resolve_row entries[] = {
    {"the best one", .values = FINE, .tasks = 40, .threads = 2, .nodes = 5, .queue = "regular"},
    {"the one for any case", .values = "COMPSET=Coupled RES=c4_o2", .tasks = 8, .queue = "debug"},
    {"a size, whose node limit outranks the machine's", .values = FINE "PECOUNT=L", .tasks = 48,
     .tasks_per_node = 4, .threads = 1, .nodes = 12},
    {"a size that nobody defined", .values = FINE "PECOUNT=S", .tasks = 40,
     .diagnostics = "layout-fallback:12", .says = TEXTS("size S")},
    {"threads need something before their x", .values = FINE "PECOUNT=x4", .tasks = 40,
     .diagnostics = "layout-fallback", .says = TEXTS("size x4")},
    {"a size that loses to the machine", .values = FINE "PECOUNT=XL", .tasks = 40,
     .diagnostics = "layout-fallback:12"},
    {"the default size by name", .values = FINE "PECOUNT=M", .tasks = 40},
    {"nothing fits", .values = "COMPSET=Weather RES=c16_l9_o1", .tasks = 1,
     .diagnostics = "layout-fallback", .says = TEXTS("one task")},
    {"the machine outweighs all the rest", .values = FINE "PECOUNT=M", .tasks = 7,
     WITH_PES(PES("c16", "any", "SEA", "M", TASKS("6"))
                  PES("any", "el", "any", "any", TASKS("7")))},
    {"the grid outweighs the compset", .values = FINE, .tasks = 3,
     WITH_PES(PES("any", "any", "SEA", "any", TASKS("2"))
                  PES("c16", "any", "any", "any", TASKS("3")))},
    {"a tie, although a better one follows", .values = FINE,
     WITH_PES(PES("c16", "any", "any", "any", "") PES("any", "any", "SEA", "M", "")
                  PES("any", "kelp", "any", "any", "")),
     REFUSED("bad-layout:2", "line 1")},
    {"a tie below the best so far", .values = FINE, .tasks = 5,
     WITH_PES(PES("any", "kelp", "any", "any", TASKS("5")) PES("c16", "any", "any", "any", "")
                  PES("o1", "any", "any", "any", ""))},
    {"a stride", .values = FINE, .tasks = 13,
     WITH_PES(PES("any", "any", "any", "any", TASKS("4") TAG("pstrid", TAG("pstrid_atm", "4"))))},
    {"a class that the driver lacks", .values = FINE, .tasks = 1,
     WITH_PES(PES("any", "any", "any", "any", TAG("ntasks", TAG("ntasks_wav", "64"))))},
    {"a count that is no number", .values = FINE,
     WITH_PES(PES("any", "any", "any", "any", TASKS("many"))), REFUSED("bad-number:1", "many")},
    {"a bad pattern", .values = FINE, WITH_PES(PES("*c16", "any", "any", "any", "")),
     REFUSED("bad-pattern:1", "*c16")},
    {"an override that scores nothing is ignored", .values = WEATHER, .tasks = 12, .threads = 2},
    {"an override", .values = "COMPSET=2000_AIR%PLAIN RES=c4_c4", .tasks = 12, .threads = 1},
    {"only the one file is read", .values = WEATHER, .tasks = 12,
     .files = TEXTS(COUPLED_PES, "<broken")},
};

#define OTHER_CASE                                                                                 \
    "<file id='env_mach_pes.xml'><group><entry id='MAX_MPITASKS_PER_NODE' value='4'/>"             \
    "<entry id='NTASKS'><values><value compclass='ATM'>-3</value></values></entry>"                \
    "</group></file>"

static const struct resolve_row files[] = {
    {"the user's layouts", .values = FINE "PES_SPEC_FILE=own.xml", .tasks = 7,
     .files = TEXTS("own.xml", PES_FILE(PES("any", "any", "any", "any", TASKS("7"))))},
    {"another case's layout", .values = FINE "PES_SPEC_FILE=own.xml", .tasks = 12, .nodes = 3,
     .files = TEXTS("own.xml", OTHER_CASE)},
    {"which leaves no choice of size", .values = FINE "PES_SPEC_FILE=own.xml PECOUNT=64x1",
     .tasks = 12, .files = TEXTS("own.xml", OTHER_CASE), .diagnostics = "layout-fallback"},
    {"layouts that are not there", .values = FINE "PES_SPEC_FILE=own.xml", .status = BATCHCFG_IO,
     .diagnostics = "io"},
    {"layouts without a grid", .values = "COMPSET=Coupled PES_SPEC_FILE=own.xml",
     REFUSED("missing-variable", "RES")},
    {"no active model", .values = "COMPSET=Nothing RES=c4_c4", .tasks = 3},
    {"a slab ocean is coupled", .values = "COMPSET=1_AIR_SOIL_DOCN%SOM RES=c4_c4", .tasks = 8},
    {"coupled without land", .values = "COMPSET=1_AIR_FLOE_SEA RES=c4_c4", .tasks = 8},
    {"a model with no entry gets the first", .values = "COMPSET=1_BROOK RES=c4_c4", .tasks = 8},
    {"a model under another name", .values = "COMPSET=1_BREEZE RES=c4_c4", .tasks = 12},
    {"a model that is not checked out", .values = "COMPSET=1_DATM_SOIL RES=c4_c4",
     REFUSED("no-layouts", "components/soil/cime_config/config_pes.xml")},
};

static const struct resolve_row sizes[] = {
    {"a count keeps the roots", .values = FINE "NTASKS=8", .tasks = 32, .threads = 2},
    {"so does a count of nodes", .values = FINE "NTASKS=-3", .tasks = 48},
    {"so do threads", .values = FINE "NTHRDS=1", .tasks = 40, .threads = 1},
    {"a root is every component's", .values = FINE "ROOTPE=-1", .tasks = 32},
    {"a component's own count outranks", .values = FINE "NTASKS=8 NTASKS_OCN=3", .tasks = 27},
    {"a count with a root of 0 moves them", .values = FINE "NTASKS=8 ROOTPE=0", .tasks = 8,
     .says = TEXTS("note: every component now starts", "ROOTPE=0")},
    {"tasks keep the threads", .values = FINE "PECOUNT=20", .tasks = 20, .threads = 2},
    {"tasks and threads", .values = FINE "PECOUNT=20x4", .tasks = 20, .threads = 4, .nodes = 5},
    {"tasks and threads need no layout", .values = FINE "PECOUNT=20x4", .tasks = 20,
     .files = TEXTS(COUPLED_PES, "<broken")},
    {"tasks and threads need no grid", .values = "COMPSET=Coupled PECOUNT=20x4", .tasks = 20},
    {"a size and threads drop roots and limits", .values = FINE "PECOUNT=Lx2", .tasks = 80,
     .threads = 2, .tasks_per_node = 8},
    {"tasks with no grid", .values = "PECOUNT=20", .tasks = 20, .threads = 1,
     .diagnostics = "layout-fallback"},
    {"a size needs a grid", .values = "COMPSET=Coupled PECOUNT=L", REFUSED("no-layouts", "`RES`")},
    {"a grid needs a compset", .values = "RES=c4_c4", REFUSED("missing-variable", "COMPSET")},
    {"text after a count", .values = FINE "PECOUNT=4nodes", .tasks = 4,
     .diagnostics = "layout-fallback", .says = TEXTS("'nodes'")},
    {"no tasks", .values = FINE "PECOUNT=0x2", REFUSED("bad-number", "0x2")},
    {"too many", .values = FINE "PECOUNT=99999999999999999999", REFUSED("bad-number", "from 1")},
    {"one component's count outranks the layout", .values = FINE "NTASKS_OCN=8", .tasks = 32},
    {"mpi-serial", .values = FINE "MPILIB=mpi-serial", .tasks = 1, .threads = 2},
    {"mpi-serial outranks a count", .values = FINE "MPILIB=mpi-serial PECOUNT=64x4", .tasks = 1,
     .threads = 4, .diagnostics = "layout-fallback"},
    {"instances share the tasks", .values = WEATHER "NINST=3", .tasks = 12},
    {"one task is raised to the instances", .values = FINE "PECOUNT=1x1 NINST=5", .tasks = 5},
    {"too few tasks for the instances", .values = WEATHER "NINST=13",
     REFUSED("bad-layout", "13 instances", "12 tasks")},
    {"a driver for each instance", .values = WEATHER "NINST=3 MULTI_DRIVER=TRUE", .tasks = 36},
};

#define SOURCES_MORE ". `./xmlquery --value SRCROOT`/" MODS "more\n./xmlchange NTASKS=$n"
#define ASYNC_CHANGES                                                                              \
    "./xmlchange PIO_ASYNC_INTERFACE=TRUE,PIO_ASYNCIO_NTASKS=2,PIO_ASYNCIO_STRIDE=1"

static const struct resolve_row user_mods[] = {
    {"a plain change", .values = COLUMN, .tasks = 1, .threads = 2},
    {"the user outranks it", .values = COLUMN "NTASKS=4", .tasks = 4, .diagnostics = "user-mods:2"},
    {"without a grid they are a warning", .values = "COMPSET=Column PECOUNT=4x1", .tasks = 4,
     .diagnostics = "user-mods:2", .says = TEXTS("NTASKS", "`RES`")},
    {"unless they leave the size alone", .values = "COMPSET=Column NTASKS=4", .tasks = 4,
     .files = TEXTS(SCRIPT, "./xmlchange STOP_N=1")},
    {"mpi-serial", WITH_SCRIPT("./xmlchange --force MPILIB='mpi-serial' # for now\r\n"),
     .tasks = 1},
    {"they outrank the user's MPI library", .values = COLUMN "MPILIB=openmpi", .tasks = 1,
     .files = TEXTS(SCRIPT, "./xmlchange MPILIB=mpi-serial"), .diagnostics = "user-mods:1"},
    {"the old form", WITH_SCRIPT("./xmlchange -file env_mach_pes.xml -id NTASKS_ATM -val 5"),
     .tasks = 5},
    {"a loop of csh", .tasks = 3, .threads = 1,
     WITH_SCRIPT("foreach c ( ATM LND )\n ./xmlchange \\\n NTASKS_$c=3,NTHRDS_${c}=1\nend\n")},
    {"a loop of sh", .tasks = 3,
     WITH_SCRIPT("for c in LND ATM; do ./xmlchange NTASKS_$c=3; done\n")},
    {"after a condition", .tasks = 2,
     WITH_SCRIPT("if true; then\n./xmlchange STOP_N=1\nfi\n./xmlchange NTASKS=2\n")},
    {"under a condition on the case", .tasks = 2,
     WITH_SCRIPT("if [ `./xmlquery --value MACH` == kelp ]; then\n./xmlchange NTASKS=2\n"
                 "else ./xmlchange NTASKS=3; fi\n")},
    {"on its grid and its models", .tasks = 2,
     WITH_SCRIPT(
         "[[ $(./xmlquery ATM_GRID --value) == c4 && $(./xmlquery --value COMP_ATM) = air ]]"
         " && ./xmlchange NTASKS=2")},
    {"under a condition that is not known", .tasks = 12, .diagnostics = "user-mods:2",
     WITH_SCRIPT("if [ `./xmlquery --value STOP_N` = 5 ]; then\n./xmlchange NTASKS=2\nfi\n"),
     .says = TEXTS("NTASKS")},
    {"with arithmetic", .tasks = 6,
     WITH_SCRIPT("n=`./xmlquery --value NTASKS_ATM`\n./xmlchange NTASKS=$((n / 2))")},
    {"a query sees an earlier change, in tasks", .tasks = 7,
     WITH_SCRIPT("./xmlchange MAX_MPITASKS_PER_NODE=3,NTASKS=-2\n"
                 "let n=$(./xmlquery --value NTASKS_ATM)+1\n./xmlchange NTASKS=$n")},
    {"and cannot see past one that is not known", .diagnostics = "user-mods:1 user-mods:2",
     WITH_SCRIPT("./xmlchange NTHRDS=$N\n./xmlchange NTASKS=`./xmlquery --value NTHRDS_ATM`")},
    {"asynchronous I/O for every component", .values = COLUMN "COMP_INTERFACE=nuopc", .tasks = 14,
     .files = TEXTS(SCRIPT, ASYNC_CHANGES)},
    {"commands that leave the case alone", .tasks = 2,
     WITH_SCRIPT("cp $X/a b; echo x >>user_nl_air\n$X/atmchange a=1\n./xmlchange NTASKS=2")},
    {"an edit of the case's files", WITH_SCRIPT("sed -i s/1/2/ env_mach_pes.xml"),
     .diagnostics = "user-mods:1", .says = TEXTS("any variable")},
    {"an unknown program", WITH_SCRIPT("\npython3 resize.py"), .diagnostics = "user-mods:2"},
    {"syntax that is not followed", .tasks = 2, .diagnostics = "user-mods:2",
     WITH_SCRIPT("./xmlchange NTASKS=2\nif ($a == 1) then\n./xmlchange NTASKS=3\nendif\n")},
    {"a script that fails", WITH_SCRIPT("[ a = b ] && ./xmlchange NTASKS=2"), .tasks = 12,
     .diagnostics = "user-mods:1", .says = TEXTS("would not create")},
    {"a failure that may not come", .tasks = 2,
     WITH_SCRIPT("test -f x || exit 1\n./xmlchange NTASKS=2")},
    {"two lists, which xmlchange refuses", WITH_SCRIPT("./xmlchange NTASKS=2 STOP_N=1"),
     .tasks = 12, .diagnostics = "user-mods:1"},
    {"in another folder", WITH_SCRIPT("cd ..\n./xmlchange NTASKS=2"), .tasks = 12,
     .diagnostics = "user-mods:2"},
    {"a script of the checkout", .values = COLUMN, .tasks = 5,
     .files = TEXTS(MODS "more", "n=5", SCRIPT, SOURCES_MORE)},
    {"after a test", WITH_SCRIPT("test -f x && ./xmlchange NTASKS=2"), .tasks = 12,
     .diagnostics = "user-mods:1"},
    {"in a list", WITH_SCRIPT("./xmlchange STOP_N=1,NTASKS=2,STOP_OPTION=ndays"), .tasks = 2},
    {"after an escaped comma", WITH_SCRIPT("./xmlchange 'NOTE=a\\,NTASKS=2'"), .tasks = 12},
    {"with a redirection", WITH_SCRIPT("./xmlchange NTASKS=2 >log"), .tasks = 2},
    {"of the queue", WITH_SCRIPT("./xmlchange JOB_QUEUE=regular"), .queue = "debug",
     .diagnostics = "user-mods:1"},
    {"of the compiler", WITH_SCRIPT("./xmlchange COMPILER=intel"), .diagnostics = "user-mods:1"},
    {"in a function", WITH_SCRIPT("f() {\n./xmlchange NTASKS=2\n}\n"), .tasks = 12},
    {"that is called", WITH_SCRIPT("f() {\n./xmlchange NTASKS=2\n}\nf\n"), .tasks = 2},
    {"after an exit", WITH_SCRIPT("test -f x || exit\n./xmlchange NTASKS=2"), .tasks = 12,
     .diagnostics = "user-mods:2"},
    {"to a computed value", WITH_SCRIPT("./xmlchange NTASKS=$N"), .tasks = 12,
     .diagnostics = "user-mods:1"},
    {"of a computed name", WITH_SCRIPT("./xmlchange NTASKS_$C=1\n./xmlchange DATM_$C=1"),
     .diagnostics = "user-mods:1"},
    {"of one job", WITH_SCRIPT("./xmlchange --subgroup case.run JOB_QUEUE=regular"),
     .queue = "debug", .diagnostics = "user-mods:1"},
    {"another script", WITH_SCRIPT("source ./more"), .diagnostics = "user-mods:1"},
    {"text that is not run", .tasks = 12,
     WITH_SCRIPT("# ./xmlchange NTASKS=2\ncat <<'EOF'\n./xmlchange NTASKS=2\nEOF\n")},
    {"an included folder comes first", .values = COLUMN, .tasks = 1, .threads = 4,
     .files = TEXTS(MODS "column/include_user_mods", "# first\n../base\n",
                    MODS "base/shell_commands", "./xmlchange NTASKS=9,NTHRDS=4\n")},
    {"and shares its variables", .values = COLUMN, .tasks = 3, .diagnostics = "user-mods:2",
     .says = TEXTS("column/shell_commands:2"),
     .files = TEXTS(MODS "column/include_user_mods", "../base", MODS "base/shell_commands",
                    "\n\nn=3\n", SCRIPT, "./xmlchange NTASKS=$n\n./xmlchange NTHRDS=$m")},
    {"folders that include each other", .values = COLUMN,
     .files = TEXTS(MODS "column/include_user_mods", "../column"),
     REFUSED("limit", "name each other")},
    {"an absent folder", .values = "COMPSET=1_AIR6%ONES RES=c4_c4", .tasks = 12,
     .diagnostics = "user-mods:10", .says = TEXTS("usermods_dirs/absent")},
    {"the compsets file names one", .values = "COMPSET=1_AIR RES=c4_c4", .tasks = 1,
     .files = TEXTS(AIR "config_compsets.xml",
                    "<compsets><entries><entry id='CPL_USER_MODS'><values><value grid='a%c4'>"
                    "$SRCROOT/" MODS "column</value></values></entry></entries></compsets>")},
};

static const struct resolve_row other_sources[] = {
    {"the catalogue", .catalogue = true, .values = "COMPSET=F2010 RES=ne4_ne4 PROJECT=p",
     REFUSED("no-layouts", "catalogue", "`srcroot`")},
    {"a machines folder", .values = "PECOUNT=L", REFUSED("no-layouts", "`srcroot`")},
    {"tasks and threads", .values = "PECOUNT=12x4", .tasks = 12, .threads = 4, .nodes = 3},
};

#define LAUNCHER(selectors, program) "<mpirun " selectors ">" TAG("executable", program) "</mpirun>"
#define MIXED "NTASKS=1 NTASKS_ATM=6 NTHRDS_ATM=4 NTASKS_OCN=16 ROOTPE_OCN=6 "

static const struct resolve_row aprun[] = {
    {"another launcher packs evenly", .fields = LAUNCHER("mpilib='default'", "srun"),
     .values = MIXED, .nodes = 6},
    {"each run has its own nodes", .fields = LAUNCHER("mpilib='default'", "aprun"), .values = MIXED,
     .tasks = 22, .threads = 4, .tasks_per_node = 4, .nodes = 4},
    {"a stride makes many runs", .fields = LAUNCHER("mpilib='default'", "aprun"),
     .values = "NTASKS=1 NTASKS_ATM=3 NTHRDS_ATM=2 PSTRID_ATM=2", .tasks = 5, .nodes = 5},
    {"only for its own library", .values = MIXED, .nodes = 6,
     .fields = LAUNCHER("mpilib='default'", "aprun") LAUNCHER("mpilib='openmpi'", "mpirun")},
    {"only for threaded cases", .values = MIXED, .nodes = 4,
     .fields = LAUNCHER("threaded='false'", "srun") LAUNCHER("threaded='true'", "aprun")},
    {"the instances are not counted", .fields = LAUNCHER("mpilib='default'", "aprun"),
     .values = "NTASKS=8 NINST=3 MULTI_DRIVER=TRUE", .nodes = 1, .diagnostics = "layout-fallback"},
    {"too many tasks", .fields = LAUNCHER("mpilib='default'", "aprun"), .values = "NTASKS=1000001",
     REFUSED("limit", "aprun")},
};

struct grid_row {
    const char *name;
    const char *values;
    const char *long_name;
};

static const struct grid_row grids[] = {
    {"defaults and the ocean's mask", "COMPSET=Coupled RES=c4_o2", "a%c4_l%c4_oi%o2_r%r8_m%o2"},
    {"a mask of its own", "COMPSET=Coupled RES=c4_c4", "a%c4_l%c4_oi%c4_r%r8_m%o2"},
    {"a stub keeps no grid", "COMPSET=Nothing RES=c16_l9_o1",
     "a%null_l%null_oi%null_r%null_m%null"},
    {"levels", "COMPSET=Coupled RES=c16z72_l9z5_o1", "a%c16z72_l%l9z5_oi%o1_r%r2_m%o1"},
    {"a long name", "COMPSET=Coupled RES=a%x_l%x_oi%x_r%x_m%x", "a%x_l%x_oi%x_r%x_m%x"},
};

static const char *steps_of(const char *values)
{
    const batchcfg_plan *plan =
        assert_in_checkout((struct resolve_row){.values = values, .options.explain = true});
    const char *all = "";
    for (size_t i = 0; i < plan->step_count; i++) {
        const batchcfg_step *step = plan->steps[i];
        all = text("%s%s %s @%s:%u\n", all, step->topic, step->text, step->file ? step->file : "",
                   step->line);
    }
    return all;
}

static void check_grid(const void *data)
{
    const struct grid_row *row = data;
    copy_checkout();
    assert_holds(steps_of(row->values), TEXTS(text(" is %s @", row->long_name)));
}

static const struct resolve_row bad_grids[] = {
    {"mistyped", .values = "COMPSET=Coupled RES=c4_o3", REFUSED("unknown-grid", "'c4_o2'?")},
    {"for other compsets", .values = "COMPSET=1_DATM_SEA RES=c4_o2",
     REFUSED("unknown-grid:10", "not for the compset")},
    {"not for this compset", .values = "COMPSET=Weather RES=c4_o2",
     REFUSED("unknown-grid:10", "not for the compset")},
    {"none in the file", .values = FINE, .files = TEXTS(GRIDS, "<grid_data/>"),
     REFUSED("no-layouts", GRIDS)},
};

static void grids_are_read_only_as_far_as_needed(void)
{
    copy_checkout();
    char *whole = read_file(GRIDS, NULL);
    write_file("cime_config/aliases.xml", strstr(replaced(whole, "</grid_data>", ""), "<grids>"));
    write_file(GRIDS,
               "<grid_data xmlns:xi='http://www.w3.org/2001/XInclude'>"
               "<xi:include href='aliases.xml'/><xi:include href='absent.xml'/></grid_data>");
    assert_in_checkout((struct resolve_row){.values = FINE, .tasks = 40});
    write_file(GRIDS, replaced(whole, "</grid_data>", "<domains><broken"));
    assert_in_checkout((struct resolve_row){.values = FINE, .tasks = 40});
}

static void only_plain_entities_are_written_out(void)
{
    static const char *const others[] = {"\"&mods;&mods;\"", "\"a<b\"", "SYSTEM \"other.xml\""};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        copy_checkout();
        edit(AIR "config_component.xml", "\"cime_config/usermods_dirs\"", others[i]);
        assert_in_checkout(
            (struct resolve_row){.values = WEATHER, REFUSED("doctype:2", "DOCTYPE")});
    }
}

static void the_driver_may_default_to_one_for_each_instance(void)
{
    copy_checkout();
    edit(DRIVER, "FALSE", "TRUE");
    assert_in_checkout((struct resolve_row){.values = WEATHER "NINST=3", .tasks = 36});
    assert_in_checkout((struct resolve_row){.values = "NTASKS=8 NINST=3", .tasks = 24});
    assert_in_checkout(
        (struct resolve_row){.values = WEATHER "NINST=3 MULTI_DRIVER=0", .tasks = 12});
}

static void variables_are_those_of_the_finished_case(void)
{
    copy_checkout();
    edit(DRIVER, "</entry_id>",
         "<entry id='STOP_N'><default_value>5</default_value></entry>"
         "<entry id='ATM_NX'><default_value>0</default_value></entry></entry_id>");
    edit(COMPSETS, "</compsets>",
         "<entries><entry id='STOP_N'><values><value grid='c4'>7</value>"
         "</values></entry></entries></compsets>");
    edit(BATCH, "$JOB_PRIORITY", "$NTASKS_ATM,$NTASKS_OCN,$ROOTPE_OCN,$STOP_N");
    assert_in_checkout(
        (struct resolve_row){.values = FINE "PECOUNT=L", .arguments = "--qos|40,8,40,5"});
    assert_in_checkout(
        (struct resolve_row){.values = "COMPSET=Coupled RES=c4_c4", .arguments = "--qos|8,1,0,7"});
    assert_in_checkout((struct resolve_row){.values = COLUMN, .arguments = "--qos|1,1,0,3"});
    edit(BATCH, "$STOP_N", "$NTHRDS_ATM");
    assert_in_checkout((struct resolve_row){.values = FINE "NTASKS=6 NTHRDS=1 NTHRDS_OCN=4",
                                            .arguments = "--qos|6,6,24,1"});
    edit(BATCH, "$NTHRDS_ATM", "$ATM_NX");
    assert_in_checkout((struct resolve_row){.values = FINE, .diagnostics = "missing-variable"});
}

static void the_checkout_names_its_driver(void)
{
    copy_checkout();
    edit(INDEX, "<value>$SRCROOT/driver</value>", "<value>$SRCROOT/$COMP_INTERFACE</value>");
    assert_in_checkout((struct resolve_row){.values = FINE, REFUSED("no-layouts", "driver")});
    write_file("cime_config/customize/config.py", "a = 1\ndriver_default = \"driver\"\n");
    assert_in_checkout((struct resolve_row){.values = FINE, .tasks = 40});
    assert_in_checkout((struct resolve_row){
        .values = FINE, .environment = "CIME_DRIVER=other", REFUSED("no-layouts", "driver other")});
    assert_in_checkout((struct resolve_row){.values = FINE "COMP_INTERFACE=driver", .tasks = 40});
}

static void aliases_work_without_an_index(void)
{
    copy_checkout();
    assert_int_equal(unlink(INDEX), 0);
    assert_in_checkout((struct resolve_row){.values = "COMPSET=Weather JOB_PRIORITY=low",
                                            .compset = "2000_AIR6_SOIL_DOCN%DOM"});
    assert_in_checkout(
        (struct resolve_row){.values = WEATHER, REFUSED("no-layouts", "config_files.xml")});
}

static void explain_shows_the_choice(void)
{
    copy_checkout();
    assert_holds(steps_of(FINE),
                 TEXTS("grid c16_l9_o1 is a%c16_l%l9_oi%o1_r%r2_m%o1 @" GRIDS ":17",
                       "(score 12): five nodes, with the ocean beside the rest @" COUPLED_PES ":12",
                       "3 layouts for another compset or size, or less specific",
                       "ATM: 24 tasks of 2 threads, starting at task 0 @" COUPLED_PES ":14",
                       "OCN: 16 tasks of 1 thread, starting at task 24"));
}

static long tasks_in(const batchcfg_site *site, const char *values)
{
    batchcfg_plan *plan;
    long tasks = batchcfg_resolve(site, case_of(values), NULL, NULL, &plan) ? 0 : plan->total_tasks;
    batchcfg_plan_free(plan);
    return tasks;
}

static void a_site_keeps_what_it_has_read_but_not_a_failure(void)
{
    copy_checkout();
    const batchcfg_site *site = load_site((batchcfg_site_options){.srcroot = "."});
    const char *good = read_file(GRIDS, NULL);
    write_file(GRIDS, "<broken");
    assert_int_equal(tasks_in(site, FINE), 0);
    write_file(GRIDS, good);
    assert_int_equal(tasks_in(site, FINE), 40);
    write_file(GRIDS, "<broken");
    assert_int_equal(chdir(HOME), 0);
    assert_int_equal(tasks_in(site, WEATHER), 12);
}

static const char *listing(batchcfg_subject subject, const char *values, batchcfg_status expected)
{
    const batchcfg_site *site = load_site((batchcfg_site_options){.srcroot = "."});
    batchcfg_table *table;
    assert_status(batchcfg_list_for_case(site, subject, case_of(values), NULL, diagnostics, &table),
                  expected);
    const char *rows = "";
    for (size_t i = 0; table && i < table->row_count; i++)
        rows = text("%s%s\n", rows,
                    joined(table->cells + i * table->column_count, table->column_count, "|"));
    batchcfg_table_free(table);
    return rows;
}

static void layouts_are_listed(void)
{
    copy_checkout();
    assert_string_equal(listing(BATCHCFG_LAYOUTS, FINE "PECOUNT=7", BATCHCFG_OK),
                        "M|5|40|2|regular|12:00:00|" COUPLED_PES
                        ":12|five nodes, with the ocean beside the rest|60\n"
                        "L|12|48|1|regular|12:00:00|" COUPLED_PES ":18||144\n");
    listing(BATCHCFG_LAYOUTS, "COMPSET=Coupled", BATCHCFG_INVALID);
    assert_holds(diagnostics_text(), TEXTS("`RES`"));
}

static void grids_are_listed(void)
{
    copy_checkout();
    assert_string_equal(
        listing(BATCHCFG_GRIDS, "COMPSET=Weather", BATCHCFG_OK),
        "c4_c4|2|12|2|debug|00:30:00|M|a%c4_l%c4_oi%c4_r%null_m%o2||1\n"
        "c16_l9_o1|1|1|1|debug|00:30:00|M|a%c16_l%l9_oi%o1_r%null_m%o1|no layout fits|0.5\n");
    assert_holds(listing(BATCHCFG_GRIDS, "COMPSET=Coupled", BATCHCFG_OK),
                 TEXTS("c16_l9_o1|5|40|2|regular|12:00:00|M,L|"));
}

static void a_grid_without_an_answer_says_why(void)
{
    copy_checkout();
    write_file(COUPLED_PES,
               PES_FILE(PES("c4", "any", "any", "any", "") PES("o2", "any", "any", "any", "")
                            PES("c16", "any", "any", "any", TASKS("9"))));
    assert_holds(listing(BATCHCFG_GRIDS, "COMPSET=Coupled", BATCHCFG_OK),
                 TEXTS("c4_o2||||", "refuses to choose", "c16_l9_o1|2|9|1|debug|00:30:00|M|"));
}

static void compsets_are_listed(void)
{
    copy_checkout();
    const char *rows = listing(BATCHCFG_COMPSETS, "", BATCHCFG_OK);
    assert_holds(rows, TEXTS("Coupled|1850_AIR6%WET_", "Weather|2000_AIR6_SOIL"));
    assert_null(strstr(rows, "HIDDEN"));
}

#define WORKFLOW "cime_config/machines/config_workflow.xml"
#define JOB(name) "<job name='" name "'><template>t</template><prereq>True</prereq></job>"
#define TWO_JOBS                                                                                   \
    "<config_workflow><workflow_jobs id='default'>" JOB("case.run")                                \
        JOB("post") "</workflow_jobs></config_workflow>"
#define POST .options.job = "post", .files = TEXTS(WORKFLOW, TWO_JOBS)

static const struct resolve_row later_jobs[] = {
    {"one with no size has the case's queue", .values = FINE, POST, .nodes = 5, .queue = "regular"},
    {"it keeps that queue when the case shrinks", .values = FINE "NTASKS=4 ROOTPE=0", POST,
     .nodes = 1, .queue = "regular", .diagnostics = "stale-queue:15",
     .says = TEXTS("40 tasks on 5 nodes")},
    {"the primary job does not", .values = FINE "NTASKS=4 ROOTPE=0",
     .files = TEXTS(WORKFLOW, TWO_JOBS), .queue = "debug"},
    {"mpi-serial shrinks a layout before the queue is chosen", .values = FINE "MPILIB=mpi-serial",
     POST, .tasks = 1, .queue = "debug"},
    {"and a count only after it", .values = FINE "MPILIB=mpi-serial PECOUNT=64", POST, .tasks = 1,
     .queue = "regular", .diagnostics = "layout-fallback stale-queue"},
    {"user mods come after it too", .values = COLUMN "PECOUNT=64", .options.job = "post",
     .files = TEXTS(WORKFLOW, TWO_JOBS, SCRIPT, "./xmlchange NTASKS=1"), .tasks = 1,
     .queue = "regular", .diagnostics = "stale-queue"},
    {"without a grid, the size is the one it was created with",
     .values = "COMPSET=Coupled NTASKS=4", POST, .queue = "debug"},
};

int main(int argc, char **argv)
{
    ADD_ROWS(compsets, check_in_checkout);
    ADD_ROWS(driver_defaults, check_in_checkout);
    ADD_ROWS(grids, check_grid);
    ADD_ROWS(bad_grids, check_in_checkout);
    ADD_ROWS(files, check_in_checkout);
    ADD_ROWS(entries, check_in_checkout);
    ADD_ROWS(sizes, check_in_checkout);
    ADD_ROWS(user_mods, check_in_checkout);
    ADD_ROWS(later_jobs, check_in_checkout);
    ADD_ROWS(other_sources, check_resolve);
    ADD_ROWS(aprun, check_resolve);
    ADD_TEST(grids_are_read_only_as_far_as_needed);
    ADD_TEST(only_plain_entities_are_written_out);
    ADD_TEST(the_driver_may_default_to_one_for_each_instance);
    ADD_TEST(variables_are_those_of_the_finished_case);
    ADD_TEST(the_checkout_names_its_driver);
    ADD_TEST(aliases_work_without_an_index);
    ADD_TEST(explain_shows_the_choice);
    ADD_TEST(a_site_keeps_what_it_has_read_but_not_a_failure);
    ADD_TEST(layouts_are_listed);
    ADD_TEST(grids_are_listed);
    ADD_TEST(a_grid_without_an_answer_says_why);
    ADD_TEST(compsets_are_listed);
    return run_added_tests(argc, argv);
}
