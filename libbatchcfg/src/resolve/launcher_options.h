/* The options that a launcher gets, of a launch line that may hold other commands too. */
#pragma once

#include "resolve/uses.h"

/* The parts are the <executable> and then each <arg>, filled or not. Without a table, those
 * options that may be a wrapper's have a doubt. */
struct uses launcher_uses(struct arena *arena, given_list parts);
