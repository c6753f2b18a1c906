/* batchcfg lint */
#include "json.h"
#include "since.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Such as "1 error, 2 warnings". A clean run stays silent, as a hook should. */
static void print_count(const batchcfg_diagnostics *diagnostics, size_t old_count)
{
    static const struct {
        batchcfg_severity severity;
        const char *word;
    } kinds[] = {{BATCHCFG_ERROR, "error"}, {BATCHCFG_WARNING, "warning"}, {BATCHCFG_NOTE, "note"}};
    const char *separator = "";
    for (size_t kind = 0; kind < sizeof kinds / sizeof *kinds; kind++) {
        size_t count = 0;
        for (size_t i = 0; i < batchcfg_diagnostics_count(diagnostics); i++) {
            const batchcfg_diagnostic *found = batchcfg_diagnostics_get(diagnostics, i);
            count += found->severity == kinds[kind].severity && strcmp(found->rule, "fixed") != 0;
        }
        if (count > 0) {
            printf("%s%zu %s%s", separator, count, kinds[kind].word, count == 1 ? "" : "s");
            separator = ", ";
        }
    }
    if (old_count > 0)
        printf("%s; %zu older finding%s not shown", *separator ? "" : "nothing new", old_count,
               old_count == 1 ? " is" : "s are");
    if (*separator || old_count > 0)
        putchar('\n');
}

static enum exit_status lint(struct invocation *invocation, const struct path_list *paths,
                             batchcfg_lint_options options)
{
    size_t old_count = 0;
    options.old_count = &old_count;
    batchcfg_file *files = files_of(&(struct words){(const char **)paths->items, paths->count});
    batchcfg_status status = batchcfg_lint(files, paths->count, &options, invocation->diagnostics);
    free(files);
    if (status != BATCHCFG_OK && status != BATCHCFG_INVALID)
        return conclude(invocation, status);
    if (invocation->format == FORMAT_JSON) {
        json_print(invocation, options.since ? JSON_PACK("{sI}", "old_count", (json_int_t)old_count)
                                             : json_object());
        return status == BATCHCFG_OK ? EXIT_DONE : EXIT_FINDINGS;
    }
    enum exit_status exit_status = conclude_with_findings(invocation, status);
    if (invocation->format == FORMAT_TEXT || old_count > 0)
        print_count(invocation->diagnostics, old_count);
    return exit_status;
}

static enum exit_status run(struct invocation *invocation)
{
    const batchcfg_site_options *site = &invocation->site;
    if (invocation->operands.count + invocation->overlays.count == 0 && !site->srcroot &&
        !site->machines_dir && !site->caseroot && !invocation->lint.skip_unrelated)
        collect(&invocation->operands, ".");
    batchcfg_lint_options options = invocation->lint;
    options.srcroot = invocation->site.srcroot;
    options.machines_dir = invocation->site.machines_dir;
    options.overlays = invocation->site.overlays;
    options.overlay_count = invocation->site.overlay_count;
    options.release = invocation->site.release;
    options.caseroot = invocation->site.caseroot;
    options.disable = invocation->disable.items;
    options.variables = invocation->variables.items;
    options.machine = invocation->machine;
    struct since since;
    enum exit_status exit_status = since_open(&since, invocation, &options)
                                       ? lint(invocation, &since.paths, options)
                                       : EXIT_CANNOT_RUN;
    since_close(&since);
    return exit_status;
}

const struct command lint_command = {
    .name = "lint",
    .operands = "[FILE|DIR]... ",
    .summary = "Find the mistakes in a file that the schema cannot.",
    .description =
        "Validate batch and machines files, and then look for mistakes in what they mean, such as "
        "a misspelt option or a job size that no queue takes. DIR is a checkout, a machines folder "
        "or a case directory. Each file is judged together with the files beside it, or with those "
        "that --srcroot or --machines-dir names. If you give no FILE or DIR, all the files that "
        "the option names are checked, or else the current folder. Lint never runs a $SHELL{...} "
        "snippet. With --format "
        "github, the findings become annotations in GitHub Actions.",
    .statuses[EXIT_DONE] = "There are no errors and no warnings or, with --since, no new ones.",
    .statuses[EXIT_FINDINGS] = "There is at least one error or warning.",
    .examples = "  batchcfg lint cime_config/machines/config_batch.xml\n"
                "  batchcfg lint ~/E3SM --machine pm-cpu\n"
                "  batchcfg lint --since main .\n"
                "  batchcfg lint --srcroot ~/E3SM --fix ~/.cime/config_batch.xml\n",
    .flags = FOR_TREE | FOR_OVERLAY | FOR_MACHINE | FOR_LINT,
    .max_operands = SIZE_MAX,
    .extra_format = "github",
    .run = run,
};
