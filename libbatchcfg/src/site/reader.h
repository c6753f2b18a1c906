/* Shared by the files that turn documents into a site. */
#pragma once

#include "site/site.h"
#include "xml/schema.h"

struct site_reader {
    struct arena *arena;
    struct findings *findings;
    struct batchcfg_site *site;
    const char *folder;              /* the machine whose own folder is being read, or NULL */
    struct xml_schema *batch_schema; /* each is compiled on first use */
    struct xml_schema *machine_schema;
    struct map patterns[PATTERN_WHOLE + 1]; /* sites repeat a few patterns many times */
    size_t pattern_memory;
    bool strict_order; /* refuse children of <batch_system> that are out of order */
};

/* The machine of this name, which is added if it is new. */
struct machine *reader_machine(struct site_reader *reader, const char *name);

const struct pattern *reader_pattern(struct site_reader *reader, const char *text,
                                     enum pattern_mode mode);

/* Which of CIME's two matchers reads the selectors: they anchor "!p" differently. */
enum rule_kind { BATCH_RULE, MACHINE_RULE };

/* Compiles the attributes of `node`, but for the `ignored` ones (words between spaces). */
struct rule read_rule(struct site_reader *reader, const struct xml_node *node, enum rule_kind kind,
                      const char *ignored);

/* Each of these adds to the site, and refuses a file that is at fault. */
void read_batch_file(struct site_reader *reader, struct xml_document *document);
void read_machines_file(struct site_reader *reader, const struct xml_node *root);
void read_workflow_file(struct site_reader *reader, const struct xml_node *root);
void read_case_directory(struct site_reader *reader, const char *caseroot);
void read_user_settings(struct site_reader *reader, const char *home);
void read_compsets_file(struct site_reader *reader, const struct xml_node *root);
void read_checkout_compsets(struct site_reader *reader, const char *srcroot);

/* Parts of those, which case directories and old batch files hold too. */
void read_batch_block(struct site_reader *reader, struct xml_node *node);
void read_machine_part(struct site_reader *reader, struct machine *machine,
                       const struct xml_node *node);
void read_workflow(struct site_reader *reader, const struct xml_node *node, const char *id);

void entry_put(struct arena *arena, struct map *map, const char *name, struct entry entry);
