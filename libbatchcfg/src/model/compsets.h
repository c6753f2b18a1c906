/* The compsets that a checkout defines, in its config_compsets.xml files. */
#pragma once

#include "model/checkout.h"
#include "model/entries.h"

struct compset {
    const char *alias;
    const char *name; /* the long one, as the file has it */
    const struct place *at;
};

typedef LIST(struct compset) compset_list;

/* The first with this alias or long name, in upper or lower case. All NULL if there is none. */
struct compset compset_find(const struct model_reader *reader, const char *name);

/* What the primary component's file sets a variable to, above the variable's own default. */
struct preset compset_override(struct model_reader *reader, const char *primary, const char *name,
                               struct configuration configuration);

/* In the order in which they are searched. */
compset_list compsets_all(const struct model_reader *reader);

/* ---- Which model plays each class of component in a long name ---- */

struct component {
    const char *class_name; /* ATM */
    const char *word;       /* CAM60%WCTS */
    const char *model;      /* cam */
    bool active;            /* it is no data, stub or dead model */
};

struct composition {
    const char *name;    /* completed with stubs; as it was given, if `components` is empty */
    const char *unknown; /* a word that names none of the checkout's models, or NULL */
    string_list classes; /* the driver's, CPL included; empty if the checkout has no driver */
    LIST(struct component) components; /* all but CPL; empty without classes, or with `unknown` */
};

struct composition composition_of(struct model_reader *reader, const char *long_name);

/* An entry in the config_component.xml of a component, or NULL. */
const struct xml_node *component_entry(const struct model_reader *reader,
                                       const struct component *component, const char *id);

/* What a component calls itself, which need not be its word in the compset: EAMXX is scream. */
const char *component_name(struct model_reader *reader, const struct component *component);

/* The component whose files outrank the others': a model, "allactive" or "drv". */
const char *primary_component(struct model_reader *reader, const struct composition *composition);
