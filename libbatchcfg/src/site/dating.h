/* Tells the release from the files. */
#pragma once

#include "site/site.h"

/* Of a machines folder, whose path is from the root. Either document may be NULL. */
struct release date_folder(const struct storage *storage, struct findings *findings,
                           const char *folder, const struct document *batch,
                           const struct document *machines);

/* Of a case directory, whose variables have been read. */
struct release date_case(const struct batchcfg_site *site, bool has_workflow_file);

/* One more file cannot change the current release for another, but it can cast doubt on it. */
void doubt_release(struct release *release, const struct document *document);
