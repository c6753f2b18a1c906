/* The difference in behaviour between two sites. */
#pragma once

#include "site/site.h"

/* `machine` is the only one to compare, or NULL. */
void diff_sites(struct arena *arena, struct findings *findings, const struct batchcfg_site *before,
                const struct batchcfg_site *after, const char *machine,
                batchcfg_difference *difference);
