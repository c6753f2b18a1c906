/* The rules of lint. Their names are a promise, and docs/lint-rules.md has an example of each. */
#pragma once

#include "base/list.h"

#include <batchcfg/batchcfg.h>

struct lint_rule {
    const char *name;
    batchcfg_severity severity; /* the highest that it reports */
    const char *summary;
};

extern const struct lint_rule lint_rules[];
extern const size_t lint_rule_count;

string_list lint_rule_names(struct arena *arena);
