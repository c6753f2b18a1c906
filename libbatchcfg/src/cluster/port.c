/* Makes a port: checks the options, drafts it, and writes its files. */
#include "cluster/port.h"

#include "base/files.h"
#include "base/writing.h"
#include "case/machine.h"
#include "cluster/backend.h"
#include "cluster/port_files.h"
#include "lint/lint.h"
#include "site/locator.h"

#include <stdlib.h>

struct porter {
    struct arena *arena;
    struct findings *findings;
    const struct batchcfg_site *site;
    const batchcfg_init_options *options;
    struct draft draft;
};

/* ---- Before the draft ---- */

/* The name becomes that of a folder, and goes into CIME's patterns and commands unquoted. */
static bool is_machine_name(const char *name)
{
    for (const char *c = name; *c; c++)
        if (!is_word(*c) && (c == name || *c != '-'))
            return false;
    return *name;
}

static void check_options(const struct porter *porter)
{
    const batchcfg_init_options *options = porter->options;
    struct findings *findings = porter->findings;
    if (!options->machine || !is_machine_name(options->machine))
        refuse_misuse(findings, "the machine needs a name of letters, digits, '_' and '-'");
    if (options->queues_from > BATCHCFG_FROM_QOS || (options->folder && !*options->folder))
        refuse_misuse(findings, "`queues_from` is out of range, or `folder` is empty");
    if (options->constraint &&
        (!*options->constraint || strpbrk(options->constraint, WHITESPACE "#$'\"\\{}")))
        refuse_misuse(findings, "a constraint must be the names of features, joined by '&' or '|'");
    if (options->project && (!*options->project || strchr(options->project, '$')))
        refuse_misuse(findings, "a project must be the name of an account");
    if (!options->scheduler &&
        (options->cores_per_node || options->threads_per_core || options->gpus_per_node ||
         options->memory_per_node || (options->queues && *options->queues)))
        refuse_misuse(findings, "to describe the nodes and queues yourself, name the scheduler");
    const struct machine *known = map_get(&porter->site->machines, options->machine);
    if (known && known->at && !known->at->source->builtin)
        refuse(findings, known->at, RULE_MACHINE_EXISTS, "give the new machine another name",
               "there is a machine named '%s' already", options->machine);
}

static string_list file_names(const struct porter *porter)
{
    string_list names = {0};
    LIST_PUSH(porter->arena, names, MACHINES_FILE);
    if (porter->site->has_machines_v3)
        LIST_PUSH(porter->arena, names,
                  path_join(porter->arena, porter->options->machine, MACHINES_FILE));
    LIST_PUSH(porter->arena, names, BATCH_FILE);
    return names;
}

static void check_room(const struct porter *porter, const string_list *names)
{
    FOR_EACH (const char *const, name, *names) {
        const char *path = path_join(porter->arena, porter->options->folder, *name);
        if (!path_is_taken(path))
            continue;
        add_error(porter->findings, NULL, RULE_IO,
                  "write into an empty folder, and copy what you need from there",
                  "%s exists already, so nothing is written", path);
        guard_raise(BATCHCFG_IO);
    }
}

/* ---- The texts ---- */

struct proofreading {
    struct findings findings;
    batchcfg_file file;
};

static void proofread(void *context)
{
    struct proofreading *reading = context;
    lint_files(reading->findings.arena, &reading->findings, &reading->file, 1,
               &(batchcfg_lint_options){0});
}

/* A site may give long times only to large jobs, and an old CIME may rule out strict queues. Lint
 * would take those for mistakes, so the file disables the rules that would complain. */
static string_list waivers_for(struct arena *arena, const char *batch_text)
{
    struct proofreading reading = {{.arena = arena}, {BATCH_FILE, batch_text, strlen(batch_text)}};
    string_list rules = {0};
    guard_try(proofread, &reading);
    FOR_EACH (batchcfg_diagnostic *, finding, reading.findings.list)
        if (finding_is(*finding, RULE_SIZE_HOLE) || finding_is(*finding, RULE_WALLTIME_HOLE) ||
            finding_is(*finding, RULE_QUEUE_NOT_STRICT))
            strings_add_new(arena, &rules, (*finding)->rule);
    return rules;
}

static const char *batch_text_of(const struct porter *porter, const struct block *generic)
{
    struct batch_facts facts = {
        .machine = porter->options->machine,
        .reads_arguments = !site_has(porter->site, ARGUMENTS_NAME_VARIABLES),
        .reads_default_time = !site_has(porter->site, ONLY_WALLTIMEMAX),
        .passes_times_as_typed = site_has(porter->site, WALLTIME_STAYS_AS_TYPED)};
    facts.waivers =
        waivers_for(porter->arena, batch_file_text(porter->arena, &porter->draft, &facts));
    facts.generic = generic;
    FOR_EACH (const char *const, name, porter->site->machines.keys)
        facts.hides_machines |=
            porter->site->has_machines_v3 &&
            text_equal(machine_batch_type(map_get(&porter->site->machines, *name)),
                       plain_type(&porter->draft));
    return batch_file_text(porter->arena, &porter->draft, &facts);
}

/* In the order of file_names. */
static string_list file_texts(const struct porter *porter)
{
    struct arena *arena = porter->arena;
    const struct block *generic = fitting_generic(arena, porter->site, &porter->draft);
    struct machine_facts facts = {
        porter->options->machine, generic ? generic->type : plain_type(&porter->draft),
        host_pattern(arena, surroundings_host(arena, &porter->site->surroundings, false)),
        site_has(porter->site, INPUT_FOLDER_MUST_EXIST)};
    string_list texts = {0};
    if (porter->site->has_machines_v3) {
        LIST_PUSH(arena, texts, hosts_file_text(arena, &facts));
        LIST_PUSH(arena, texts, own_machine_file_text(arena, &porter->draft, &facts));
    } else {
        LIST_PUSH(arena, texts, machines_file_text(arena, &porter->draft, &facts));
    }
    LIST_PUSH(arena, texts, batch_text_of(porter, generic));
    return texts;
}

/* ---- The result ---- */

static void publish_todos(struct arena *arena, batchcfg_port *port)
{
    LIST(const batchcfg_todo *) todos = {0};
    for (size_t i = 0; i < port->file_count; i++) {
        string_list lines = strings_split(arena, port->files[i]->text, "\n", true);
        for (unsigned line = 0; line < lines.count; line++) {
            batchcfg_todo todo = {port->files[i]->path, line + 1,
                                  todo_in(arena, lines.items[line])};
            if (todo.text)
                LIST_PUSH(arena, todos, arena_copy(arena, &todo, sizeof todo));
        }
    }
    port->todos = todos.items;
    port->todo_count = todos.count;
}

static void publish(const struct porter *porter, const string_list *names, const string_list *texts,
                    batchcfg_port *port)
{
    struct arena *arena = porter->arena;
    LIST(const batchcfg_port_file *) files = {0};
    string_list queues = {0};
    for (size_t i = 0; i < names->count; i++) {
        batchcfg_port_file file = {names->items[i], texts->items[i]};
        LIST_PUSH(arena, files, arena_copy(arena, &file, sizeof file));
    }
    FOR_EACH (const struct draft_queue, queue, porter->draft.queues)
        LIST_PUSH(arena, queues, queue->name);
    *port = (batchcfg_port){.machine = text_copy(arena, porter->options->machine),
                            .cluster = porter->draft.cluster,
                            .node = porter->draft.shape,
                            .queues = queues.items,
                            .queue_count = queues.count,
                            .files = files.items,
                            .file_count = files.count};
    publish_todos(arena, port);
}

static void note_doubts(const struct porter *porter)
{
    struct findings *findings = porter->findings;
    const char *detected = detect_machine(findings, porter->site);
    bool takes_one_node = false;
    FOR_EACH (const struct draft_queue, queue, porter->draft.queues)
        takes_one_node |= queue->least_nodes <= 1;
    if (!takes_one_node)
        add_warning(findings, NULL, RULE_PORT_CHOICE, "add a queue for it by hand",
                    "no queue of these nodes takes a job of one node, such as case.st_archive");
    if (!table_get(&porter->site->paths, VAR(MACHDIR)))
        add_note(findings, NULL, RULE_PORT_CHOICE, "for CESM, give `srcroot`",
                 "with no checkout named, the files are laid out for E3SM, and current CESM cannot "
                 "read them");
    else if (detected && !text_equal(detected, porter->options->machine))
        add_note(findings, NULL, RULE_PORT_CHOICE, NULL,
                 "CIME takes this host for the machine '%s', so always name the new one to it",
                 detected);
}

/* CIME takes the first queue that fits, and a shorter queue is as a rule the quicker. */
static int by_trial_order(const void *left, const void *right)
{
    const struct draft_queue *a = left;
    const struct draft_queue *b = right;
    if (a->is_default != b->is_default)
        return a->is_default ? -1 : 1;
    if (a->most_seconds != b->most_seconds)
        return a->most_seconds < b->most_seconds ? -1 : 1;
    if (a->most_nodes != b->most_nodes)
        return a->most_nodes < b->most_nodes ? -1 : 1;
    return strcmp(a->name, b->name);
}

void make_port(struct arena *arena, struct findings *findings, const struct batchcfg_site *site,
               const batchcfg_init_options *options, batchcfg_port *port)
{
    struct porter porter = {.arena = arena, .findings = findings, .site = site, .options = options};
    check_options(&porter);
    string_list names = file_names(&porter);
    if (options->folder)
        check_room(&porter, &names);

    struct channel channel = {findings, &site->surroundings, options->timeout_ms};
    struct draft *draft = &porter.draft;
    *draft = options->scheduler ? draft_described(findings, options)
                                : backend_slurm.draft(&channel, options,
                                                      !site_has(site, SELECTORS_MISS_THE_QUEUE));
    draft->user = text_or(draft->user, surroundings_get(&site->surroundings, "USER"));
    qsort(draft->queues.items, draft->queues.count, sizeof *draft->queues.items, by_trial_order);
    string_list texts = file_texts(&porter);
    publish(&porter, &names, &texts, port);
    note_doubts(&porter);
    if (options->folder)
        files_create(arena, findings, options->folder, &names, &texts);
}
