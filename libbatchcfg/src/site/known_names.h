/* The names that the models and the sites use, from machines/known_names.xml. */
#pragma once

#include "base/map.h"

/* Kind -> string_list. */
struct map known_names_read(struct arena *arena);

/* Those of one kind, which may be none. It reads the file each time. */
string_list known_names_of(struct arena *arena, const char *kind);
