/* The <entry> elements that give a new case its variables, by its compset and grid. */
#pragma once

#include "model/checkout.h"

/* A value that the model's files give to a variable. */
struct preset {
    const char *name;
    const char *text; /* NULL for none */
    const struct place *at;
};

typedef LIST(struct preset) preset_list;

/* Long names. Either may be empty. */
struct configuration {
    const char *compset;
    const char *grid;
};

/* From a config_component.xml, where the last value that fits wins. `entry` may be NULL. */
struct preset component_preset(struct model_reader *reader, const struct xml_node *entry,
                               struct configuration configuration);

/* From a config_compsets.xml, where the first one with the most attributes does. */
struct preset compset_preset(struct model_reader *reader, const struct xml_node *entry,
                             struct configuration configuration);

/* ---- The driver, which couples the components and defines a case's variables ---- */

/* The driver that the checkout names as its default, or NULL. The reader's `driver` may be unset.
 */
const char *driver_preferred(const struct model_reader *reader);

/* The kinds of driver that a case may have. Empty if the checkout does not say. */
string_list driver_choices(const struct model_reader *reader);

/* CPL, ATM, LND and so on. Empty if the checkout lacks the driver. */
string_list driver_classes(struct model_reader *reader);

/* What a new case has for a variable that nothing else sets. */
struct preset driver_default(struct model_reader *reader, const char *name,
                             struct configuration configuration);
