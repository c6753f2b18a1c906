/* The jobs of a case. */
#pragma once

#include "case/variables.h"

struct roster {
    job_list jobs; /* without the one of case.run and case.test that does not apply */
    const struct job_spec *primary;
    const struct job_spec *asked; /* the one that the call names, or else the primary job */
};

/* It refuses a workflow or a job that the files do not have. */
const struct roster *choose_roster(struct variables *variables);

string_list roster_names(struct arena *arena, const struct roster *roster);

_Noreturn void refuse_unknown_job(struct findings *findings, const struct roster *roster,
                                  const char *name);
