/* Which site a file belongs to, as told by the files and folders around it.
 *
 * A "top" is a folder of files for several machines: a machines folder, a port's, or ~/.cime. The
 * "source" is the machines folder that the caller has named. */
#pragma once

#include "base/storage.h"
#include "site/load.h"

#define BATCH_FILE "config_batch.xml"
#define MACHINES_FILE "config_machines.xml"
#define WORKFLOW_FILE "config_workflow.xml"
#define EXPECTATIONS_FILE "config_batch.expect.xml"
#define USER_FOLDER ".cime"
#define LOCKED_FOLDER "LockedFiles" /* in a case directory */

struct checkout_kind {
    const char *machines; /* the folder, from the checkout's top */
    const char *model;    /* as CIME names it */
    const char *driver;   /* by default, in the model's newest release with this folder */
    bool has_one_driver;
};

/* It refuses a folder that is not a checkout. */
const struct checkout_kind *kind_of_checkout(const struct storage *storage,
                                             struct findings *findings, const char *srcroot);

/* A checkout's machines folder, or NULL if the folder is not a checkout. */
const char *checkout_machines(const struct storage *storage, const char *folder);

/* The nearest checkout that is this folder or holds it, or NULL. */
const char *checkout_around(const struct storage *storage, const char *folder);

/* The checkout whose machines folder this is, or NULL. The folder may be NULL. */
const char *checkout_of_machines(const struct storage *storage, const char *folder);

/* The nearest top that is this folder, or that it or a folder around it holds; or NULL. */
const char *top_around(const struct storage *storage, const char *folder);

/* It refuses a path that is not a folder. */
void require_machines_folder(const struct storage *storage, struct findings *findings,
                             const char *folder);

/* Sets `caseroot` or `srcroot`, if the options ask for a search and it finds one. */
void find_source(struct arena *arena, batchcfg_site_options *options);

typedef LIST(batchcfg_file) file_list;

struct locator {
    struct storage storage;
    const char *source;    /* or NULL */
    const char *home;      /* or NULL */
    struct arena *kept;    /* for `inclusions`, which may outlive the storage's arena */
    struct map inclusions; /* top -> inclusion_list */
};

struct location {
    const char *top;            /* NULL for an overlay, or a file without a path */
    const char *machine;        /* in whose own folder the file lies, or NULL */
    const char *includer;       /* the file of the top that includes it or links to it, or NULL */
    const batchcfg_file *extra; /* the file itself, if it is no part of the top but is added */
    bool is_template;           /* and then the includer is the file whose jobs name it */
};

typedef LIST(struct location) location_list;

/* The options give the source, the home folder and the reader. It refuses a srcroot that is not a
 * checkout. */
struct locator locator_from(struct arena *arena, struct findings *findings,
                            const batchcfg_site_options *options);

/* At least one location. A file that others include has the location of each of them. */
location_list locate(struct locator *locator, const batchcfg_file *file);

/* Whether a file has a place in some site, by its name or because another file names it. This
 * reads only the files around it. */
bool is_part_of_site(struct locator *locator, const char *path);

/* The location of the files with the usual names in a folder, which need not exist. */
struct location locate_folder(const struct locator *locator, const char *folder);

/* How to load the site of a location. `options` has the source, and all else that is asked for.
 * `known` is a document that need not be read again, or NULL. */
struct site_request location_request(const struct locator *locator, const struct location *location,
                                     batchcfg_site_options options, const struct document *known);

/* Reads a file by itself, with the includes that it gets when its site is loaded. */
const struct document *location_read(const struct locator *locator, struct findings *findings,
                                     const struct location *location, const batchcfg_file *file);

/* The batch and machines files in a folder, and in each folder inside it. */
string_list usual_files_under(const struct storage *storage, const char *folder);

/* One of those files or the workflow file, and a file that it includes. A link includes what it
 * leads to, and a file of jobs includes their templates. */
struct included_file {
    const char *includer;
    const char *included;
    bool is_template;
};

typedef LIST(struct included_file) inclusion_list;

const inclusion_list *inclusions_under(struct locator *locator, const char *top);
