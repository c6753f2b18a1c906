/* A file that has been parsed, with all that it includes. */
#pragma once

#include "base/findings.h"
#include "base/storage.h"

enum document_kind {
    BATCH_DOCUMENT,
    MACHINES_DOCUMENT,
    WORKFLOW_DOCUMENT,
    COMPSETS_DOCUMENT,
    EXPECTATIONS_DOCUMENT
};

/* A comment that starts with "batchcfg:". */
struct comment {
    const char *text; /* what follows the colon */
    const struct place *at;
    const struct place *element; /* the sibling after it, or NULL */
};

struct document {
    enum document_kind kind;             /* as its root says; any unknown root is a batch file's */
    const struct place *at;              /* of the root */
    LIST(const struct source *) sources; /* its own file, and then those that it includes */
    LIST(struct comment) comments;
    const char *first_machine; /* that a batch block in it is for, or NULL */
    bool has_generic_block;
    struct xml_node *root; /* for the readers in site/ */
};

typedef LIST(const struct document *) document_list;

/* It refuses a file that is not well-formed. Includes are looked for in `model_folder` (which may
 * be NULL), and then beside the file. */
const struct document *document_read(const struct storage *storage, struct findings *findings,
                                     const batchcfg_file *file, const char *model_folder);

/* The same, but NULL if the file is absent or at fault. */
const struct document *document_if_sound(const struct storage *storage, const batchcfg_file *file,
                                         const char *model_folder);
const struct document *document_in_folder(const struct storage *storage, const char *folder,
                                          const char *name, const char *model_folder);

/* Whether it describes this machine, or has a block for it. The document may be NULL. */
bool document_is_about(const struct document *document, const char *machine);

/* Whether a file is the document's own, or one that it includes. */
bool document_has_file(const struct storage *storage, const struct document *document,
                       const char *path);

/* Whether a place lies in an element of the document. */
bool document_holds(const struct document *document, const struct place *at);

/* Whether its root is an <overlay>. `document` may be NULL. */
bool document_is_overlay(const struct document *document);
