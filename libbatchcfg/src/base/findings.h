/* Places in files, and the diagnostics that one call collects. */
#pragma once

#include "base/list.h"
#include "base/text.h"

#include <batchcfg/batchcfg.h>

struct source {
    const char *path;
    const char *text; /* ends with a NUL */
    size_t size;
    bool builtin;
    bool transcoded; /* `text` is not the bytes on disk, so it cannot be edited in place */
};

struct place {
    const struct source *source;
    uint32_t offset;
    uint32_t line_start; /* the offset of the line */
    uint32_t line;       /* 0 for the file as a whole */
};

struct place place_start(const struct source *source);

/* Moves forward to `offset`. */
struct place place_at(struct place from, size_t offset);

/* Start it as `{.arena = arena}`. */
struct findings {
    struct arena *arena;
    LIST(batchcfg_diagnostic *) list;
    size_t costly_matches; /* made so far: see pattern.c */
};

/* In all of these `at` and `help` may be NULL. A repeat of a recent finding is not added again. */
batchcfg_diagnostic *finding_add(struct findings *findings, batchcfg_severity severity,
                                 const struct place *at, const char *rule, const char *help,
                                 const char *message);

#define add_note(findings, at, rule, help, ...)                                                    \
    finding_add(findings, BATCHCFG_NOTE, at, rule, help,                                           \
                text_format((findings)->arena, __VA_ARGS__))
#define add_warning(findings, at, rule, help, ...)                                                 \
    finding_add(findings, BATCHCFG_WARNING, at, rule, help,                                        \
                text_format((findings)->arena, __VA_ARGS__))
#define add_error(findings, at, rule, help, ...)                                                   \
    finding_add(findings, BATCHCFG_ERROR, at, rule, help,                                          \
                text_format((findings)->arena, __VA_ARGS__))

/* Adds an error, and raises BATCHCFG_INVALID. */
_Noreturn void refuse(struct findings *findings, const struct place *at, const char *rule,
                      const char *help, const char *format, ...) PRINTF_LIKE(5, 6);

/* Adds "cannot ACTION PATH: REASON" for an errno value, and raises BATCHCFG_IO. */
_Noreturn void refuse_io(struct findings *findings, const char *action, const char *path,
                         int error);

/* Appends deep copies. */
void findings_copy(struct findings *into, const struct findings *from);
bool findings_reach(const struct findings *findings, batchcfg_severity severity);

/* Refuses if there is a warning. */
void findings_be_strict(struct findings *findings);
