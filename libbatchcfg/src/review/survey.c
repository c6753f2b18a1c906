/* Surveys one machine: its lines by condition, its queues by size and time, and its expectations.
 */
#include "review/survey.h"

#include "expect/proof.h"
#include "job/lines.h"
#include "review/outcome.h"
#include "review/queue_table.h"
#include "site/expectation.h"
#include "space/condition.h"
#include "space/holes.h"
#include "space/narrow.h"

/* ---- Which cases get which lines ---- */

/* One text that an element gives, and the cells that get it. An overlay can leave a directive
 * several, or none, and a launcher has one for each set of arguments. */
struct variant {
    const char *text;
    bool *cells;
};

typedef LIST(struct variant) variant_list;

struct variant_table {
    struct arena *arena; /* of the result */
    struct arena *scratch;
    struct arena *cell_arena;
    const struct platform *platform;
    const struct space *space;
    bool *possible; /* false for a case that fails, so that conditions need not step round it */
    struct map elements; /* place -> variant_list, for each that some case selects */
};

struct survey_row {
    batchcfg_survey_row published;
    directive_list lines;
};

struct survey_rows {
    LIST(const batchcfg_survey_row *) published;
    struct survey_row *last;
};

static struct variant_table variant_table_new(struct arena *arena, struct arena *scratch,
                                              const struct platform *platform, unsigned aspects)
{
    const struct space *space = space_new(scratch, platform, 1, aspects);
    return (struct variant_table){.arena = arena,
                                  .scratch = scratch,
                                  .cell_arena = arena_child(scratch),
                                  .platform = platform,
                                  .space = space,
                                  .possible = NEW_ARRAY(scratch, bool, space->count)};
}

static void note_cells(struct variant_table *table,
                       void (*note)(struct variant_table *, const struct answer *, size_t cell))
{
    for (size_t cell = 0; cell < table->space->count; cell++, arena_reset(table->cell_arena)) {
        if (!space_is_possible(table->space, cell))
            continue;
        struct answer answer =
            space_ask(table->cell_arena, table->space, table->platform, cell, NULL);
        table->possible[cell] = answer.job != NULL;
        if (answer.job)
            note(table, &answer, cell);
    }
}

static variant_list *variants_at(struct variant_table *table, const struct place *at)
{
    variant_list *variants = map_get(&table->elements, map_key_of(table->cell_arena, at));
    return variants ? variants
                    : map_ensure(table->scratch, &table->elements, map_key_of(table->scratch, at),
                                 sizeof *variants);
}

static void note_line(struct variant_table *table, const struct place *at, const char *text,
                      size_t cell)
{
    variant_list *variants = variants_at(table, at);
    size_t i = 0;
    while (i < variants->count && !text_equal(variants->items[i].text, text))
        i++;
    if (i == variants->count)
        LIST_PUSH(table->scratch, *variants,
                  (struct variant){text_copy(table->scratch, text),
                                   NEW_ARRAY(table->scratch, bool, table->space->count)});
    variants->items[i].cells[cell] = true;
}

/* Neighbouring lines for the same cases share a row. */
static void add_line(const struct variant_table *table, struct survey_rows *rows,
                     const char *condition, const struct place *at, const char *text)
{
    struct arena *arena = table->arena;
    if (!rows->last || !text_equal(rows->last->published.condition, condition)) {
        rows->last = NEW(arena, struct survey_row);
        rows->last->published.condition = text_printable(arena, condition);
        LIST_PUSH(arena, rows->published, &rows->last->published);
    }
    struct survey_row *row = rows->last;
    LIST_PUSH(arena, row->lines, directive_new(arena, at, text_printable(arena, text)));
    row->published.directives = row->lines.items;
    row->published.directive_count = row->lines.count;
}

static const char *describe_cells(const struct variant_table *table, const bool *cells)
{
    condition_list conditions =
        least_conditions(table->scratch, table->space, cells, table->possible);
    string_list texts = {0};
    FOR_EACH (struct condition, condition, conditions)
        LIST_PUSH(table->scratch, texts, condition->text);
    return strings_join(table->scratch, &texts, "; or ");
}

/* Says whether any case selects the element. */
static bool add_variants(const struct variant_table *table, struct survey_rows *rows,
                         const struct place *at)
{
    const variant_list *variants = map_get(&table->elements, map_key_of(table->scratch, at));
    for (size_t i = 0; variants && i < variants->count; i++)
        add_line(table, rows, describe_cells(table, variants->items[i].cells), at,
                 variants->items[i].text);
    return variants != NULL;
}

/* ---- Directives and the submit command ---- */

static const char *submit_text(struct arena *arena, const struct batch *batch,
                               const line_list *arguments)
{
    struct buffer text = {.arena = arena};
    buffer_add(&text, batch_text(batch, BATCH_SUBMIT));
    FOR_EACH (const struct line *, argument, *arguments)
        buffer_format(&text, " %s", (*argument)->text);
    buffer_format(&text, " %s SCRIPT", text_or(batch_text(batch, BATCH_REDIRECT), ""));
    return text_squeeze(arena, buffer_text(&text));
}

static void note_batch(struct variant_table *table, const struct answer *answer, size_t cell)
{
    const struct batch *batch = table->platform->batch;
    FOR_EACH (const struct group *, group, answer->groups)
        FOR_EACH (const struct line *, directive, (*group)->lines)
            variants_at(table, (*directive)->at);
    FOR_EACH (const struct line *, directive, answer->directives)
        note_line(table, (*directive)->at, unfilled_directive(table->cell_arena, batch, *directive),
                  cell);
    if (batch_text(batch, BATCH_SUBMIT))
        note_line(table, batch_place(batch, BATCH_SUBMIT),
                  submit_text(table->cell_arena, batch, &answer->submitted), cell);
}

/* Fills in the directives and the submit command. Returns why some cases were left out, or NULL. */
static const char *survey_batch_lines(struct arena *arena, struct arena *scratch,
                                      const struct platform *platform, batchcfg_survey *survey)
{
    const struct batch *batch = platform->batch;
    struct variant_table table = variant_table_new(arena, scratch, platform, BY_SELECTORS);
    note_cells(&table, note_batch);
    struct survey_rows directives = {0};
    FOR_EACH (const struct group *, group, batch->groups)
        FOR_EACH (const struct line *, directive, (*group)->lines)
            if (!add_variants(&table, &directives, (*directive)->at))
                add_line(&table, &directives, "no case", (*directive)->at,
                         unfilled_directive(scratch, batch, *directive));
    struct survey_rows commands = {0};
    add_variants(&table, &commands, batch_place(batch, BATCH_SUBMIT));
    survey->rows = directives.published.items;
    survey->row_count = directives.published.count;
    survey->submit_rows = commands.published.items;
    survey->submit_row_count = commands.published.count;
    return table.space->incomplete;
}

/* ---- The launch line and the environment ---- */

static void note_launch(struct variant_table *table, const struct answer *answer, size_t cell)
{
    const struct launch_choice *choice = &answer->launch;
    if (choice->launcher_error && table->platform->machine->launchers.count > 0) {
        table->possible[cell] = false;
        return;
    }
    const char *text = launch_text(table->cell_arena, choice);
    if (*text)
        note_line(table, choice->launcher->scope.at, text, cell);
    FOR_EACH (const struct clause *, setting, choice->settings)
        note_line(table, (*setting)->scope.at, setting_text(table->cell_arena, *setting), cell);
}

/* Fills in the launch line and the environment. Returns why some cases were left out, or NULL. */
static const char *survey_launch_lines(struct arena *arena, struct arena *scratch,
                                       const struct platform *platform, batchcfg_survey *survey)
{
    struct variant_table table = variant_table_new(arena, scratch, platform, BY_LAUNCH_RULES);
    note_cells(&table, note_launch);
    struct survey_rows commands = {0};
    FOR_EACH (const struct launcher, launcher, platform->machine->launchers)
        add_variants(&table, &commands, launcher->scope.at);
    struct survey_rows settings = {0};
    FOR_EACH (const struct environment_group, group, platform->machine->environment)
        FOR_EACH (const struct clause, setting, group->settings)
            add_variants(&table, &settings, setting->scope.at);
    survey->launch_rows = commands.published.items;
    survey->launch_row_count = commands.published.count;
    survey->environment_rows = settings.published.items;
    survey->environment_row_count = settings.published.count;
    return table.space->incomplete;
}

/* ---- Which sizes and times get which queue ---- */

/* For queues that count both, on a machine whose nodes are not described. */
enum { USUAL_TASKS_PER_NODE = 64 };

struct queue_chart {
    struct arena *arena;
    struct arena *cell_arena;
    const struct platform *platform;
    const struct space *space;
    shortfall_list shortfalls;
};

static bool lies_in_hole(const struct queue_chart *chart, size_t size_cell, struct range time)
{
    FOR_EACH (const struct shortfall, shortfall, chart->shortfalls)
        if (is_hole(shortfall) && shortfall->cell == size_cell &&
            range_holds(shortfall->seconds, time.min))
            return true;
    return false;
}

static const batchcfg_region *region_at(const struct queue_chart *chart, size_t size_cell,
                                        size_t time_point, struct range size)
{
    size_t cell = size_cell + time_point;
    struct range time = point_of(space_axis(chart->space, AXIS_WALLTIME), cell)->range;
    const struct job *job =
        space_ask(chart->cell_arena, chart->space, chart->platform, cell, NULL).job;
    batchcfg_region region = {.min_size = size.min,
                              .max_size = size.max,
                              .min_seconds = time.min,
                              .max_seconds = time.max,
                              .queue = "",
                              .fit = job ? job->booking.fit : BATCHCFG_NO_QUEUE,
                              .is_hole = lies_in_hole(chart, size_cell, time)};
    if (job && region.fit != BATCHCFG_NO_QUEUE)
        region.queue = text_printable(chart->arena, job->booking.queue_name);
    arena_reset(chart->cell_arena);
    return arena_copy(chart->arena, &region, sizeof region);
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

static void add_regions(const struct queue_chart *chart, batchcfg_survey *survey)
{
    const struct space *space = chart->space;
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
            LIST_PUSH(chart->arena, regions, region_at(chart, cell, time, size));
    }
    survey->size_unit = in_tasks ? "tasks" : "nodes";
    survey->regions = regions.items;
    survey->region_count = regions.count;
}

/* The regions show only full nodes, so a hole for partly filled nodes appears only in this list. */
static void add_holes(const struct queue_chart *chart, batchcfg_survey *survey)
{
    string_list holes = {0};
    FOR_EACH (const struct shortfall, shortfall, chart->shortfalls)
        if (is_hole(shortfall) && !shortfall->is_repeat)
            LIST_PUSH(chart->arena, holes, text_printable(chart->arena, shortfall->text));
    survey->holes = holes.items;
    survey->hole_count = holes.count;
}

/* Fills in the regions and the holes. Returns why some cases were left out, or NULL. */
static const char *survey_queues(struct arena *arena, struct arena *scratch,
                                 const struct platform *platform, batchcfg_survey *survey)
{
    const struct space *space = space_new(scratch, platform, 1, BY_SIZE_AND_TIME);
    struct queue_chart chart = {arena, arena_child(scratch), platform, space,
                                find_shortfalls(scratch, space, platform)};
    add_regions(&chart, survey);
    add_holes(&chart, survey);
    return space->incomplete;
}

/* ---- Expectations, and the whole survey ---- */

struct surveyor {
    struct arena *arena;
    struct arena *scratch;
    struct platform platform;
    const struct expectation_file *file; /* the one being read */
    LIST(const batchcfg_expectation *) expectations;
};

/* The gravest of its claims' verdicts. After BATCHCFG_PROVED, the enum runs from the gravest to the
 * mildest. */
static batchcfg_verdict verdict_of(const proof_list *proofs)
{
    batchcfg_verdict verdict = BATCHCFG_PROVED;
    FOR_EACH (const struct proof, proof, *proofs)
        if (verdict == BATCHCFG_PROVED ||
            (proof->verdict != BATCHCFG_PROVED && proof->verdict < verdict))
            verdict = proof->verdict;
    return verdict;
}

static const batchcfg_expectation *
publish(struct arena *arena, const struct expectation *expectation, const proof_list *proofs)
{
    string_list claims = {0};
    FOR_EACH (const struct claim, claim, expectation->claims)
        LIST_PUSH(arena, claims, text_printable(arena, claim_text(arena, claim)));
    batchcfg_expectation published = {
        .condition =
            *expectation->condition ? text_printable(arena, expectation->condition) : EVERY_CASE,
        .why = expectation->why ? text_printable(arena, expectation->why) : NULL,
        .claims = claims.items,
        .claim_count = claims.count,
        .verdict = verdict_of(proofs),
        .file = text_printable(arena, expectation->scope.at->source->path),
        .line = expectation->scope.at->line,
    };
    return arena_copy(arena, &published, sizeof published);
}

static void add_expectations_of_file(void *context)
{
    struct surveyor *surveyor = context;
    struct arena *scratch = surveyor->scratch;
    expectation_list list = expectation_file_read(&(struct findings){.arena = scratch},
                                                  surveyor->platform.site, surveyor->file);
    FOR_EACH (const struct expectation *, expectation, list)
        if (expectation_is_for(scratch, *expectation, &surveyor->platform)) {
            proof_list proofs = prove(scratch, &surveyor->platform, *expectation);
            LIST_PUSH(surveyor->arena, surveyor->expectations,
                      publish(surveyor->arena, *expectation, &proofs));
        }
}

/* A file that is at fault is for lint to report. */
static void add_expectations(struct surveyor *surveyor, batchcfg_survey *survey)
{
    expectation_file_list files = expectation_files_of(surveyor->scratch, surveyor->platform.site);
    FOR_EACH (const struct expectation_file, file, files) {
        surveyor->file = file;
        if (expectation_file_is_for(surveyor->scratch, file, &surveyor->platform))
            guard_try(add_expectations_of_file, surveyor);
    }
    survey->expectations = surveyor->expectations.items;
    survey->expectation_count = surveyor->expectations.count;
}

void survey_machine(struct arena *arena, const struct batchcfg_site *site,
                    const struct machine *machine, batchcfg_survey *survey)
{
    struct arena *scratch = arena_child(arena);
    struct surveyor surveyor = {
        .arena = arena, .scratch = scratch, .platform = platform_of_machine(site, machine)};
    const struct platform *platform = &surveyor.platform;
    *survey = (batchcfg_survey){
        .machine = text_copy(arena, machine->name),
        .batch_system = text_copy(arena, platform->batch->type),
        .description =
            text_copy(arena, text_squeeze(scratch, text_or(machine_text(machine, "DESC"), ""))),
        .size_unit = "nodes",
        .queues = queue_table(arena, platform->batch),
    };
    const char *gap = survey_launch_lines(arena, scratch, platform, survey);
    if (!batch_is_none(platform->batch)) {
        gap = text_or(survey_batch_lines(arena, scratch, platform, survey), gap);
        gap = text_or(survey_queues(arena, scratch, platform, survey), gap);
    }
    survey->incomplete = gap ? text_printable(arena, gap) : NULL;
    add_expectations(&surveyor, survey);
    arena_reset(scratch);
}
