/* The version, statuses, quoting, typos, and writing a file. */
#include "api/call.h"
#include "base/replace.h"
#include "base/shell.h"
#include "base/suggest.h"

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

struct writing {
    const char *path;
    const char *text;
    bool executable;
};

static void write_file(struct call *call)
{
    const struct writing *writing = call->arguments;
    require_argument(call, writing->path, "path");
    require_argument(call, writing->text, "text");
    file_replace(call->arena, call->findings, writing->path, writing->text, writing->executable);
}

batchcfg_status batchcfg_write_file(const char *path, const char *text, bool executable,
                                    batchcfg_diagnostics *diagnostics)
{
    batchcfg_status status;
    call_run(write_file, &(struct writing){path, text, executable}, 0, diagnostics, &status);
    return status;
}
