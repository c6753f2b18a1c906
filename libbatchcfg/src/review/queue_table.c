/* Writes each limit of a queue in one spelling, so that tables can be shown and compared. */
#include "review/queue_table.h"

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
