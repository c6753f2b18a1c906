#include "analysis/diff.h"

#include "analysis/compare.h"

struct differ {
    struct arena *arena;
    struct arena *scratch;
    bool same_workflow;
    change_list changes;
    LIST(const batchcfg_value *) incomplete;
};

static bool same_attributes(const struct xml_node *a, const struct xml_node *b)
{
    bool same = a->attributes.count == b->attributes.count;
    for (size_t i = 0; same && i < a->attributes.count; i++)
        same = text_equal(a->attributes.items[i].name, b->attributes.items[i].name) &&
               text_equal(a->attributes.items[i].value, b->attributes.items[i].value);
    return same;
}

/* Either may be NULL. */
static bool same_element(const struct xml_node *a, const struct xml_node *b)
{
    if (!a || !b)
        return a == b;
    if (!text_equal(a->name, b->name) || !text_equal(a->text, b->text) || !same_attributes(a, b))
        return false;
    for (a = a->children, b = b->children; a && b && same_element(a, b); a = a->next, b = b->next)
        continue;
    return !a && !b;
}

static bool same_workflows(const struct batchcfg_site *before, const struct batchcfg_site *after)
{
    bool same = before->workflows.keys.count == after->workflows.keys.count;
    FOR_EACH (const char *, id, before->workflows.keys) {
        const struct workflow *old = map_get(&before->workflows, *id);
        const struct workflow *new = map_get(&after->workflows, *id);
        same = same && new &&same_element(old->node, new->node);
    }
    return same;
}

/* Most machines are untouched by most changes, and need no enumeration to say so. */
static bool same_inputs(const struct subject *before, const struct subject *after)
{
    for (int i = 0; i < BLOCKS; i++) {
        const struct block *old = before->batch.blocks[i];
        const struct block *new = after->batch.blocks[i];
        if (!same_element(old ? old->node : NULL, new ? new->node : NULL))
            return false;
    }
    return same_element(before->machine->node, after->machine->node);
}

static void compare(struct differ *differ, struct subject before, struct subject after)
{
    if (!differ->same_workflow || !same_inputs(&before, &after)) {
        const char *reason = compare_subjects(differ->arena, differ->scratch,
                                              (struct subject[]){before, after}, &differ->changes);
        batchcfg_value gap = {text_copy(differ->arena, after.machine->name), reason};
        if (reason)
            LIST_PUSH(differ->arena, differ->incomplete,
                      arena_copy(differ->arena, &gap, sizeof gap));
    }
    arena_reset(differ->scratch);
}

static string_list only_in(struct arena *arena, const struct batchcfg_site *site,
                           const struct batchcfg_site *other)
{
    string_list names = {0};
    FOR_EACH (const char *, name, site->machines.keys)
        if (!map_get(&other->machines, *name))
            LIST_PUSH(arena, names, text_copy(arena, *name));
    return names;
}

/* A file of generic blocks alone, as at the top of CESM's folder, serves machines that are
 * elsewhere. */
static void compare_generic_blocks(struct differ *differ, const struct batchcfg_site *before,
                                   const struct batchcfg_site *after)
{
    struct map types = {0};
    FOR_EACH (const char *, type, before->generic.keys)
        map_add(differ->arena, &types, *type);
    FOR_EACH (const char *, type, after->generic.keys)
        map_add(differ->arena, &types, *type);
    FOR_EACH (const char *, type, types.keys)
        compare(differ, subject_of_type(differ->scratch, before, *type),
                subject_of_type(differ->scratch, after, *type));
}

void diff_sites(struct arena *arena, struct findings *findings, const struct batchcfg_site *before,
                const struct batchcfg_site *after, batchcfg_difference *difference)
{
    struct differ differ = {.arena = arena,
                            .scratch = arena_child(arena),
                            .same_workflow = same_workflows(before, after)};
    FOR_EACH (const char *, name, after->machines.keys) {
        const struct machine *new = site_machine(after, *name, findings);
        if (map_get(&before->machines, *name))
            compare(
                &differ,
                subject_of_machine(differ.scratch, before, site_machine(before, *name, findings)),
                subject_of_machine(differ.scratch, after, new));
    }
    if (before->machines.keys.count + after->machines.keys.count == 0)
        compare_generic_blocks(&differ, before, after);
    string_list added = only_in(arena, after, before);
    string_list removed = only_in(arena, before, after);
    *difference = (batchcfg_difference){
        differ.changes.items,
        differ.changes.count,
        added.items,
        added.count,
        removed.items,
        removed.count,
        differ.incomplete.items,
        differ.incomplete.count,
    };
}
