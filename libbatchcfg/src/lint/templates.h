/* Rules for the templates from which a machine's job scripts are made. */
#pragma once

#include "lint/linter.h"

void check_templates(struct linter *linter, const struct platform *platform);
