/* Compiles the env_*.xml files of a case directory into a site. */
#include "site/read_case.h"

#include "base/files.h"
#include "site/dating.h"
#include "site/read_batch.h"
#include "site/read_machines.h"
#include "site/reader.h"

static _Noreturn void refuse_case(struct site_reader *reader, const char *caseroot,
                                  const char *missing)
{
    if (text_equal(missing, "env_case.xml"))
        add_error(reader->findings, NULL, RULE_NOT_A_CASE,
                  "give the folder that CIME's create_newcase made, which holds env_case.xml",
                  "%s is not a CIME case: %s is missing", caseroot, missing);
    else
        add_error(reader->findings, NULL, RULE_NOT_A_CASE,
                  "batchcfg reads the cases of CESM from 2.1 and of E3SM from 2.0",
                  "the case %s has no %s: it is incomplete, or older than CESM 2.1", caseroot,
                  missing);
    guard_raise(BATCHCFG_IO);
}

static const struct document *read_env_file(struct site_reader *reader, const char *caseroot,
                                            const char *name)
{
    const char *path = path_join(reader->arena, caseroot, name);
    struct storage storage = site_storage(reader->arena, reader->site);
    if (!storage_has_file(&storage, path))
        refuse_case(reader, caseroot, name);
    return document_read(&storage, reader->findings, &(batchcfg_file){.path = path}, NULL);
}

static const struct entry *stored_entry(struct arena *arena, const struct xml_node *node,
                                        const char *text, const struct xml_node *holder)
{
    struct entry entry = {text, &holder->place,
                          text_equal(xml_text(xml_child(node, "type")), "logical")};
    return arena_copy(arena, &entry, sizeof entry);
}

/* An entry with a value for each component gives NTASKS_ATM, NTASKS_OCN and so on. */
static void read_variable(struct arena *arena, struct table *into, const struct xml_node *node)
{
    const char *name = text_upper(arena, xml_attribute(node, "id"));
    if (xml_attribute(node, "value"))
        table_put(arena, into, name, stored_entry(arena, node, xml_attribute(node, "value"), node));
    FOR_EACH_CHILD (value, xml_child(node, "values")) {
        const char *component = xml_attribute(value, "compclass");
        if (component)
            table_put(arena, into, text_format(arena, "%s_%s", name, component),
                      stored_entry(arena, node, text_trim(arena, value->text), value));
    }
}

static bool is_entry(const struct xml_node *node)
{
    return xml_is(node, "entry") && xml_attribute(node, "id");
}

static bool is_job(const struct xml_node *group)
{
    return xml_attribute(group, "id") && xml_find(group, (struct xml_goal){"entry", "template"});
}

static void read_entries(struct arena *arena, struct table *into, const struct xml_node *parent)
{
    FOR_EACH_CHILD (node, parent)
        if (xml_is(node, "group") && !is_job(node))
            read_entries(arena, into, node);
        else if (is_entry(node))
            read_variable(arena, into, node);
}

static void read_variables(struct site_reader *reader, const struct xml_node *root)
{
    read_entries(reader->arena, &reader->site->stored, root);
}

bool read_layout_of_case(const struct model_reader *reader, const char *path, struct table *into)
{
    const struct xml_node *root = checkout_file(reader, path);
    if (!text_equal(xml_attribute(root, "id"), "env_mach_pes.xml"))
        return false;
    read_entries(reader->arena, into, root);
    return true;
}

static void read_jobs(struct site_reader *reader, const struct xml_node *root)
{
    struct workflow *workflow = NEW(reader->arena, struct workflow);
    workflow->at = &root->place;
    map_put(reader->arena, &reader->site->workflows, "default", workflow);
    FOR_EACH_CHILD (group, root) {
        struct job_spec job = {.name = xml_attribute(group, "id"), .at = &group->place};
        FOR_EACH_CHILD (node, group)
            if (is_entry(node) && xml_attribute(node, "value"))
                map_put(reader->arena, &job.fields, xml_attribute(node, "id"),
                        stored_entry(reader->arena, node, xml_attribute(node, "value"), node));
        if (is_job(group))
            LIST_PUSH(reader->arena, workflow->jobs, job);
    }
}

static void read_batch(struct site_reader *reader, const struct document *document)
{
    LIST_PUSH(reader->arena, reader->site->batch_files, document);
    for (struct xml_node *node = document->root->children; node; node = node->next)
        if (xml_is(node, "batch_system"))
            read_batch_block(reader, node);
}

static void read_machine(struct site_reader *reader, const struct xml_node *root,
                         const struct xml_node *case_file)
{
    read_variables(reader, root);
    const struct entry *name = table_get(&reader->site->stored, VAR(MACH));
    if (!name)
        refuse(reader->findings, &case_file->place, RULE_NOT_A_CASE, NULL,
               "the case has no MACH entry");
    reader->site->default_machine = name->text;
    struct machine *machine = reader_machine(reader, name->text);
    machine->at = &root->place;
    FOR_EACH_CHILD (node, root)
        if (words_hold("mpirun environment_variables resource_limits", node->name))
            read_machine_part(reader, machine, node);
}

static bool holds_jobs(const struct xml_node *root)
{
    FOR_EACH_CHILD (group, root)
        if (is_job(group))
            return true;
    return false;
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
    struct storage storage = site_storage(reader->arena, reader->site);
    if (folder_has_file(&storage, caseroot, "env_postprocessing.xml"))
        read_variables(reader, read_env_file(reader, caseroot, "env_postprocessing.xml")->root);

    const struct document *batch = read_env_file(reader, caseroot, "env_batch.xml");
    const struct document *jobs =
        holds_jobs(batch->root) ? batch : read_env_file(reader, caseroot, "env_workflow.xml");
    read_variables(reader, batch->root);
    read_jobs(reader, jobs->root);
    if (!site->options.release)
        site->release = date_case(&storage, site, jobs != batch);
    read_batch(reader, batch);
    LIST_PUSH(reader->arena, site->machine_files,
              read_env_file(reader, caseroot, "env_mach_specific.xml"));
    read_machine(reader, LIST_LAST(site->machine_files)->root, case_file);

    /* The case may have been moved or copied since it was made. */
    table_set(reader->arena, &site->stored, VAR(CASEROOT), NULL);
    table_set(reader->arena, &site->paths, VAR(CASEROOT), storage_absolute(&storage, caseroot));
}
