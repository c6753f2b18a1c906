/* How to know a checkout or a case directory by its folders. */
#pragma once

#include "base/storage.h"

#define BATCH_FILE "config_batch.xml"
#define MACHINES_FILE "config_machines.xml"
#define WORKFLOW_FILE "config_workflow.xml"
#define EXPECTATIONS_FILE "config_batch.expect.xml"
#define USER_FOLDER ".cime"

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

/* The machines folder that one of these names, or NULL if both are. It refuses as kind_of_checkout
 * does. */
const char *source_folder(const struct storage *storage, struct findings *findings,
                          const char *srcroot, const char *machines_dir);

/* It refuses a path that is not a folder. */
void require_machines_folder(const struct storage *storage, struct findings *findings,
                             const char *folder);

/* Adds a note if the current folder lies in a case directory or a checkout. */
void note_source_nearby(struct findings *findings);
