/* Pairs the machines of two sites, and compares those whose inputs differ. */
#include "review/diff.h"

#include "review/compare.h"
#include "review/model_files.h"
#include "review/survey.h"
#include "review/templates.h"
#include "site/acceptance.h"
#include "site/markup.h"

struct differ {
    struct arena *arena;
    struct arena *scratch;
    bool same_workflow;
    bool same_rules;  /* and the same values for every machine */
    const char *only; /* the one machine to compare, or NULL */
    struct changes changes;
    string_list machines; /* that are compared */
};

static bool same_workflows(const struct batchcfg_site *before, const struct batchcfg_site *after)
{
    bool same = before->workflows.keys.count == after->workflows.keys.count;
    FOR_EACH (const char *, id, before->workflows.keys) {
        const struct workflow *old = map_get(&before->workflows, *id);
        const struct workflow *current = map_get(&after->workflows, *id);
        same = same && current && elements_are_alike(old->at, current->at);
    }
    return same;
}

/* Compares the values that are for every machine, such as the default program. */
static bool same_values(struct arena *arena, const struct batchcfg_site *before,
                        const struct batchcfg_site *after)
{
    variable_list named = table_variables(arena, &before->values);
    bool same = named.count == table_variables(arena, &after->values).count;
    FOR_EACH (const struct variable *, variable, named) {
        const struct entry *old = table_get(&before->values, *variable);
        const struct entry *current = table_get(&after->values, *variable);
        same = same && current && text_equal(old->text, current->text);
    }
    return same;
}

static bool same_traits(const struct batchcfg_site *before, const struct batchcfg_site *after)
{
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++)
        if (site_has(before, trait) != site_has(after, trait))
            return false;
    return true;
}

/* Two files are often compared on top of one checkout. */
static bool are_two_checkouts(const struct batchcfg_site *before, const struct batchcfg_site *after)
{
    return before->checkout && after->checkout &&
           (before->options.reader != after->options.reader ||
            before->options.context != after->options.context ||
            !text_equal(checkout_root(before->checkout), checkout_root(after->checkout)));
}

/* Most machines are untouched by most changes, and need no enumeration to say so. */
static bool same_inputs(const struct platform *before, const struct platform *after)
{
    const block_list *old = &before->batch->stack;
    const block_list *current = &after->batch->stack;
    bool same =
        old->count == current->count && elements_are_alike(before->machine->at, after->machine->at);
    for (size_t i = 0; same && i < old->count; i++)
        same = elements_are_alike(old->items[i]->at, current->items[i]->at);
    return same;
}

/* A machine whose blocks are at fault stops the comparison only if they have changed. */
static void require_sound(struct findings *findings, struct platform before, struct platform after)
{
    bool has_faulty_block = false;
    FOR_EACH (const struct block *, block, after.batch->stack)
        has_faulty_block |= (*block)->faults.list.count > 0;
    if (has_faulty_block && same_inputs(&before, &after))
        return;
    findings_refuse_faults(findings, &after.machine->faults);
    findings_refuse_faults(findings, &before.machine->faults);
}

static struct findings objections_to(struct differ *differ, const struct batchcfg_site *site)
{
    struct findings objections = {.arena = differ->scratch, .errors_only = true};
    const struct machine *only = differ->only ? map_get(&site->machines, differ->only) : NULL;
    if (only || !differ->only)
        check_acceptance(&objections, site, only);
    return objections;
}

static struct findings objections_only_in(const struct findings *one, const struct findings *other)
{
    struct map known = {0};
    FOR_EACH (batchcfg_diagnostic *, objection, other->list)
        map_add(one->arena, &known, (*objection)->message);
    struct findings own = {.arena = one->arena};
    FOR_EACH (batchcfg_diagnostic *, objection, one->list)
        if (!map_get(&known, (*objection)->message))
            LIST_PUSH(one->arena, own.list, *objection);
    return own;
}

/* A file that the checkout's own CIME refuses gives no job at all, whatever it says. */
static void compare_acceptance(struct differ *differ, struct findings *findings,
                               const struct batchcfg_site *before,
                               const struct batchcfg_site *after)
{
    struct findings old = objections_to(differ, before);
    struct findings current = objections_to(differ, after);
    struct findings added = objections_only_in(&current, &old);
    findings_refuse_faults(findings, &added);
    struct findings mended = objections_only_in(&old, &current);
    FOR_EACH (batchcfg_diagnostic *, objection, mended.list)
        add_value(
            differ->arena, &differ->changes.uncompared, text_or((*objection)->file, "CIME"),
            text_concat(differ->arena, "CIME refused the old version: ", (*objection)->message));
    arena_reset(differ->scratch);
}

static void compare(struct differ *differ, struct platform before, struct platform after)
{
    const struct platform versions[] = {before, after};
    bool same_templates = compare_templates(&differ->changes, differ->scratch, versions);
    if (!same_templates || !differ->same_workflow || !differ->same_rules ||
        !same_inputs(&before, &after))
        compare_platforms(&differ->changes, differ->scratch, versions, differ->same_workflow);
    arena_reset(differ->scratch);
}

static bool is_wanted(const struct differ *differ, const char *machine)
{
    return !differ->only || text_equal(machine, differ->only);
}

static string_list only_in(const struct differ *differ, const struct batchcfg_site *site,
                           const struct batchcfg_site *other)
{
    string_list names = {0};
    FOR_EACH (const char *, name, site->machines.keys)
        if (is_wanted(differ, *name) && !map_get(&other->machines, *name))
            LIST_PUSH(differ->arena, names, text_copy(differ->arena, *name));
    return names;
}

static const batchcfg_survey *const *survey_all(struct arena *arena, struct findings *findings,
                                                const struct batchcfg_site *site,
                                                const string_list *names)
{
    LIST(const batchcfg_survey *) surveys = {0};
    FOR_EACH (const char *, name, *names) {
        batchcfg_survey *survey = NEW(arena, batchcfg_survey);
        survey_machine(arena, site, site_machine(site, *name, findings), survey);
        LIST_PUSH(arena, surveys, survey);
    }
    return surveys.items;
}

/* A file of generic blocks alone, as at the top of CESM's folder, serves machines that are
 * elsewhere. */
static void compare_generic_blocks(struct differ *differ, const struct batchcfg_site *before,
                                   const struct batchcfg_site *after)
{
    struct map types = {0};
    FOR_EACH (const char *, type, before->generic.keys)
        map_add(differ->arena, &types, *type);
    FOR_EACH (const char *, type, after->generic.keys)
        map_add(differ->arena, &types, *type);
    FOR_EACH (const char *, type, types.keys)
        compare(differ, platform_of_type(differ->scratch, before, *type),
                platform_of_type(differ->scratch, after, *type));
}

static void compare_machines(struct differ *differ, struct findings *findings,
                             const struct batchcfg_site *before, const struct batchcfg_site *after)
{
    FOR_EACH (const char *, name, after->machines.keys) {
        const struct machine *old = map_get(&before->machines, *name);
        const struct machine *current = map_get(&after->machines, *name);
        if (!old || !is_wanted(differ, *name))
            continue;
        require_sound(findings, platform_of_machine(before, old),
                      platform_of_machine(after, current));
        compare(differ, platform_of_machine(before, old), platform_of_machine(after, current));
        LIST_PUSH(differ->arena, differ->machines, *name);
    }
    if (after->machines.keys.count == 0)
        findings_refuse_faults(findings, &after->block_faults);
    if (before->machines.keys.count + after->machines.keys.count == 0)
        compare_generic_blocks(differ, before, after);
}

void diff_sites(struct arena *arena, struct findings *findings, const struct batchcfg_site *before,
                const struct batchcfg_site *after, const char *machine,
                batchcfg_difference *difference)
{
    if (machine && !map_get(&before->machines, machine))
        site_machine(after, machine, findings); /* refuses a name that neither has */
    struct differ differ = {.arena = arena,
                            .scratch = arena_child(arena),
                            .same_workflow = same_workflows(before, after),
                            .same_rules =
                                same_traits(before, after) && same_values(arena, before, after),
                            .only = machine,
                            .changes = {.arena = arena}};
    compare_acceptance(&differ, findings, before, after);
    compare_machines(&differ, findings, before, after);
    if (are_two_checkouts(before, after))
        compare_model_files(&differ.changes, differ.scratch,
                            (const struct batchcfg_site *[]){before, after}, &differ.machines);
    if (!same_traits(before, after) && differ.machines.count > 0)
        add_value(
            arena, &differ.changes.uncompared, "CIME",
            "its rules differ between the versions, and not all of their effects are compared");
    arena_reset(differ.scratch);
    string_list added = only_in(&differ, after, before);
    string_list removed = only_in(&differ, before, after);
    *difference = (batchcfg_difference){
        .changes = differ.changes.lines.items,
        .change_count = differ.changes.lines.count,
        .added_machines = added.items,
        .added_machine_count = added.count,
        .removed_machines = removed.items,
        .removed_machine_count = removed.count,
        .incomplete = differ.changes.incomplete.items,
        .incomplete_count = differ.changes.incomplete.count,
        .queue_changes = differ.changes.queues.items,
        .queue_change_count = differ.changes.queues.count,
        .added_surveys = survey_all(arena, findings, after, &added),
        .case_changes = differ.changes.cases.items,
        .case_change_count = differ.changes.cases.count,
        .uncompared = differ.changes.uncompared.items,
        .uncompared_count = differ.changes.uncompared.count,
    };
}
