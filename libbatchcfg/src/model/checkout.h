/* A model's source tree, whose files are read when a call first needs them, and then kept. */
#pragma once

#include "base/map.h"
#include "base/storage.h"
#include "model/release.h"

struct checkout;
struct xml_node;

/* Reads nothing yet. `model` is CIME's name for it, e3sm or cesm. Any number of threads may use
 * the checkout until the storage's arena goes. */
struct checkout *checkout_open(const struct storage *storage, const char *srcroot,
                               const char *model);

/* From the root of the file system, because the host may change its folder between calls. */
const char *checkout_root(const struct checkout *checkout);
const char *checkout_model(const struct checkout *checkout);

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

/* Python's re.search. It refuses a bad pattern, blaming `at`. */
bool model_finds(struct model_reader *reader, const char *pattern, const char *subject,
                 const struct place *at);
