/* The version, statuses and diagnostics. batchcfg.h states the rules that all calls follow. */
#ifndef BATCHCFG_BASICS_H
#define BATCHCFG_BASICS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define BATCHCFG_API __attribute__((visibility("default")))
#else
#define BATCHCFG_API
#endif

#ifdef __cplusplus
#define BATCHCFG_OPTIONS_(type)                                                                    \
    ([] {                                                                                          \
        type o = type();                                                                           \
        o.struct_size = sizeof o;                                                                  \
        return o;                                                                                  \
    }())
#else
#define BATCHCFG_OPTIONS_(type)                                                                    \
    {                                                                                              \
        .struct_size = sizeof(type)                                                                \
    }
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The library's version, as "MAJOR.MINOR.PATCH". */
BATCHCFG_API const char *batchcfg_version(void);

typedef enum batchcfg_status {
    BATCHCFG_OK = 0,
    BATCHCFG_INVALID = 1,   /* the files or the case are at fault, or the scheduler refused */
    BATCHCFG_IO = 2,        /* a file could not be read or written, or a program not started */
    BATCHCFG_NO_MEMORY = 3, /* nothing has leaked, and the call may be repeated */
    BATCHCFG_MISUSE =
        4, /* a NULL argument, or options that make no sense; a diagnostic says which */
} batchcfg_status;

BATCHCFG_API const char *batchcfg_status_text(batchcfg_status status);

typedef enum batchcfg_severity {
    BATCHCFG_NOTE = 0,
    BATCHCFG_WARNING = 1,
    BATCHCFG_ERROR = 2,
} batchcfg_severity;

typedef struct batchcfg_diagnostic {
    batchcfg_severity severity;
    const char *rule; /* a stable name, such as "unknown-selector" */
    const char *message;
    const char *help; /* how to mend it, or NULL; it names variables and options in `backticks` */
    const char *file; /* NULL if no file is at fault */
    unsigned line;    /* from 1; 0 if there is none */
    unsigned column;  /* likewise, in characters */
    const char *excerpt; /* the source line, or the part of it near the column, or NULL */
    unsigned caret;      /* how many characters of the excerpt lie before the column */
    const char *machine; /* for lint: the machine whose block it is in, or NULL */
} batchcfg_diagnostic;

typedef struct batchcfg_diagnostics batchcfg_diagnostics;

/* An empty list, or NULL if memory ran out. */
BATCHCFG_API batchcfg_diagnostics *batchcfg_diagnostics_new(void);
BATCHCFG_API void batchcfg_diagnostics_free(batchcfg_diagnostics *diagnostics);
BATCHCFG_API size_t batchcfg_diagnostics_count(const batchcfg_diagnostics *diagnostics);

/* Empties the list, so that it can serve the next call. */
BATCHCFG_API void batchcfg_diagnostics_clear(batchcfg_diagnostics *diagnostics);

/* An entry, which lives until the list is cleared or freed, or NULL past the end. */
BATCHCFG_API const batchcfg_diagnostic *
batchcfg_diagnostics_get(const batchcfg_diagnostics *diagnostics, size_t index);

typedef struct batchcfg_format_options {
    size_t struct_size;
    const char *help; /* in place of the diagnostic's own, for a program with words of its own */
    bool colour;      /* with a terminal's escape codes */
} batchcfg_format_options;

#define BATCHCFG_FORMAT_OPTIONS_INIT BATCHCFG_OPTIONS_(batchcfg_format_options)

/* Writes a diagnostic as the command prints it: place, severity, message, excerpt and help, each
 * line with its newline. Like snprintf, it writes at most `size` bytes, and returns the length of
 * the whole text. That is 0 for a NULL diagnostic, or options from a later version. */
BATCHCFG_API size_t batchcfg_diagnostic_format(const batchcfg_diagnostic *diagnostic,
                                               const batchcfg_format_options *options, char *buffer,
                                               size_t size);

/* Quotes text as one word of a POSIX shell, as in the library's own commands, and returns the
 * word's length. If `size` is not above that, the buffer is left empty, since a part of a word
 * would leave a quote open. NULL text gives 0. */
BATCHCFG_API size_t batchcfg_shell_quote(const char *text, char *buffer, size_t size);

/* The candidate that `name` is probably a typo of, as the library's own help would suggest it, or
 * NULL. It is one of your pointers. The list ends with NULL. */
BATCHCFG_API const char *batchcfg_nearest_name(const char *name, const char *const *candidates);

#ifdef __cplusplus
}
#endif

#endif
