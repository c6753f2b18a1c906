#include "resolve/lines.h"

#include "base/shell.h"
#include "resolve/select.h"

static void add_directives(const struct job *job, const struct block *block, line_list *directives,
                           group_list *groups)
{
    FOR_EACH (const struct group *, group, block->groups) {
        if (!scope_applies_explained(job->variables, &(*group)->scope, "directives"))
            continue;
        if (groups)
            LIST_PUSH(job->arena, *groups, *group);
        FOR_EACH (const struct line *, directive, (*group)->lines)
            LIST_PUSH(job->arena, *directives, *directive);
    }
}

static void add_arguments(const struct job *job, const struct block *block, line_list *arguments)
{
    FOR_EACH (const struct line *, entry, block->arguments) {
        const struct line *argument = *entry;
        if (!argument->flag && !block->is_overlay && !argument->at->source->builtin &&
            site_has(job->platform.site, ARGUMENT_IS_UNREAD))
            add_warning(job->findings, argument->at, RULE_RELEASE_TRAP,
                        "write it as <arg flag=\"...\" name=\"...\"/>",
                        "%s does not read <argument>, so '%s' is left out",
                        release_name(job->platform.site->release.id), argument->text);
        else if (!argument->job_queue || text_equal(argument->job_queue, job->primary_queue))
            LIST_PUSH(job->arena, *arguments, argument);
        else
            explain(job->findings, "submit", SKIPPED, argument->at,
                    "%s: it is for queue %s, and the primary job has %s", argument->text,
                    argument->job_queue, job->primary_queue);
    }
}

static struct lines select_over(const struct job *job, const line_list *stored, group_list *groups)
{
    const struct batch *batch = job->platform.batch;
    struct lines lines = {0};
    if (batch_is_none(batch))
        return lines;
    if (stored)
        lines.arguments = *stored;
    FOR_EACH (const struct block *, entry, batch->stack) {
        const struct block *block = *entry;
        struct lines added = {0};
        struct lines *into = block->is_overlay ? &added : &lines;
        add_directives(job, block, &into->directives, groups);
        if (block->is_overlay || !stored)
            add_arguments(job, block, &into->arguments);
        if (block->is_overlay)
            lines = overlay_lines(job->findings, batch, block, lines, added);
    }
    return lines;
}

struct lines select_lines(const struct job *job, group_list *groups)
{
    return select_over(job, NULL, groups);
}

/* A case stores its arguments as one string. A word with a dash starts each. */
static line_list split_flags(struct arena *arena, struct value flags)
{
    line_list arguments = {0};
    const char *at = flags.text + strspn(flags.text, WHITESPACE);
    while (*at) {
        const char *start = at;
        do {
            at += shell_word_length(at);
            at += strspn(at, WHITESPACE);
        } while (*at && *at != '-');
        struct line argument = {
            .kind = ARGUMENT,
            .at = flags.at,
            .is_users = !flags.at,
            .text = text_trim(arena, text_slice(arena, start, (size_t)(at - start)))};
        LIST_PUSH(arena, arguments, arena_copy(arena, &argument, sizeof argument));
    }
    return arguments;
}

/* Stored flags were chosen for the stored queue and blocks. */
static bool stored_flags_are_stale(const struct job *job)
{
    const struct entry *queue = map_get(&job->roster->primary->fields, "JOB_QUEUE");
    return job->platform.site->has_added_blocks ||
           (job->platform.batch->has_arguments_by_queue && queue &&
            !text_equal(queue->text, job->primary_queue));
}

static bool flags_replace_arguments(const struct job *job, struct value flags)
{
    const struct batchcfg_site *site = job->platform.site;
    if (!site_has(site, ARGUMENTS_NAME_VARIABLES))
        return flags.text && !(flags.at && site->is_case && stored_flags_are_stale(job));
    if (text_is_blank(flags.text))
        return false;
    if (site_has(site, STORED_FLAGS_ARE_IGNORED))
        add_warning(job->findings, flags.at, RULE_RELEASE_TRAP,
                    "pass them to submit as `batch_args`", "%s ignores BATCH_COMMAND_FLAGS",
                    release_name(site->release.id));
    return !site_has(site, STORED_FLAGS_ARE_IGNORED);
}

const struct lines *job_lines(struct job *job)
{
    if (job->lines)
        return job->lines;
    struct value flags = variable_find(job->variables, VAR(BATCH_COMMAND_FLAGS));
    bool flags_hold = flags_replace_arguments(job, flags);
    line_list stored = flags_hold ? split_flags(job->arena, flags) : (line_list){0};
    struct lines lines = select_over(job, flags_hold ? &stored : NULL, NULL);
    job->lines = arena_copy(job->arena, &lines, sizeof lines);
    return job->lines;
}
