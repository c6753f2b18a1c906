#include "lint/overlays.h"

#include "base/suggest.h"
#include "resolve/overlay_checks.h"

static void report_fault(struct linter *linter, struct overlay_fault fault)
{
    lint_add(linter, fault.severity, fault.at, fault.attribute, fault.trap);
}

/* An overlay may be meant for other files than those at hand, so only a typo is a warning. */
static void report_unknown_type(struct linter *linter, const struct block *overlay)
{
    const char *type = overlay->type;
    const char *meant = scheduler_by_type(type) ? NULL : slip_of(type, &linter->site->generic.keys);
    lint_report(linter, meant ? WARNING : NOTE, overlay->at, "type", RULE_UNUSED_OVERLAY,
                meant ? did_you_mean(linter->arena, meant) : NULL,
                "this overlay has no effect: no machine has the type '%s'", type);
}

static void report_no_machine(struct linter *linter, const struct block *overlay)
{
    const char *name = overlay->machine;
    const struct machine *machine = name ? map_get(&linter->site->machines, name) : NULL;
    if (machine)
        lint_report(linter, WARNING, overlay->at, "type", RULE_UNUSED_OVERLAY,
                    "change the type attribute, or leave it out",
                    "this overlay has no effect: %s has the batch system '%s'", name,
                    machine->batch->type);
    else if (name)
        report_fault(linter, unknown_overlay_machine(linter->arena, linter->site, overlay));
    else if (overlay->type)
        report_unknown_type(linter, overlay);
}

static void report_faults(struct linter *linter, overlay_fault_list faults)
{
    FOR_EACH (const struct overlay_fault, fault, faults)
        report_fault(linter, *fault);
}

static void check_overlay(struct linter *linter, const struct block *overlay)
{
    batch_list batches = batches_with(linter->arena, linter->site, overlay);
    if (batches.count == 0) {
        report_no_machine(linter, overlay);
        return;
    }
    report_faults(linter, dead_selectors(linter->arena, linter->site, overlay));
    if (!linter->site->is_case) /* where a drop may be of a stored argument */
        report_faults(linter, idle_drops(linter->arena, overlay, batches, (line_list){0}));
}

/* Where some machines were not read, an overlay may be for one of those. */
void check_overlay_use(struct linter *linter)
{
    FOR_EACH (const struct block *, overlay, linter->site->overlays) {
        const char *name = (*overlay)->machine;
        if (!lint_covers(linter, (*overlay)->at))
            continue;
        if (!linter->is_partial && !linter->skips_folders)
            check_overlay(linter, *overlay);
        else if (name && respelling_of(linter->arena, name, lint_known_names(linter, "machine")))
            report_fault(linter, unknown_overlay_machine(linter->arena, linter->site, *overlay));
    }
}
