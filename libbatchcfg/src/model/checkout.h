/* A model's source tree, whose files are read when a call first needs them, and then kept. */
#pragma once

#include "base/containers.h"
#include "base/storage.h"
#include "model/release.h"

struct checkout;
struct literal;
struct xml_node;

/* Reads nothing yet. `model` is CIME's name for it, e3sm or cesm. Any number of threads may use
 * the checkout until the storage's arena goes. */
struct checkout *checkout_open(const struct storage *storage, const char *srcroot,
                               const char *model);

/* From the root of the file system, because the host may change its folder between calls. */
const char *checkout_root(const struct checkout *checkout);
const char *checkout_model(const struct checkout *checkout);

/* Where CIME's Python package may be, from the checkout's top. It moved in 2022. */
static const char *const cime_packages[] = {"cime/CIME", "cime/scripts/lib/CIME"};

/* One call's use of a checkout. */
struct model_reader {
    struct arena *arena;
    struct findings *findings;
    struct checkout *checkout;
    const struct release *release;
    const char *driver;  /* COMP_INTERFACE */
    struct map patterns; /* compiled so far */
};

struct storage checkout_storage(struct arena *arena, const struct checkout *checkout);

/* A path in the checkout, starting as the user wrote it. */
const char *checkout_show(const struct model_reader *reader, const char *path);

/* The root element of a file, or NULL if there is no such file or `path` is NULL. */
const struct xml_node *checkout_file(const struct model_reader *reader, const char *path);

/* The first child of that root with this name and, unless it is NULL, this id. The file is read
 * no further. */
const struct xml_node *checkout_element(const struct model_reader *reader, const char *path,
                                        const char *name, const char *id);

/* A file that is not XML, with plain newlines, or NULL if there is none. */
const struct source *checkout_text(const struct model_reader *reader, const char *path);

/* The data that a Python file assigns to `name`, or NULL. See model/literal.h. */
const struct literal *checkout_literal(const struct model_reader *reader, const char *path,
                                       const char *name);

/* Python's re.search. It refuses a bad pattern, blaming `at`. */
bool model_finds(struct model_reader *reader, const char *pattern, const char *subject,
                 const struct place *at);

/* ---- The index, config_files.xml, which says where the other files are ---- */

/* A partial checkout may have none. Then the calls below find nothing. */
bool index_exists(const struct model_reader *reader);

/* The components that an entry has a value for, in order. */
string_list index_components(const struct model_reader *reader, const char *id);

/* The path that an entry gives for a component (which may be NULL), or NULL. */
const char *index_path(const struct model_reader *reader, const char *id, const char *component);

/* The path of the schema that an entry names for a file of this version, or NULL. */
const char *index_schema(const struct model_reader *reader, const char *id, const char *version);

/* Fills $SRCROOT, $COMP_ROOT_DIR_ATM and their kin. */
const char *index_fill(const struct model_reader *reader, const char *text, const char *component);
