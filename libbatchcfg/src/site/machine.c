/* Chooses among a machine's fields by compiler and MPI library. */
#include "site/machine.h"

/* How specific a field is, or -1 if it is for another case. */
static int specificity(const struct field *field, const char *compiler, const char *mpilib)
{
    if ((field->compiler && !text_equal(field->compiler, compiler)) ||
        (field->mpilib && !text_equal(field->mpilib, mpilib)))
        return -1;
    return 2 * (field->compiler != NULL) + (field->mpilib != NULL);
}

const struct field *field_for(const field_list *fields, const char *compiler, const char *mpilib)
{
    const struct field *best = NULL;
    int best_score = -1;
    for (size_t i = 0; fields && i < fields->count; i++) {
        int score = specificity(&fields->items[i], compiler, mpilib);
        if (score > best_score) {
            best = &fields->items[i];
            best_score = score;
        }
    }
    return best;
}

const struct field *machine_field(const struct machine *machine, const char *name,
                                  const char *compiler, const char *mpilib)
{
    return field_for(table_find(&machine->fields, name), compiler, mpilib);
}

const char *machine_text(const struct machine *machine, const char *name)
{
    const struct field *field = machine_field(machine, name, NULL, NULL);
    return field ? field->text : NULL;
}

string_list machine_choices(struct arena *arena, const struct machine *machine, const char *field,
                            const char *compiler)
{
    const struct field *list = machine_field(machine, field, compiler, NULL);
    return strings_split(arena, list ? list->text : "", ",", false);
}

const char *machine_batch_type(const struct machine *machine)
{
    const struct field *field =
        field_for(table_get(&machine->fields, VAR(BATCH_SYSTEM)), NULL, NULL);
    const struct block *last = machine->blocks.count ? LIST_LAST(machine->blocks) : NULL;
    /* A user's block for a built-in machine counts, whatever it calls its type. */
    if (last && (!field || (field->at->source->builtin && !last->at->source->builtin)))
        return last->type;
    return field ? field->text : NULL;
}
