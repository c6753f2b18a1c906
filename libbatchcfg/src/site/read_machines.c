/* Validates machines, and compiles them into a site. */
#include "site/read_machines.h"

#include "base/template.h"

static bool is_check(const struct xml_node *node)
{
    return xml_is(node, "warning") || xml_is(node, "error");
}

/* `own` names the attributes that are not selectors. */
static struct clause read_clause(struct site_reader *reader, const struct xml_node *node,
                                 const char *own)
{
    return (struct clause){.scope = read_scope(reader, node, MACHINE_SELECTOR, own),
                           .text = node->text,
                           .name = xml_attribute(node, "name"),
                           .fallback = xml_attribute(node, "default"),
                           .source = xml_attribute(node, "source"),
                           .is_error = xml_is(node, "error"),
                           .is_option = xml_is(node, "option")};
}

static struct placement read_placement(const struct xml_node *node)
{
    if (!node || !xml_attribute(node, "cpus"))
        return (struct placement){0};
    return (struct placement){&node->place, xml_attribute(node, "cpus"),
                              xml_attribute(node, "order"), xml_attribute(node, "gpus")};
}

static struct launcher read_launcher(struct site_reader *reader, const struct xml_node *node)
{
    struct arena *arena = reader->arena;
    const char *aprun_mode = xml_text(xml_child(node, "aprun_mode"));
    struct launcher launcher = {
        .scope = read_scope(reader, node, LAUNCHER_SELECTOR, ""),
        .executable = read_entry(xml_child(node, "executable")),
        .run_exe = read_entry(xml_child(node, "run_exe")),
        .run_misc_suffix = read_entry(xml_child(node, "run_misc_suffix")),
        .aprun_mode = aprun_mode ? text_trim(arena, aprun_mode) : NULL,
        .placement = read_placement(xml_child(node, "placement")),
    };
    FOR_EACH_CHILD (argument, xml_child(node, "arguments"))
        LIST_PUSH(arena, launcher.arguments,
                  read_clause(reader, argument, "name default position"));
    FOR_EACH_CHILD (child, node)
        if (is_check(child))
            LIST_PUSH(arena, launcher.checks, read_clause(reader, child, ""));
    return launcher;
}

static struct environment_group read_environment(struct site_reader *reader,
                                                 const struct xml_node *node)
{
    struct environment_group group = {.scope = read_scope(reader, node, MACHINE_SELECTOR, "")};
    FOR_EACH_CHILD (setting, node)
        if (xml_is(setting, "env") || xml_is(setting, "resource"))
            LIST_PUSH(reader->arena, group.settings, read_clause(reader, setting, "name source"));
    return group;
}

static void read_default(struct site_reader *reader, struct machine *machine,
                         const struct xml_node *node)
{
    struct arena *arena = reader->arena;
    struct clause clause = read_clause(reader, node, "name");
    clause.text = text_squeeze(arena, clause.text);
    clause_list *clauses =
        table_ensure(arena, &machine->defaults, text_upper(arena, clause.name), sizeof *clauses);
    LIST_PUSH(arena, *clauses, clause);
}

static void read_field(struct arena *arena, struct machine *machine, const struct xml_node *node)
{
    field_list *fields = table_ensure(arena, &machine->fields, node->name, sizeof *fields);
    LIST_PUSH(arena, *fields,
              (struct field){&node->place, text_trim(arena, node->text),
                             xml_attribute(node, "compiler"), xml_attribute(node, "mpilib")});
}

static void read_host_test(struct site_reader *reader, const char *machine,
                           const struct xml_node *node)
{
    struct host_test test = {.machine = machine, .at = &node->place};
    const char *text = text_trim(reader->arena, node->text);
    const char *rest = text;
    struct token token;
    if (!machine || !template_next(&rest, &token))
        return;
    if (token.kind == TOKEN_ENVIRONMENT && *rest == ':') {
        test.variable = token_body(reader->arena, &token);
        test.value = rest + 1;
    } else {
        test.value = text;
    }
    LIST_PUSH(reader->arena, reader->site->host_tests, test);
}

void read_machine_part(struct site_reader *reader, struct machine *machine,
                       const struct xml_node *node)
{
    struct arena *arena = reader->arena;
    if (xml_is(node, "mpirun"))
        LIST_PUSH(arena, machine->launchers, read_launcher(reader, node));
    else if (xml_is(node, "environment_variables"))
        LIST_PUSH(arena, machine->environment, read_environment(reader, node));
    else if (xml_is(node, "resource_limits"))
        LIST_PUSH(arena, machine->resource_limits, read_environment(reader, node));
    else if (is_check(node))
        LIST_PUSH(arena, machine->checks, read_clause(reader, node, ""));
    else if ((xml_is(node, "default") || xml_is(node, "option")) && xml_attribute(node, "name"))
        read_default(reader, machine, node);
    else if (xml_is(node, "NODENAME_REGEX"))
        read_host_test(reader, machine->name, node);
    else if (!node->children && !xml_is(node, "module_system"))
        read_field(arena, machine, node);
}

static void validate(struct site_reader *reader, const struct xml_node *node)
{
    if (!xml_attribute(node, "format") || node->place.source->builtin)
        return;
    if (!reader->machine_schema)
        reader->machine_schema =
            xml_schema_load(reader->arena, reader->findings, "config_machines.xsd", NULL);
    if (!xml_validate(reader->machine_schema, node, reader->findings))
        guard_raise(BATCHCFG_INVALID);
}

/* A later definition of a machine replaces an earlier one. */
static void read_machine(struct site_reader *reader, const struct xml_node *node)
{
    validate(reader, node);
    const char *name = xml_is(node, "rules") ? "" : xml_attribute(node, "MACH");
    if (!name)
        refuse(reader->findings, &node->place, RULE_SCHEMA, NULL,
               "<machine> needs a MACH attribute");
    /* CIME opens only the folder of the machine that it is asked for. Lint reports that. */
    if (reader->folder && !reader->is_checked && !text_equal(reader->folder, name))
        return;
    struct machine *machine = reader_machine(reader, name);
    *machine = (struct machine){.name = machine->name,
                                .at = &node->place,
                                .blocks = machine->blocks,
                                .unread = machine->unread,
                                .faults = machine->faults};
    FOR_EACH_CHILD (child, node)
        read_machine_part(reader, machine, child);
}

static void read_run_suffix(struct site_reader *reader, const struct xml_node *node)
{
    FOR_EACH_CHILD (child, node)
        if (text_starts(child->name, "default_"))
            table_put(reader->arena, &reader->site->values,
                      text_upper(reader->arena, child->name + strlen("default_")),
                      entry_new(reader->arena, child->text, &child->place));
}

static void read_machines_file(struct site_reader *reader, const struct xml_node *root)
{
    reader->site->has_machines_file |= !root->place.source->builtin;
    if (!xml_is(root, "config_machines")) {
        read_machine(reader, root);
        return;
    }
    FOR_EACH_CHILD (child, root) {
        if (xml_is(child, "machine"))
            read_machine(reader, child);
        else if (xml_is(child, "default_run_suffix"))
            read_run_suffix(reader, child);
        else if (xml_is(child, "NODENAME_REGEX"))
            FOR_EACH_CHILD (value, child)
                read_host_test(reader, xml_attribute(value, "MACH"), value);
    }
}

void read_machines_document(struct site_reader *reader, const struct document *document)
{
    LIST_PUSH(reader->arena, reader->site->machine_files, document);
    read_machines_file(reader, document->root);
}
