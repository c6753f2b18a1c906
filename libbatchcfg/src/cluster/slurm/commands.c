/* Runs Slurm's commands, explains their failures, and builds a cluster from their output. */
#include "cluster/slurm/commands.h"

#include "base/files.h"
#include "base/process.h"
#include "cluster/slurm/readers.h"
#include "scheduler/scheduler.h"

/* ---- Running one command ---- */

enum { LONGEST_REPLY = 128 << 20 }; /* a node takes about 1 KB */
enum { DEFAULT_SLURM_TIMEOUT_MS = 30000 };
enum { NOT_FOUND_STATUS = 127 };

static const char *one_line(struct arena *arena, const char *text)
{
    string_list lines = strings_split(arena, text_printable(arena, text), "\n", false);
    return strings_join(arena, &lines, "; ");
}

/* Slurm's exit status does not tell a refusal from a daemon that is out of reach. */
static bool blames_connection(const char *words)
{
    static const char *const signs[] = {
        "Unable to contact slurm controller",
        "Socket timed out",
        "Zero Bytes were transmitted",
        "Protocol authentication error",
        "in standby mode",
        "Communication connection failure",
    };
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strstr(words, signs[i]))
            return true;
    return false;
}

static bool is_on_path(const struct channel *channel, const char *program)
{
    struct arena *arena = channel->findings->arena;
    const char *path = text_or(surroundings_get(channel->surroundings, "PATH"), "");
    string_list folders = strings_split(arena, path, ":", false);
    FOR_EACH (const char *, folder, folders)
        if (file_exists(path_join(arena, *folder, program)))
            return true;
    return false;
}

struct reply slurm_run(struct arena *arena, const struct channel *channel, const char *const *argv,
                       const char *input)
{
    struct process process = {
        .argv = argv,
        .inherited = channel->surroundings->environment,
        .supervised = true, /* so it is found on the site's PATH, and its status is known */
        .input = input,
        .output_limit = LONGEST_REPLY,
        .timeout_ms = channel->timeout_ms ? channel->timeout_ms : DEFAULT_SLURM_TIMEOUT_MS,
    };
    LIST_PUSH(arena, process.environment, "SLURM_TIME_FORMAT=standard");
    struct process_result result = process_run(arena, channel->findings, &process);
    if (result.status == NOT_FOUND_STATUS && !is_on_path(channel, argv[0]))
        return (struct reply){REPLY_NO_PROGRAM, "", "it is not on the PATH"};
    if (result.end == PROCESS_TOO_LOUD)
        return (struct reply){REPLY_FAILED, "", "it prints too much"};
    if (result.end != PROCESS_EXITED)
        return (struct reply){
            REPLY_NO_SERVER, "",
            text_format(arena, "there was no reply within %g seconds", process.timeout_ms / 1e3)};
    struct reply reply = {REPLY_DONE, result.output, one_line(arena, result.errors)};
    if (result.status > 0)
        reply.kind = blames_connection(reply.words) ? REPLY_NO_SERVER : REPLY_FAILED;
    return reply;
}

/* The submit command of another scheduler that is installed here, or NULL. */
static const char *other_command(const struct channel *channel)
{
    for (const struct scheduler *const *other = schedulers; *other; other++)
        if (*other != &scheduler_slurm && is_on_path(channel, (*other)->command))
            return (*other)->command;
    return NULL;
}

static void report_no_program(const struct channel *channel, const char *program)
{
    const char *other = other_command(channel);
    if (other)
        add_error(channel->findings, NULL, RULE_OTHER_SCHEDULER,
                  "init can write a port without asking, if you give it `scheduler`",
                  "this host has %s and no %s, so its scheduler is not Slurm, which is the only "
                  "one that batchcfg can ask",
                  other, program);
    else
        add_error(
            channel->findings, NULL, RULE_NO_SLURM,
            "run this on a login node, with Slurm's module loaded if it has one; init can also "
            "write a port for Slurm, PBS or LSF without asking, if you give it `scheduler`",
            "there is no Slurm here: %s is not on the PATH", program);
}

void slurm_give_up(const struct channel *channel, const char *program, struct reply reply)
{
    if (reply.kind == REPLY_NO_PROGRAM)
        report_no_program(channel, program);
    else if (reply.kind == REPLY_NO_SERVER)
        add_error(channel->findings, NULL, RULE_NO_CONTROLLER,
                  "try again later or, if it is only slow, raise `timeout_ms`",
                  "Slurm's controller does not answer %s: %s", program, reply.words);
    else
        add_error(channel->findings, NULL, RULE_NO_SLURM, NULL, "Slurm's %s does not work here: %s",
                  program, *reply.words ? reply.words : "it gives no reason");
    guard_raise(BATCHCFG_IO);
}

/* ---- Asking what the cluster is like ---- */

struct inquiry {
    struct arena *arena;
    const struct channel *channel;
    struct cluster *cluster;
};

/* A site may keep any of these private. --all adds the partitions that are hidden, or closed. */
static const char *show_all(const struct inquiry *inquiry, const char *subject)
{
    const char *argv[] = {"scontrol", "--all", "--local", "--oneliner", "show", subject, NULL};
    struct reply reply = slurm_run(inquiry->arena, inquiry->channel, argv, NULL);
    if (reply.kind == REPLY_DONE)
        return reply.output;
    if (reply_is_breakdown(reply))
        slurm_give_up(inquiry->channel, "scontrol", reply);
    inquiry->cluster->refusal =
        text_format(inquiry->arena, "Slurm does not show its %s (%s)", subject,
                    *reply.words ? reply.words : text_squeeze(inquiry->arena, reply.output));
    return "";
}

static void ask_controller(const struct inquiry *inquiry)
{
    const char *argv[] = {"scontrol", "show", "config", NULL};
    struct reply reply = slurm_run(inquiry->arena, inquiry->channel, argv, NULL);
    if (reply.kind != REPLY_DONE)
        slurm_give_up(inquiry->channel, "scontrol", reply);
    read_slurm_config(inquiry->arena, inquiry->cluster, reply.output);
    if (!*inquiry->cluster->version)
        slurm_give_up(inquiry->channel, "scontrol",
                      (struct reply){REPLY_FAILED, "", "it does not print Slurm's configuration"});
    read_slurm_partitions(inquiry->arena, inquiry->cluster, show_all(inquiry, "partitions"));
    read_slurm_nodes(inquiry->arena, inquiry->cluster, show_all(inquiry, "nodes"));
}

/* Slurm goes by the process's own identity, whatever $USER says. */
static const char *identity(const struct inquiry *inquiry, const char *flag)
{
    return slurm_run(inquiry->arena, inquiry->channel, (const char *[]){"id", flag, NULL}, NULL)
        .output;
}

/* After one failure, it asks no more. `words` ends with NULL. */
static const char *ask_database(const struct inquiry *inquiry, const char *const *words)
{
    if (inquiry->cluster->database_fault)
        return "";
    string_list argv =
        strings_split(inquiry->arena, "sacctmgr --noheader --parsable2 show", " ", false);
    do
        LIST_PUSH(inquiry->arena, argv, *words);
    while (*words++);
    struct reply reply = slurm_run(inquiry->arena, inquiry->channel, argv.items, NULL);
    if (reply.kind == REPLY_DONE)
        return reply.output;
    inquiry->cluster->database_fault = reply.words;
    return "";
}

/* With an empty name, sacctmgr lists the accounts themselves. */
static void ask_associations(const struct inquiry *inquiry, const char *user)
{
    struct arena *arena = inquiry->arena;
    struct cluster *cluster = inquiry->cluster;
    const char *words[] = {"assoc",
                           "where",
                           text_concat(arena, "user=", user),
                           text_concat(arena, "cluster=", cluster->name),
                           text_concat(arena, "format=", association_columns(arena, cluster)),
                           NULL};
    read_slurm_associations(arena, cluster, ask_database(inquiry, words));
}

static void ask_accounts(const struct inquiry *inquiry)
{
    struct arena *arena = inquiry->arena;
    struct cluster *cluster = inquiry->cluster;
    const char *user = text_concat(arena, "users=", cluster->user);
    const char *format = text_concat(arena, "format=", qos_columns(arena, cluster));
    read_slurm_qoses(arena, cluster, ask_database(inquiry, (const char *[]){"qos", format, NULL}));
    ask_associations(inquiry, cluster->user);
    const char *account = ask_database(
        inquiry, (const char *[]){"user", "where", user, "format=DefaultAccount", NULL});
    if (*account)
        cluster->default_account = text_slice(arena, account, strcspn(account, "\n"));
    if (cluster->enforces_accounts) {
        const char *argv[] = {"scontrol", "--oneliner",      "show", "assoc_mgr",
                              user,       "flags=assoc,qos", NULL};
        ask_associations(inquiry, "");
        read_slurm_usage(arena, cluster, slurm_run(arena, inquiry->channel, argv, NULL).output);
    }
    cluster->knows_accounts = !cluster->database_fault;
}

struct cluster *cluster_inquire(struct arena *arena, const struct channel *channel)
{
    struct cluster *cluster = NEW(arena, struct cluster);
    struct inquiry inquiry = {arena, channel, cluster};
    ask_controller(&inquiry);
    cluster->user = identity(&inquiry, "-un");
    cluster->user_groups = strings_split(arena, identity(&inquiry, "-Gn"), " ", false);
    if (cluster->has_database && !*cluster->user)
        cluster->database_fault = "`id` does not give the user's name";
    else if (cluster->has_database)
        ask_accounts(&inquiry);
    return cluster;
}
