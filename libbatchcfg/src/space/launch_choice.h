/* The launcher, arguments and settings of the environment that a job gets. None is filled. */
#pragma once

#include "job/job.h"

typedef LIST(const struct clause *) clause_selection;

/* Choosing the launcher or the settings can fail without failing the job, or the other choice. */
struct launch_choice {
    const struct launcher *launcher; /* NULL if it needs none, or there is an error */
    clause_selection arguments;
    const batchcfg_diagnostic *launcher_error;

    clause_selection settings; /* in order, without those that a later one makes pointless */
    clause_selection limits;   /* on resources, likewise; only if they are asked for */
    const batchcfg_diagnostic *settings_error;
};

struct launch_choice choose_launch(const struct job *job, bool with_limits);

/* The same for two choices on one machine exactly if they have the same elements. */
const char *launch_signature(struct arena *arena, const struct launch_choice *choice);

/* The executable and its arguments, unfilled and on one line. "" without a launcher. */
const char *launch_text(struct arena *arena, const struct launch_choice *choice);

/* "NAME=VALUE", "unset NAME" or "source FILE". */
const char *setting_text(struct arena *arena, const struct clause *setting);

/* Whether a setting's text reads the variable of the environment that has this name. */
bool setting_reads(const struct clause *setting, const char *name);
