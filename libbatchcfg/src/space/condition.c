/* Describes the points of an axis, and sets of cells, in as few words as it can. */
#include "space/condition.h"

#include "space/classes.h"

/* ---- Listed values ---- */

static void mark_only(char *marks, size_t count, size_t point)
{
    for (size_t i = 0; i < count; i++)
        marks[i] = i == point ? '1' : '0';
}

static const char *name_of(struct arena *arena, const struct axis *axis, const struct point *point)
{
    if (point->workflow)
        return text_format(arena, "%s of workflow %s", point->value, point->workflow);
    if (point->value)
        return *point->value ? point->value : "\"\"";
    if (axis->kind == AXIS_JOB)
        return "case.run";
    return axis->kind == AXIS_VARIABLE ? "(not set)" : "(none)";
}

static const char *list_values(struct arena *arena, const struct axis *axis, const char *marks)
{
    if (axis->kind == AXIS_EXPRESSION)
        return text_format(arena, marks[0] == '1' ? "not (%s)" : "(%s)", axis->label);
    string_list in = {0};
    string_list out = {0};
    for (size_t i = 0; marks[i]; i++)
        strings_add_new(arena, marks[i] == '1' ? &in : &out,
                        name_of(arena, axis, &axis->points.items[i]));
    if (in.count == 1)
        return text_format(arena, "%s=%s", axis->label, in.items[0]);
    if (out.count == 1 && in.count > 2)
        return text_format(arena, "%s is not %s", axis->label, out.items[0]);
    return text_format(arena, "%s in (%s)", axis->label, strings_join(arena, &in, ", "));
}

/* ---- Numbers ---- */

static const char *describe_range(struct arena *arena, const struct axis *axis, struct range range)
{
    if (axis->kind != AXIS_WALLTIME) {
        if (range.max == NO_LIMIT)
            return text_format(arena, "%ld or more", range.min);
        return range.min == range.max ? integer_text(arena, range.min)
                                      : text_format(arena, "%ld to %ld", range.min, range.max);
    }
    const char *over =
        range.min > 1 ? text_concat(arena, "over ", duration_text(arena, range.min - 1)) : "";
    if (range.max == NO_LIMIT)
        return *over ? over : "requested";
    return text_format(arena, "%s%sup to %s", over, *over ? " " : "",
                       duration_text(arena, range.max));
}

static const char *list_ranges(struct arena *arena, const struct axis *axis, const char *marks)
{
    const struct point *points = axis->points.items;
    string_list runs = {0};
    for (size_t first = 0; marks[first]; first++) {
        if (marks[first] != '1')
            continue;
        size_t last = points[first].value ? first + strspn(marks + first, "1") - 1 : first;
        struct range run = {points[first].range.min, points[last].range.max};
        LIST_PUSH(arena, runs,
                  points[first].value ? describe_range(arena, axis, run) : "not requested");
        first = last;
    }
    return text_format(arena, runs.count > 1 ? "%s (%s)" : "%s %s", axis->label,
                       strings_join(arena, &runs, ", or "));
}

/* ---- Classes of an open axis, which are described by the patterns that made them ---- */

/* `accepted` is the selector's verdict, "!" included. */
static const char *describe_verdict(struct arena *arena, const struct axis *axis,
                                    const struct selector *selector, bool accepted)
{
    const char *text = selector->pattern->text;
    bool matches = accepted != selector->negated;
    bool to_the_end = selector->pattern->mode != PATTERN_PREFIX;
    if (selector->pattern->literal && to_the_end)
        return text_format(arena, matches ? "%s=%s" : "%s is not %s", axis->label, text);
    if (selector->pattern->literal)
        return text_format(arena, "%s %s with %s", axis->label,
                           matches ? "starts" : "does not start", text);
    if (text_equal(text, ".+"))
        return text_format(arena, "%s is %sempty", axis->label, matches ? "not " : "");
    size_t word = text_starts(text, ".*") ? strcspn(text + 2, PATTERN_SPECIAL) : 0;
    if (word > 0 && (text_equal(text + 2 + word, ".*") || (!text[2 + word] && !to_the_end)))
        return text_format(arena, "%s %s %.*s", axis->label, matches ? "has" : "lacks", (int)word,
                           text + 2);
    return text_format(arena, "%s %s \"%s\"", axis->label, matches ? "matches" : "does not match",
                       text);
}

struct condition_term {
    const char *text;
    const char *holds; /* for each point, '1' or '0' */
};

typedef LIST(struct condition_term) term_list;

/* One thing that divides the values of an axis: a selector, the value that is set apart, or else
 * having a value at all. */
struct criterion {
    const struct selector *selector;
    const char *value;
};

static bool passes(struct arena *arena, const struct axis *axis, struct criterion test,
                   const char *value)
{
    if (test.selector)
        return axis_accepts(arena, axis, test.selector, value);
    return !test.value || text_equal(value, test.value);
}

static const char *describe_test(struct arena *arena, const struct axis *axis,
                                 struct criterion test, bool passed)
{
    if (test.selector)
        return describe_verdict(arena, axis, test.selector, passed);
    if (!test.value)
        return text_concat(arena, axis->label, " is set");
    return text_format(arena, passed ? "%s=%s" : "%s is not %s", axis->label, test.value);
}

static void add_if_shared(struct arena *arena, const struct axis *axis, const char *marks,
                          struct criterion test, term_list *terms)
{
    bool verdict = passes(arena, axis, test, axis->points.items[strcspn(marks, "1")].value);
    char *holds = arena_alloc(arena, axis->points.count + 1);
    for (size_t i = 0; marks[i]; i++) {
        const char *value = axis->points.items[i].value;
        holds[i] = value && passes(arena, axis, test, value) == verdict ? '1' : '0';
        if (holds[i] == '0' && marks[i] == '1')
            return;
    }
    LIST_PUSH(arena, *terms,
              (struct condition_term){describe_test(arena, axis, test, verdict), holds});
}

/* The verdicts that all the marked points share. These tests made the classes, so together they
 * tell any two apart. */
static term_list shared_verdicts(struct arena *arena, const struct axis *axis, const char *marks)
{
    term_list terms = {0};
    add_if_shared(arena, axis, marks, (struct criterion){0}, &terms);
    FOR_EACH (const struct selector *, selector, axis->selectors)
        add_if_shared(arena, axis, marks, (struct criterion){.selector = *selector}, &terms);
    if (value_set_apart(axis))
        add_if_shared(arena, axis, marks, (struct criterion){.value = value_set_apart(axis)},
                      &terms);
    return terms;
}

/* How many of the unmarked points that are still let in the term would shut out. */
static size_t count_shut_out(const struct condition_term *term, const char *let_in,
                             const char *marks)
{
    size_t count = 0;
    for (size_t i = 0; marks[i]; i++)
        count += let_in[i] == '1' && marks[i] == '0' && term->holds[i] == '0';
    return count;
}

/* A few verdicts that hold of the marked points and of no other, or NULL. */
static const char *by_verdicts(struct arena *arena, const struct axis *axis, const char *marks)
{
    term_list terms = shared_verdicts(arena, axis, marks);
    char *let_in = memset(arena_alloc(arena, axis->points.count + 1), '1', axis->points.count);
    string_list chosen = {0};
    while (!text_equal(let_in, marks)) {
        const struct condition_term *best = NULL;
        FOR_EACH (const struct condition_term, term, terms)
            if (count_shut_out(term, let_in, marks) >
                (best ? count_shut_out(best, let_in, marks) : 0))
                best = term;
        if (!best)
            return NULL;
        for (size_t i = 0; marks[i]; i++)
            if (best->holds[i] == '0')
                let_in[i] = '0';
        LIST_PUSH(arena, chosen, best->text);
    }
    return strings_join(arena, &chosen, " and ");
}

static const char *describe_one(struct arena *arena, const struct axis *axis, size_t point)
{
    char *marks = arena_alloc(arena, axis->points.count + 1);
    mark_only(marks, axis->points.count, point);
    if (axis->kind >= AXIS_NODES)
        return list_ranges(arena, axis, marks);
    const char *text =
        axis->open && axis->points.count > 1 ? by_verdicts(arena, axis, marks) : NULL;
    return text ? text : list_values(arena, axis, marks);
}

static const char *describe_marks(struct arena *arena, const struct axis *axis, const char *marks)
{
    if (axis->kind >= AXIS_NODES)
        return list_ranges(arena, axis, marks);
    if (!axis->open)
        return list_values(arena, axis, marks);
    const char *text = by_verdicts(arena, axis, marks);
    if (text)
        return text;
    string_list classes = {0};
    for (size_t i = 0; marks[i]; i++)
        if (marks[i] == '1')
            LIST_PUSH(arena, classes, describe_one(arena, axis, i));
    return text_format(arena, classes.count > 1 ? "(%s)" : "%s",
                       strings_join(arena, &classes, ", or "));
}

const char *describe_point(struct arena *arena, const struct axis *axis, size_t cell)
{
    return describe_one(arena, axis, coordinate(axis, cell));
}

const char *describe_amount(struct arena *arena, const struct axis *axis, size_t cell)
{
    if (axis->kind != AXIS_NODES && axis->kind != AXIS_TASKS)
        return describe_point(arena, axis, cell);
    const char *noun = axis->kind == AXIS_NODES ? "node" : "task";
    struct range range = point_of(axis, cell)->range;
    return range.min == range.max
               ? text_count(arena, range.min, noun)
               : text_format(arena, "%s %ss", describe_range(arena, axis, range), noun);
}

/* ---- Covering a set of cells with few boxes ---- */

/* First each cell grows along every axis that does not matter to it. Then boxes that differ on one
 * axis alone are merged. So a condition names as few things as it can. */

struct cover {
    struct arena *arena;
    const struct space *space;
    const bool *chosen;
    const bool *possible;
    bool *covered;
};

enum visit { CHECK, MARK };

/* With CHECK, says whether every possible cell of the box is chosen. */
static bool visit_cells(const struct cover *cover, const struct box *box, enum visit visit,
                        size_t axis, size_t cell)
{
    const struct axis *axes = cover->space->axes.items;
    for (; axis < cover->space->axes.count && axes[axis].points.count == 1; axis++)
        continue;
    if (axis == cover->space->axes.count) {
        cover->covered[cell] |= visit == MARK;
        return cover->chosen[cell] || !cover->possible[cell];
    }
    for (size_t point = 0; box->marks[axis][point]; point++)
        if (box->marks[axis][point] == '1' &&
            !visit_cells(cover, box, visit, axis + 1, cell + point * axes[axis].stride))
            return false;
    return true;
}

static struct box grow_box(const struct cover *cover, size_t cell)
{
    const struct space *space = cover->space;
    struct box box = {NEW_ARRAY(cover->arena, char *, space->axes.count + 1)};
    for (size_t i = 0; i < space->axes.count; i++) {
        const struct axis *axis = &space->axes.items[i];
        box.marks[i] = arena_alloc(cover->arena, axis->points.count + 1);
        mark_only(box.marks[i], axis->points.count, coordinate(axis, cell));
    }
    for (size_t i = space->axes.count; i-- > 0;) {
        const struct axis *axis = &space->axes.items[i];
        memset(box.marks[i], '1', axis->points.count);
        if (!visit_cells(cover, &box, CHECK, 0, 0))
            mark_only(box.marks[i], axis->points.count, coordinate(axis, cell));
    }
    visit_cells(cover, &box, MARK, 0, 0);
    return box;
}

static const char *marks_without(const struct cover *cover, const struct box *box, size_t axis)
{
    struct buffer key = {.arena = cover->arena};
    for (size_t i = 0; i < cover->space->axes.count; i++)
        if (i != axis)
            buffer_add(&key, box->marks[i]);
    return buffer_text(&key);
}

static void merge_along(const struct cover *cover, condition_list *conditions, size_t axis)
{
    struct map twins = {0};
    size_t kept = 0;
    FOR_EACH (struct condition, condition, *conditions) {
        const char *key = marks_without(cover, &condition->box, axis);
        char *marks = map_get(&twins, key);
        for (size_t point = 0; marks && marks[point]; point++)
            if (condition->box.marks[axis][point] == '1')
                marks[point] = '1';
        if (!marks) {
            map_put(cover->arena, &twins, key, condition->box.marks[axis]);
            conditions->items[kept++] = *condition;
        }
    }
    conditions->count = kept;
}

bool box_constrains(const struct box *box, size_t axis)
{
    return strchr(box->marks[axis], '0') != NULL;
}

static const char *describe_box(const struct cover *cover, const struct box *box)
{
    string_list terms = {0};
    for (size_t i = 0; i < cover->space->axes.count; i++)
        if (box_constrains(box, i))
            LIST_PUSH(cover->arena, terms,
                      describe_marks(cover->arena, &cover->space->axes.items[i], box->marks[i]));
    return terms.count ? strings_join(cover->arena, &terms, " and ") : EVERY_CASE;
}

condition_list least_conditions(struct arena *arena, const struct space *space, const bool *chosen,
                                const bool *possible)
{
    struct cover cover = {arena, space, chosen, possible, NEW_ARRAY(arena, bool, space->count)};
    condition_list conditions = {0};
    for (size_t cell = 0; cell < space->count; cell++)
        if (chosen[cell] && !cover.covered[cell])
            LIST_PUSH(arena, conditions,
                      (struct condition){.box = grow_box(&cover, cell), .cell = cell});
    for (size_t before = 0; before != conditions.count;) {
        before = conditions.count;
        for (size_t axis = space->axes.count; axis-- > 0 && conditions.count > 1;)
            merge_along(&cover, &conditions, axis);
    }
    FOR_EACH (struct condition, condition, conditions)
        condition->text = describe_box(&cover, &condition->box);
    return conditions;
}
