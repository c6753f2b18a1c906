/* Tells how a site's CIME behaves: from its source if that is at hand, and else by a guess. */
#pragma once

#include "site/site.h"

/* The top files of a machines folder. Any of them may be NULL. */
struct folder_documents {
    const struct document *batch;
    const struct document *machines;
    const struct document *workflow;
};

struct release date_folder(const struct storage *storage, const char *folder,
                           struct folder_documents documents);

/* Of a case directory, whose variables and jobs have been read. */
struct release date_case(const struct storage *storage, const struct batchcfg_site *site,
                         bool has_workflow_file);

/* One more file cannot change the current release for another, but it can cast doubt on it. */
void doubt_release(struct release *release, const struct document *document);
