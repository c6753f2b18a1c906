/* Compiles selectors, and reads workflows, compsets and the user's settings. */
#include "site/reader.h"

#include "base/files.h"
#include "base/limits.h"

/* ---- Machines, selectors and entries ---- */

#define LAUNCHER_ATTRIBUTES "compiler mpilib threaded queue comp_interface unit_testing"

struct machine *reader_machine(struct site_reader *reader, const char *name)
{
    struct machine *machine = map_get(&reader->site->machines, name);
    if (!machine) {
        machine = NEW(reader->arena, struct machine);
        machine->name = name;
        machine->faults.arena = reader->arena;
        map_put(reader->arena, &reader->site->machines, name, machine);
    }
    return machine;
}

static const struct pattern *reader_pattern(struct site_reader *reader, const char *text,
                                            enum pattern_mode mode)
{
    const struct pattern *pattern = map_get(&reader->patterns[mode], text);
    if (!pattern) {
        pattern = pattern_compile(reader->arena, text, mode);
        reader->pattern_memory += pattern->memory;
        if (reader->pattern_memory > MAX_PATTERN_MEMORY)
            refuse(reader->findings, NULL, RULE_LIMIT, NULL,
                   "with '%.100s', the compiled patterns are past the limit of %d MiB", text,
                   MAX_PATTERN_MEMORY >> 20);
        map_put(reader->arena, &reader->patterns[mode], text, pattern);
    }
    return pattern;
}

static struct selector launcher_selector(struct site_reader *reader, const struct xml_node *node,
                                         const struct xml_attribute *attribute)
{
    const char *name = attribute->name;
    const char *variable =
        text_equal(name, "threaded") ? "BUILD_THREADED" : text_upper(reader->arena, name);
    return (struct selector){
        .at = &node->place,
        .kind = LAUNCHER_SELECTOR,
        .name = name,
        .variable = variable_named(reader->arena, variable),
        .text = attribute->value,
        .is_fallback = text_equal(name, "mpilib") && text_equal(attribute->value, "default"),
    };
}

static struct selector pattern_selector(struct site_reader *reader, const struct xml_node *node,
                                        const struct xml_attribute *attribute,
                                        enum selector_kind kind)
{
    bool negated = *attribute->value == '!';
    const char *pattern = attribute->value + negated;
    bool is_old = reader->site && site_has(reader->site, SELECTORS_ARE_OPEN_ENDED);
    bool open_ended = kind == BATCH_SELECTOR && (negated || is_old);
    struct selector selector = {
        .at = &node->place,
        .kind = kind,
        .name = attribute->name,
        .variable = variable_named(reader->arena, text_upper(reader->arena, attribute->name)),
        .text = attribute->value,
        .negated = negated,
        .pattern = reader_pattern(reader, pattern, open_ended ? PATTERN_PREFIX : PATTERN_SELECTOR),
    };
    selector.whole = open_ended || strchr(pattern, '|')
                         ? reader_pattern(reader, pattern, PATTERN_WHOLE)
                         : selector.pattern;
    return selector;
}

struct scope read_scope(struct site_reader *reader, const struct xml_node *node,
                        enum selector_kind kind, const char *ignored)
{
    struct arena *arena = reader->arena;
    struct scope scope = {.at = &node->place, .element = node->name};
    if (kind == LAUNCHER_SELECTOR) { /* what CIME compares comes first, and cannot fail */
        FOR_EACH (struct xml_attribute, attribute, node->attributes)
            if (words_hold(LAUNCHER_ATTRIBUTES, attribute->name))
                LIST_PUSH(arena, scope.selectors, launcher_selector(reader, node, attribute));
        kind = MACHINE_SELECTOR;
        ignored = LAUNCHER_ATTRIBUTES;
    }
    FOR_EACH (struct xml_attribute, attribute, node->attributes)
        if (kind == MACHINE_SELECTOR && text_equal(attribute->name, "when"))
            scope.when = attribute->value;
        else if (!words_hold(ignored, attribute->name))
            LIST_PUSH(arena, scope.selectors, pattern_selector(reader, node, attribute, kind));
    return scope;
}

struct entry read_entry(const struct xml_node *node)
{
    return (struct entry){.text = xml_text(node), .at = xml_place(node)};
}

const struct entry *entry_new(struct arena *arena, const char *text, const struct place *at)
{
    return arena_copy(arena, &(struct entry){.text = text, .at = at}, sizeof(struct entry));
}

/* ---- config_workflow.xml ---- */

static void read_field(struct arena *arena, struct map *fields, const struct xml_node *node)
{
    map_put(arena, fields, node->name,
            entry_new(arena, text_trim(arena, node->text), &node->place));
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
    struct job_spec job = {.name = xml_attribute(node, "name"), .at = &node->place};
    if (text_is_blank(job.name))
        refuse(reader->findings, &node->place, RULE_SCHEMA, NULL, "<job> needs a name attribute");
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
    workflow->at = &node->place;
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

/* ---- config_compsets.xml ---- */

/* As in CIME, the first definition of an alias wins. */
void read_compsets_file(struct site_reader *reader, const struct xml_node *root)
{
    FOR_EACH_CHILD (compset, root) {
        const char *alias =
            text_trim(reader->arena, text_or(xml_text(xml_child(compset, "alias")), ""));
        const char *name = xml_text(xml_child(compset, "lname"));
        if (*alias && name && !map_get(&reader->site->compsets, alias))
            map_put(reader->arena, &reader->site->compsets, alias, text_trim(reader->arena, name));
    }
}

/* ---- The user's settings ---- */

/* The lines of a file that may be missing, without blank lines and comments. */
static string_list read_lines(struct site_reader *reader, const char *home, const char *name)
{
    struct arena *arena = reader->arena;
    struct storage storage = site_storage(arena, reader->site);
    const char *text = storage_text(&storage, reader->findings, path_join(arena, home, name));
    string_list kept = {0};
    string_list lines = strings_split(arena, text, "\r\n", false);
    FOR_EACH (const char *, line, lines)
        if (!is_one_of(**line, "#;"))
            LIST_PUSH(arena, kept, *line);
    return kept;
}

/* Keeps each setting of one section, under its name in capitals after `prefix`. */
static void read_section(struct site_reader *reader, const string_list *lines, const char *heading,
                         const char *prefix)
{
    struct arena *arena = reader->arena;
    bool inside = false;
    FOR_EACH (const char *, line, *lines) {
        size_t length = strcspn(*line, "=:");
        const char *name = text_upper(arena, text_trim(arena, text_slice(arena, *line, length)));
        if (**line == '[')
            inside = text_starts(*line, heading);
        else if (inside && (*line)[length])
            map_put(arena, &reader->site->user, text_concat(arena, prefix, name),
                    text_trim(arena, *line + length + 1));
    }
}

void read_user_settings(struct site_reader *reader, const char *home)
{
    string_list projects = read_lines(reader, home, ".cesm_proj");
    if (projects.count > 0)
        map_put(reader->arena, &reader->site->user, "PROJECT", projects.items[0]);
    string_list settings = read_lines(reader, home, ".cime/config");
    read_section(reader, &settings, "[main]", "");
    read_section(reader, &settings, "[create_test]", TEST_SETTING);
}
