#include "checkout.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#define CASE "--machine", "pm-cpu", "--compset", "WCYCL1850", "--project", "e3sm"

enum { MACHINE_FILES = 3, MOST_WORDS = 16 };

/* The smaller files in which user mods are looked for are left out, which favours xmllint. */
static const char *const needed_files[] = {
    "cime_config/machines/config_batch.xml",
    "cime_config/machines/config_machines.xml",
    "cime_config/machines/config_workflow.xml",
    "cime_config/config_files.xml",
    "cime_config/allactive/config_compsets.xml",
    "driver-moab/cime_config/config_component.xml",
    "cime_config/config_grids.xml",
    "cime_config/allactive/config_pesall.xml",
};

static struct subject process_of(const char *const *words)
{
    const char **argv = calloc(MOST_WORDS, sizeof *argv);
    if (!argv)
        err(EXIT_FAILURE, "calloc");
    for (size_t i = 0; words[i]; i++)
        argv[i] = words[i];
    return (struct subject){.run = run_process, .context = argv};
}

static struct subject parsing(const char *srcroot, size_t count)
{
    const char *words[MOST_WORDS] = {"xmllint", "--noout"};
    for (size_t i = 0; i < count; i++) {
        char *path;
        if (asprintf(&path, "%s/%s", srcroot, needed_files[i]) < 0)
            err(EXIT_FAILURE, "%s", srcroot);
        words[2 + i] = path;
    }
    return process_of(words);
}

static struct subject resolving(const char *srcroot, const char *grid)
{
    return process_of((const char *[]){BATCHCFG_COMMAND, "resolve", "--srcroot", srcroot,
                                       "--no-user-config", CASE, grid ? "--res" : NULL, grid,
                                       NULL});
}

void subjects_for_alias(const char *srcroot, struct subject pair[2])
{
    pair[0] = resolving(srcroot, NULL);
    pair[1] = parsing(srcroot, MACHINE_FILES);
}

void subjects_for_grid(const char *srcroot, struct subject pair[2])
{
    pair[0] = resolving(srcroot, "ne30pg2_r05_IcoswISC30E3r5");
    pair[1] = parsing(srcroot, sizeof needed_files / sizeof *needed_files);
}

void subjects_for_suite(const char *srcroot, struct subject pair[2])
{
    pair[0] = process_of((const char *[]){BATCHCFG_COMMAND, "preview", "--srcroot", srcroot,
                                          "--no-user-config", "--machine", "pm-cpu", "--project",
                                          "e3sm", "--suite", "e3sm_developer", NULL});
    pair[1] = resolving(srcroot, "ne30pg2_r05_IcoswISC30E3r5");
}

void subjects_for_probes(const char *srcroot, struct subject pair[2])
{
    pair[0] = resolving(srcroot, NULL);
    pair[1] = process_of((const char *[]){BATCHCFG_COMMAND, "resolve", "--srcroot", srcroot,
                                          "--no-user-config", CASE, "--release", "current", NULL});
}
