/* config_machines.xml, as CIME writes it and as the catalogue extends it. */
#include "base/guard.h"
#include "base/template.h"
#include "site/reader.h"

static bool is_check(const struct xml_node *node)
{
    return xml_is(node, "warning") || xml_is(node, "error");
}

static struct launcher read_launcher(struct site_reader *reader, const struct xml_node *node)
{
    struct launcher launcher = {
        .rule = read_rule(reader, node, MACHINE_RULE,
                          "compiler mpilib threaded queue comp_interface unit_testing"),
    };
    FOR_EACH_CHILD (argument, xml_child(node, "arguments"))
        LIST_PUSH(reader->arena, launcher.arguments,
                  read_rule(reader, argument, MACHINE_RULE, "name default position"));
    FOR_EACH_CHILD (child, node)
        if (is_check(child))
            LIST_PUSH(reader->arena, launcher.checks, read_rule(reader, child, MACHINE_RULE, ""));
    return launcher;
}

static struct environment_group read_environment(struct site_reader *reader,
                                                 const struct xml_node *node)
{
    struct environment_group group = {.rule = read_rule(reader, node, MACHINE_RULE, "")};
    FOR_EACH_CHILD (setting, node)
        if (xml_is(setting, "env"))
            LIST_PUSH(reader->arena, group.settings,
                      read_rule(reader, setting, MACHINE_RULE, "name source"));
    return group;
}

static void read_host_rule(struct site_reader *reader, const char *machine,
                           const struct xml_node *node)
{
    struct host_rule rule = {.machine = machine, .node = node};
    const char *text = text_trim(reader->arena, node->text);
    const char *rest = text;
    struct token token;
    if (!machine || !template_next(&rest, &token))
        return;
    if (token.kind == TOKEN_ENVIRONMENT && *rest == ':') {
        rule.variable = token_body(reader->arena, &token);
        rule.value = rest + 1;
    } else {
        rule.value = text;
    }
    LIST_PUSH(reader->arena, reader->site->host_rules, rule);
}

void read_machine_part(struct site_reader *reader, struct machine *machine,
                       const struct xml_node *node)
{
    struct arena *arena = reader->arena;
    if (xml_is(node, "mpirun")) {
        LIST_PUSH(arena, machine->launchers, read_launcher(reader, node));
    } else if (xml_is(node, "environment_variables")) {
        LIST_PUSH(arena, machine->environment, read_environment(reader, node));
    } else if (is_check(node)) {
        LIST_PUSH(arena, machine->checks, read_rule(reader, node, MACHINE_RULE, ""));
    } else if (xml_is(node, "default") && xml_attribute(node, "name")) {
        rule_list *rules =
            map_ensure(arena, &machine->defaults, text_upper(arena, xml_attribute(node, "name")),
                       sizeof *rules);
        LIST_PUSH(arena, *rules, read_rule(reader, node, MACHINE_RULE, "name"));
    } else if (xml_is(node, "NODENAME_REGEX")) {
        read_host_rule(reader, machine->name, node);
    } else if (!node->children) {
        node_list *nodes = map_ensure(arena, &machine->fields, node->name, sizeof *nodes);
        LIST_PUSH(arena, *nodes, node);
    }
}

static void validate(struct site_reader *reader, const struct xml_node *node)
{
    if (!xml_attribute(node, "format") || node->place.source->builtin)
        return;
    if (!reader->machine_schema)
        reader->machine_schema =
            xml_schema_load(reader->arena, reader->findings, "config_machines.xsd");
    if (!xml_validate(reader->machine_schema, node, reader->findings))
        guard_raise(BATCHCFG_INVALID);
}

/* A later definition of a machine replaces an earlier one. */
static void read_machine(struct site_reader *reader, const struct xml_node *node)
{
    validate(reader, node);
    const char *name = xml_is(node, "rules") ? "" : xml_attribute(node, "MACH");
    if (!name)
        refuse(reader->findings, &node->place, "schema", NULL, "<machine> needs a MACH attribute");
    /* CIME opens only the folder of the machine that it is asked for. */
    if (reader->folder && !text_equal(reader->folder, name))
        return;
    struct machine *machine = reader_machine(reader, name);
    *machine = (struct machine){.name = machine->name,
                                .node = node,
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
            entry_put(reader->arena, &reader->site->values,
                      text_upper(reader->arena, child->name + strlen("default_")),
                      (struct entry){.text = child->text, .node = child});
}

void read_machines_file(struct site_reader *reader, const struct xml_node *root)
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
                read_host_rule(reader, xml_attribute(value, "MACH"), value);
    }
}
