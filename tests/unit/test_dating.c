/* How a site's CIME is told: by probing its source, or else by a guess from signs in the data. */
#include "harness/harness.h"

#include <string.h>
#include <unistd.h>

/* ---- A source for any tag, made of the texts that the probes look for ---- */

#define CIME(major, minor, patch) ((major)*1000000L + (minor)*1000L + (patch))
#define FIRST 0
#define TODAY CIME(6, 4, 6)
#define FORK CIME(9, 0, 0)

enum {
#define TRAIT(name, ...) name,
#include "../../libbatchcfg/src/model/traits.def"
    TRAIT_COUNT,
    MOST_FORMS = 4,
};

#define ENV_BATCH_PY "XML/env_batch.py"
#define ENV_PES_PY "XML/env_mach_pes.py"
#define ENV_SPECIFIC_PY "XML/env_mach_specific.py"
#define BATCH_PY "XML/batch.py"
#define GRIDS_PY "XML/grids.py"
#define MACHINES_PY "XML/machines.py"
#define PES_PY "XML/pes.py"
#define CASE_PY "case/case.py"
#define SETUP_PY "case/case_setup.py"
#define UTILS_PY "utils.py"

static const struct trait {
    long since, until;
    const char *module;
    struct form {
        const char *text;
        bool has;
    } forms[MOST_FORMS + 1];
} traits[] = {
#define HAS(text)                                                                                  \
    {                                                                                              \
        text, true                                                                                 \
    }
#define LACKS(text)                                                                                \
    {                                                                                              \
        text, false                                                                                \
    }
#define TRAIT(name, first, last, ...) [name].since = (first), [name].until = (last),
#define PROBE(name, file, ...) [name].module = (file), [name].forms = {__VA_ARGS__},
#include "../../libbatchcfg/src/model/traits.def"
};

/* Adds the last form that would give the wanted verdict. Says whether the module needed one. */
static bool add_form(const char *package, const struct trait *trait, bool wanted)
{
    const char *path = text("%s/%s", package, trait->module);
    const char *source = file_exists(path) ? read_file(path, NULL) : "";
    const struct form *form = trait->forms;
    while (form->text && !strstr(source, form->text))
        form++;
    if (form->text && form->has == wanted)
        return false;
    do
        assert_true(form-- > trait->forms); /* or the probes contradict each other */
    while (form->has != wanted);
    write_file(path, text("%s%s\n", source, form->text));
    return true;
}

static void write_cime(const char *package, long tag)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (const struct trait *trait = traits; trait < traits + TRAIT_COUNT; trait++)
            changed |= add_form(package, trait, tag >= trait->since && tag < trait->until);
    }
}

static void append_to(const char *path, const char *line)
{
    write_file(path, text("%s%s\n", read_file(path, NULL), line));
}

#define CCS "tree/ccs_config/machines"
#define PACKAGE "tree/cime/CIME"

static void write_machine(const char *folder, const char *machine, const char *fields,
                          const char *block)
{
    write_file(
        text("%s/config_machines.xml", folder),
        text("<config_machines>" MACHINE("%s", KELP_FIELDS("slurm") "%s") "</config_machines>",
             machine, fields ? fields : ""));
    write_file(text("%s/config_batch.xml", folder),
               text(BATCH_FILE(KELP_GENERIC("") BLOCK("%s", "slurm", "%s" KELP_QUEUES)), machine,
                    block ? block : ""));
}

static const batchcfg_plan *resolve_tree(const char *diagnostics_wanted)
{
    return assert_resolves((struct resolve_row){.site.srcroot = "tree",
                                                .values = "MACH=kelp NTASKS=8",
                                                .options.explain = true,
                                                .diagnostics = diagnostics_wanted});
}

/* ---- Probes ---- */

static const struct preset_row {
    const char *name;
    long tag;
    const char *package;
} presets[] = {
    {"cesm-2.1.0", CIME(5, 6, 11), "tree/cime/scripts/lib/CIME"},
    {"cesm-2.1.3", CIME(5, 6, 32), "tree/cime/scripts/lib/CIME"},
    {"cesm-2.1", CIME(5, 6, 49), "tree/cime/scripts/lib/CIME"},
    {"cesm-2.2", CIME(5, 8, 32), "tree/cime/scripts/lib/CIME"},
    {"e3sm-2.0", CIME(6, 0, 33), PACKAGE},
    {"e3sm-2.1", CIME(6, 0, 66), PACKAGE},
    {"e3sm-3.0.0", CIME(6, 0, 219), PACKAGE},
    {"e3sm-3.0", CIME(6, 1, 18), PACKAGE},
    {"current", TODAY, PACKAGE},
};

/* The data would point to other releases, but the source outranks it. */
static void check_preset(const void *data)
{
    const struct preset_row *row = data;
    write_machine(CCS, "kelp", "<environment_variables SMP_PRESENT='x'/>", NULL);
    write_file(CCS "/config_compilers.xml", "");
    write_file("tree/Externals.cfg", "[cime]\nbranch = maint-5.6\n");
    write_cime(row->package, row->tag);
    assert_string_equal(resolve_tree(NULL)->release, row->name);
    assert_null(strstr(diagnostics_text(), "guess"));
}

static void explain_shows_each_trait_that_differs_with_its_file(void)
{
    write_machine(CCS, "kelp", NULL, NULL);
    write_cime(PACKAGE, CIME(6, 4, 0));
    const batchcfg_plan *plan = resolve_tree(NULL);
    size_t count = 0;
    for (size_t i = 0; i < plan->step_count; i++) {
        const batchcfg_step *step = plan->steps[i];
        if (strcmp(step->topic, "release") != 0)
            continue;
        count++;
        assert_non_null(strstr(step->text, "MPI library"));
        assert_string_equal(step->file, PACKAGE "/" MACHINES_PY);
        assert_true(step->line > 0);
    }
    assert_int_equal(count, 1);
}

static void a_form_that_is_not_known_is_untested(void)
{
    write_machine(CCS, "kelp", NULL, NULL);
    write_cime(PACKAGE, CIME(6, 0, 66));
    write_file(PACKAGE "/" MACHINES_PY, "# rewritten\n");
    assert_string_equal(resolve_tree("warning/release")->release, "e3sm-2.1");
    assert_non_null(strstr(diagnostics_text(), MACHINES_PY));
}

static void a_cime_before_cesm_2_1_is_untested(void)
{
    write_machine(CCS, "kelp", NULL, NULL);
    write_cime(PACKAGE, CIME(5, 6, 6));
    resolve_tree("warning/release");
}

static const struct pin_row {
    const char *name;
    const char *file;
    const char *content;
    const char *diagnostics;
} pins[] = {
    {"a fork in Externals.cfg", "Externals.cfg",
     "[cam]\r\nrepo_url = https://example.org/ESMCI/cime\r\n"
     "[cime]\r\nrepo_url=https://example.org/kelp/cime\r\n",
     "warning/release"},
    {"a fork in .gitmodules", ".gitmodules",
     "[submodule \"cime\"]\n\tpath = cime\n\turl = git@example.org:kelp/cime.git\n",
     "warning/release"},
    {"CIME's own", ".gitmodules",
     "[submodule \"cime\"]\n\turl = git@example.org:esmci/cime.git\n"
     "[submodule \"cam\"]\n\turl = git@example.org:kelp/cam.git\n"},
    {"a fork in a comment", "Externals.cfg",
     "#[cime]\n#repo_url = kelp/cime\n[cime]\n# repo_url = kelp/cime\nrepo_url = x/ESMCI/cime\n"},
};

static void check_pin(const void *data)
{
    const struct pin_row *row = data;
    write_machine(CCS, "kelp", NULL, NULL);
    write_cime(PACKAGE, TODAY);
    write_file(text("tree/%s", row->file), row->content);
    resolve_tree(row->diagnostics);
}

static void a_linked_machines_folder_has_the_checkouts_cime(void)
{
    write_machine("elsewhere/config/machines", "kelp", NULL, NULL);
    write_cime(PACKAGE, CIME(6, 0, 66));
    assert_int_equal(symlink("../elsewhere/config", "tree/ccs_config"), 0);
    assert_string_equal(resolve_tree(NULL)->release, "e3sm-2.1");
}

/* ---- The rules between the releases ---- */

struct between_row {
    const char *name;
    long tag;
    const char *values;
    struct resolve_row wanted;
    const char *launch;
    const char *fork_line; /* one more in env_batch.py */
    const char *machine;
};

#define GPU_FIELDS                                                                                 \
    TAG("MAX_GPUS_PER_NODE", "2")                                                                  \
    TAG("MAX_CPUTASKS_PER_GPU_NODE", "4")                                                          \
    "<mpirun><executable>go</executable><arguments><arg>-n {{ total_tasks }}</arg></arguments>"    \
    "</mpirun>"
#define GPUS "GPU_TYPE=a100 OPENACC_GPU_OFFLOAD=TRUE "
#define OLD_GPUS "GPU_TYPE=a100 NGPUS_PER_NODE=2 "
#define WITH_GPUS(...)                                                                             \
    {                                                                                              \
        .fields = GPU_FIELDS, __VA_ARGS__                                                          \
    }
#define MEMORY(wanted)                                                                             \
    {                                                                                              \
        .fields = TAG("MEM_PER_TASK", "3") TAG("MAX_MEM_PER_NODE", "160"),                         \
        .block = ONLY("--mem={{ mem_per_node }}"), .directives = "#SBATCH --mem=" wanted           \
    }
#define ARGUMENTS(list) .block = TAG("submit_args", list)
#define TIME_ARGUMENT ARGUMENTS(TAG("argument", "--time $JOB_WALLCLOCK_TIME"))
#define ARCHIVE .options.job = "case.st_archive"

static const struct between_row betweens[] = {
    {"today a GPU has one task", TODAY, GPUS "NGPUS_PER_NODE=2 NTASKS=8 NTHRDS=16",
     WITH_GPUS(.nodes = 4, .tasks_per_node = 2)},
    {"threads once thinned out the tasks, but not the nodes", CIME(6, 1, 59),
     GPUS "NGPUS_PER_NODE=2 NTASKS=8 NTHRDS=16", WITH_GPUS(.nodes = 4, .tasks_per_node = 1)},
    {"before that GPUs were shared", CIME(6, 0, 236), OLD_GPUS "NTASKS=8",
     WITH_GPUS(.nodes = 2, .tasks_per_node = 4)},
    {"and at first they did not count", CIME(6, 0, 105), OLD_GPUS "NTASKS=-2",
     WITH_GPUS(.nodes = 2, .tasks_per_node = 8)},
    {"a GPU node has its own cores to bind to",
     TODAY,
     GPUS "NGPUS_PER_NODE=2 NTASKS=2",
     {.fields = TAG("MAX_GPUS_PER_NODE", "2") TAG("MAX_CPUTASKS_PER_GPU_NODE", "6"),
      .block = ONLY("-c {{ srun_binding }}"),
      .directives = "#SBATCH -c 6"}},
    {"a compiler once brought a GPU", CIME(6, 0, 105), "COMPILER=gnugpu NTASKS=2 RUNDIR=/r",
     WITH_GPUS(.block = ONLY("-G {{ ngpus_per_node }}"), .directives = "#SBATCH -G 1"),
     "go -n 2 /r/set_device_rank.sh ./model.exe"},
    {"a machine once listed its GPU types",
     CIME(6, 0, 236),
     "NTASKS=2",
     {.fields = TAG("GPU_TYPE", "none,a100"),
      .block = ONLY("-C {{ gpu_type }}"),
      .directives = "#SBATCH -C none"}},
    {"a type brings one GPU, but only once the job is sized", TODAY, GPUS "NTASKS=-2",
     WITH_GPUS(.block = ONLY("-G {{ ngpus_per_node }}"), .directives = "#SBATCH -G 1", .nodes = 2,
               .tasks = 16, .diagnostics = "release-trap"),
     "go -n 8 ./model.exe"},
    {"too many are cut down likewise", TODAY, GPUS "NTASKS=8 NGPUS_PER_NODE=8",
     WITH_GPUS(.block = ONLY("-G {{ ngpus_per_node }}"), .directives = "#SBATCH -G 2", .nodes = 1,
               .diagnostics = "release-trap")},
    {"a type needs a way to offload", TODAY, "GPU_TYPE=a100 NTASKS=2",
     WITH_GPUS(REFUSED("bad-value", "OPENACC_GPU_OFFLOAD=TRUE"))},
    {"though a number of GPUs tells which job is meant", TODAY, OLD_GPUS "NTASKS=4",
     WITH_GPUS(.nodes = 2, .diagnostics = "warning/bad-value")},
    {"and that needs a type", TODAY, "KOKKOS_GPU_OFFLOAD=TRUE NTASKS=2",
     WITH_GPUS(REFUSED("bad-value", "no GPU_TYPE"))},
    {"and a type needs GPUs", TODAY, GPUS "NTASKS=2", {REFUSED("bad-value", "have no GPUs")}},

    {"today a small job has memory for its tasks", TODAY, "NTASKS=1", MEMORY("3")},
    {"it once had its share", CIME(6, 1, 93), "NTASKS=1", MEMORY("10")},
    {"and before that its number of tasks", CIME(6, 1, 59), "NTASKS=8", MEMORY("8")},
    {"but no less than one task's", CIME(6, 1, 59), "NTASKS=2", MEMORY("3")},
    {"and no more than a node's", CIME(6, 1, 59), "NTASKS=999", MEMORY("160")},
    {"nuopc was once always aware of threads",
     CIME(5, 8, 39),
     "COMP_INTERFACE=nuopc NTASKS=8 NTHRDS=2",
     {.tasks = 16}},
    {"the first asynchronous I/O is untested",
     CIME(6, 0, 66),
     "PIO_ASYNC_INTERFACE=TRUE NTASKS=8",
     {.diagnostics = "release"}},

    {"a later job has its own walltime",
     TODAY,
     "NTASKS=8",
     {TIME_ARGUMENT, ARCHIVE, .arguments = "--time|00:20:00"}},
    {"it once got the primary job's",
     CIME(6, 0, 180),
     "NTASKS=8",
     {TIME_ARGUMENT, ARCHIVE, .arguments = "--time|01:00:00", .diagnostics = "release-trap"}},
    {"but not while a second word was a name",
     CIME(6, 0, 105),
     "NTASKS=8",
     {TIME_ARGUMENT, ARCHIVE, .arguments = "--time|00:20:00"}},
    {"which went out bare if it was empty",
     CIME(6, 0, 105),
     "NTASKS=8",
     {ARGUMENTS(TAG("argument", "-A $PROJECT")), .arguments = "-A|PROJECT",
      .diagnostics = "release-trap"}},
    {"a flag once stayed apart from its name",
     CIME(6, 0, 156),
     "NTASKS=8",
     {ARGUMENTS("<arg flag='--time=' name='$JOB_WALLCLOCK_TIME'/>"),
      .arguments = "--time=|01:00:00"}},
    {"for a while no walltime was fitted",
     CIME(5, 6, 28),
     "NTASKS=8 USER_REQUESTED_WALLTIME=0:30:00",
     {.block = TAG("walltime_format", "%H:%M"), .walltime = "0:30:00"}},

    {"a fork cuts every name",
     CIME(5, 6, 11),
     "NTASKS=8 CASE=abcdefghijklmnop",
     {.block = ONLY("-J {{ job_id }}"), .directives = "#SBATCH -J abcdefghijklmno"},
     .fork_line = "if \"pleiades\" or "},
    {"and gives one machine's archive job memory",
     CIME(5, 6, 11),
     "NTASKS=8",
     {.block = ONLY("-a"), ARCHIVE, .directives = "#SBATCH -a\n#SBATCH --mem-per-cpu=16GB"},
     .fork_line = "\"--mem-per-cpu=16GB\"",
     .machine = "betzy"},
    {"but not another's",
     CIME(5, 6, 11),
     "NTASKS=8",
     {.block = ONLY("-a"), ARCHIVE, .directives = "#SBATCH -a"},
     .fork_line = "\"--mem-per-cpu=16GB\""},
};

static void check_between(const void *data)
{
    const struct between_row *row = data;
    const char *machine = row->machine ? row->machine : "kelp";
    struct resolve_row wanted = row->wanted;
    write_machine(CCS, machine, wanted.fields, wanted.block);
    write_cime(PACKAGE, row->tag);
    if (row->fork_line)
        append_to(PACKAGE "/" ENV_BATCH_PY, row->fork_line);
    wanted.site.srcroot = "tree";
    wanted.values = text("MACH=%s %s", machine, row->values);
    assert_resolves(wanted);
    if (!row->launch)
        return;
    batchcfg_launcher *launcher;
    assert_status(
        batchcfg_launch(load_site(wanted.site), case_of(wanted.values), NULL, NULL, &launcher),
        BATCHCFG_OK);
    const char *command = text("%s", launcher->command);
    batchcfg_launcher_free(launcher);
    assert_string_equal(command, row->launch);
}

/* ---- Guesses at a folder ---- */

struct folder_row {
    const char *name;
    const char *folder;
    const char *release;
    const char *fields;
    const char *file; /* one more, from the top, */
    const char *content;
    const char *diagnostics;
    bool has_jobs; /* in config_batch.xml */
};

#define IN_CIME "cime/config/cesm/machines"
#define TAGGED(tag) .file = "Externals.cfg", .content = "[cam]\r\ntag = cam6\r\n[cime]\r\ntag=" tag
#define SELECTS(name) .fields = "<environment_variables " name "='x'/>"

static const struct folder_row folders[] = {
    {"no sign is today's", "cime_config/machines", "current"},
    {"SMP_PRESENT is E3SM 2", "cime_config/machines", "e3sm-2.1", SELECTS("SMP_PRESENT")},
    {"also in a copy", "copy", "e3sm-2.1", SELECTS("SMP_PRESENT")},
    {"jobs in the batch file", IN_CIME, "cesm-2.1.0", .has_jobs = true},
    {"a tag of 2.1.3", IN_CIME, "cesm-2.1.3", TAGGED("cime5.6.32")},
    {"the next is of 2.1.4", IN_CIME, "cesm-2.1", TAGGED("cime5.6.33")},
    {"a tag of 2.2", IN_CIME, "cesm-2.2", TAGGED("cime5.8.32.9")},
    {"a tag in .gitmodules", "ccs_config/machines", "e3sm-3.0", .file = ".gitmodules",
     .content = "[submodule \"cime\"]\n  fxtag = cime6.1.29\n"},
    {"without a tag, the selectors", IN_CIME, "cesm-2.2", SELECTS("comp_interface")},
    {"or their absence", IN_CIME, "cesm-2.1"},
    {"a left-over file of CESM 2 is no sign", "ccs_config/machines", "current",
     .file = "ccs_config/machines/config_compilers.xml", .content = ""},
    {"CESM 2.0 is untested", IN_CIME, "cesm-2.1.0", TAGGED("cime_cesm2_0_rel_05"), .has_jobs = true,
     .diagnostics = "warning/release"},
    {"so is E3SM 1", "cime/config/e3sm/machines", "cesm-2.1.0", .has_jobs = true,
     .diagnostics = "warning/release"},
};

static void check_folder(const void *data)
{
    const struct folder_row *row = data;
    const char *folder = text("tree/%s", row->folder);
    write_machine(folder, "kelp", row->fields, NULL);
    if (row->has_jobs)
        write_file(text("%s/config_batch.xml", folder),
                   BATCH_FILE(KELP_GENERIC("") BLOCK("kelp", "slurm", KELP_QUEUES)
                                  TAG("batch_jobs", "<job name='case.run'>" TAG("template", "t")
                                                        TAG("prereq", "True") "</job>")));
    if (row->file)
        write_file(text("tree/%s", row->file), row->content);
    struct resolve_row case_row = {.site.machines_dir = folder,
                                   .values = "MACH=kelp NTASKS=8",
                                   .diagnostics = row->diagnostics};
    assert_string_equal(assert_resolves(case_row)->release, row->release);
    assert_non_null(strstr(diagnostics_text(), row->diagnostics ? "untested" : "is a guess"));
    case_row.site.release = "E3SM-3.0.2";
    case_row.diagnostics = NULL;
    assert_string_equal(assert_resolves(case_row)->release, "e3sm-3.0");
}

static void a_guess_warns_only_where_another_would_change_the_answer(void)
{
    write_machine("tree/cime_config/machines", "kelp",
                  "<environment_variables BUILD_THREADED='x'/>",
                  ONLY("-c {{ max_tasks_per_node }}"));
    struct resolve_row row = {.site.srcroot = "tree", .values = "MACH=kelp NTASKS=2"};
    assert_resolves(row);
    row.values = "MACH=kelp NTASKS=1 NTHRDS=2";
    row.directives = "#SBATCH -c 2";
    row.diagnostics = "warning/release";
    row.says = TEXTS("'#SBATCH -c 4'");
    assert_resolves(row);
}

static void a_port_is_no_guess(void)
{
    assert_string_equal(assert_resolves((struct resolve_row){.values = "NTASKS=8"})->release,
                        "current");
    assert_null(strstr(diagnostics_text(), "guess"));
}

static void a_lone_file_only_casts_doubt(void)
{
    const batchcfg_plan *plan = assert_resolves(
        (struct resolve_row){.block = TAG("queues", QUEUE("default='true' walltimemin=''", "q"))});
    assert_string_equal(plan->release, "current");
    assert_among_diagnostics("note/release:3");
}

/* ---- Cases ---- */

#define ENTRY(name, value) "<entry id='" name "' value='" value "'/>"
#define CESM ENTRY("MODEL", "cesm") ENTRY("NONLOCAL", "FALSE")
#define CESM_3 CESM ENTRY("NGPUS_PER_NODE", "0") ENTRY("MAX_CPUTASKS_PER_GPU_NODE", "4")
#define MEMORY_LIMITS ENTRY("MEM_PER_TASK", "3") ENTRY("MAX_MEM_PER_NODE", "160")

static void write_case(const char *entries)
{
    static const char *const others[] = {"mach_pes", "build", "run", "mach_specific"};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        write_file(text("case/env_%s.xml", others[i]), "<file/>");
    write_file("case/env_case.xml",
               text("<file>%s" ENTRY("MACH", "kelp") ENTRY("BATCH_SYSTEM", "slurm")
                        ENTRY("MAX_TASKS_PER_NODE", "16") ENTRY("MAX_MPITASKS_PER_NODE", "8")
                            ENTRY("NTASKS", "1") "</file>",
                    entries));
    write_file("case/env_batch.xml",
               "<file>" KELP_GENERIC("")
                   BLOCK("kelp", "slurm", ONLY("--mem=1{{ mem_per_node }}") KELP_QUEUES) "</file>");
    write_file("case/env_workflow.xml", "<file><group id='case.run'>" ENTRY("template", "t")
                                            ENTRY("BATCH_COMMAND_FLAGS", " ") "</group></file>");
}

static const struct case_row {
    const char *name;
    const char *entries;
    const char *directives;
    const char *diagnostics;
} cases[] = {
    {"a case of late 2024",
     CESM_3 MEMORY_LIMITS ENTRY("OVERSUBSCRIBE_GPU", "FALSE") ENTRY("CASE_GIT_REPOSITORY", ""),
     "#SBATCH --mem=13"},
    {"one that fits three formulas", CESM_3 MEMORY_LIMITS ENTRY("RUN_POSTPROCESSING", "FALSE"),
     "#SBATCH --mem=13", "warning/release"},
    {"one of today", CESM_3 MEMORY_LIMITS ENTRY("WATER_TRACERS", ""), "#SBATCH --mem=13"},
    {"one of a fork",
     CESM_3 MEMORY_LIMITS ENTRY("WATER_TRACERS", "") ENTRY("MODEL_VERSION", "release-kelp2.3"),
     "#SBATCH --mem=13", "warning/release"},
    {"one of an untagged commit",
     CESM_3 MEMORY_LIMITS ENTRY("WATER_TRACERS", "") ENTRY("MODEL_VERSION", "926b940"),
     "#SBATCH --mem=13"},
};

static void check_case(const void *data)
{
    const struct case_row *row = data;
    write_case(row->entries);
    assert_resolves((struct resolve_row){
        .site.caseroot = "case", .directives = row->directives, .diagnostics = row->diagnostics});
}

static void a_case_probes_the_cime_that_it_names(void)
{
    char here[4096];
    write_cime(PACKAGE, CIME(6, 1, 93));
    write_case(
        text(CESM_3 MEMORY_LIMITS ENTRY("CIMEROOT", "%s/tree/cime"), getcwd(here, sizeof here)));
    struct resolve_row row = {.site.caseroot = "case", .directives = "#SBATCH --mem=110"};
    assert_resolves(row);
    write_file("tree/.gitmodules", "[submodule \"cime\"]\nurl = kelp/cime\n");
    row.diagnostics = "warning/release";
    assert_resolves(row);
}

static void a_case_that_is_too_old_is_told_so(void)
{
    write_case(CESM);
    assert_int_equal(unlink("case/env_workflow.xml"), 0);
    assert_resolves((struct resolve_row){.site.caseroot = "case",
                                         .status = BATCHCFG_IO,
                                         .diagnostics = "not-a-case",
                                         .says = TEXTS("older than CESM 2.1")});
}

int main(int argc, char **argv)
{
    ADD_ROWS(presets, check_preset);
    ADD_TEST(explain_shows_each_trait_that_differs_with_its_file);
    ADD_TEST(a_form_that_is_not_known_is_untested);
    ADD_TEST(a_cime_before_cesm_2_1_is_untested);
    ADD_ROWS(pins, check_pin);
    ADD_TEST(a_linked_machines_folder_has_the_checkouts_cime);
    ADD_ROWS(betweens, check_between);
    ADD_ROWS(folders, check_folder);
    ADD_TEST(a_guess_warns_only_where_another_would_change_the_answer);
    ADD_TEST(a_port_is_no_guess);
    ADD_TEST(a_lone_file_only_casts_doubt);
    ADD_ROWS(cases, check_case);
    ADD_TEST(a_case_probes_the_cime_that_it_names);
    ADD_TEST(a_case_that_is_too_old_is_told_so);
    return run_added_tests(argc, argv);
}
