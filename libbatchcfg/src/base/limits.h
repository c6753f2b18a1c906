/* Every bound on input, in one place. docs/limits.md states them for users. */
#pragma once

enum {
    MAX_CALL_MEMORY = 384 << 20, /* an arena with its children, and so one call */
    MAX_FILE_SIZE = 32 << 20,    /* a file, with all that it includes */
    MAX_XML_ELEMENTS = 750000,   /* likewise, and with its pragmas */
    MAX_XML_ATTRIBUTES = 750000, /* likewise */
    MAX_XML_NAMES = 10000, /* distinct ones in a file: libxml2's table of them stops growing */
    MAX_XML_DEPTH = 64,
    MAX_ATTRIBUTES = 64, /* libxml2 compares each attribute of a tag with every other */
    MAX_INCLUDE_DEPTH = 16,
    MAX_INCLUDES = 256,
    MAX_SCHEMA_ERRORS = 100,
    MAX_SCHEMA_PARTS = 1000, /* the elements of a checkout's schema, with its groups written out */
    MAX_DECLARATION_PARTS = 300, /* likewise, in one declaration: libxml2 takes cubic time */
    MAX_EXPANSION_DEPTH = 32,
    MAX_EXPANSION_STEPS = 100000,
    MAX_TEXT_SIZE = 1 << 20,      /* a template, an expanded text, or a program's output */
    MAX_EXPANDED_SIZE = 16 << 20, /* all the texts of one job together */
    MAX_EXPRESSION_DEPTH = 64,
    MAX_SHELL_DEPTH = 128,    /* of commands, words and sums, as they are read and as they run */
    MAX_SHELL_WORK = 4 << 20, /* one snippet or script: the bytes that it handles, */
    SHELL_STEP_WORK = 32,     /* and this for each step */
    MAX_PATTERN_SIZE = 4096,
    MAX_PATTERN_MEMORY = 32 << 20, /* all the patterns of a site, once compiled */
    MAX_PATTERN_STEPS = 100000,    /* one match */
    COSTLY_PATTERN_STEPS = 2000,   /* a match that takes more is costly, */
    MAX_COSTLY_MATCHES = 100,      /* and one call may make only so many */
    MAX_COUNT = 1000000000,        /* tasks, nodes, seconds: the product of two still fits a long */
    MAX_CLASSES = 256,             /* distinct values of one selector */
    MAX_CASES = 100000,            /* distinct cases of one machine */
    MAX_ANALYSED_QUEUES = 100,     /* of one machine: each has a size and a time to try in all */
    MAX_ANALYSIS_WORK = 2000000,   /* a machine's distinct cases, times its lines */
    DEFAULT_SHELL_TIMEOUT_MS = 10000,
};

_Static_assert(sizeof(long) >= 8, "layout arithmetic needs a 64-bit long");
