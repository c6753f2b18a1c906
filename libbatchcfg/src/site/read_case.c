/* A CIME case directory: its variables, and its copies of the blocks that apply to it. */
#include "base/files.h"
#include "base/guard.h"
#include "site/reader.h"

static struct xml_document *read_env_file(struct site_reader *reader, const char *caseroot,
                                          const char *name)
{
    const char *path = path_join(reader->arena, caseroot, name);
    if (!file_exists(path)) {
        add_error(reader->findings, NULL, "not-a-case",
                  "a case directory is what create_newcase makes",
                  "%s is not a CIME case: %s is missing", caseroot, name);
        guard_raise(BATCHCFG_IO);
    }
    return xml_load(reader->arena, reader->findings, &(batchcfg_file){.path = path}, NULL);
}

/* An entry with a value for each component gives NTASKS_ATM, NTASKS_OCN and so on. */
static void read_entry(struct arena *arena, struct map *into, const struct xml_node *node,
                       const char *name)
{
    struct entry entry = {xml_attribute(node, "value"), node,
                          text_equal(xml_text(xml_child(node, "type")), "logical")};
    if (entry.text)
        entry_put(arena, into, name, entry);
    FOR_EACH_CHILD (value, xml_child(node, "values")) {
        const char *component = xml_attribute(value, "compclass");
        if (component)
            entry_put(arena, into, text_format(arena, "%s_%s", name, component),
                      (struct entry){text_trim(arena, value->text), value, entry.logical});
    }
}

static void read_variables(struct site_reader *reader, const struct xml_node *parent)
{
    FOR_EACH_CHILD (node, parent)
        if (xml_is(node, "group"))
            read_variables(reader, node);
        else if (xml_is(node, "entry") && xml_attribute(node, "id"))
            read_entry(reader->arena, &reader->site->stored, node,
                       text_upper(reader->arena, xml_attribute(node, "id")));
}

/* A job is a group with a template. */
static void read_jobs(struct site_reader *reader, struct workflow *workflow,
                      const struct xml_node *root)
{
    FOR_EACH_CHILD (group, root) {
        struct job_spec job = {.name = xml_attribute(group, "id"), .node = group};
        FOR_EACH_CHILD (node, group)
            if (xml_is(node, "entry") && xml_attribute(node, "id"))
                read_entry(reader->arena, &job.fields, node, xml_attribute(node, "id"));
        if (job.name && map_get(&job.fields, "template"))
            LIST_PUSH(reader->arena, workflow->jobs, job);
    }
}

static void read_batch(struct site_reader *reader, const struct xml_document *document)
{
    read_variables(reader, document->root);
    LIST_PUSH(reader->arena, reader->site->batch_files, document);
    for (struct xml_node *node = document->root->children; node; node = node->next)
        if (xml_is(node, "batch_system"))
            read_batch_block(reader, node);
}

static void read_machine(struct site_reader *reader, const struct xml_node *root,
                         const struct xml_node *case_file)
{
    read_variables(reader, root);
    const struct entry *name = map_get(&reader->site->stored, "MACH");
    if (!name)
        refuse(reader->findings, &case_file->place, "not-a-case", NULL,
               "the case has no MACH entry");
    reader->site->default_machine = name->text;
    struct machine *machine = reader_machine(reader, name->text);
    machine->node = root;
    FOR_EACH_CHILD (node, root)
        if (xml_is(node, "mpirun") || xml_is(node, "environment_variables"))
            read_machine_part(reader, machine, node);
}

void read_case_directory(struct site_reader *reader, const char *caseroot)
{
    static const char *const variable_files[] = {"env_mach_pes.xml", "env_build.xml",
                                                 "env_run.xml"};
    struct batchcfg_site *site = reader->site;
    site->is_case = true;
    const struct xml_node *case_file = read_env_file(reader, caseroot, "env_case.xml")->root;
    read_variables(reader, case_file);
    for (size_t i = 0; i < COUNT_OF(variable_files); i++)
        read_variables(reader, read_env_file(reader, caseroot, variable_files[i])->root);
    read_batch(reader, read_env_file(reader, caseroot, "env_batch.xml"));
    read_machine(reader, read_env_file(reader, caseroot, "env_mach_specific.xml")->root, case_file);

    struct workflow *workflow = NEW(reader->arena, struct workflow);
    workflow->node = read_env_file(reader, caseroot, "env_workflow.xml")->root;
    read_jobs(reader, workflow, workflow->node);
    map_put(reader->arena, &site->workflows, "default", workflow);

    /* The case may have been moved or copied since it was made. */
    map_put(reader->arena, &site->stored, "CASEROOT", NULL);
    map_put(reader->arena, &site->paths, "CASEROOT", path_absolute(reader->arena, caseroot));
}
