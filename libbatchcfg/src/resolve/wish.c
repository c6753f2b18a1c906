#include "resolve/wish.h"

#include "resolve/expand.h"

void set_time(struct wish *wish, struct duration time, const char *origin,
              const struct xml_node *node)
{
    if (wish->time_is_forced)
        return;
    wish->time = time;
    wish->time_origin = origin;
    wish->time_node = node;
}

/* The user's request is for the primary job. A case directory stores one for each. */
static struct value requested(struct job *job, const char *name)
{
    struct value value =
        job->spec == job->primary ? variable_find(job, name) : variable_find_in_files(job, name);
    value.text = value_fill(job, name, value);
    return text_is_blank(value.text) ? (struct value){0} : value;
}

static void force_time(struct job *job, struct wish *wish)
{
    const char *name = "JOB_WALLCLOCK_TIME";
    const char *text = map_get(job->request->values, name);
    if (text_is_blank(text))
        return;
    set_time(wish, value_as_time(job, name, text, NULL), name, NULL);
    wish->time_is_forced = true;
}

struct wish make_wish(struct job *job)
{
    struct wish wish = {.queue = requested(job, "USER_REQUESTED_QUEUE").text,
                        .extent = {job->whole.nodes, job->whole.tasks}};
    if (job->sized)
        wish.extent =
            (struct extent){divide_up(job->own.tasks, job->whole.per_node), job->own.tasks};
    struct value time = requested(job, "USER_REQUESTED_WALLTIME");
    const struct entry *field =
        job->spec == job->primary ? NULL : job_field(job->spec, job->machine->name, "walltime");
    if (time.text)
        set_time(&wish, value_as_time(job, "the requested walltime", time.text, time.node),
                 "the request", time.node);
    else if (field && *field->text)
        set_time(&wish,
                 value_as_time(job, "walltime",
                               expand_to_text(job, IN_RULE, field->node, field->text), field->node),
                 "the workflow", field->node);
    force_time(job, &wish);
    return wish;
}

bool user_asks(const struct job *job)
{
    return map_get(job->request->values, "USER_REQUESTED_QUEUE") ||
           map_get(job->request->values, "USER_REQUESTED_WALLTIME");
}

void note_unused_request(struct job *job)
{
    if (job->spec != job->primary && user_asks(job))
        add_note(job->findings, NULL, "primary-job-only",
                 "for any job, use --set JOB_QUEUE=NAME or --set JOB_WALLCLOCK_TIME=HH:MM:SS",
                 "a requested queue and walltime are for %s alone, and not for %s",
                 job->primary->name, job->spec->name);
}
