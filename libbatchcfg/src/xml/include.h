/* A file together with what it includes. */
#pragma once

#include "base/storage.h"
#include "xml/tree.h"

/* Reads and parses a file, and appends what its xi:include elements name to the root. They are
 * looked for in `model_folder` (which may be NULL), and then beside the file that names them. */
struct xml_document *xml_load(const struct storage *storage, struct findings *findings,
                              const batchcfg_file *file, const char *model_folder);

/* The same for a file that another has named, and that has been read. It parses only until the root
 * has a child that meets the goal. */
struct xml_document *xml_load_until(const struct storage *storage, struct findings *findings,
                                    struct source *source, struct xml_goal goal);
