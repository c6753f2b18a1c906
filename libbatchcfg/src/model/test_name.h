/* The name of a test: TYPE[_OPTION]... . GRID . COMPSET [. MACHINE_COMPILER [. MODS]] */
#pragma once

#include "base/findings.h"

/* A part of the name, with its place there. An absent one has no text. */
struct name_part {
    const char *text;
    const struct place *at;
};

typedef LIST(struct name_part) name_part_list;

struct test_name {
    struct name_part type;
    name_part_list options;
    struct name_part grid;
    struct name_part compset;
    struct name_part machine;
    struct name_part compiler;
    name_part_list mods; /* each as COMPONENT/FOLDER */
    const char *start;   /* the first three fields, as typed */
    const char *end;     /* the mods with the dot before them, or "" */
};

/* As in E3SM's suites, the mods may follow the compset at once; the keys of `machines` tell
 * which is meant. It refuses a name that is not well formed, and points at the field. */
struct test_name test_name_read(struct findings *findings, const char *text,
                                const struct map *machines);

const char *test_full_name(struct arena *arena, const struct test_name *name, const char *machine,
                           const char *compiler);
