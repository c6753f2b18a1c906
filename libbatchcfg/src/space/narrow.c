/* Applies an expectation's selectors and bounds to platforms, axes and jobs. */
#include "space/narrow.h"

#include "base/suggest.h"
#include "case/select.h"
#include "site/markup.h"
#include "space/classes.h"

static bool is_on_platform(const struct selector *selector)
{
    return selector->variable == VAR(MACH) || selector->variable == VAR(BATCH_SYSTEM);
}

static bool is_on_queue(const struct selector *selector)
{
    return selects_queue(selector) || selector->variable == VAR(JOB_QUEUE);
}

static bool is_on_request(const struct selector *selector)
{
    return selector->variable == VAR(USER_REQUESTED_QUEUE) ||
           selector->variable == VAR(USER_REQUESTED_WALLTIME);
}

bool selector_needs_axis(const struct selector *selector)
{
    return !is_on_platform(selector) && !is_on_queue(selector) && !is_on_request(selector);
}

bool expectation_names_queue(const struct expectation *expectation)
{
    FOR_EACH (const struct selector, selector, expectation->scope.selectors)
        if (is_on_queue(selector) || selector->variable == VAR(USER_REQUESTED_QUEUE))
            return true;
    return false;
}

bool expectation_names_machines(const struct expectation *expectation)
{
    FOR_EACH (const struct selector, selector, expectation->scope.selectors)
        if (selector->variable == VAR(MACH) && !selector->negated)
            return true;
    return false;
}

bool expectation_bounds_cases(const struct expectation *expectation)
{
    FOR_EACH (const struct selector, selector, expectation->scope.selectors)
        if (is_on_queue(selector) || is_on_request(selector))
            return true;
    return expectation->job || range_is_bounded(expectation->nodes) ||
           range_is_bounded(expectation->tasks) || range_is_bounded(expectation->seconds);
}

static bool accepts_text(struct arena *arena, const struct selector *selector, const char *text)
{
    return axis_accepts(arena, &(struct axis){0}, selector, text);
}

bool expectation_is_for(struct arena *arena, const struct expectation *expectation,
                        const struct platform *platform)
{
    FOR_EACH (const struct selector, selector, expectation->scope.selectors)
        if (is_on_platform(selector) &&
            !accepts_text(arena, selector,
                          selector->variable == VAR(MACH) ? platform->machine->name
                                                          : platform->batch->type))
            return false;
    return true;
}

static bool has_variable(struct arena *arena, const struct platform *platform,
                         const struct variable *variable)
{
    const struct machine *machine = platform->machine;
    bool found = variable_is_known(variable) || is_cime_variable(arena, variable->name) ||
                 machine_sets(machine, variable) ||
                 element_mentions(arena, machine->at, variable->name);
    FOR_EACH (const struct block *, block, platform->batch->stack)
        found = found || element_mentions(arena, (*block)->at, variable->name);
    return found;
}

const char *why_never_selected(struct arena *arena, const struct expectation *expectation,
                               const struct platform *platform)
{
    FOR_EACH (const struct selector, selector, expectation->scope.selectors) {
        if (selector->variable == VAR(COMPSET) && selector->pattern->literal &&
            !selector->negated && !is_long_name(selector->text))
            return "a selector sees a compset's long name, and not its alias";
        if (selects_queue(selector) || has_variable(arena, platform, selector->variable))
            continue;
        string_list names = variable_names(arena);
        string_list own = strings_split(arena, "queue job why " EXPECTATION_BOUNDS, " ", false);
        const char *near =
            text_or(nearest_name(selector->name, &own), nearest_name(selector->name, &names));
        return text_format(arena, "a case has no variable %s%s%s", selector->variable->name,
                           near ? "; " : "", near ? did_you_mean(arena, near) : "");
    }
    return NULL;
}

const char *doubt_about_selectors(const struct expectation *expectation)
{
    FOR_EACH (const struct selector, selector, expectation->scope.selectors)
        if (selector->variable == VAR(JOB_WALLCLOCK_TIME) ||
            (selector->variable == VAR(USER_REQUESTED_WALLTIME) && *selector->text))
            return "walltimes are selected with walltimemin and walltimemax, and not by a pattern";
    return NULL;
}

/* The bounds are ends of classes, so a class lies wholly inside them or outside. */
static bool is_within_bounds(const struct axis *axis, const struct point *point,
                             const struct expectation *expectation)
{
    if (axis->kind == AXIS_WALLTIME)
        return !range_is_bounded(expectation->seconds) ||
               (point->value && range_holds(expectation->seconds, point->range.min));
    if (axis->kind == AXIS_NODES || axis->kind == AXIS_TASKS)
        return range_holds(axis->kind == AXIS_NODES ? expectation->nodes : expectation->tasks,
                           point->range.min);
    return true;
}

static bool keeps_point(struct arena *arena, const struct axis *axis, const struct point *point,
                        const struct expectation *expectation)
{
    if (axis->kind == AXIS_JOB)
        return expectation->job
                   ? accepts_text(arena, expectation->job, text_or(point->value, "case.run"))
                   : !point->value;
    FOR_EACH (const struct selector, selector, expectation->scope.selectors)
        if (text_equal(selector->variable->name, axis->variable) &&
            !axis_accepts(arena, axis, selector,
                          is_on_request(selector) ? text_or(point->value, "") : point->value))
            return false;
    return is_within_bounds(axis, point, expectation);
}

void narrow_axis(struct arena *arena, struct axis *axis, const struct expectation *expectation)
{
    size_t kept = 0;
    FOR_EACH (struct point, point, axis->points)
        if (keeps_point(arena, axis, point, expectation))
            axis->points.items[kept++] = *point;
    axis->points.count = kept;
}

bool expectation_selects(const struct expectation *expectation, const struct job *job)
{
    if (expectation->job && !accepts_text(job->arena, expectation->job, job->spec->name))
        return false;
    FOR_EACH (struct selector, selector, expectation->scope.selectors) {
        struct scope one = {.at = expectation->scope.at, .selectors = {selector, 1, 1}};
        if (is_on_queue(selector)
                ? !accepts_text(job->arena, selector, job->booking.queue_name)
                : !is_on_request(selector) && !scope_applies(job->variables, &one))
            return false;
    }
    return true;
}
