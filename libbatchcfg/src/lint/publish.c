/* Baselines, the publishing of findings as diagnostics, and the edits of --fix. */
#include "lint/publish.h"

#include "base/files.h"
#include "base/writing.h"

#include <stdlib.h>

/* ---- Baselines ---- */

#define HEADER "# batchcfg baseline, format 1"

struct baseline {
    struct arena *arena;
    struct findings *findings;
    const char *path;
    const char *folder; /* absolute, with a slash at its end */
    bool for_writing;
    struct map counts; /* entry -> how many findings it still accepts */
    struct map linted; /* the paths of the files that were linted */
    string_list fresh;
};

static void read_entries(struct baseline *baseline)
{
    struct arena *arena = baseline->arena;
    const struct source *file = path_read(arena, baseline->findings, baseline->path);
    string_list lines =
        strings_split(arena, source_plain_text(arena, baseline->findings, file), "\n", false);
    if (lines.count > 0 && !text_equal(lines.items[0], HEADER))
        refuse(baseline->findings, &(struct place){.source = file}, RULE_BASELINE,
               "a baseline starts with \"" HEADER "\"",
               "this is not a baseline, or is one from a later batchcfg");
    FOR_EACH (const char *, line, lines) {
        if (**line == '#')
            continue;
        if (strings_split(arena, *line, "\t", true).count != 4)
            refuse(baseline->findings, &(struct place){.source = file}, RULE_BASELINE, NULL,
                   "an entry of a baseline must have four fields, separated by tabs, and this does "
                   "not: %s",
                   *line);
        size_t *count = map_ensure(arena, &baseline->counts, *line, sizeof *count);
        ++*count;
    }
}

struct baseline *baseline_open(struct arena *arena, struct findings *findings, const char *path,
                               bool for_writing)
{
    struct baseline *baseline = NEW(arena, struct baseline);
    *baseline = (struct baseline){
        .arena = arena, .findings = findings, .path = path, .for_writing = for_writing};
    baseline->folder = path_join(arena, path_absolute(arena, path_folder(arena, path)), "");
    if (!for_writing || file_exists(path))
        read_entries(baseline);
    return baseline;
}

static const char *relative_path(const struct baseline *baseline, const struct source *file)
{
    const char *path = path_absolute(baseline->arena, file->path);
    size_t shared = 0;
    for (size_t i = 0; path[i] && path[i] == baseline->folder[i]; i++)
        shared = path[i] == '/' ? i + 1 : shared;
    struct buffer relative = {.arena = baseline->arena};
    for (const char *at = baseline->folder + shared; (at = strchr(at, '/')); at++)
        buffer_add(&relative, "../");
    buffer_add(&relative, path + shared);
    return text_squeeze(baseline->arena, buffer_text(&relative));
}

static const char *describe_block(struct arena *arena, const struct place *at)
{
    if (enclosing_named(at, "machine"))
        return text_or(typed_attribute(enclosing_named(at, "machine"), "MACH"), "-");
    at = enclosing_named(at, "batch_system");
    return at ? text_format(arena, "%s/%s", text_or(typed_attribute(at, "MACH"), "*"),
                            typed_attribute(at, "type"))
              : "-";
}

void baseline_start_file(struct baseline *baseline, const struct source *file)
{
    map_add(baseline->arena, &baseline->linted, relative_path(baseline, file));
}

/* Whether the finding is accepted. An entry accepts one finding; when writing, each gets one. */
static bool baseline_accepts(struct baseline *baseline, const struct source *file,
                             const struct record *record)
{
    struct arena *arena = baseline->arena;
    const char *entry =
        text_format(arena, "%s\t%s\t%s\t%s", record->diagnostic.rule, relative_path(baseline, file),
                    record->block, text_or(record->element, "-"));
    if (baseline->for_writing) {
        LIST_PUSH(arena, baseline->fresh, entry);
        return true;
    }
    size_t *count = map_get(&baseline->counts, entry);
    if (!count || *count == 0)
        return false;
    --*count;
    return true;
}

void baseline_write(struct baseline *baseline)
{
    struct arena *arena = baseline->arena;
    string_list entries = baseline->fresh;
    FOR_EACH (const char *, entry, baseline->counts.keys) {
        const size_t *count = map_get(&baseline->counts, *entry);
        bool replaced =
            map_get(&baseline->linted, strings_split(arena, *entry, "\t", true).items[1]);
        for (size_t i = 0; i < *count && !replaced; i++)
            LIST_PUSH(arena, entries, *entry);
    }
    strings_sort(&entries);
    const char *text = text_format(arena, HEADER "\n%s%s", strings_join(arena, &entries, "\n"),
                                   entries.count ? "\n" : "");
    file_replace(arena, baseline->findings, baseline->path, text, false);
}

/* ---- From findings to diagnostics ---- */

const char *whole_path(struct publisher *publisher, const char *path)
{
    struct arena *arena = publisher->arena;
    if (!map_get(&publisher->whole_paths, path))
        map_put(arena, &publisher->whole_paths, text_copy(arena, path), path_absolute(arena, path));
    return map_get(&publisher->whole_paths, path);
}

/* NULL for a repeat. */
static struct record *add_record(struct publisher *publisher, const batchcfg_diagnostic *diagnostic)
{
    struct arena *arena = publisher->arena;
    const char *path = diagnostic->file ? whole_path(publisher, diagnostic->file) : "";
    if (!map_add(arena, &publisher->recorded,
                 text_format(arena, "%s:%u:%u:%s", path, diagnostic->line, diagnostic->column,
                             diagnostic->message)))
        return NULL;
    struct findings copy = {.arena = arena};
    finding_copy(&copy, diagnostic);
    LIST_PUSH(arena, publisher->records,
              (struct record){.diagnostic = *copy.list.items[0], .path = path, .block = "-"});
    return &LIST_LAST(publisher->records);
}

void record_faults(struct publisher *publisher, const struct findings *faults)
{
    FOR_EACH (batchcfg_diagnostic *, fault, faults->list)
        add_record(publisher, *fault);
}

void record_findings(struct publisher *publisher, const finding_list *findings)
{
    struct arena *arena = publisher->arena;
    size_t first = publisher->records.count; /* a gist means nothing in another site */
    FOR_EACH (struct lint_finding *, entry, *findings) {
        const struct lint_finding *finding = *entry;
        if (finding->severity == NOTE && !publisher->with_notes)
            continue;
        batchcfg_diagnostic *diagnostic =
            finding_add(&(struct findings){.arena = arena}, finding->severity, &finding->place,
                        finding->rule, finding->help, finding->message);
        diagnostic->machine = typed_attribute(lint_owner_of(finding->at), "MACH");
        struct record *record = add_record(publisher, diagnostic);
        if (!record)
            continue;
        record->block = text_copy(arena, describe_block(arena, finding->at));
        record->element = finding->at ? typed_element(arena, finding->at) : NULL;
        record->gist = finding->gist ? text_format(arena, "%zu %s", first, finding->gist) : NULL;
        record->is_accepted = finding->severity != NOTE && publisher->baseline &&
                              baseline_accepts(publisher->baseline, finding->place.source, record);
    }
}

/* The records that have one gist. */
struct siblings {
    const batchcfg_diagnostic *first;
    string_list other_lines;
};

typedef LIST(struct siblings *) siblings_list;

static siblings_list gather_siblings(const struct publisher *publisher, bool of_old)
{
    struct arena *arena = publisher->arena;
    siblings_list gathered = {0};
    struct map by_gist = {0};
    FOR_EACH (const struct record, record, publisher->records) {
        if (record->is_accepted || record->is_old != of_old)
            continue;
        struct siblings *siblings = record->gist ? map_get(&by_gist, record->gist) : NULL;
        if (siblings && siblings->first->line != record->diagnostic.line) {
            strings_add_new(arena, &siblings->other_lines,
                            integer_text(arena, record->diagnostic.line));
        } else if (!siblings) {
            siblings = NEW(arena, struct siblings);
            siblings->first = &record->diagnostic;
            LIST_PUSH(arena, gathered, siblings);
            if (record->gist)
                map_put(arena, &by_gist, record->gist, siblings);
        }
    }
    return gathered;
}

size_t publish(const struct publisher *publisher, struct findings *report)
{
    struct arena *arena = publisher->arena;
    siblings_list shown = gather_siblings(publisher, false);
    FOR_EACH (struct siblings *, siblings, shown) {
        batchcfg_diagnostic diagnostic = *(*siblings)->first;
        const string_list *lines = &(*siblings)->other_lines;
        if (lines->count > 0)
            diagnostic.message = text_format(
                arena, "%s; the same holds for other queues at line%s %s", diagnostic.message,
                lines->count > 1 ? "s" : "", strings_join(arena, lines, ", "));
        finding_copy(report, &diagnostic);
    }
    siblings_list old = gather_siblings(publisher, true);
    size_t count = 0;
    FOR_EACH (struct siblings *, siblings, old)
        count += (*siblings)->first->severity != NOTE;
    return count;
}

/* ---- Making the edits that findings offer ---- */

static int compare_edits(const void *a, const void *b)
{
    size_t first = ((const struct edit *)a)->span.start;
    size_t second = ((const struct edit *)b)->span.start;
    return (first > second) - (first < second);
}

size_t fix_file(struct arena *arena, struct findings *report, const struct source *file,
                const finding_list *findings)
{
    LIST(struct edit) edits = {0};
    FOR_EACH (struct lint_finding *, finding, *findings)
        FOR_EACH (struct edit, edit, (*finding)->edits)
            if ((*finding)->place.source == file)
                LIST_PUSH(arena, edits, *edit);
    if (edits.count == 0)
        return 0;
    if (file->transcoded || strlen(file->text) != file->size || !file_exists(file->path)) {
        add_warning(
            report, &(struct place){.source = file}, RULE_ENCODING, "save it as UTF-8",
            "this file cannot be edited in place: it is in UTF-16, or is not a regular file");
        return 0;
    }
    qsort(edits.items, edits.count, sizeof *edits.items, compare_edits);
    struct buffer text = {.arena = arena};
    size_t copied = 0;
    size_t made = 0;
    FOR_EACH (struct edit, edit, edits) {
        if (edit->span.start < copied) /* it overlaps the one before */
            continue;
        buffer_append(&text, file->text + copied, edit->span.start - copied);
        buffer_add(&text, edit->text);
        copied = edit->span.end;
        made++;
    }
    buffer_add(&text, file->text + copied);
    file_replace(arena, report, file->path, buffer_text(&text), false);
    return made;
}
