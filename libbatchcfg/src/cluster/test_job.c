/* Reduces a resolved job to a test job, and collects the findings about such jobs. */
#include "cluster/test_job.h"

#include "base/shell.h"
#include "job/options.h"

/* ---- Findings, each made once ---- */

bool report_once(struct report *report, const struct place *at, const char *subject)
{
    struct arena *arena = report->findings->arena;
    return map_add(arena, &report->said, text_format(arena, "%p %s", (const void *)at, subject));
}

void report_add(struct report *report, batchcfg_severity severity, const struct place *at,
                enum rule rule, const char *help, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_vformat(report->findings->arena, format, arguments);
    va_end(arguments);
    report->faults += severity != BATCHCFG_NOTE;
    if (report_once(report, at, message))
        finding_add(report->findings, severity, at, rule, help, message);
}

/* ---- The test job ---- */

/* A line that cannot be filled is left out, since the rest of the job can still be compared. */
static void add_options(struct test_job *test_job, struct job *job)
{
    struct arena *arena = job->arena;
    given_list all = job_uses(job, NULL).given;
    given_list known = {0};
    FOR_EACH (struct given, given, all) {
        if (given_is_argument(given) && !given->doubt && given_needs_shell(arena, given))
            given->doubt =
                text_format(arena, "only a shell could read the argument '%s'", given->text);
        if (given->doubt) {
            test_job->unknown = given->doubt;
            test_job->remedy = given->remedy;
            continue;
        }
        LIST_PUSH(arena, known, *given);
        if (given->origin == FROM_SCRIPT)
            LIST_PUSH(arena, test_job->proposal.directives, given->text);
        else if (given_is_argument(given))
            shell_split(arena, given->text, &test_job->proposal.arguments);
    }
    test_job->uses = uses_read(arena, job->platform.batch->scheduler, known);
}

/* If the machine does not state `variable`, the value comes from `shape`, so that field is blamed.
 */
static struct figure figure_of(const struct job *job, const struct variable *variable, long value,
                               const struct variable *shape)
{
    const struct machine *machine = job->platform.machine;
    const char *compiler = variable_get(job->variables, VAR(COMPILER));
    const char *mpilib = variable_get(job->variables, VAR(MPILIB));
    const struct field *field = machine_field(machine, variable->name, compiler, mpilib);
    field = field ? field : machine_field(machine, shape->name, compiler, mpilib);
    return (struct figure){variable->name, value, field ? field->at : machine->at};
}

static void add_figures(struct test_job *test_job, const struct job *job)
{
    const struct node_limits *node = &job->variables->layout->node;
    const struct variable *gpus = variable_integer(job->variables, VAR(GPUS_PER_NODE), 0) > 0
                                      ? VAR(GPUS_PER_NODE)
                                      : VAR(MAX_GPUS_PER_NODE);
    test_job->max_cpus = figure_of(job, VAR(MAX_TASKS_PER_NODE), node->cpus, VAR(CORES_PER_NODE));
    test_job->max_tasks =
        figure_of(job, VAR(MAX_MPITASKS_PER_NODE), node->usual_tasks, VAR(CORES_PER_NODE));
    test_job->max_gpus = figure_of(job, gpus, variable_integer(job->variables, gpus, 0), gpus);
}

struct test_job *test_job_of(struct job *job, const struct witness *witness)
{
    const struct booking *booking = &job->booking;
    struct test_job *test_job = NEW(job->arena, struct test_job);
    *test_job = (struct test_job){
        .job = job->spec->name,
        .queue_name = booking->queue_name,
        .queue = booking->queue,
        .at = booking->queue ? booking->queue->at : batch_home(job->platform.batch),
        .walltime = booking->walltime,
        .nodes = job->layout->nodes,
        .tasks_per_node = job->layout->per_node,
        .threads = job->layout->threads,
        .is_sized = job->layout->is_sized,
        .command = witness_command(job->arena, job->platform.site, witness, "resolve"),
    };
    add_figures(test_job, job);
    add_options(test_job, job);
    return test_job;
}
