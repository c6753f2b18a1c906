#include "diff_json.h"

static json_t *json_values(const batchcfg_value *const *values, size_t count)
{
    json_t *object = json_object();
    for (size_t i = 0; i < count; i++)
        json_put_text(object, values[i]->name, values[i]->value);
    return object;
}

static json_t *json_change(const void *item)
{
    const batchcfg_change *change = item;
    json_t *example = json_values(change->example, change->example_count);
    json_t *removed = json_texts(change->removed, change->removed_count);
    json_t *added = json_texts(change->added, change->added_count);
    return JSON_PACK("{so so so so so}", TEXT(change, machine), TEXT(change, condition), "case",
                     example, "removed", removed, "added", added);
}

static json_t *json_queue_change(const void *item)
{
    const batchcfg_queue_change *change = item;
    return JSON_PACK("{so so so}", TEXT(change, machine), "before", json_table_rows(change->before),
                     "after", json_table_rows(change->after));
}

static json_t *json_incomplete(const void *item)
{
    const batchcfg_value *gap = item;
    return JSON_PACK("{so so}", "machine", json_text(gap->name), "reason", json_text(gap->value));
}

static json_t *json_uncompared(const void *item)
{
    const batchcfg_value *file = item;
    return JSON_PACK("{so so}", "file", json_text(file->name), "holds", json_text(file->value));
}

static json_t *json_summary(const batchcfg_job_summary *job)
{
    if (job->is_absent)
        return json_null();
    if (job->error)
        return JSON_PACK("{so}", TEXT(job, error));
    return JSON_PACK("{sI sI sI so so sI}", NUMBER(job, nodes), NUMBER(job, tasks),
                     NUMBER(job, threads), TEXT(job, queue), TEXT(job, walltime),
                     NUMBER(job, seconds));
}

static json_t *json_case_change(const void *item)
{
    const batchcfg_case_change *change = item;
    /* clang-format off */
    return JSON_PACK("{so so so so so so}",
        TEXT(change, name),
        TEXT(change, machine),
        "entry", json_values(change->entry, change->entry_count),
        "case", json_values(change->example, change->example_count),
        "before", json_summary(change->before),
        "after", json_summary(change->after));
    /* clang-format on */
}

static json_t *json_line(const void *item)
{
    const batchcfg_directive *directive = item;
    return json_text(directive->text);
}

static json_t *json_row(const void *item)
{
    const batchcfg_survey_row *row = item;
    json_t *lines = json_each(row->directives, row->directive_count, json_line);
    return JSON_PACK("{so so}", TEXT(row, condition), "lines", lines);
}

static json_t *json_survey(const void *item)
{
    const batchcfg_survey *survey = item;
    /* clang-format off */
    return JSON_PACK("{so so so so so so so}",
        TEXT(survey, machine),
        TEXT(survey, batch_system),
        "directives", json_each(survey->rows, survey->row_count, json_row),
        "submit", json_each(survey->submit_rows, survey->submit_row_count, json_row),
        "launch", json_each(survey->launch_rows, survey->launch_row_count, json_row),
        "environment", json_each(survey->environment_rows, survey->environment_row_count, json_row),
        "queues", json_table_rows(survey->queues));
    /* clang-format on */
}

json_t *json_difference(const batchcfg_difference *diff)
{
    /* clang-format off */
    return JSON_PACK("{so so so so so so so so sf sf}",
        "changes", json_each(diff->changes, diff->change_count, json_change),
        "added_machines", json_texts(diff->added_machines, diff->added_machine_count),
        "removed_machines", json_texts(diff->removed_machines, diff->removed_machine_count),
        "incomplete", json_each(diff->incomplete, diff->incomplete_count, json_incomplete),
        "queue_changes", json_each(diff->queue_changes, diff->queue_change_count, json_queue_change),
        "new_machines", json_each(diff->added_surveys, diff->added_machine_count, json_survey),
        "case_changes", json_each(diff->case_changes, diff->case_change_count, json_case_change),
        "uncompared", json_each(diff->uncompared, diff->uncompared_count, json_uncompared),
        "node_hours_before", diff->node_hours_before,
        "node_hours_after", diff->node_hours_after);
    /* clang-format on */
}
