/* Records findings, and answers the questions that several families of rules ask. */
#include "lint/linter.h"

#include "base/expression.h"
#include "job/lines.h"
#include "site/site.h"

enum { LONGEST_JUDGED = MAX_PATTERN_SIZE / 8 };

document_list lint_documents(const struct linter *linter)
{
    document_list documents = {0};
    FOR_EACH (const struct document *, file, linter->site->batch_files)
        LIST_PUSH(linter->arena, documents, *file);
    FOR_EACH (const struct document *, file, linter->site->machine_files)
        LIST_PUSH(linter->arena, documents, *file);
    return documents;
}

bool lint_covers(const struct linter *linter, const struct place *at)
{
    FOR_EACH (const struct document *, target, linter->targets)
        if (document_holds(*target, at))
            return !at->source->builtin || (*target)->at->source->builtin;
    return at && at->element && linter->targets.count == 0;
}

const char *place_key(struct arena *arena, const struct place *at, const char *aspect)
{
    return text_concat(arena, map_key_of(arena, at), aspect);
}

bool lint_once(struct linter *linter, const struct place *at, const char *aspect)
{
    return map_add(linter->arena, &linter->done, place_key(linter->arena, at, aspect));
}

void lint_mark_uncertain(struct linter *linter, const struct place *directives)
{
    map_add(linter->arena, &linter->uncertain, place_key(linter->arena, directives, ""));
}

bool lint_once_for(struct linter *linter, enum setting first, enum setting second)
{
    const struct batch *batch = linter->platform->batch;
    const char *aspect = text_concat(linter->arena, setting_names[first],
                                     batch->scheduler ? batch->scheduler->name : "");
    return lint_once(linter, batch_place(batch, first),
                     place_key(linter->arena, batch_place(batch, second), aspect));
}

const struct place *lint_owner_of(const struct place *at)
{
    const struct place *block = enclosing_named(at, "batch_system");
    return block ? block : enclosing_named(at, "machine");
}

const struct place *lint_home_of_settings(const struct batch *batch)
{
    return batch->generic && batch->own ? batch->generic->at : NULL;
}

struct lint_finding *lint_add_at_place(struct linter *linter, batchcfg_severity severity,
                                       struct place place, struct trap trap)
{
    struct lint_finding *finding = NEW(linter->arena, struct lint_finding);
    *finding = (struct lint_finding){.severity = severity,
                                     .rule = trap.rule,
                                     .message = text_copy(linter->arena, trap.message),
                                     .help = text_copy(linter->arena, trap.help),
                                     .place = place};
    LIST_PUSH(linter->arena, linter->findings, finding);
    return finding;
}

/* No case fails by a block that no machine uses. A generic one may wait for years. */
static batchcfg_severity severity_at(const struct linter *linter, const struct place *at,
                                     batchcfg_severity severity)
{
    if (!linter->unused)
        return severity;
    const struct block *generic = linter->platform->batch->generic;
    bool knows_machines = linter->site->machines.keys.count > 0 && !linter->is_partial;
    if (generic && knows_machines && enclosing_named(at, "batch_system") == generic->at)
        return NOTE;
    return severity == ERROR ? WARNING : severity;
}

static bool is_for_one_queue(const struct place *at)
{
    return text_equal(typed_name(at), "queue") || typed_attribute(at, "job_queue") ||
           typed_attribute(enclosing_named(at, "directives"), "queue");
}

void lint_set_gist(struct linter *linter, struct lint_finding *finding, const char *gist)
{
    if (finding && is_for_one_queue(finding->at))
        finding->gist = place_key(
            linter->arena, enclosing_named(finding->at, "batch_system"),
            text_format(linter->arena, " %d %d %s", finding->rule, finding->severity, gist));
}

struct lint_finding *lint_add(struct linter *linter, batchcfg_severity severity,
                              const struct place *at, const char *attribute, struct trap trap)
{
    if (!trap.rule || !lint_covers(linter, at) || !lint_once(linter, at, trap.message))
        return NULL;
    if (map_get(&linter->garbled, place_key(linter->arena, at, "")))
        severity = NOTE;
    struct lint_finding *finding =
        lint_add_at_place(linter, severity_at(linter, at, severity),
                          attribute ? attribute_place(at, attribute) : *at, trap);
    finding->at = at;
    lint_set_gist(linter, finding, trap.message);
    if (attribute && trap.correction)
        lint_offer_edit(linter, finding, value_span(at, attribute), trap.correction);
    return finding;
}

void lint_offer_edit(struct linter *linter, struct lint_finding *finding, struct span span,
                     const char *text)
{
    if (finding && span.end > 0)
        LIST_PUSH(linter->arena, finding->edits,
                  (struct edit){span, text_copy(linter->arena, text)});
}

const char *lint_where(const struct linter *linter, const struct place *at,
                       const struct place *from)
{
    if (at->source == from->source)
        return text_format(linter->arena, "line %u", at->line);
    const char *path = at->source->path;
    while (strchr(path, '/') != strrchr(path, '/'))
        path = strchr(path, '/') + 1;
    return text_format(linter->arena, "%s:%u", path, at->line);
}

/* Files by themselves may be for any release. */
static bool is_retired(const struct batchcfg_site *site, const char *name)
{
    bool is_dated = site->options.release || site->checkout || site->has_machines_v3;
    return is_dated && text_equal(name, "SMP_PRESENT") && !site_has(site, HAS_SMP_PRESENT);
}

bool lint_knows_variable(const struct linter *linter, const char *name)
{
    if (strstr(name, "::")) /* another job's */
        name = strstr(name, "::") + strlen("::");
    const struct machine *machine = linter->platform->machine;
    return (is_cime_variable(linter->arena, name) && !is_retired(linter->site, name)) ||
           map_get(&linter->declared, name) ||
           (lint_machine_is_ours(linter) && linter->in_machines_file && known_variable(name)) ||
           table_find(&machine->fields, name) || table_find(&machine->defaults, name) ||
           table_find(&linter->site->stored, name);
}

bool lint_machine_is_ours(const struct linter *linter)
{
    return typed_attribute(linter->platform->machine->at, "format") != NULL;
}

long lint_full_node(const struct linter *linter)
{
    const struct entry *stored = table_get(&linter->site->stored, VAR(MAX_MPITASKS_PER_NODE));
    long most = most_tasks_per_node(linter->platform->machine);
    long tasks;
    if (stored && integer_parse(stored->text, &tasks))
        most = greatest(most, tasks);
    return least(most, MAX_COUNT);
}

const string_list *lint_known_names(struct linter *linter, const char *kind)
{
    static const string_list none;
    if (linter->known_names.keys.count == 0)
        linter->known_names = known_names_read(linter->arena);
    const string_list *names = map_get(&linter->known_names, kind);
    return names ? names : &none;
}

bool lint_name_holds(struct linter *linter, const char *name, const char *kind)
{
    const string_list *parts = lint_known_names(linter, kind);
    FOR_EACH (const char *, part, *parts)
        if (strstr(text_lower(linter->arena, name), *part))
            return true;
    return false;
}

bool lint_argument_is_named(const struct linter *linter, const struct line *line)
{
    return argument_is_named(linter->site, line) ||
           (line->flag && linter->site->release.is_doubtful);
}

const char *lint_text_of(const struct linter *linter, const struct line *line)
{
    const char *name = line->value;
    if (!name || !lint_argument_is_named(linter, line))
        return line->text;
    if (lint_knows_variable(linter, name))
        return join_argument(linter->arena, line->flag, text_concat(linter->arena, "$", name));
    bool is_sum =
        strchr(name, ' ') && strpbrk(name, "*/+-") && expression_is_valid(linter->arena, name);
    return is_sum ? join_argument(linter->arena, line->flag, "$TOTALPES") /* or any number */
                  : line->text;
}

const option_list *lint_options_of(struct linter *linter, const struct scheduler *scheduler,
                                   const struct line *line)
{
    const char *key = text_concat(linter->arena, scheduler->name, lint_text_of(linter, line));
    const option_list *options = map_get(&linter->options, key);
    if (!options) {
        option_list parsed = options_parse(linter->arena, scheduler, key + strlen(scheduler->name));
        options = arena_copy(linter->arena, &parsed, sizeof parsed);
        map_put(linter->arena, &linter->options, key, options);
    }
    return options;
}

bool lint_matches(struct linter *linter, const char *pattern, const char *text)
{
    const struct pattern *compiled = map_get(&linter->patterns, pattern);
    if (!compiled) {
        compiled = pattern_compile(linter->arena, pattern, PATTERN_WHOLE);
        map_put(linter->arena, &linter->patterns, pattern, compiled);
    }
    return strlen(text) > LONGEST_JUDGED ||
           pattern_matches(compiled, text, &(struct findings){.arena = linter->arena}, NULL);
}

bool lint_finds(struct linter *linter, const char *pattern, const char *text)
{
    return strlen(text) <= LONGEST_JUDGED && lint_matches(linter, pattern, text);
}

void report_incomplete(struct linter *linter, const struct space *space)
{
    const struct batch *batch = linter->platform->batch;
    if (space->incomplete)
        lint_report(linter, space->truncated ? WARNING : NOTE, batch_home(batch), NULL,
                    RULE_INCOMPLETE_ANALYSIS, NULL, "not every case of %s is checked: %s",
                    linter->platform->machine->name, space->incomplete);
}
