/* Builds a grid's long name from the defaults and the entry for its alias. */
#include "model/grids.h"

#include "base/pattern.h"
#include "base/suggest.h"
#include "model/checkout.h"
#include "xml/tree.h"

#define NO_GRID "null"

/* One part of a long name. */
struct slot {
    const char *name;
    const char *grid; /* or NULL */
};

typedef LIST(struct slot) slot_list;

/* An alias without the level counts that it may hold, as ne30z58_ne30 does. */
struct grid_request {
    const char *alias;
    const char *atm_levels; /* "z58", or "" */
    const char *lnd_levels;
};

/* The domains and maps that follow are most of the file, and are never read. */
static const struct xml_node *read_grids(const struct model_reader *reader)
{
    const char *path = index_path(reader, "GRIDS_SPEC_FILE", NULL);
    const struct xml_node *grids = checkout_element(reader, path, "grids", NULL);
    if (!grids)
        refuse(reader->findings, NULL, RULE_NO_LAYOUTS, "is the checkout complete?",
               "there are no grids in %s", path ? checkout_show(reader, path) : "the checkout");
    return grids;
}

static const char *prefix_of(const struct model_reader *reader, const char *slot,
                             const struct xml_node *grids)
{
    static const char *const prefixes[][2] = {
        {"atm", "a%"}, {"lnd", "l%"}, {"ocnice", "oi%"}, {"rof", "r%"},
        {"glc", "g%"}, {"wav", "w%"}, {"iac", "z%"},     {"mask", "m%"},
    };
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (text_equal(slot, prefixes[i][0]))
            return prefixes[i][1];
    refuse(reader->findings, &grids->place, RULE_BAD_LAYOUT, NULL,
           "'%s' is not the name of a component's grid", slot);
}

static struct slot *slot_named(struct arena *arena, slot_list *slots, const char *name)
{
    FOR_EACH (struct slot, slot, *slots)
        if (text_equal(slot->name, name))
            return slot;
    LIST_PUSH(arena, *slots, (struct slot){name, NULL});
    return &LIST_LAST(*slots);
}

static const char *name_of(const struct xml_node *grid)
{
    return text_or(xml_attribute(grid, "name"), "");
}

static slot_list default_slots(struct model_reader *reader, const struct xml_node *grids,
                               const char *compset)
{
    slot_list slots = {0};
    FOR_EACH_CHILD (grid, xml_child(grids, "model_grid_defaults")) {
        struct slot *slot = slot_named(reader->arena, &slots, name_of(grid));
        if (model_finds(reader, text_or(xml_attribute(grid, "compset"), ""), compset, &grid->place))
            slot->grid = grid->text;
    }
    slot_named(reader->arena, &slots, "mask");
    return slots;
}

/* A component that needs no grid keeps none, whatever the entry says. */
static void fill_slots(struct arena *arena, slot_list *slots, const struct xml_node *entry)
{
    const char *mask = xml_text(xml_child(entry, "mask"));
    FOR_EACH (struct slot, slot, *slots) {
        FOR_EACH_CHILD (grid, entry)
            if (text_equal(name_of(grid), slot->name) && !text_equal(slot->grid, NO_GRID))
                slot->grid = grid->text;
        if (!mask && text_equal(slot->name, "ocnice"))
            mask = slot->grid;
    }
    slot_named(arena, slots, "mask")->grid = mask;
}

static const char *join_slots(const struct model_reader *reader, const struct xml_node *grids,
                              const slot_list *slots, const struct grid_request *request)
{
    struct buffer name = {.arena = reader->arena};
    FOR_EACH (const struct slot, slot, *slots) {
        buffer_format(&name, "%s%s%s", name.length ? "_" : "", prefix_of(reader, slot->name, grids),
                      text_or(slot->grid, NO_GRID));
        if (slot->grid && text_equal(slot->name, "atm"))
            buffer_add(&name, request->atm_levels);
        if (slot->grid && text_equal(slot->name, "lnd"))
            buffer_add(&name, request->lnd_levels);
    }
    return buffer_text(&name);
}

/* Takes the levels out of the alias. Group 1 of the pattern is all that comes before them. */
static const char *cut_levels(const struct model_reader *reader, const char **alias,
                              const char *text)
{
    if (!strchr(*alias, 'z'))
        return "";
    const char *before = pattern_capture(pattern_compile(reader->arena, text, PATTERN_PREFIX),
                                         *alias, reader->findings, NULL);
    if (!before)
        return "";
    const char *levels = *alias + strlen(before);
    size_t length = 1 + strspn(levels + 1, DIGITS);
    *alias = text_concat(reader->arena, before, levels + length);
    return text_slice(reader->arena, levels, length);
}

static struct grid_request read_request(const struct model_reader *reader, const char *alias)
{
    struct grid_request request = {.alias = alias};
    request.atm_levels = cut_levels(reader, &request.alias, "([^_]+)z\\d");
    request.lnd_levels = cut_levels(reader, &request.alias, "(.*_[^_]+)z\\d+_[^m]");
    return request;
}

static bool is_written_out(const struct model_reader *reader, const struct xml_node *grids,
                           const slot_list *slots, const char *name)
{
    FOR_EACH (const struct slot, slot, *slots)
        if (!strstr(name, prefix_of(reader, slot->name, grids)))
            return false;
    return true;
}

static bool suits(struct model_reader *reader, const struct xml_node *entry, const char *compset)
{
    const char *wanted = text_or(xml_attribute(entry, "compset"), "");
    const char *unwanted = text_or(xml_attribute(entry, "not_compset"), "");
    bool inverted = *wanted && release_has(reader->release, NOT_COMPSET_IS_INVERTED);
    return model_finds(reader, wanted, compset, &entry->place) &&
           (!*unwanted || model_finds(reader, unwanted, compset, &entry->place) == inverted);
}

string_list grid_aliases(struct model_reader *reader, const char *compset)
{
    struct map aliases = {0};
    const struct xml_node *grids = read_grids(reader);
    FOR_EACH_CHILD (entry, grids)
        if (xml_attribute(entry, "alias") && suits(reader, entry, compset))
            map_add(reader->arena, &aliases, xml_attribute(entry, "alias"));
    return aliases.keys;
}

static const struct xml_node *find_entry(struct model_reader *reader, const struct xml_node *grids,
                                         const char *alias, const char *compset)
{
    const struct xml_node *unsuited = NULL;
    FOR_EACH_CHILD (entry, grids)
        if (text_equal(xml_attribute(entry, "alias"), alias)) {
            if (suits(reader, entry, compset))
                return entry;
            unsuited = entry;
        }
    string_list aliases = grid_aliases(reader, compset);
    const char *help = suggestion(reader->arena, alias, &aliases);
    if (unsuited)
        refuse(reader->findings, &unsuited->place, RULE_UNKNOWN_GRID, help,
               "the grid %s is not for the compset %s", alias, compset);
    refuse(reader->findings, NULL, RULE_UNKNOWN_GRID, help, "%s has no grid '%s'",
           grids->place.source->path, alias);
}

struct grid grid_find(struct model_reader *reader, const char *alias, const char *compset)
{
    const struct xml_node *grids = read_grids(reader);
    struct grid_request request = read_request(reader, alias);
    slot_list slots = default_slots(reader, grids, compset);
    if (is_written_out(reader, grids, &slots, request.alias))
        return (struct grid){alias, request.alias, NULL};
    const struct xml_node *entry = find_entry(reader, grids, request.alias, compset);
    fill_slots(reader->arena, &slots, entry);
    return (struct grid){alias, join_slots(reader, grids, &slots, &request), &entry->place};
}
