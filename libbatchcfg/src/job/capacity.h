/* Whether the options of a job or of a launcher ask a node for more than it has. */
#pragma once

#include "case/traps.h"
#include "case/variables.h"
#include "job/uses.h"

/* A trap, and the line that it is in. */
struct fault {
    const struct place *at; /* or NULL */
    struct trap trap;
};

typedef LIST(struct fault) fault_list;

#define add_fault(arena, faults, place, rule_name, help_text, ...)                                 \
    LIST_PUSH(arena, faults,                                                                       \
              (struct fault){                                                                      \
                  place, {rule_name, text_format(arena, __VA_ARGS__), help_text, NULL, {0, 0}}})

/* The largest value of a limit, for any compiler and library. 0 if none is a number. */
long machine_most(const struct machine *machine, const struct variable *limit);

/* As many tasks as a node of the machine takes. */
enum { FULL_NODE = -1 };

/* `tasks` are those on a node where the tally has no number for them, or 0 if that is not known.
 * `known_cpus` are those that the caller knows a node to have at least, or 0. */
void find_excess(struct variables *variables, const struct tally *tally, long tasks,
                 long known_cpus, fault_list *faults);

/* Whether an option of this scheduler or launcher asks for at least one GPU. */
bool asks_for_gpus(const struct scheduler *reader, const struct option *option);
