/* A case directory, the one in tests/fixtures/case. */
#include "harness/harness.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define FIXTURE SOURCE_ROOT "/tests/fixtures/case"
#define TIDE .site.caseroot = FIXTURE
#define STORED "--time|00:45:00|-p|small|--account|ocean|--nice=5"

static const struct resolve_row plans[] = {
    {"the layout spans the components", TIDE, .tasks = 24, .threads = 2, .nodes = 3,
     .directives = "#SBATCH --job-name=run.tide\n#SBATCH --nodes=3"},
    {"the primary job keeps what is stored", TIDE, .arguments = STORED},
    {"so does a later one", TIDE, .options.job = "case.st_archive", .walltime = "00:10:00",
     .nodes = 1},
    {"a new size chooses the queue afresh", TIDE, .values = "NTASKS=4096", .nodes = 514,
     .queue = "large", .walltime = "12:00:00"},
    {"one component can be changed", TIDE, .values = "NTASKS_OCN=16 PSTRID_OCN=2", .tasks = 47},
    {"it outranks the environment", TIDE, .environment = "PROJECT=exported", .arguments = STORED},
    {"the caller's values outrank it", TIDE, .environment = "PROJECT=exported",
     .values = "PROJECT=land USER_REQUESTED_WALLTIME=00:05:00",
     .arguments = "--time|00:05:00|-p|small|--account|land|--nice=5"},
    {"it knows only its own machine", TIDE, .values = "MACH=pm-gpu",
     REFUSED("unknown-machine", "kelp only")},
};

static const char *const files[] = {"env_batch.xml",    "env_build.xml",         "env_case.xml",
                                    "env_mach_pes.xml", "env_mach_specific.xml", "env_run.xml",
                                    "env_workflow.xml"};

static void copy_the_case(void)
{
    for (size_t i = 0; i < COUNT_OF(files); i++)
        write_file(text("tide/%s", files[i]), read_file(text(FIXTURE "/%s", files[i]), NULL));
}

static void check_missing_file(const void *row)
{
    const char *name = *(const char *const *)row;
    copy_the_case();
    assert_int_equal(remove(text("tide/%s", name)), 0);
    assert_resolves((struct resolve_row){.site.caseroot = "tide",
                                         .status = BATCHCFG_IO,
                                         .diagnostics = "not-a-case",
                                         .says = TEXTS(name)});
}

static void a_bad_stored_number_has_its_line(void)
{
    copy_the_case();
    const char *path = "tide/env_mach_pes.xml";
    write_file(path, replaced(read_file(path, NULL), ">4<", ">four<"));
    assert_resolves((struct resolve_row){
        .site.caseroot = "tide", REFUSED("bad-number:9", "env_mach_pes.xml:", "NTASKS_CPL")});
}

/* The first `old` in one of the case's files becomes `replacement`. */
static void edit(const char *file, const char *old, const char *replacement)
{
    const char *path = text("tide/%s", file);
    write_file(path, replaced(read_file(path, NULL), old, replacement));
}

static void add_entry(const char *file, const char *id, const char *value)
{
    edit(file, "<entry ", text("<entry id='%s' value='%s'/><entry ", id, value));
}

#define COPY .site.caseroot = "tide"
#define ARCHIVE .options.job = "case.st_archive"

static void a_job_borrows_a_value_of_another(void)
{
    copy_the_case();
    edit("env_workflow.xml", "00:10:00", "$case.run::JOB_WALLCLOCK_TIME");
    assert_resolves((struct resolve_row){COPY, ARCHIVE, .walltime = "00:45:00"});
    assert_resolves((struct resolve_row){COPY, ARCHIVE, .walltime = "00:05:00",
                                         .values = "USER_REQUESTED_WALLTIME=00:05:00"});
    edit("env_workflow.xml", "\" --time $JOB_WALLCLOCK_TIME -p $JOB_QUEUE\"",
         "'${case.run::BATCH_COMMAND_FLAGS} -H'");
    assert_resolves((struct resolve_row){COPY, ARCHIVE, .arguments = STORED "|-H"});
}

static void borrowing_in_a_circle_is_refused(void)
{
    copy_the_case();
    edit("env_workflow.xml", "00:10:00", "$case.run::JOB_WALLCLOCK_TIME");
    edit("env_workflow.xml", "00:45:00", "$case.st_archive::JOB_WALLCLOCK_TIME");
    assert_resolves((struct resolve_row){COPY, REFUSED("circular-value", "in a circle")});
}

static void postprocessing_can_size_a_job(void)
{
    copy_the_case();
    edit("env_workflow.xml", "\"task_count\" value=\"1\"", "'task_count' value='$PLOT_TASKS'");
    assert_resolves(
        (struct resolve_row){COPY, ARCHIVE, .nodes = 1, .diagnostics = "warning/missing-variable"});
    write_file("tide/env_postprocessing.xml", "<file><entry id='PLOT_TASKS' value='3'/></file>");
    assert_resolves((struct resolve_row){COPY, ARCHIVE, .tasks = 3, .nodes = 3});
}

static void asynchronous_io_takes_more_tasks(void)
{
    copy_the_case();
    add_entry("env_run.xml", "PIO_ASYNCIO_NTASKS", "2");
    add_entry("env_run.xml", "PIO_ASYNCIO_STRIDE", "8");
    assert_resolves((struct resolve_row){COPY, .values = "COMP_INTERFACE=nuopc", .tasks = 24});
    add_entry("env_run.xml", "PIO_ASYNC_INTERFACE_ATM", "TRUE");
    assert_resolves(
        (struct resolve_row){COPY, .values = "COMP_INTERFACE=nuopc", .tasks = 26, .nodes = 4});
}

/* How many jobs a dry run has. */
static size_t submit_with(const char *values, batchcfg_status status)
{
    batchcfg_submit_options options = BATCHCFG_SUBMIT_OPTIONS_INIT;
    batchcfg_submission *submission;
    options.dry_run = true;
    forget_diagnostics();
    assert_status(batchcfg_submit(load_site((batchcfg_site_options){.caseroot = "tide"}),
                                  case_of(values), NULL, &options, diagnostics, &submission),
                  status);
    size_t count = submission ? submission->job_count : 0;
    batchcfg_submission_free(submission);
    return count;
}

static size_t jobs_submitted(void)
{
    return submit_with("BUILD_COMPLETE=FALSE", BATCHCFG_OK);
}

static void a_submission_cannot_change_what_cime_reads(void)
{
    copy_the_case();
    add_entry("env_run.xml", "RUNDIR", "/run");
    add_entry("env_run.xml", "NINST_ATM", "1");
    submit_with("RUNDIR=/run NINST=1", BATCHCFG_OK);
    assert_null(strstr(diagnostics_text(), "xmlchange"));
    submit_with("RUNDIR=/elsewhere", BATCHCFG_OK);
    assert_among_diagnostics("warning/unknown-variable");
    submit_with("NINST=2", BATCHCFG_INVALID);
    assert_holds(diagnostics_text(), TEXTS("./xmlchange NINST=2"));
}

static void an_external_workflow_submits_one_job_unasked(void)
{
    copy_the_case();
    add_entry("env_run.xml", "TEST", "TRUE");
    assert_int_equal(jobs_submitted(), 2);
    assert_among_diagnostics("warning/prereq");
    add_entry("env_run.xml", "EXTERNAL_WORKFLOW", "TRUE");
    assert_int_equal(jobs_submitted(), 1);
    assert_null(strstr(diagnostics_text(), "[prereq]"));
}

static const char *explanation(const char *diagnosed)
{
    const batchcfg_plan *plan = assert_resolves(
        (struct resolve_row){COPY, .options.explain = true, .diagnostics = diagnosed});
    const char *all = "";
    for (size_t i = 0; i < plan->step_count; i++)
        all = text("%s%s %s\n", all, plan->steps[i]->verdict, plan->steps[i]->text);
    return all;
}

static void explain_chooses_the_stored_queue_again(void)
{
    copy_the_case();
    assert_holds(explanation(NULL),
                 TEXTS("taken small: it is stored in the case directory", "would choose it again",
                       "\n large: a job of 3 nodes is under nodemin 5",
                       "would now choose 01:00:00, from the queue's walltimemax"));
    edit("env_workflow.xml", "\"small\"", "'large'");
    assert_holds(
        explanation("stale-queue"),
        TEXTS("taken large: it is stored in the case directory", "would now choose small"));
}

static void a_format_that_dropped_the_users_hours_is_a_warning(void)
{
    copy_the_case();
    edit("env_batch.xml", "%H:%M:%S", "%Mm");
    edit("env_workflow.xml", "00:45:00", "45m");
    assert_resolves((struct resolve_row){COPY, .walltime = "45m"});
    add_entry("env_workflow.xml", "USER_REQUESTED_WALLTIME", "02:45:00");
    assert_resolves((struct resolve_row){COPY, .walltime = "45m", .diagnostics = "walltime-format",
                                         .says = TEXTS("02:45:00 becomes '45m'")});
}

static const char *release_of_case(const char *diagnosed)
{
    return assert_resolves((struct resolve_row){COPY, .diagnostics = diagnosed})->release;
}

static void its_variables_tell_the_release(void)
{
    copy_the_case();
    assert_string_equal(release_of_case(NULL), "current");
    edit("env_case.xml", "CMAKE_BACKEND", "OCN2GLC_FMAPNAME");
    assert_string_equal(release_of_case(NULL), "e3sm-3.0.0");
    add_entry("env_run.xml", "FLDS_POLAR", "FALSE");
    assert_string_equal(release_of_case(NULL), "e3sm-3.0");
    edit("env_workflow.xml",
         " --time $JOB_WALLCLOCK_TIME -p $JOB_QUEUE --account $PROJECT --nice=5", "");
    edit("env_run.xml", "FLDS_POLAR", "SMP_PRESENT");
    assert_string_equal(release_of_case(NULL), "e3sm-2.0");
    add_entry("env_run.xml", "EXCL_STRIDE_CPL", "0");
    assert_string_equal(release_of_case(NULL), "e3sm-2.1");
    edit("env_case.xml", "e3sm", "cesm");
    assert_string_equal(release_of_case(NULL), "cesm-2.2");
    edit("env_case.xml", "NONLOCAL", "OTHER");
    assert_string_equal(release_of_case(NULL), "cesm-2.1");

    const char *workflow = read_file("tide/env_workflow.xml", NULL);
    edit("env_batch.xml", "</file>", strstr(workflow, "<group"));
    assert_int_equal(remove("tide/env_workflow.xml"), 0);
    assert_string_equal(release_of_case(NULL), "cesm-2.1.0");
    assert_resolves((struct resolve_row){COPY, ARCHIVE, .walltime = "00:10:00",
                                         .diagnostics = "release-trap",
                                         .says = TEXTS("primary job's walltime")});
    add_entry("env_case.xml", "MODEL_VERSION", "release-cesm2.0.1");
    assert_string_equal(release_of_case("warning/release"), "cesm-2.1.0");
}

static void the_case_around_is_used_only_on_request(void)
{
    copy_the_case();
    write_file("tide/LockedFiles/env_case.xml", read_file("tide/env_case.xml", NULL));
    assert_int_equal(chdir("tide/LockedFiles"), 0);
    assert_resolves(
        (struct resolve_row){.site.find_case = true, .catalogue = true, .machine = "kelp"});
    assert_resolves((struct resolve_row){
        .catalogue = true, .machine = "pm-gpu", .values = "PROJECT=p COMPSET=F2010"});
    assert_null(strstr(diagnostics_text(), "[unused-source]"));
    assert_int_equal(chdir("../.."), 0);
    assert_resolves((struct resolve_row){.site = {.find_case = true, .note_catalogue = true},
                                         .catalogue = true,
                                         .values = "MACH=pm-cpu PROJECT=p",
                                         .says = TEXTS("built-in catalogue")});
}

int main(int argc, char **argv)
{
    ADD_ROWS(plans, check_resolve);
    ADD_ROWS(files, check_missing_file);
    ADD_TEST(a_bad_stored_number_has_its_line);
    ADD_TEST(a_job_borrows_a_value_of_another);
    ADD_TEST(borrowing_in_a_circle_is_refused);
    ADD_TEST(postprocessing_can_size_a_job);
    ADD_TEST(asynchronous_io_takes_more_tasks);
    ADD_TEST(a_submission_cannot_change_what_cime_reads);
    ADD_TEST(an_external_workflow_submits_one_job_unasked);
    ADD_TEST(explain_chooses_the_stored_queue_again);
    ADD_TEST(a_format_that_dropped_the_users_hours_is_a_warning);
    ADD_TEST(its_variables_tell_the_release);
    ADD_TEST(the_case_around_is_used_only_on_request);
    return run_added_tests(argc, argv);
}
