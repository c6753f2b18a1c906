/* The preview of the case in tests/fixtures/case, as case.setup left it and then spoilt. */
#include "harness/harness.h"

#include <stdio.h>
#include <string.h>

#define FIXTURE SOURCE_ROOT "/tests/fixtures/case/"
#define CHECKOUT SOURCE_ROOT "/tests/fixtures/checkout"
#define JOBS "env_workflow.xml"
#define PES "env_mach_pes.xml"
#define BATCH "env_batch.xml"
#define LOCKED(name) ("LockedFiles/" name)

/* Each three texts are a file of the case, a text in it, and what replaces that. */
#define EDIT(...) .edits = TEXTS(__VA_ARGS__)
#define BEFORE_SETUP(file, old, replacement) file, old, replacement, LOCKED(file), old, replacement
#define ENTRY(id, value) "<entry ", ("<entry id='" id "' value='" value "'/><entry ")
#define QUEUE_IS(name) JOBS, "\"small\"", ("'" name "'")
#define TIME_IS(time) JOBS, "00:45:00", time
#define OCEAN_AT(root) BEFORE_SETUP(PES, "\"OCN\">-2", "'OCN'>" root)
#define SCRIPT_HAS(nodes) ".case.run", "--nodes=3", "--nodes=" nodes
#define ARCHIVE_IF(prereq) JOBS, "$DOUT_S", (prereq)
#define CONVERTS                                                                                   \
    "(os.environ.get('CONVERT', '').lower() in ('true', '1')) and \\&#10; "                        \
    "case.get_value('COMPILER').startswith('gn')"

struct preview_row {
    const char *name;
    const char *const *edits;
    const char *removed; /* a file of the case */
    const char *values;
    const char *environment;
    bool strict;

    const char *diagnostics; /* all of them, notes too */
    const char *const *says;
    const char *jobs; /* each as NAME NODES QUEUE WALLTIME; default: those of the healthy case */
};

#define ARCHIVE "|case.st_archive 1 small 00:10:00"
#define RUN "case.run 3 small 00:45:00"

static const struct preview_row rows[] = {
    {"a healthy case", .strict = true},
    {"it is not built", EDIT("env_build.xml", "\"TRUE\"", "'FALSE'"), .strict = true,
     .diagnostics = "note/not-ready", .says = TEXTS("./case.build")},
    {"it is not set up", .removed = ".case.run", .strict = true, .diagnostics = "note/not-ready",
     .says = TEXTS("./case.setup"), .jobs = "case.run 3 small 01:00:00" ARCHIVE},
    {"case.setup will choose the queue for the new size", EDIT(PES, "\"OCN\">8", "'OCN'>32"),
     .removed = ".case.run", .diagnostics = "note/not-ready",
     .jobs = "case.run 6 large 12:00:00" ARCHIVE},
    {"and will drop a request that does not fit",
     EDIT(JOBS, ENTRY("USER_REQUESTED_QUEUE", "large")), .removed = ".case.run",
     .diagnostics = "warning/no-queue-fits note/not-ready",
     .says = TEXTS("./xmlchange --subgroup case.run JOB_QUEUE=small"),
     .jobs = "case.run 3 small 01:00:00" ARCHIVE},

    {"a queue that does not exist", EDIT(QUEUE_IS("smal")),
     .diagnostics = "warning/unknown-queue:7",
     .says = TEXTS("./xmlchange --subgroup case.run JOB_QUEUE=small"),
     .jobs = "case.run 3 smal 00:45:00" ARCHIVE},
    {"a size outside the queue's", EDIT(QUEUE_IS("large")), .diagnostics = "warning/stale-queue",
     .says = TEXTS("under nodemin 5", "JOB_QUEUE=small"),
     .jobs = "case.run 3 large 00:45:00" ARCHIVE},
    {"any entry of the queue's name will do",
     EDIT(QUEUE_IS("large"), BEFORE_SETUP(BATCH, "</queues>", "<queue>large</queue></queues>")),
     .jobs = "case.run 3 large 00:45:00" ARCHIVE},
    {"a time outside the queue's", EDIT(TIME_IS("02:00:00")), .strict = true,
     .diagnostics = "warning/walltime-range:8 error/strict",
     .says = TEXTS("./xmlchange --subgroup case.run JOB_WALLCLOCK_TIME=01:00:00"),
     .jobs = "case.run 3 small 02:00:00" ARCHIVE},
    {"a later job's time", EDIT(JOBS, "00:10:00", "02:00:00"),
     .diagnostics = "warning/walltime-range", .says = TEXTS("--subgroup case.st_archive"),
     .jobs = RUN "|case.st_archive 1 small 02:00:00"},
    {"unless it is not submitted", EDIT(JOBS, "00:10:00", "02:00:00", ARCHIVE_IF("False")),
     .jobs = RUN},
    {"a time that Slurm reads as minutes", EDIT(TIME_IS("00:45")),
     .diagnostics = "warning/ambiguous-time", .says = TEXTS("JOB_WALLCLOCK_TIME=00:45:00"),
     .jobs = "case.run 3 small 00:45" ARCHIVE},
    {"a text that is no time", EDIT(TIME_IS("soon")), .diagnostics = "warning/bad-time",
     .jobs = "case.run 3 small soon" ARCHIVE},
    {"an appended argument outranks what is stored", EDIT(JOBS, "--nice=5", "-p large -t 90"),
     .diagnostics = "warning/stale-queue", .says = TEXTS("change or remove"),
     .jobs = "case.run 3 large 90" ARCHIVE},

    {"an idle node", EDIT(OCEAN_AT("24"), SCRIPT_HAS("4")), .diagnostics = "warning/idle-nodes",
     .says = TEXTS("4 nodes, and leaves 1 idle", "./xmlchange ROOTPE_OCN=16 "),
     .jobs = "case.run 4 small 00:45:00" ARCHIVE},
    {"an appended argument buys nodes that stay idle", EDIT(JOBS, "--nice=5", "-N 4"),
     .diagnostics = "warning/idle-nodes", .says = TEXTS("4 nodes, and its tasks need only 3"),
     .jobs = "case.run 4 small 00:45:00" ARCHIVE},
    {"a node with one task is not idle", EDIT(OCEAN_AT("23"), SCRIPT_HAS("4")),
     .jobs = "case.run 4 small 00:45:00" ARCHIVE},
    {"nor is a spare one", .values = "FORCE_SPARE_NODES=1",
     .jobs = "case.run 4 small 01:00:00|case.st_archive 1 small 00:20:00"},
    {"each instance has the gap", .values = "ROOTPE_OCN=24 NINST=2 MULTI_DRIVER=TRUE",
     .diagnostics = "warning/idle-nodes", .says = TEXTS("8 nodes, and leaves 2 idle"),
     .jobs = "case.run 8 large 12:00:00|case.st_archive 1 small 00:20:00"},
    {"a stride can pass over nodes", .values = "NTASKS_OCN=2 PSTRID_OCN=24",
     .diagnostics = "warning/idle-nodes", .says = TEXTS("leaves 2 idle", "PSTRID_OCN=1"),
     .jobs = "case.run 6 large 12:00:00|case.st_archive 1 small 00:20:00"},

    {"a changed layout", EDIT(PES, "\"OCN\">8", "'OCN'>16"), .diagnostics = "warning/needs-reset",
     .says = TEXTS("NTASKS_OCN from 8 to 16", "./case.setup --reset", "'small' for 01:00:00"),
     .jobs = "case.run 4 small 00:45:00" ARCHIVE},
    {"the same layout in other words", EDIT(PES, "\"ATM\">-2", "'ATM'> 16")},
    {"a changed batch file", EDIT(BATCH, "</directives>", "<directive>-H</directive></directives>"),
     .diagnostics = "warning/needs-reset", .says = TEXTS("added <directive> -H")},

    {"an edited script is the job", EDIT(SCRIPT_HAS("4")), .diagnostics = "warning/stale-script",
     .says = TEXTS("- #SBATCH --nodes=4\n+ #SBATCH --nodes=3"),
     .jobs = "case.run 4 small 00:45:00" ARCHIVE},
    {"and is held against the queue", EDIT(SCRIPT_HAS("9")),
     .diagnostics = "warning/stale-script warning/stale-queue:3",
     .jobs = "case.run 9 small 00:45:00" ARCHIVE},
    {"but the command line outranks it", EDIT(SCRIPT_HAS("3\n#SBATCH --time=5:00:00")),
     .diagnostics = "warning/stale-script"},
    {"a value that leaves the directives alone keeps the script", EDIT(SCRIPT_HAS("4")),
     .values = "USER_REQUESTED_WALLTIME=00:05:00", .diagnostics = "warning/stale-script",
     .jobs = "case.run 4 small 00:05:00" ARCHIVE},
    {"a question about another size does not", EDIT(SCRIPT_HAS("4")), .values = "NTASKS_OCN=32",
     .jobs = "case.run 6 large 12:00:00|case.st_archive 1 small 00:20:00"},

    {"a prerequisite that asks the environment", EDIT(ARCHIVE_IF(CONVERTS)), .jobs = RUN},
    {"with the variable exported", EDIT(ARCHIVE_IF(CONVERTS)), .environment = "CONVERT=True"},
    {"or set by the machine",
     EDIT(ARCHIVE_IF(CONVERTS), "env_mach_specific.xml", "<mpirun ",
          "<environment_variables><env name='CONVERT'>1</env></environment_variables><mpirun ")},
    {"a prerequisite beyond us is no fault", EDIT(ARCHIVE_IF("os.path.exists('x')")),
     .strict = true, .diagnostics = "note/prereq", .says = TEXTS("may or may not")},
    {"nor is a launch line", EDIT("env_mach_specific.xml", ">srun<", ">aprun<"), .strict = true,
     .values = "REQUESTED_TASKS_PER_NODE=8", .diagnostics = "note/no-launcher",
     .jobs = "case.run 3 small 01:00:00|case.st_archive 1 small 00:20:00"},
    {"a job before the run is submitted too",
     EDIT(JOBS, "<group ",
          "<group id='fetch'><entry id='template' value='t'/><entry id='task_count' value='1'/>"
          "<entry id='tasks_per_node' value='1'/></group><group "),
     .jobs = "fetch 1 small 01:00:00|" RUN ARCHIVE},
};

static void set_up_the_case(void)
{
    static const char *const files[] = {
        BATCH, "env_build.xml", "env_case.xml", PES, "env_mach_specific.xml", "env_run.xml", JOBS};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        write_file(text("tide/%s", files[i]), read_file(text(FIXTURE "%s", files[i]), NULL));
    write_file("tide/LockedFiles/" PES, read_file(FIXTURE PES, NULL));
    write_file("tide/LockedFiles/" BATCH, read_file(FIXTURE BATCH, NULL));
    write_file("tide/.case.run",
               "#!/usr/bin/env python3\n#SBATCH --job-name=run.tide\n#SBATCH --nodes=3\n");
}

static void make_edits(const char *const *edits)
{
    for (; edits && *edits; edits += 3) {
        const char *path = text("tide/%s", edits[0]);
        write_file(path, replaced(read_file(path, NULL), edits[1], edits[2]));
    }
}

static void release(void *preview)
{
    batchcfg_preview_free(preview);
}

static const batchcfg_preview *preview_of(batchcfg_site_options site, const char *values,
                                          bool strict)
{
    batchcfg_job_options options = BATCHCFG_JOB_OPTIONS_INIT;
    batchcfg_preview *preview;
    options.strict = strict;
    forget_diagnostics();
    batchcfg_status status =
        batchcfg_preview_case(load_site(site), case_of(values), &options, diagnostics, &preview);
    assert_status(status, strstr(diagnostics_text(), "[strict]") ? BATCHCFG_INVALID : BATCHCFG_OK);
    assert_listed_for("preview");
    return keep(preview, release);
}

#define TIDE ((batchcfg_site_options){.caseroot = "tide", .release = "current"})

static void check_row(const void *given)
{
    const struct preview_row *row = given;
    set_up_the_case();
    make_edits(row->edits);
    export_words(row->environment);
    if (row->removed)
        assert_int_equal(remove(text("tide/%s", row->removed)), 0);
    const batchcfg_preview *preview = preview_of(TIDE, row->values, row->strict);
    assert_diagnostics(row->diagnostics, BATCHCFG_NOTE);
    assert_holds(diagnostics_text(), row->says);
    const char *jobs = "";
    for (size_t i = 0; i < preview->job_count; i++) {
        const batchcfg_plan *plan = preview->jobs[i]->plan;
        jobs = text("%s%s%s %d %s %s", jobs, i ? "|" : "", plan->job, (int)plan->num_nodes,
                    plan->queue, plan->walltime);
    }
    assert_string_equal(jobs, row->jobs ? row->jobs : RUN ARCHIVE);
}

static void it_has_the_commands_and_the_cost(void)
{
    set_up_the_case();
    make_edits(TEXTS("env_run.xml", ENTRY("RESUBMIT", "3")));
    const batchcfg_preview *preview = preview_of(TIDE, NULL, true);
    const batchcfg_previewed_job *run = preview->main_job;
    assert_string_equal(preview->name, "tide");
    assert_string_equal(run->plan->source, "case");
    assert_string_equal(run->account, "ocean");
    assert_holds(run->command, TEXTS("sbatch --time 00:45:00 -p small", "/tide/.case.run"));
    assert_holds(preview->jobs[1]->command, TEXTS("--dependency=afterok:0 "));
    assert_holds(preview->launcher->command, TEXTS("srun -n 24 -N 3 "));
    assert_int_equal(preview->segments, 4);
    assert_true(run->plan->node_hours == 2.25 && preview->node_hours == 9);
    const char *value;
    assert_status(batchcfg_plan_variable(run->plan, "CASE", NULL, &value), BATCHCFG_MISUSE);
}

static void gpus_come_from_the_job_or_its_launcher(void)
{
    const char *on_pm_gpu = "MACH=pm-gpu PROJECT=p COMPSET=F2010 NTASKS=8 USE_GPUS=on";
    assert_int_equal(
        preview_of((batchcfg_site_options){0}, on_pm_gpu, true)->main_job->gpus_per_node, 4);
    set_up_the_case();
    assert_int_equal(preview_of(TIDE, NULL, true)->main_job->gpus_per_node, 0);
    make_edits(TEXTS("env_mach_specific.xml", "-n ", "--gpus-per-node=2 -n "));
    assert_int_equal(preview_of(TIDE, NULL, true)->main_job->gpus_per_node, 2);
    make_edits(TEXTS("env_mach_specific.xml", "--gpus-per-node=2", "--ntasks-per-gpu=2"));
    assert_int_equal(preview_of(TIDE, NULL, true)->main_job->gpus_per_node, 4);
}

/* A checkout that has the case's own blocks and launcher. */
static void write_the_checkout(void)
{
    const char *batch = read_file(FIXTURE BATCH, NULL);
    const char *machine = read_file(FIXTURE "env_mach_specific.xml", NULL);
    write_file("model/cime_config/machines/config_batch.xml",
               text("<config_batch version='2.1'>%s",
                    replaced(strstr(batch, "<batch_system"), "</file>", "</config_batch>")));
    write_file("model/cime_config/machines/config_machines.xml",
               text(MACHINES_FILE(MACHINE("kelp", KELP_FIELDS("slurm") "%s")),
                    replaced(strstr(machine, "<mpirun"), "</file>", "")));
    make_edits(TEXTS("env_case.xml", ENTRY("SRCROOT", "model")));
}

static void a_new_case_would_follow_the_checkout_and_the_home_folder(void)
{
    set_up_the_case();
    write_the_checkout();
    assert_holds(preview_of(TIDE, NULL, true)->srcroot, TEXTS("/model"));
    assert_diagnostics("", BATCHCFG_NOTE);
    make_edits(TEXTS("../model/cime_config/machines/config_machines.xml", "srun", "srun -l"));
    write_file(HOME ".cime/config_batch.xml", BATCH_FILE(KELP_BLOCK(ONLY("--exclusive"))));
    assert_int_equal(preview_of(TIDE, NULL, true)->main_job->plan->directive_count, 2);
    assert_diagnostics("note/changed-source", BATCHCFG_NOTE);
    assert_holds(diagnostics_text(), TEXTS("\n- queue small", "\n+ queue normal",
                                           "\n+ #SBATCH --exclusive", "\n+ srun -l -n 24"));
    write_file(HOME ".cime/config_batch.xml", "<broken");
    preview_of(TIDE, NULL, true);
    assert_holds(diagnostics_text(), TEXTS("note: a new case", "would have no job"));
}

static void a_case_lists_the_layouts_of_its_checkout(void)
{
    set_up_the_case();
    batchcfg_table *table;
    assert_status(batchcfg_list(load_site(TIDE), BATCHCFG_LAYOUTS, NULL, diagnostics, &table),
                  BATCHCFG_INVALID);
    make_edits(TEXTS("env_case.xml", ENTRY("SRCROOT", CHECKOUT), "env_case.xml",
                     ENTRY("GRID", "a%c16_l%l9_oi%o1_r%r2_m%o1"), "env_case.xml",
                     "2000_EAM_ELM_CICE_MPASO_SROF_SGLC_SWAV", "1850_AIR6%WET_SOIL_FLOE_SEA_BROOK",
                     JOBS, ENTRY("USER_REQUESTED_WALLTIME", "02:00:00"), "env_build.xml",
                     ENTRY("COMP_INTERFACE", "moab")));
    assert_status(batchcfg_list(load_site(TIDE), BATCHCFG_LAYOUTS, NULL, diagnostics, &table),
                  BATCHCFG_OK);
    const char *cells = joined(table->cells, table->row_count * table->column_count, "|");
    batchcfg_table_free(table);
    assert_holds(cells, TEXTS("M|5|40|2|regular|02:00:00|", "|10|L|12|48|1|", "||24"));
}

#define NODES "REQUESTED_NODES="

static const struct resolve_row sizes[] = {
    {"whole nodes", .values = NODES "3", .nodes = 3, .tasks = 24},
    {"with threads", .values = NODES "3 NTHRDS=4", .nodes = 3, .tasks = 12},
    {"with fewer tasks on each", .values = NODES "3 REQUESTED_TASKS_PER_NODE=2", .nodes = 3,
     .tasks = 6},
    {"with instances", .values = NODES "4 NINST=2 MULTI_DRIVER=TRUE", .nodes = 4, .tasks = 32},
    {"with spare nodes", .values = NODES "4 FORCE_SPARE_NODES=1", .nodes = 4, .tasks = 24},
    {"tasks are spread", .values = NODES "4 NTASKS=8", .nodes = 4, .tasks_per_node = 2},
    {"too many tasks", .values = NODES "2 NTASKS=17", REFUSED("does-not-fit", "would take 3")},
    {"too few", .values = NODES "2 MPILIB=mpi-serial", REFUSED("does-not-fit", "exactly 2 nodes")},
    {"no nodes", .values = NODES "0", REFUSED("bad-number", "number of nodes")},
};

int main(int argc, char **argv)
{
    ADD_ROWS(rows, check_row);
    ADD_ROWS(sizes, check_resolve);
    ADD_TEST(it_has_the_commands_and_the_cost);
    ADD_TEST(gpus_come_from_the_job_or_its_launcher);
    ADD_TEST(a_new_case_would_follow_the_checkout_and_the_home_folder);
    ADD_TEST(a_case_lists_the_layouts_of_its_checkout);
    return run_added_tests(argc, argv);
}
