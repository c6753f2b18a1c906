/* Early exit from deep inside a call.
 *
 * Each public call runs under a guard. Running out of memory, or meeting input that leaves no
 * answer, unwinds to the innermost guard of the thread. That is safe because whatever needs
 * releasing belongs to an arena (see arena_defer). Never unwind through another library's frames:
 * a callback runs its body under a guard of its own. */
#pragma once

#include <batchcfg/batchcfg.h>

typedef void guarded_fn(void *context);

/* Runs `body`. Returns BATCHCFG_OK, or the status that it raised. */
batchcfg_status guard_run(guarded_fn *body, void *context);

/* Runs `body`, and says whether it finished. Only a lack of memory unwinds further. */
bool guard_try(guarded_fn *body, void *context);

_Noreturn void guard_raise(batchcfg_status status);
