/* A machines file in CIME's format or in ours, as a whole document. */
#pragma once

#include "site/reader.h"

/* CIME's files are held to their schema only under `is_checked`, since resolve needs little of
 * them. Those faults go to the site's `block_faults`, and the reading goes on. */
void read_machines_document(struct site_reader *reader, const struct document *document);
