/* From text to a tree. */
#pragma once

#include "base/findings.h"
#include "xml/outline.h"

/* E3SM's atmosphere abbreviates with entities, and libxml2 must never see a DOCTYPE. If one
 * declares only entities of one line of plain text, this blanks it, and writes them out where they
 * are used. Lines keep their numbers. Any other file is left as it is. */
void entities_write_out(struct arena *arena, struct findings *findings, struct source *source);

/* Parses one file, and refuses one that is malformed, has a DOCTYPE or is over a limit. It adds
 * its markup to `tally`, which several files may share, and stops after the first child of the root
 * that meets the goal. */
struct xml_document *xml_parse_part(struct arena *arena, struct findings *findings,
                                    struct source *source, struct xml_tally *tally,
                                    struct xml_goal goal);
