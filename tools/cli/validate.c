/* batchcfg validate */
#include "cli.h"

#include <stdlib.h>

static enum exit_status run(struct invocation *invocation)
{
    const batchcfg_site_options *site = &invocation->site;
    if (invocation->operands.count == 0 && !site->srcroot && !site->machines_dir)
        return print_error(
            "validate needs a file or a folder; usage: batchcfg validate %s[OPTIONS]",
            invocation->command->operands);
    batchcfg_file *files = files_of(&invocation->operands);
    batchcfg_status status =
        batchcfg_validate_files(files, invocation->operands.count, site, invocation->diagnostics);
    free(files);
    return invocation->format == FORMAT_TEXT ? conclude(invocation, status)
                                             : conclude_with_findings(invocation, status);
}

const struct command validate_command = {
    .name = "validate",
    .operands = "[FILE|DIR]... ",
    .summary = "Check files against their schemas.",
    .description =
        "Check each FILE against its schema, and check that its patterns, numbers and times can be "
        "read. DIR is a checkout, a machines folder or a case directory. If a file lies in a "
        "checkout, or --srcroot names one, the file must also be one that the checkout's own CIME "
        "accepts. If you give no FILE or DIR, all the files that --srcroot or --machines-dir names "
        "are checked. To find mistakes in what a file means, use lint. With --format github, the "
        "findings become annotations in GitHub Actions.",
    .statuses[EXIT_DONE] = "The files are valid.",
    .statuses[EXIT_FINDINGS] = "A file has an error.",
    .examples = "  batchcfg validate ~/.cime/config_batch.xml\n"
                "  batchcfg validate --srcroot ~/E3SM ~/.cime\n",
    .flags = FOR_TREE,
    .max_operands = SIZE_MAX,
    .extra_format = "github",
    .run = run,
};
