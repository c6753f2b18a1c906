/* Learns the traits of a CIME from its source, which is read and never run. */
#pragma once

#include "base/storage.h"
#include "model/release.h"

/* `root` is CIME's top folder, and `model` may be NULL. Says whether the source could be read. */
bool probe_cime(const struct storage *storage, const char *root, const char *model,
                struct release *release);

/* What a checkout's Externals.cfg or .gitmodules says of its CIME. */
struct pin {
    const char *fork; /* the repository, unless it is CIME's own; or NULL */
    const char *tag;  /* or NULL */
};

struct pin read_pin(const struct storage *storage, const char *checkout);
