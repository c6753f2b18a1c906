/* The machine, its compiler and MPI library, the compset, and the batch blocks that follow. */
#include "base/suggest.h"
#include "resolve/host.h"
#include "resolve/known.h"
#include "resolve/variables.h"

static const char *machine_name(struct job *job)
{
    const struct batchcfg_site *site = job->site;
    const char *name = map_get(job->request->values, "MACH");
    if (!name)
        name = site->is_case ? site->default_machine : detect_machine(job);
    if (name)
        return name;
    name = site->machines.keys.count == 1 ? site->machines.keys.items[0] : site->default_machine;
    if (!name)
        refuse(job->findings, NULL, "unknown-machine",
               "add --machine NAME; `batchcfg list machines` shows them",
               "no machine is named, and this host is not one that the files know");
    add_note(job->findings, NULL, "default-machine", NULL, "no machine named or detected: using %s",
             name);
    return name;
}

/* Settles COMPILER or MPILIB: the case's, which the machine must list, or else the first. */
static const char *choose_listed(struct job *job, const char *name, const char *list_name,
                                 const char *what)
{
    string_list choices = machine_choices(job->arena, job->machine, list_name, job->compiler);
    const char *value = variable_get(job, name);
    if (!value && choices.count > 0)
        value = choices.items[0];
    bool always_valid = text_equal(name, "MPILIB") && text_equal(value, "mpi-serial");
    if (choices.count > 0 && !always_valid && !strings_contain(&choices, value))
        refuse(job->findings,
               xml_place(machine_field(job->machine, list_name, job->compiler, NULL)),
               text_equal(name, "MPILIB") ? "unknown-mpilib" : "unknown-compiler",
               suggestion(job->arena, value, &choices), "%s has no %s '%s'", job->machine->name,
               what, value);
    variable_settle(job, name, value);
    if (value)
        explain(job, "case", FACT, NULL, "%s %s%s", what, value,
                variable_is_given(job, name) ? "" : ", the machine's default");
    return value;
}

static void expand_alias(struct job *job)
{
    const char *given = map_get(job->request->values, "COMPSET");
    if (!given || job_is_analysed(job))
        return;
    const char *long_name = map_get(&job->site->compsets, given);
    if (!long_name && !is_long_name(given))
        refuse(job->findings, NULL, "unknown-compset",
               suggestion(job->arena, given, &job->site->compsets.keys),
               "'%s' is neither a compset alias nor a long name", given);
    variable_settle(job, "COMPSET", text_or(long_name, given));
    explain(job, "case", FACT, NULL, "compset %s%s%s", given, long_name ? " = " : "",
            text_or(long_name, ""));
}

static void explain_blocks(struct job *job)
{
    FOR_EACH (const struct block *, entry, job->site->blocks) {
        const struct block *block = *entry;
        bool same_type = text_equal(block->type, job->batch.type);
        const char *whose = text_or(block->machine, "generic");
        if (block == job->batch.blocks[GENERIC] || block == job->batch.blocks[OWN])
            explain(job, "case", TAKEN, block->node, "%s block of type %s", whose, block->type);
        else if (block->machine ? text_equal(block->machine, job->machine->name) : same_type)
            explain(job, "case", SKIPPED, block->node, "%s block of type %s: %s", whose,
                    block->type,
                    same_type ? "another one replaces it" : "the machine has another type");
    }
}

static void warn_of_unread_blocks(struct job *job)
{
    const struct machine *machine = job->machine;
    if (machine->unread && !job->batch.blocks[OWN])
        add_warning(job->findings, NULL, "hidden-file",
                    "put its block in ~/.cime/config_batch.xml, or add --no-user-config",
                    "%s is not read: CIME takes a user's batch blocks from "
                    "~/.cime/config_batch.xml, and then none from a machine's folder",
                    machine->unread);
    const struct block *last = machine->blocks.count ? LIST_LAST(machine->blocks) : NULL;
    if (last && last != job->batch.blocks[OWN] && !variable_is_given(job, "BATCH_SYSTEM") &&
        !batch_is_none(&job->batch))
        add_warning(job->findings, &last->node->place, "orphaned-block", NULL,
                    "this block is not used: its type is %s, and %s has %s", last->type,
                    machine->name, job->batch.type);
}

static void choose_blocks(struct job *job)
{
    const char *type = variable_is_given(job, "BATCH_SYSTEM")
                           ? variable_get(job, "BATCH_SYSTEM")
                           : machine_batch_type(job->arena, job->machine);
    if (!type)
        refuse(job->findings, xml_place(job->machine->node), "missing-variable",
               how_to_set(job->arena, "BATCH_SYSTEM"), "%s has no BATCH_SYSTEM, and no batch block",
               job->machine->name);
    job->batch = batch_of_machine(job->arena, job->site, job->machine, type);
    const struct block *own = job->batch.blocks[OWN];
    if (!job->batch.blocks[GENERIC] && !batch_is_none(&job->batch))
        refuse(job->findings, xml_place(own ? own->node : job->machine->node),
               "missing-generic-block", suggestion(job->arena, type, &job->site->generic.keys),
               "%s needs a generic <batch_system type=\"%s\">, without MACH, and there is none",
               job->machine->name, type);
    warn_of_unread_blocks(job);
    if (job->request->options.explain)
        explain_blocks(job);
}

void choose_machine(struct job *job)
{
    job->machine = job_is_analysed(job) ? job->request->machine
                                        : site_machine(job->site, machine_name(job), job->findings);
    variable_settle(job, "MACH", job->machine->name);
    explain(job, "case", FACT, job->machine->node, "machine %s", job->machine->name);
    job->compiler = choose_listed(job, "COMPILER", "COMPILERS", "compiler");
    job->mpilib = choose_listed(job, "MPILIB", "MPILIBS", "MPI library");
    expand_alias(job);
    if (job_is_analysed(job))
        job->batch = *job->request->batch;
    else
        choose_blocks(job);
    variable_settle(job, "BATCH_SYSTEM", job->batch.type);
}
