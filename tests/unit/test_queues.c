/* The choice of a queue and a walltime. */
#include "harness/harness.h"

#define THREE_QUEUES(strict, is_default)                                                           \
    "<queues><queue strict='" strict "' nodemax='2' walltimemax='00:30:00'>debug</queue>\n"        \
    "<queue strict='true' nodemax='4' walltimedef='01:00:00' walltimemax='02:00:00'>short</queue>" \
    "<queue " is_default " nodemin='5' nodemax='10' walltimemax='12:00:00'>regular</queue>"        \
    "</queues>"
#define USUAL THREE_QUEUES("true", "default='true'")
#define SOFT(time)                                                                                 \
    QUEUES(QUEUE("default='true' walltimemax='" time "'", "regular")                               \
               QUEUE("strict='true' walltimemax='00:30:00'", "debug"))
#define SPACED                                                                                     \
    QUEUES(QUEUE("default='true' nodemax='2' walltimemax='01:00:00'", "short")                     \
               QUEUE("walltimemax='10:00:00'", " long "))
#define GETS(name, time) .queue = name, .walltime = time
#define ARCHIVE .options.job = "case.st_archive"

static const struct resolve_row choices[] = {
    {"the first that fits", USUAL, GETS("debug", "00:30:00")},
    {"three nodes", USUAL, .values = "NTASKS=-3", GETS("short", "01:00:00")},
    {"five nodes", USUAL, .values = "NTASKS=-5", GETS("regular", "12:00:00")},
    {"a second too long", USUAL, .values = "USER_REQUESTED_WALLTIME=00:30:01",
     GETS("short", "00:30:01")},
    {"by name", USUAL, .values = "USER_REQUESTED_QUEUE=short", GETS("short", "01:00:00")},
    {"too long for any", USUAL, .values = "USER_REQUESTED_WALLTIME=03:00:00",
     GETS("debug", "03:00:00"), .diagnostics = "walltime-range"},
    {"a test that is too long for any", USUAL, .values = "USER_REQUESTED_WALLTIME=03:00:00 TEST=1",
     GETS("debug", "00:30:00"), .diagnostics = "walltime-range"},
    {"a short walltimemax beside strict ones is only a default", SOFT("00:30:00"),
     .values = "USER_REQUESTED_WALLTIME=12:00:00", GETS("regular", "12:00:00")},
    {"but no centre allows just any time", SOFT("00:30:00"),
     .values = "USER_REQUESTED_WALLTIME=100:00:00", GETS("regular", "100:00:00"),
     .diagnostics = "walltime-range", .says = TEXTS("over 48 hours")},
    {"it is a limit if the queue is strict itself", SOFT("00:30:00"),
     .values = "USER_REQUESTED_QUEUE=debug USER_REQUESTED_WALLTIME=12:00:00",
     GETS("debug", "12:00:00"), .diagnostics = "walltime-range"},
    {"or if it is long enough for a production run", SOFT("12:00:00"),
     .values = "USER_REQUESTED_WALLTIME=13:00:00", GETS("regular", "13:00:00"),
     .diagnostics = "walltime-range"},
    {"a name with spaces cannot be requested", SPACED, .values = "USER_REQUESTED_QUEUE=long",
     GETS("short", "01:00:00"), .diagnostics = "unknown-queue", .says = TEXTS("spaces")},
    {"CESM 2.1 sends the job there as to an unlisted queue", SPACED, .site.release = "cesm-2.1",
     .values = "USER_REQUESTED_QUEUE=long", GETS("long", "01:00:00"),
     .diagnostics = "unknown-queue"},
    {"it can be chosen, but no selector names it", WHEN("queue='long'", DIRECTIVE("-H")) SPACED,
     .values = "NTASKS=-3", GETS("long", "10:00:00"), .directives = ""},
    {"too large for any", USUAL, .values = "NTASKS=-11", GETS("regular", "12:00:00"),
     .diagnostics = "no-queue-fits"},
    {"too large for the one named", USUAL, .values = "USER_REQUESTED_QUEUE=debug NTASKS=-3",
     GETS("regular", "12:00:00"), .diagnostics = "no-queue-fits"},
    {"a request that a job ignores is noted", USUAL, .values = "USER_REQUESTED_QUEUE=short",
     ARCHIVE, GETS("debug", "00:20:00"), .says = TEXTS(": note: ", "JOB_QUEUE")},
    {"a mistyped queue falls back and drops the walltime", USUAL,
     .values = "USER_REQUESTED_QUEUE=debgu USER_REQUESTED_WALLTIME=00:10:00",
     GETS("regular", "12:00:00"), .diagnostics = "unknown-queue"},
    {"a mistyped queue is fatal if strict", USUAL,
     .values = "USER_REQUESTED_QUEUE=debgu USER_REQUESTED_WALLTIME=00:10:00",
     .options.strict = true, REFUSED("unknown-queue strict", "did you mean 'debug'?", "dropping")},
    {"the default is tried first", QUEUES(QUEUE("", "a") QUEUE("default='true'", "b")),
     GETS("b", "00:20:00")},
    {"strict counts only as the literal true", THREE_QUEUES("1", "default='true'"),
     .values = "USER_REQUESTED_WALLTIME=01:00:00", GETS("debug", "01:00:00"),
     .diagnostics = "walltime-range boolean-spelling"},
    {"no queues",
     .files =
         TEXTS("site/config_batch.xml", BATCH_FILE(BLOCK("kelp", "slurm", "") KELP_GENERIC(""))),
     REFUSED("no-queues", "kelp has no queues", "read: site/config_batch.xml", "<queues>")},
    {"no default to fall back on", THREE_QUEUES("true", ""), .values = "NTASKS=-11",
     REFUSED("no-queue-fits default-queue", "default=\"true\"")},
};

#define OUTRIGHT "JOB_WALLCLOCK_TIME=3:00:00"

static const struct resolve_row walltime_set_outright[] = {
    {"with a mistyped queue", USUAL, .values = OUTRIGHT " USER_REQUESTED_QUEUE=debgu",
     .walltime = "3:00:00", .diagnostics = "unknown-queue"},
    {"in a later job", USUAL, .values = OUTRIGHT, ARCHIVE, .walltime = "3:00:00",
     .diagnostics = "walltime-range"},
    {"in a test", USUAL, .values = OUTRIGHT " TEST=1", .walltime = "3:00:00",
     .diagnostics = "walltime-range"},
};

#define BY_TASKS QUEUES(QUEUE("default='true' jobmax='4'", "a") QUEUE("jobmin='5'", "b"))
#define BY_JOB                                                                                     \
    QUEUES(QUEUE("jobname='case.st_archive'", "xfer") QUEUE("walltimemax='01:00:00'", "work"))

#define BY_NODES QUEUES(QUEUE("default='true' nodemax='2'", "a") QUEUE("nodemin='3'", "b"))
#define SIZED(tasks, per_node)                                                                     \
    ARCHIVE,                                                                                       \
        .files =                                                                                   \
            TEXTS("site/config_workflow.xml",                                                      \
                  "<config_workflow><workflow_jobs id='default'><job name='case.run'/>"            \
                  "<job name='case.st_archive'>" TAG("task_count", tasks)                          \
                      TAG("tasks_per_node", per_node) "</job></workflow_jobs></config_workflow>")

static const struct resolve_row limits[] = {
    {"a sized job is packed as the case is", BY_NODES, SIZED("16", "2"), .nodes = 8, .queue = "a"},
    {"and a part of a node counts", BY_NODES, SIZED("17", "8"), .nodes = 3, .queue = "b"},
    {"at jobmax", BY_TASKS, .values = "NTASKS=4", .queue = "a"},
    {"at jobmin", BY_TASKS, .values = "NTASKS=5", .queue = "b"},
    {"another job's queue", BY_JOB, .queue = "work"},
    {"the job's own queue", BY_JOB, ARCHIVE, .queue = "xfer"},
};

#define TIME(format, typed, sent)                                                                  \
    "'" typed "' as '" format "'",                                                                 \
        TAG("walltime_format", format) QUEUES(QUEUE("walltimemax='5-00:00:00'", "q")),             \
        .values = "USER_REQUESTED_WALLTIME=" typed, .walltime = sent

static const struct resolve_row times[] = {
    {TIME("%H:%M:%S", "1:2:3", "01:02:03")},
    {TIME("%H:%M:%S", "00:90:00", "01:30:00")},
    {TIME("%H:%M", "2-01:30:00", "49:30")},
    {TIME("%H:%M:%S", "01:30", "01:30:00"), .diagnostics = "ambiguous-time"},
    {TIME("%H:%M:%S", "90", "00:01:30"), .diagnostics = "ambiguous-time"},
    {TIME("%H:%M:%S", "0", "00:00:00"), .diagnostics = "walltime-range ambiguous-time"},
    {TIME("%Mm", "24:00:00", "00m"), .diagnostics = "walltime-format"},
    {TIME("", "01:30", "01:30"), .diagnostics = "ambiguous-time"},
};

int main(int argc, char **argv)
{
    ADD_ROWS(choices, check_resolve);
    ADD_ROWS(walltime_set_outright, check_resolve);
    ADD_ROWS(limits, check_resolve);
    ADD_ROWS(times, check_resolve);
    return run_added_tests(argc, argv);
}
