#include "review/survey.h"

#include "expect/proof.h"
#include "job/lines.h"
#include "review/outcome.h"
#include "site/expectation.h"
#include "space/condition.h"
#include "space/holes.h"
#include "space/narrow.h"

/* ---- Queue table ---- */

static const char *const columns[] = {"queue",       "default",     "strict", "nodemin",
                                      "nodemax",     "jobmin",      "jobmax", "walltimemin",
                                      "walltimemax", "walltimedef", "jobname"};

static const char *limit_cell(struct arena *arena, long limit)
{
    return limit == NO_LIMIT ? "" : integer_text(arena, limit);
}

/* Every job has a node and a task, so a minimum of 1 is none. */
static const char *minimum_cell(struct arena *arena, long limit)
{
    return limit_cell(arena, limit > 1 ? limit : NO_LIMIT);
}

static const char *time_cell(struct arena *arena, struct duration time)
{
    return time.form ? duration_text(arena, time.seconds) : "";
}

static void add_row(struct arena *arena, string_list *cells, const struct queue *queue)
{
    const char *row[COUNT_OF(columns)] = {
        *queue->name ? queue->name : "(unnamed)",
        queue->is_default ? "yes" : "",
        queue->strict ? "yes" : "",
        minimum_cell(arena, queue->nodes.min),
        limit_cell(arena, queue->nodes.max),
        minimum_cell(arena, queue->tasks.min),
        limit_cell(arena, queue->tasks.max),
        queue->min_time.seconds > 0 ? time_cell(arena, queue->min_time) : "",
        time_cell(arena, queue->max_time),
        time_cell(arena, queue->default_time),
        text_or(queue->jobname, ""),
    };
    for (size_t i = 0; i < COUNT_OF(row); i++)
        LIST_PUSH(arena, *cells, text_printable(arena, text_squeeze(arena, row[i])));
}

const batchcfg_table *queue_table(struct arena *arena, const struct batch *batch)
{
    string_list cells = {0};
    if (!batch_is_none(batch))
        FOR_EACH (const struct queue *, queue, batch->queues)
            add_row(arena, &cells, *queue);
    batchcfg_table table = {columns, COUNT_OF(columns), cells.items,
                            cells.count / COUNT_OF(columns)};
    return arena_copy(arena, &table, sizeof table);
}

static const char *as_text(struct arena *arena, const batchcfg_table *table, bool in_order)
{
    string_list rows = {0};
    for (size_t row = 0; row < table->row_count; row++) {
        struct buffer text = {.arena = arena};
        for (size_t column = 0; column < table->column_count; column++)
            buffer_format(&text, "%s\t", table->cells[row * table->column_count + column]);
        LIST_PUSH(arena, rows, buffer_text(&text));
    }
    if (!in_order)
        strings_sort(&rows);
    return strings_join(arena, &rows, "\n");
}

bool same_queues(struct arena *arena, const batchcfg_table *a, const batchcfg_table *b,
                 bool in_order)
{
    return text_equal(as_text(arena, a, in_order), as_text(arena, b, in_order));
}

/* ---- Survey lines ---- */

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

struct row {
    batchcfg_survey_row published;
    directive_list lines;
};

struct rows {
    LIST(const batchcfg_survey_row *) published;
    struct row *last;
};

static struct variant_table sweep_start(struct arena *arena, struct arena *scratch,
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

static void sweep_cells(struct variant_table *sweep,
                        void (*note)(struct variant_table *, const struct answer *, size_t cell))
{
    for (size_t cell = 0; cell < sweep->space->count; cell++, arena_reset(sweep->cell_arena)) {
        if (!space_is_possible(sweep->space, cell))
            continue;
        struct answer answer =
            space_ask(sweep->cell_arena, sweep->space, sweep->platform, cell, NULL);
        sweep->possible[cell] = answer.job != NULL;
        if (answer.job)
            note(sweep, &answer, cell);
    }
}

static variant_list *variants_at(struct variant_table *sweep, const struct place *at)
{
    variant_list *variants = map_get(&sweep->elements, map_key_of(sweep->cell_arena, at));
    return variants ? variants
                    : map_ensure(sweep->scratch, &sweep->elements, map_key_of(sweep->scratch, at),
                                 sizeof *variants);
}

static void note_line(struct variant_table *sweep, const struct place *at, const char *text,
                      size_t cell)
{
    variant_list *variants = variants_at(sweep, at);
    size_t i = 0;
    while (i < variants->count && !text_equal(variants->items[i].text, text))
        i++;
    if (i == variants->count)
        LIST_PUSH(sweep->scratch, *variants,
                  (struct variant){text_copy(sweep->scratch, text),
                                   NEW_ARRAY(sweep->scratch, bool, sweep->space->count)});
    variants->items[i].cells[cell] = true;
}

/* Neighbouring lines for the same cases share a row. */
static void add_line(const struct variant_table *sweep, struct rows *rows, const char *condition,
                     const struct place *at, const char *text)
{
    struct arena *arena = sweep->arena;
    if (!rows->last || !text_equal(rows->last->published.condition, condition)) {
        rows->last = NEW(arena, struct row);
        rows->last->published.condition = text_printable(arena, condition);
        LIST_PUSH(arena, rows->published, &rows->last->published);
    }
    struct row *row = rows->last;
    LIST_PUSH(arena, row->lines, directive_new(arena, at, text_printable(arena, text)));
    row->published.directives = row->lines.items;
    row->published.directive_count = row->lines.count;
}

static const char *describe_cells(const struct variant_table *sweep, const bool *cells)
{
    condition_list conditions =
        least_conditions(sweep->scratch, sweep->space, cells, sweep->possible);
    string_list texts = {0};
    FOR_EACH (struct condition, condition, conditions)
        LIST_PUSH(sweep->scratch, texts, condition->text);
    return strings_join(sweep->scratch, &texts, "; or ");
}

/* Says whether any case selects the element. */
static bool add_variants(const struct variant_table *sweep, struct rows *rows,
                         const struct place *at)
{
    const variant_list *variants = map_get(&sweep->elements, map_key_of(sweep->scratch, at));
    for (size_t i = 0; variants && i < variants->count; i++)
        add_line(sweep, rows, describe_cells(sweep, variants->items[i].cells), at,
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

static void note_batch(struct variant_table *sweep, const struct answer *answer, size_t cell)
{
    const struct batch *batch = sweep->platform->batch;
    FOR_EACH (const struct group *, group, answer->groups)
        FOR_EACH (const struct line *, directive, (*group)->lines)
            variants_at(sweep, (*directive)->at);
    FOR_EACH (const struct line *, directive, answer->directives)
        note_line(sweep, (*directive)->at, unfilled_directive(sweep->cell_arena, batch, *directive),
                  cell);
    if (batch_text(batch, BATCH_SUBMIT))
        note_line(sweep, batch_place(batch, BATCH_SUBMIT),
                  submit_text(sweep->cell_arena, batch, &answer->submitted), cell);
}

static const char *survey_batch_lines(struct arena *arena, struct arena *scratch,
                                      const struct platform *platform, batchcfg_survey *survey)
{
    const struct batch *batch = platform->batch;
    struct variant_table sweep = sweep_start(arena, scratch, platform, BY_SELECTORS);
    sweep_cells(&sweep, note_batch);
    struct rows directives = {0};
    FOR_EACH (const struct group *, group, batch->groups)
        FOR_EACH (const struct line *, directive, (*group)->lines)
            if (!add_variants(&sweep, &directives, (*directive)->at))
                add_line(&sweep, &directives, "no case", (*directive)->at,
                         unfilled_directive(scratch, batch, *directive));
    struct rows commands = {0};
    add_variants(&sweep, &commands, batch_place(batch, BATCH_SUBMIT));
    survey->rows = directives.published.items;
    survey->row_count = directives.published.count;
    survey->submit_rows = commands.published.items;
    survey->submit_row_count = commands.published.count;
    return sweep.space->incomplete;
}

/* ---- The launch line and the environment ---- */

static void note_launch(struct variant_table *sweep, const struct answer *answer, size_t cell)
{
    const struct launch_choice *choice = &answer->launch;
    if (choice->launcher_error && sweep->platform->machine->launchers.count > 0) {
        sweep->possible[cell] = false;
        return;
    }
    const char *text = launch_text(sweep->cell_arena, choice);
    if (*text)
        note_line(sweep, choice->launcher->scope.at, text, cell);
    FOR_EACH (const struct clause *, setting, choice->settings)
        note_line(sweep, (*setting)->scope.at, setting_text(sweep->cell_arena, *setting), cell);
}

/* The first fills in the directives and the submit command, and the second the launch line and the
 * environment. Each returns why some cases were left out, or NULL. */
static const char *survey_launch_lines(struct arena *arena, struct arena *scratch,
                                       const struct platform *platform, batchcfg_survey *survey)
{
    struct variant_table sweep = sweep_start(arena, scratch, platform, BY_LAUNCH_RULES);
    sweep_cells(&sweep, note_launch);
    struct rows commands = {0};
    FOR_EACH (const struct launcher, launcher, platform->machine->launchers)
        add_variants(&sweep, &commands, launcher->scope.at);
    struct rows settings = {0};
    FOR_EACH (const struct environment_group, group, platform->machine->environment)
        FOR_EACH (const struct clause, setting, group->settings)
            add_variants(&sweep, &settings, setting->scope.at);
    survey->launch_rows = commands.published.items;
    survey->launch_row_count = commands.published.count;
    survey->environment_rows = settings.published.items;
    survey->environment_row_count = settings.published.count;
    return sweep.space->incomplete;
}

/* ---- Survey queues ---- */

/* For queues that count both, on a machine whose nodes are not described. */
enum { USUAL_TASKS_PER_NODE = 64 };

struct charter {
    struct arena *arena;
    struct arena *cell_arena;
    const struct platform *platform;
    const struct space *space;
    shortfall_list shortfalls;
};

static bool lies_in_hole(const struct charter *charter, size_t size_cell, struct range time)
{
    FOR_EACH (const struct shortfall, shortfall, charter->shortfalls)
        if (is_hole(shortfall) && shortfall->cell == size_cell &&
            range_holds(shortfall->seconds, time.min))
            return true;
    return false;
}

static const batchcfg_region *region_at(const struct charter *charter, size_t size_cell,
                                        size_t time_point, struct range size)
{
    size_t cell = size_cell + time_point;
    struct range time = point_of(space_axis(charter->space, AXIS_WALLTIME), cell)->range;
    const struct job *job =
        space_ask(charter->cell_arena, charter->space, charter->platform, cell, NULL).job;
    batchcfg_region region = {.min_size = size.min,
                              .max_size = size.max,
                              .min_seconds = time.min,
                              .max_seconds = time.max,
                              .queue = "",
                              .fit = job ? job->booking.fit : BATCHCFG_NO_QUEUE,
                              .is_hole = lies_in_hole(charter, size_cell, time)};
    if (job && region.fit != BATCHCFG_NO_QUEUE)
        region.queue = text_printable(charter->arena, job->booking.queue_name);
    arena_reset(charter->cell_arena);
    return arena_copy(charter->arena, &region, sizeof region);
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

static void add_regions(const struct charter *charter, batchcfg_survey *survey)
{
    const struct space *space = charter->space;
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
            LIST_PUSH(charter->arena, regions, region_at(charter, cell, time, size));
    }
    survey->size_unit = in_tasks ? "tasks" : "nodes";
    survey->regions = regions.items;
    survey->region_count = regions.count;
}

/* The regions are of full nodes, so a hole for other packings is only among these. */
static void add_holes(const struct charter *charter, batchcfg_survey *survey)
{
    string_list holes = {0};
    FOR_EACH (const struct shortfall, shortfall, charter->shortfalls)
        if (is_hole(shortfall) && !shortfall->is_repeat)
            LIST_PUSH(charter->arena, holes, text_printable(charter->arena, shortfall->text));
    survey->holes = holes.items;
    survey->hole_count = holes.count;
}

/* Fills in the regions and the holes. Returns why some cases were left out, or NULL. */
static const char *survey_queues(struct arena *arena, struct arena *scratch,
                                 const struct platform *platform, batchcfg_survey *survey)
{
    const struct space *space = space_new(scratch, platform, 1, BY_SIZE_AND_TIME);
    struct charter charter = {arena, arena_child(scratch), platform, space,
                              find_shortfalls(scratch, space, platform)};
    add_regions(&charter, survey);
    add_holes(&charter, survey);
    return space->incomplete;
}

/* ---- Survey ---- */

struct surveyor {
    struct arena *arena;
    struct arena *scratch;
    struct platform platform;
    const struct expectation_file *file; /* the one being read */
    LIST(const batchcfg_expectation *) expectations;
};

/* The gravest of its claims' verdicts, which are in that order after the first. */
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
