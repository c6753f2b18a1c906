/* config_pes.xml: the layouts that a model's authors have tuned, and the choice among them. */
#pragma once

#include "base/findings.h"
#include "model/entries.h"

/* The size of a case, as create_newcase's --pecount gives it. */
struct pecount {
    const char *size; /* the name of a layout to take the rest from, or NULL for TASKSxTHREADS */
    long tasks;       /* for every component, or 0 */
    long threads;     /* likewise */
};

/* It refuses a count of 0, and warns of text after a count, which CIME ignores. */
struct pecount pecount_read(struct findings *findings, const char *text);

#define ANY "any"
#define DEFAULT_SIZE "M"

/* What an entry asks of a case, the weightiest first. */
enum criterion { BY_MACHINE, BY_GRID, BY_COMPSET, BY_SIZE, CRITERION_COUNT };

const char *criterion_name(enum criterion criterion);

struct pes_query {
    const char *component; /* the primary one, whose file is read */
    const char *subjects[CRITERION_COUNT];
    const char *path; /* of the user's file, from the root, or NULL */
};

struct pes_entry {
    const char *wants[CRITERION_COUNT]; /* a pattern, a size or ANY */
    bool misses[CRITERION_COUNT];
    unsigned miss_count;
    unsigned score;
    bool overrides;      /* it is laid on top of the winner, and does not compete */
    const char *comment; /* or NULL */
    const struct place *at;
    const struct xml_node *node;
};

struct pes_file {
    const struct place *at;
    LIST(struct pes_entry) entries; /* in order; those for other machines are only counted */
    size_t for_other_machines;
};

/* Holds each entry against the query. It refuses if the checkout lacks the file. */
struct pes_file pes_read(struct model_reader *reader, const struct pes_query *query);

/* The entry that wins, or NULL if none fits. As CIME does, it refuses a tie. */
const struct pes_entry *pes_choose(const struct model_reader *reader, const struct pes_file *file);

bool pes_is_laid_on_top(const struct pes_entry *entry);

/* The sizes that make a difference to the case, whichever the query had: DEFAULT_SIZE, and then
 * those whose entry would win. The names last as long as the checkout. */
string_list pes_sizes(struct arena *arena, const struct pes_file *file);

struct pes_presets {
    preset_list counts; /* NTASKS_ATM, NTHRDS_ATM, ROOTPE_ATM, PSTRID_ATM and so on */
    preset_list others; /* such as MAX_TASKS_PER_NODE */
};

/* What the winner, which may be NULL, and then the overrides set. The last of a name holds. */
struct pes_presets pes_presets(const struct model_reader *reader, const struct pes_file *file,
                               const struct pes_entry *winner);
