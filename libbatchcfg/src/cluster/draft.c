/* Drafts a port from the user's own description of the nodes and the queues. */
#include "cluster/draft.h"

#include "base/scalar.h"
#include "base/shell.h"

enum { LARGEST_FIGURE = 100000 };

#define QUEUE_FORM "NAME[,nodemin=N][,nodemax=N][,walltimemax=HH:MM:SS][,walltimedef=HH:MM:SS]"

/* False if the text is not one of QUEUE_FORM's limits. */
static bool read_limit(struct arena *arena, struct draft_queue *queue, const char *text)
{
    string_list sides = strings_split(arena, text, "=", true);
    struct duration time;
    long nodes;
    if (sides.count != 2)
        return false;
    const char *name = sides.items[0];
    if (words_hold("nodemin nodemax", name) && integer_parse(sides.items[1], &nodes) && nodes > 0)
        *(text_ends(name, "max") ? &queue->most_nodes : &queue->least_nodes) = nodes;
    else if (words_hold("walltimemax walltimedef", name) && duration_parse(sides.items[1], &time) &&
             time.form == DURATION_FULL && time.seconds > 0)
        *(text_ends(name, "max") ? &queue->most_seconds : &queue->default_seconds) = time.seconds;
    else
        return false;
    return true;
}

static void add_queue(struct findings *findings, struct draft *draft, const char *text)
{
    string_list parts = strings_split(findings->arena, text, ",", true);
    struct draft_queue queue = {.name = parts.count > 0 ? parts.items[0] : "",
                                .most_nodes = UNLIMITED,
                                .most_seconds = UNLIMITED,
                                .default_seconds = UNLIMITED,
                                .is_default = draft->queues.count == 0};
    bool is_read = is_word(*queue.name) && shell_is_plain(queue.name) && !strpbrk(queue.name, "=:");
    for (size_t i = 1; i < parts.count; i++)
        is_read &= read_limit(findings->arena, &queue, parts.items[i]);
    if (!is_read)
        refuse_misuse(findings,
                      text_format(findings->arena,
                                  "a queue is written as " QUEUE_FORM ", and not as '%s'", text));
    if (queue.least_nodes > queue.most_nodes ||
        (queue.default_seconds != UNLIMITED && queue.default_seconds > queue.most_seconds))
        refuse_misuse(findings,
                      text_format(findings->arena,
                                  "the limits of the queue '%s' contradict each other", text));
    FOR_EACH (const struct draft_queue, other, draft->queues)
        if (text_equal(other->name, queue.name))
            refuse_misuse(findings, text_format(findings->arena, "the queue '%s' is given twice",
                                                queue.name));
    LIST_PUSH(findings->arena, draft->queues, queue);
}

/* The options that give a job the whole of its nodes. */
static string_list requests_of(struct arena *arena, const struct draft *draft,
                               const batchcfg_init_options *options)
{
    string_list requests = {0};
    long gpus = draft->gpus;
    if (draft->scheduler == &scheduler_slurm) {
        LIST_PUSH(arena, requests, "--mem=0");
        if (options->constraint)
            LIST_PUSH(arena, requests, text_concat(arena, "--constraint=", options->constraint));
        if (gpus > 0) /* which, unlike --gpus-per-node, every Slurm takes */
            LIST_PUSH(arena, requests, text_format(arena, "--gres=gpu:%ld", gpus));
    } else if (text_equal(options->scheduler, "pbs")) {
        unsigned memory = options->memory_per_node;
        LIST_PUSH(arena, requests,
                  text_format(arena,
                              "-l select={{ num_nodes }}:ncpus=%ld:mpiprocs={{ tasks_per_node }}"
                              ":ompthreads={{ thread_count }}%s%s",
                              draft->cores * draft->threads,
                              gpus > 0 ? text_format(arena, ":ngpus=%ld", gpus) : "",
                              memory > 0 ? text_format(arena, ":mem=%ugb", memory) : ""));
    } else if (gpus > 0) {
        LIST_PUSH(arena, requests, text_format(arena, "-gpu \"num=%ld\"", gpus));
    }
    return requests;
}

static void check_description(struct findings *findings, const batchcfg_init_options *options)
{
    const char *name = options->scheduler;
    if (!words_hold("slurm pbs lsf", name))
        refuse_misuse(
            findings,
            text_format(findings->arena, "the scheduler is slurm, pbs or lsf, and not '%s'", name));
    if (options->cores_per_node == 0 || !options->queues || !*options->queues)
        refuse_misuse(findings, "with no cluster to ask, give the cores of a node and a queue");
    if (greatest(greatest(options->cores_per_node, options->threads_per_core),
                 options->gpus_per_node) > LARGEST_FIGURE)
        refuse_misuse(findings, text_format(findings->arena,
                                            "no node has more than %d cores, threads or GPUs",
                                            LARGEST_FIGURE));
    if (options->partition)
        refuse_misuse(findings, "with no cluster to ask, a partition is given as a queue");
    if (!text_equal(name, "slurm") && (options->constraint || options->queues_from))
        refuse_misuse(findings, "only Slurm has constraints, partitions and QOS");
    if (!text_equal(name, "pbs") && options->memory_per_node > 0)
        refuse_misuse(findings, "only a port for PBS states the memory of a node");
}

static void note_unchecked(struct findings *findings, const struct draft *draft,
                           const batchcfg_init_options *options)
{
    add_note(findings, NULL, RULE_UNCHECKED, "compare them with your site's documentation",
             "%s was not asked, so these are not checked: the nodes, the queues and their limits, "
             "the account, and whether the site lets a job take whole nodes",
             draft->scheduler->name);
    if (draft->scheduler != &scheduler_slurm && options->memory_per_node == 0)
        add_note(findings, NULL, RULE_UNCHECKED,
                 text_equal(options->scheduler, "pbs")
                     ? "to ask for all of it, give `memory_per_node`"
                     : "if that is too little, add the site's own directive for memory",
                 "jobs ask for no memory, so the site's default decides how much they may use");
}

struct draft draft_described(struct findings *findings, const batchcfg_init_options *options)
{
    struct arena *arena = findings->arena;
    check_description(findings, options);
    struct draft draft = {.scheduler = scheduler_by_type(options->scheduler),
                          .account = options->project,
                          .cores = options->cores_per_node,
                          .threads = greatest(options->threads_per_core, 1),
                          .gpus = options->gpus_per_node,
                          .by_qos = options->queues_from == BATCHCFG_FROM_QOS};
    draft.shape = text_format(
        arena, "%s%s%s", text_count(arena, draft.cores, "core"),
        draft.threads > 1 ? text_format(arena, " of %ld threads", draft.threads) : "",
        draft.gpus > 0 ? text_concat(arena, " and ", text_count(arena, draft.gpus, "GPU")) : "");
    draft.requests = requests_of(arena, &draft, options);
    for (const char *const *text = options->queues; *text; text++)
        add_queue(findings, &draft, *text);
    note_unchecked(findings, &draft, options);
    return draft;
}
