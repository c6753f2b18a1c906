#include "resolve/demand.h"

#include "resolve/stored.h"

/* The user's request is for the primary job. A case directory stores one for each. */
static struct value requested(struct variables *variables, const struct variable *variable,
                              bool is_primary)
{
    struct value value =
        is_primary ? variable_find(variables, variable) : stored_value(variables, variable);
    value.text = value_fill(variables, variable->name, value);
    return text_is_blank(value.text) ? (struct value){0} : value;
}

static struct timing timing_of_job(struct variables *variables, bool is_primary)
{
    struct findings *findings = variables->findings;
    const char *name = VAR(JOB_WALLCLOCK_TIME)->name;
    const char *forced = variable_given(variables, VAR(JOB_WALLCLOCK_TIME));
    if (!text_is_blank(forced))
        return (struct timing){value_as_time(findings, name, forced, NULL), name, NULL, true};
    struct value time = requested(variables, VAR(USER_REQUESTED_WALLTIME), is_primary);
    if (time.text)
        return (struct timing){
            value_as_time(findings, "the requested walltime", time.text, time.at), "the request",
            time.at, false};
    const struct entry *field =
        is_primary ? NULL : job_field(variables->spec, variables->machine->name, "walltime");
    if (!field || !*field->text)
        return (struct timing){0};
    const char *text =
        value_fill(variables, NULL,
                   (struct value){.text = field->text, .kind = VALUE_REQUIRED, .at = field->at});
    return (struct timing){value_as_time(findings, "walltime", text, field->at), "the workflow",
                           field->at, false};
}

/* CIME packs a sized job as it packs the case, whatever the job's own tasks_per_node. */
static struct extent extent_of_job(struct variables *variables)
{
    const struct layout *whole = &variables->booked->whole;
    const struct layout *own = job_layout(variables);
    return own->is_sized ? (struct extent){divide_up(own->tasks, whole->per_node), own->tasks}
                         : (struct extent){whole->nodes, whole->tasks};
}

/* A later job for which nothing was asked may fall back on the default queue, as in CIME. */
static bool insists(struct variables *variables, const char *queue, bool is_users_job)
{
    if (variable_logical(variables, VAR(REQUIRE_QUEUE)) && queue)
        return true;
    return variables->findings->refuses_traps && (queue || is_users_job) &&
           !variable_given(variables, VAR(REQUIRE_QUEUE));
}

struct demand demand_of_job(struct variables *variables, bool is_primary)
{
    bool is_final = variables->queue_is_read_back;
    const char *queue =
        requested(variables, VAR(USER_REQUESTED_QUEUE), is_primary || is_final).text;
    struct timing time = timing_of_job(variables, is_primary);
    return (struct demand){
        .job = variables->spec->name,
        .extent = extent_of_job(variables),
        .queue = queue,
        .forced_queue = variable_given(variables, VAR(JOB_QUEUE)),
        .takes_unlisted = queue && variable_logical(variables, VAR(FORCE_QUEUE)),
        .is_final = is_final,
        .insists = insists(variables, queue, is_primary || (time.duration.form && !time.at)),
        .is_test = variable_logical(variables, VAR(TEST)),
        .time = time,
    };
}

bool user_requests(const struct variables *variables)
{
    return variable_given(variables, VAR(USER_REQUESTED_QUEUE)) ||
           variable_given(variables, VAR(USER_REQUESTED_WALLTIME));
}
