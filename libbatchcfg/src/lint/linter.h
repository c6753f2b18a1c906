/* What the families of rules share. */
#pragma once

#include "analysis/space.h"
#include "resolve/traps.h"
#include "scheduler/options.h"
#include "xml/spans.h"

struct edit {
    struct span span;
    const char *text;
};

struct lint_finding {
    batchcfg_severity severity;
    const char *rule;
    const char *message;
    const char *help;
    const struct xml_node *node; /* that a suppression must cover */
    struct place place;
    LIST(struct edit) edits; /* that mend it, in the file of `place` */
};

typedef LIST(struct lint_finding *) finding_list;

/* A selector that accepts no value, and so explains a block that no case gets. */
struct dead_selector {
    const char *name;
    struct trap why;
};

struct linter {
    struct arena *arena;
    struct arena *scratch; /* emptied after each space */
    const struct batchcfg_site *site;
    const struct xml_document *target; /* the file being linted; NULL for all of the site's */
    struct map declared;               /* variables that are not CIME's, but are there */

    const struct subject *subject;
    bool unused; /* no case gets the subject, so nothing in it is an error */

    struct map done;      /* checks that need not be repeated, and findings already made */
    struct map matched;   /* the <directives> that some case gets */
    struct map uncertain; /* and those that a case might, for all that is known */
    struct map dead;      /* <directives> -> dead_selector */
    struct map options;   /* element -> option_list */
    struct map patterns;  /* of the schedulers' tables, compiled */
    finding_list findings;
};

/* Runs every rule. */
void lint_site(struct linter *linter);

bool lint_covers(const struct linter *linter, const struct xml_node *node);

/* A key for the maps above. */
const char *node_key(struct arena *arena, const struct xml_node *node, const char *aspect);

/* True the first time that it is asked about this node and aspect. */
bool lint_once(struct linter *linter, const struct xml_node *node, const char *aspect);

/* The same for two settings of the subject, as its scheduler reads them. */
bool lint_once_for(struct linter *linter, enum setting first, enum setting second);

/* Where a missing setting is reported. NULL for a block that is only part of the picture. */
const struct xml_node *lint_home_of_settings(const struct batch *batch);

/* Returns NULL, and adds nothing, for a repeat or for a node in another file. `attribute` and
 * `help` may be NULL. */
struct lint_finding *lint_add(struct linter *linter, batchcfg_severity severity,
                              const struct xml_node *node, const char *attribute, struct trap trap);

#define lint_report(linter, severity, node, attribute, rule_name, help_text, ...)                  \
    lint_add(linter, severity, node, attribute,                                                    \
             (struct trap){.rule = (rule_name),                                                    \
                           .help = (help_text),                                                    \
                           .message = text_format((linter)->arena, __VA_ARGS__)})

#define NOTE BATCHCFG_NOTE
#define WARNING BATCHCFG_WARNING
#define ERROR BATCHCFG_ERROR

/* `finding` may be NULL. */
void lint_offer_edit(struct linter *linter, struct lint_finding *finding, struct span span,
                     const char *text);

/* "line 12" or, if that is in another file than `from`, "folder/file:12". */
const char *lint_where(const struct linter *linter, const struct xml_node *node,
                       const struct xml_node *from);

/* Whether a case has a variable: CIME's, a machine's, or a declared one. */
bool lint_knows_variable(const struct linter *linter, const char *name);

/* The options of a directive or an argument, whose text is `text`. */
const option_list *lint_options_of(struct linter *linter, const struct scheduler *scheduler,
                                   const struct xml_node *node, const char *text);

/* Whether a pattern of a scheduler's table matches the whole text. */
bool lint_matches(struct linter *linter, const char *pattern, const char *text);

/* The families. These three look at one block of the subject, once for each scheduler. */
void check_selectors(struct linter *linter, const struct block *block);
void check_references(struct linter *linter, const struct block *block);
void check_options(struct linter *linter, const struct block *block);

/* These look at the subject as a whole. */
void check_combinations(struct linter *linter);
void check_reach(struct linter *linter, const struct space *space);
void check_queue_limits(struct linter *linter);
void check_queue_choice(struct linter *linter);
void check_settings(struct linter *linter);
void check_dependencies(struct linter *linter);
void check_jobid_pattern(struct linter *linter);
void check_mail(struct linter *linter);

/* And these at the site, once all subjects are done. */
void check_dead_blocks(struct linter *linter);
void check_structure(struct linter *linter);

/* Reports default="1" and its like, which works on a file that fails the schema too. */
void check_queue_switches(struct linter *linter, const struct xml_node *queue);

/* Reports a space that leaves cases out. */
void report_incomplete(struct linter *linter, const struct space *space);
