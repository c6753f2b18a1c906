/* Finds real cases in a cell, and writes them as words and as commands. */
#include "space/witness.h"

#include "base/shell.h"
#include "space/classes.h"

struct witness witness_with(struct arena *arena, const struct witness *witness, const char *name,
                            const char *value)
{
    struct witness copy = {
        .job = witness->job, .needs_shell = witness->needs_shell, .options = witness->options};
    FOR_EACH (const char *, key, witness->values.keys)
        if (value || !text_equal(*key, name))
            map_put(arena, &copy.values, *key, map_get(&witness->values, *key));
    if (value)
        map_put(arena, &copy.values, name, value);
    return copy;
}

struct trial witness_try(struct arena *arena, const struct batchcfg_site *site,
                         const struct witness *witness)
{
    return try_case(arena, site, &(struct request){.options = {.job = witness->job}},
                    &witness->values, NULL);
}

/* ---- Finding them ---- */

/* Whether a case has this value without being told. */
static bool goes_without_saying(struct arena *arena, const struct platform *platform,
                                const char *name, const char *value)
{
    const struct machine *machine = platform->machine;
    if (text_equal(name, "MPILIB")) {
        const field_list *lists = table_find(&machine->fields, "MPILIBS");
        string_list listed = machine_choices(arena, machine, "MPILIBS", NULL);
        return listed.count > 0 && lists->count == 1 && text_equal(listed.items[0], value);
    }
    const struct variable *variable = known_variable(name);
    return variable && text_equal(variable->fallback, value) && !machine_sets(machine, variable) &&
           !table_get(&platform->site->values, variable) && !platform->site->is_case;
}

struct witness witness_without_size(struct arena *arena, const struct space *space,
                                    const struct platform *platform, size_t cell)
{
    struct witness witness = {0};
    map_put(arena, &witness.values, "MACH", platform->machine->name);
    FOR_EACH (const struct axis, axis, space->axes) {
        const char *value = point_of(axis, cell)->value;
        if (axis->kind == AXIS_JOB)
            witness.job = value;
        else if (axis->variable && value &&
                 !(variable_named(arena, axis->variable)->traits & RESULT) &&
                 !goes_without_saying(arena, platform, axis->variable, value))
            map_put(arena, &witness.values, axis->variable, value);
    }
    return witness;
}

static bool lies_on(const struct space *space, size_t cell, enum axis_kind kind, long number)
{
    const struct axis *axis = space_axis(space, kind);
    return !axis || range_holds(point_of(axis, cell)->range, number);
}

static struct witness with_number(struct arena *arena, struct witness witness, const char *name,
                                  long number)
{
    return witness_with(arena, &witness, name, integer_text(arena, number));
}

/* Whole nodes, the fewest tasks, and those tasks spread out to fill the nodes. */
void witness_add_sizes(struct arena *arena, witness_list *sized, struct witness base,
                       struct extent extent)
{
    long per_node = divide_up(extent.tasks, extent.nodes);
    long spread = greatest(extent.tasks, per_node * (extent.nodes - 1) + 1);
    LIST_PUSH(arena, *sized, with_number(arena, base, "NTASKS", -extent.nodes));
    LIST_PUSH(arena, *sized, with_number(arena, base, "NTASKS", extent.tasks));
    LIST_PUSH(arena, *sized,
              with_number(arena, with_number(arena, base, "NTASKS", spread),
                          "REQUESTED_TASKS_PER_NODE", per_node));
}

witness_list witnesses_of(struct arena *arena, const struct space *space,
                          const struct platform *platform, size_t cell, const char **refusal)
{
    struct witness base = witness_without_size(arena, space, platform, cell);
    struct extent least = space_extent(space, cell);
    witness_list sized = {0};
    witness_add_sizes(arena, &sized, base, least);
    witness_add_sizes(arena, &sized, base, (struct extent){least.nodes + 1, least.tasks + 1});
    witness_list found = {0};
    *refusal = NULL;
    FOR_EACH (const struct witness, witness, sized) {
        struct trial trial = witness_try(arena, platform->site, witness);
        if (!trial.job)
            *refusal = text_or(*refusal, trial.refusal->message);
        else if (lies_on(space, cell, AXIS_NODES, trial.job->variables->layout->whole.nodes) &&
                 lies_on(space, cell, AXIS_TASKS, trial.job->variables->layout->whole.tasks))
            LIST_PUSH(arena, found, *witness);
    }
    return found;
}

struct witness witness_of(struct arena *arena, const struct space *space,
                          const struct platform *platform, size_t cell)
{
    const char *refusal;
    witness_list found = witnesses_of(arena, space, platform, cell, &refusal);
    if (found.count > 0)
        return found.items[0];
    return with_number(arena, witness_without_size(arena, space, platform, cell), "NTASKS",
                       -space_extent(space, cell).nodes);
}

/* ---- In words ---- */

const char *witness_text(struct arena *arena, const struct witness *witness)
{
    string_list terms = {0};
    if (witness->job)
        LIST_PUSH(arena, terms, text_concat(arena, "job ", witness->job));
    FOR_EACH (const char *, name, witness->values.keys) {
        const char *value = map_get(&witness->values, *name);
        if (text_equal(*name, "NTASKS"))
            LIST_PUSH(arena, terms,
                      text_format(arena, "%s %s%s", value + (*value == '-'),
                                  *value == '-' ? "node" : "task",
                                  words_hold("1 -1", value) ? "" : "s"));
        else if (!text_equal(*name, "MACH"))
            LIST_PUSH(arena, terms, text_format(arena, "%s=%s", *name, value));
    }
    return strings_join(arena, &terms, ", ");
}

/* A NULL value adds nothing. */
static void add_flag(struct buffer *command, const char *flag, const char *value)
{
    if (value)
        buffer_format(command, " %s %s", flag, shell_quote(command->arena, value));
}

static void add_source(struct buffer *command, const batchcfg_site_options *options)
{
    add_flag(command, "--srcroot", options->srcroot);
    add_flag(command, "--machines-dir", options->machines_dir);
    add_flag(command, "--caseroot", options->caseroot);
    add_flag(command, "--extra-machines-dir", options->extra_machines_dir);
    add_flag(command, "--release", options->release);
    if (options->no_user_config)
        buffer_add(command, " --no-user-config");
    for (size_t i = 0; i < options->file_count; i++)
        add_flag(command, "--config", options->files[i].path);
    for (size_t i = 0; i < options->overlay_count; i++)
        add_flag(command, "--overlay", options->overlays[i].path);
}

/* In order of name, since --set NTASKS would replace an earlier NTASKS_OCN. */
static void add_values(struct buffer *command, const struct map *values)
{
    struct arena *arena = command->arena;
    string_list names = {0};
    FOR_EACH (const char *, name, values->keys)
        if (!text_equal(*name, "MACH"))
            LIST_PUSH(arena, names, *name);
    strings_sort(&names);
    add_flag(command, "--machine", map_get(values, "MACH"));
    FOR_EACH (const char *, name, names) {
        const char *value = map_get(values, *name);
        if (strpbrk(value, "=\\")) /* its commas could be read as those of a list */
            value = text_replace(arena, value, ",", "\\,");
        add_flag(command, "--set", text_format(arena, "%s=%s", *name, value));
    }
}

static void add_options(struct buffer *command, const batchcfg_job_options *options)
{
    add_flag(command, "--workflow", options->workflow);
    for (const char *const *line = options->directives; line && *line; line++)
        add_flag(command, "--directive", *line);
    for (const char *const *option = options->drops; option && *option; option++)
        add_flag(command, "--drop", *option);
}

const char *witness_command(struct arena *arena, const struct batchcfg_site *site,
                            const struct witness *witness, const char *verb)
{
    struct buffer command = {.arena = arena};
    buffer_format(&command, "batchcfg %s", verb);
    add_source(&command, &site->options);
    add_values(&command, &witness->values);
    add_flag(&command, "--job", witness->job);
    if (witness->options)
        add_options(&command, witness->options);
    if (witness->needs_shell)
        buffer_add(&command, " --allow-shell");
    return buffer_text(&command);
}
