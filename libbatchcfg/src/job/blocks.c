#include "job/blocks.h"

#include "base/shell.h"
#include "base/suggest.h"
#include "job/overlay_checks.h"
#include "scheduler/families.h"
#include "site/markup.h"

/* ---- What is lost when a block replaces an earlier one ---- */

enum { MOST_NAMED = 12 };

static void note_options(struct arena *arena, const struct batch *batch, const line_list *lines,
                         struct map *names)
{
    FOR_EACH (const struct line *, line, *lines) {
        string_list families =
            options_families(arena, batch_reader(batch, *line), (*line)->text, false);
        FOR_EACH (const char *, family, families) /* of rivals, the first stands for all */
            map_add(arena, names,
                    option_label(arena, text_slice(arena, *family, strcspn(*family, " "))));
    }
}

/* Adds all that a block gives, in words. */
static void note_contents(struct arena *arena, const struct batch *batch, const struct block *block,
                          struct map *names)
{
    FOR_EACH (const struct group *, group, block->groups)
        note_options(arena, batch, &(*group)->lines, names);
    note_options(arena, batch, &block->arguments, names);
    FOR_EACH (const struct queue *, queue, block->queues)
        map_add(arena, names, text_format(arena, "queue %s", (*queue)->name));
    for (enum setting setting = 0; setting < SUBMIT_ARGS; setting++)
        if (!text_is_blank(block->settings[setting].text))
            map_add(arena, names, text_format(arena, "<%s>", setting_names[setting]));
}

static string_list lost_with(struct arena *arena, const struct batch *batch,
                             const struct block *replaced)
{
    struct map had = {0};
    struct map has = {0};
    note_contents(arena, batch, replaced, &had);
    FOR_EACH (const struct block *, block, batch->stack)
        note_contents(arena, batch, *block, &has);
    string_list lost = {0};
    FOR_EACH (const char *, name, had.keys)
        if (!map_get(&has, *name))
            LIST_PUSH(arena, lost, *name);
    return lost;
}

static bool in_one_file(const struct block *a, const struct block *b)
{
    return enclosing_place(a->at) && enclosing_place(a->at) == enclosing_place(b->at);
}

/* Two blocks in one file are lint's business. */
static void warn_of_block(struct findings *findings, const struct platform *platform,
                          const struct block *block)
{
    struct arena *arena = findings->arena;
    const struct block *replaced = replaced_block(platform, block);
    if (!replaced || in_one_file(replaced, block))
        return;
    string_list lost = lost_with(arena, platform->batch, replaced);
    if (lost.count > MOST_NAMED) {
        lost.items[MOST_NAMED - 1] =
            text_format(arena, "and %zu more", lost.count - MOST_NAMED + 1);
        lost.count = MOST_NAMED;
    }
    if (lost.count > 0)
        add_warning(findings, block->at, RULE_REPLACED_BLOCK,
                    "to change only what this file sets, and keep the rest, give it as `overlays`",
                    "this block replaces all of the one at %s:%u, so %s loses: %s",
                    replaced->at->source->path, replaced->at->line, platform->machine->name,
                    strings_join(arena, &lost, ", "));
}

/* A file that has both of a machine's blocks is complete, and loses nothing that it counted on. */
static void warn_of_losses(struct findings *findings, const struct platform *platform)
{
    const struct block *generic = platform->batch->generic;
    const struct block *own = platform->batch->own;
    if (own)
        warn_of_block(findings, platform, own);
    if (generic && !(own && in_one_file(own, generic)))
        warn_of_block(findings, platform, generic);
}

/* ---- The directives and drops of one call, as an overlay ---- */

static const struct source call_source = {.path = "(this call)", .text = ""};
static const struct place call_place = {.source = &call_source};

static const char *checked(struct arena *arena, struct findings *findings, const char *typed)
{
    const char *text = text_copy(arena, text_trim(arena, typed));
    bool is_one_line = text_is_utf8(text);
    for (const char *at = text; *at; at++)
        is_one_line &= !is_control(*at) || *at == '\t';
    if (!is_one_line || *text != '-' || shell_open_quote(text, true))
        refuse(findings, NULL, RULE_BAD_VALUE,
               "write it as in a script, without the prefix: --reservation=blue",
               "'%.200s' is not an option: it must start with a dash, close its quotes and stay on "
               "one line",
               text);
    return text;
}

static const struct group *group_of(struct arena *arena, struct findings *findings,
                                    const struct block *block, const string_list *texts)
{
    struct group *group = NEW(arena, struct group);
    *group = (struct group){.scope = {.at = &call_place, .element = "directives"}, .block = block};
    FOR_EACH (const char *, text, *texts) {
        struct line line = {.kind = DIRECTIVE,
                            .at = &call_place,
                            .text = checked(arena, findings, *text),
                            .block = block,
                            .is_literal = true,
                            .group = group};
        LIST_PUSH(arena, group->lines, arena_copy(arena, &line, sizeof line));
    }
    return group;
}

/* NULL if there are none. It refuses one that is not an option on one line. */
static const struct block *call_overlay(struct arena *arena, struct findings *findings,
                                        const batchcfg_job_options *options)
{
    string_list directives = strings_from(arena, options->directives);
    string_list drops = strings_from(arena, options->drops);
    if (directives.count + drops.count == 0)
        return NULL;
    struct block *block = NEW(arena, struct block);
    *block = (struct block){.at = &call_place, .is_overlay = true};
    if (directives.count > 0)
        LIST_PUSH(arena, block->groups, group_of(arena, findings, block, &directives));
    FOR_EACH (const char *, option, drops)
        LIST_PUSH(arena, block->drops,
                  (struct drop){.at = &call_place, .option = checked(arena, findings, *option)});
    return block;
}

/* ---- Choosing ---- */

static void explain_blocks(struct findings *findings, const struct platform *platform)
{
    const struct batch *batch = platform->batch;
    FOR_EACH (const struct block *, entry, platform->site->blocks) {
        const struct block *block = *entry;
        bool same_type = text_equal(block->type, batch->type);
        const char *whose = text_or(block->machine, "generic");
        if (block == batch->generic || block == batch->own)
            explain(findings, "case", TAKEN, block->at, "%s block of type %s", whose, block->type);
        else if (block->machine ? text_equal(block->machine, platform->machine->name) : same_type)
            explain(findings, "case", SKIPPED, block->at, "%s block of type %s: %s", whose,
                    block->type,
                    same_type ? "another one replaces it" : "the machine has another type");
    }
    FOR_EACH (const struct block *, overlay, platform->site->overlays)
        explain(findings, "case", batch_has_block(batch, *overlay) ? TAKEN : SKIPPED,
                (*overlay)->at, "overlay for %s", text_or((*overlay)->machine, "any machine"));
}

static void warn_of_unread_blocks(const struct variables *variables, const struct batch *batch)
{
    const struct machine *machine = variables->machine;
    if (machine->unread && !batch->own)
        add_warning(variables->findings, NULL, RULE_HIDDEN_FILE,
                    "put its block in ~/.cime/config_batch.xml, or add `no_user_config`",
                    "%s is not read: when ~/.cime/config_batch.xml exists, CIME reads no batch "
                    "file from a machine's folder",
                    machine->unread);
    const struct block *last = machine->blocks.count ? LIST_LAST(machine->blocks) : NULL;
    if (last && last != batch->own && !variable_is_set_by_case(variables, VAR(BATCH_SYSTEM)) &&
        !batch_is_none(batch))
        add_warning(variables->findings, last->at, RULE_ORPHANED_BLOCK, NULL,
                    "this block is not used: its type is %s, and %s has %s", last->type,
                    machine->name, batch->type);
}

static const struct batch *batch_of_case(struct variables *variables)
{
    const struct machine *machine = variables->machine;
    const char *type = variable_is_set_by_case(variables, VAR(BATCH_SYSTEM))
                           ? variable_get(variables, VAR(BATCH_SYSTEM))
                           : machine_batch_type(machine);
    if (!type)
        refuse(
            variables->findings, machine->at, RULE_MISSING_VARIABLE,
            how_to_set(variables->arena, VAR(BATCH_SYSTEM)),
            "the scheduler of %s is not known: it has no BATCH_SYSTEM, and no <batch_system> block",
            machine->name);
    const struct block *overlay =
        call_overlay(variables->arena, variables->findings, variables->options);
    if (!overlay && text_equal(type, machine->batch->type))
        return machine->batch;
    block_list stack = stack_of_machine(variables->arena, variables->site, machine, type);
    FOR_EACH (const struct block *, block, stack)
        findings_refuse_faults(variables->findings, &(*block)->faults);
    if (overlay)
        LIST_PUSH(variables->arena, stack, overlay);
    return batch_merge(variables->arena, type, stack);
}

struct platform choose_blocks(struct variables *variables)
{
    struct findings *findings = variables->findings;
    const struct machine *machine = variables->machine;
    const struct batch *batch = batch_of_case(variables);
    struct platform platform = {variables->site, machine, batch};
    if (!batch->generic && !batch_is_none(batch))
        refuse(findings, batch->own ? batch->own->at : machine->at, RULE_MISSING_GENERIC_BLOCK,
               suggestion(variables->arena, batch->type, &variables->site->generic.keys),
               "%s needs a generic <batch_system type=\"%s\">, without MACH, and there is none",
               machine->name, batch->type);
    warn_of_unread_blocks(variables, batch);
    check_overlays(findings, &platform);
    warn_of_losses(findings, &platform);
    if (findings->steps)
        explain_blocks(findings, &platform);
    return platform;
}
