/* The difference in behaviour between two sites. */
#pragma once

#include "site/site.h"

void diff_sites(struct arena *arena, struct findings *findings, const struct batchcfg_site *before,
                const struct batchcfg_site *after, batchcfg_difference *difference);
