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

static bool is_on_path(const struct slurm *slurm, const char *program)
{
    struct arena *arena = slurm->findings->arena;
    const char *path = text_or(surroundings_get(slurm->surroundings, "PATH"), "");
    string_list folders = strings_split(arena, path, ":", false);
    FOR_EACH (const char *, folder, folders)
        if (file_exists(path_join(arena, *folder, program)))
            return true;
    return false;
}

struct reply slurm_run(struct arena *arena, const struct slurm *slurm, const char *const *argv,
                       const char *input)
{
    struct process process = {
        .argv = argv,
        .inherited = slurm->surroundings->environment,
        .supervised = true, /* so it is found on the site's PATH, and its status is known */
        .input = input,
        .output_limit = LONGEST_REPLY,
        .timeout_ms = slurm->timeout_ms ? slurm->timeout_ms : DEFAULT_SLURM_TIMEOUT_MS,
    };
    LIST_PUSH(arena, process.environment, "SLURM_TIME_FORMAT=standard");
    struct process_result result = process_run(arena, slurm->findings, &process);
    if (result.status == NOT_FOUND_STATUS && !is_on_path(slurm, argv[0]))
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
static const char *other_command(const struct slurm *slurm)
{
    for (const struct scheduler *const *other = schedulers; *other; other++)
        if (*other != &scheduler_slurm && is_on_path(slurm, (*other)->command))
            return (*other)->command;
    return NULL;
}

static void report_no_program(const struct slurm *slurm, const char *program)
{
    const char *other = other_command(slurm);
    if (other)
        add_error(slurm->findings, NULL, RULE_OTHER_SCHEDULER, NULL,
                  "this host has %s and no %s, so its scheduler is not Slurm, which is the only "
                  "one that batchcfg can ask",
                  other, program);
    else
        add_error(
            slurm->findings, NULL, RULE_NO_SLURM,
            "run this on a login node of the cluster, with Slurm's module loaded if it has one",
            "there is no Slurm here: %s is not on the PATH", program);
}

void slurm_give_up(const struct slurm *slurm, const char *program, struct reply reply)
{
    if (reply.kind == REPLY_NO_PROGRAM)
        report_no_program(slurm, program);
    else if (reply.kind == REPLY_NO_SERVER)
        add_error(slurm->findings, NULL, RULE_NO_CONTROLLER,
                  "try again later or, if it is only slow, raise `timeout_ms`",
                  "Slurm's controller does not answer %s: %s", program, reply.words);
    else
        add_error(slurm->findings, NULL, RULE_NO_SLURM, NULL, "Slurm's %s does not work here: %s",
                  program, *reply.words ? reply.words : "it gives no reason");
    guard_raise(BATCHCFG_IO);
}

/* ---- Asking what the cluster is like ---- */

enum { FIRST_WITH_SUBACCOUNTS = 23 }; /* the major version from which AllowAccounts covers them */

struct inquiry {
    struct arena *arena;
    const struct slurm *slurm;
    struct cluster *cluster;
};

static const char *require(const struct inquiry *inquiry, const char *const *argv)
{
    struct reply reply = slurm_run(inquiry->arena, inquiry->slurm, argv, NULL);
    if (reply.kind != REPLY_DONE)
        slurm_give_up(inquiry->slurm, argv[0], reply);
    return reply.output;
}

/* --all adds the partitions that are hidden, or closed to the user. */
static const char *show_all(const struct inquiry *inquiry, const char *subject)
{
    return require(inquiry, (const char *[]){"scontrol", "--all", "--local", "--oneliner", "show",
                                             subject, NULL});
}

static void ask_controller(const struct inquiry *inquiry)
{
    read_slurm_config(inquiry->arena, inquiry->cluster,
                      require(inquiry, (const char *[]){"scontrol", "show", "config", NULL}));
    if (!*inquiry->cluster->version)
        slurm_give_up(inquiry->slurm, "scontrol",
                      (struct reply){REPLY_FAILED, "", "it does not print Slurm's configuration"});
    read_slurm_partitions(inquiry->arena, inquiry->cluster, show_all(inquiry, "partitions"));
    read_slurm_nodes(inquiry->arena, inquiry->cluster, show_all(inquiry, "nodes"));
}

/* Slurm goes by the process's own identity, whatever $USER says. */
static const char *identity(const struct inquiry *inquiry, const char *flag)
{
    return slurm_run(inquiry->arena, inquiry->slurm, (const char *[]){"id", flag, NULL}, NULL)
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
    struct reply reply = slurm_run(inquiry->arena, inquiry->slurm, argv.items, NULL);
    if (reply.kind == REPLY_DONE)
        return reply.output;
    inquiry->cluster->database_fault = reply.words;
    return "";
}

static bool needs_parents(const struct inquiry *inquiry)
{
    const char *version = inquiry->cluster->version;
    bool gated = false;
    FOR_EACH (const struct partition, partition, inquiry->cluster->partitions)
        gated |= partition->accounts.allowed.count + partition->accounts.denied.count > 0;
    return gated && slurm_count(text_slice(inquiry->arena, version, strcspn(version, ".")), 0) >=
                        FIRST_WITH_SUBACCOUNTS;
}

static void ask_accounts(const struct inquiry *inquiry)
{
    struct arena *arena = inquiry->arena;
    struct cluster *cluster = inquiry->cluster;
    const char *here = text_concat(arena, "cluster=", cluster->name);
    const char *user = text_concat(arena, "user=", cluster->user);
    read_slurm_qoses(arena, cluster,
                     ask_database(inquiry, (const char *[]){"qos", QOS_FORMAT, NULL}));
    read_slurm_associations(arena, cluster,
                            ask_database(inquiry, (const char *[]){"assoc", "where", user, here,
                                                                   ASSOCIATION_FORMAT, NULL}));
    const char *account = ask_database(
        inquiry, (const char *[]){"user", "where", user, "format=DefaultAccount", NULL});
    if (*account)
        cluster->default_account = text_slice(arena, account, strcspn(account, "\n"));
    if (needs_parents(inquiry))
        read_slurm_parents(
            arena, cluster,
            ask_database(inquiry, (const char *[]){"assoc", "where", here, PARENT_FORMAT, NULL}));
    cluster->knows_accounts = !cluster->database_fault;
}

struct cluster *cluster_inquire(struct arena *arena, const struct slurm *slurm)
{
    struct cluster *cluster = NEW(arena, struct cluster);
    struct inquiry inquiry = {arena, slurm, cluster};
    ask_controller(&inquiry);
    cluster->user = identity(&inquiry, "-un");
    cluster->user_groups = strings_split(arena, identity(&inquiry, "-Gn"), " ", false);
    if (cluster->has_database && !*cluster->user)
        cluster->database_fault = "`id` does not give the user's name";
    else if (cluster->has_database)
        ask_accounts(&inquiry);
    return cluster;
}
