/* What the readers of a site's files share, and the readers of its small files. */
#pragma once

#include "site/site.h"
#include "xml/schema.h"

struct site_reader {
    struct arena *arena;
    struct findings *findings;
    struct batchcfg_site *site;      /* NULL for a file that is no part of one */
    const char *folder;              /* the machine whose own folder is being read, or NULL */
    struct xml_schema *batch_schema; /* each is compiled on first use */
    struct xml_schema *overlay_schema;
    struct xml_schema *machine_schema;
    struct map patterns[PATTERN_WHOLE + 1]; /* sites repeat a few patterns many times */
    size_t pattern_memory;
    bool takes_batch_jobs; /* in any release, since the file is named, and no model's is at hand */
    bool is_checked; /* the file is validated or linted, so nothing in it is excused or skipped */
};

/* The machine of this name, which is added if it is new. */
struct machine *reader_machine(struct site_reader *reader, const char *name);

/* Compiles the attributes of `node`, but for the `ignored` ones (words between spaces). On a
 * launcher, those that CIME does not compare are patterns, as elsewhere in a machines file. */
struct scope read_scope(struct site_reader *reader, const struct xml_node *node,
                        enum selector_kind kind, const char *ignored);

/* The element's untrimmed text. `node` may be NULL. */
struct entry read_entry(const struct xml_node *node);

const struct entry *entry_new(struct arena *arena, const char *text, const struct place *at);

/* config_workflow.xml. */
void read_workflow_file(struct site_reader *reader, const struct xml_node *root);

/* One list of jobs, as old batch files hold it too. */
void read_workflow(struct site_reader *reader, const struct xml_node *node, const char *id);

/* config_compsets.xml. */
void read_compsets_file(struct site_reader *reader, const struct xml_node *root);

/* ~/.cime/config and ~/.cesm_proj. */
void read_user_settings(struct site_reader *reader, const char *home);
