/* The batch blocks of a case whose machine is settled. */
#pragma once

#include "case/variables.h"
#include "site/batch.h"
#include "site/site.h"

/* The machine's, for the case's BATCH_SYSTEM and with the call's own directives and drops on top.
 * It warns of blocks that their author would expect to be used. */
struct platform choose_blocks(struct variables *variables);
