/* Which cases of one machine get which directives and queues. */
#pragma once

#include "site/site.h"

void survey_machine(struct arena *arena, const struct batchcfg_site *site,
                    const struct machine *machine, batchcfg_survey *survey);
