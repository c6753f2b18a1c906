/* One pass over a machine's distinct cases, for combinations.c and gaps.c. */
#pragma once

#include "lint/linter.h"

struct use {
    const struct option *option;
    const struct xml_node *node;
};

/* A kind of request that some cases have, and one that should have it lacks. */
struct gap {
    const struct xml_node *given; /* the line that asks for it in another case, or NULL */
    bool given_twice;             /* by two blocks */
    bool lacking;
    size_t cell; /* that lacks it */
};

enum case_kind { PLAIN_CASE, GPU_CASE, CONTRIVED_CASE };

struct sweep {
    struct linter *linter;
    const struct space *space;
    struct arena *scratch;
    size_t cell;
    enum case_kind kind; /* of this cell */
    struct map uses;     /* key -> use: the last of each option in this cell */
    const struct xml_node *asks_size;
    const struct xml_node *asks_gpus;
    struct gap size_gap;
    struct gap gpu_gap;
};

/* Of a <directive>, <arg> or <argument>. */
bool is_argument(const struct xml_node *node);
bool is_generic(const struct xml_node *line);

/* The cell in words, as far as it matters to two lines; without lines, all of it. */
const char *example(const struct sweep *sweep, size_t cell, const struct xml_node *a,
                    const struct xml_node *b);

/* For gaps: call the first for each option of a case, the second after them, and the third after
 * all cases. Cases with the same lines and of the same kind need only one call. */
void note_option(struct sweep *sweep, const struct option *option, const struct xml_node *node);
void note_requests(struct sweep *sweep);
void report_gaps(const struct sweep *sweep);
enum case_kind kind_of_case(const struct space *space, size_t cell);
