#include "site/read_any_machines.h"

#include "site/read_machines.h"

/* A machine with a format attribute has a schema of its own. */
static void validate(struct site_reader *reader, const struct xml_node *root)
{
    if (xml_attribute(root, "format"))
        return;
    struct xml_schema *schema =
        xml_schema_load(reader->arena, reader->findings, "cime_machines.xsd");
    struct findings *faults = &reader->site->block_faults;
    if (!xml_is(root, "config_machines")) {
        xml_validate(schema, root, faults);
        return;
    }
    FOR_EACH_CHILD (child, root)
        if (!xml_attribute(child, "format") && xml_is(child, "machine"))
            xml_validate(schema, child, faults);
        else if (xml_is(child, "mpirun") || xml_is(child, "environment_variables"))
            add_error(faults, &child->place, RULE_SCHEMA, "move it into its <machine>",
                      "<config_machines> cannot hold <%s>", child->name);
}

void read_machines_document(struct site_reader *reader, const struct document *document)
{
    LIST_PUSH(reader->arena, reader->site->machine_files, document);
    if (reader->is_checked)
        validate(reader, document->root);
    read_machines_file(reader, document->root);
}
