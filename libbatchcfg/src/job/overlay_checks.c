#include "job/overlay_checks.h"

#include "base/suggest.h"
#include "case/reach.h"
#include "scheduler/families.h"
#include "site/markup.h"
#include "site/site.h"

/* ---- The machine that it is for ---- */

/* Whether a file has an overlay for this machine or, for NULL, one that some machine could get. */
static bool file_serves(const struct batchcfg_site *site, const struct source *file,
                        const char *machine)
{
    FOR_EACH (const struct block *, overlay, site->overlays) {
        const char *name = (*overlay)->machine;
        if ((*overlay)->at->source == file &&
            (machine ? text_equal(name, machine) : !name || map_get(&site->machines, name)))
            return true;
    }
    return false;
}

/* Machines come in pairs such as x-cpu and x-gpu, and one file may have an overlay for each. */
static const char *machine_meant(struct arena *arena, const struct batchcfg_site *site,
                                 const struct block *overlay, const string_list *known)
{
    const char *name = overlay->machine;
    const char *near = slip_of(name, &site->machines.keys);
    if (near && !file_serves(site, overlay->at->source, near))
        return near;
    return text_or(respelling_of(arena, name, &site->machines.keys),
                   respelling_of(arena, name, known));
}

/* One file may serve several checkouts, and a case directory knows no machine but its own. So the
 * name of any model's machine is in order, and another name is not always a mistake. */
struct overlay_fault unknown_overlay_machine(struct arena *arena, const struct batchcfg_site *site,
                                             const struct block *overlay)
{
    const char *name = overlay->machine;
    if (!name || map_get(&site->machines, name))
        return (struct overlay_fault){0};
    struct overlay_fault fault = {
        .at = overlay->at,
        .attribute = "MACH",
        .severity = BATCHCFG_NOTE,
        .trap = {.rule = RULE_UNUSED_OVERLAY,
                 .message = text_format(
                     arena, "this overlay has no effect: there is no machine '%s'", name)}};
    string_list known = known_names_of(arena, "machine");
    if (strings_contain(&known, name))
        return fault;
    const char *meant = machine_meant(arena, site, overlay, &known);
    fault.severity = BATCHCFG_WARNING;
    fault.trap.help =
        meant ? did_you_mean(arena, meant) : suggestion(arena, name, &site->machines.keys);
    if (meant || !(site->is_case || file_serves(site, overlay->at->source, NULL))) {
        fault.severity = BATCHCFG_ERROR;
        fault.trap.rule = RULE_UNKNOWN_MACHINE;
    }
    return fault;
}

void require_overlay_machines(struct findings *findings, const struct batchcfg_site *site)
{
    FOR_EACH (const struct block *, overlay, site->overlays) {
        struct overlay_fault fault = unknown_overlay_machine(findings->arena, site, *overlay);
        if (fault.trap.rule != RULE_UNKNOWN_MACHINE)
            continue;
        struct place place = attribute_place(fault.at, fault.attribute);
        refuse(findings, &place, fault.trap.rule, fault.trap.help, "%s", fault.trap.message);
    }
}

batch_list batches_with(struct arena *arena, const struct batchcfg_site *site,
                        const struct block *overlay)
{
    batch_list batches = {0};
    FOR_EACH (const char *, name, site->machines.keys) {
        const struct machine *machine = map_get(&site->machines, *name);
        if (batch_has_block(machine->batch, overlay))
            LIST_PUSH(arena, batches, machine->batch);
    }
    return batches;
}

/* ---- Drops ---- */

/* What lies under an overlay. */
struct droppable {
    struct arena *arena;
    batch_list batches;
    struct map queues;
    struct map families; /* of the options that are set */
};

static void add_options(struct droppable *under, const struct batch *batch, const line_list *lines)
{
    struct arena *arena = under->arena;
    FOR_EACH (const struct line *, line, *lines) {
        string_list families = options_families(arena, batch->scheduler, (*line)->text, false);
        FOR_EACH (const char *, family, families) { /* dropping -l drops -l:select too */
            map_add(arena, &under->families, *family);
            map_add(arena, &under->families, text_slice(arena, *family, strcspn(*family, ":")));
        }
    }
}

static void add_block(struct droppable *under, const struct batch *batch, const struct block *block)
{
    FOR_EACH (const struct queue *, queue, block->queues)
        map_add(under->arena, &under->queues, (*queue)->name);
    FOR_EACH (const struct group *, group, block->groups)
        add_options(under, batch, &(*group)->lines);
    add_options(under, batch, &block->arguments);
}

static bool sets_option(const struct droppable *under, const char *option)
{
    FOR_EACH (const struct batch *, batch, under->batches) {
        string_list families = options_families(under->arena, (*batch)->scheduler, option, false);
        FOR_EACH (const char *, family, families)
            if (map_get(&under->families, *family))
                return true;
    }
    return false;
}

/* A short option is near every other, and a name that the scheduler knows is no typo. */
static const char *option_meant(const struct droppable *under, const char *option)
{
    const struct scheduler *scheduler = under->batches.items[0]->scheduler;
    if (!scheduler || strlen(option) <= strlen("--xy"))
        return NULL;
    string_list spellings = option_spellings(under->arena, scheduler);
    const char *near = slip_of(option, &spellings);
    return near && sets_option(under, near) && !strings_contain(&spellings, option) ? near : NULL;
}

static struct overlay_fault idle_queue_drop(const struct droppable *under, const struct drop *drop)
{
    const string_list *names = &under->queues.keys;
    return (struct overlay_fault){
        drop->at,
        "queue",
        slip_of(drop->queue, names) ? BATCHCFG_WARNING : BATCHCFG_NOTE,
        {.rule = RULE_UNUSED_OVERLAY,
         .message = text_format(under->arena, "there is no queue '%s' to drop", drop->queue),
         .help = suggestion(under->arena, drop->queue, names)}};
}

static struct overlay_fault idle_option_drop(const struct droppable *under, const struct drop *drop)
{
    const char *meant = option_meant(under, drop->option);
    return (struct overlay_fault){
        drop->at,
        "option",
        meant ? BATCHCFG_WARNING : BATCHCFG_NOTE,
        {.rule = RULE_UNUSED_OVERLAY,
         .message = text_format(under->arena,
                                "no directive or argument sets %s, so there is nothing to drop",
                                drop->option),
         .help = meant
                     ? did_you_mean(under->arena, meant)
                     : "an option cannot be dropped if it comes from a $SHELL{} snippet or from a "
                       "variable's value"}};
}

overlay_fault_list idle_drops(struct arena *arena, const struct block *overlay, batch_list batches,
                              line_list arguments)
{
    overlay_fault_list faults = {0};
    if (overlay->drops.count == 0)
        return faults;
    struct droppable under = {.arena = arena, .batches = batches};
    add_options(&under, batches.items[0], &arguments);
    FOR_EACH (const struct batch *, batch, batches)
        for (size_t i = 0; (*batch)->stack.items[i] != overlay; i++)
            add_block(&under, *batch, (*batch)->stack.items[i]);
    FOR_EACH (const struct drop, drop, overlay->drops) {
        if (drop->queue && !map_get(&under.queues, drop->queue))
            LIST_PUSH(arena, faults, idle_queue_drop(&under, drop));
        if (drop->option && !sets_option(&under, drop->option))
            LIST_PUSH(arena, faults, idle_option_drop(&under, drop));
    }
    return faults;
}

/* ---- Selectors ---- */

/* An overlay without a MACH may be for another checkout too, so well-known names count as well. */
static struct domain domain_under(struct arena *arena, const struct batchcfg_site *site,
                                  const struct block *overlay, const char *variable)
{
    struct domain domain = {.site = site,
                            .real_names = NEW(arena, struct map),
                            .machine = overlay->machine,
                            .variable = variable,
                            .open = site->is_case && !overlay->machine};
    struct map values = {0};
    FOR_EACH (const char *, name, site->machines.keys) {
        struct platform platform = platform_of_machine(site, map_get(&site->machines, *name));
        if (!batch_has_block(platform.batch, overlay) || batch_is_none(platform.batch))
            continue;
        string_list listed = listed_values(arena, &platform, 1, variable);
        domain.open |= listed.count == 0;
        FOR_EACH (const char *, value, listed)
            map_add(arena, &values, *value);
    }
    domain.open |= values.keys.count == 0;
    string_list known = overlay->machine ? (string_list){0} : known_names_of(arena, variable);
    FOR_EACH (const char *, value, known)
        map_add(arena, &values, *value);
    domain.values = values.keys;
    return domain;
}

overlay_fault_list dead_selectors(struct arena *arena, const struct batchcfg_site *site,
                                  const struct block *overlay)
{
    overlay_fault_list faults = {0};
    struct map domains = {0};
    FOR_EACH (const struct group *, group, overlay->groups)
        FOR_EACH (const struct selector, selector, (*group)->scope.selectors) {
            const char *variable = selector_variable(selector);
            if (!variable_is_listed(variable) || selector->pattern->error)
                continue;
            struct domain *domain = map_ensure(arena, &domains, variable, sizeof *domain);
            if (!domain->variable)
                *domain = domain_under(arena, site, overlay, variable);
            struct overlay_fault fault = {selector->at, selector->name, BATCHCFG_WARNING,
                                          selector_reach(arena, selector, domain).fault};
            if (fault.trap.rule)
                LIST_PUSH(arena, faults, fault);
        }
    return faults;
}

/* ---- What a job warns of ---- */

static void warn_of_fault(struct findings *findings, const struct overlay_fault *fault)
{
    if (fault->at->line == 0) { /* it was given for one call */
        trap_warn(findings, NULL, fault->trap);
        return;
    }
    struct place place = attribute_place(fault->at, fault->attribute);
    trap_warn(findings, &place, fault->trap);
}

void warn_of_overlay_faults(struct findings *findings, overlay_fault_list faults)
{
    FOR_EACH (const struct overlay_fault, fault, faults)
        warn_of_fault(findings, fault);
}

/* One file may serve several machines, but it was named for the sake of this one. */
static void warn_of_unused_overlays(struct findings *findings, const struct platform *platform)
{
    struct map used = {0};
    FOR_EACH (const struct block *, block, platform->batch->stack)
        if ((*block)->is_overlay)
            map_add(findings->arena, &used, (*block)->at->source->path);
    FOR_EACH (const struct block *, overlay, platform->site->overlays) {
        struct overlay_fault fault =
            unknown_overlay_machine(findings->arena, platform->site, *overlay);
        bool is_idle_file = map_add(findings->arena, &used, (*overlay)->at->source->path);
        if (fault.trap.rule && fault.severity != BATCHCFG_NOTE)
            warn_of_fault(findings, &fault);
        else if (is_idle_file)
            add_warning(findings, (*overlay)->at, RULE_UNUSED_OVERLAY,
                        "change its MACH or type attribute, or leave them out of an <overlay>",
                        "this overlay has no effect: it is not for %s, whose type is %s",
                        platform->machine->name, platform->batch->type);
    }
}

/* A site may have added options of its own, so a name that is near no known one passes. */
static void check_name(struct findings *findings, const struct scheduler *scheduler,
                       const struct option *option)
{
    string_list spellings = option_spellings(findings->arena, scheduler);
    const char *meant = slip_of(option->typed, &spellings);
    if (option->fault == OPTION_AMBIGUOUS)
        add_warning(findings, NULL, RULE_UNKNOWN_OPTION, "write it out",
                    "%s is short for more than one option of %s", option->typed,
                    scheduler->command);
    else if (meant)
        add_warning(findings, NULL, RULE_UNKNOWN_OPTION, did_you_mean(findings->arena, meant),
                    "%s has no option %s", scheduler->command, option->typed);
}

/* The names in a file are left to lint, which reads the comments that declare a site's options. */
static void check_directive(struct findings *findings, const struct batch *batch,
                            const struct line *directive)
{
    const struct scheduler *scheduler = batch_reader(batch, directive);
    if (!scheduler || directive_is_command(directive))
        return;
    const struct place *at = directive->is_literal ? NULL : directive->at;
    option_list options = options_parse(findings->arena, scheduler, directive->text);
    FOR_EACH (const struct option, option, options)
        if (option->fault != OPTION_UNKNOWN && option->fault != OPTION_AMBIGUOUS)
            trap_warn(findings, at, trap_option(findings->arena, option));
        else if (directive->is_literal)
            check_name(findings, scheduler, option);
}

static void check_directives(struct findings *findings, const struct batch *batch)
{
    FOR_EACH (const struct group *, group, batch->groups)
        if ((*group)->block->is_overlay)
            FOR_EACH (const struct line *, directive, (*group)->lines)
                check_directive(findings, batch, *directive);
}

void check_overlays(struct findings *findings, const struct platform *platform)
{
    if (findings->errors_only)
        return;
    warn_of_unused_overlays(findings, platform);
    FOR_EACH (const struct block *, overlay, platform->site->overlays)
        if (batch_has_block(platform->batch, *overlay))
            warn_of_overlay_faults(findings,
                                   dead_selectors(findings->arena, platform->site, *overlay));
    check_directives(findings, platform->batch);
}
