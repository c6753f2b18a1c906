/* Fills a line as far as its values are certain. Nothing is run, and the only environment
 * is that which the machine sets. */
#pragma once

#include "case/expand.h"
#include "space/space.h"

/* With a space, the job stands for all the cases of a cell. Without, it is one real case. */
struct viewpoint {
    const struct job *job;
    const struct space *space;
    size_t cell;
    clause_selection settings; /* of the environment, which $ENV{} reads */
    bool is_for_any_size;      /* even in a cell of one size */
    long
        node_tasks; /* if not 0, snippets are told of a node with so many cores, of two CPUs each */
};

struct filled {
    const char *text;    /* with one spelling for each reference that is left */
    string_list unknown; /* the variables among those */
    bool has_empty;      /* a reference in it is empty */
    const char *failure; /* how a snippet in it is sure to fail, or NULL */
};

/* `fallback` is the element's default attribute, or NULL. */
struct filled fill_known(const struct viewpoint *viewpoint, enum context context, const char *text,
                         const char *fallback);

/* The text as it is typed, but with the output of each snippet for which that is certain. */
const char *with_snippets_filled(const struct viewpoint *viewpoint, enum context context,
                                 const char *text, const char *fallback);

/* The same for two cells of a space exactly if the same values are certain in them. */
const char *certainty_signature(struct arena *arena, const struct viewpoint *viewpoint);

/* A filled text for people, in which a snippet is $SHELL{...}. */
const char *filled_in_words(struct arena *arena, const char *text);
