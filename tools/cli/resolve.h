/* What preview shares with resolve. */
#pragma once

#include "json.h"

json_t *json_plan(const batchcfg_plan *plan);

/* Where the plan's files are from, such as "the checkout /home/me/E3SM". The caller frees it. */
char *source_in_words(const batchcfg_plan *plan);
