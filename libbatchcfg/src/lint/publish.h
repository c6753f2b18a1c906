/* What becomes of findings: a baseline accepts them, a fix mends them, or they are published as
 * diagnostics. */
#pragma once

#include "lint/linter.h"

/* A file of accepted findings. After a header, each line is four fields between tabs:
 *
 *     rule    path, from the baseline's folder    block    element
 *
 * No line number and no wording is in it, so it outlasts edits elsewhere, and later releases. */
struct baseline;

/* To be written, the file need not exist; the entries of files that are not linted are kept. */
struct baseline *baseline_open(struct arena *arena, struct findings *findings, const char *path,
                               bool for_writing);

/* Call this for each file that is linted, before its findings. */
void baseline_start_file(struct baseline *baseline, const struct source *file);

void baseline_write(struct baseline *baseline);

/* A finding or a fault, once its site is gone. */
struct record {
    batchcfg_diagnostic diagnostic;
    const char *path;    /* from the root, or "" */
    const char *block;   /* as in a baseline */
    const char *element; /* likewise, or NULL if it is in none */
    const char *gist;    /* as in lint_finding */
    bool is_accepted;    /* by the baseline */
    bool is_old;         /* an earlier version had it too */
    bool hides_change;   /* it keeps the rules from a file that has changed, and so is never old */
};

typedef LIST(struct record) record_list;

struct publisher {
    struct arena *arena;
    struct baseline *baseline; /* or NULL */
    bool with_notes;
    record_list records;
    struct map whole_paths; /* of the files so far, by the paths that named them */
    struct map recorded;    /* two files can include a third, or both be stopped by its fault */
};

const char *whole_path(struct publisher *publisher, const char *path);

/* These record each finding once. `findings` must be sorted by place. */
void record_findings(struct publisher *publisher, const finding_list *findings);
void record_faults(struct publisher *publisher, const struct findings *faults);

/* Reports the records that are neither accepted nor old, and returns how many errors and warnings
 * are old. The same finding of sibling queues becomes one diagnostic. */
size_t publish(const struct publisher *publisher, struct findings *report);

/* Makes the edits that the findings offer in one file, changing no other byte. Returns how many. */
size_t fix_file(struct arena *arena, struct findings *report, const struct source *file,
                const finding_list *findings);
