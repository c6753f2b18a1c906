#include "site/document.h"

#include "base/expression.h"
#include "site/expectation.h"
#include "site/locator.h"
#include "site/markup.h"
#include "site/read_batch.h"
#include "site/read_machines.h"
#include "xml/include.h"

/* ---- Document ---- */

static enum document_kind kind_of(const struct xml_node *root)
{
    if (xml_is(root, "config_machines") || xml_is(root, "machine") || xml_is(root, "rules"))
        return MACHINES_DOCUMENT;
    if (xml_is(root, "config_workflow"))
        return WORKFLOW_DOCUMENT;
    if (xml_is(root, "expectations"))
        return EXPECTATIONS_DOCUMENT;
    return xml_is(root, "compsets") ? COMPSETS_DOCUMENT : BATCH_DOCUMENT;
}

static void note_block(struct document *document, const struct xml_node *node)
{
    if (!xml_is(node, "batch_system"))
        return;
    const char *machine = xml_attribute(node, "MACH");
    document->first_machine = text_or(document->first_machine, machine);
    document->has_generic_block |= !machine;
}

bool document_is_overlay(const struct document *document)
{
    return document && xml_is(document->root, "overlay");
}

const struct document *document_read(const struct storage *storage, struct findings *findings,
                                     const batchcfg_file *file, const char *model_folder)
{
    struct arena *arena = storage->arena;
    const struct xml_document *xml = xml_load(storage, findings, file, model_folder);
    struct document *document = NEW(arena, struct document);
    *document =
        (struct document){.kind = kind_of(xml->root), .at = &xml->root->place, .root = xml->root};
    FOR_EACH (const struct source *, source, xml->sources)
        LIST_PUSH(arena, document->sources, *source);
    FOR_EACH (const struct xml_pragma, pragma, xml->pragmas)
        LIST_PUSH(arena, document->comments,
                  (struct comment){pragma->text, &pragma->place, xml_place(pragma->element)});
    note_block(document, xml->root);
    FOR_EACH_CHILD (child, xml->root)
        note_block(document, child);
    return document;
}

struct document_reading {
    const struct storage *storage;
    struct findings findings;
    const batchcfg_file *file;
    const char *model_folder;
    const struct document *document;
};

static void read_quietly(void *context)
{
    struct document_reading *reading = context;
    reading->document =
        document_read(reading->storage, &reading->findings, reading->file, reading->model_folder);
}

const struct document *document_if_sound(const struct storage *storage, const batchcfg_file *file,
                                         const char *model_folder)
{
    struct document_reading reading = {
        storage, {.arena = storage->arena}, file, model_folder, NULL};
    if (file->data || storage_has_file(storage, file->path))
        guard_try(read_quietly, &reading);
    return reading.document;
}

const struct document *document_in_folder(const struct storage *storage, const char *folder,
                                          const char *name, const char *model_folder)
{
    batchcfg_file file = {.path = path_join(storage->arena, folder, name)};
    return document_if_sound(storage, &file, model_folder);
}

bool document_is_about(const struct document *document, const char *machine)
{
    if (!document)
        return false;
    FOR_EACH_CHILD (child, document->root)
        if (text_equal(xml_attribute(child, "MACH"), machine))
            return true;
    return text_equal(xml_attribute(document->root, "MACH"), machine);
}

bool document_has_file(const struct storage *storage, const struct document *document,
                       const char *path)
{
    FOR_EACH (const struct source *, source, document->sources)
        if (storage_same(storage, (*source)->path, path))
            return true;
    return false;
}

bool document_holds(const struct document *document, const struct place *at)
{
    const struct xml_node *node = at ? at->element : NULL;
    while (node && node->parent)
        node = node->parent;
    return node == document->root;
}

/* ---- Validate ---- */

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

/* Only a file that includes others needs its site, where they are looked for first. */
static const struct document *read_in_place(struct arena *arena, struct findings *findings,
                                            const batchcfg_file *file)
{
    struct locator locator = {.storage = {.arena = arena}, .kept = arena};
    const struct document *alone = document_if_sound(&locator.storage, file, NULL);
    if (alone && alone->sources.count == 1)
        return alone;
    return location_read(&locator, findings, locate(&locator, file).items, file);
}

void site_validate(struct arena *arena, struct findings *findings, const batchcfg_file *file)
{
    struct batchcfg_site site = {.block_faults = {.arena = arena}};
    struct site_reader reader = {
        .arena = arena, .findings = findings, .site = &site, .is_checked = true};
    const struct document *document = read_in_place(arena, findings, file);
    if (document->kind == EXPECTATIONS_DOCUMENT)
        expectations_read(arena, findings, document);
    else if (document->kind == MACHINES_DOCUMENT)
        read_machines_document(&reader, document);
    else
        read_batch_file(&reader, document);
    findings_copy(findings, &site.block_faults);
    FOR_EACH (const struct block *, block, site.blocks)
        check_block(findings, *block);
    FOR_EACH (const struct block *, overlay, site.overlays)
        check_block(findings, *overlay);
    FOR_EACH (const char *, name, site.machines.keys)
        check_machine(findings, map_get(&site.machines, *name));
    if (findings_reach(findings, BATCHCFG_ERROR))
        guard_raise(BATCHCFG_INVALID);
}
