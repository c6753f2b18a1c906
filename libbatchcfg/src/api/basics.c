/* The calls that need no site: the version, quoting, typos, writing a file, and diagnostics. */
#include "api/call.h"
#include "base/shell.h"
#include "base/suggest.h"
#include "base/writing.h"

#include <stdio.h>

const char *batchcfg_version(void)
{
    return BATCHCFG_VERSION;
}

const char *batchcfg_status_text(batchcfg_status status)
{
    static const char *const texts[] = {
        [BATCHCFG_OK] = "done",
        [BATCHCFG_INVALID] = "the input has errors",
        [BATCHCFG_IO] = "a file could not be read or written",
        [BATCHCFG_NO_MEMORY] = "out of memory",
        [BATCHCFG_MISUSE] = "the call's arguments are not valid",
    };
    return (size_t)status < COUNT_OF(texts) ? texts[status] : "unknown status";
}

size_t batchcfg_shell_quote(const char *text, char *buffer, size_t size)
{
    if (buffer && size > 0)
        *buffer = '\0';
    return text ? shell_quote_into(text, buffer, buffer ? size : 0) : 0;
}

const char *batchcfg_nearest_name(const char *name, const char *const *candidates)
{
    string_list list = {.items = (const char **)candidates};
    while (candidates && candidates[list.count])
        list.count++;
    return name ? nearest_name(name, &list) : NULL;
}

struct write_call {
    const char *path;
    const char *text;
    bool executable;
};

static void write_file(struct call *call)
{
    const struct write_call *writing = call->arguments;
    require_argument(call, writing->path, "path");
    require_argument(call, writing->text, "text");
    file_replace(call->arena, call->findings, writing->path, writing->text, writing->executable);
}

batchcfg_status batchcfg_write_file(const char *path, const char *text, bool executable,
                                    batchcfg_diagnostics *diagnostics)
{
    return call_run(write_file, &(struct write_call){path, text, executable}, diagnostics);
}

/* ---- Diagnostics ---- */

static void give_arena(void *context)
{
    struct findings *findings = context;
    findings->arena = arena_child(findings->arena);
}

/* The entries have an arena of their own, so that it can be emptied. */
batchcfg_diagnostics *batchcfg_diagnostics_new(void)
{
    struct arena *arena;
    batchcfg_diagnostics *diagnostics = handle_new(sizeof *diagnostics, &arena);
    if (!diagnostics)
        return NULL;
    diagnostics->findings.arena = arena;
    if (guard_run(give_arena, &diagnostics->findings) == BATCHCFG_OK)
        return diagnostics;
    arena_free(arena);
    return NULL;
}

void batchcfg_diagnostics_clear(batchcfg_diagnostics *diagnostics)
{
    if (!diagnostics)
        return;
    arena_reset(diagnostics->findings.arena);
    diagnostics->findings = (struct findings){.arena = diagnostics->findings.arena};
}

void batchcfg_diagnostics_free(batchcfg_diagnostics *diagnostics)
{
    arena_free_handle(diagnostics);
}

size_t batchcfg_diagnostics_count(const batchcfg_diagnostics *diagnostics)
{
    return diagnostics ? diagnostics->findings.list.count : 0;
}

const batchcfg_diagnostic *batchcfg_diagnostics_get(const batchcfg_diagnostics *diagnostics,
                                                    size_t index)
{
    return index < batchcfg_diagnostics_count(diagnostics) ? diagnostics->findings.list.items[index]
                                                           : NULL;
}

struct output {
    char *buffer;
    size_t size;
    size_t length; /* that the text would have, if there were room */
};

PRINTF_LIKE(2, 3) static void put(struct output *output, const char *format, ...)
{
    size_t room = output->length < output->size ? output->size - output->length : 0;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(room ? output->buffer + output->length : NULL, room, format, arguments);
    va_end(arguments);
    output->length += length > 0 ? (size_t)length : 0;
}

size_t batchcfg_diagnostic_format(const batchcfg_diagnostic *diagnostic,
                                  const batchcfg_format_options *options, char *buffer, size_t size)
{
    static const char *const colours[] = {"\033[1;36m", "\033[1;33m", "\033[1;31m"};
    struct output output = {buffer, buffer ? size : 0, 0};
    batchcfg_format_options how;
    if (output.size > 0)
        *buffer = '\0';
    if (!diagnostic || !options_read(&how, sizeof how, options))
        return 0;
    const char *on = how.colour ? colours[diagnostic->severity] : "";
    const char *off = how.colour ? "\033[0m" : "";
    put(&output, "%s", text_or(diagnostic->file, "batchcfg"));
    if (diagnostic->line)
        put(&output, ":%u:%u", diagnostic->line, diagnostic->column);
    int first_line = (int)strcspn(diagnostic->message, "\n");
    put(&output, ": %s%s:%s %.*s [%s]%s\n", on, severity_name(diagnostic->severity), off,
        first_line, diagnostic->message, diagnostic->rule, diagnostic->message + first_line);
    if (diagnostic->excerpt)
        put(&output, "%s\n%*s%s^%s\n", diagnostic->excerpt, (int)diagnostic->caret, "", on, off);
    if (how.help || diagnostic->help)
        put(&output, "help: %s\n", text_or(how.help, diagnostic->help));
    return output.length;
}
