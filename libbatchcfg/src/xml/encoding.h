/* Brings a file's bytes into an encoding that we can scan.
 *
 * This is not left to libxml2, for two reasons: places and limits come from a scan for "<", which
 * must see what the parser sees, and libxml2 reports a failed conversion to a global handler. */
#pragma once

#include "base/findings.h"

enum encoding {
    ENCODING_UTF8,   /* whatever the XML declaration says */
    ENCODING_LATIN1, /* declared, and left as it is, so that the file can be edited in place */
};

/* Converts the source if need be. It refuses an unknown encoding, and bytes that are not in it. */
enum encoding source_decode(struct arena *arena, struct findings *findings, struct source *source);
