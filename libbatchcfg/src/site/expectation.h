/* config_batch.expect.xml: what must stay true of a machine's jobs. */
#pragma once

#include "site/batch.h"
#include "site/document.h"
#include "site/locator.h"
#include "site/site.h"

#define EXPECTATION_BOUNDS "nodemin nodemax jobmin jobmax walltimemin walltimemax"

enum claim_topic { OF_QUEUE, OF_OPTION, OF_LAUNCH_OPTION, OF_ENVIRONMENT };

/* One child of an <expect>. */
struct claim {
    const struct place *at;
    enum claim_topic topic;
    bool absent;       /* the option or the variable must not be there */
    const char *name;  /* of that; NULL for a queue */
    const char *value; /* with its references unfilled; NULL if any will do */
};

struct expectation {
    struct scope scope;         /* its selectors, but for `job` */
    const struct selector *job; /* NULL for the primary job */
    struct range nodes;
    struct range tasks;
    struct range seconds;  /* of the requested walltime */
    const char *condition; /* all of those, as they are typed */
    const char *why;       /* or NULL */
    LIST(struct claim) claims;
};

typedef LIST(const struct expectation *) expectation_list;

/* It refuses a file that breaks the schema, or has a bad pattern. */
expectation_list expectations_read(struct arena *arena, struct findings *findings,
                                   const struct document *document);

/* X.xml for X.expect.xml, or NULL for any other name. */
const char *expected_batch_path(struct arena *arena, const char *path);

/* Such as "--gpu-bind is none". */
const char *claim_text(struct arena *arena, const struct claim *claim);

/* ---- The files that go with a site, and the machines that each one is for ---- */

struct expectation_file {
    const char *path;
    const char *batch_path; /* whose machines it is for; NULL for all of the site's */
};

typedef LIST(struct expectation_file) expectation_file_list;

/* Those that lie beside the site's batch files, or in its folders and its machines'. */
expectation_file_list expectation_files_of(struct arena *arena, const struct batchcfg_site *site);

/* Adds those that a file at this location could break, or else the one that is `named`. */
void expectation_files_add(struct locator *locator, const struct location *location,
                           const char *named, expectation_file_list *files);

/* It refuses a file that cannot be read, or is at fault. */
expectation_list expectation_file_read(struct findings *findings, const struct batchcfg_site *site,
                                       const struct expectation_file *file);

bool expectation_file_is_for(struct arena *arena, const struct expectation_file *file,
                             const struct platform *platform);
