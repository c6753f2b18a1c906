#include "lint/reach.h"

#include "analysis/classes.h"
#include "base/samples.h"
#include "resolve/reach.h"

/* It is a warning if a real value falls in the trap or, for branches, if the values are not known.
 */
static void check_anchoring(struct linter *linter, const struct axis *axis,
                            const struct selector *selector)
{
    struct arena *arena = linter->arena;
    if (selector->whole == selector->pattern || selector->pattern->error || axis->logical ||
        text_equal(axis->variable, "GPU_ENABLED"))
        return;
    struct trap trap = trap_anchoring_among(arena, selector, &axis->real_values);
    batchcfg_severity severity = trap.rule || (axis->open && !selector->negated) ? WARNING : NOTE;
    if (!trap.rule) {
        string_list longer = pattern_samples(arena, selector->pattern->text).texts;
        FOR_EACH (const char *, sample, longer)
            *sample = text_concat(arena, text_replace(arena, *sample, WILDCARD, ""), "-x");
        trap = trap_anchoring_among(arena, selector, &longer);
    }
    if (trap.rule && lint_once(linter, selector->at,
                               text_concat(arena, selector->name,
                                           severity == NOTE ? " may be loose" : " is loose")))
        lint_add(linter, severity, selector->at, selector->name, trap);
}

static struct domain domain_of_axis(struct linter *linter, const struct axis *axis)
{
    struct domain domain = {.site = linter->site,
                            .real_names = &linter->real_names,
                            .machine = linter->platform->machine->name,
                            .variable = axis->variable,
                            .logical = axis->logical,
                            .open = axis->open};
    FOR_EACH (const struct point, point, axis->points)
        if (point->value)
            LIST_PUSH(linter->scratch, domain.values, point->value);
    return domain;
}

/* The points of an open axis stand for all values, so a selector that accepts none is dead too. */
static struct trap dead_on_open_axis(struct arena *arena, const struct selector *selector)
{
    struct trap trap = {
        .rule = RULE_DEAD_BLOCK,
        .message = text_format(arena, "no case matches %s=\"%s\"", selector->name, selector->text)};
    if (selector->variable == VAR(COMPSET)) {
        trap.message = text_concat(
            arena, trap.message,
            ": a pattern is compared with the compset's whole long name, and never with an alias");
        trap.help = "to look for a word in it, write \".*WORD.*\"";
    }
    return trap;
}

/* ".*%MMF" wants a long name that ends so, where real ones only hold it. */
static void check_compset_ending(struct linter *linter, const struct axis *axis,
                                 const struct selector *selector)
{
    if (selector->negated || selector->pattern->error || text_ends(selector->text, ".*"))
        return;
    struct selector open_ended = *selector;
    open_ended.pattern = pattern_compile(linter->scratch, selector->text, PATTERN_PREFIX);
    const char *missed = NULL;
    FOR_EACH (const char *, name, axis->real_values) {
        if (is_long_name(*name) && axis_accepts(linter->scratch, axis, selector, *name))
            return;
        if (!missed && is_long_name(*name) &&
            axis_accepts(linter->scratch, axis, &open_ended, *name))
            missed = *name;
    }
    /* CIME appends stub components, so a long name can end in one that its alias lacks. */
    if (missed && !strstr(selector->text, "_S"))
        lint_report(linter, WARNING, selector->at, selector->name, RULE_UNANCHORED_PATTERN,
                    "end it with .*", "%s=\"%s\" must match to the end, so it misses %s",
                    selector->name, selector->text, missed);
}

static void check_selector_reach(struct linter *linter, const struct axis *axis,
                                 const struct selector *selector)
{
    struct arena *arena = linter->arena;
    const char *key = place_key(arena, selector->at, "");
    check_anchoring(linter, axis, selector);
    if (!axis->complete) {
        map_add(arena, &linter->uncertain, key);
        return;
    }
    struct domain domain = domain_of_axis(linter, axis);
    struct reach reach = selector_reach(arena, selector, &domain);
    size_t accepted = reach.accepted;
    if (accepted > 0 && text_equal(axis->variable, "COMPSET"))
        check_compset_ending(linter, axis, selector);
    else if (accepted > 0 && typed_attribute(enclosing_place(selector->at), "MACH"))
        lint_add(linter, WARNING, selector->at, selector->name, reach.fault);
    if (accepted == 0) {
        struct dead_selector dead = {selector->name,
                                     axis->open ? dead_on_open_axis(arena, selector) : reach.fault};
        map_put(arena, &linter->dead, key, arena_copy(arena, &dead, sizeof dead));
    } else if (selector->negated && accepted == axis->points.count &&
               text_equal(axis->variable, "COMPSET") && !selector->pattern->dialect) {
        lint_report(linter, WARNING, selector->at, selector->name, RULE_UNANCHORED_PATTERN,
                    "to rule out a word in it, write \"!.*WORD.*\"",
                    "%s=\"%s\" rules out nothing: a pattern is compared with the start of the "
                    "compset's long name",
                    selector->name, selector->text);
    }
}

void check_reach(struct linter *linter, const struct space *space)
{
    FOR_EACH (const struct group *, group, linter->platform->batch->groups) {
        if (!lint_covers(linter, (*group)->scope.at))
            continue;
        /* A generic block may be waiting for a machine that is not here. */
        if (space->truncated ||
            (!(*group)->block->machine &&
             (linter->unused || linter->is_partial || !linter->site->has_machines_file)))
            map_add(linter->arena, &linter->uncertain,
                    place_key(linter->arena, (*group)->scope.at, ""));
        FOR_EACH (const struct selector, selector, (*group)->scope.selectors)
            if (space_axis_of(space, selector))
                check_selector_reach(linter, space_axis_of(space, selector), selector);
    }
}

static void check_dead_group(struct linter *linter, const struct group *group)
{
    const struct place *at = group->scope.at;
    const char *key = place_key(linter->arena, at, "");
    if (group->scope.selectors.count == 0 || map_get(&linter->matched, key) ||
        map_get(&linter->uncertain, key))
        return;
    const struct dead_selector *dead = map_get(&linter->dead, key);
    if (dead)
        lint_add(linter, WARNING, at, dead->name, dead->why);
    else if (typed_attribute(at, "queue") && site_has(linter->site, SELECTORS_MISS_THE_QUEUE))
        lint_report(linter, WARNING, at, "queue", RULE_RELEASE_TRAP, NULL,
                    "no case gets these directives: %s shows a selector the default queue, "
                    "and never the job's own",
                    release_name(linter->site->release.id));
    else
        lint_report(linter, WARNING, at, NULL, RULE_DEAD_BLOCK, NULL,
                    "no case matches all of these selectors");
}

void check_dead_blocks(struct linter *linter)
{
    FOR_EACH (const struct block *, block, linter->site->blocks)
        FOR_EACH (const struct group *, group, (*block)->groups)
            if (!words_hold("none template", (*block)->type))
                check_dead_group(linter, *group);
    /* An overlay without a MACH may be waiting for a machine that is not here. */
    FOR_EACH (const struct block *, overlay, linter->site->overlays) {
        const char *name = (*overlay)->machine;
        const struct machine *machine = name ? map_get(&linter->site->machines, name) : NULL;
        if (machine && batch_has_block(machine->batch, *overlay) && !batch_is_none(machine->batch))
            FOR_EACH (const struct group *, group, (*overlay)->groups)
                check_dead_group(linter, *group);
    }
}
