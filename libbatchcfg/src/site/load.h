/* Which files make a site, and in what order. Later files outrank earlier ones. */
#pragma once

#include "site/site.h"

/* What to load: the public options, and what lint adds to them. */
struct site_request {
    batchcfg_site_options options;
    const struct document *document; /* a file, read already, that stands in for its path */
    const char *only_folder;         /* the one machine folder to read, or NULL for all */
    bool no_builtin_blocks;
    bool is_partial; /* the files are meant to go on top of a model's, which are not at hand */
};

void site_load(struct arena *arena, struct findings *findings, const struct site_request *request,
               struct batchcfg_site *site);
