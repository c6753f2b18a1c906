/* What preview shares with launch. */
#pragma once

#include "json.h"

json_t *json_launcher(const batchcfg_launcher *launcher);
