/* Prints the figures of docs/figures.md, from one run.
 *
 *     batchcfg-bench E3SM/cime_config/machines [--no-growth]
 */
#include "checkout.h"
#include "folder.h"
#include "measure.h"

#include <batchcfg/batchcfg.h>
#include <err.h>
#include <libxml/parser.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MACHINE "pm-gpu"
#define COMPILER "gnugpu"
#define COMPSET "2010_SCREAM_ELM%SPBC_CICE%PRES_DOCN%DOM_SROF_SGLC_SWAV"
#define PROJECT "e3sm"

#define PROCESS(...)                                                                               \
    {                                                                                              \
        .run = run_process, .context = (const char *[])                                            \
        {                                                                                          \
            __VA_ARGS__, NULL                                                                      \
        }                                                                                          \
    }
#define RESOLVE(folder) ASK("resolve", folder)
#define ASK(verb, folder)                                                                          \
    PROCESS(BATCHCFG_COMMAND, verb, "--machines-dir", (folder)->path, "--no-user-config",          \
            "--machine", MACHINE, "--compiler", COMPILER, "--compset", COMPSET, "--project",       \
            PROJECT)
#define LINT(folder) PROCESS(BATCHCFG_COMMAND, "lint", (folder)->batch)
#define DIFF(before, after) PROCESS(BATCHCFG_COMMAND, "diff", (before)->batch, (after)->batch)

enum {
    ROUNDS = 201,
    GROWTH_ROUNDS = 3,
    RESOLVES_PER_ROUND = 100, /* so that a round takes about as long as the parse beside it */
    MANY_RESOLVES = 1000000,
};

static void measure_ratio(const char *label, struct subject pair[2], double target)
{
    measure_in_turns(pair, 2, ROUNDS);
    double ours = pair[0].median.seconds;
    double theirs = pair[1].median.seconds;
    printf("%-34s %9.4f %9.4f %7.3f %7.3f%s\n", label, ours * 1e3, theirs * 1e3, ours / theirs,
           target, ours / theirs <= target ? "" : "  missed");
}

static void compare_processes(const struct folder *folder)
{
    struct subject resolving[] = {
        RESOLVE(folder),
        PROCESS("xmllint", "--noout", folder->batch, folder->machines, folder->workflow),
    };
    measure_ratio("resolve / xmllint on three files", resolving, 1.0);

    struct subject launching[] = {ASK("launch", folder), RESOLVE(folder)};
    measure_ratio("launch / resolve", launching, 1.2);

    struct subject linting[] = {
        LINT(folder),
        PROCESS("xmllint", "--noout", folder->batch, folder->machines),
    };
    measure_ratio("lint / xmllint on two files", linting, 1.6);
}

static void compare_in_checkout(const struct folder *folder)
{
    char *srcroot;
    if (asprintf(&srcroot, "%s/../..", folder->path) < 0)
        err(EXIT_FAILURE, "%s", folder->path);
    struct subject pair[2];
    subjects_for_alias(srcroot, pair);
    measure_ratio("an alias / xmllint on three files", pair, 1.25);
    subjects_for_grid(srcroot, pair);
    measure_ratio("a grid / xmllint on eight files", pair, 1.1);
    char *cime;
    if (asprintf(&cime, "%s/cime/CIME/utils.py", srcroot) < 0)
        err(EXIT_FAILURE, "%s", srcroot);
    if (access(cime, R_OK) == 0) {
        subjects_for_probes(srcroot, pair);
        measure_ratio("with probes / a named release", pair, 1.1);
        subjects_for_suite(srcroot, pair);
        measure_ratio("e3sm_developer / a grid", pair, 8);
    }
    free(cime);
    free(srcroot);
}

static void measure_growth(const struct folder *original, int times)
{
    struct folder before = folder_enlarge(original, times, false);
    struct folder after = folder_enlarge(original, times, true);
    struct subject subjects[] = {RESOLVE(&before), LINT(&before), DIFF(&before, &after)};
    measure_in_turns(subjects, 3, GROWTH_ROUNDS);
    printf("%5d %7.2f", times, folder_megabytes(&before));
    for (size_t i = 0; i < 3; i++)
        printf(" %9.1f %7.1f", subjects[i].median.seconds * 1e3, subjects[i].median.peak_mib);
    putchar('\n');
    folder_remove(&before);
    folder_remove(&after);
}

struct question {
    batchcfg_site *site;
    batchcfg_case *values;
};

static void resolve_times(const struct question *question, int count)
{
    for (int i = 0; i < count; i++) {
        batchcfg_plan *plan;
        if (batchcfg_resolve(question->site, question->values, NULL, NULL, &plan) != BATCHCFG_OK)
            errx(EXIT_FAILURE, "the case does not resolve on " MACHINE);
        batchcfg_plan_free(plan);
    }
}

static struct question ask(const struct folder *folder)
{
    struct question question = {.values = batchcfg_case_new()};
    batchcfg_site_options options = BATCHCFG_SITE_OPTIONS_INIT;
    options.machines_dir = folder->path;
    options.no_user_config = true;
    if (batchcfg_site_load(&options, NULL, &question.site) ||
        batchcfg_case_set(question.values, "MACH", MACHINE) ||
        batchcfg_case_set(question.values, "COMPILER", COMPILER) ||
        batchcfg_case_set(question.values, "COMPSET", COMPSET) ||
        batchcfg_case_set(question.values, "PROJECT", PROJECT))
        errx(EXIT_FAILURE, "cannot load %s", folder->path);
    return question;
}

static struct cost time_resolve(const void *question)
{
    double start = cpu_seconds();
    resolve_times(question, RESOLVES_PER_ROUND);
    return (struct cost){.seconds = (cpu_seconds() - start) / RESOLVES_PER_ROUND};
}

static struct cost time_parse(const void *path)
{
    double start = cpu_seconds();
    xmlFreeDoc(xmlReadFile(path, NULL, 0));
    return (struct cost){.seconds = cpu_seconds() - start};
}

static void measure_in_process(const struct folder *folder)
{
    struct question question = ask(folder);
    struct subject pair[] = {{.run = time_resolve, .context = &question},
                             {.run = time_parse, .context = folder->batch}};
    measure_ratio("one resolve / libxml2's parse", pair, 1.0 / 50);

    resident_mib(); /* its own first use takes memory */
    double before = resident_mib();
    resolve_times(&question, MANY_RESOLVES);
    printf("\nresident memory over %d resolves: %.2f MiB before, %.2f after\n", MANY_RESOLVES,
           before, resident_mib());
    batchcfg_case_free(question.values);
    batchcfg_site_free(question.site);
}

static void measure_all_growth(const struct folder *folder)
{
    printf("%5s %7s %9s %7s %9s %7s %9s %7s\n", "times", "MB", "load ms", "MiB", "lint ms", "MiB",
           "diff ms", "MiB");
    for (int times = 1; times <= 100; times *= 10)
        measure_growth(folder, times);
}

int main(int argc, char **argv)
{
    if (argc != 2 && (argc != 3 || strcmp(argv[2], "--no-growth") != 0))
        errx(2, "give E3SM's cime_config/machines folder, and then perhaps --no-growth");
    struct folder folder = folder_at(argv[1]);
    if (argc == 2) /* first, while this process is smaller than those whose peaks it measures */
        measure_all_growth(&folder);

    printf("\n%-34s %9s %9s %7s %7s\n", "CPU time", "ours ms", "other ms", "ratio", "target");
    compare_processes(&folder);
    compare_in_checkout(&folder);
    measure_in_process(&folder);
    return 0;
}
