/* config_machines.xml, as CIME writes it and as the catalogue extends it. */
#pragma once

#include "site/reader.h"

/* One child of a <machine>, as a case directory holds it too. */
void read_machine_part(struct site_reader *reader, struct machine *machine,
                       const struct xml_node *node);

/* CIME's files are held to their schema only under `is_checked`, since resolve needs little of
 * them. Those faults go to the site's `block_faults`, and the reading goes on. */
void read_machines_document(struct site_reader *reader, const struct document *document);
