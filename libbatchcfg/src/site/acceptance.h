/* Whether a checkout's own CIME accepts a site's files. It is asked through its schemas. */
#pragma once

#include "site/site.h"

/* Refuses if CIME would make no case for the machine. That takes in the batch and workflow files,
 * the user's files and the machine's own entry, but not the other machines' entries. It does
 * nothing for a site without a checkout, and its work only once for a machine that is accepted. */
void require_acceptance(struct findings *findings, const struct batchcfg_site *site,
                        const struct machine *machine);

/* The same, but it only adds the errors. With a NULL `machine`, it is for all of them. */
void check_acceptance(struct findings *findings, const struct batchcfg_site *site,
                      const struct machine *machine);

/* Adds the errors of one of the site's files. The checkout may also be one around the site's
 * machines folder. If there is none, a machines file is held to our own schema. */
void check_acceptance_of_file(struct findings *findings, const struct batchcfg_site *site,
                              const struct document *document);
