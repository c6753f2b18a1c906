#include "base/guard.h"
#include "base/suggest.h"
#include "site/site.h"

const struct machine *site_machine(const struct batchcfg_site *site, const char *name,
                                   struct findings *findings)
{
    const struct machine *machine = map_get(&site->machines, name);
    if (!machine && site->is_case)
        refuse(findings, NULL, "unknown-machine", "use --srcroot to ask about another machine",
               "the case directory holds the settings of %s only, and not of '%s'",
               site->default_machine, name);
    if (!machine)
        refuse(findings, NULL, "unknown-machine",
               suggestion(findings->arena, name, &site->machines.keys), "there is no machine '%s'",
               name);
    if (machine->faults.list.count > 0) {
        findings_copy(findings, &machine->faults);
        guard_raise(BATCHCFG_INVALID);
    }
    return machine;
}

/* How specific a field is, or -1 if it is for another case. */
static int specificity(const struct xml_node *field, const char *compiler, const char *mpilib)
{
    const char *for_compiler = xml_attribute(field, "compiler");
    const char *for_mpilib = xml_attribute(field, "mpilib");
    if ((for_compiler && !text_equal(for_compiler, compiler)) ||
        (for_mpilib && !text_equal(for_mpilib, mpilib)))
        return -1;
    return 2 * (for_compiler != NULL) + (for_mpilib != NULL);
}

const struct xml_node *machine_field(const struct machine *machine, const char *name,
                                     const char *compiler, const char *mpilib)
{
    const node_list *fields = map_get(&machine->fields, name);
    const struct xml_node *best = NULL;
    int best_score = -1;
    for (size_t i = 0; fields && i < fields->count; i++) {
        int score = specificity(fields->items[i], compiler, mpilib);
        if (score > best_score) {
            best = fields->items[i];
            best_score = score;
        }
    }
    return best;
}

string_list machine_choices(struct arena *arena, const struct machine *machine, const char *field,
                            const char *compiler)
{
    return strings_split(
        arena, text_or(xml_text(machine_field(machine, field, compiler, NULL)), ""), ",", false);
}

const char *machine_batch_type(struct arena *arena, const struct machine *machine)
{
    const struct xml_node *field = machine_field(machine, "BATCH_SYSTEM", NULL, NULL);
    const struct block *last = machine->blocks.count ? LIST_LAST(machine->blocks) : NULL;
    /* A user's block for a built-in machine counts, whatever it calls its type. */
    if (last && (!field || (field->place.source->builtin && !last->node->place.source->builtin)))
        return last->type;
    return field ? text_trim(arena, field->text) : NULL;
}
