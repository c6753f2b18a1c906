/* A file of accepted findings. After a header, each line is four fields between tabs:
 *
 *     rule    path, from the baseline's folder    block    element
 *
 * No line number and no wording is in it, so it outlasts edits elsewhere, and later releases. */
#pragma once

#include "lint/linter.h"

struct baseline;

/* To be written, the file need not exist; the entries of files that are not linted are kept. */
struct baseline *baseline_open(struct arena *arena, struct findings *findings, const char *path,
                               bool for_writing);

/* Call this for each file that is linted, before its findings. */
void baseline_start_file(struct baseline *baseline, const struct source *file);

/* Whether the finding is accepted. An entry accepts one finding; when writing, each gets one. */
bool baseline_accepts(struct baseline *baseline, const struct lint_finding *finding);

void baseline_write(struct baseline *baseline);
