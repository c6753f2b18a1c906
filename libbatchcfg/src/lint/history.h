/* Which findings are not new: an earlier version had them, or a case's model has. */
#pragma once

#include "lint/publish.h"

/* A machine that the other version lacks may only have been renamed. This makes all such machines
 * alike for mark_old. */
void forget_names(record_list *records, const struct map *other_machines);

/* Marks the records that the earlier version had too, wherever their elements have moved. */
void mark_old(struct arena *arena, record_list *records, const record_list *earlier);

/* The same for a file that the rules could not judge then: a finding on a line that its earlier
 * text had is taken to be old. */
void mark_old_lines(struct arena *arena, record_list *records, const char *path,
                    const char *earlier_text);

/* Says in its message that a case's finding is one that the model has. */
void mark_inherited(struct arena *arena, record_list *records, const record_list *of_model);

/* The same without the model's files, for what the case has copied from them. */
void mark_copied(struct arena *arena, record_list *records);
