/* The two blocks that apply to a machine, read as one. */
#pragma once

#include "site/site.h"

/* CIME's names for the five words of batch_mail_type. */
#define MAIL_TYPES "never all begin end fail"

enum { GENERIC, OWN, BLOCKS };

struct batch {
    const char *type;
    const struct block *blocks[BLOCKS]; /* either may be NULL */
    const char *prefix;
    const struct scheduler *scheduler; /* NULL if it has no table */
    LIST(const struct queue *) queues; /* in document order */
};

#define FOR_EACH_BLOCK(block, batch)                                                               \
    for (const struct block *block, *const *slot = (batch)->blocks;                                \
         slot < (batch)->blocks + BLOCKS; slot++)                                                  \
        if ((block = *slot))

struct batch batch_of_blocks(struct arena *arena, const char *type, const struct block *generic,
                             const struct block *own);
struct batch batch_of_machine(struct arena *arena, const struct batchcfg_site *site,
                              const struct machine *machine, const char *type);

/* The last generic block of a type that the machine (which may be NULL) can see, or NULL. */
const struct block *generic_block(const struct batchcfg_site *site, const char *type,
                                  const char *machine);

bool batch_is_none(const struct batch *batch);

/* The element that holds a setting, or NULL. */
const struct xml_node *batch_setting(const struct batch *batch, enum setting setting);

/* Its text, or NULL if it has none. As in CIME, a space is text. */
const char *batch_text(const struct batch *batch, enum setting setting);

/* The queue to fall back on: in the last <queues>, the marked one or the only one. Or NULL. */
const struct queue *batch_default_queue(const struct batch *batch);

string_list batch_queue_names(struct arena *arena, const struct batch *batch);
bool batch_has_arguments_by_queue(const struct batch *batch);

/* A directive's prefix, a space and `text`. */
const char *batch_line(struct arena *arena, const struct batch *batch,
                       const struct xml_node *directive, const char *text);

/* Whether an empty prefix makes a directive a command, after which schedulers read no more. */
bool directive_is_command(const struct xml_node *directive);

/* The scheduler that reads a directive, or NULL: a prefix of its own can make it another kind of
 * line. */
const struct scheduler *batch_reader(const struct batch *batch, const struct xml_node *directive);
