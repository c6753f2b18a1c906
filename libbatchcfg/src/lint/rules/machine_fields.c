/* Rules for a machine's plain fields: its node limits and its batch system. */
#include "lint/rules/private.h"

#include "base/files.h"

static const struct node_limit {
    const char *name;
    bool required; /* and above 0 */
} node_limits[] = {
    {"MAX_TASKS_PER_NODE", true}, {"MAX_MPITASKS_PER_NODE", true},
    {"MAX_GPUS_PER_NODE", false}, {"MAX_CPUTASKS_PER_GPU_NODE", false},
    {"MEM_PER_TASK", false},      {"MAX_MEM_PER_NODE", false},
};

static void check_limit_value(struct linter *linter, const struct node_limit *limit,
                              const struct field *field)
{
    long number;
    const char *help =
        limit->required ? "write the number" : "write the number, or remove the element";
    if (!*field->text)
        lint_report(linter, limit->required ? ERROR : WARNING, field->at, NULL, RULE_NODE_LIMIT,
                    help, "%s is empty, so no case that needs it can be laid out", limit->name);
    else if (!strchr(field->text, '$') &&
             (!integer_parse(field->text, &number) || number < limit->required))
        lint_report(linter, ERROR, field->at, NULL, RULE_NODE_LIMIT, NULL,
                    "%s must be a whole number%s, and is '%s'", limit->name,
                    limit->required ? " above 0" : "", field->text);
}

static void check_limit_is_there(struct linter *linter, const char *name, const field_list *fields)
{
    const struct machine *machine = linter->platform->machine;
    if (!fields) {
        lint_report(linter, ERROR, machine->at, NULL, RULE_NODE_LIMIT, NULL,
                    "%s has no %s, so no case can be laid out", machine->name, name);
        return;
    }
    string_list compilers = machine_choices(linter->arena, machine, "COMPILERS", NULL);
    FOR_EACH (const char *, compiler, compilers) {
        bool found = false;
        FOR_EACH (const struct field, field, *fields)
            found |= !field->compiler || text_equal(field->compiler, *compiler);
        if (!found)
            lint_report(linter, ERROR, fields->items[0].at, NULL, RULE_NODE_LIMIT,
                        "add one without a compiler attribute",
                        "there is no %s for the compiler '%s'", name, *compiler);
    }
}

static void check_limits(struct linter *linter)
{
    const struct machine *machine = linter->platform->machine;
    for (size_t i = 0; i < COUNT_OF(node_limits); i++) {
        const field_list *fields = table_find(&machine->fields, node_limits[i].name);
        for (size_t j = 0; fields && j < fields->count; j++)
            check_limit_value(linter, &node_limits[i], &fields->items[j]);
        /* One of our own files can give the node's shape instead. */
        if (node_limits[i].required && !lint_machine_is_ours(linter))
            check_limit_is_there(linter, node_limits[i].name, fields);
    }
}

static void check_tasks_fit(struct linter *linter, const char *compiler)
{
    const struct machine *machine = linter->platform->machine;
    const struct field *tasks = machine_field(machine, "MAX_MPITASKS_PER_NODE", compiler, NULL);
    const struct field *cpus = machine_field(machine, "MAX_TASKS_PER_NODE", compiler, NULL);
    long task_count;
    long cpu_count;
    if (tasks && cpus && integer_parse(tasks->text, &task_count) &&
        integer_parse(cpus->text, &cpu_count) && cpu_count > 0 && task_count > cpu_count)
        lint_report(
            linter, WARNING, tasks->at, NULL, RULE_DOES_NOT_FIT,
            "MAX_TASKS_PER_NODE counts a node's CPUs, and so is the larger of the two",
            "MAX_MPITASKS_PER_NODE is %ld, but MAX_TASKS_PER_NODE at %s leaves room for %ld",
            task_count, lint_where(linter, cpus->at, tasks->at), cpu_count);
}

/* A machine that has a block of its type gets this finding there. */
static void check_batch_system(struct linter *linter)
{
    const struct platform *platform = linter->platform;
    const struct field *field = machine_field(platform->machine, "BATCH_SYSTEM", NULL, NULL);
    if (field && !platform->batch->own && !strchr(field->text, '$'))
        check_type_exists(linter, field->at, NULL, field->text, platform->machine->name, ERROR);
}

static void check_folder(struct linter *linter)
{
    struct arena *arena = linter->arena;
    const struct machine *machine = linter->platform->machine;
    struct storage storage = site_storage(arena, linter->site);
    const char *folder = storage_absolute(&storage, path_folder(arena, machine->at->source->path));
    const char *above = path_join(arena, path_folder(arena, folder), "config_machines.xml");
    if (!enclosing_place(machine->at) && !text_equal(path_name(folder), machine->name) &&
        storage_has_file(&storage, above))
        lint_report(linter, WARNING, machine->at, "MACH", RULE_ORPHANED_BLOCK,
                    "name the folder after the machine",
                    "this file is for %s, but CIME reads its folder only for %s", machine->name,
                    path_name(folder));
}

/* The site keeps only the last machine of a name. */
static void check_namesakes(struct linter *linter, const struct place *root)
{
    struct map seen = {0};
    place_list machines = places_named(linter->arena, root, "machine");
    FOR_EACH (const struct place *, at, machines) {
        const char *name = text_or(typed_attribute(*at, "MACH"), "");
        const struct place *earlier = map_get(&seen, name);
        if (earlier)
            lint_report(linter, WARNING, *at, "MACH", RULE_DUPLICATE_BLOCK,
                        "merge the two, or rename one",
                        "%s is defined at %s too, and only one of the two can count", name,
                        lint_where(linter, earlier, *at));
        map_put(linter->arena, &seen, name, *at);
    }
}

void check_machine_fields(struct linter *linter)
{
    const struct machine *machine = linter->platform->machine;
    if (!text_equal(typed_name(machine->at), "machine")) /* shared rules, or a case's copy */
        return;
    check_limits(linter);
    string_list compilers = machine_choices(linter->arena, machine, "COMPILERS", NULL);
    FOR_EACH (const char *, compiler, compilers)
        check_tasks_fit(linter, *compiler);
    check_batch_system(linter);
    check_folder(linter);
    const struct place *root = enclosing_place(machine->at);
    if (root && lint_once(linter, root, "namesakes"))
        check_namesakes(linter, root);
}
