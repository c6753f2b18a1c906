/* What the families of rules share. */
#pragma once

#include "case/traps.h"
#include "scheduler/options.h"
#include "site/markup.h"
#include "space/space.h"

struct edit {
    struct span span;
    const char *text;
};

struct lint_finding {
    batchcfg_severity severity;
    enum rule rule;
    const char *message;
    const char *help;
    const struct place *at; /* of the element that a suppression must cover, or NULL */
    struct place place;
    const char *gist;        /* shared by the findings of sibling queues, shown as one; or NULL */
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
    document_list targets;       /* the files being linted; none for all of the site's */
    const char *only;            /* the one machine to check, or NULL */
    struct map declared;         /* variables that are not CIME's, but are there */
    struct map declared_options; /* that a site adds to its scheduler, without their dashes */
    bool is_partial;             /* the model's own machines and generic blocks are not at hand */
    bool skips_folders;          /* nor are the machines that have folders of their own */

    const struct platform *platform;
    bool in_machines_file; /* its machine is being checked, and not its blocks */
    bool unused;           /* no case gets the platform, so nothing in it is an error */

    struct map done;        /* checks that need not be repeated, and findings already made */
    struct map matched;     /* the <directives> that some case gets */
    struct map uncertain;   /* and those that a case might, for all that is known */
    struct map dead;        /* <directives> -> dead_selector */
    struct map garbled;     /* elements whose pasted characters explain their other faults */
    struct map real_names;  /* see struct domain */
    struct map known_names; /* read on first use */
    struct map options;     /* scheduler and text -> option_list */
    struct map patterns;    /* of the schedulers' tables, compiled */
    finding_list findings;
};

/* The site's batch files, and then its machines files. */
document_list lint_documents(const struct linter *linter);

/* Whether a place is in one of the files being linted. */
bool lint_covers(const struct linter *linter, const struct place *at);

/* A key for the maps above. */
const char *place_key(struct arena *arena, const struct place *at, const char *aspect);

/* True the first time that it is asked about this element and aspect. */
bool lint_once(struct linter *linter, const struct place *at, const char *aspect);

/* The same for two settings of the platform, as its scheduler reads them. */
bool lint_once_for(struct linter *linter, enum setting first, enum setting second);

/* Records that some case might get a <directives>, so that it is not reported as dead. */
void lint_mark_uncertain(struct linter *linter, const struct place *directives);

/* The <batch_system> or <machine> that holds a place, or NULL. */
const struct place *lint_owner_of(const struct place *at);

/* Where a missing setting is reported. NULL for a block that is only part of the picture. */
const struct place *lint_home_of_settings(const struct batch *batch);

/* Returns NULL, and adds nothing, for a repeat or for an element in another file. `attribute` and
 * `help` may be NULL. The trap's texts are copied, so they may be scratch. */
struct lint_finding *lint_add(struct linter *linter, batchcfg_severity severity,
                              const struct place *at, const char *attribute, struct trap trap);

/* For what is not an element, such as a comment. */
struct lint_finding *lint_add_at_place(struct linter *linter, batchcfg_severity severity,
                                       struct place place, struct trap trap);

#define lint_report(linter, severity, at, attribute, rule_name, help_text, ...)                    \
    lint_add(linter, severity, at, attribute,                                                      \
             (struct trap){.rule = (rule_name),                                                    \
                           .help = (help_text),                                                    \
                           .message = text_format((linter)->arena, __VA_ARGS__)})

#define NOTE BATCHCFG_NOTE
#define WARNING BATCHCFG_WARNING
#define ERROR BATCHCFG_ERROR

/* `finding` may be NULL. */
void lint_offer_edit(struct linter *linter, struct lint_finding *finding, struct span span,
                     const char *text);

/* Says what a finding (which may be NULL) is about, where its message differs between queues. */
void lint_set_gist(struct linter *linter, struct lint_finding *finding, const char *gist);

/* "line 12" or, if that is in another file than `from`, "folder/file:12". */
const char *lint_where(const struct linter *linter, const struct place *at,
                       const struct place *from);

/* Whether a case has a variable: CIME's, a machine's, or a declared one. */
bool lint_knows_variable(const struct linter *linter, const char *name);

/* Whether the platform's machine is in batchcfg's own format, and so is not for CIME to read. */
bool lint_machine_is_ours(const struct linter *linter);

/* The most tasks that a node of the machine takes. 0 if that is not known. */
long lint_full_node(const struct linter *linter);

/* The names of one kind in machines/known_names.xml, and whether `name` holds one of them. */
const string_list *lint_known_names(struct linter *linter, const char *kind);
bool lint_name_holds(struct linter *linter, const char *name, const char *kind);

/* Whether an argument is an <arg> whose name is, or may be, read as older releases do. */
bool lint_argument_is_named(const struct linter *linter, const struct line *line);

/* A line's text, in the form that the current release would need for the same effect. */
const char *lint_text_of(const struct linter *linter, const struct line *line);

/* The options of a directive or an argument, as a scheduler reads them. */
const option_list *lint_options_of(struct linter *linter, const struct scheduler *scheduler,
                                   const struct line *line);

/* Whether a pattern of a scheduler's table matches the whole text. */
bool lint_matches(struct linter *linter, const char *pattern, const char *text);

/* The same for a pattern that describes a mistake: a text that is too long to judge has none. */
bool lint_finds(struct linter *linter, const char *pattern, const char *text);

/* Reports a space that leaves cases out. */
void report_incomplete(struct linter *linter, const struct space *space);
