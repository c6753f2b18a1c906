/* Lints all the inputs, sets aside what is old or accepted, and reports the rest. */
#include "lint/lint.h"

#include "base/suggest.h"
#include "lint/expectations.h"
#include "lint/history.h"
#include "lint/pass.h"
#include "site/acceptance.h"

static string_list names_in(struct arena *arena, const char *const *array)
{
    string_list given = strings_from(arena, array);
    return strings_split(arena, strings_join(arena, &given, ","), ", ", false);
}

static struct lint_run *start_run(struct arena *arena, struct findings *report,
                                  const batchcfg_lint_options *options)
{
    struct lint_run *run = NEW(arena, struct lint_run);
    *run = (struct lint_run){.report = report,
                             .options = options,
                             .disabled = names_in(arena, options->disable),
                             .variables = names_in(arena, options->variables),
                             .publisher = {.arena = arena, .with_notes = options->notes}};
    string_list rules = rule_names(arena, BY_LINT);
    FOR_EACH (const char *, name, run->disabled) {
        if (rule_table[rule_named(*name)].raisers & BY_LINT_DRIVER)
            add_error(report, NULL, RULE_USAGE, NULL,
                      "%s cannot be disabled: the other rules need a valid file", *name);
        else if (!strings_contain(&rules, *name))
            add_error(report, NULL, RULE_USAGE, suggestion(arena, *name, &rules),
                      "there is no rule '%s' to disable", *name);
    }
    if (findings_reach(report, BATCHCFG_ERROR))
        guard_raise(BATCHCFG_MISUSE);
    return run;
}

/* ---- All the inputs of one version ---- */

/* "" if there is no such file. */
static const char *text_in(const struct lint_run *run, const char *path)
{
    const struct storage *storage = &run->locator.storage;
    if (!path || !storage_has_file(storage, path))
        return "";
    return storage_read(storage, run->report, &(batchcfg_file){.path = path})->text;
}

static bool has_changed(const struct lint_run *run, const char *path)
{
    return !text_equal(text_in(run, path), text_in(run->earlier, path));
}

static void record_stop(const struct lint_pass *pass)
{
    struct lint_run *run = pass->run;
    const char *path = pass->file ? pass->file->path : NULL;
    if (path)
        LIST_PUSH(run->publisher.arena, run->unjudged, path);
    FOR_EACH (struct record, record, run->publisher.records)
        FOR_EACH (batchcfg_diagnostic *, fault, pass->faults.list)
            if (run->earlier && text_equal(record->diagnostic.message, (*fault)->message))
                record->hides_change |= !path || pass->status == BATCHCFG_IO ||
                                        has_changed(run, path) || has_changed(run, (*fault)->file);
}

static void record_pass(const struct lint_pass *pass)
{
    bool rules_ran = pass->status == BATCHCFG_OK;
    struct publisher *publisher = &pass->run->publisher;
    record_faults(publisher, &pass->faults);
    FOR_EACH (const struct document *, target, pass->linter.targets)
        FOR_EACH (const struct source *, source, (*target)->sources)
            if (publisher->baseline && rules_ran && is_reported(pass, (*source)->path))
                baseline_start_file(publisher->baseline, *source);
    struct baseline *baseline = publisher->baseline;
    publisher->baseline = rules_ran ? baseline : NULL; /* it cannot accept a file that is unread */
    record_findings(publisher, &pass->linter.findings);
    publisher->baseline = baseline;
    if (!rules_ran)
        record_stop(pass);
    else
        FOR_EACH (const char *, name, pass->linter.site->machines.keys)
            map_add(publisher->arena, &pass->run->machines, text_copy(publisher->arena, *name));
}

static struct expectation_check expectation_check_of(const struct lint_run *run)
{
    struct findings *broken = NEW(run->publisher.arena, struct findings);
    broken->arena = run->publisher.arena;
    return (struct expectation_check){broken, &run->disabled, run->options->machine};
}

static void say_what_is_inherited(const struct lint_pass *pass, size_t first);

/* A case has no files of expectations beside it, but one can be named. */
static bool check_expectations_of_case(const struct lint_pass *pass)
{
    struct lint_run *run = pass->run;
    expectation_file_list files = {0};
    if (run->options->expect)
        LIST_PUSH(pass->linter.arena, files, (struct expectation_file){run->options->expect, NULL});
    struct expectation_check check = expectation_check_of(run);
    bool all_read = check_expectations(pass->linter.arena, &check, pass->linter.site, &files);
    record_faults(&run->publisher, check.report);
    return all_read;
}

static bool is_for_another_machine(struct lint_run *run, const batchcfg_file *file)
{
    const char *only = run->options->machine;
    location_list locations = only ? locate(&run->locator, file) : (location_list){0};
    FOR_EACH (const struct location, location, locations)
        if (!location->machine || text_equal(location->machine, only))
            return false;
    return only != NULL;
}

/* Says whether everything could be read. */
static bool lint_input(struct lint_run *run, const batchcfg_file *file, const char *caseroot)
{
    if (file && is_for_another_machine(run, file))
        return true;
    size_t first = run->publisher.records.count;
    const struct lint_pass *pass = read_input(run, file, caseroot);
    record_pass(pass);
    if (pass->status != BATCHCFG_OK || !caseroot)
        return pass->status != BATCHCFG_IO;
    say_what_is_inherited(pass, first);
    return check_expectations_of_case(pass);
}

static bool lint_inputs(struct lint_run *run)
{
    const struct lint_inputs *inputs = &run->inputs;
    bool all_read = true;
    FOR_EACH (const batchcfg_file, file, inputs->files)
        all_read &= lint_input(run, file, NULL);
    FOR_EACH (const char *, caseroot, inputs->cases)
        all_read &= lint_input(run, NULL, *caseroot);
    if (inputs->files.count + inputs->cases.count == 0 && run->site_options.overlay_count > 0)
        all_read = lint_input(run, NULL, NULL);
    arena_reset(run->locator.storage.arena);
    struct expectation_check check = expectation_check_of(run);
    all_read &= check_expectations_of_files(&run->locator, &check, &inputs->files,
                                            &run->site_options, run->options->expect);
    record_faults(&run->publisher, check.report);
    return all_read;
}

/* Every site of the run is loaded from this storage. */
static struct lint_run *start_run_on(struct findings *report, const batchcfg_lint_options *options,
                                     struct storage storage)
{
    struct lint_run *run = start_run(storage.arena, report, options);
    run->site_options = (batchcfg_site_options){.srcroot = options->srcroot,
                                                .machines_dir = options->machines_dir,
                                                .no_user_config = true,
                                                .overlays = options->overlays,
                                                .overlay_count = options->overlay_count,
                                                .release = options->release,
                                                .reader = storage.reader,
                                                .context = storage.context};
    run->locator = locator_from(storage.arena, report, &run->site_options);
    return run;
}

/* From here on, what the locator returns lasts only until the next input is read. */
static void use_scratch(struct lint_run *run)
{
    run->locator.storage.arena = arena_child(run->publisher.arena);
}

/* ---- A case and its model ---- */

/* The model is the source or, without one, where the case says that it came from. */
static void say_what_is_inherited(const struct lint_pass *pass, size_t first)
{
    const struct lint_run *run = pass->run;
    const struct batchcfg_site *site = pass->linter.site;
    const struct entry *origin = table_get(&site->stored, VAR(MACHDIR));
    const char *folder = text_or(run->locator.source, origin ? origin->text : NULL);
    struct storage storage = run->locator.storage;
    const record_list *all = &run->publisher.records;
    if (all->count == first)
        return;
    record_list records = {all->items + first, all->count - first, 0};
    if (!folder || !folder_has_file(&storage, folder, BATCH_FILE)) {
        mark_copied(run->publisher.arena, &records);
        return;
    }
    batchcfg_lint_options options = {.machines_dir = folder,
                                     .machine = site->default_machine,
                                     .release = run->options->release,
                                     .notes = true};
    struct findings unwanted = {.arena = storage.arena};
    struct lint_run *model = start_run_on(&unwanted, &options, storage);
    model->inputs = find_inputs(&model->locator, NULL, &unwanted, &(file_list){0}, &options);
    use_scratch(model);
    lint_inputs(model);
    mark_inherited(run->publisher.arena, &records, &model->publisher.records);
}

/* ---- A version and an earlier one ---- */

/* What the earlier version lacks of the options' files is left out of them. */
static struct lint_run *start_earlier_run(struct arena *arena, const batchcfg_lint_options *given)
{
    struct storage storage = {arena, given->since, given->context};
    batchcfg_lint_options *options = arena_copy(arena, given, sizeof *given);
    file_list overlays = {0};
    for (size_t i = 0; i < given->overlay_count; i++)
        if (given->overlays[i].data || storage_has_file(&storage, given->overlays[i].path))
            LIST_PUSH(arena, overlays, given->overlays[i]);
    options->overlays = overlays.items;
    options->overlay_count = overlays.count;
    if (options->srcroot && !checkout_machines(&storage, options->srcroot))
        options->srcroot = NULL;
    struct findings *unwanted = NEW(arena, struct findings);
    unwanted->arena = arena;
    return start_run_on(unwanted, options, storage);
}

/* A change to one file can bring a finding in another, so both versions get each file's site. */
static void widen_inputs(struct lint_run *run)
{
    struct lint_run *earlier = run->earlier;
    struct arena *arena = run->publisher.arena;
    struct arena *scratch = run->locator.storage.arena;
    run->locator.storage.arena = arena;
    location_list locations = {0};
    add_locations(&run->locator, &run->inputs.files, &locations);
    add_locations(&earlier->locator, &run->inputs.deleted, &locations);
    add_files_around(&run->locator, &locations, &run->inputs.files);
    add_files_around(&earlier->locator, &locations, &earlier->inputs.files);
    earlier->inputs.cases = run->inputs.cases;
    run->locator.storage.arena = scratch;
}

static void set_old_findings_aside(struct lint_run *run)
{
    struct lint_run *earlier = run->earlier;
    struct arena *arena = run->publisher.arena;
    if (run->publisher.records.count == 0)
        return;
    lint_inputs(earlier);
    forget_names(&run->publisher.records, &earlier->machines);
    forget_names(&earlier->publisher.records, &run->machines);
    mark_old(arena, &run->publisher.records, &earlier->publisher.records);
    FOR_EACH (const char *, path, earlier->unjudged)
        mark_old_lines(arena, &run->publisher.records, whole_path(&run->publisher, *path),
                       text_in(earlier, *path));
}

/* Lint takes a machines file or a batch file that stands alone, but a model's CIME needs them all.
 */
static void report_lost_files(struct lint_run *run)
{
    const struct storage *storage = &run->locator.storage;
    struct findings lost = {.arena = run->publisher.arena};
    FOR_EACH (const batchcfg_file, file, run->earlier->inputs.files) {
        const char *folder = path_folder(lost.arena, file->path);
        if (words_hold(BATCH_FILE " " MACHINES_FILE " " WORKFLOW_FILE, path_name(file->path)) &&
            !storage_has_file(storage, file->path) &&
            storage_has_file(&run->earlier->locator.storage, file->path) &&
            checkout_of_machines(&run->earlier->locator.storage, folder))
            add_error(&lost, NULL, RULE_SCHEMA, NULL,
                      "%s is gone, and this checkout's CIME needs it", file->path);
    }
    record_faults(&run->publisher, &lost);
}

/* A site that does not load may well have the machine. */
static void require_machine(const struct lint_run *run)
{
    const char *name = run->options->machine;
    if (!name || map_get(&run->machines, name) || run->unjudged.count > 0 ||
        (run->options->skip_unrelated && run->machines.keys.count == 0))
        return;
    add_error(run->report, NULL, RULE_UNKNOWN_MACHINE,
              suggestion(run->publisher.arena, name, &run->machines.keys),
              "these files have no machine '%s'", name);
}

void lint_files(struct arena *arena, struct findings *report, const batchcfg_file *files,
                size_t count, const batchcfg_lint_options *options)
{
    struct storage below = {arena, options->reader, options->context};
    struct lint_run *run = start_run_on(report, options, storage_with_files(&below, files, count));
    struct lint_run *earlier = run->earlier =
        options->since ? start_earlier_run(arena, options) : NULL;
    run->inputs = find_inputs(&run->locator, earlier ? &earlier->locator : NULL, report,
                              &(file_list){(batchcfg_file *)files, count, count}, options);
    if (options->baseline)
        run->publisher.baseline =
            baseline_open(arena, report, options->baseline, options->write_baseline);
    use_scratch(run);
    bool all_read = !options->fix || fix_files(run);
    if (earlier) {
        widen_inputs(run);
        use_scratch(earlier);
    }
    all_read &= lint_inputs(run);
    if (earlier) {
        set_old_findings_aside(run);
        report_lost_files(run);
    }
    size_t old_count = publish(&run->publisher, report);
    if (options->old_count)
        *options->old_count = old_count;
    if (!all_read)
        guard_raise(BATCHCFG_IO);
    require_machine(run);
    if (options->write_baseline)
        baseline_write(run->publisher.baseline);
    if (findings_reach(report, BATCHCFG_WARNING))
        guard_raise(BATCHCFG_INVALID);
}

/* ---- A site that is already loaded ---- */

void lint_loaded_site(struct arena *arena, struct findings *report,
                      const struct batchcfg_site *site, const batchcfg_lint_options *options)
{
    struct lint_run *run = start_run(arena, report, options);
    struct linter linter = {.arena = arena, .scratch = arena_child(arena), .site = site};
    const struct machine *only =
        options->machine ? map_get(&site->machines, options->machine) : NULL;
    if (options->machine && !only)
        site_machine(site, options->machine, report); /* refuses the name */
    findings_copy(report, only ? &only->faults : &site->block_faults);
    FOR_EACH (const char *, name, site->machines.keys) {
        const struct machine *machine = map_get(&site->machines, *name);
        size_t first = report->list.count;
        if (!only && machine->blocks.count == 0) /* its folder could not be read */
            findings_copy(report, &machine->faults);
        for (size_t i = first; i < report->list.count; i++)
            report->list.items[i]->machine = *name;
    }
    check_acceptance(report, site, only);
    run_rules(run, &linter);
    record_findings(&run->publisher, &linter.findings);
    publish(&run->publisher, report);
    expectation_file_list files = expectation_files_of(arena, site);
    check_expectations(arena, &(struct expectation_check){report, &run->disabled, options->machine},
                       site, &files);
    if (findings_reach(report, BATCHCFG_WARNING))
        guard_raise(BATCHCFG_INVALID);
}
