/* Lint of config_machines.xml, and of whole folders. */
#include "harness/harness.h"

#include <string.h>

#define LIMITS(cpus, tasks) TAG("MAX_TASKS_PER_NODE", cpus) TAG("MAX_MPITASKS_PER_NODE", tasks)
#define LISTS "<COMPILERS>gnu,gnugpu,intel</COMPILERS><MPILIBS>mpich,openmpi</MPILIBS>"
#define LAUNCHER(selectors, executable, arguments)                                                 \
    "<mpirun " selectors ">" TAG("executable", executable) TAG("arguments", arguments) "</mpirun>"
#define ARG(text) "<arg name='x'>" text "</arg>"
#define DEFAULT "mpilib='default'"
#define SRUN(text) LAUNCHER(DEFAULT, "srun", ARG(text))
#define SOUND_SRUN SRUN("-n {{ total_tasks }}")
#define ENVIRONMENT(selectors, value)                                                              \
    "<environment_variables " selectors "><env name='A'>" value "</env></environment_variables>"

/* `content` is on line 3. */
#define BARE(content) MACHINE("pipit", LISTS TAG("BATCH_SYSTEM", "slurm") "\n" content)
#define PIPIT(content)                                                                             \
    MACHINE("pipit", LISTS TAG("BATCH_SYSTEM", "slurm") LIMITS("16", "8") "\n" content "\n")
#define WITH(content) PIPIT(content SOUND_SRUN)

struct machine_row {
    const char *name;
    const char *machine;
    const char *diagnostics; /* notes too */
    const char *says;
};

static const struct machine_row rows[] = {
    {"sound", WITH(ENVIRONMENT("compiler='!gnu' BUILD_THREADED='TRUE'", "{{ thread_count }}")),
     NULL, NULL},
    {"modules and paths are left alone",
     WITH("<module_system type='x'><modules complier='('><command>{{ a "
          "}}</command></modules></module_system><RUNDIR>$X \u2013</RUNDIR>"),
     NULL, NULL},
    {"a misspelt selector", WITH(ENVIRONMENT("complier='gnu'", "1")), "error/unknown-selector:3",
     "'compiler'"},
    {"a bad pattern", WITH(ENVIRONMENT("compiler='gnu('", "1")), "error/bad-pattern:3", NULL},
    {"a logical in lower case", WITH(ENVIRONMENT("DEBUG='true'", "1")), "boolean-spelling:3", NULL},
    {"unit_testing in any case", WITH(ENVIRONMENT("unit_testing='true'", "1")), NULL, NULL},
    {"a slip in a value", WITH(ENVIRONMENT("compiler='intle'", "1")), "warning/dead-block:3",
     "'intel'"},
    {"a slip after !", WITH(ENVIRONMENT("mpilib='!opnempi'", "1")), "warning/dead-block:3", NULL},
    {"a compiler that is no longer listed", WITH(ENVIRONMENT("compiler='pgi'", "1")),
     "note/dead-block:3", NULL},
    {"a queue that is not listed", WITH(ENVIRONMENT("queue='wrok'", "1")), "warning/dead-block:3",
     NULL},
    {"loose branches", WITH(ENVIRONMENT("compiler='gnu|intel'", "1")), "unanchored-pattern:3",
     NULL},
    {"a placeholder in the environment", WITH(ENVIRONMENT("", "{{ threads }}")),
     "unknown-placeholder:3", NULL},
    {"an attribute that no launcher has", WITH(LAUNCHER("complier='gnu'", "mpiexec", "")),
     "error/unknown-selector:3", NULL},
    {"a pattern on a launcher", WITH(LAUNCHER("compiler='gnu.*'", "mpiexec", "")),
     "warning/dead-block:3", "not as a pattern"},
    {"threaded='yes'", WITH(LAUNCHER("threaded='yes'", "mpiexec", "")), "boolean-spelling:3", NULL},
    {"a second launcher like the first", WITH(SOUND_SRUN), "warning/dead-block:3", "comes first"},
    {"a library without a launcher", PIPIT(LAUNCHER("mpilib='mpich'", "mpiexec", "")),
     "error/no-launcher:2", "'openmpi'"},
    {"a compiler without a launcher",
     PIPIT(LAUNCHER("mpilib='mpich'", "mpiexec", "")
               LAUNCHER("mpilib='openmpi' compiler='gnu'", "mpiexec", "")),
     "error/no-launcher:2", "'gnugpu'"},
    {"only threaded cases have one", PIPIT(LAUNCHER("threaded='true'", "mpiexec", "")),
     "no-launcher no-launcher", "when not threaded"},
    {"a launcher for one driver will do",
     PIPIT(LAUNCHER("mpilib='default' comp_interface='nuopc'", "mpiexec", "")), NULL, NULL},
    {"a launcher without an executable", WITH("<mpirun mpilib='mpich'/>"), "error/schema:3", NULL},
    {"a placeholder in a launcher", PIPIT(SRUN("-n {{ total_task }}")), "unknown-placeholder:3",
     "total_tasks"},
    {"a placeholder without spaces", PIPIT(SRUN("-n {{total_tasks}}")), "malformed-placeholder:3",
     NULL},
    {"a placeholder in a snippet", PIPIT(SRUN("-c $SHELL{echo 16/{{ tasks_per_node }}|bc}")), NULL,
     NULL},
    {"a misspelt variable", PIPIT(SRUN("-n $TOTALPE")), "unfilled-variable:3", "$TOTALPES"},
    {"srun's own options", PIPIT(SRUN("-lK --cpu_bind=verbose,cores --mpi=pmi2 -m *:block")), NULL,
     NULL},
    {"a flag and its value apart",
     PIPIT(LAUNCHER(DEFAULT, "srun", ARG("-n") ARG("{{ total_tasks }}"))), NULL, NULL},
    {"a wrapper's options", PIPIT(SRUN("-l ./wrapper --its-own")), NULL, NULL},
    {"a slip in an option", PIPIT(SRUN("--cpu-bnid=cores")), "error/unknown-option:3",
     "--cpu-bind"},
    {"an option in the executable", PIPIT(LAUNCHER(DEFAULT, "/bin/srun --lable", "")),
     "error/unknown-option:3", NULL},
    {"a plugin's option", PIPIT(SRUN("--mpibind=off")), "warning/unknown-option:3", NULL},
    {"a declared option", PIPIT("<!-- batchcfg: options mpibind -->" SRUN("--mpibind=off")), NULL,
     NULL},
    {"a suppression", PIPIT("<!-- batchcfg: disable unknown-option -->" SRUN("--mpibind=off")),
     NULL, NULL},
    {"a bad value", PIPIT(SRUN("--cpu-bind=coers")), "error/bad-option-value:3", NULL},
    {"options that exclude each other", PIPIT(SRUN("--cpus-per-gpu=1 -c 1")),
     "error/conflicting-options:3", NULL},
    {"arithmetic", PIPIT(LAUNCHER(DEFAULT, "mpiexec", ARG("-n {{ total_tasks }}*2"))),
     "unevaluated-arithmetic:3", NULL},
    {"the shell's arithmetic", PIPIT(SRUN("-n $(({{ total_tasks }}*2))")), NULL, NULL},
    {"all the CPUs", PIPIT(SRUN("-c 2")), NULL, NULL},
    {"too many CPUs", PIPIT(SRUN("-c 3")), "does-not-fit:3", "asks for 24 CPUs"},
    {"few tasks with many CPUs", PIPIT(SRUN("--ntasks-per-node=2 -c 8")), NULL, NULL},
    {"too many CPUs for one compiler",
     PIPIT("<MAX_MPITASKS_PER_NODE compiler='intel'>16</MAX_MPITASKS_PER_NODE>" SRUN("-c 2")),
     "does-not-fit:3", "32 CPUs"},
    {"too many tasks for mpiexec", PIPIT(LAUNCHER(DEFAULT, "mpiexec", ARG("-ppn 32"))),
     "does-not-fit:3", NULL},
    {"too many GPUs", PIPIT(TAG("MAX_GPUS_PER_NODE", "4") SRUN("--gpus-per-node=a100:8")),
     "does-not-fit:3", "8 GPUs"},
    {"more tasks than CPUs", BARE(LIMITS("8", "16") SOUND_SRUN), "does-not-fit:3", NULL},
    {"an empty limit", BARE(LIMITS("16", " ") SOUND_SRUN), "error/node-limit:3", "is empty"},
    {"a limit that is no number", BARE(LIMITS("many", "8") SOUND_SRUN), "error/node-limit:3", NULL},
    {"a misspelt limit",
     BARE(TAG("MAX_TASKS_PER_NODE", "8") TAG("MAX_MPITASK_PER_NODE", "8") SOUND_SRUN),
     "error/schema:3 node-limit:1", "'MAX_MPITASKS_PER_NODE'"},
    {"a pasted dash", PIPIT(SRUN("\u2013ntasks={{ total_tasks }}")), "error/pasted-character:3",
     "en dash"},
};

static void check_machine(const void *entry)
{
    const struct machine_row *row = entry;
    const char *const says[] = {row->says, NULL};
    const char *batch = pipit_file(NULL, ONLY("--ntasks={{ total_tasks }} --exclusive"));
    const char *layouts[] = {text(MACHINES_FILE("%s"), row->machine), row->machine};
    const char *paths[] = {"config_machines.xml", "pipit/config_machines.xml"};
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        assert_lints((struct lint_row){.file = layouts[i],
                                       .path = paths[i],
                                       .files = TEXTS("config_batch.xml", batch),
                                       .options.notes = true,
                                       .diagnostics = row->diagnostics,
                                       .says = says});
        write_file(paths[0], MACHINES_FILE(""));
    }
}

static void a_type_without_a_generic_block(void)
{
    assert_lints((struct lint_row){.file = replaced(WITH(""), ">slurm<", ">lfs<"),
                                   .path = "config_machines.xml",
                                   .diagnostics = "missing-generic-block:2",
                                   .says = TEXTS("'lsf'")});
}

static void a_folder_with_another_name(void)
{
    assert_lints((struct lint_row){.file = WITH(""),
                                   .path = "wren/config_machines.xml",
                                   .files = TEXTS("config_machines.xml", MACHINES_FILE("")),
                                   .diagnostics = "orphaned-block:1"});
}

static void a_machine_that_is_defined_twice(void)
{
    assert_lints((struct lint_row){.file = MACHINES_FILE(WITH("") WITH("")),
                                   .path = "config_machines.xml",
                                   .diagnostics = "duplicate-block:6"});
}

static void a_fault_is_mended_before_it_can_stop_another_file(void)
{
    write_file("config_batch.xml", pipit_file(NULL, NULL));
    write_file("config_machines.xml", replaced(WITH(""), "'pipit'", "\u2018pipit\u2019"));
    assert_status(lint_path(".", (batchcfg_lint_options){.fix = true}), BATCHCFG_OK);
    assert_diagnostics("fixed", BATCHCFG_NOTE);
}

static void too_many_cases_are_no_pass(void)
{
    const char *names = "gnu";
    for (int i = 0; i < 400; i++)
        names = text("%s,n%d", names, i);
    const char *wide =
        replaced(replaced(WITH(""), "gnu,gnugpu,intel", names), "mpich,openmpi", names);
    assert_lints((struct lint_row){
        .file = wide, .path = "config_machines.xml", .diagnostics = "warning/incomplete-analysis"});
}

static void write_tree(const char *folder)
{
    write_file(text("%s/config_batch.xml", folder), text(BATCH_FILE("%s"), generic_block("slurm")));
    write_file(text("%s/config_machines.xml", folder), MACHINES_FILE(""));
    write_file(text("%s/pipit/config_batch.xml", folder), PIPIT_BLOCK(ONLY("--qos")));
    write_file(text("%s/pipit/config_machines.xml", folder), PIPIT(SRUN("-c 3")));
}

#define TREE_FINDINGS "missing-value:2 does-not-fit:3"

static void a_folder_needs_no_file_names(void)
{
    write_tree("top/ccs_config/machines");
    const char *const folders[] = {"top", "top/ccs_config/machines",
                                   "top/ccs_config/machines/pipit"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        assert_status(lint_path(folders[i], (batchcfg_lint_options){0}), BATCHCFG_INVALID);
        assert_diagnostics(TREE_FINDINGS, BATCHCFG_NOTE);
    }
    batchcfg_diagnostics_clear(diagnostics);
    batchcfg_lint_options options = BATCHCFG_LINT_OPTIONS_INIT;
    options.srcroot = "top";
    assert_status(batchcfg_lint(NULL, 0, &options, diagnostics), BATCHCFG_INVALID);
    assert_diagnostics(TREE_FINDINGS, BATCHCFG_NOTE);
}

static void a_machines_folder_may_bring_a_generic_block(void)
{
    write_tree("m");
    assert_lints(
        (struct lint_row){.path = "m/pipit/config_batch.xml",
                          .file = text(BATCH_FILE("%s%s"), PIPIT_BLOCK(""), generic_block("pbs"))});
}

static void expectations_hold_whatever_block_a_folder_starts_with(void)
{
    write_tree("m");
    write_file("m/pipit/config_batch.expect.xml",
               TAG("expectations", "<expect MACH='pipit'><no-option name='--nodes'/></expect>"));
    const char *const firsts[] = {
        SOUND_BLOCK("wren", "slurm", ""),
        text("%s%s", generic_block("pbs"), SOUND_BLOCK("wren", "pbs", ""))};
    for (size_t i = 0; i < COUNT_OF(firsts); i++) {
        write_file("m/pipit/config_batch.xml",
                   text(BATCH_FILE("%s%s"), firsts[i], PIPIT_BLOCK("")));
        lint_path("m/config_batch.xml", (batchcfg_lint_options){0});
        assert_diagnostics("broken-expectation", BATCHCFG_WARNING);
    }
}

static void a_folder_with_nothing_to_lint_is_no_pass(void)
{
    write_file("empty/README", "");
    assert_status(lint_path("empty", (batchcfg_lint_options){0}), BATCHCFG_IO);
}

static void each_finding_is_reported_once(void)
{
    write_tree("m");
    const batchcfg_file files[] = {{.path = "m/pipit/config_batch.xml"},
                                   {.path = "m"},
                                   {.path = "m/pipit/../pipit/config_machines.xml"}};
    assert_status(batchcfg_lint(files, COUNT_OF(files), NULL, diagnostics), BATCHCFG_INVALID);
    assert_diagnostics(TREE_FINDINGS, BATCHCFG_NOTE);
    write_file("m/config_machines.xml", "<config_machines>");
    lint_path("m", (batchcfg_lint_options){0});
    assert_diagnostics("malformed-xml", BATCHCFG_NOTE);
}

static void a_case_directory(void)
{
    batchcfg_lint_options options = BATCHCFG_LINT_OPTIONS_INIT;
    const char *const names[] = {"batch",         "build", "case",    "mach_pes",
                                 "mach_specific", "run",   "workflow"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *content =
            read_file(text(SOURCE_ROOT "/tests/fixtures/case/env_%s.xml", names[i]), NULL);
        if (strstr(content, "{{ total_tasks }}") && strstr(content, "<mpirun"))
            content = replaced(content, "{{ total_tasks }}", "{{ total_task }}");
        write_file(text("case/env_%s.xml", names[i]), content);
    }
    options.caseroot = "case";
    assert_status(batchcfg_lint(NULL, 0, &options, diagnostics), BATCHCFG_INVALID);
    assert_among_diagnostics("unknown-placeholder");
    const char *by_option = diagnostics_text();
    assert_holds(by_option, TEXTS("env_mach_specific.xml"));
    lint_path("case", (batchcfg_lint_options){0});
    assert_string_equal(diagnostics_text(), by_option);
}

static void a_port_in_the_home_folder_sees_its_machines(void)
{
    write_tree("model");
    const char *block = BATCH_FILE(SOUND_BLOCK("wren", "slurm", "") PIPIT_BLOCK(""));
    write_file(HOME ".cime/wren/config_machines.xml", replaced(WITH(""), "pipit", "wren"));
    struct lint_row row = {
        .file = block, .path = HOME ".cime/config_batch.xml", .options.machines_dir = "model"};
    assert_lints(row);
    row.options.machines_dir = NULL; /* pipit may well be the model's */
    assert_lints(row);
    row.file = BATCH_FILE(SOUND_BLOCK("wern", "slurm", ""));
    row.diagnostics = "orphaned-block";
    assert_lints(row);
}

static void a_baseline_names_the_machine(void)
{
    write_file("config_machines.xml", PIPIT(SRUN("-c 3")));
    lint_path(".", (batchcfg_lint_options){.baseline = "known", .write_baseline = true});
    assert_holds(read_file("known", NULL),
                 TEXTS("does-not-fit\tconfig_machines.xml\tpipit\t<arg name=\"x\"> -c 3\n"));
    assert_status(lint_path(".", (batchcfg_lint_options){.baseline = "known"}), BATCHCFG_OK);
}

static void validate_takes_both_layouts(void)
{
    const char *const files[] = {WITH(""), MACHINES_FILE(WITH(""))};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        batchcfg_file file = file_of("config_machines.xml", files[i]);
        assert_status(batchcfg_validate(&file, diagnostics), BATCHCFG_OK);
        file = file_of("config_machines.xml",
                       replaced(files[i], "<executable>srun</executable>", "<exe/>"));
        assert_status(batchcfg_validate(&file, diagnostics), BATCHCFG_INVALID);
    }
}

static void the_catalogue_is_clean(void)
{
    assert_status(lint_path(SOURCE_ROOT "/machines", (batchcfg_lint_options){0}), BATCHCFG_OK);
}

/* Derecho's file suppresses a finding. */
static void the_catalogues_comments_count(void)
{
    const batchcfg_site *site = load_site((batchcfg_site_options){0});
    batchcfg_lint_options options = BATCHCFG_LINT_OPTIONS_INIT;
    assert_status(batchcfg_lint_site(site, &options, diagnostics), BATCHCFG_OK);
    options.machine = "derecho";
    assert_status(batchcfg_lint_site(site, &options, diagnostics), BATCHCFG_OK);
}

int main(int argc, char **argv)
{
    ADD_ROWS(rows, check_machine);
    ADD_TEST(a_type_without_a_generic_block);
    ADD_TEST(a_folder_with_another_name);
    ADD_TEST(a_machine_that_is_defined_twice);
    ADD_TEST(a_fault_is_mended_before_it_can_stop_another_file);
    ADD_TEST(too_many_cases_are_no_pass);
    ADD_TEST(a_folder_needs_no_file_names);
    ADD_TEST(a_machines_folder_may_bring_a_generic_block);
    ADD_TEST(expectations_hold_whatever_block_a_folder_starts_with);
    ADD_TEST(a_folder_with_nothing_to_lint_is_no_pass);
    ADD_TEST(each_finding_is_reported_once);
    ADD_TEST(a_case_directory);
    ADD_TEST(a_port_in_the_home_folder_sees_its_machines);
    ADD_TEST(a_baseline_names_the_machine);
    ADD_TEST(validate_takes_both_layouts);
    ADD_TEST(the_catalogue_is_clean);
    ADD_TEST(the_catalogues_comments_count);
    return run_added_tests(argc, argv);
}
