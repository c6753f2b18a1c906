/* Finds the inputs, loads the site of each, runs the rules, and fixes or publishes their findings.
 */
#include "lint/lint.h"

#include "base/guard.h"
#include "base/suggest.h"
#include "lint/comments.h"
#include "lint/expectations.h"
#include "lint/publish.h"
#include "lint/rules/rules.h"
#include "site/acceptance.h"
#include "site/dating.h"
#include "site/expectation.h"
#include "site/locator.h"

#include <stdlib.h>

/* ---- What there is to lint in the files and folders that are named ---- */

struct lint_inputs {
    file_list files;   /* each once; an expectations file gives way to the files that it is about */
    string_list cases; /* their directories */
};

static void add_new(const struct storage *storage, batchcfg_file file, file_list *files)
{
    FOR_EACH (const batchcfg_file, listed, *files)
        if (!listed->data && !file.data && storage_same(storage, listed->path, file.path))
            return;
    LIST_PUSH(storage->arena, *files, file);
}

/* Says whether there are any. */
static bool add_files_under(const struct storage *storage, const char *folder, file_list *files)
{
    string_list paths = usual_files_under(storage, folder);
    FOR_EACH (const char *, path, paths)
        add_new(storage, (batchcfg_file){.path = *path}, files);
    return paths.count > 0;
}

/* A folder may have expectations, and no batch file of its own. */
static bool add_stand_ins(const struct locator *locator, const char *batch, file_list *files)
{
    const struct storage *storage = &locator->storage;
    const char *folder = path_folder(storage->arena, batch);
    return text_equal(path_name(batch), BATCH_FILE) &&
           (add_files_under(storage, folder, files) ||
            add_files_under(storage, locate_folder(locator, folder).top, files));
}

static void add_file(const struct locator *locator, const batchcfg_file *file, file_list *files)
{
    const struct storage *storage = &locator->storage;
    const char *batch = file->path ? expected_batch_path(storage->arena, file->path) : NULL;
    if (!batch || !storage_has_file(storage, file->path))
        add_new(storage, *file, files);
    else if (storage_has_file(storage, batch) || !add_stand_ins(locator, batch, files))
        add_new(storage, (batchcfg_file){.path = batch}, files);
}

static void add_machines_folder(const struct storage *storage, struct findings *findings,
                                const char *folder, file_list *files)
{
    require_machines_folder(storage, findings, folder);
    if (add_files_under(storage, folder, files))
        return;
    add_error(findings, NULL, RULE_IO,
              "name a checkout, a machines folder, a case directory or files",
              "%s holds no config_batch.xml and no config_machines.xml", folder);
    guard_raise(BATCHCFG_IO);
}

/* With no file and no overlay, the source stands for its files. It refuses a folder that holds
 * nothing to lint. */
static struct lint_inputs find_inputs(const struct locator *locator, struct findings *findings,
                                      const batchcfg_file *files, size_t count,
                                      const batchcfg_lint_options *options)
{
    const struct storage *storage = &locator->storage;
    struct lint_inputs inputs = {0};
    for (size_t i = 0; i < count; i++) {
        const char *path = files[i].path;
        if (files[i].data || !storage_has_folder(storage, path))
            add_file(locator, &files[i], &inputs.files);
        else if (folder_has_file(storage, path, "env_case.xml"))
            LIST_PUSH(storage->arena, inputs.cases, path);
        else
            add_machines_folder(storage, findings, text_or(checkout_machines(storage, path), path),
                                &inputs.files);
    }
    if (options->caseroot)
        LIST_PUSH(storage->arena, inputs.cases, options->caseroot);
    if (count + options->overlay_count == 0 && locator->source)
        add_machines_folder(storage, findings, locator->source, &inputs.files);
    return inputs;
}

/* ---- Running the rules ---- */

/* Mending what the parser or the schema refuses lets the rules run, and they may offer more. */
enum { FIX_ROUNDS = 4 };

struct lint_run {
    struct findings *report;
    const batchcfg_lint_options *options;
    string_list disabled;
    string_list variables;
    struct publisher *publisher;
    struct locator *locator;
    batchcfg_site_options site_options; /* what every site that is loaded shares */
    file_list files;                    /* that were named, or found in a folder that was */
};

/* One reading of one file or one case directory or, with neither, of the overlays. */
struct lint_pass {
    const struct lint_run *run;
    const batchcfg_file *file;
    const char *caseroot;
    const struct document *document; /* the file's; NULL if it could not be parsed */
    const struct document *includer; /* of the file, or NULL */
    const struct source *unparsed;   /* and then its text, if that could be read */
    struct findings faults; /* that keep the rules from running, on the file or on a block */
    struct linter linter;
    batchcfg_status status;
    bool edited;
};

static string_list names_in(struct arena *arena, const char *const *array)
{
    string_list given = strings_from(arena, array);
    return strings_split(arena, strings_join(arena, &given, ","), ", ", false);
}

static struct lint_run start_run(struct arena *arena, struct findings *report,
                                 const batchcfg_lint_options *options)
{
    struct lint_run run = {.report = report,
                           .options = options,
                           .disabled = names_in(arena, options->disable),
                           .variables = names_in(arena, options->variables)};
    run.publisher = NEW(arena, struct publisher);
    *run.publisher =
        (struct publisher){.arena = arena, .report = report, .with_notes = options->notes};
    string_list rules = rule_names(arena, BY_LINT);
    FOR_EACH (const char *, name, run.disabled) {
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

static int compare_findings(const void *a, const void *b)
{
    const struct lint_finding *first = *(struct lint_finding *const *)a;
    const struct lint_finding *second = *(struct lint_finding *const *)b;
    int by_file = strcmp(first->place.source->path, second->place.source->path);
    if (by_file != 0 || first->place.offset == second->place.offset)
        return by_file != 0 ? by_file : strcmp(first->message, second->message);
    return first->place.offset < second->place.offset ? -1 : 1;
}

static void drop_disabled(const struct lint_run *run, finding_list *findings)
{
    size_t kept = 0;
    FOR_EACH (struct lint_finding *, finding, *findings)
        if (!strings_contain(&run->disabled, rule_table[(*finding)->rule].name))
            findings->items[kept++] = *finding;
    findings->count = kept;
}

static void run_rules(const struct lint_run *run, struct linter *linter)
{
    FOR_EACH (const char *, name, run->variables)
        map_add(linter->arena, &linter->declared, text_upper(linter->arena, *name));
    comments_declare(linter);
    check_site(linter);
    comments_suppress(linter);
    drop_disabled(run, &linter->findings);
    if (linter->findings.count > 1)
        qsort(linter->findings.items, linter->findings.count, sizeof *linter->findings.items,
              compare_findings);
}

/* An included file is judged as a part of its includer, but only what lies in it is reported. */
static bool is_reported(const struct lint_pass *pass, const char *path)
{
    const struct storage *storage = &pass->run->locator->storage;
    FOR_EACH (const struct document *, target, pass->linter.targets)
        if (document_has_file(storage, *target == pass->includer ? pass->document : *target, path))
            return true;
    return false;
}

/* The faults of the targets' blocks, and what CIME refuses. The rules go on with the other blocks.
 */
static void collect_faults(struct lint_pass *pass)
{
    struct findings faults = {.arena = pass->linter.arena};
    findings_copy(&faults, &pass->linter.site->block_faults);
    if (pass->file)
        check_acceptance_of_file(&faults, pass->linter.site, pass->linter.targets.items[0]);
    FOR_EACH (batchcfg_diagnostic *, fault, faults.list)
        if (!(*fault)->file || is_reported(pass, (*fault)->file))
            LIST_PUSH(pass->linter.arena, pass->faults.list, *fault);
}

static void drop_unreported(struct lint_pass *pass)
{
    finding_list *findings = &pass->linter.findings;
    size_t kept = 0;
    FOR_EACH (struct lint_finding *, finding, *findings)
        if (is_reported(pass, (*finding)->place.source->path))
            findings->items[kept++] = *finding;
    findings->count = kept;
}

/* ---- Loading the site of one input ---- */

static void target_overlays(struct linter *linter)
{
    FOR_EACH (const struct document *, file, linter->site->batch_files)
        FOR_EACH (const struct block *, overlay, linter->site->overlays)
            if (document_holds(*file, (*overlay)->at)) {
                LIST_PUSH(linter->arena, linter->targets, *file);
                break;
            }
}

static void load(struct lint_pass *pass, const struct site_request *request)
{
    struct linter *linter = &pass->linter;
    struct batchcfg_site *site = NEW(linter->arena, struct batchcfg_site);
    site_load(linter->arena, &pass->faults, request, site);
    if (request->document && !request->options.release && !request->options.srcroot)
        doubt_release(&site->release, request->document);
    linter->site = site;
    linter->is_partial = request->is_partial;
    linter->skips_folders = request->only_folder != NULL;
}

/* Loading keeps the faults of a machine's own folder with the machine. They stop the rules, unless
 * they are faults of its blocks, which collect_faults reports. */
static void refuse_folder_faults(struct lint_pass *pass, const char *machine)
{
    const struct machine *owner = machine ? map_get(&pass->linter.site->machines, machine) : NULL;
    if (owner && (owner->blocks.count == 0 ||
                  (pass->document->kind == BATCH_DOCUMENT && !pass->document->first_machine)))
        findings_refuse_faults(&pass->faults, &owner->faults);
}

static void load_site_of_file(struct lint_pass *pass)
{
    struct locator *locator = pass->run->locator;
    const struct location *location = locate(locator, pass->file).items;
    const struct document *target = location_read(locator, &pass->faults, location, pass->file);
    pass->document = target;
    if (location->includer &&
        !storage_same(&locator->storage, location->includer, pass->file->path))
        target = pass->includer = location_read(locator, &pass->faults, location,
                                                &(batchcfg_file){.path = location->includer});
    LIST_PUSH(pass->linter.arena, pass->linter.targets, target);
    struct site_request request =
        location_request(locator, location, pass->run->site_options, target);
    request.document = target;
    /* The catalogue stands in for an absent model, which only an overlay can be blamed for. */
    request.options.no_builtin_machines = request.no_builtin_blocks = !document_is_overlay(target);
    /* The other machines cannot bear on a file in one machine's folder. */
    if (location->machine && request.options.no_user_config)
        request.only_folder = location->machine;
    load(pass, &request);
    refuse_folder_faults(pass, location->machine);
}

/* The targets are the case's own copies of the machine and its blocks. */
static void load_case(struct lint_pass *pass)
{
    struct linter *linter = &pass->linter;
    struct site_request request = {.options = pass->run->site_options};
    request.options.caseroot = pass->caseroot;
    request.options.srcroot = request.options.machines_dir = NULL;
    load(pass, &request);
    linter->targets = lint_documents(linter);
}

static void read_and_check(void *context)
{
    struct lint_pass *pass = context;
    if (pass->file)
        load_site_of_file(pass);
    else if (pass->caseroot)
        load_case(pass);
    else
        load(pass, &(struct site_request){.options = pass->run->site_options});
    target_overlays(&pass->linter);
    collect_faults(pass);
    run_rules(pass->run, &pass->linter);
    if (pass->includer)
        drop_unreported(pass);
}

/* A pasted character may be why the rules could not run. */
static void check_bytes(void *context)
{
    struct lint_pass *pass = context;
    struct linter *linter = &pass->linter;
    const struct storage *storage = &pass->run->locator->storage;
    linter->findings.count = 0;
    if (pass->document) {
        FOR_EACH (const struct source *, source, pass->document->sources)
            check_characters(linter, *source, pass->document);
    } else if (pass->file->data || storage_has_file(storage, pass->file->path)) {
        /* A pipe is not read again, since it is empty by now. */
        pass->unparsed =
            storage_read(storage, &(struct findings){.arena = linter->arena}, pass->file);
        check_characters(linter, pass->unparsed, NULL);
    }
    drop_disabled(pass->run, &linter->findings);
}

/* ---- Fixing ---- */

/* An include can name any file, so one is edited only if the user gave it too. */
static bool was_given(const struct lint_run *run, const struct source *source)
{
    FOR_EACH (const batchcfg_file, file, run->files)
        if (!file->data && files_are_same(file->path, source->path))
            return true;
    return false;
}

static void fix_source(struct lint_pass *pass, const struct source *source)
{
    struct findings *report = pass->run->report;
    if (!was_given(pass->run, source))
        return;
    size_t made = fix_file(pass->linter.arena, report, source, &pass->linter.findings);
    if (made > 0)
        add_note(report, &(struct place){.source = source}, RULE_FIXED, NULL, "made %s",
                 text_count(report->arena, (long)made, "edit"));
    pass->edited |= made > 0;
}

/* The schema refuses default="True", so its edit cannot wait for the rules. */
static void offer_switch_edits(const struct lint_pass *pass, struct linter *linter)
{
    place_list queues = places_named(linter->arena, pass->document->at, "queue");
    FOR_EACH (const struct place *, queue, queues)
        check_queue_switches(linter, *queue);
    drop_disabled(pass->run, &linter->findings);
}

static void fix(void *context)
{
    struct lint_pass *pass = context;
    if (pass->unparsed)
        fix_source(pass, pass->unparsed);
    if (!pass->document)
        return;
    if (pass->status != BATCHCFG_OK || pass->faults.list.count > 0)
        offer_switch_edits(pass, &pass->linter);
    FOR_EACH (const struct source *, source, pass->document->sources)
        fix_source(pass, *source);
    if (pass->includer)
        FOR_EACH (const struct source *, source, pass->includer->sources)
            fix_source(pass, *source);
}

/* ---- All the inputs ---- */

static void publish(const struct lint_pass *pass)
{
    bool rules_ran = pass->status == BATCHCFG_OK;
    struct publisher *publisher = pass->run->publisher;
    publish_faults(publisher, &pass->faults);
    FOR_EACH (const struct document *, target, pass->linter.targets)
        FOR_EACH (const struct source *, source, (*target)->sources)
            if (publisher->baseline && rules_ran && is_reported(pass, (*source)->path))
                baseline_start_file(publisher->baseline, *source);
    struct baseline *baseline = publisher->baseline;
    publisher->baseline = rules_ran ? baseline : NULL; /* it cannot accept a file that is unread */
    publish_findings(publisher, &pass->linter.findings);
    publisher->baseline = baseline;
}

/* A case has no files of expectations beside it, but one can be named. */
static bool check_expectations_of_case(const struct lint_pass *pass)
{
    const struct lint_run *run = pass->run;
    expectation_file_list files = {0};
    if (!pass->caseroot || !run->options->expect)
        return true;
    LIST_PUSH(pass->linter.arena, files, (struct expectation_file){run->options->expect, NULL});
    struct expectation_check check = {.report = run->report, .disabled = &run->disabled};
    return check_expectations(pass->linter.arena, &check, pass->linter.site, &files);
}

static struct lint_pass *read_input(struct arena *arena, const struct lint_run *run,
                                    const batchcfg_file *file, const char *caseroot)
{
    arena_reset(arena);
    struct lint_pass *pass = NEW(arena, struct lint_pass);
    *pass = (struct lint_pass){.run = run,
                               .file = file,
                               .caseroot = caseroot,
                               .faults = {.arena = arena},
                               .linter = {.arena = arena, .scratch = arena_child(arena)}};
    pass->status = guard_run(read_and_check, pass);
    if (pass->status == BATCHCFG_NO_MEMORY)
        guard_raise(pass->status);
    if (pass->status == BATCHCFG_INVALID && file)
        guard_try(check_bytes, pass);
    return pass;
}

/* Says whether everything could be read. */
static bool lint_input(struct arena *arena, const struct lint_run *run, const batchcfg_file *file,
                       const char *caseroot)
{
    const struct lint_pass *pass = read_input(arena, run, file, caseroot);
    publish(pass);
    return pass->status == BATCHCFG_OK ? check_expectations_of_case(pass)
                                       : pass->status != BATCHCFG_IO;
}

/* All files are mended before any is judged, since one file's fault can stop another's rules. Says
 * whether all could be written. */
static bool fix_files(struct arena *arena, const struct lint_run *run)
{
    bool all_written = true;
    bool edited = true;
    for (int round = 0; round < FIX_ROUNDS && edited && all_written; round++) {
        edited = false;
        FOR_EACH (const batchcfg_file, file, run->files) {
            if (file->data || !file_exists(file->path)) /* a pipe can be read only once */
                continue;
            struct lint_pass *pass = read_input(arena, run, file, NULL);
            all_written &= guard_try(fix, pass);
            edited |= pass->edited;
        }
        /* A mended file may turn out to include others. */
        run->locator->inclusions = (struct map){0};
    }
    return all_written;
}

/* Every site is loaded with these, and so sees the files that are in memory. */
static batchcfg_site_options site_options_of(struct arena *arena, const batchcfg_file *files,
                                             size_t count, const batchcfg_lint_options *options)
{
    struct storage storage = storage_with_files(
        &(struct storage){arena, options->reader, options->context}, files, count);
    return (batchcfg_site_options){.srcroot = options->srcroot,
                                   .machines_dir = options->machines_dir,
                                   .no_user_config = true,
                                   .overlays = options->overlays,
                                   .overlay_count = options->overlay_count,
                                   .release = options->release,
                                   .reader = storage.reader,
                                   .context = storage.context};
}

void lint_files(struct arena *arena, struct findings *report, const batchcfg_file *files,
                size_t count, const batchcfg_lint_options *options)
{
    struct lint_run run = start_run(arena, report, options);
    run.site_options = site_options_of(arena, files, count, options);
    struct locator locator = locator_from(arena, report, &run.site_options);
    run.locator = &locator;
    struct lint_inputs inputs = find_inputs(run.locator, report, files, count, options);
    run.files = inputs.files;
    if (options->baseline)
        run.publisher->baseline =
            baseline_open(arena, report, options->baseline, options->write_baseline);
    struct arena *scratch = run.locator->storage.arena = arena_child(arena);
    bool all_read = !options->fix || fix_files(scratch, &run);
    FOR_EACH (const batchcfg_file, file, run.files)
        all_read &= lint_input(scratch, &run, file, NULL);
    FOR_EACH (const char *, caseroot, inputs.cases)
        all_read &= lint_input(scratch, &run, NULL, *caseroot);
    if (run.files.count + inputs.cases.count == 0 && options->overlay_count > 0)
        all_read = lint_input(scratch, &run, NULL, NULL);
    arena_reset(scratch);
    struct expectation_check check = {.report = report, .disabled = &run.disabled};
    all_read &= check_expectations_of_files(run.locator, &check, &run.files, &run.site_options,
                                            options->expect);
    if (!all_read)
        guard_raise(BATCHCFG_IO);
    if (options->write_baseline)
        baseline_write(run.publisher->baseline);
    if (findings_reach(report, BATCHCFG_WARNING))
        guard_raise(BATCHCFG_INVALID);
}

/* ---- A site that is already loaded ---- */

/* Keeps what is in the machine's own blocks and in the generic one that it gets, or in no block. */
static void keep_machine(const struct machine *machine, finding_list *findings)
{
    size_t kept = 0;
    FOR_EACH (struct lint_finding *, finding, *findings) {
        const struct place *block = lint_owner_of((*finding)->at);
        bool bears = !block || text_equal(typed_attribute(block, "MACH"), machine->name);
        FOR_EACH (const struct block *, used, machine->batch->stack)
            bears |= (*used)->at == block;
        if (bears)
            findings->items[kept++] = *finding;
    }
    findings->count = kept;
}

void lint_loaded_site(struct arena *arena, struct findings *report,
                      const struct batchcfg_site *site, const batchcfg_lint_options *options)
{
    struct lint_run run = start_run(arena, report, options);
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
    run_rules(&run, &linter);
    if (only)
        keep_machine(only, &linter.findings);
    publish_findings(run.publisher, &linter.findings);
    expectation_file_list files = expectation_files_of(arena, site);
    check_expectations(arena, &(struct expectation_check){report, &run.disabled, options->machine},
                       site, &files);
    if (findings_reach(report, BATCHCFG_WARNING))
        guard_raise(BATCHCFG_INVALID);
}
