/* Reads one file as a site would, and then checks each of its patterns and expressions. */
#include "site/validate.h"

#include "base/expression.h"
#include "site/expectation.h"
#include "site/locator.h"
#include "site/markup.h"
#include "site/read_batch.h"
#include "site/read_machines.h"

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
