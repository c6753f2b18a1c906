/* The environment, home folder and host name: the caller's, or else the process's own. */
#pragma once

#include "base/findings.h"

struct surroundings {
    const char *const *environment; /* NAME=VALUE, ending with NULL; NULL for the process's */
    const char *home;               /* or NULL */
    const char *host_name;          /* NULL for this host's */
};

/* Copies what the options give. */
struct surroundings surroundings_from(struct arena *arena, const batchcfg_site_options *options);

/* An environment variable, or NULL. */
const char *surroundings_get(const struct surroundings *surroundings, const char *name);

/* The same surroundings, with only the variables that start with one of the `prefixes`, which end
 * with NULL. Looking up many names is quicker in those. */
struct surroundings surroundings_narrowed(struct arena *arena,
                                          const struct surroundings *surroundings,
                                          const char *const *prefixes);

/* The host's name. The `full` one may have to wait for the name service. */
const char *surroundings_host(struct arena *arena, const struct surroundings *surroundings,
                              bool full);
