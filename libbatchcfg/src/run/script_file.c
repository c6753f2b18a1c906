#include "run/script_file.h"

#include "base/containers.h"
#include "base/files.h"
#include "base/text.h"
#include "base/writing.h"
#include "job/lines.h"
#include "job/passing.h"
#include "job/resolver.h"
#include "run/case_files.h"
#include "run/chain.h"
#include "run/launch.h"
#include "run/script.h"

/* ---- How two scripts differ, for people ---- */

enum { LINES_SHOWN = 20 };

static string_list lines_of(struct arena *arena, const char *text)
{
    string_list lines = strings_split(arena, text, "\n", false);
    FOR_EACH (const char *, line, lines)
        *line = text_squeeze(arena, *line);
    return lines;
}

static void add_unmatched(struct buffer *out, char sign, const string_list *lines,
                          const string_list *others)
{
    struct map counts = {0};
    FOR_EACH (const char *, other, *others)
        ++*(size_t *)map_ensure(out->arena, &counts, *other, sizeof(size_t));
    size_t unmatched = 0;
    FOR_EACH (const char *, line, *lines) {
        size_t *count = map_get(&counts, *line);
        if (count && *count > 0)
            --*count;
        else if (++unmatched <= LINES_SHOWN)
            buffer_format(out, "\n%c %.500s", sign, *line);
    }
    if (unmatched > LINES_SHOWN)
        buffer_format(out, "\n%c (and %zu more)", sign, unmatched - LINES_SHOWN);
}

const char *lines_difference(struct arena *arena, const char *before, const char *after)
{
    string_list old = lines_of(arena, before);
    string_list fresh = lines_of(arena, after);
    struct buffer out = {.arena = arena};
    add_unmatched(&out, '-', &old, &fresh);
    add_unmatched(&out, '+', &fresh, &old);
    return buffer_text(&out);
}

/* ---- The file ---- */

#define EITHER_WAY "submit it as it is with `keep_scripts`, or replace it with `rewrite_scripts`"

struct script_file {
    struct job *job;
    const char *path;
    const char *record_path;
    bool has_template;
    const char *wanted;        /* or NULL */
    struct findings rendering; /* what came up in making that */
    const struct source *present;
    const struct source *record;
    bool write_script;
    bool write_record;
};

struct script_file *script_file_open(struct job *job, const char *path)
{
    struct arena *arena = job->arena;
    const char *name = path_name(path);
    struct script_file *file = NEW(arena, struct script_file);
    *file = (struct script_file){
        .job = job,
        .path = path,
        .record_path =
            text_format(arena, "%s/.%s.batchcfg", path_folder(arena, path), name + (*name == '.')),
        .has_template = job->request->template_file || job_head(job)->start,
        .rendering = {.arena = arena},
    };
    file->wanted = ask_job(job, job_script, &file->rendering);
    return file;
}

static bool holds(const struct source *source, const char *text)
{
    return source && text && source->size == strlen(text) && text_equal(source->text, text);
}

static const struct place *place_of(const struct script_file *file)
{
    return arena_copy(file->job->arena, &(struct place){.source = file->present},
                      sizeof(struct place));
}

static void require_text(const struct script_file *file)
{
    findings_copy(file->job->findings, &file->rendering);
    if (!file->wanted)
        guard_raise(BATCHCFG_INVALID);
}

/* ---- Comparing ---- */

/* Only its directives say whether CIME's script, or one without a template, is the job's. */
static bool is_compared_whole(const struct script_file *file)
{
    return file->job->request->template_file ||
           (file->has_template && !file->job->platform.site->is_case);
}

static given_list wanted_directives(struct job *job)
{
    struct option_sources sources = job_sources(job);
    sources.fill = fill_quietly;
    given_list all = scheduler_givens(job, &sources);
    given_list directives = {0};
    FOR_EACH (const struct given, given, all)
        if (given->origin == FROM_SCRIPT)
            LIST_PUSH(job->arena, directives, *given);
    return directives;
}

/* A directive that cannot be filled, for want of a shell perhaps, is known up to its reference. */
static const struct given *find_directive(struct arena *arena, const given_list *wanted,
                                          const char *text)
{
    text = text_squeeze(arena, text);
    FOR_EACH (const struct given, given, *wanted) {
        const char *own = text_squeeze(arena, given->text);
        size_t known = strcspn(own, "${");
        if (text_equal(own, text) || (given->doubt && strncmp(own, text, known) == 0))
            return given;
    }
    return NULL;
}

static void add_directive(struct buffer *lines, const struct job *job, const char *text)
{
    buffer_format(lines, "%s %s\n", job->platform.batch->prefix, text);
}

const char *directive_difference(struct job *job, const struct source *script)
{
    given_list wanted = wanted_directives(job);
    struct buffer has = {.arena = job->arena};
    struct buffer needs = {.arena = job->arena};
    const struct script_head *head = script_head(job, script);
    FOR_EACH (const struct line *const, line, head->own) {
        const struct given *twin = find_directive(job->arena, &wanted, (*line)->text);
        add_directive(&has, job, twin ? twin->text : (*line)->text);
    }
    FOR_EACH (const struct given, given, wanted)
        if (*job->platform.batch->prefix)
            add_directive(&needs, job, given->text);
    return lines_difference(job->arena, buffer_text(&has), buffer_text(&needs));
}

/* It ends a message. NULL if there is none. */
static const char *difference(const struct script_file *file)
{
    struct arena *arena = file->job->arena;
    if (is_compared_whole(file) && !file->wanted)
        return text_concat(arena, "it cannot be compared with the resolved job: ",
                           LIST_LAST(file->rendering.list)->message);
    const char *lines = is_compared_whole(file)
                            ? lines_difference(arena, file->present->text, file->wanted)
                            : directive_difference(file->job, file->present);
    return *lines ? text_concat(
                        arena,
                        "it has the lines marked -, and the resolved job those marked +:", lines)
                  : NULL;
}

/* ---- Using a script as it is ---- */

static void check_head(const struct script_file *file, const struct script_head *head,
                       bool is_insisted_on)
{
    struct job *job = file->job;
    struct trap trap = trap_unread_directive(job->arena, head);
    if (trap.rule && (!is_insisted_on || head->own.count == 0))
        refuse(job->findings, head->unread, trap.rule, trap.help, "%s", trap.message);
    trap_warn(job->findings, head->unread, trap);
    struct trap foreign = trap_foreign_directive(job, head);
    if (foreign.rule && !is_insisted_on)
        refuse(job->findings, head->foreign, foreign.rule, foreign.help, "%s", foreign.message);
    trap_warn(job->findings, head->foreign, foreign);
    if (head->own.count == 0 && !is_insisted_on && *job->platform.batch->prefix &&
        wanted_directives(job).count > 0)
        refuse(job->findings, place_of(file), RULE_MISSING_DIRECTIVES, EITHER_WAY,
               "this script has no directives, so the job would get none of its resources");
}

/* The job that the script gives. Each of its directives that is not the job's is the user's. */
static struct job *keep(const struct script_file *file, bool is_insisted_on)
{
    struct job *job = file->job;
    struct arena *arena = job->arena;
    struct script_head *head = arena_copy(arena, script_head(job, file->present), sizeof *head);
    check_head(file, head, is_insisted_on);
    given_list wanted = wanted_directives(job);
    FOR_EACH (const struct line *, entry, head->own) {
        const struct given *twin = find_directive(arena, &wanted, (*entry)->text);
        struct line *line = arena_copy(arena, *entry, sizeof *line);
        line->is_users = !twin || twin->is_users;
        *entry = line;
    }
    const char *launch = ask_job(job, job_launch_command, NULL);
    bool has_launch = launch && strstr(file->present->text, launch);
    struct kept_script kept = {head, is_insisted_on,
                               !job->platform.site->is_case && (is_insisted_on || !has_launch)};
    return job_reopen(job, job->spec, NULL, arena_copy(arena, &kept, sizeof kept));
}

static struct job *keep_as_asked(const struct script_file *file)
{
    const char *how = difference(file);
    if (how)
        finding_add(
            file->job->findings, severity_of_kept_script(file->job), place_of(file),
            RULE_STALE_SCRIPT, "to replace it, use `rewrite_scripts`",
            text_concat(file->job->arena, "this script is used as it is, as you asked; ", how));
    return keep(file, true);
}

static struct job *keep_edited(const struct script_file *file)
{
    add_note(file->job->findings, place_of(file), RULE_EDITED_SCRIPT, NULL,
             "this script was edited by hand, and is used as it is%s",
             lines_difference(file->job->arena, file->record->text, file->present->text));
    return keep(file, false);
}

/* ---- Writing one ---- */

/* Some schedulers note only the path, unless the script is their input. */
static void warn_of_late_reader(const struct script_file *file)
{
    const struct batch *batch = file->job->platform.batch;
    if (batch->scheduler && batch->scheduler->reads_script_late &&
        text_is_blank(batch_text(batch, BATCH_REDIRECT)))
        add_warning(file->job->findings, place_of(file), RULE_STALE_SCRIPT,
                    "give each case a folder of its own",
                    "this scheduler reads a script when its job starts, so a job that is still "
                    "waiting will run the new one");
}

static struct job *plan_writing(struct script_file *file)
{
    struct job *job = file->job;
    const struct source *template = job->request->template_file;
    require_text(file);
    if (template && files_are_same(template->path, file->path))
        refuse(job->findings, NULL, RULE_IO, "give the template another name",
               "%s is the template, which the script would destroy", file->path);
    file_check_replace(job->arena, job->findings, file->path, file->wanted);
    file_check_replace(job->arena, job->findings, file->record_path, file->wanted);
    if (file->present && !holds(file->present, file->wanted))
        warn_of_late_reader(file);
    file->write_script = file->write_record = true;
    return job;
}

/* ---- Deciding ---- */

static _Noreturn void refuse_edited(const struct script_file *file)
{
    struct arena *arena = file->job->arena;
    const char *edits = lines_difference(arena, file->record->text, file->present->text);
    const char *changes = lines_difference(arena, file->record->text, file->wanted);
    refuse(file->job->findings, place_of(file), RULE_EDITED_SCRIPT, EITHER_WAY,
           "this script was edited by hand, and the job has changed since\nThe edits:%s\nThe "
           "changes of the job:%s",
           *edits ? edits : " only order or spacing",
           *changes ? changes : " only order or spacing");
}

static _Noreturn void refuse_stranger(const struct script_file *file, const char *how)
{
    if (file->job->platform.site->is_case)
        refuse(file->job->findings, place_of(file), RULE_STALE_SCRIPT,
               "set what you need with ./xmlchange, and run ./case.setup --reset; or " EITHER_WAY,
               "this script of the case is not that of the job; %s", how);
    refuse(file->job->findings, place_of(file), RULE_STALE_SCRIPT, EITHER_WAY,
           "batchcfg has no record of writing this script, and it is not that of the job; %s", how);
}

static struct job *judge_whole(struct script_file *file)
{
    struct job *job = file->job;
    bool is_ours = !job->platform.site->is_case;
    if (!file->wanted && !file->record)
        refuse_stranger(file, difference(file));
    require_text(file);
    if (holds(file->present, file->wanted)) {
        file->write_record =
            is_ours && !job_head(job)->is_cimes && !holds(file->record, file->wanted);
        return job;
    }
    if (holds(file->record, file->wanted))
        return keep_edited(file);
    if (is_ours && holds(file->record, file->present->text))
        return plan_writing(file);
    if (is_ours && file->record)
        refuse_edited(file);
    if (!holds(file->present, ask_job(job, job_whole_script, NULL)))
        refuse_stranger(file, text_or(difference(file), "they differ in order or spacing"));
    return job;
}

static struct job *judge_directives(const struct script_file *file)
{
    struct job *job = file->job;
    const char *exe = variable_given(job->variables, VAR(EXE));
    const char *how = difference(file);
    if (how && file->record && !*directive_difference(job, file->record))
        return keep_edited(file);
    if (how)
        refuse_stranger(file, how);
    if (exe && job->spec == job->roster->primary && !job->platform.site->is_case &&
        !strstr(file->present->text, exe))
        refuse_stranger(file, "it lacks the program");
    check_head(file, script_head(job, file->present), false);
    return job;
}

/* A dry run can preview a case that is not set up yet. */
static struct job *report_missing(const struct script_file *file, bool is_dry_run)
{
    struct job *job = file->job;
    if (is_dry_run && !case_script(variables_of_job(job->variables, NULL))) {
        note_not_set_up(job->findings);
        return job;
    }
    add_finding(job->findings, is_dry_run ? BATCHCFG_WARNING : BATCHCFG_ERROR, NULL,
                RULE_MISSING_TEMPLATE,
                "run ./case.setup in the case, or let batchcfg write it with `rewrite_scripts`",
                "the case has no script for %s", job->spec->name);
    if (!is_dry_run)
        guard_raise(BATCHCFG_INVALID);
    return job;
}

static const struct source *read_if_present(const struct job *job, const char *path)
{
    return file_exists(path) ? path_read(job->arena, job->findings, path) : NULL;
}

struct job *script_file_judge(struct script_file *file, const batchcfg_submit_options *options)
{
    struct job *job = file->job;
    file->present = read_if_present(job, file->path);
    if (file->present && options->keep_scripts)
        return keep_as_asked(file);
    if (!file->present && job->platform.site->is_case && !options->rewrite_scripts)
        return report_missing(file, options->dry_run);
    bool is_written = !file->present || options->rewrite_scripts;
    file->record = is_written ? NULL : read_if_present(job, file->record_path);
    struct job *queued = is_written                ? plan_writing(file)
                         : is_compared_whole(file) ? judge_whole(file)
                                                   : judge_directives(file);
    check_case_launch(job, file->write_script ? file->wanted : file->present->text);
    return queued;
}

static void write_record(void *context)
{
    const struct script_file *file = context;
    file_replace(file->job->arena, file->job->findings, file->record_path, file->wanted, false);
}

/* The record comes last, so that a crash between the two can only lead to a refusal. A script that
 * was right already can do without one. */
void script_file_write(struct script_file *file)
{
    struct job *job = file->job;
    if (file->write_script) {
        file_replace(job->arena, job->findings, file->path, file->wanted, true);
        write_record(file);
    } else if (file->write_record) {
        variables_try(job->variables, &(struct findings){.arena = job->arena}, write_record, file);
    }
}
