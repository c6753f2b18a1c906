#include "lint/pass.h"

#include "lint/comments.h"
#include "lint/rules/rules.h"
#include "site/acceptance.h"
#include "site/dating.h"

#include <stdlib.h>

/* ---- Running the rules ---- */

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

/* Keeps what is in the machine's own elements and in the blocks that it gets, or in no such part.
 */
static void keep_machine(struct linter *linter)
{
    const struct machine *machine = map_get(&linter->site->machines, linter->only);
    size_t kept = 0;
    FOR_EACH (struct lint_finding *, finding, linter->findings) {
        const struct place *owner = lint_owner_of((*finding)->at);
        bool bears = !owner || text_equal(typed_attribute(owner, "MACH"), linter->only);
        for (size_t i = 0; machine && i < machine->batch->stack.count; i++)
            bears |= machine->batch->stack.items[i]->at == owner;
        if (bears)
            linter->findings.items[kept++] = *finding;
    }
    linter->findings.count = kept;
}

void run_rules(const struct lint_run *run, struct linter *linter)
{
    FOR_EACH (const char *, name, run->variables)
        map_add(linter->arena, &linter->declared, text_upper(linter->arena, *name));
    linter->only = run->options->machine;
    comments_declare(linter);
    check_site(linter);
    comments_suppress(linter);
    if (linter->only)
        keep_machine(linter);
    drop_disabled(run, &linter->findings);
    if (linter->findings.count > 1)
        qsort(linter->findings.items, linter->findings.count, sizeof *linter->findings.items,
              compare_findings);
}

bool is_reported(const struct lint_pass *pass, const char *path)
{
    const struct storage *storage = &pass->run->locator.storage;
    FOR_EACH (const struct document *, target, pass->linter.targets)
        if (document_has_file(storage, *target == pass->includer ? pass->document : *target, path))
            return true;
    return false;
}

/* The faults of the targets' blocks. The rules go on with the other blocks. */
static void collect_faults(struct lint_pass *pass)
{
    const struct batchcfg_site *site = pass->linter.site;
    const char *only = pass->run->options->machine;
    const struct machine *machine = only ? map_get(&site->machines, only) : NULL;
    if (only && !machine)
        return;
    struct findings faults = {.arena = pass->linter.arena};
    findings_copy(&faults, machine ? &machine->faults : &site->block_faults);
    if (pass->file && machine && site->checkout)
        check_acceptance(&faults, site, machine);
    else if (pass->file)
        check_acceptance_of_file(&faults, site, pass->linter.targets.items[0]);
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

/* A hook is given no source, so an overlay for a machine of its repository goes on that machine.
 * Returns the machines folder, or NULL. */
static const char *source_around(const struct storage *storage, const struct document *overlay)
{
    const char *machine = typed_attribute(overlay->at, "MACH");
    const char *top = top_around(storage, path_folder(storage->arena, overlay->at->source->path));
    if (!machine || !top)
        return NULL;
    bool has_machine =
        storage_has_folder(storage, path_join(storage->arena, top, machine)) ||
        document_is_about(document_in_folder(storage, top, BATCH_FILE, top), machine);
    return has_machine ? top : NULL;
}

static void load_site_of_file(struct lint_pass *pass)
{
    struct locator *locator = &pass->run->locator;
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
    if (document_is_overlay(target) && !locator->source && pass->run->options->skip_unrelated)
        request.options.machines_dir = source_around(&locator->storage, target);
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
    const struct storage *storage = &pass->run->locator.storage;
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

struct lint_pass *read_input(struct lint_run *run, const batchcfg_file *file, const char *caseroot)
{
    struct arena *arena = run->locator.storage.arena;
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

/* ---- Fixing ---- */

/* Mending what the parser or the schema refuses lets the rules run, and they may offer more. */
enum { FIX_ROUNDS = 4 };

/* An include can name any file, so one is edited only if the user gave it too. */
static bool was_given(const struct lint_run *run, const struct source *source)
{
    FOR_EACH (const batchcfg_file, file, run->inputs.files)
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

bool fix_files(struct lint_run *run)
{
    bool all_written = true;
    bool edited = true;
    for (int round = 0; round < FIX_ROUNDS && edited && all_written; round++) {
        edited = false;
        FOR_EACH (const batchcfg_file, file, run->inputs.files) {
            if (file->data || !file_exists(file->path)) /* a pipe can be read only once */
                continue;
            struct lint_pass *pass = read_input(run, file, NULL);
            all_written &= guard_try(fix, pass);
            edited |= pass->edited;
        }
        /* A mended file may turn out to include others. */
        run->locator.inclusions = (struct map){0};
    }
    return all_written;
}
