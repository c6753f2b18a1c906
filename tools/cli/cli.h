/* The batchcfg command. It uses the library's public API, and nothing else of it. */
#pragma once

#include <batchcfg/batchcfg.h>

enum exit_status {
    EXIT_DONE = 0,
    EXIT_FINDINGS = 1, /* errors, warnings from lint, differences, or a case without an answer */
    EXIT_CANNOT_RUN = 2,
};
enum { EXIT_STATUS_COUNT = 3 };

enum format { FORMAT_TEXT, FORMAT_JSON, FORMAT_GITHUB, FORMAT_MARKDOWN };

/* The groups of flags that a command can take. */
enum flag_group {
    FOR_TREE = 1 << 0,    /* --srcroot and --machines-dir */
    FOR_SOURCE = 1 << 1,  /* the other files that a site is read from */
    FOR_MACHINE = 1 << 2, /* --machine, to narrow the output */
    FOR_CASE = 1 << 3,    /* what describes a case and its job */
    FOR_TEMPLATE = 1 << 4,
    FOR_OUTPUT = 1 << 5,
    FOR_SUBMIT = 1 << 6,
    FOR_LINT = 1 << 7,
    FOR_ALL = 1 << 8,
    FOR_DIFF = 1 << 9,
    FOR_OVERLAY = 1 << 10,
    FOR_INIT = 1 << 11,
    FOR_VERIFY = 1 << 12,
    FOR_EXPLAIN = 1 << 15,
    FOR_SLURM = FOR_INIT | FOR_VERIFY,
    FOR_A_JOB = FOR_OVERLAY | FOR_TREE | FOR_SOURCE | FOR_CASE,
};

/* Words of the command line. `items` ends with NULL. */
struct words {
    const char **items;
    size_t count;
};

void collect(struct words *words, const char *word);

/* The command line, read. */
struct invocation {
    const struct command *command;
    enum format format;
    struct words operands;
    struct words configs;
    struct words overlays;
    struct words directives;
    struct words drops;
    struct words mail_types;
    struct words batch_args;
    struct words include_jobs;
    struct words skip_jobs;
    struct words skip_queues;
    struct words queues;
    struct words disable;
    struct words variables;
    struct words mod_dirs;
    struct words program; /* what follows "--", for a command that takes a case */
    const char *machine;
    const char *suite;
    const char *test;
    const char *output;
    const char *revision;
    batchcfg_file template_file;
    batchcfg_site_options site;
    batchcfg_job_options job;
    batchcfg_submit_options submit;
    batchcfg_lint_options lint;
    batchcfg_init_options init;
    batchcfg_verify_options verify;
    batchcfg_case *values;
    char **set_names; /* of the values that came from --set */
    size_t set_count;
    batchcfg_diagnostics *diagnostics;
    bool catalogue;
    bool help;
};

struct command {
    const char *name;
    const char *operands; /* for the usage line */
    const char *summary;
    const char *description;
    const char *statuses[EXIT_STATUS_COUNT]; /* what each means, if not the usual */
    const char *examples;
    unsigned flags;
    size_t min_operands;
    size_t max_operands;
    const char *extra_format; /* beside text and json, or NULL */
    enum exit_status (*run)(struct invocation *invocation);
};

extern const struct command preview_command, validate_command, lint_command, resolve_command,
    explain_command, launch_command, script_command, submit_command, list_command, diff_command,
    report_command, init_command, verify_command;

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

/* Prints "batchcfg: error: ..." and returns EXIT_CANNOT_RUN. */
enum exit_status print_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Exits if `memory` is NULL. */
void *need(void *memory);

/* The exit status that goes with the library's. It prints a failure that has no diagnostic. */
enum exit_status exit_status_of(const struct invocation *invocation, batchcfg_status status);

/* Prints the diagnostics to stderr, and returns that status. */
enum exit_status conclude(const struct invocation *invocation, batchcfg_status status);

/* The same, where the diagnostics are the result, and go to stdout in the format asked for. */
enum exit_status conclude_with_findings(const struct invocation *invocation,
                                        batchcfg_status status);

/* Loads the site that the flags name, or else the one around the current folder. */
batchcfg_status load_site(const struct invocation *invocation, batchcfg_site **site);

/* NULL if there are no words. The caller frees it. */
char *joined(const struct words *words, const char *separator);

/* The words as files on disk. The caller frees the array. */
batchcfg_file *files_of(const struct words *words);
