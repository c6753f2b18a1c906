/* batchcfg: validate CIME batch files, and resolve them against a case.
 *
 *     files -> site -> (+ case) -> plan, launch line, preview, script or submitted jobs
 *
 * Ownership  What a call hands back through its last `**` argument, or a `_new` call returns, is
 *            yours. Release it with the matching `_free`, which accepts NULL. It owns all that it
 *            points to, and outlives whatever it was made from. No call keeps your pointers.
 * Failure    A call returns a status, and appends the reasons, with any warnings, to `diagnostics`
 *            (which may be NULL). Unless its comment says otherwise, a failed call hands back NULL.
 * Threads    Anything passed as const may be shared between threads. The library never prints,
 *            exits or installs a global handler. It reads the environment, and never changes it.
 * Growth     Structs gain fields at the end only. Start options from their `_INIT` macro, or pass
 *            NULL for the defaults. Never allocate or copy a result struct yourself.
 * Text       Strings are UTF-8, and never NULL unless their comment says so.
 */
#ifndef BATCHCFG_BATCHCFG_H
#define BATCHCFG_BATCHCFG_H

#include "basics.h"
#include "cluster.h"
#include "lint.h"
#include "preview.h"
#include "resolve.h"
#include "review.h"
#include "site.h"
#include "submit.h"

#endif
