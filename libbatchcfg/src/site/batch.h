/* Batch blocks as they were read, and the one configuration that a machine's stack of them gives.
 */
#pragma once

#include "base/scalar.h"
#include "scheduler/scheduler.h"
#include "site/scope.h"

/* ---- One <batch_system> or <overlay> ---- */

/* A block's children, in the schema's order. */
enum setting {
    BATCH_QUERY,
    BATCH_SUBMIT,
    BATCH_CANCEL,
    BATCH_REDIRECT,
    BATCH_ENV,
    BATCH_DIRECTIVE,
    JOBID_PATTERN,
    DEPEND_STRING,
    DEPEND_ALLOW_STRING,
    DEPEND_SEPARATOR,
    WALLTIME_FORMAT,
    MAIL_FLAG,
    MAIL_TYPE_FLAG,
    MAIL_TYPE,
    MAIL_DEFAULT,
    SUBMIT_ARGS,
    DIRECTIVES,
    UNKNOWN_QUEUE_DIRECTIVES,
    QUEUES,
    SETTING_COUNT,
};

extern const char *const setting_names[SETTING_COUNT];

enum line_kind { DIRECTIVE, ARGUMENT };

/* A directive, or an argument of the submit command. Either holds options for the scheduler. */
struct line {
    enum line_kind kind;
    const struct place *at;
    const char *text; /* with its references unfilled; a directive's is untrimmed */
    const struct block
        *block;      /* NULL for a script's own line, and for other arguments than a file's */
    bool is_literal; /* it holds no references */
    bool is_users;   /* of a line without a block: the user wrote it */

    /* Of a directive. */
    const struct group *group;
    const char *prefix;   /* in place of batch_directive, or NULL */
    const char *fallback; /* its default attribute, or NULL */

    /* Of an argument. */
    const char *job_queue; /* or NULL */
    const char *flag;      /* of the older <arg> form, or NULL, */
    const char *value;     /* and its name attribute, or NULL */
    bool malformed;        /* it has spaces but not two words, which crashes CIME */
};

typedef LIST(const struct line *) line_list;

/* A <directives> element. */
struct group {
    struct scope scope;
    const struct block *block;
    line_list lines;
};

typedef LIST(const struct group *) group_list;

enum { NO_LIMIT = -1 };

struct range {
    long min; /* either may be NO_LIMIT */
    long max;
};

struct queue {
    const struct place *at;
    const struct block *block;
    const char *name;
    const char *jobname; /* or NULL */
    struct range nodes;
    struct range tasks;
    struct duration min_time;
    struct duration max_time;
    struct duration default_time;
    bool is_default;
    bool strict;
    const char *typed_default; /* those two attributes as they are spelt, or NULL */
    const char *typed_strict;
};

typedef LIST(const struct queue *) queue_list;

/* An overlay's <drop>. Either name may be NULL. */
struct drop {
    const struct place *at;
    const char *option;
    const char *queue;
};

struct block {
    const struct place *at;
    const char *type;    /* NULL for an overlay that is for any */
    const char *machine; /* NULL for a generic block, or an overlay that is for any */
    const char *folder;  /* the machine in whose own folder it lies, or NULL */
    bool is_overlay;     /* it changes what lies under it, where CIME's blocks only add */
    struct entry settings[SETTING_COUNT];
    group_list groups;
    line_list arguments;
    queue_list queues;
    LIST(struct drop) drops;
    struct findings faults; /* if it is not valid; it is then empty, and stops whoever needs it */
};

typedef LIST(const struct block *) block_list;

/* A flag and its value (which may be NULL), as CIME puts them together. */
const char *join_argument(struct arena *arena, const char *flag, const char *value);

/* Whether it is the user's, and not the model's or the machine's. */
static inline bool line_is_users(const struct line *line)
{
    return line->block ? line->block->is_overlay : line->is_users;
}

/* Whether an empty prefix makes a directive a command, after which schedulers read no more. */
static inline bool directive_is_command(const struct line *directive)
{
    const char *text = directive->text + strspn(directive->text, WHITESPACE);
    return text_equal(directive->prefix, "") && *text && *text != '#';
}

/* ---- A stack of blocks, merged ---- */

/* CIME's names for the five words of batch_mail_type. */
#define MAIL_TYPES "never all begin end fail"

struct batch {
    const char *type;
    block_list stack;            /* the generic block, the machine's own, and then the overlays */
    const struct block *generic; /* either of these may be NULL */
    const struct block *own;
    bool has_overlays;

    const struct entry *settings[SETTING_COUNT]; /* each may be NULL */
    const char *prefix;
    const struct scheduler *scheduler; /* NULL if it has no table */

    /* job/lines.h decides which of these a job gets, and so what an overlay replaces. */
    group_list groups;
    line_list arguments;
    bool has_arguments_by_queue;

    queue_list queues;                 /* in order, and as the overlays leave them */
    const struct queue *default_queue; /* to fall back on, or NULL */
};

const struct batch *batch_merge(struct arena *arena, const char *type, block_list stack);

bool batch_is_none(const struct batch *batch);
bool batch_has_block(const struct batch *batch, const struct block *block);

/* The place of a setting, or NULL. */
const struct place *batch_place(const struct batch *batch, enum setting setting);

/* Its text, or NULL if it has none. As in CIME, a space is text. */
const char *batch_text(const struct batch *batch, enum setting setting);

/* The machine's own block or, without one, the lowest of the stack. NULL if that is empty. */
const struct place *batch_home(const struct batch *batch);

/* The first queue of this name, or NULL. */
const struct queue *batch_queue(const struct batch *batch, const char *name);
string_list batch_queue_names(struct arena *arena, const struct batch *batch);

/* Why its queues are too many to try each size and time in each of them, or NULL. */
const char *batch_excess(struct arena *arena, const struct batch *batch);

/* A directive's prefix, a space and `text`. */
const char *batch_prefixed(struct arena *arena, const struct batch *batch,
                           const struct line *directive, const char *text);

/* The scheduler that reads a line, or NULL: a prefix of its own can make it another kind of line.
 */
const struct scheduler *batch_reader(const struct batch *batch, const struct line *line);
