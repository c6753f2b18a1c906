/* The first stage: the machine, with its compiler and MPI library. */
#pragma once

#include "case/variables.h"

/* The machine of this host, from $CIME_MACHINE, ~/.cime/config, or a NODENAME_REGEX. NULL if none
 * says. */
const char *detect_machine(struct findings *findings, const struct batchcfg_site *site);

/* The one that is named, detected or the default. It refuses if there is none. */
const struct machine *choose_machine(const struct variables *variables);

/* Settles MACH, COMPILER and MPILIB. It refuses a choice that the machine does not list. */
void settle_machine(struct variables *variables, const struct machine *machine);
