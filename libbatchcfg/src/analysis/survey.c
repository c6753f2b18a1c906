#include "analysis/survey.h"

#include "analysis/condition.h"
#include "analysis/outcome.h"
#include "resolve/directives.h"

/* For queues that count both, on a machine whose nodes are not described. */
enum { USUAL_TASKS_PER_NODE = 64 };

struct row {
    batchcfg_survey_row published;
    directive_list directives;
};

struct surveyor {
    struct arena *arena;
    struct arena *scratch;
    struct arena *cell_arena;
    struct subject subject;
    batchcfg_survey *survey;
};

static void note_gaps(const struct surveyor *surveyor, const struct space *space)
{
    if (space->incomplete)
        surveyor->survey->incomplete = text_printable(surveyor->arena, space->incomplete);
}

/* ---- Directives ---- */

/* Returns, for each <directives> that some case gets, the cells that get it. A case that fails is
 * marked as not possible, so that conditions need not step round it. */
static struct map sweep_groups(const struct surveyor *surveyor, const struct space *space,
                               bool *possible)
{
    struct map groups = {0};
    for (size_t cell = 0; cell < space->count; cell++, arena_reset(surveyor->cell_arena)) {
        struct answer answer =
            space_is_possible(space, cell)
                ? space_ask(surveyor->cell_arena, space, &surveyor->subject, cell, NULL)
                : (struct answer){0};
        possible[cell] = answer.job != NULL;
        FOR_EACH (const struct xml_node *, directive, answer.directives) {
            bool *cells = map_get(&groups, map_key_of(surveyor->cell_arena, (*directive)->parent));
            if (!cells) {
                cells = NEW_ARRAY(surveyor->scratch, bool, space->count);
                map_put(surveyor->scratch, &groups,
                        map_key_of(surveyor->scratch, (*directive)->parent), cells);
            }
            cells[cell] = true;
        }
    }
    return groups;
}

static const char *describe_cells(struct arena *arena, const struct space *space, const bool *cells,
                                  const bool *possible)
{
    condition_list conditions =
        cells ? least_conditions(arena, space, cells, possible) : (condition_list){0};
    string_list texts = {0};
    FOR_EACH (struct condition, condition, conditions)
        LIST_PUSH(arena, texts, condition->text);
    return texts.count ? strings_join(arena, &texts, "; or ") : "no case";
}

static void add_directives(const struct surveyor *surveyor, struct row *row,
                           const struct xml_node *group)
{
    struct arena *arena = surveyor->arena;
    FOR_EACH_CHILD (directive, group)
        LIST_PUSH(
            arena, row->directives,
            directive_new(arena, directive,
                          text_printable(arena, unfilled_directive(arena, &surveyor->subject.batch,
                                                                   directive))));
    row->published.directives = row->directives.items;
    row->published.directive_count = row->directives.count;
}

/* Neighbouring blocks for the same cases share a row. */
static void survey_directives(const struct surveyor *surveyor)
{
    struct arena *arena = surveyor->arena;
    const struct space *space = space_new(surveyor->scratch, &surveyor->subject, 1, BY_SELECTORS);
    bool *possible = NEW_ARRAY(surveyor->scratch, bool, space->count);
    struct map groups = sweep_groups(surveyor, space, possible);
    LIST(const batchcfg_survey_row *) rows = {0};
    struct row *row = NULL;
    FOR_EACH_BLOCK (block, &surveyor->subject.batch)
        FOR_EACH (struct rule, group, block->groups) {
            const char *condition = describe_cells(
                surveyor->scratch, space,
                map_get(&groups, map_key_of(surveyor->scratch, group->node)), possible);
            if (!row || !text_equal(row->published.condition, condition)) {
                row = NEW(arena, struct row);
                row->published.condition = text_printable(arena, condition);
                LIST_PUSH(arena, rows, &row->published);
            }
            add_directives(surveyor, row, group->node);
        }
    surveyor->survey->rows = rows.items;
    surveyor->survey->row_count = rows.count;
    note_gaps(surveyor, space);
}

/* ---- Queues ---- */

static const batchcfg_region *region_at(const struct surveyor *surveyor, const struct space *space,
                                        size_t cell, struct range size)
{
    struct range time = point_of(space_axis(space, AXIS_WALLTIME), cell)->range;
    const struct job *job =
        space_ask(surveyor->cell_arena, space, &surveyor->subject, cell, NULL).job;
    batchcfg_region region = {size.min, size.max, time.min,
                              time.max, "",       job ? job->fit : BATCHCFG_NO_QUEUE};
    if (region.fit != BATCHCFG_NO_QUEUE)
        region.queue = text_printable(surveyor->arena, job->queue_name);
    arena_reset(surveyor->cell_arena);
    return arena_copy(surveyor->arena, &region, sizeof region);
}

/* The node counts at which full nodes lie in the cell. Empty if min is above max. */
static struct range full_nodes(const struct space *space, size_t cell)
{
    long per_node = space->tasks_per_node ? space->tasks_per_node : USUAL_TASKS_PER_NODE;
    struct range nodes = point_of(space_axis(space, AXIS_NODES), cell)->range;
    struct range tasks = point_of(space_axis(space, AXIS_TASKS), cell)->range;
    long most = tasks.max == NO_LIMIT ? MAX_COUNT : tasks.max / per_node;
    most = least(most, nodes.max == NO_LIMIT ? MAX_COUNT : nodes.max);
    return (struct range){greatest(nodes.min, divide_up(tasks.min, per_node)), most};
}

static void survey_queues(const struct surveyor *surveyor)
{
    const struct space *space =
        space_new(surveyor->scratch, &surveyor->subject, 1, BY_SIZE_AND_TIME);
    const struct axis *tasks = space_axis(space, AXIS_TASKS);
    size_t times = space_axis(space, AXIS_WALLTIME)->points.count;
    bool in_tasks = tasks->points.count > 1 && space_axis(space, AXIS_NODES)->points.count == 1;
    LIST(const batchcfg_region *) regions = {0};
    for (size_t cell = 0; cell < space->count; cell += times) {
        struct range size = in_tasks ? point_of(tasks, cell)->range : full_nodes(space, cell);
        if (!in_tasks && size.min > size.max)
            continue;
        size.max = size.max == MAX_COUNT ? NO_LIMIT : size.max;
        for (size_t time = 1; time < times; time++) /* 0 stands for no walltime */
            LIST_PUSH(surveyor->arena, regions, region_at(surveyor, space, cell + time, size));
    }
    surveyor->survey->size_unit = in_tasks ? "tasks" : "nodes";
    surveyor->survey->regions = regions.items;
    surveyor->survey->region_count = regions.count;
    note_gaps(surveyor, space);
}

void survey_machine(struct arena *arena, const struct batchcfg_site *site,
                    const struct machine *machine, batchcfg_survey *survey)
{
    struct arena *scratch = arena_child(arena);
    struct surveyor surveyor = {arena, scratch, arena_child(scratch),
                                subject_of_machine(scratch, site, machine), survey};
    survey->machine = text_copy(arena, machine->name);
    survey->batch_system = text_copy(arena, surveyor.subject.batch.type);
    survey->description =
        text_squeeze(arena, text_or(xml_text(machine_field(machine, "DESC", NULL, NULL)), ""));
    survey->size_unit = "nodes";
    if (!batch_is_none(&surveyor.subject.batch)) {
        survey_directives(&surveyor);
        survey_queues(&surveyor);
    }
    arena_reset(scratch);
}
