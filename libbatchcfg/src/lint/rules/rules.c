/* Walks a site, and gives each block, platform and machine to the families that check it. */
#include "lint/rules/private.h"

/* These look at one block, once for each scheduler that reads it. */
static void (*const block_families[])(struct linter *linter, const struct block *block) = {
    check_selectors,
    check_references,
    check_options,
    check_release_traps,
};

/* These look at a machine with all its blocks. */
static void (*const platform_families[])(struct linter *linter) = {
    check_settings,     check_dependencies, check_jobid_pattern, check_mail,
    check_queue_limits, check_queue_choice, check_node_counts,   check_combinations,
};

/* These look at what a machines file says of one machine. */
static void (*const machine_families[])(struct linter *linter) = {
    check_machine_fields,
    check_machine_selectors,
    check_machine_references,
    check_launchers,
};

static void check_block(struct linter *linter, const struct block *block)
{
    const struct scheduler *scheduler = linter->platform->batch->scheduler;
    if (lint_covers(linter, block->at) &&
        lint_once(linter, block->at, scheduler ? scheduler->name : "no table"))
        for (size_t i = 0; i < COUNT_OF(block_families); i++)
            block_families[i](linter, block);
}

/* Beside a block that is at fault, and so empty, the others can only be checked one by one. */
static void check_platform(struct linter *linter, struct platform platform, bool unused)
{
    const struct batch *batch = platform.batch;
    bool covered = false;
    bool whole = true;
    FOR_EACH (const struct block *, block, batch->stack) {
        covered |= lint_covers(linter, (*block)->at);
        whole &= (*block)->faults.list.count == 0;
    }
    FOR_EACH (const struct block *, block, batch->stack) {
        if (whole || (*block)->machine)
            lint_once(linter, (*block)->at, "used");
        FOR_EACH (const struct group *, group, (*block)->groups)
            if (!whole || (linter->only && !(*block)->machine)) /* it may serve another machine */
                lint_mark_uncertain(linter, (*group)->scope.at);
    }
    if (!covered || words_hold("none template", batch->type))
        return;
    linter->platform = &platform;
    linter->unused = unused;
    FOR_EACH (const struct block *, block, batch->stack)
        check_block(linter, *block);
    for (size_t i = 0; whole && i < COUNT_OF(platform_families); i++)
        platform_families[i](linter);
    linter->platform = NULL;
    linter->unused = false;
}

static void check_machine(struct linter *linter, struct platform platform)
{
    if (!lint_covers(linter, platform.machine->at))
        return;
    linter->platform = &platform;
    linter->in_machines_file = true;
    for (size_t i = 0; i < COUNT_OF(machine_families); i++)
        machine_families[i](linter);
    linter->platform = NULL;
    linter->in_machines_file = false;
}

static void check_documents(struct linter *linter)
{
    document_list documents = lint_documents(linter);
    FOR_EACH (const struct document *, document, documents)
        FOR_EACH (const struct source *, source, (*document)->sources)
            if (lint_covers(linter, (*document)->at))
                check_characters(linter, *source, *document);
}

static void check_unused(struct linter *linter, const block_list *blocks)
{
    FOR_EACH (const struct block *, block, *blocks)
        if (!map_get(&linter->done, place_key(linter->arena, (*block)->at, "used")) &&
            (!linter->only || text_equal((*block)->machine, linter->only)))
            check_platform(linter, platform_of_block(linter->arena, linter->site, *block), true);
}

/* Machines come first, so that a fault which a case meets is reported as an error. */
void check_site(struct linter *linter)
{
    const struct batchcfg_site *site = linter->site;
    check_documents(linter);
    FOR_EACH (const char *, name, site->machines.keys) {
        const struct machine *machine = map_get(&site->machines, *name);
        if (linter->only && !text_equal(*name, linter->only))
            continue;
        struct platform platform = platform_of_machine(site, machine);
        if (machine->at || !site->has_machines_file || linter->is_partial)
            check_platform(linter, platform, false);
        check_machine(linter, platform);
        check_templates(linter, &platform);
    }
    check_unused(linter, &site->blocks);
    check_unused(linter, &site->overlays);
    check_dead_blocks(linter);
    check_structure(linter);
    check_overlay_use(linter);
}
