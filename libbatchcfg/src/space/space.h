/* The distinct cases of a machine.
 *
 * Each thing that can change an answer is an axis, cut into classes of values that the files treat
 * alike. A cell is one class on every axis. Lint, diff and the survey learn what a cell gets by
 * asking the resolver about one case in it. */
#pragma once

#include "case/expand.h"
#include "job/job.h"
#include "job/options.h"
#include "site/expectation.h"
#include "space/launch_choice.h"

enum axis_kind {
    AXIS_JOB,
    AXIS_VARIABLE,
    AXIS_EXPRESSION, /* of a when attribute, which is the label */
    AXIS_QUEUE,
    AXIS_ASKED_QUEUE,
    AXIS_NODES,
    AXIS_TASKS,
    AXIS_WALLTIME
};

struct point {
    const char *value;    /* one of the class; NULL: not set, or not asked for */
    struct range range;   /* on an axis of numbers */
    const char *workflow; /* on the axis of jobs; NULL for the default one */
};

typedef LIST(const struct selector *) selector_list;

struct axis {
    enum axis_kind kind;
    const char *label;    /* for people */
    const char *variable; /* that a point sets */
    LIST(struct point) points;
    size_t stride;

    selector_list selectors; /* one for each distinct text */
    string_list real_values; /* that are listed, well known, or a selector's own literal */
    bool logical;
    bool open;      /* a point stands for all the values that the selectors treat like it */
    bool complete;  /* no class is missing */
    bool truncated; /* one may be missing because of a limit */
};

enum aspect {
    BY_SELECTORS = 1 << 0,
    BY_SIZE_AND_TIME = 1 << 1,   /* without this, the queue is set outright, and may be an axis */
    BY_REQUEST = 1 << 2,         /* each job, and each queue that can be asked for */
    BY_LAUNCH_RULES = 1 << 3,    /* the selectors of the launchers and of the environment */
    BY_RESOURCE_LIMITS = 1 << 4, /* with those, the selectors of <resource_limits> */
    BY_COMPILER = 1 << 5,        /* each that the machine lists, even if no selector names it */
    BY_LAUNCHER = 1 << 6, /* what chooses the launcher, and each listed MPI library; with this,
                             snippets stay as they are typed */
    BY_WORKFLOW = 1 << 7, /* with BY_REQUEST, the jobs of the other workflows too */
};

struct space {
    struct arena *arena;
    unsigned aspects;
    LIST(struct axis) axes;
    size_t count;              /* of cells */
    long tasks_per_node;       /* at most; 0 if it is not known */
    bool has_generic;          /* some platform has a generic block */
    const char *incomplete;    /* why some cases have no cell, or NULL */
    bool truncated;            /* and that reason is a limit */
    struct map *heads;         /* of the templates that have been read */
    struct map *samples;       /* that for_other_limits has taken */
    selector_list on_walltime; /* these cut the axis of walltimes, and have none of their own */
};

typedef struct {
    const struct platform *items;
    size_t count;
} platform_list;

static inline bool range_holds(struct range range, long number)
{
    return number >= range.min && (range.max == NO_LIMIT || number <= range.max);
}

static inline bool range_is_bounded(struct range range)
{
    return range.min != NO_LIMIT || range.max != NO_LIMIT;
}

/* The largest MAX_MPITASKS_PER_NODE of any compiler and library. 0 if none is a number. */
long most_tasks_per_node(const struct machine *machine);

/* One space for all the platforms, so that their answers can be compared cell by cell. */
struct space *space_new(struct arena *arena, const struct platform *platforms, size_t count,
                        unsigned aspects);

/* Only the cases that an expectation selects, which may be none. */
struct space *space_of_expectation(struct arena *arena, const struct platform *platform,
                                   const struct expectation *expectation, unsigned aspects);

static inline size_t coordinate(const struct axis *axis, size_t cell)
{
    return cell / axis->stride % axis->points.count;
}

static inline const struct point *point_of(const struct axis *axis, size_t cell)
{
    return &axis->points.items[coordinate(axis, cell)];
}

/* The cell that differs from `cell` only on this axis. */
static inline size_t move_to(const struct axis *axis, size_t cell, size_t point)
{
    return cell - coordinate(axis, cell) * axis->stride + point * axis->stride;
}

/* These return NULL if there is no such axis. */
const struct axis *space_axis(const struct space *space, enum axis_kind kind);
const struct axis *space_variable(const struct space *space, const char *variable);
const struct axis *space_axis_of(const struct space *space, const struct selector *selector);

/* False for a cell that no case is in, such as more nodes than tasks. */
bool space_is_possible(const struct space *space, size_t cell);

/* Whether the cell has a value that was made up to tell two patterns apart, such as mi300ax beside
 * mi300a. No real case has it. */
bool space_is_contrived(const struct space *space, size_t cell);

/* The smallest size in a cell. */
struct extent space_extent(const struct space *space, size_t cell);

/* A line in which a snippet has been replaced by its output. */
struct worked_out {
    const char *typed;
    const char *text;
    enum context context;
    const char *fallback;
    clause_selection settings; /* that it sees */
};

/* Its lines are unfilled, but for the snippets whose output is the same throughout the cell. */
struct answer {
    struct job *job;                  /* NULL if the case fails */
    const batchcfg_diagnostic *error; /* and then why */
    const struct script_head *head;   /* of its template */
    group_list groups;                /* whose selectors it meets */
    line_list directives;             /* as the overlays leave them */
    line_list arguments;
    line_list submitted; /* those, or what the machine's BATCH_COMMAND_FLAGS puts in their place */
    struct launch_choice launch; /* in a space that is by launch */
    LIST(struct worked_out) worked_out;
    const struct space *space;
    size_t cell;
};

/* Resolves a case of the cell, in `arena`. `queue`, if given, is the queue to ask for. */
struct answer space_ask(struct arena *arena, const struct space *space,
                        const struct platform *platform, size_t cell, const char *queue);

/* Gives the job a real layout in place of the one that is supposed, and says whether it has one. A
 * negative number of tasks counts nodes. */
bool answer_resize(const struct answer *answer, long tasks, long threads);

/* What the case gives its scheduler, unfilled. The environment here is not the user's. */
struct option_sources answer_sources(const struct answer *answer);

/* The same for two answers exactly if they have the same directives and arguments. */
const char *answer_signature(struct arena *arena, const struct answer *answer);
