/* User mods: the folders of scripts that create_newcase runs in a new case, after all else. */
#pragma once

#include "base/findings.h"
#include "model/compsets.h"

struct mod_folder {
    const char *path;
    const struct place *at; /* where it is named, or NULL */
};

typedef LIST(struct mod_folder) mod_folder_list;

/* Those that the compset brings, in the order in which they are applied. */
mod_folder_list compset_mod_folders(struct model_reader *reader,
                                    const struct composition *composition, const char *primary,
                                    const char *grid);

/* The name of a change that may be to any variable. */
#define ANY_VARIABLE "$"

/* What a script does to a case, as far as can be told without running it. */
struct change {
    const char *name; /* from a $ on, it cannot be told: NTASKS_$ */
    const char *text; /* NULL if the value, or whether the change is made, cannot be told */
    const struct place *at;
};

/* The case that the scripts are applied to. */
struct mod_target {
    void *context;
    const char *(*query)(void *context, const char *name); /* as it is by then; NULL if unknown */
    void (*change)(void *context, const struct change *change);
};

/* Follows the scripts of each folder, after those of the folders that its include_user_mods names.
 * Nothing is run. It warns of a folder that is absent, and of a script that is sure to fail. */
void user_mods_follow(struct model_reader *reader, const mod_folder_list *folders,
                      const struct mod_target *target);

/* The same for one script of our own. */
void user_script_follow(struct model_reader *reader, const char *code,
                        const struct mod_target *target);
