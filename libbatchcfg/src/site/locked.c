#include "site/locked.h"

#include "site/locator.h"
#include "site/markup.h"
#include "xml/tree.h"

/* CIME writes the files again in another order, so only their values can be compared. */
struct contents {
    struct arena *arena;
    struct map values; /* a variable's name -> its text */
    struct map blocks; /* a set: each element of a <batch_system>, as it is written */
    struct buffer jobs;
};

static void add_entry(struct contents *contents, const struct xml_node *entry)
{
    struct arena *arena = contents->arena;
    const char *name = text_or(xml_attribute(entry, "id"), "");
    map_put(arena, &contents->values, name,
            text_trim(arena, text_or(xml_attribute(entry, "value"), "")));
    FOR_EACH_CHILD (value, xml_child(entry, "values"))
        map_put(arena, &contents->values,
                text_format(arena, "%s_%s", name, text_or(xml_attribute(value, "compclass"), "")),
                text_trim(arena, value->text));
}

static void add_elements(struct contents *contents, const struct xml_node *parent, bool in_job)
{
    struct arena *arena = contents->arena;
    FOR_EACH_CHILD (node, parent) {
        if (xml_enclosing(node, "batch_system"))
            map_add(arena, &contents->blocks, typed_element(arena, &node->place));
        else if (xml_is(node, "entry") && in_job)
            buffer_add(&contents->jobs, typed_element(arena, &node->place));
        else if (xml_is(node, "entry"))
            add_entry(contents, node);
        add_elements(contents, node,
                     xml_is(node, "group") &&
                         xml_find(node, (struct xml_goal){"entry", "template"}));
    }
}

static struct contents contents_of(const struct storage *storage, struct findings *findings,
                                   const char *path)
{
    struct contents contents = {.arena = storage->arena, .jobs = {.arena = storage->arena}};
    const struct document *file =
        document_read(storage, findings, &(batchcfg_file){.path = path}, NULL);
    add_elements(&contents, file->root, false);
    return contents;
}

/* CIME compares a negative count, which means whole nodes, in tasks. */
static const char *compared_value(const struct contents *contents, const char *name)
{
    const char *text = text_or(map_get(&contents->values, name), "");
    const char *node = text_or(map_get(&contents->values, "MAX_MPITASKS_PER_NODE"), "");
    long count;
    long per_node;
    bool is_in_nodes = (text_starts(name, "NTASKS") || text_starts(name, "ROOTPE")) &&
                       integer_parse(text, &count) && count < 0 && integer_parse(node, &per_node);
    return is_in_nodes ? integer_text(contents->arena, -count * per_node) : text;
}

static void add_unmatched(string_list *changes, const struct contents *one,
                          const struct contents *other, const char *verb)
{
    FOR_EACH (const char *, element, one->blocks.keys)
        if (!map_get(&other->blocks, *element))
            LIST_PUSH(one->arena, *changes, text_format(one->arena, "%s %s", verb, *element));
}

struct locked_changes locked_changes(struct arena *arena, struct findings *findings,
                                     const struct batchcfg_site *site, const char *name)
{
    struct storage storage = site_storage(arena, site);
    const char *caseroot = table_get(&site->paths, VAR(CASEROOT));
    const char *path = path_join(arena, caseroot, name);
    const char *copy = path_join(arena, path_join(arena, caseroot, LOCKED_FOLDER), name);
    if (!storage_has_file(&storage, copy) ||
        text_equal(storage_read(&storage, findings, &(batchcfg_file){.path = path})->text,
                   storage_read(&storage, findings, &(batchcfg_file){.path = copy})->text))
        return (struct locked_changes){0};
    struct contents now = contents_of(&storage, findings, path);
    struct contents then = contents_of(&storage, findings, copy);
    struct locked_changes changes = {
        .of_jobs = !text_equal(buffer_text(&now.jobs), buffer_text(&then.jobs))};
    FOR_EACH (const char *, variable, now.values.keys) {
        const char *before = compared_value(&then, *variable);
        const char *after = compared_value(&now, *variable);
        if (!text_equal(before, after))
            LIST_PUSH(arena, changes.settings,
                      text_format(arena, "%s from %s to %s", *variable,
                                  *before ? before : "nothing", *after ? after : "nothing"));
    }
    add_unmatched(&changes.settings, &now, &then, "added");
    add_unmatched(&changes.settings, &then, &now, "removed");
    return changes;
}
