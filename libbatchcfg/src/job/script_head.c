#include "job/script_head.h"

#include "case/expand.h"
#include "site/locator.h"

#include <strings.h>

/* ---- The script's file ---- */

static const char *script_name(const struct variables *variables)
{
    const char *name = variables->spec->name;
    const struct entry *hidden = job_field(variables->spec, variables->machine->name, "hidden");
    bool visible =
        hidden ? strcasecmp(hidden->text, "false") == 0 : text_equal(name, "case.st_archive");
    return text_concat(variables->arena, visible ? "" : ".", name);
}

const char *job_script_name(const struct job *job)
{
    return script_name(job->variables);
}

const char *case_script(const struct variables *variables)
{
    struct storage storage = site_storage(variables->arena, variables->site);
    const char *caseroot = table_get(&variables->site->paths, VAR(CASEROOT));
    const char *path = path_join(variables->arena, caseroot, script_name(variables));
    return storage_has_file(&storage, path) ? path : NULL;
}

bool case_awaits_setup(const struct variables *primary)
{
    struct storage storage = site_storage(primary->arena, primary->site);
    const char *caseroot = table_get(&primary->site->paths, VAR(CASEROOT));
    return !case_script(primary) &&
           storage_has_folder(&storage, path_join(primary->arena, caseroot, LOCKED_FOLDER));
}

/* ---- Finding the template ---- */

static const struct entry *template_name(const struct job *job)
{
    return job_field(job->spec, job->platform.machine->name, "template");
}

/* In the machines folder, or else beside the workflow's own file. */
string_list template_places(const struct job *job)
{
    string_list paths = {0};
    const struct entry *entry = template_name(job);
    if (!entry)
        return paths;
    const char *name = expand_to_text(job->variables, IN_VALUE, entry->at, entry->text);
    const char *folder = variable_get(job->variables, VAR(MACHDIR));
    const char *beside = path_folder(job->arena, entry->at->source->path);
    struct storage storage = site_storage(job->arena, job->platform.site);
    if (folder && !storage_same(&storage, folder, beside))
        LIST_PUSH(job->arena, paths, path_join(job->arena, folder, name));
    LIST_PUSH(job->arena, paths, path_join(job->arena, beside, name));
    return paths;
}

const char *template_path(const struct job *job)
{
    string_list paths = template_places(job);
    struct storage storage = site_storage(job->arena, job->platform.site);
    FOR_EACH (const char *, path, paths)
        if (storage_has_file(&storage, *path))
            return *path;
    return NULL;
}

static const struct source *given_template(const struct job *job)
{
    return job->spec == job->roster->asked ? job->request->template_file : NULL;
}

static const struct source *plain_source(struct arena *arena, struct findings *findings,
                                         const struct source *file)
{
    struct source *plain = NEW(arena, struct source);
    plain->path = text_copy(arena, file->path);
    plain->text = text_copy(arena, source_plain_text(arena, findings, file));
    plain->size = strlen(plain->text);
    plain->builtin = file->builtin;
    return plain;
}

static const struct source *read_template(struct arena *arena, const struct job *job)
{
    const struct source *file = given_template(job);
    const char *path = file ? NULL : template_path(job);
    struct storage storage = site_storage(job->arena, job->platform.site);
    if (path)
        file = storage_read(&storage, job->findings, &(batchcfg_file){.path = path});
    if (file && file->size > MAX_TEXT_SIZE)
        refuse(job->findings, &(struct place){.source = file}, RULE_LIMIT, NULL,
               "the template is larger than the limit of %d MiB", MAX_TEXT_SIZE >> 20);
    return file ? plain_source(arena, job->findings, file) : NULL;
}

const struct source *job_template(const struct job *job)
{
    return read_template(job->arena, job);
}

/* ---- Reading a head ---- */

struct head_reader {
    struct arena *arena;
    const struct job *job;
    struct script_head *head;
    bool is_template;
    bool is_users;
    bool in_quoted_text; /* a here-document or a long string, which may be another job's script */
    const struct place *at;
    const char *line;
};

/* Where a text has this placeholder, or NULL. */
static const char *find_placeholder(struct arena *arena, const char *text, const char *name)
{
    if (!strstr(text, "{{"))
        return NULL;
    for (struct token token; template_next(&text, &token);)
        if (token.kind == TOKEN_PLACEHOLDER &&
            text_equal(text_lower(arena, token_body(arena, &token)), name))
            return token.start;
    return NULL;
}

static bool has_launch_section(struct arena *arena, const char *text)
{
    return find_placeholder(arena, text, "mpirun") || find_placeholder(arena, text, "environment");
}

/* What follows the prefix, or NULL if the text does not start with one. */
static const char *after_prefix(const struct head_reader *reader, const char *text)
{
    const struct batch *batch = reader->job->platform.batch;
    const char *prefix = text_trim(reader->arena, batch->prefix);
    if (batch->scheduler && batch->scheduler->easy_prefix) {
        const char *typed =
            text_slice(reader->arena, text, strcspn(text, ":") + !!strchr(text, ':'));
        prefix = scheduler_by_prefix(typed) == batch->scheduler ? typed : prefix;
    }
    const char *old = batch->scheduler ? batch->scheduler->old_prefix : NULL;
    if (old && *prefix && !reader->head->command && text_starts(text, old))
        prefix = old;
    const char *rest = *prefix && text_starts(text, prefix) ? text + strlen(prefix) : NULL;
    return rest && !is_word(*rest) ? rest : NULL;
}

/* sbatch looks for these below the first command too. */
static bool is_foreign(const struct head_reader *reader, const char *line)
{
    const struct scheduler *scheduler = reader->job->platform.batch->scheduler;
    return scheduler && scheduler->foreign_prefixes && *line == '#' &&
           words_hold(scheduler->foreign_prefixes,
                      text_slice(reader->arena, line, strcspn(line, WHITESPACE "-")));
}

static void add_own(struct head_reader *reader, const char *options, bool is_literal)
{
    struct line line = {.kind = DIRECTIVE,
                        .at = reader->at,
                        .text = text_trim(reader->arena, options),
                        .is_literal = is_literal,
                        .is_users = reader->is_users};
    LIST_PUSH(reader->arena, reader->head->own, arena_copy(reader->arena, &line, sizeof line));
}

static void read_line(struct head_reader *reader, const char *line, bool is_literal)
{
    struct script_head *head = reader->head;
    const struct scheduler *scheduler = reader->job->platform.batch->scheduler;
    const char *text = line + strspn(line, WHITESPACE);
    bool is_read = !head->command && (text == line || (scheduler && scheduler->reads_indented));
    const char *section =
        is_literal ? NULL : find_placeholder(reader->arena, text, "batchdirectives");
    const char *options = after_prefix(reader, text);
    if (section == text && is_read) { /* of two copies, the later is in force */
        head->reads_directives = true;
        head->directives_index = head->own.count;
    } else if (section) {
        head->misplaced = head->misplaced ? head->misplaced : reader->at;
    } else if (options && is_read) {
        add_own(reader, options, is_literal);
    } else if (options && !head->unread && !reader->in_quoted_text) {
        head->unread = reader->at;
    } else if (!options && !head->foreign && is_foreign(reader, line)) {
        head->foreign = reader->at;
    } else if (*text && *text != '#') {
        head->command = head->command ? head->command : reader->at;
        reader->in_quoted_text |= strstr(text, "<<") || strstr(text, "\"\"\"");
    }
}

/* A variable may stand for whole lines, or for none. */
static void read_filled_line(void *context)
{
    struct head_reader *reader = context;
    reader->head->varies = true;
    const char *text = expand_to_text(reader->job->variables, IN_SCRIPT, reader->at, reader->line);
    string_list lines = strings_split(reader->arena, text_copy(reader->arena, text), "\n", false);
    FOR_EACH (const char *, line, lines)
        read_line(reader, *line, true);
}

static bool starts_with_variable(const struct head_reader *reader)
{
    return reader->is_template && !reader->head->command && text_starts(reader->line, "{{") &&
           !find_placeholder(reader->arena, reader->line, "batchdirectives") &&
           !has_launch_section(reader->arena, reader->line);
}

static void read_head(struct head_reader *reader, const struct source *source)
{
    struct arena *arena = reader->arena;
    const struct job *job = reader->job;
    struct place place = place_start(source);
    reader->head->start = arena_copy(arena, &(struct place){.source = source}, sizeof place);
    for (const char *at = source->text; *at;) {
        size_t length = strcspn(at, "\n");
        place = place_at(place, (size_t)(at - source->text));
        reader->at = arena_copy(arena, &place, sizeof place);
        reader->line = text_slice(arena, at, length);
        if (starts_with_variable(reader))
            variables_try(job->variables, &(struct findings){.arena = job->arena}, read_filled_line,
                          reader);
        else
            read_line(reader, reader->line, !reader->is_template);
        at += length + (at[length] == '\n');
    }
}

/* CIME knows neither of our placeholders for the launch, and its scripts run CIME. */
static bool is_cimes(const struct job *job, const struct source *template)
{
    const struct batchcfg_site *site = job->platform.site;
    if (template->builtin || has_launch_section(job->arena, template->text))
        return false;
    return (!given_template(job) && (site->checkout || site->is_case)) ||
           strstr(template->text, "import CIME") || strstr(template->text, "from CIME");
}

static void read_template_head(void *context)
{
    struct head_reader *reader = context;
    const struct entry *name = template_name(reader->job);
    reader->head->varies = name && strpbrk(name->text, "${");
    const struct source *template = read_template(reader->arena, reader->job);
    if (!template)
        return;
    reader->head->is_cimes = is_cimes(reader->job, template);
    reader->is_users = !reader->head->is_cimes && !template->builtin;
    read_head(reader, template);
}

const struct script_head *template_head(struct arena *arena, const struct job *job)
{
    struct head_reader reader = {arena, job, NEW(arena, struct script_head), .is_template = true};
    variables_try(job->variables, &(struct findings){.arena = job->arena}, read_template_head,
                  &reader);
    reader.head->reads_directives |= !reader.head->start;
    return reader.head;
}

const struct script_head *script_head(const struct job *job, const struct source *script)
{
    struct head_reader reader = {job->arena, job, NEW(job->arena, struct script_head),
                                 .is_users = true};
    read_head(&reader, script);
    return reader.head;
}

line_list head_directives(struct arena *arena, const struct script_head *head,
                          const line_list *directives)
{
    if (head->own.count == 0 && head->reads_directives)
        return *directives;
    line_list lines = {0};
    for (size_t i = 0; i <= head->own.count; i++) {
        if (head->reads_directives && i == head->directives_index)
            FOR_EACH (const struct line *, directive, *directives)
                LIST_PUSH(arena, lines, *directive);
        if (i < head->own.count)
            LIST_PUSH(arena, lines, head->own.items[i]);
    }
    return lines;
}

/* ---- What is not read ---- */

static const char *why_unread(struct arena *arena, const struct script_head *head,
                              const struct place *at)
{
    if (head->command && head->command->line < at->line)
        return text_format(arena, "it comes after the command on line %u", head->command->line);
    return "it does not start its line";
}

struct trap trap_lost_directives(struct arena *arena, const struct script_head *head)
{
    if (head->reads_directives)
        return (struct trap){0};
    return (struct trap){
        .rule = RULE_MISSING_DIRECTIVES,
        .message = head->misplaced
                       ? text_format(arena,
                                     "the scheduler will not read {{ batchdirectives }}, since %s, "
                                     "so the job would get none of its resources",
                                     why_unread(arena, head, head->misplaced))
                       : "the template has no {{ batchdirectives }}, so the job would get none of "
                         "its resources",
        .help = "put {{ batchdirectives }} on the line after #!, above every command"};
}

struct trap trap_unread_directive(struct arena *arena, const struct script_head *head)
{
    if (!head->unread)
        return (struct trap){0};
    return (struct trap){
        .rule = RULE_BROKEN_DIRECTIVE,
        .message = text_format(arena, "the scheduler will not read this directive, since %s",
                               why_unread(arena, head, head->unread)),
        .help = "start a line with it, above every command, or take it out"};
}
