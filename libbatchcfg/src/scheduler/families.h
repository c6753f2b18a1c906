/* Finds and cuts the options of a text by what they decide, for overlays. */
#pragma once

#include "scheduler/options.h"

/* The families that a text sets or only names, as in "--time", "-l walltime", "-R span[hosts=1]"
 * and "-l". An option that the table lacks has its typed name as its family, and counts as single
 * unless it is followed by NAME=VALUE, which is how lists are given. The scheduler may be NULL. */
string_list options_families(struct arena *arena, const struct scheduler *scheduler,
                             const char *text, bool single_only);

/* The family of an option whose use replaces an earlier one. NULL if its uses add up. */
const char *option_single_family(struct arena *arena, const struct scheduler *scheduler,
                                 const struct option *option);

/* An unexpanded text without the options of a family; the family -l holds -l:select too. Returns
 * `text` itself if it has none, and "" if nothing else is left. The scheduler may be NULL. */
const char *options_without(struct arena *arena, const struct scheduler *scheduler,
                            const char *text, const char *family);
