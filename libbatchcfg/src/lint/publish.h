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

struct publisher {
    struct arena *arena;
    struct findings *report;
    struct baseline *baseline; /* or NULL */
    bool with_notes;
    struct map whole_paths; /* of the files so far, by the paths that named them */
    struct map published;   /* two files can include a third, or both be stopped by its fault */
};

/* Publishes each finding once, unless the baseline accepts it. The same finding of sibling queues
 * becomes one diagnostic. `findings` must be sorted by place. */
void publish_findings(struct publisher *publisher, const finding_list *findings);
void publish_faults(struct publisher *publisher, const struct findings *faults);

/* Makes the edits that the findings offer in one file, changing no other byte. Returns how many. */
size_t fix_file(struct arena *arena, struct findings *report, const struct source *file,
                const finding_list *findings);
