/* A site: everything that was read from XML, compiled once and then never changed. */
#pragma once

#include "base/containers.h"
#include "model/checkout.h"
#include "site/batch.h"
#include "site/document.h"
#include "site/machine.h"
#include "site/surroundings.h"
#include "site/workflow.h"

#include <stdatomic.h>

/* Starts the name of a setting that ~/.cime/config has for tests alone. */
#define TEST_SETTING "create_test:"

enum file_origin { FROM_MODEL, FROM_USER, FROM_CALLER };

/* A file that was read, and is not built in. */
struct site_file {
    const struct document *document;
    enum file_origin origin;
    const char *folder; /* the machine in whose own folder it lies, or NULL */
};

struct batchcfg_site {
    struct map machines; /* name -> machine */
    struct map generic;  /* type -> block_list */
    block_list blocks;   /* all of CIME's kind, in the order in which they were read */
    block_list overlays;
    LIST(struct host_test) host_tests;
    struct map workflows;      /* id -> workflow */
    struct map compsets;       /* alias -> long name; site_compsets adds the checkout's */
    struct table values;       /* of entry, for every machine: the run suffix */
    struct table paths;        /* of text: SRCROOT, CIMEROOT, MACHDIR, CASEROOT */
    struct table stored;       /* of entry, from a case directory */
    struct map user;           /* name -> text, from ~/.cime/config */
    struct checkout *checkout; /* or NULL */
    struct release release;
    const char *default_driver; /* for a checkout that does not name its own */
    struct surroundings surroundings;
    batchcfg_site_options options; /* that it was loaded with; of the files, only their paths */
    document_list batch_files;     /* overlays too */
    document_list machine_files;
    LIST(struct site_file) files; /* but for overlays, and the files of a case */
    struct findings block_faults; /* of all the blocks that are not valid */
    const char *default_machine;  /* or NULL */
    bool is_case;
    bool has_added_blocks;    /* a file appends blocks of CIME's kind to those of a case */
    bool has_machines_file;   /* one that is not built in */
    bool has_machines_v3;     /* one of version 3, whose schema wants a folder for each machine */
    atomic_size_t plan_count; /* the plans that keep it alive: see api/site.c */
};

/* The machine of this name. It refuses if there is none, or if its own files are at fault. */
const struct machine *site_machine(const struct batchcfg_site *site, const char *name,
                                   struct findings *findings);

/* A site that shares everything with this one, for a trial in which a field is to differ. */
struct batchcfg_site *site_copy(struct arena *arena, const struct batchcfg_site *site);

/* Whether a compset is written out, and is not an alias. */
bool is_long_name(const char *compset);

static inline struct storage site_storage(struct arena *arena, const struct batchcfg_site *site)
{
    return (struct storage){arena, site->options.reader, site->options.context};
}

static inline bool site_has(const struct batchcfg_site *site, enum trait trait)
{
    return release_has(&site->release, trait);
}

/* ---- A machine with its batch configuration, and the blocks that go into that ---- */

struct platform {
    const struct batchcfg_site *site;
    const struct machine *machine;
    const struct batch *batch;
};

/* What the machine's cases get. */
struct platform platform_of_machine(const struct batchcfg_site *site,
                                    const struct machine *machine);

/* The generic block of a type, on a machine that has nothing else. */
struct platform platform_of_type(struct arena *arena, const struct batchcfg_site *site,
                                 const char *type);

/* A block, whether or not any case gets it, on top of the generic block that it would get. */
struct platform platform_of_block(struct arena *arena, const struct batchcfg_site *site,
                                  const struct block *block);

/* The blocks that a machine would get with this type of batch system, from the bottom up. */
block_list stack_of_machine(struct arena *arena, const struct batchcfg_site *site,
                            const struct machine *machine, const char *type);

/* The last generic block of a type that the machine (which may be NULL) can see, or NULL. */
const struct block *generic_block(const struct batchcfg_site *site, const char *type,
                                  const char *machine);

/* The block that `block` has put out of use on this machine, or NULL. */
const struct block *replaced_block(const struct platform *platform, const struct block *block);

/* ---- The checkout, whose files are not read until they are asked for ---- */

/* The site must have a checkout. With a NULL `driver`, it is the one that create_newcase takes. */
struct model_reader site_model_reader(struct arena *arena, struct findings *findings,
                                      const struct batchcfg_site *site, const char *driver);

/* From each alias to its long name: the checkout's, if there is one, and then the site's own. */
struct map site_compsets(struct arena *arena, struct findings *findings,
                         const struct batchcfg_site *site);

/* ---- The names that models and sites use, from machines/known_names.xml ---- */

/* Kind -> string_list. */
struct map known_names_read(struct arena *arena);

/* Those of one kind, which may be none. It reads the file each time. */
string_list known_names_of(struct arena *arena, const char *kind);
