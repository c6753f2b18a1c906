#include "review/layouts.h"

#include "model/compsets.h"
#include "model/grids.h"
#include "model/pes.h"
#include "review/cases.h"
#include "site/markup.h"

/* How many cases with another layout are resolved, in search of one that gets another job. */
enum { MOST_TRIALS = 32 };

/* ---- The cases that a file of layouts serves ---- */

struct served_compset {
    const char *alias;
    const char *name;
    bool has_grids; /* they have been listed */
    LIST(struct grid) grids;
};

/* What is known of a changed entry, over all the machines. */
struct entry_state {
    const char *name; /* FILE:LINE */
    bool is_reached;  /* by some case that has a job */
};

struct layout_comparison {
    struct changes *changes;
    struct arena *arena;
    const struct batchcfg_site *const *sites;
    const char *driver;
    const char *component;
    LIST(struct served_compset) compsets;
    struct map states; /* by the entry's place */
};

static struct model_reader reader_of(struct layout_comparison *comparison, struct arena *arena,
                                     int version)
{
    struct findings *findings = NEW(arena, struct findings);
    *findings = (struct findings){.arena = arena, .errors_only = true};
    return site_model_reader(arena, findings, comparison->sites[version], comparison->driver);
}

struct compset_reading {
    struct model_reader *reader;
    const char *name; /* which is completed */
    const char *layouts;
};

static void read_compset(void *context)
{
    struct compset_reading *reading = context;
    struct composition composition = composition_of(reading->reader, reading->name);
    reading->name = composition.name;
    if (composition.components.count > 0)
        reading->layouts = index_path(reading->reader, "PES_SPEC_FILE",
                                      primary_component(reading->reader, &composition));
}

static void list_compsets(struct layout_comparison *comparison)
{
    struct model_reader reader = reader_of(comparison, comparison->arena, AFTER);
    const char *layouts = index_path(&reader, "PES_SPEC_FILE", comparison->component);
    compset_list all = compsets_all(&reader);
    FOR_EACH (const struct compset, compset, all) {
        struct compset_reading reading = {&reader, compset->name, NULL};
        guard_try(read_compset, &reading);
        if (text_equal(reading.layouts, layouts))
            LIST_PUSH(comparison->arena, comparison->compsets,
                      (struct served_compset){.alias = compset->alias, .name = reading.name});
    }
}

static void list_grids(struct layout_comparison *comparison, struct served_compset *compset)
{
    struct arena *scratch = arena_child(comparison->arena);
    struct model_reader reader = reader_of(comparison, scratch, AFTER);
    string_list aliases = grid_aliases(&reader, compset->name);
    FOR_EACH (const char *, alias, aliases) {
        struct grid grid = grid_find(&reader, *alias, compset->name);
        grid.alias = *alias;
        grid.name = text_copy(comparison->arena, grid.name);
        LIST_PUSH(comparison->arena, compset->grids, grid);
    }
    compset->has_grids = true;
    arena_reset(scratch);
}

/* ---- The entries of one machine ---- */

struct machine_layouts {
    struct layout_comparison *comparison;
    struct arena *arena;
    const char *machine;
    struct model_reader readers[VERSIONS];
    struct pes_file files[VERSIONS];
    struct map patterns[CRITERION_COUNT]; /* that any of its entries has */
    struct map verdicts;                  /* a compset or a grid -> which of those it matches */
};

/* Which machines an entry names counts only for its score, so one for a|b is like one for each. */
static const char *wants_of(struct arena *arena, const struct pes_entry *entry)
{
    return text_format(arena, "%d %u\n%s\n%s\n%s\n", entry->overrides, entry->score,
                       entry->wants[BY_GRID], entry->wants[BY_COMPSET], entry->wants[BY_SIZE]);
}

static const char *content_of(struct arena *arena, const struct pes_entry *entry)
{
    string_list parts = {0};
    place_list elements = places_under(arena, entry->at);
    FOR_EACH (const struct place *, element, elements)
        if (!words_hold("pes comment", typed_name(*element)))
            LIST_PUSH(arena, parts, typed_element(arena, *element));
    strings_sort(&parts);
    return text_concat(arena, wants_of(arena, entry), strings_join(arena, &parts, "\n"));
}

typedef LIST(const struct pes_entry *) entry_list;

/* Adds the entries of `file` that `other` lacks. */
static void add_unpaired(struct arena *arena, const struct pes_file *file,
                         const struct pes_file *other, entry_list *entries)
{
    struct map counts = {0};
    FOR_EACH (const struct pes_entry, entry, other->entries)
        ++*(long *)map_ensure(arena, &counts, content_of(arena, entry), sizeof(long));
    FOR_EACH (const struct pes_entry, entry, file->entries)
        if (--*(long *)map_ensure(arena, &counts, content_of(arena, entry), sizeof(long)) < 0)
            LIST_PUSH(arena, *entries, entry);
}

/* Order decides between overrides, and whether a tie is an error. */
static entry_list moved_entries(struct arena *arena, const struct pes_file files[VERSIONS])
{
    entry_list moved = {0};
    for (size_t i = 0; i < files[AFTER].entries.count; i++)
        if (!text_equal(wants_of(arena, &files[BEFORE].entries.items[i]),
                        wants_of(arena, &files[AFTER].entries.items[i])))
            LIST_PUSH(arena, moved, &files[AFTER].entries.items[i]);
    return moved;
}

static bool fits(struct machine_layouts *layouts, const char *pattern, const char *subject)
{
    return text_equal(pattern, ANY) ||
           model_finds(&layouts->readers[AFTER], pattern, subject, NULL);
}

/* The same for two subjects exactly if no entry tells them apart. */
static const char *class_of(struct machine_layouts *layouts, enum criterion criterion,
                            const char *subject)
{
    if (!map_get(&layouts->verdicts, subject)) {
        struct buffer verdicts = {.arena = layouts->arena};
        FOR_EACH (const char *, pattern, layouts->patterns[criterion].keys)
            buffer_put(&verdicts, fits(layouts, *pattern, subject) ? '1' : '0');
        map_put(layouts->arena, &layouts->verdicts, subject, buffer_text(&verdicts));
    }
    return map_get(&layouts->verdicts, subject);
}

/* ---- A case that shows what became of an entry ---- */

struct choice {
    struct model_reader *reader;
    const struct pes_query *query;
    const char *wants; /* of the entry in question */
    bool reaches_entry;
    const char *values; /* that the case gets; NULL if it fails */
};

static void choose(void *context)
{
    struct choice *choice = context;
    struct arena *arena = choice->reader->arena;
    struct pes_file file = pes_read(choice->reader, choice->query);
    const struct pes_entry *winner = pes_choose(choice->reader, &file);
    FOR_EACH (const struct pes_entry, entry, file.entries)
        if (entry == winner || pes_is_laid_on_top(entry))
            choice->reaches_entry |= text_equal(wants_of(arena, entry), choice->wants);
    struct pes_presets presets = pes_presets(choice->reader, &file, winner);
    struct map last = {0};
    FOR_EACH (const struct preset, preset, presets.counts)
        map_put(arena, &last, preset->name, preset->text);
    FOR_EACH (const struct preset, preset, presets.others)
        map_put(arena, &last, preset->name, preset->text);
    string_list values = {0};
    FOR_EACH (const char *, name, last.keys)
        LIST_PUSH(arena, values, text_format(arena, "%s=%s", *name, (char *)map_get(&last, *name)));
    strings_sort(&values);
    choice->values = strings_join(arena, &values, " ");
}

struct case_search {
    struct machine_layouts *layouts;
    const struct pes_entry *entry;
    const char *size;
    struct map classes; /* of compsets -> the classes of grids whose values are as before */
    bool is_reached;
    size_t trials;
    batchcfg_case_change *found;
};

static bool gets_other_values(struct case_search *search, const char *compset, const char *grid)
{
    struct machine_layouts *layouts = search->layouts;
    struct pes_query query = {layouts->comparison->component,
                              {[BY_MACHINE] = layouts->machine,
                               [BY_GRID] = grid,
                               [BY_COMPSET] = compset,
                               [BY_SIZE] = search->size},
                              NULL};
    struct choice choices[VERSIONS];
    bool is_reached = false;
    for (int version = 0; version < VERSIONS; version++) {
        choices[version] = (struct choice){&layouts->readers[version], &query,
                                           wants_of(layouts->arena, search->entry), false, NULL};
        is_reached |= !guard_try(choose, &choices[version]) || choices[version].reaches_entry;
    }
    search->is_reached |= is_reached;
    return is_reached && !text_equal(choices[BEFORE].values, choices[AFTER].values);
}

static bool is_over(const struct case_search *search)
{
    return search->trials == MOST_TRIALS || (search->found && case_gets_another_job(search->found));
}

/* User mods may hide a layout, so the first case that gets it stands only until a better one. */
static void try_case_of(struct case_search *search, const char *compset, const char *grid)
{
    struct layout_comparison *comparison = search->layouts->comparison;
    struct arena *arena = search->layouts->arena;
    struct map values = {0};
    map_put(arena, &values, "MACH", search->layouts->machine);
    map_put(arena, &values, "COMPSET", compset);
    map_put(arena, &values, "RES", grid);
    if (!text_equal(search->size, DEFAULT_SIZE))
        map_put(arena, &values, "PECOUNT", search->size);
    if (comparison->driver)
        map_put(arena, &values, "COMP_INTERFACE", comparison->driver);
    batchcfg_case_change *change =
        compare_case(comparison->changes->arena, comparison->sites, &values);
    search->trials++;
    if (change->before->error && change->after->error)
        return;
    if (!search->found || case_gets_another_job(change))
        search->found = change;
}

static void try_grids(struct case_search *search, struct served_compset *compset)
{
    struct machine_layouts *layouts = search->layouts;
    if (!compset->has_grids)
        list_grids(layouts->comparison, compset);
    const char *kind = class_of(layouts, BY_COMPSET, compset->name);
    struct map *unchanged = map_ensure(layouts->arena, &search->classes, kind, sizeof *unchanged);
    struct map tried = {0};
    FOR_EACH (const struct grid, grid, compset->grids) {
        if (is_over(search) || !fits(layouts, search->entry->wants[BY_GRID], grid->name))
            continue;
        const char *grid_kind = class_of(layouts, BY_GRID, grid->name);
        if (map_get(unchanged, grid_kind) || !map_add(layouts->arena, &tried, grid_kind))
            continue;
        if (gets_other_values(search, compset->name, grid->name))
            try_case_of(search, compset->alias, grid->alias);
        else
            map_add(layouts->arena, unchanged, grid_kind);
    }
}

static struct case_search search_for_case(struct machine_layouts *layouts,
                                          const struct pes_entry *entry)
{
    struct case_search search = {.layouts = layouts, .entry = entry};
    if (layouts->comparison->compsets.count == 0)
        list_compsets(layouts->comparison);
    FOR_EACH (const char *, size, layouts->patterns[BY_SIZE].keys) {
        const char *wanted = entry->wants[BY_SIZE];
        if (text_equal(*size, ANY) || !(text_equal(wanted, ANY) || text_equal(wanted, *size)))
            continue;
        search.size = *size;
        search.classes = (struct map){0};
        FOR_EACH (struct served_compset, compset, layouts->comparison->compsets)
            if (!is_over(&search) && fits(layouts, entry->wants[BY_COMPSET], compset->name))
                try_grids(&search, compset);
    }
    return search;
}

/* ---- Reporting ---- */

static void compare_entry(struct machine_layouts *layouts, const struct pes_entry *entry,
                          bool has_only_moved)
{
    struct layout_comparison *comparison = layouts->comparison;
    struct changes *changes = comparison->changes;
    struct entry_state *state = map_ensure(comparison->arena, &comparison->states,
                                           map_key_of(comparison->arena, entry->at), sizeof *state);
    struct case_search search = search_for_case(layouts, entry);
    state->name = text_format(comparison->arena, "%s:%u", entry->at->source->path, entry->at->line);
    state->is_reached |=
        search.found || (search.trials == 0 && (search.is_reached || has_only_moved));
    if (!search.found)
        return;
    value_list wants = {0};
    for (enum criterion criterion = 0; criterion < CRITERION_COUNT; criterion++)
        add_value(changes->arena, &wants, criterion_name(criterion), entry->wants[criterion]);
    search.found->name = text_printable(changes->arena, state->name);
    search.found->entry = wants.items;
    search.found->entry_count = wants.count;
    LIST_PUSH(changes->arena, changes->cases, search.found);
}

static void compare_on_machine(void *context)
{
    struct machine_layouts *layouts = context;
    struct arena *arena = layouts->arena;
    struct pes_query query = {layouts->comparison->component, {layouts->machine, "", "", ""}, NULL};
    map_add(arena, &layouts->patterns[BY_SIZE], DEFAULT_SIZE);
    for (int version = 0; version < VERSIONS; version++) {
        layouts->files[version] = pes_read(&layouts->readers[version], &query);
        FOR_EACH (const struct pes_entry, entry, layouts->files[version].entries)
            for (enum criterion criterion = 0; criterion < CRITERION_COUNT; criterion++)
                map_add(arena, &layouts->patterns[criterion], entry->wants[criterion]);
    }
    entry_list changed = {0};
    add_unpaired(arena, &layouts->files[AFTER], &layouts->files[BEFORE], &changed);
    add_unpaired(arena, &layouts->files[BEFORE], &layouts->files[AFTER], &changed);
    bool has_only_moves = changed.count == 0;
    if (has_only_moves)
        changed = moved_entries(arena, layouts->files);
    struct map done = {0}; /* an entry that was edited is on the list in both versions */
    FOR_EACH (const struct pes_entry *, entry, changed)
        if (map_add(arena, &done, wants_of(arena, *entry)))
            compare_entry(layouts, *entry, has_only_moves);
}

static const char *fault_in(const struct machine_layouts *layouts)
{
    for (int version = VERSIONS; version-- > 0;)
        if (layouts->readers[version].findings->list.count > 0)
            return LIST_LAST(layouts->readers[version].findings->list)->message;
    return "the checkout's compsets or grids cannot be read";
}

const char *compare_layouts(struct changes *changes, struct arena *scratch,
                            const struct batchcfg_site *const sites[VERSIONS], const char *driver,
                            const char *component, const string_list *machines)
{
    struct layout_comparison comparison = {changes, scratch, sites, driver, .component = component};
    struct arena *arena = arena_child(scratch);
    FOR_EACH (const char *, machine, *machines) {
        arena_reset(arena);
        struct machine_layouts layouts = {&comparison, arena, *machine,
                                          .readers = {reader_of(&comparison, arena, BEFORE),
                                                      reader_of(&comparison, arena, AFTER)}};
        if (!guard_try(compare_on_machine, &layouts))
            return fault_in(&layouts);
    }
    FOR_EACH (const char *, key, comparison.states.keys) {
        const struct entry_state *state = map_get(&comparison.states, *key);
        if (!state->is_reached)
            add_value(changes->arena, &changes->uncompared, state->name,
                      "a layout that gives no listed compset and grid a job");
    }
    return NULL;
}
