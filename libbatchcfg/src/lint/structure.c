/* Rules for how the blocks relate to each other, and to the machines. */
#include "base/suggest.h"
#include "lint/linter.h"

/* A block in another file is an overlay, which replaces on purpose. */
static void check_duplicate(struct linter *linter, struct map *seen, const struct block *block)
{
    const char *key =
        node_key(linter->arena, block->node->parent ? block->node->parent : block->node,
                 text_format(linter->arena, " %s %s", block->type, text_or(block->machine, "")));
    const struct block *earlier = map_get(seen, key);
    if (earlier)
        lint_report(linter, WARNING, block->node, NULL, "duplicate-block", "merge the two",
                    "this block for %s replaces all of the one at %s",
                    block->machine ? block->machine
                                   : text_concat(linter->arena, "type ", block->type),
                    lint_where(linter, earlier->node, block->node));
    map_put(linter->arena, seen, key, block);
}

static const char *help_for_machine(struct linter *linter, const char *name)
{
    string_list defined = {0};
    FOR_EACH (const char *, other, linter->site->machines.keys) {
        const struct machine *machine = map_get(&linter->site->machines, *other);
        if (machine->node && machine->blocks.count == 0)
            LIST_PUSH(linter->arena, defined, *other);
    }
    const char *near = nearest_name(name, &defined);
    return near ? did_you_mean(linter->arena, near) : "remove the block, or add the machine";
}

/* Says whether a machine uses the block. */
static bool check_owner(struct linter *linter, const struct block *block)
{
    const struct machine *machine = map_get(&linter->site->machines, block->machine);
    const char *type = machine_batch_type(linter->arena, machine);
    if (block->folder && !text_equal(block->folder, block->machine))
        lint_report(linter, WARNING, block->node, "MACH", "orphaned-block", NULL,
                    "this block is for %s, but CIME reads its folder only for %s", block->machine,
                    block->folder);
    else if (!machine->node && linter->site->has_machines_file)
        lint_report(linter, WARNING, block->node, "MACH", "orphaned-block",
                    help_for_machine(linter, block->machine),
                    "config_machines.xml has no machine '%s'", block->machine);
    else if (!text_equal(type, block->type))
        lint_report(linter, machine->node ? WARNING : NOTE, block->node, "type", "orphaned-block",
                    NULL, "this block is not used: %s has the batch system '%s'", block->machine,
                    text_or(type, ""));
    else
        return true;
    return false;
}

/* A porter's file has no generic blocks, and then only a near miss of a usual type is a sign. */
static void check_generic(struct linter *linter, const struct block *block, bool used)
{
    const string_list *types = &linter->site->generic.keys;
    if (generic_block(linter->site, block->type, block->machine) || text_equal(block->type, "none"))
        return;
    if (types->count > 0) {
        lint_report(linter, used ? ERROR : WARNING, block->node, "type", "missing-generic-block",
                    suggestion(linter->arena, block->type, types),
                    "there is no generic block of type '%s', so CIME cannot make a case for %s",
                    block->type, block->machine);
        return;
    }
    string_list usual = strings_split(linter->arena, "slurm nersc_slurm pbspro cobalt", " ", false);
    const char *near = scheduler_by_type(block->type) ? NULL : nearest_name(block->type, &usual);
    if (near)
        lint_report(linter, WARNING, block->node, "type", "missing-generic-block",
                    did_you_mean(linter->arena, near), "no model has a generic block of type '%s'",
                    block->type);
}

void check_structure(struct linter *linter)
{
    struct map seen = {0};
    FOR_EACH (const struct block *, block, linter->site->blocks) {
        if (!lint_covers(linter, (*block)->node))
            continue;
        check_duplicate(linter, &seen, *block);
        if ((*block)->machine)
            check_generic(linter, *block, check_owner(linter, *block));
    }
}
