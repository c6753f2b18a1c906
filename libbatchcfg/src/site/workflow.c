/* Lists the jobs of a workflow, and looks up their fields. */
#include "site/workflow.h"

#include "base/limits.h"
#include "base/suggest.h"

struct workflow_chain {
    struct arena *arena;
    struct findings *findings;
    const struct map *workflows;
    string_list ids;
    job_list jobs;
};

static void add_jobs(struct workflow_chain *chain, const char *id, const struct place *named_by)
{
    const struct workflow *workflow = map_get(chain->workflows, id);
    if (!workflow)
        refuse(chain->findings, named_by, RULE_UNKNOWN_WORKFLOW,
               suggestion(chain->arena, id, &chain->workflows->keys), "there is no workflow '%s'",
               id);
    if (strings_contain(&chain->ids, id) || chain->ids.count > MAX_INCLUDES)
        refuse(chain->findings, named_by, RULE_WORKFLOW, NULL,
               "the prepend and append attributes include the workflow '%s' twice, in a cycle, or "
               "past the limit of %d workflows",
               id, MAX_INCLUDES);
    LIST_PUSH(chain->arena, chain->ids, id);
    if (workflow->prepend)
        add_jobs(chain, workflow->prepend, workflow->at);
    FOR_EACH (const struct job_spec, job, workflow->jobs)
        LIST_PUSH(chain->arena, chain->jobs, job);
    if (workflow->append)
        add_jobs(chain, workflow->append, workflow->at);
}

job_list workflow_jobs(struct arena *arena, struct findings *findings, const struct map *workflows,
                       const char *id)
{
    struct workflow_chain chain = {.arena = arena, .findings = findings, .workflows = workflows};
    add_jobs(&chain, id, NULL);
    return chain.jobs;
}

const struct job_spec *job_named(const job_list *jobs, const char *name)
{
    const struct job_spec *found = NULL;
    FOR_EACH (const struct job_spec *, spec, *jobs)
        if (text_equal((*spec)->name, name))
            found = *spec;
    return found;
}

const struct entry *job_field(const struct job_spec *spec, const char *machine, const char *name)
{
    const struct map *own = map_get(&spec->by_machine, machine);
    const struct entry *entry = own ? map_get(own, name) : NULL;
    return entry ? entry : map_get(&spec->fields, name);
}
