/* Reads each file as a site would, checks its patterns and expressions, and asks about CIME. */
#include "site/validate.h"

#include "base/expression.h"
#include "site/acceptance.h"
#include "site/expectation.h"
#include "site/locator.h"
#include "site/markup.h"
#include "site/read_batch.h"
#include "site/read_machines.h"

/* ---- A file by itself ---- */

static void check_pattern(struct findings *findings, const struct pattern *pattern,
                          struct place place)
{
    if (pattern && pattern->error)
        add_error(findings, &place, RULE_BAD_PATTERN, pattern_help(pattern), "%s",
                  pattern_fault(findings->arena, pattern));
}

static void check_scope(struct findings *findings, const struct scope *scope)
{
    FOR_EACH (struct selector, selector, scope->selectors)
        check_pattern(findings, selector->pattern, attribute_place(scope->at, selector->name));
    if (scope->when && !expression_is_valid(findings->arena, scope->when))
        add_error(findings, scope->at, RULE_EXPRESSION, NULL, "when=\"%s\" is not an expression",
                  scope->when);
}

static void check_clauses(struct findings *findings, const clause_list *clauses)
{
    FOR_EACH (struct clause, clause, *clauses)
        check_scope(findings, &clause->scope);
}

static void check_block(struct findings *findings, const struct block *block)
{
    FOR_EACH (const struct group *, group, block->groups)
        check_scope(findings, &(*group)->scope);
    const struct entry *jobid = &block->settings[JOBID_PATTERN];
    if (jobid->text)
        check_pattern(findings, pattern_compile(findings->arena, jobid->text, PATTERN_SEARCH),
                      *jobid->at);
}

static void check_machine(struct findings *findings, const struct machine *machine)
{
    variable_list defaulted = table_variables(findings->arena, &machine->defaults);
    FOR_EACH (const struct variable *, variable, defaulted)
        check_clauses(findings, table_get(&machine->defaults, *variable));
    check_clauses(findings, &machine->checks);
    FOR_EACH (struct launcher, launcher, machine->launchers) {
        check_scope(findings, &launcher->scope);
        check_clauses(findings, &launcher->arguments);
        check_clauses(findings, &launcher->checks);
    }
    FOR_EACH (struct environment_group, group, machine->environment) {
        check_scope(findings, &group->scope);
        check_clauses(findings, &group->settings);
    }
}

static void check_site_read(struct findings *findings, const struct batchcfg_site *site)
{
    findings_copy(findings, &site->block_faults);
    FOR_EACH (const struct block *, block, site->blocks)
        check_block(findings, *block);
    FOR_EACH (const struct block *, overlay, site->overlays)
        check_block(findings, *overlay);
    FOR_EACH (const char *, name, site->machines.keys)
        check_machine(findings, map_get(&site->machines, *name));
}

static void check_alone(struct arena *arena, struct findings *findings,
                        const struct document *document)
{
    struct batchcfg_site site = {.block_faults = {.arena = arena}};
    struct site_reader reader = {
        .arena = arena, .findings = findings, .site = &site, .is_checked = true};
    if (document->kind == EXPECTATIONS_DOCUMENT)
        expectations_read(arena, findings, document);
    else if (document->kind == MACHINES_DOCUMENT)
        read_machines_document(&reader, document);
    else if (document->kind == WORKFLOW_DOCUMENT)
        read_workflow_file(&reader, document->root);
    else
        read_batch_file(&reader, document);
    check_site_read(findings, &site);
}

/* ---- A file in its site ---- */

struct validator {
    struct locator locator;
    batchcfg_site_options options;
    struct findings *report;
    bool lacks_input; /* something could not be read */
};

/* One file or case directory. All that it needs is in the arena of its findings. */
struct validation {
    struct validator *validator;
    const batchcfg_file *file;
    struct findings findings;
    struct site_request request;
    struct batchcfg_site site;
};

static void load(void *context)
{
    struct validation *validation = context;
    struct findings *findings = &validation->findings;
    site_load(findings->arena, findings, &validation->request, &validation->site);
}

/* A fault in a neighbour is none of the file's, unless it hides the source that was asked for. */
static void check_in_site(struct validation *validation, const struct location *location,
                          const struct document *document)
{
    const struct validator *validator = validation->validator;
    struct findings *findings = &validation->findings;
    struct findings aside = {.arena = findings->arena};
    validation->request =
        location_request(&validator->locator, location, validator->options, document);
    validation->request.document = document;
    validation->request.options.no_builtin_machines = validation->request.no_builtin_blocks = true;
    if (location->machine && validation->request.options.no_user_config)
        validation->request.only_folder = location->machine;
    if (!findings_try(findings, &aside, load, validation)) {
        if (validator->locator.source)
            findings_refuse_faults(findings, &aside);
        validation->site = (struct batchcfg_site){0};
    }
    check_acceptance_of_file(findings, &validation->site, document);
}

static void check_file(void *context)
{
    struct validation *validation = context;
    struct locator *locator = &validation->validator->locator;
    struct findings *findings = &validation->findings;
    const struct location *location = locate(locator, validation->file).items;
    const struct document *document = location_read(locator, findings, location, validation->file);
    check_alone(findings->arena, findings, document);
    if (document->kind != EXPECTATIONS_DOCUMENT && !document_is_overlay(document) &&
        !document->at->source->builtin)
        check_in_site(validation, location, document);
}

/* A case has its own copies of the blocks and the machine. */
static void check_case(void *context)
{
    struct validation *validation = context;
    batchcfg_site_options *options = &validation->request.options;
    *options = validation->validator->options;
    options->srcroot = options->machines_dir = NULL;
    options->caseroot = validation->file->path;
    load(validation);
    check_site_read(&validation->findings, &validation->site);
}

/* ---- Files and folders ---- */

static void run_check(struct validator *validator, guarded_fn *check, const batchcfg_file *file)
{
    struct arena *kept = validator->locator.storage.arena;
    struct arena *scratch = validator->locator.storage.arena = arena_child(kept);
    struct validation validation = {
        .validator = validator, .file = file, .findings = {.arena = scratch}};
    batchcfg_status status = guard_run(check, &validation);
    if (status == BATCHCFG_NO_MEMORY)
        guard_raise(status);
    validator->lacks_input |= status == BATCHCFG_IO;
    findings_copy(validator->report, &validation.findings);
    validator->locator.storage.arena = kept;
    arena_reset(scratch);
}

static void check_folder(struct validator *validator, const char *folder)
{
    const struct storage *storage = &validator->locator.storage;
    string_list paths = usual_files_under(storage, folder);
    if (paths.count == 0) {
        add_error(validator->report, NULL, RULE_IO,
                  "name a checkout, a machines folder, a case directory or files",
                  "%s holds no " BATCH_FILE " and no " MACHINES_FILE, folder);
        validator->lacks_input = true;
    }
    if (folder_has_file(storage, folder, WORKFLOW_FILE))
        LIST_PUSH(storage->arena, paths, path_join(storage->arena, folder, WORKFLOW_FILE));
    FOR_EACH (const char *, path, paths)
        run_check(validator, check_file, &(batchcfg_file){.path = *path});
}

static void check_named(struct validator *validator, const batchcfg_file *file)
{
    const struct storage *storage = &validator->locator.storage;
    if (file->data || !storage_has_folder(storage, file->path))
        run_check(validator, check_file, file);
    else if (folder_has_file(storage, file->path, "env_case.xml"))
        run_check(validator, check_case, file);
    else
        check_folder(validator, text_or(checkout_machines(storage, file->path), file->path));
}

void validate_files(struct arena *arena, struct findings *findings, const batchcfg_file *files,
                    size_t count, const batchcfg_site_options *options)
{
    struct storage storage = storage_with_files(
        &(struct storage){arena, options->reader, options->context}, files, count);
    struct validator validator = {.options = {.srcroot = options->srcroot,
                                              .machines_dir = options->machines_dir,
                                              .no_user_config = true,
                                              .environment = options->environment,
                                              .home = options->home,
                                              .release = options->release,
                                              .reader = storage.reader,
                                              .context = storage.context},
                                  .report = findings};
    if (options->release)
        release_named(findings, options->release);
    validator.locator = locator_from(arena, findings, &validator.options);
    if (validator.locator.source)
        require_machines_folder(&storage, findings, validator.locator.source);
    for (size_t i = 0; i < count; i++)
        check_named(&validator, &files[i]);
    if (count == 0 && validator.locator.source)
        check_folder(&validator, validator.locator.source);
    if (validator.lacks_input)
        guard_raise(BATCHCFG_IO);
    if (findings_reach(findings, BATCHCFG_ERROR))
        guard_raise(BATCHCFG_INVALID);
}
