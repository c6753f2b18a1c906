#include "job/overlay.h"

#include "job/overlay_checks.h"
#include "scheduler/families.h"

/* One line or drop of the overlay. */
struct overlay_edit {
    const struct line *line; /* NULL for a drop */
    const struct place *at;
    const char *text;
    bool is_placed;
};

struct editor {
    struct arena *arena;
    struct findings *findings;
    const struct batch *batch;
    LIST(struct overlay_edit *) edits;
    struct map by_family; /* the last edit of each */
    string_list displaced;
};

static void add_edit(struct editor *editor, const struct scheduler *scheduler,
                     struct overlay_edit given)
{
    struct overlay_edit *edit = arena_copy(editor->arena, &given, sizeof given);
    LIST_PUSH(editor->arena, editor->edits, edit);
    string_list families = options_families(editor->arena, scheduler, edit->text, edit->line);
    FOR_EACH (const char *, family, families)
        map_put(editor->arena, &editor->by_family, *family, edit);
}

static bool starts_another_part(const struct editor *editor, const struct line *line)
{
    option_list options = options_parse(editor->arena, editor->batch->scheduler, line->text);
    FOR_EACH (const struct option, option, options)
        if (option_separates(editor->batch->scheduler, option))
            return true;
    return false;
}

/* A line for another reader than the scheduler, such as a command, replaces nothing. Nor do those
 * after a word such as hetjob. */
static void add_lines(struct editor *editor, const line_list *lines)
{
    const struct batch *batch = editor->batch;
    bool in_first_part = true;
    FOR_EACH (const struct line *, line, *lines) {
        in_first_part = in_first_part && !starts_another_part(editor, *line);
        bool is_option = in_first_part && batch_reader(batch, *line) == batch->scheduler &&
                         !directive_is_command(*line);
        add_edit(editor, batch->scheduler,
                 (struct overlay_edit){
                     .line = *line, .at = (*line)->at, .text = is_option ? (*line)->text : ""});
    }
}

/* Dropping -l drops -l:select too. */
static struct overlay_edit *edit_for(const struct editor *editor, const char *family)
{
    struct overlay_edit *edit = map_get(&editor->by_family, family);
    return edit ? edit
                : map_get(&editor->by_family,
                          text_slice(editor->arena, family, strcspn(family, ":")));
}

static void explain_cut(const struct editor *editor, const struct line *line,
                        const struct overlay_edit *edit)
{
    struct arena *arena = editor->arena;
    const char *where = edit->at->line
                            ? text_format(arena, "%s:%u", edit->at->source->path, edit->at->line)
                            : "this call";
    explain(editor->findings, line->kind == DIRECTIVE ? "directives" : "submit", SKIPPED, line->at,
            edit->line ? "%s: replaced by %s, from %s" : "%s: dropped as %s, by %s",
            text_trim(arena, line->text), text_trim(arena, edit->text), where);
}

/* Within an overlay too, a later use of an option replaces an earlier one. */
static void cut_superseded(struct editor *editor, struct overlay_edit *edit)
{
    struct arena *arena = editor->arena;
    const struct scheduler *scheduler = editor->batch->scheduler;
    string_list families = options_families(arena, scheduler, edit->text, true);
    FOR_EACH (const char *, family, families) {
        const struct overlay_edit *last = map_get(&editor->by_family, *family);
        if (last == edit)
            continue;
        explain_cut(editor, edit->line, last);
        struct line *rest = arena_copy(arena, edit->line, sizeof *rest);
        edit->text = rest->text = options_without(arena, scheduler, rest->text, *family);
        edit->line = rest;
        edit->is_placed = text_is_blank(rest->text);
    }
}

/* Appends what is left of a line, and then the lines of its kind that take its options' place.
 * Says whether nothing is left. */
static bool edit_line(struct editor *editor, const struct line *line, line_list *into)
{
    struct arena *arena = editor->arena;
    const struct scheduler *scheduler = editor->batch->scheduler;
    bool is_option = batch_reader(editor->batch, line) == scheduler && !directive_is_command(line);
    string_list families = options_families(arena, scheduler, is_option ? line->text : "", false);
    struct line rest = *line;
    line_list successors = {0};
    FOR_EACH (const char *, family, families) {
        struct overlay_edit *edit = edit_for(editor, *family);
        if (!edit)
            continue;
        explain_cut(editor, line, edit);
        rest.text = options_without(arena, scheduler, rest.text, *family);
        if (edit->line && edit->line->kind == DIRECTIVE && line->kind == ARGUMENT)
            LIST_PUSH(arena, editor->displaced, *family);
        if (edit->line && edit->line->kind == line->kind && !edit->is_placed) {
            edit->is_placed = true;
            LIST_PUSH(arena, successors, edit->line);
        }
    }
    bool is_gone = rest.text != line->text && text_is_blank(rest.text);
    if (!is_gone)
        LIST_PUSH(arena, *into,
                  rest.text == line->text ? line : arena_copy(arena, &rest, sizeof rest));
    FOR_EACH (const struct line *, successor, successors)
        LIST_PUSH(arena, *into, *successor);
    return is_gone;
}

static void append_unplaced(struct editor *editor, enum line_kind kind, bool commands_too,
                            line_list *into)
{
    FOR_EACH (struct overlay_edit *, edit, editor->edits) {
        const struct line *line = (*edit)->line;
        if (line && line->kind == kind && !(*edit)->is_placed &&
            (commands_too || !directive_is_command(line))) {
            (*edit)->is_placed = true;
            LIST_PUSH(editor->arena, *into, line);
        }
    }
}

/* A scheduler reads no directive after a command, so new ones go before the first. */
static line_list edit_directives(struct editor *editor, const line_list *directives)
{
    line_list edited = {0};
    bool before_commands = true;
    FOR_EACH (const struct line *, directive, *directives) {
        if (before_commands && directive_is_command(*directive)) {
            append_unplaced(editor, DIRECTIVE, false, &edited);
            before_commands = false;
        }
        edit_line(editor, *directive, &edited);
    }
    append_unplaced(editor, DIRECTIVE, true, &edited);
    return edited;
}

static bool lacks_value(const struct editor *editor, const struct line *argument)
{
    option_list options = options_parse(editor->arena, editor->batch->scheduler, argument->text);
    return options.count > 0 && LIST_LAST(options).fault == OPTION_NO_VALUE &&
           !LIST_LAST(options).value;
}

/* A flag and its value may be two elements, which go together. */
static line_list edit_arguments(struct editor *editor, const line_list *arguments)
{
    line_list edited = {0};
    bool value_goes = false;
    FOR_EACH (const struct line *, argument, *arguments)
        if (value_goes && *(*argument)->text != '-')
            value_goes = false;
        else
            value_goes = edit_line(editor, *argument, &edited) && lacks_value(editor, *argument);
    append_unplaced(editor, ARGUMENT, true, &edited);
    return edited;
}

struct lines overlay_lines(struct findings *findings, const struct batch *batch,
                           const struct block *overlay, struct lines lines, struct lines added)
{
    struct editor editor = {.arena = findings->arena,
                            .findings = findings,
                            .batch = batch,
                            .displaced = lines.displaced};
    if (!findings->errors_only) /* a case's stored arguments are in no block */
        warn_of_overlay_faults(findings, idle_drops(editor.arena, overlay,
                                                    (batch_list){.items = &batch, .count = 1},
                                                    lines.arguments));
    FOR_EACH (const struct drop, drop, overlay->drops)
        if (drop->option)
            add_edit(&editor, batch->scheduler,
                     (struct overlay_edit){.at = drop->at, .text = drop->option});
    add_lines(&editor, &added.directives);
    add_lines(&editor, &added.arguments);
    FOR_EACH (struct overlay_edit *, edit, editor.edits)
        if ((*edit)->line)
            cut_superseded(&editor, *edit);
    lines.directives = edit_directives(&editor, &lines.directives);
    lines.arguments = edit_arguments(&editor, &lines.arguments);
    lines.displaced = editor.displaced;
    return lines;
}
