/* Builds diagnostics and steps, with their places and excerpts. */
#include "base/findings.h"

#include "base/text.h"

#include <errno.h>

/* ---- The table of rules ---- */

const struct rule_entry rule_table[RULE_END] = {
#define RULE(identifier, name, severity, raisers, summary)                                         \
    [RULE_##identifier] = {name, BATCHCFG_##severity, raisers, summary},
#include "base/rules.def"
#undef RULE
};

const char *severity_name(batchcfg_severity severity)
{
    static const char *const names[] = {"note", "warning", "error"};
    return names[severity];
}

enum rule rule_named(const char *name)
{
    for (enum rule rule = NO_RULE + 1; rule < RULE_END; rule++)
        if (text_equal(rule_table[rule].name, name))
            return rule;
    return NO_RULE;
}

string_list rule_names(struct arena *arena, unsigned raisers)
{
    string_list names = {0};
    for (enum rule rule = NO_RULE + 1; rule < RULE_END; rule++)
        if (rule_table[rule].raisers & raisers)
            LIST_PUSH(arena, names, rule_table[rule].name);
    return names;
}

const char *rule_commands(struct arena *arena, enum rule rule)
{
    static const struct {
        unsigned raisers;
        const char *names;
    } commands[] = {
        {BY_PREVIEW | BY_RESOLVE | BY_LAUNCH, "preview"},
        {BY_RESOLVE, "resolve explain"},
        {BY_LAUNCH, "launch"},
        {BY_SCRIPT, "script"},
        {BY_SUBMIT, "submit"},
        {BY_VALIDATE, "validate"},
        {BY_LINT | BY_LINT_DRIVER, "lint"},
        {BY_LIST, "list"},
        {BY_DIFF, "diff"},
        {BY_LINT | BY_REPORT, "report"},
        {BY_INIT, "init"},
        {BY_VERIFY, "verify"},
    };
    if ((rule_table[rule].raisers & BY_READING) == BY_READING)
        return "all";
    string_list names = {0};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (rule_table[rule].raisers & commands[i].raisers)
            LIST_PUSH(arena, names, commands[i].names);
    return strings_join(arena, &names, " ");
}

/* ---- Places, and the findings of a call ---- */

enum {
    EXCERPT_BEFORE = 100, /* bytes of a long line that are shown before the column, */
    EXCERPT_AFTER = 120,  /* and after it */
    LONGEST_COUNTED_LINE = 4096,
    RECENT_FINDINGS = 32,
};

struct place place_start(const struct source *source)
{
    uint32_t bom = text_starts(source->text, "\xef\xbb\xbf") ? 3 : 0;
    return (struct place){.source = source, .offset = bom, .line_start = bom, .line = 1};
}

struct place place_at(struct place from, size_t offset)
{
    const char *text = from.source->text;
    const char *at = text + from.offset;
    while (at < text + offset && (at = memchr(at, '\n', (size_t)(text + offset - at)))) {
        from.line++;
        from.line_start = (uint32_t)(++at - text);
    }
    from.offset = (uint32_t)offset;
    return from;
}

static bool continues_character(char c)
{
    return ((unsigned char)c & 0xc0) == 0x80;
}

static unsigned count_characters(const char *start, const char *end)
{
    if (end - start > LONGEST_COUNTED_LINE)
        return (unsigned)(end - start);
    unsigned count = 0;
    for (; start < end; start++)
        count += !continues_character(*start);
    return count;
}

static void locate(struct arena *arena, batchcfg_diagnostic *finding, const struct place *at)
{
    finding->file = text_printable(arena, at->source->path);
    finding->line = at->line;
    if (at->line == 0)
        return;
    const char *line = at->source->text + at->line_start;
    const char *spot = at->source->text + at->offset;
    const char *start = spot - line > EXCERPT_BEFORE ? spot - EXCERPT_BEFORE : line;
    const char *end = spot;
    while (end - spot < EXCERPT_AFTER && *end && *end != '\n' && *end != '\r')
        end++;
    finding->column = count_characters(line, spot) + 1;
    finding->caret = count_characters(start, spot);
    finding->excerpt = text_printable(arena, text_slice(arena, start, (size_t)(end - start)));
}

static batchcfg_diagnostic *recent_twin(const struct findings *findings,
                                        const batchcfg_diagnostic *fresh)
{
    size_t count = findings->list.count;
    size_t first = count > RECENT_FINDINGS ? count - RECENT_FINDINGS : 0;
    if (fresh->severity == BATCHCFG_ERROR && first < findings->tried_from)
        first = findings->tried_from; /* the caller of findings_try needs its own error */
    for (size_t i = first; i < count; i++) {
        batchcfg_diagnostic *old = findings->list.items[i];
        if (old->line == fresh->line && old->column == fresh->column &&
            text_equal(old->message, fresh->message) && text_equal(old->file, fresh->file))
            return old;
    }
    return NULL;
}

batchcfg_diagnostic *finding_add(struct findings *findings, batchcfg_severity severity,
                                 const struct place *at, enum rule rule, const char *help,
                                 const char *message)
{
    struct arena *arena = findings->arena;
    batchcfg_diagnostic *finding = NEW(arena, batchcfg_diagnostic);
    finding->severity = severity;
    finding->rule = rule_table[rule].name;
    finding->message = text_printable(arena, message);
    finding->help = help ? text_printable(arena, help) : NULL;
    if (at && at->source)
        locate(arena, finding, at);
    batchcfg_diagnostic *twin = recent_twin(findings, finding);
    if (twin)
        return twin;
    LIST_PUSH(arena, findings->list, finding);
    return finding;
}

void refuse(struct findings *findings, const struct place *at, enum rule rule, const char *help,
            const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_vformat(findings->arena, format, arguments);
    va_end(arguments);
    finding_add(findings, BATCHCFG_ERROR, at, rule, help, message);
    guard_raise(BATCHCFG_INVALID);
}

void refuse_io(struct findings *findings, const char *action, const char *path, int error)
{
    if (error == ENOMEM)
        guard_raise(BATCHCFG_NO_MEMORY);
    add_error(findings, NULL, RULE_IO, NULL, "cannot %s %s: %s", action, path, strerror(error));
    guard_raise(BATCHCFG_IO);
}

void refuse_misuse(struct findings *findings, const char *reason)
{
    add_error(findings, NULL, RULE_USAGE, NULL, "%s", reason);
    guard_raise(BATCHCFG_MISUSE);
}

bool finding_is(const batchcfg_diagnostic *finding, enum rule rule)
{
    return finding->rule == rule_table[rule].name;
}

void finding_copy(struct findings *into, const batchcfg_diagnostic *finding)
{
    struct arena *arena = into->arena;
    batchcfg_diagnostic *copy = arena_copy(arena, finding, sizeof *copy);
    copy->message = text_copy(arena, copy->message);
    copy->help = text_copy(arena, copy->help);
    copy->file = text_copy(arena, copy->file);
    copy->excerpt = text_copy(arena, copy->excerpt);
    copy->machine = text_copy(arena, copy->machine);
    LIST_PUSH(arena, into->list, copy);
}

void findings_copy(struct findings *into, const struct findings *from)
{
    FOR_EACH (batchcfg_diagnostic *, finding, from->list)
        finding_copy(into, *finding);
}

void findings_merge(struct findings *into, const struct findings *from)
{
    FOR_EACH (batchcfg_diagnostic *, finding, from->list)
        if (!recent_twin(into, *finding))
            finding_copy(into, *finding);
}

bool findings_reach(const struct findings *findings, batchcfg_severity severity)
{
    FOR_EACH (batchcfg_diagnostic *, finding, findings->list)
        if ((*finding)->severity >= severity)
            return true;
    return false;
}

bool findings_try(struct findings *findings, struct findings *aside, guarded_fn *body,
                  void *context)
{
    size_t before = findings->list.count;
    size_t outer = findings->tried_from;
    findings->tried_from = before;
    bool finished = guard_try(body, context);
    findings->tried_from = outer;
    for (size_t i = before; i < findings->list.count; i++)
        LIST_PUSH(aside->arena, aside->list, findings->list.items[i]);
    findings->list.count = before;
    return finished;
}

void findings_refuse_faults(struct findings *findings, const struct findings *faults)
{
    if (faults->list.count == 0)
        return;
    findings_copy(findings, faults);
    guard_raise(BATCHCFG_INVALID);
}

void findings_be_strict(struct findings *findings)
{
    if (findings_reach(findings, BATCHCFG_WARNING))
        refuse(findings, NULL, RULE_STRICT,
               "to get the answer despite the warnings, leave out `strict`",
               "warnings are fatal in strict mode");
}

void step_add(struct findings *findings, const char *topic, const char *verdict,
              const struct place *at, const char *text)
{
    struct arena *arena = findings->arena;
    batchcfg_step *step = NEW(arena, batchcfg_step);
    *step =
        (batchcfg_step){.topic = topic, .verdict = verdict, .text = text_printable(arena, text)};
    if (at && at->source) {
        step->file = text_printable(arena, at->source->path);
        step->line = at->line;
    }
    LIST_PUSH(arena, *findings->steps, step);
}
