/* A small case-setup tool: prints a job script for a compset and a compiler, on pm-gpu.
 * It is valid C and C++. */
#include <batchcfg/batchcfg.h>

#include <stdio.h>

static void report(const batchcfg_diagnostics *diagnostics)
{
    for (size_t i = 0; i < batchcfg_diagnostics_count(diagnostics); i++) {
        const batchcfg_diagnostic *entry = batchcfg_diagnostics_get(diagnostics, i);
        if (entry->file)
            fprintf(stderr, "%s:%u: ", entry->file, entry->line);
        fprintf(stderr, "%s [%s]\n", entry->message, entry->rule);
    }
}

static batchcfg_status describe(batchcfg_case *values, const char *compset, const char *compiler)
{
    const batchcfg_value settings[] = {
        {"MACH", "pm-gpu"}, {"COMPSET", compset},  {"COMPILER", compiler},
        {"NTASKS", "16"},   {"EXE", "./e3sm.exe"},
    };
    batchcfg_status status = BATCHCFG_OK;
    for (size_t i = 0; status == BATCHCFG_OK && i < sizeof settings / sizeof *settings; i++)
        status = batchcfg_case_set(values, settings[i].name, settings[i].value);
    return status;
}

static batchcfg_status print_script(const batchcfg_site *site, const batchcfg_case *values,
                                    batchcfg_diagnostics *diagnostics)
{
    batchcfg_job_options options = BATCHCFG_JOB_OPTIONS_INIT;
    options.strict = true; /* a warning stops the setup */

    batchcfg_plan *plan = NULL;
    batchcfg_launcher *launcher = NULL;
    batchcfg_status status = batchcfg_resolve(site, values, &options, diagnostics, &plan);
    if (status == BATCHCFG_OK)
        status = batchcfg_launch(site, values, &options, diagnostics, &launcher);
    if (status == BATCHCFG_OK) {
        puts("#!/bin/sh");
        for (size_t i = 0; i < plan->directive_count; i++)
            puts(plan->directives[i]->text);
        printf("%s%s\n", launcher->exports, launcher->command);
    }
    batchcfg_launcher_free(launcher);
    batchcfg_plan_free(plan);
    return status;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: case_setup COMPSET COMPILER\n", stderr);
        return 2;
    }
    batchcfg_diagnostics *diagnostics = batchcfg_diagnostics_new();
    batchcfg_case *values = batchcfg_case_new();
    batchcfg_site *site = NULL;

    batchcfg_status status =
        diagnostics && values ? describe(values, argv[1], argv[2]) : BATCHCFG_NO_MEMORY;
    if (status == BATCHCFG_OK)
        status = batchcfg_site_load(NULL, diagnostics, &site); /* the built-in catalogue */
    if (status == BATCHCFG_OK)
        status = print_script(site, values, diagnostics);

    report(diagnostics);
    if (status != BATCHCFG_OK)
        fprintf(stderr, "case_setup: %s\n", batchcfg_status_text(status));
    batchcfg_site_free(site);
    batchcfg_case_free(values);
    batchcfg_diagnostics_free(diagnostics);
    return status == BATCHCFG_OK ? 0 : 1;
}
