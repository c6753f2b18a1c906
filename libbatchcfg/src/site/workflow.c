/* config_workflow.xml */
#include "base/limits.h"
#include "base/suggest.h"
#include "site/reader.h"

static void read_field(struct arena *arena, struct map *fields, const struct xml_node *node)
{
    entry_put(arena, fields, node->name,
              (struct entry){.text = text_trim(arena, node->text), .node = node});
}

static void read_parameters(struct arena *arena, struct job_spec *job, const struct xml_node *node)
{
    const char *machine = xml_attribute(node, "MACH");
    struct map *fields = &job->fields;
    if (machine) {
        fields = NEW(arena, struct map);
        map_put(arena, &job->by_machine, machine, fields);
    }
    FOR_EACH_CHILD (child, node)
        read_field(arena, fields, child);
}

static struct job_spec read_job(struct site_reader *reader, const struct xml_node *node)
{
    struct job_spec job = {.name = xml_attribute(node, "name"), .node = node};
    if (text_is_blank(job.name))
        refuse(reader->findings, &node->place, "schema", NULL, "<job> needs a name attribute");
    FOR_EACH_CHILD (child, node)
        if (xml_is(child, "runtime_parameters"))
            read_parameters(reader->arena, &job, child);
        else
            read_field(reader->arena, &job.fields, child);
    return job;
}

void read_workflow(struct site_reader *reader, const struct xml_node *node, const char *id)
{
    struct workflow *workflow = NEW(reader->arena, struct workflow);
    workflow->node = node;
    workflow->prepend = xml_attribute(node, "prepend");
    workflow->append = xml_attribute(node, "append");
    FOR_EACH_CHILD (child, node)
        if (xml_is(child, "job"))
            LIST_PUSH(reader->arena, workflow->jobs, read_job(reader, child));
    map_put(reader->arena, &reader->site->workflows, id, workflow);
}

void read_workflow_file(struct site_reader *reader, const struct xml_node *root)
{
    FOR_EACH_CHILD (child, root)
        if (xml_is(child, "workflow_jobs"))
            read_workflow(reader, child, text_or(xml_attribute(child, "id"), "default"));
}

struct chain {
    struct arena *arena;
    struct findings *findings;
    const struct batchcfg_site *site;
    string_list ids;
    job_list jobs;
};

static void add_jobs(struct chain *chain, const char *id, const struct xml_node *named_by)
{
    const struct workflow *workflow = map_get(&chain->site->workflows, id);
    if (!workflow)
        refuse(chain->findings, xml_place(named_by), "unknown-workflow",
               suggestion(chain->arena, id, &chain->site->workflows.keys),
               "there is no workflow '%s'", id);
    if (strings_contain(&chain->ids, id) || chain->ids.count > MAX_INCLUDES)
        refuse(chain->findings, xml_place(named_by), "workflow", NULL,
               "prepend and append reach workflow '%s' twice, in a cycle, or past the limit of %d "
               "workflows",
               id, MAX_INCLUDES);
    LIST_PUSH(chain->arena, chain->ids, id);
    if (workflow->prepend)
        add_jobs(chain, workflow->prepend, workflow->node);
    FOR_EACH (const struct job_spec, job, workflow->jobs)
        LIST_PUSH(chain->arena, chain->jobs, job);
    if (workflow->append)
        add_jobs(chain, workflow->append, workflow->node);
}

job_list workflow_jobs(struct arena *arena, struct findings *findings,
                       const struct batchcfg_site *site, const char *id)
{
    struct chain chain = {.arena = arena, .findings = findings, .site = site};
    add_jobs(&chain, id, NULL);
    return chain.jobs;
}

const struct entry *job_field(const struct job_spec *spec, const char *machine, const char *name)
{
    const struct map *own = map_get(&spec->by_machine, machine);
    const struct entry *entry = own ? map_get(own, name) : NULL;
    return entry ? entry : map_get(&spec->fields, name);
}
