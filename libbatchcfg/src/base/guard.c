/* A stack of setjmp landings for each thread. */
#include "base/guard.h"

#include <setjmp.h>

struct guard {
    jmp_buf landing;
    volatile batchcfg_status status;
};

static _Thread_local struct guard *innermost;

batchcfg_status guard_run(guarded_fn *body, void *context)
{
    struct guard *const outer = innermost;
    struct guard guard;
    guard.status = BATCHCFG_OK;
    innermost = &guard;
    if (setjmp(guard.landing) == 0)
        body(context);
    innermost = outer;
    return guard.status;
}

bool guard_try(guarded_fn *body, void *context)
{
    batchcfg_status status = guard_run(body, context);
    if (status == BATCHCFG_NO_MEMORY)
        guard_raise(status);
    return status == BATCHCFG_OK;
}

void guard_raise(batchcfg_status status)
{
    innermost->status = status;
    longjmp(innermost->landing, 1);
}
