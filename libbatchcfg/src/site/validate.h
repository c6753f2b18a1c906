/* Checks one file by itself: its schema, and the patterns and expressions that a schema cannot. */
#pragma once

#include "base/findings.h"

/* It refuses if the file is at fault. */
void site_validate(struct arena *arena, struct findings *findings, const batchcfg_file *file);
