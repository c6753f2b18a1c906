#include "calls.h"

#include <string.h>

/* Two blocks for the site's machine. They are plain, because a diff allocates a great deal. */
#define BLOCK(selectors)                                                                           \
    "<batch_system MACH='tiny' type='slurm'>"                                                      \
    "  <directives " selectors "><directive>--exclusive</directive></directives>"                  \
    "  <queues><queue default='true' walltimemax='01:00:00'>debug</queue></queues>"                \
    "</batch_system>"
static const char old_block[] = BLOCK("");
static const char new_block[] = BLOCK("compiler='intel'");

static const char overlay[] =
    "<batch_system MACH='tiny' type='slurm'>"
    "  <directives compiler='gnu'><directive>--nodes=5</directive></directives>"
    "  <queues><queue walltimemax='02:00:00'>debug</queue><queue>long</queue></queues>"
    "</batch_system>";

static const char invalid[] = "<batch_system type='slurm' MAHC='tiny'><qeues/></batch_system>";

/* A snippet is run, and the steps are kept, so that those paths are covered too. */
static const batchcfg_job_options job_options = {
    .struct_size = sizeof job_options, .allow_shell = true, .explain = true};

batchcfg_file text_file(const char *text)
{
    return (batchcfg_file){"memory/config_batch.xml", text, strlen(text)};
}

static batchcfg_status load_with(const char *extra, batchcfg_diagnostics *diagnostics,
                                 batchcfg_site **site)
{
    batchcfg_file file = text_file(extra ? extra : "");
    batchcfg_site_options options = BATCHCFG_SITE_OPTIONS_INIT;
    options.machines_dir = SITE_FOLDER;
    options.no_user_config = true;
    options.files = &file;
    options.file_count = extra != NULL;
    return batchcfg_site_load(&options, diagnostics, site);
}

static batchcfg_status load_expecting(batchcfg_site **site)
{
    batchcfg_site_options options = BATCHCFG_SITE_OPTIONS_INIT;
    options.machines_dir = SITE_FOLDER "/expecting";
    options.environment = (const char *[]){"PATH=" SITE_FOLDER, NULL};
    options.no_user_config = true;
    return batchcfg_site_load(&options, NULL, site);
}

static batchcfg_status load_checkout(batchcfg_diagnostics *diagnostics, batchcfg_site **site)
{
    batchcfg_site_options options = BATCHCFG_SITE_OPTIONS_INIT;
    options.srcroot = CHECKOUT;
    options.no_user_config = true;
    return batchcfg_site_load(&options, diagnostics, site);
}

static batchcfg_status make_case(const char *machine, const char *compiler, batchcfg_case **values)
{
    const batchcfg_value settings[] = {
        {"MACH", machine}, {"COMPILER", compiler}, {"COMPSET", "F2010"}, {"NTASKS", "16"},
        {"CASE", "a b"},   {"PROJECT", "p1"},      {"DOUT_S", "TRUE"},
    };
    *values = batchcfg_case_new();
    batchcfg_status status = *values ? BATCHCFG_OK : BATCHCFG_NO_MEMORY;
    for (size_t i = 0; i < sizeof settings / sizeof *settings && status == BATCHCFG_OK; i++)
        status = batchcfg_case_set(*values, settings[i].name, settings[i].value);
    return status;
}

int inputs_set_up(void **state)
{
    static struct inputs inputs;
    batchcfg_site_options catalogue = BATCHCFG_SITE_OPTIONS_INIT;
    catalogue.no_user_config = true;
    inputs.column_values = batchcfg_case_new();
    *state = &inputs;
    return load_with(NULL, NULL, &inputs.site) || load_with(old_block, NULL, &inputs.old_site) ||
           load_with(new_block, NULL, &inputs.new_site) ||
           batchcfg_site_load(&catalogue, NULL, &inputs.catalogue) ||
           load_checkout(NULL, &inputs.checkout) || load_expecting(&inputs.expecting) ||
           batchcfg_case_set(inputs.column_values, "COMPSET", "Column") ||
           batchcfg_case_set(inputs.column_values, "RES", "c4_c4") ||
           make_case("tiny", "gnu", &inputs.values) ||
           make_case("pm-gpu", "gnugpu", &inputs.gpu_values);
}

int inputs_tear_down(void **state)
{
    struct inputs *inputs = *state;
    batchcfg_site_free(inputs->site);
    batchcfg_site_free(inputs->old_site);
    batchcfg_site_free(inputs->new_site);
    batchcfg_site_free(inputs->catalogue);
    batchcfg_site_free(inputs->checkout);
    batchcfg_site_free(inputs->expecting);
    batchcfg_case_free(inputs->values);
    batchcfg_case_free(inputs->column_values);
    batchcfg_case_free(inputs->gpu_values);
    return 0;
}

static batchcfg_status load(const struct inputs *inputs, batchcfg_diagnostics *diagnostics)
{
    (void)inputs;
    batchcfg_site *site;
    batchcfg_status status = load_with(new_block, diagnostics, &site);
    batchcfg_site_free(site);
    return status;
}

static batchcfg_status load_with_each_option(const struct inputs *inputs,
                                             batchcfg_diagnostics *diagnostics)
{
    batchcfg_file file = text_file(overlay);
    batchcfg_site_options options = BATCHCFG_SITE_OPTIONS_INIT;
    options.machines_dir = SITE_FOLDER;
    options.overlays = &file;
    options.overlay_count = 1;
    options.release = "cesm-2.1";
    options.environment = (const char *[]){"USER=someone", NULL};
    options.home = SITE_FOLDER;
    options.host_name = "tiny1";
    batchcfg_site *site;
    batchcfg_plan *plan = NULL;
    batchcfg_status status = batchcfg_site_load(&options, diagnostics, &site);
    status = status ? status : batchcfg_resolve(site, inputs->values, &job_options, NULL, &plan);
    batchcfg_site_free(site); /* which the plan outlives */
    batchcfg_plan_free(plan);
    return status;
}

static batchcfg_status validate_invalid(const struct inputs *inputs,
                                        batchcfg_diagnostics *diagnostics)
{
    (void)inputs;
    batchcfg_file file = text_file(invalid);
    return batchcfg_validate(&file, diagnostics);
}

static batchcfg_status validate_malformed(const struct inputs *inputs,
                                          batchcfg_diagnostics *diagnostics)
{
    (void)inputs;
    batchcfg_file file = text_file("<config_batch><batch_system></config_batch>");
    return batchcfg_validate(&file, diagnostics);
}

static batchcfg_status set_values(const struct inputs *inputs, batchcfg_diagnostics *diagnostics)
{
    (void)inputs, (void)diagnostics;
    batchcfg_case *values;
    batchcfg_status status = make_case("tiny", "gnu", &values);
    batchcfg_case_free(values);
    return status;
}

/* The list is emptied half way, so that it is also filled after that. */
static batchcfg_status format_a_refusal(const struct inputs *inputs,
                                        batchcfg_diagnostics *diagnostics)
{
    (void)inputs;
    batchcfg_case *values = batchcfg_case_new();
    batchcfg_status status = values ? BATCHCFG_MISUSE : BATCHCFG_NO_MEMORY;
    for (int round = 0; round < 2 && status == BATCHCFG_MISUSE; round++) {
        batchcfg_diagnostics_clear(diagnostics);
        status = batchcfg_case_assign(values, "no name", "1", diagnostics);
    }
    char text[128];
    batchcfg_diagnostic_format(batchcfg_diagnostics_get(diagnostics, 0), NULL, text, sizeof text);
    batchcfg_case_free(values);
    return status == BATCHCFG_MISUSE && !strstr(text, "'no name'") ? BATCHCFG_INVALID : status;
}

static batchcfg_status list(const struct inputs *inputs, batchcfg_diagnostics *diagnostics)
{
    batchcfg_table *table;
    batchcfg_status status =
        batchcfg_list(inputs->site, BATCHCFG_QUEUES, NULL, diagnostics, &table);
    batchcfg_table_free(table);
    return status;
}

static batchcfg_status resolve(const struct inputs *inputs, batchcfg_diagnostics *diagnostics)
{
    batchcfg_plan *plan;
    batchcfg_status status =
        batchcfg_resolve(inputs->site, inputs->values, &job_options, diagnostics, &plan);
    batchcfg_plan_free(plan);
    return status;
}

static batchcfg_status resolve_with_edits(const struct inputs *inputs,
                                          batchcfg_diagnostics *diagnostics)
{
    static const char *const names[] = {"RUNDIR", "num_nodes", "RUNDIR", "NO_SUCH_THING"};
    batchcfg_job_options options = BATCHCFG_JOB_OPTIONS_INIT;
    options.directives = (const char *[]){"--reservation=blue", "-N 5", NULL};
    options.drops = (const char *[]){"--exclusive", NULL};
    batchcfg_plan *plan;
    const char *value;
    batchcfg_status status =
        batchcfg_resolve(inputs->old_site, inputs->values, &options, diagnostics, &plan);
    for (size_t i = 0; i < sizeof names / sizeof *names && status == BATCHCFG_OK; i++)
        status = batchcfg_plan_variable(plan, names[i], diagnostics, &value);
    batchcfg_plan_free(plan);
    return status;
}

/* The snippet is not allowed, so the directives are missing. */
static batchcfg_status resolve_in_part(const struct inputs *inputs,
                                       batchcfg_diagnostics *diagnostics)
{
    batchcfg_job_options options = BATCHCFG_JOB_OPTIONS_INIT;
    options.partial_plan = true;
    batchcfg_plan *plan;
    batchcfg_status status =
        batchcfg_resolve(inputs->site, inputs->values, &options, diagnostics, &plan);
    batchcfg_plan_free(plan);
    return status;
}

/* The site is fresh, so that each of the checkout's files is read during the call. */
static batchcfg_status list_layouts(const struct inputs *inputs, batchcfg_diagnostics *diagnostics)
{
    batchcfg_site *site;
    batchcfg_table *table = NULL;
    batchcfg_status status = load_checkout(diagnostics, &site);
    if (status == BATCHCFG_OK)
        status = batchcfg_list_for_case(site, BATCHCFG_LAYOUTS, inputs->column_values, NULL,
                                        diagnostics, &table);
    batchcfg_table_free(table);
    batchcfg_site_free(site);
    return status;
}

static batchcfg_status list_grids(const struct inputs *inputs, batchcfg_diagnostics *diagnostics)
{
    batchcfg_table *table;
    batchcfg_status status = batchcfg_list_for_case(
        inputs->checkout, BATCHCFG_GRIDS, inputs->column_values, NULL, diagnostics, &table);
    batchcfg_table_free(table);
    return status;
}

static batchcfg_status resolve_unknown_machine(const struct inputs *inputs,
                                               batchcfg_diagnostics *diagnostics)
{
    batchcfg_plan *plan;
    batchcfg_status status =
        batchcfg_resolve(inputs->site, inputs->gpu_values, NULL, diagnostics, &plan);
    batchcfg_plan_free(plan);
    return status;
}

static batchcfg_status launch(const struct inputs *inputs, batchcfg_diagnostics *diagnostics)
{
    batchcfg_launcher *launcher;
    batchcfg_status status =
        batchcfg_launch(inputs->catalogue, inputs->gpu_values, NULL, diagnostics, &launcher);
    batchcfg_launcher_free(launcher);
    return status;
}

static batchcfg_status preview(const struct inputs *inputs, batchcfg_diagnostics *diagnostics)
{
    batchcfg_preview *result;
    batchcfg_status status =
        batchcfg_preview_case(inputs->site, inputs->values, &job_options, diagnostics, &result);
    batchcfg_preview_free(result);
    return status;
}

static batchcfg_status render(const struct inputs *inputs, batchcfg_diagnostics *diagnostics)
{
    batchcfg_script *script;
    batchcfg_status status = batchcfg_script_render(inputs->site, inputs->values, &job_options,
                                                    NULL, diagnostics, &script);
    batchcfg_script_free(script);
    return status;
}

static batchcfg_status submit_dry_run(const struct inputs *inputs,
                                      batchcfg_diagnostics *diagnostics)
{
    batchcfg_submit_options options = BATCHCFG_SUBMIT_OPTIONS_INIT;
    options.dry_run = true;
    options.mail_user = "someone@example.org";
    options.mail_types = "begin,fail";
    batchcfg_submission *submission;
    batchcfg_status status = batchcfg_submit(inputs->catalogue, inputs->gpu_values, NULL, &options,
                                             diagnostics, &submission);
    batchcfg_submission_free(submission);
    return status;
}

static batchcfg_status lint(const struct inputs *inputs, batchcfg_diagnostics *diagnostics)
{
    (void)inputs;
    batchcfg_lint_options options = BATCHCFG_LINT_OPTIONS_INIT;
    options.notes = true;
    batchcfg_file file = {.path = SITE_FOLDER "/config_batch.xml"};
    return batchcfg_lint(&file, 1, &options, diagnostics);
}

static batchcfg_entry read_one_file(void *context, const char *path, batchcfg_content *content)
{
    static const char file[] = "<batch_system MACH='extra' type='slurm'/>";
    (void)context;
    if (!strstr(path, "/extra.xml"))
        return BATCHCFG_ON_DISK;
    batchcfg_content_add(content, file, sizeof file - 1);
    return BATCHCFG_FILE;
}

static batchcfg_status locate_and_load(const struct inputs *inputs,
                                       batchcfg_diagnostics *diagnostics)
{
    (void)inputs;
    batchcfg_site_options options = BATCHCFG_SITE_OPTIONS_INIT;
    options.reader = read_one_file;
    batchcfg_location *location;
    batchcfg_site *site = NULL;
    batchcfg_status status =
        batchcfg_locate(SITE_FOLDER "/extra.xml", &options, diagnostics, &location);
    options.location = location;
    if (status == BATCHCFG_OK)
        status = batchcfg_site_load(&options, diagnostics, &site);
    batchcfg_site_free(site);
    batchcfg_location_free(location);
    return status;
}

/* One expectation holds, and the other does not. */
static batchcfg_status lint_expectations(const struct inputs *inputs,
                                         batchcfg_diagnostics *diagnostics)
{
    return batchcfg_lint_site(inputs->expecting, NULL, diagnostics);
}

static batchcfg_status diff(const struct inputs *inputs, batchcfg_diagnostics *diagnostics)
{
    batchcfg_difference *difference;
    batchcfg_status status =
        batchcfg_diff(inputs->old_site, inputs->new_site, diagnostics, &difference);
    batchcfg_difference_free(difference);
    return status;
}

static batchcfg_status diff_suite(const struct inputs *inputs, batchcfg_diagnostics *diagnostics)
{
    batchcfg_case *suite = batchcfg_case_new();
    batchcfg_difference *difference = NULL;
    batchcfg_status status =
        suite ? batchcfg_case_set(suite, "SUITE", "quick") : BATCHCFG_NO_MEMORY;
    if (status == BATCHCFG_OK)
        status = batchcfg_diff_suite(inputs->checkout, inputs->checkout, suite, diagnostics,
                                     &difference);
    batchcfg_difference_free(difference);
    batchcfg_case_free(suite);
    return status;
}

static batchcfg_status survey(const struct inputs *inputs, batchcfg_diagnostics *diagnostics)
{
    batchcfg_survey *survey;
    batchcfg_status status = batchcfg_survey_machine(inputs->site, "tiny", diagnostics, &survey);
    batchcfg_survey_free(survey);
    return status;
}

static batchcfg_status init_without_slurm(const struct inputs *inputs,
                                          batchcfg_diagnostics *diagnostics)
{
    batchcfg_init_options options = BATCHCFG_INIT_OPTIONS_INIT;
    options.machine = "pipit";
    batchcfg_port *port;
    batchcfg_status status = batchcfg_init(inputs->expecting, &options, diagnostics, &port);
    batchcfg_port_free(port);
    return status;
}

static batchcfg_status verify_without_slurm(const struct inputs *inputs,
                                            batchcfg_diagnostics *diagnostics)
{
    batchcfg_verification *verification;
    batchcfg_status status =
        batchcfg_verify(inputs->expecting, inputs->values, NULL, NULL, diagnostics, &verification);
    batchcfg_verification_free(verification);
    return status;
}

#define CALL(function, status)                                                                     \
    {                                                                                              \
#function, function, status                                                                \
    }

const struct call calls[] = {
    CALL(load, BATCHCFG_OK),
    CALL(load_with_each_option, BATCHCFG_OK),
    CALL(validate_invalid, BATCHCFG_INVALID),
    CALL(validate_malformed, BATCHCFG_INVALID),
    CALL(set_values, BATCHCFG_OK),
    CALL(format_a_refusal, BATCHCFG_MISUSE),
    CALL(list, BATCHCFG_OK),
    CALL(list_layouts, BATCHCFG_OK),
    CALL(list_grids, BATCHCFG_OK),
    CALL(resolve, BATCHCFG_OK),
    CALL(resolve_with_edits, BATCHCFG_OK),
    CALL(resolve_in_part, BATCHCFG_INVALID),
    CALL(resolve_unknown_machine, BATCHCFG_INVALID),
    CALL(launch, BATCHCFG_OK),
    CALL(preview, BATCHCFG_OK),
    CALL(render, BATCHCFG_OK),
    CALL(submit_dry_run, BATCHCFG_OK),
    CALL(lint, BATCHCFG_INVALID),
    CALL(locate_and_load, BATCHCFG_OK),
    CALL(lint_expectations, BATCHCFG_INVALID),
    CALL(diff, BATCHCFG_OK),
    CALL(diff_suite, BATCHCFG_OK),
    CALL(survey, BATCHCFG_OK),
    CALL(init_without_slurm, BATCHCFG_IO),
    CALL(verify_without_slurm, BATCHCFG_IO),
};

const size_t call_count = sizeof calls / sizeof *calls;

batchcfg_status call_make(const struct call *call, const struct inputs *inputs)
{
    batchcfg_diagnostics *diagnostics = batchcfg_diagnostics_new();
    batchcfg_status status = diagnostics ? call->make(inputs, diagnostics) : BATCHCFG_NO_MEMORY;
    batchcfg_diagnostics_free(diagnostics);
    return status;
}
