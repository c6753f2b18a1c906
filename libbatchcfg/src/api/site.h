/* A site lives until its owner, and every plan that was made from it, has let it go. */
#pragma once

#include "site/site.h"

/* Keeps the site alive for as long as the arena. */
void site_retain(struct arena *arena, const batchcfg_site *site);
