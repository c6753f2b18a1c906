/* The text of a new port's files. */
#pragma once

#include "cluster/draft.h"
#include "site/site.h"

/* The text of the TODO comment on a trimmed line of these files, or NULL. */
const char *todo_in(struct arena *arena, const char *line);

/* ---- config_batch.xml ---- */

struct batch_facts {
    const char *machine;
    const struct block *generic; /* the model's block to build on, or NULL to write one */
    bool reads_arguments;        /* the model fills an <argument>, */
    bool reads_default_time;     /* and knows walltimedef */
    bool passes_times_as_typed;
    bool hides_machines; /* of its type, whose own batch files CIME will no longer read */
    string_list waivers; /* rules of lint that the cluster's own limits break */
};

/* The batch type of a port that has no generic block to build on. */
const char *plain_type(const struct draft *draft);

/* The model's generic block that names the queue as the draft does, or not at all; or NULL. */
const struct block *fitting_generic(struct arena *arena, const struct batchcfg_site *site,
                                    const struct draft *draft);

const char *batch_file_text(struct arena *arena, const struct draft *draft,
                            const struct batch_facts *facts);

/* ---- config_machines.xml ---- */

struct machine_facts {
    const char *name;
    const char *batch_type;
    const char *host_pattern;
    bool input_must_exist; /* the model does not make the folder for its input data */
};

/* For a model whose machines file is version 2, one file holds it all. */
const char *machines_file_text(struct arena *arena, const struct draft *draft,
                               const struct machine_facts *facts);

/* For version 3, one file only recognises the host, and the machine has another in its own folder.
 */
const char *hosts_file_text(struct arena *arena, const struct machine_facts *facts);
const char *own_machine_file_text(struct arena *arena, const struct draft *draft,
                                  const struct machine_facts *facts);

/* A NODENAME_REGEX for a host and its numbered siblings. */
const char *host_pattern(struct arena *arena, const char *host);
