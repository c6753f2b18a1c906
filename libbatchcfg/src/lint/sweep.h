/* One pass over a machine's distinct cases, for the rules that look at all the lines of a case. */
#pragma once

#include "lint/capacity.h"

/* A kind of request that some cases have, and one that should have it lacks. */
struct gap {
    const struct line *given; /* the line that asks for it in another case, or NULL */
    bool given_twice;         /* by two blocks */
    bool lacking;
    size_t cell; /* that lacks it */
};

enum case_kind { PLAIN_CASE, GPU_CASE, CONTRIVED_CASE };

struct sweep {
    struct linter *linter;
    const struct space *space;
    struct arena *scratch;
    size_t cell;
    enum case_kind kind;         /* of this cell */
    struct map uses;             /* family -> use: the last of each in this cell */
    struct variables *variables; /* of its case */
    struct tally tally;
    const struct line *asks_size;
    const struct line *asks_gpus;
    struct gap size_gap;
    struct gap gpu_gap;
};

/* Whether every machine of its kind gets the line, as they do a template's. */
bool is_generic(const struct line *line);

/* Of two lines that clash, the machine's own is to blame; between equals, `preferred`. */
const struct place *blame(const struct line *preferred, const struct line *other);

/* The names of the queues that the cell's cases can have. */
string_list sweep_queues(const struct sweep *sweep);

/* The cell in words, as far as it matters to two lines; without lines, all of it. */
const char *example(const struct sweep *sweep, size_t cell, const struct line *a,
                    const struct line *b);
