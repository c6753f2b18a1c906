/* batchcfg lint */
#include "cli.h"

#include <stdlib.h>

static enum exit_status run(struct invocation *invocation)
{
    batchcfg_lint_options options = invocation->lint;
    options.srcroot = invocation->site.srcroot;
    options.machines_dir = invocation->site.machines_dir;
    options.disable = invocation->disable.items;
    options.variables = invocation->variables.items;
    batchcfg_file *files = files_of(&invocation->operands);
    batchcfg_status status =
        batchcfg_lint(files, invocation->operands.count, &options, invocation->diagnostics);
    free(files);
    return conclude_with_findings(invocation, status);
}

const struct command lint_command = {
    .name = "lint",
    .operands = "FILE... ",
    .summary = "find the mistakes that the schema cannot",
    .examples = "  batchcfg lint cime_config/machines/config_batch.xml\n"
                "  batchcfg lint --srcroot ~/E3SM --fix ~/.cime/config_batch.xml\n",
    .flags = FOR_TREE | FOR_LINT,
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .extra_format = "github",
    .run = run,
};
