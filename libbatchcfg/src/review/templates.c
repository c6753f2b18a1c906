#include "review/templates.h"

#include "space/space.h"

struct found_template {
    struct job job;              /* one that is made from it */
    const struct source *source; /* NULL if it is not there */
};

static void read_template(void *context)
{
    struct found_template *found = context;
    found->source = job_template(&found->job);
}

/* By the names that the jobs of all the workflows give them. */
static struct map templates_of(struct arena *arena, const struct platform *platform)
{
    struct map templates = {0};
    const struct map *workflows = &platform->site->workflows;
    struct job *job = space_ask(arena, space_new(arena, platform, 1, 0), platform, 0, NULL).job;
    for (size_t i = 0; job && i < workflows->keys.count; i++) {
        const struct workflow *workflow = map_get(workflows, workflows->keys.items[i]);
        FOR_EACH (const struct job_spec, spec, workflow->jobs) {
            const struct entry *name = job_field(spec, platform->machine->name, "template");
            if (!name || map_get(&templates, name->text))
                continue;
            struct found_template *found = map_ensure(arena, &templates, name->text, sizeof *found);
            found->job = *job;
            found->job.spec = spec;
            guard_try(read_template, found);
        }
    }
    return templates;
}

/* Such as the first line, or a directive for a burst buffer. The schedulers' own are read with the
 * head. */
static bool is_more_than_a_comment(struct arena *arena, const char *line, bool is_in_head)
{
    const char *word = text_slice(arena, line, strcspn(line, WHITESPACE));
    if (is_in_head && scheduler_by_prefix(word))
        return false;
    return is_one_of(line[1], "!$") ||
           (is_letter(line[1]) && text_equal(word, text_upper(arena, word)));
}

static bool is_command(struct arena *arena, const char *line, bool is_in_head)
{
    if (*line == '#')
        return is_more_than_a_comment(arena, line, is_in_head);
    return *line && !text_equal(text_lower(arena, line), "{{ batchdirectives }}");
}

/* Indentation is kept, since a template may be in Python. */
static const char *commands_of(struct arena *arena, const struct found_template *found)
{
    struct buffer commands = {.arena = arena};
    const struct script_head *head = template_head(arena, &found->job);
    uint32_t number = 0;
    for (const char *at = found->source->text; *at;) {
        size_t length = strcspn(at, "\n");
        const char *line = text_trim(arena, text_slice(arena, at, length));
        bool is_in_head = !head->foreign && (!head->command || ++number < head->command->line);
        if (is_command(arena, line, is_in_head))
            buffer_format(&commands, "%.*s%s\n", (int)strspn(at, " \t"), at, line);
        at += length + (at[length] == '\n');
    }
    return buffer_text(&commands);
}

static const char *text_of(const struct found_template *found)
{
    return found && found->source ? found->source->text : NULL;
}

bool compare_templates(struct changes *changes, struct arena *scratch,
                       const struct platform versions[VERSIONS])
{
    struct map before = templates_of(scratch, &versions[BEFORE]);
    struct map after = templates_of(scratch, &versions[AFTER]);
    bool same = before.keys.count == after.keys.count;
    FOR_EACH (const char *, name, after.keys) {
        const struct found_template *old = map_get(&before, *name);
        const struct found_template *current = map_get(&after, *name);
        if (text_equal(text_of(old), text_of(current)))
            continue;
        same = false;
        if (text_of(old) && text_of(current) &&
            !text_equal(commands_of(scratch, old), commands_of(scratch, current)))
            add_value(changes->arena, &changes->uncompared, current->source->path,
                      "the commands of a job's script");
    }
    return same;
}
