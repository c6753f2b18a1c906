/* config_machines.xml, as CIME writes it and as the catalogue extends it. */
#pragma once

#include "site/reader.h"

/* One child of a <machine>, as a case directory holds it too. */
void read_machine_part(struct site_reader *reader, struct machine *machine,
                       const struct xml_node *node);

/* Only our own format is held to a schema here. For CIME's, see site/acceptance.h. */
void read_machines_document(struct site_reader *reader, const struct document *document);
