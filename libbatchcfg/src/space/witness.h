/* Real cases of a cell, which the ordinary resolver takes and a user can type. */
#pragma once

#include "job/resolver.h"
#include "space/space.h"

struct witness {
    const char *job;                     /* NULL for the primary one */
    struct map values;                   /* a variable's name -> text; MACH is the first */
    bool needs_shell;                    /* its answer needs the files' snippets */
    const batchcfg_job_options *options; /* for its command: a user's workflow and lines, or NULL */
};

typedef LIST(struct witness) witness_list;

/* The values that put a case in the cell, but for its size. It has not been tried. */
struct witness witness_without_size(struct arena *arena, const struct space *space,
                                    const struct platform *platform, size_t cell);

/* Appends copies of `base` that may have this size: on whole nodes, packed, and spread out. */
void witness_add_sizes(struct arena *arena, witness_list *sized, struct witness base,
                       struct extent extent);

/* A few that resolve and have a size of the cell, the plainest and smallest first. If there are
 * none, `*refusal` is the resolver's reason for one that was tried, or NULL. */
witness_list witnesses_of(struct arena *arena, const struct space *space,
                          const struct platform *platform, size_t cell, const char **refusal);

/* The first of those or, if there is none, the plainest that was tried. */
struct witness witness_of(struct arena *arena, const struct space *space,
                          const struct platform *platform, size_t cell);

/* A copy with one more value or, if that is NULL, without the variable. */
struct witness witness_with(struct arena *arena, const struct witness *witness, const char *name,
                            const char *value);

/* Resolves it as any case is resolved. */
struct trial witness_try(struct arena *arena, const struct batchcfg_site *site,
                         const struct witness *witness);

/* For people: "COMPILER=gnu, NTASKS=-4". */
const char *witness_text(struct arena *arena, const struct witness *witness);

/* The shell command, such as "batchcfg resolve --srcroot ...", that loads the site as it was loaded
 * and asks about the case. It gives values with --set, which means just what the library does by
 * them, as a flag such as --ntasks need not. */
const char *witness_command(struct arena *arena, const struct batchcfg_site *site,
                            const struct witness *witness, const char *verb);
