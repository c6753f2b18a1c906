/* Rules for how blocks and overlays relate to each other, and to the machines. */
#include "lint/rules/private.h"

#include "base/suggest.h"
#include "job/overlay_checks.h"

/* ---- Blocks and their machines ---- */

/* A block in another file replaces on purpose. */
static void check_duplicate(struct linter *linter, struct map *seen, const struct block *block)
{
    const char *key = place_key(
        linter->arena, enclosing_place(block->at) ? enclosing_place(block->at) : block->at,
        text_format(linter->arena, " %s %s", block->type, text_or(block->machine, "")));
    const struct block *earlier = map_get(seen, key);
    if (earlier)
        lint_report(
            linter, WARNING, block->at, NULL, RULE_DUPLICATE_BLOCK, "merge the two blocks into one",
            "this block for %s replaces all of the one at %s",
            block->machine ? block->machine : text_concat(linter->arena, "type ", block->type),
            lint_where(linter, earlier->at, block->at));
    map_put(linter->arena, seen, key, block);
}

/* The machine without a block whose name is near, or NULL. */
static const char *machine_meant(struct linter *linter, const char *name)
{
    string_list defined = {0};
    FOR_EACH (const char *, other, linter->site->machines.keys) {
        const struct machine *machine = map_get(&linter->site->machines, *other);
        if (machine->at && machine->blocks.count == 0)
            LIST_PUSH(linter->arena, defined, *other);
    }
    return nearest_name(name, &defined);
}

static const char *help_for_machine(struct linter *linter, const char *name)
{
    const char *near = machine_meant(linter, name);
    return near ? did_you_mean(linter->arena, near) : "remove the block, or add the machine";
}

/* Says whether a machine uses the block. */
static bool check_owner(struct linter *linter, const struct block *block)
{
    const struct machine *machine = map_get(&linter->site->machines, block->machine);
    const char *type = machine_batch_type(machine);
    if (block->folder && !text_equal(block->folder, block->machine))
        lint_report(linter, WARNING, block->at, "MACH", RULE_ORPHANED_BLOCK, NULL,
                    "this block is for %s, but CIME reads its folder only for %s", block->machine,
                    block->folder);
    else if (!machine->at && linter->site->has_machines_file &&
             (!linter->is_partial || machine_meant(linter, block->machine)))
        lint_report(linter, WARNING, block->at, "MACH", RULE_ORPHANED_BLOCK,
                    help_for_machine(linter, block->machine),
                    "config_machines.xml has no machine '%s'", block->machine);
    else if (!text_equal(type, block->type))
        lint_report(linter, machine->at ? WARNING : NOTE, block->at, "type", RULE_ORPHANED_BLOCK,
                    NULL, "this block is not used: %s has the batch system '%s'", block->machine,
                    text_or(type, ""));
    else
        return true;
    return false;
}

static string_list usual_types(struct linter *linter)
{
    string_list types = {0};
    const string_list *others = lint_known_names(linter, "batch-type");
    for (const struct scheduler *const *scheduler = schedulers; *scheduler; scheduler++) {
        string_list own = strings_split(linter->arena, (*scheduler)->usual_types, " ", false);
        FOR_EACH (const char *, type, own)
            LIST_PUSH(linter->arena, types, *type);
    }
    FOR_EACH (const char *, type, *others)
        LIST_PUSH(linter->arena, types, *type);
    return types;
}

/* The usual type that this one, or a word of it as in site_slrum, is a typo of. NULL if none is. */
static const char *type_meant(struct linter *linter, const char *type)
{
    string_list usual = usual_types(linter);
    if (strings_contain(&usual, type) || scheduler_by_type(type))
        return NULL;
    const char *near = nearest_name(type, &usual);
    string_list words = strings_split(linter->arena, type, "_-", false);
    FOR_EACH (const char *, word, words)
        if (!near && !strings_contain(&usual, *word) && slip_of(*word, &usual))
            near = text_replace(linter->arena, type, *word, slip_of(*word, &usual));
    return near;
}

/* Without the model's generic blocks, only a near miss of a usual type is a sign. */
void check_type_exists(struct linter *linter, const struct place *at, const char *attribute,
                       const char *type, const char *machine, batchcfg_severity severity)
{
    const string_list *types = &linter->site->generic.keys;
    if (generic_block(linter->site, type, machine) || text_equal(type, "none"))
        return;
    if (types->count > 0 && !linter->is_partial) {
        lint_report(linter, severity, at, attribute, RULE_MISSING_GENERIC_BLOCK,
                    suggestion(linter->arena, type, types),
                    "there is no generic block of type '%s', so CIME cannot make a case for %s",
                    type, machine);
        return;
    }
    const char *near = type_meant(linter, type);
    if (near)
        lint_report(linter, WARNING, at, attribute, RULE_MISSING_GENERIC_BLOCK,
                    did_you_mean(linter->arena, near), "no model has a generic block of type '%s'",
                    type);
}

void check_structure(struct linter *linter)
{
    struct map seen = {0};
    FOR_EACH (const struct block *, block, linter->site->blocks) {
        if (!lint_covers(linter, (*block)->at))
            continue;
        check_duplicate(linter, &seen, *block);
        if ((*block)->machine)
            check_type_exists(linter, (*block)->at, "type", (*block)->type, (*block)->machine,
                              check_owner(linter, *block) ? ERROR : WARNING);
    }
}

/* ---- An overlay or a <drop> that has no effect ---- */

static void report_fault(struct linter *linter, struct overlay_fault fault)
{
    lint_add(linter, fault.severity, fault.at, fault.attribute, fault.trap);
}

/* An overlay may be meant for other files than those at hand, so only a typo is a warning. */
static void report_unknown_type(struct linter *linter, const struct block *overlay)
{
    const char *type = overlay->type;
    const char *meant = scheduler_by_type(type) ? NULL : slip_of(type, &linter->site->generic.keys);
    lint_report(linter, meant ? WARNING : NOTE, overlay->at, "type", RULE_UNUSED_OVERLAY,
                meant ? did_you_mean(linter->arena, meant) : NULL,
                "this overlay has no effect: no machine has the type '%s'", type);
}

static void report_no_machine(struct linter *linter, const struct block *overlay)
{
    const char *name = overlay->machine;
    const struct machine *machine = name ? map_get(&linter->site->machines, name) : NULL;
    if (machine)
        lint_report(linter, WARNING, overlay->at, "type", RULE_UNUSED_OVERLAY,
                    "change the type attribute, or leave it out",
                    "this overlay has no effect: %s has the batch system '%s'", name,
                    machine->batch->type);
    else if (name)
        report_fault(linter, unknown_overlay_machine(linter->arena, linter->site, overlay));
    else if (overlay->type)
        report_unknown_type(linter, overlay);
}

static void report_faults(struct linter *linter, overlay_fault_list faults)
{
    FOR_EACH (const struct overlay_fault, fault, faults)
        report_fault(linter, *fault);
}

static void check_overlay(struct linter *linter, const struct block *overlay)
{
    batch_list batches = batches_with(linter->arena, linter->site, overlay);
    if (batches.count == 0) {
        report_no_machine(linter, overlay);
        return;
    }
    report_faults(linter, dead_selectors(linter->arena, linter->site, overlay));
    if (!linter->site->is_case) /* where a drop may be of a stored argument */
        report_faults(linter, idle_drops(linter->arena, overlay, batches, (line_list){0}));
}

/* Where some machines were not read, an overlay may be for one of those. */
void check_overlay_use(struct linter *linter)
{
    FOR_EACH (const struct block *, overlay, linter->site->overlays) {
        const char *name = (*overlay)->machine;
        if (!lint_covers(linter, (*overlay)->at))
            continue;
        if (!linter->is_partial && !linter->skips_folders)
            check_overlay(linter, *overlay);
        else if (name && respelling_of(linter->arena, name, lint_known_names(linter, "machine")))
            report_fault(linter, unknown_overlay_machine(linter->arena, linter->site, *overlay));
    }
}
