/* The families of rules, for rules.c and for each other. */
#pragma once

#include "job/uses.h"
#include "lint/linter.h"
#include "lint/rules/rules.h"

/* ---- Capacity ---- */

/* Rules for how many CPUs and GPUs the options of a job or a launcher ask for. */

/* Holds a tally against the node that a case's variables describe. With `fills_node`, as many tasks
 * as a node takes are meant where no number is given. */
void check_capacity(struct linter *linter, const struct tally *tally, struct variables *variables,
                    bool fills_node);

/* `nodes` is the number that the job's queue fixes, or 0. */
void check_gpu_total(struct linter *linter, const struct tally *tally, long nodes);

/* ---- Characters ---- */

/* The rule for invisible and typographic characters, which come with text that is pasted. It reads
 * the bytes of a file, since such a character often keeps the file from being parsed. */

/* ---- Combinations ---- */

/* Rules about the options that one case gets together. */

/* One pass over a machine's distinct cases, for the rules that look at all the lines of a case. */

/* A kind of request that some cases have, and one that should have it lacks. */
struct gap {
    const struct line *given; /* the line that asks for it in another case, or NULL */
    bool given_twice;         /* by two blocks */
    bool lacking;
    size_t cell; /* that lacks it */
};

enum case_kind { PLAIN_CASE, GPU_CASE, CONTRIVED_CASE };

struct sweep {
    struct linter *linter;
    const struct space *space;
    struct arena *scratch;
    size_t cell;
    enum case_kind kind;         /* of this cell */
    struct map uses;             /* family -> use: the last of each in this cell */
    struct variables *variables; /* of its case */
    struct tally tally;
    const struct line *asks_size;
    const struct line *asks_gpus;
    struct gap size_gap;
    struct gap gpu_gap;
};

/* Whether every machine of its kind gets the line, as they do a template's. */
bool is_generic(const struct line *line);

/* The cell in words, as far as it matters to two lines; without lines, all of it. */
const char *example(const struct sweep *sweep, size_t cell, const struct line *a,
                    const struct line *b);

/* Rules for an option that one case gets twice. */

/* The rule for cases that are left without a request for nodes or GPUs. */

/* The rule for a queue or a walltime that nothing passes to the scheduler. */

void check_combinations(struct linter *linter);

/* ---- Dependencies ---- */

/* Rules for depend_string and its companions. */

void check_dependencies(struct linter *linter);

/* Rules for jobid_pattern. */

void check_jobid_pattern(struct linter *linter);

/* ---- Launchers ---- */

/* Rules for which <mpirun> a case gets. */

/* Rules for the options on a launcher's line. */

void check_launchers(struct linter *linter);

/* ---- Machine fields ---- */

/* Rules for a machine's plain fields: its node limits and its batch system. */

void check_machine_fields(struct linter *linter);

/* ---- Options ---- */

/* Rules that hold one directive or argument against its scheduler's table. */

/* The rule for arithmetic that nothing works out. */

/* Says whether it found some. A text that `goes_through_shell` may use the shell's own arithmetic.
 * `scheduler` may be NULL. */
bool check_arithmetic(struct linter *linter, const struct scheduler *scheduler, const char *text,
                      const struct place *at, bool goes_through_shell);

void check_options(struct linter *linter, const struct block *block);

/* One option of a launcher. */
void check_option(struct linter *linter, const struct scheduler *scheduler,
                  const struct option *option, const struct place *at);

/* ---- Queues ---- */

/* The rule for numbers of nodes in jobmin and jobmax, which count tasks. */

/* Rules for what is written on the queues. */

void check_queue_limits(struct linter *linter);

/* Rules about which queue a job gets, over all sizes and walltimes. */

void check_queue_choice(struct linter *linter);

void check_node_counts(struct linter *linter);

/* ---- References ---- */

/* Rules for placeholders, variables and snippets, and for the form of a submit argument. */

void check_references(struct linter *linter, const struct block *block);

/* In the launchers and the environment of the platform's machine. */
void check_machine_references(struct linter *linter);

/* The rule for what an older release of CIME reads in another way than the files suggest. */

void check_release_traps(struct linter *linter, const struct block *block);

/* ---- Selectors ---- */

/* Rules for how a selector is written. */

void check_selectors(struct linter *linter, const struct block *block);

/* Rules for what a selector reaches, among a machine's cases. */

void check_reach(struct linter *linter, const struct space *space);

/* Call it once every platform has been checked. */
void check_dead_blocks(struct linter *linter);

/* Rules for the selectors of a machines file: on launchers, the environment and plain fields. */

void check_machine_selectors(struct linter *linter);

/* ---- Settings ---- */

/* Rules for the prefix, the submit command and the walltime's format. */

void check_settings(struct linter *linter);

/* Rules for the mail settings. */

void check_mail(struct linter *linter);

/* ---- Structure ---- */

/* Rules for how the blocks relate to each other, and to the machines. */

void check_structure(struct linter *linter);

/* That there is a generic block for the type that a machine is given at `at`. */
void check_type_exists(struct linter *linter, const struct place *at, const char *attribute,
                       const char *type, const char *machine, batchcfg_severity severity);

/* Rules for an overlay, or a <drop> of one, that has no effect. */

void check_overlay_use(struct linter *linter);

/* ---- Templates ---- */

/* Rules for the templates from which a machine's job scripts are made. */

void check_templates(struct linter *linter, const struct platform *platform);
