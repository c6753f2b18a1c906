/* What every public call has in common: an arena, a guard, and the hand-over of its findings. */
#pragma once

#include "base/findings.h"
#include "base/map.h"

struct batchcfg_diagnostics {
    struct findings findings;
};

struct batchcfg_case {
    struct arena *arena;
    struct map values;
};

struct call {
    struct arena *arena;
    struct findings *findings;
    const void *arguments;
    void *result;         /* zeroed, and of the size that was asked for */
    bool keep_on_failure; /* the body may set this */
};

/* Runs `body`. With `result_size` above 0 it returns the result, which owns the call's arena, or
 * NULL on failure. */
void *call_run(void (*body)(struct call *call), const void *arguments, size_t result_size,
               batchcfg_diagnostics *diagnostics, batchcfg_status *status);

/* Copies as much of an option struct as its caller's version has, into a zeroed one. False if the
 * size is missing, or if the caller sets an option that this version lacks. */
bool options_read(void *into, size_t size, const void *given);

/* An empty object that owns a new arena, or NULL. */
void *handle_new(size_t size, struct arena **arena);

static inline bool file_is_given(const batchcfg_file *file)
{
    return file && (file->path || file->data);
}
