/* Checks files: their schemas, and the patterns and expressions that a schema cannot. */
#pragma once

#include "base/findings.h"

/* A file may be a folder, as for lint. With no file, it takes all of the source. It checks every
 * file, and then refuses if any is at fault. */
void validate_files(struct arena *arena, struct findings *findings, const batchcfg_file *files,
                    size_t count, const batchcfg_site_options *options);
