/* What the subcommands share. */
#include "cli.h"

#include "json.h"
#include "output.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum exit_status print_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("batchcfg: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return EXIT_CANNOT_RUN;
}

void *need(void *memory)
{
    if (!memory)
        exit(print_error("out of memory"));
    return memory;
}

enum exit_status exit_status_of(const struct invocation *invocation, batchcfg_status status)
{
    if (status == BATCHCFG_OK || status == BATCHCFG_INVALID)
        return status == BATCHCFG_OK ? EXIT_DONE : EXIT_FINDINGS;
    if (status == BATCHCFG_NO_MEMORY || batchcfg_diagnostics_count(invocation->diagnostics) == 0)
        print_error("%s", batchcfg_status_text(status));
    return EXIT_CANNOT_RUN;
}

enum exit_status conclude(const struct invocation *invocation, batchcfg_status status)
{
    for (size_t i = 0; i < batchcfg_diagnostics_count(invocation->diagnostics); i++)
        print_diagnostic(stderr, batchcfg_diagnostics_get(invocation->diagnostics, i));
    return exit_status_of(invocation, status);
}

enum exit_status conclude_with_findings(const struct invocation *invocation, batchcfg_status status)
{
    if (status != BATCHCFG_OK && status != BATCHCFG_INVALID)
        return conclude(invocation, status);
    if (invocation->format == FORMAT_JSON)
        json_print(invocation, json_object());
    for (size_t i = 0; i < batchcfg_diagnostics_count(invocation->diagnostics); i++)
        if (invocation->format == FORMAT_GITHUB)
            print_annotation(batchcfg_diagnostics_get(invocation->diagnostics, i));
        else if (invocation->format == FORMAT_TEXT)
            print_diagnostic(stdout, batchcfg_diagnostics_get(invocation->diagnostics, i));
    return exit_status_of(invocation, status);
}

batchcfg_file *files_of(const struct words *words)
{
    batchcfg_file *files = need(calloc(words->count + 1, sizeof *files));
    for (size_t i = 0; i < words->count; i++)
        files[i].path = words->items[i];
    return files;
}

batchcfg_status load_site(const struct invocation *invocation, batchcfg_site **site)
{
    batchcfg_site_options options = invocation->site;
    batchcfg_file *files = files_of(&invocation->configs);
    options.note_catalogue = true;
    options.find_checkout = !invocation->catalogue;
    options.find_case = options.find_checkout && invocation->command->flags & FOR_SOURCE;
    options.files = files;
    options.file_count = invocation->configs.count;
    batchcfg_status status = batchcfg_site_load(&options, invocation->diagnostics, site);
    free(files);
    return status;
}

char *joined(const struct words *words, const char *separator)
{
    size_t size = 0;
    for (size_t i = 0; i < words->count; i++)
        size += strlen(words->items[i]) + strlen(separator) + 1;
    char *text = size ? need(malloc(size)) : NULL;
    char *end = text;
    for (size_t i = 0; text && i < words->count; i++)
        end = stpcpy(stpcpy(end, i ? separator : ""), words->items[i]);
    return text;
}
