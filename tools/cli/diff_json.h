/* A difference as JSON. */
#pragma once

#include "json.h"

json_t *json_difference(const batchcfg_difference *diff);
