/* Scores the layouts of config_pes.xml against a case, as CIME does. */
#include "model/pes.h"

#include "base/limits.h"
#include "base/scalar.h"
#include "model/checkout.h"
#include "xml/tree.h"

/* ---- Reading PECOUNT ---- */

#define FORMS "write a size such as L, or TASKS, TASKSxTHREADS or SIZExTHREADS"

static long read_count(struct findings *findings, const char *whole, const char *digits)
{
    long count;
    if (!integer_parse(text_slice(findings->arena, digits, strspn(digits, DIGITS)), &count) ||
        count == 0)
        refuse(findings, NULL, RULE_BAD_NUMBER, FORMS,
               "the counts in PECOUNT '%.100s' must be from 1 to %d", whole, MAX_COUNT);
    return count;
}

static long read_last_count(struct findings *findings, const char *whole, const char *digits)
{
    const char *rest = digits + strspn(digits, DIGITS);
    if (*rest)
        add_warning(findings, NULL, RULE_LAYOUT_FALLBACK, FORMS,
                    "CIME ignores the '%.100s' at the end of PECOUNT '%.100s'", rest, whole);
    return read_count(findings, whole, digits);
}

/* The last x that stands between something and a digit, or NULL. */
static const char *find_cross(const char *text)
{
    const char *cross = NULL;
    for (const char *at = text; *at; at++)
        if (at > text && *at == 'x' && is_digit(at[1]))
            cross = at;
    return cross;
}

struct pecount pecount_read(struct findings *findings, const char *text)
{
    text = text_trim(findings->arena, text);
    const char *cross = find_cross(text);
    if (!cross && is_digit(*text))
        return (struct pecount){DEFAULT_SIZE, read_last_count(findings, text, text), 0};
    if (!cross)
        return (struct pecount){*text ? text : DEFAULT_SIZE, 0, 0};
    long threads = read_last_count(findings, text, cross + 1);
    if (text + strspn(text, DIGITS) == cross)
        return (struct pecount){NULL, read_count(findings, text, text), threads};
    return (struct pecount){text_slice(findings->arena, text, (size_t)(cross - text)), 0, threads};
}

/* ---- Choosing a layout ---- */

static const struct {
    const char *name;
    unsigned points;
} criteria[CRITERION_COUNT] = {
    [BY_MACHINE] = {"machine", 7},
    [BY_GRID] = {"grid", 3},
    [BY_COMPSET] = {"compset", 2},
    [BY_SIZE] = {"size", 1},
};

const char *criterion_name(enum criterion criterion)
{
    return criteria[criterion].name;
}

struct pes_reading {
    struct model_reader *reader;
    const struct pes_query *query;
    struct pes_file file;
};

/* Returns whether the entry meets this criterion. If it lacks the attribute, it never does. */
static bool judge(struct pes_reading *reading, struct pes_entry *entry, enum criterion criterion,
                  const struct xml_node *node, const char *attribute)
{
    const char *want = xml_attribute(node, attribute);
    const char *subject = reading->query->subjects[criterion];
    bool any = text_equal(want, ANY);
    bool met = any || (want && (criterion == BY_SIZE
                                    ? text_equal(want, subject)
                                    : model_finds(reading->reader, want, subject, &node->place)));
    entry->wants[criterion] = text_or(want, "");
    entry->misses[criterion] = !met;
    entry->miss_count += !met;
    entry->score += any ? 0 : criteria[criterion].points;
    return met;
}

static void read_entry(struct pes_reading *reading, struct pes_entry entry,
                       const struct xml_node *pes)
{
    struct arena *arena = reading->reader->arena;
    const char *comment = xml_text(xml_child(pes, "comment"));
    judge(reading, &entry, BY_COMPSET, pes, "compset");
    judge(reading, &entry, BY_SIZE, pes, "pesize");
    entry.comment = text_is_blank(comment) ? NULL : text_squeeze(arena, comment);
    entry.at = &pes->place;
    entry.node = pes;
    LIST_PUSH(arena, reading->file.entries, entry);
}

/* The machine is tried first, because it rules out most entries, and seldom needs PCRE2. */
static void read_machine(struct pes_reading *reading, const struct xml_node *mach, bool overrides)
{
    struct pes_entry shared = {.overrides = overrides};
    bool ours = judge(reading, &shared, BY_MACHINE, mach, "name");
    if (ours)
        judge(reading, &shared, BY_GRID, mach->parent, "name");
    FOR_EACH_CHILD (pes, mach)
        if (ours && xml_is(pes, "pes"))
            read_entry(reading, shared, pes);
        else
            reading->file.for_other_machines += xml_is(pes, "pes");
}

static void read_grids(struct pes_reading *reading, const struct xml_node *parent, bool overrides)
{
    FOR_EACH_CHILD (grid, parent)
        FOR_EACH_CHILD (mach, grid)
            if (xml_is(grid, "grid") && xml_is(mach, "mach"))
                read_machine(reading, mach, overrides);
}

struct pes_file pes_read(struct model_reader *reader, const struct pes_query *query)
{
    const char *path =
        query->path ? query->path : index_path(reader, "PES_SPEC_FILE", query->component);
    const struct xml_node *root = checkout_file(reader, path);
    if (!root)
        refuse(reader->findings, NULL, RULE_NO_LAYOUTS,
               "check that component out, or give `PECOUNT` as TASKSxTHREADS",
               "the layouts of %s are not in the checkout: there is no %s", query->component,
               path ? checkout_show(reader, path) : "PES_SPEC_FILE in its config_files.xml");
    if (!xml_is(root, "config_pes"))
        refuse(reader->findings, &root->place, RULE_BAD_LAYOUT, NULL,
               "the root of a layout file must be <config_pes>, not <%s>", root->name);
    struct pes_reading reading = {reader, query, {.at = &root->place}};
    read_grids(&reading, root, false);
    read_grids(&reading, xml_child(root, "overrides"), true);
    return reading.file;
}

/* A tie with the best so far is an error even if a better entry follows. */
const struct pes_entry *pes_choose(const struct model_reader *reader, const struct pes_file *file)
{
    const struct pes_entry *best = NULL;
    FOR_EACH (const struct pes_entry, entry, file->entries) {
        if (entry->miss_count > 0 || entry->overrides)
            continue;
        if (best && entry->score == best->score)
            refuse(reader->findings, entry->at, RULE_BAD_LAYOUT,
                   "narrow one of the two, or give `PECOUNT` as TASKSxTHREADS",
                   "this layout fits the case exactly as well as the one at line %u, so CIME "
                   "refuses to choose",
                   best->at->line);
        if (!best || entry->score > best->score)
            best = entry;
    }
    return best;
}

bool pes_is_laid_on_top(const struct pes_entry *entry)
{
    return entry->overrides && entry->miss_count == 0 && entry->score > 0;
}

static bool fits_but_for_size(const struct pes_entry *entry)
{
    return entry->miss_count == (entry->misses[BY_SIZE] ? 1 : 0);
}

string_list pes_sizes(struct arena *arena, const struct pes_file *file)
{
    unsigned to_beat = 0;
    FOR_EACH (const struct pes_entry, entry, file->entries)
        if (entry->miss_count == 0 && !entry->overrides && text_equal(entry->wants[BY_SIZE], ANY))
            to_beat = entry->score > to_beat ? entry->score : to_beat;
    struct map sizes = {0};
    map_add(arena, &sizes, DEFAULT_SIZE);
    FOR_EACH (const struct pes_entry, entry, file->entries)
        if (fits_but_for_size(entry) && (entry->overrides || entry->score >= to_beat) &&
            *entry->wants[BY_SIZE] && !text_equal(entry->wants[BY_SIZE], ANY))
            map_add(arena, &sizes, entry->wants[BY_SIZE]);
    return sizes.keys;
}

static void add_counts(const struct model_reader *reader, preset_list *counts,
                       const struct xml_node *group)
{
    FOR_EACH_CHILD (node, group) {
        long count;
        if (!integer_parse(node->text, &count))
            refuse(reader->findings, &node->place, RULE_BAD_NUMBER, NULL,
                   "<%s> must hold a whole number, not '%.100s'", node->name, node->text);
        LIST_PUSH(reader->arena, *counts,
                  (struct preset){text_upper(reader->arena, node->name),
                                  integer_text(reader->arena, count), &node->place});
    }
}

static void add_presets(const struct model_reader *reader, struct pes_presets *presets,
                        const struct pes_entry *entry)
{
    FOR_EACH_CHILD (node, entry->node)
        if (words_hold("ntasks nthrds rootpe pstrid", node->name))
            add_counts(reader, &presets->counts, node);
        else if (!xml_is(node, "comment") && !text_is_blank(node->text))
            LIST_PUSH(
                reader->arena, presets->others,
                (struct preset){node->name, text_trim(reader->arena, node->text), &node->place});
}

struct pes_presets pes_presets(const struct model_reader *reader, const struct pes_file *file,
                               const struct pes_entry *winner)
{
    struct pes_presets presets = {0};
    if (winner)
        add_presets(reader, &presets, winner);
    FOR_EACH (const struct pes_entry, entry, file->entries)
        if (pes_is_laid_on_top(entry))
            add_presets(reader, &presets, entry);
    return presets;
}
