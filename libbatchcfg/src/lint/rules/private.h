/* The families of rules, for rules.c and for each other. */
#pragma once

#include "job/uses.h"
#include "lint/linter.h"
#include "lint/rules/rules.h"

/* ---- For one block, as the platform's scheduler reads it ---- */

void check_selectors(struct linter *linter, const struct block *block);
void check_references(struct linter *linter, const struct block *block);
void check_options(struct linter *linter, const struct block *block);
void check_release_traps(struct linter *linter, const struct block *block);

/* ---- For a machine with all its blocks ---- */

void check_settings(struct linter *linter);
void check_dependencies(struct linter *linter);
void check_jobid_pattern(struct linter *linter);
void check_mail(struct linter *linter);
void check_queue_limits(struct linter *linter);
void check_queue_choice(struct linter *linter);
void check_node_counts(struct linter *linter);
void check_combinations(struct linter *linter);
void check_templates(struct linter *linter, const struct platform *platform);

/* ---- For what a machines file says of one machine ---- */

void check_machine_fields(struct linter *linter);
void check_machine_selectors(struct linter *linter);
void check_machine_references(struct linter *linter);
void check_launchers(struct linter *linter);
void check_launch_lines(struct linter *linter); /* as the last part of that */

/* ---- For the site, once every platform has been checked ---- */

void check_dead_blocks(struct linter *linter);
void check_structure(struct linter *linter);
void check_overlay_use(struct linter *linter);

/* ---- Checks that one family borrows from another ---- */

/* Holds a tally against the node that a case's variables describe. With `fills_node`, as many tasks
 * as a node takes are meant where no number is given. */
void check_capacity(struct linter *linter, const struct tally *tally, struct variables *variables,
                    bool fills_node);

/* `nodes` is the number that the job's queue fixes, or 0. */
void check_gpu_total(struct linter *linter, const struct tally *tally, long nodes);

/* Reports arithmetic that nothing works out, and says whether it found some. A text that
 * `goes_through_shell` may use the shell's own arithmetic. `scheduler` may be NULL. */
bool check_arithmetic(struct linter *linter, const struct scheduler *scheduler, const char *text,
                      const struct place *at, bool goes_through_shell);

/* Holds one option of a launcher against the launcher's table. */
void check_option(struct linter *linter, const struct scheduler *scheduler,
                  const struct option *option, const struct place *at);

/* Whether an older release leaves out a submit argument, because it takes its text for a name. */
bool lint_drops_argument(const struct linter *linter, const struct line *line);

/* Checks which of the cases in a space each selector of the platform's blocks reaches. */
void check_reach(struct linter *linter, const struct space *space);

/* Checks that there is a generic block for the type that a machine is given at `at`. */
void check_type_exists(struct linter *linter, const struct place *at, const char *attribute,
                       const char *type, const char *machine, batchcfg_severity severity);
