/* Rules for the templates from which a machine's job scripts are made. */
#include "job/passing.h"
#include "lint/rules/private.h"

/* Several jobs, workflows and machines may share a template. */
static void report(struct linter *linter, batchcfg_severity severity, const struct place *at,
                   struct trap trap)
{
    if (trap.rule &&
        lint_once(linter, NULL, text_concat(linter->arena, at->source->path, trap.message)))
        lint_add_at_place(linter, severity, *at, trap);
}

static bool has_some_template(struct linter *linter, const struct place *name)
{
    struct storage storage = site_storage(linter->scratch, linter->site);
    const char *folder = path_folder(linter->scratch, name->source->path);
    const struct place *file = enclosing_named(name, "config_workflow");
    place_list names = file ? places_named(linter->scratch, file, "template") : (place_list){0};
    FOR_EACH (const struct place *, other, names)
        if (folder_has_file(&storage, folder, text_trim(linter->scratch, typed_text(*other))))
            return true;
    return false;
}

/* A whole path may be there on its own machine. If no template is here, only the XML was copied. */
static void report_missing(struct linter *linter, const struct job *job)
{
    const struct entry *name = job_field(job->spec, job->platform.machine->name, "template");
    if (!strpbrk(name->text, "${") && *name->text != '/' && !linter->is_partial &&
        has_some_template(linter, name->at))
        lint_report(linter, WARNING, name->at, NULL, RULE_MISSING_TEMPLATE, NULL,
                    "there is no template %s, so CIME makes no script for the job %s", name->text,
                    job->spec->name);
}

static void check_template(struct linter *linter, struct job *job)
{
    const struct script_head *head = template_head(linter->arena, job);
    if (!head->start) {
        report_missing(linter, job);
        return;
    }
    report(linter, ERROR, head->misplaced ? head->misplaced : head->start,
           trap_lost_directives(linter->arena, head));
    report(linter, ERROR, head->unread, trap_unread_directive(linter->arena, head));
    report(linter, WARNING, head->foreign, trap_foreign_directive(job, head));
}

/* A template is checked with the workflow that names it, and with the blocks whose directives it is
 * to hold. Machines with the same prefix read it alike. */
static job_list jobs_to_check(struct linter *linter, const struct platform *platform)
{
    const struct map *workflows = &linter->site->workflows;
    bool has_batch = lint_covers(linter, batch_home(platform->batch));
    job_list specs = {0};
    FOR_EACH (const char *, id, workflows->keys) {
        const struct workflow *workflow = map_get(workflows, *id);
        FOR_EACH (const struct job_spec, spec, workflow->jobs) {
            const struct entry *name = job_field(spec, platform->machine->name, "template");
            if (name && (has_batch || lint_covers(linter, name->at)) &&
                lint_once(linter, name->at, platform->batch->prefix))
                LIST_PUSH(linter->scratch, specs, spec);
        }
    }
    return specs;
}

void check_templates(struct linter *linter, const struct platform *platform)
{
    if (batch_is_none(platform->batch) || platform->batch->groups.count == 0)
        return;
    job_list specs = jobs_to_check(linter, platform);
    struct arena *arena = linter->scratch;
    struct job *job =
        specs.count ? space_ask(arena, space_new(arena, platform, 1, 0), platform, 0, NULL).job
                    : NULL;
    for (size_t i = 0; job && i < specs.count; i++) {
        job->spec = specs.items[i];
        check_template(linter, job);
    }
    arena_reset(arena);
}
