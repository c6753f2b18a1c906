/* Writes a draft as config_batch.xml and config_machines.xml, for people to edit. */
#include "cluster/port_files.h"

#include "base/pattern.h"
#include "base/scalar.h"
#include "scheduler/options.h"

/* ---- Indented XML ---- */

#define TODO_START "<!-- TODO: "
#define TODO_END " -->"

struct page {
    struct buffer out;
    int depth;
};

static struct page page_start(struct arena *arena)
{
    struct page page = {.out = {.arena = arena}};
    buffer_add(&page.out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    return page;
}

/* Text made safe for an element or an attribute. */
static const char *page_escape(const struct page *page, const char *text)
{
    static const char *const entities[][2] = {
        {"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}};
    text = text_printable(page->out.arena, text);
    for (size_t i = 0; i < COUNT_OF(entities); i++)
        text = text_replace(page->out.arena, text, entities[i][0], entities[i][1]);
    return text;
}

/* One indented line of markup. */
static void page_line(struct page *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = text_vformat(page->out.arena, format, arguments);
    va_end(arguments);
    buffer_format(&page->out, "%*s%s\n", 2 * page->depth, "", text);
}

static void page_open(struct page *page, const char *tag)
{
    page_line(page, "<%s>", tag);
    page->depth++;
}

static void page_close(struct page *page, const char *name)
{
    page->depth--;
    page_line(page, "</%s>", name);
}

/* A `tag` is a name with any attributes. */
static void page_element(struct page *page, const char *tag, const char *text)
{
    page_line(page, "<%s>%s</%.*s>", tag, page_escape(page, text), (int)strcspn(tag, " "), tag);
}

/* Marks what follows as the person's to fill in. */
static void page_todo(struct page *page, const char *text)
{
    page_line(page, TODO_START "%s" TODO_END, text);
}

const char *todo_in(struct arena *arena, const char *line)
{
    if (!text_starts(line, TODO_START))
        return NULL;
    line += strlen(TODO_START);
    return text_slice(arena, line, strlen(line) - strlen(TODO_END));
}

/* ---- config_batch.xml: what every Slurm machine needs ---- */

static const char *const needed_settings[SETTING_COUNT] = {
    [BATCH_QUERY] = "squeue",
    [BATCH_SUBMIT] = "sbatch",
    [BATCH_CANCEL] = "scancel",
    [BATCH_DIRECTIVE] = "#SBATCH",
    [JOBID_PATTERN] = "Submitted batch job (\\d+)",
    [DEPEND_STRING] = "--dependency=afterok:jobid",
    [DEPEND_ALLOW_STRING] = "--dependency=afterany:jobid",
    [DEPEND_SEPARATOR] = ":",
    [WALLTIME_FORMAT] = "%H:%M:%S",
    [MAIL_FLAG] = "--mail-user",
    [MAIL_TYPE_FLAG] = "--mail-type",
    [MAIL_TYPE] = "none, all, begin, end, fail",
};

static const char *const needed_directives[] = {
    "--job-name={{ job_id }}",
    "--nodes={{ num_nodes }}",
    "--ntasks-per-node={{ tasks_per_node }}",
    "--output={{ job_id }}.%j",
    "--exclusive",
};

/* ---- What the model's generic block has ---- */

static void add_options(struct arena *arena, option_list *options, const line_list *lines)
{
    FOR_EACH (const struct line *const, line, *lines) {
        option_list more = options_parse(arena, &scheduler_slurm, (*line)->text);
        FOR_EACH (const struct option, option, more)
            LIST_PUSH(arena, *options, *option);
    }
}

/* The options that every job gets from a block, which may be NULL. */
static option_list options_of_block(struct arena *arena, const struct block *block)
{
    option_list options = {0};
    if (!block)
        return options;
    add_options(arena, &options, &block->arguments);
    FOR_EACH (const struct group *const, group, block->groups)
        if ((*group)->scope.selectors.count == 0)
            add_options(arena, &options, &(*group)->lines);
    return options;
}

static bool block_sets(struct arena *arena, const struct block *block, const char *text)
{
    const char *key = options_parse(arena, &scheduler_slurm, text).items[0].key;
    option_list options = options_of_block(arena, block);
    FOR_EACH (const struct option, option, options)
        if (text_equal(option->key, key))
            return true;
    return false;
}

static const char *queue_flag(const struct draft *draft)
{
    return draft->by_qos ? "--qos" : "--partition";
}

static bool fits(struct arena *arena, const struct block *generic, const struct draft *draft)
{
    option_list options = options_of_block(arena, generic);
    FOR_EACH (const struct option, option, options)
        if (option->value && strstr(text_upper(arena, option->value), "JOB_QUEUE") &&
            !text_equal(option->key, queue_flag(draft)))
            return false;
    return generic && generic->queues.count == 0;
}

/* Under any type but slurm, CIME leaves a bare --account if there is no project. */
const struct block *fitting_generic(struct arena *arena, const struct batchcfg_site *site,
                                    const struct draft *draft)
{
    string_list types =
        strings_split(arena, draft->account ? scheduler_slurm.usual_types : "slurm", " ", false);
    FOR_EACH (const char *, type, types) {
        const struct block *generic = generic_block(site, *type, NULL);
        if (fits(arena, generic, draft) && !generic->at->source->builtin)
            return generic;
    }
    return NULL;
}

/* ---- What it lacks ---- */

/* With CESM's separator, a comma, a job would start even if its second prerequisite failed. */
static bool lacks_setting(const struct block *generic, enum setting setting)
{
    const char *text = generic ? generic->settings[setting].text : NULL;
    return setting == DEPEND_SEPARATOR ? !text_equal(text, needed_settings[setting])
                                       : text_is_blank(text);
}

static void write_settings(struct page *page, const struct block *generic)
{
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++)
        if (needed_settings[setting] && lacks_setting(generic, setting))
            page_element(page,
                         setting == BATCH_QUERY ? "batch_query per_job_arg=\"-j\""
                                                : setting_names[setting],
                         needed_settings[setting]);
}

static void write_arguments(struct page *page, const struct draft *draft,
                            const struct batch_facts *facts)
{
    const char *const needed[][2] = {{"--time", "$JOB_WALLCLOCK_TIME"},
                                     {queue_flag(draft), "$JOB_QUEUE"},
                                     {"--account", "$PROJECT"}};
    bool opened = false;
    for (size_t i = 0; i < COUNT_OF(needed); i++) {
        if (block_sets(page->out.arena, facts->generic, needed[i][0]))
            continue;
        if (!opened)
            page_open(page, "submit_args");
        opened = true;
        if (facts->reads_arguments)
            page_line(page, "<argument>%s %s</argument>", needed[i][0], needed[i][1]);
        else
            page_line(page, "<arg flag=\"%s\" name=\"%s\"/>", needed[i][0], needed[i][1]);
    }
    if (opened)
        page_close(page, "submit_args");
}

static void write_directives(struct page *page, const char *tag, const string_list *options)
{
    if (options->count == 0)
        return;
    page_open(page, tag);
    FOR_EACH (const char *const, option, *options)
        page_element(page, "directive", *option);
    page_close(page, "directives");
}

static void write_basics(struct page *page, const struct draft *draft,
                         const struct batch_facts *facts)
{
    string_list lacking = {0};
    for (size_t i = 0; i < COUNT_OF(needed_directives); i++)
        if (!block_sets(page->out.arena, facts->generic, needed_directives[i]))
            LIST_PUSH(page->out.arena, lacking, needed_directives[i]);
    write_settings(page, facts->generic);
    write_arguments(page, draft, facts);
    write_directives(page, "directives", &lacking);
}

/* ---- What the cluster has ---- */

static bool all_need(const struct draft *draft, const char *option)
{
    FOR_EACH (const struct draft_queue, queue, draft->queues)
        if (!text_equal(queue->option, option))
            return false;
    return true;
}

static void write_requests(struct page *page, const struct draft *draft)
{
    struct arena *arena = page->out.arena;
    write_directives(page, "directives", &draft->requests);
    FOR_EACH (const struct draft_queue, queue, draft->queues) {
        string_list own = strings_from(arena, (const char *[]){queue->option, NULL});
        if (all_need(draft, queue->option)) {
            write_directives(page, "directives", &own);
            return;
        }
        struct buffer pattern = {.arena = arena};
        buffer_escape(&pattern, queue->name, PATTERN_SPECIAL);
        write_directives(page, text_format(arena, "directives queue=\"%s\"", buffer_text(&pattern)),
                         &own);
    }
}

static long longest_time(const struct draft *draft, long below)
{
    long longest = 0;
    FOR_EACH (const struct draft_queue, queue, draft->queues)
        if (queue->allowance.most_seconds.value <= below)
            longest = greatest(longest, queue->allowance.most_seconds.value);
    return longest;
}

static void add_time(struct buffer *tag, const char *name, long seconds)
{
    buffer_format(tag, " %s=\"%s\"", name, duration_text(tag->arena, seconds));
}

/* A job that asks for no walltime gets walltimedef, else walltimemax, so a queue needs one of them
 * even if it has no limit. Only `strict` makes CIME pass over a queue that is too short. */
static void add_times(struct buffer *tag, const struct draft *draft,
                      const struct draft_queue *queue, bool reads_default_time)
{
    long most = queue->allowance.most_seconds.value;
    long usual = queue->route.partition->default_seconds;
    if (reads_default_time && usual > 0 && usual < most)
        add_time(tag, "walltimedef", usual);
    else if (reads_default_time && most == UNLIMITED)
        add_time(tag, "walltimedef", HOUR);
    if (most != UNLIMITED)
        add_time(tag, "walltimemax", most);
    else if (!reads_default_time)
        add_time(tag, "walltimemax", greatest(DAY, longest_time(draft, UNLIMITED - 1)));
    if (most < longest_time(draft, UNLIMITED))
        buffer_add(tag, " strict=\"true\"");
}

static void write_queue(struct page *page, const struct draft *draft,
                        const struct draft_queue *queue, bool reads_default_time)
{
    struct buffer tag = {.arena = page->out.arena};
    buffer_add(&tag, queue->is_default ? "queue default=\"true\"" : "queue");
    if (queue->allowance.least_nodes.value > 1)
        buffer_format(&tag, " nodemin=\"%ld\"", queue->allowance.least_nodes.value);
    buffer_format(&tag, " nodemax=\"%ld\"", queue->allowance.most_nodes.value);
    add_times(&tag, draft, queue, reads_default_time);
    page_element(page, buffer_text(&tag), queue->name);
}

static void write_queues(struct page *page, const struct draft *draft,
                         const struct batch_facts *facts)
{
    if (facts->waivers.count > 0)
        page_line(page, "<!-- batchcfg: disable %s (the cluster's own limits) -->",
                  strings_join(page->out.arena, &facts->waivers, ", "));
    page_open(page, "queues");
    FOR_EACH (const struct draft_queue, queue, draft->queues)
        write_queue(page, draft, queue, facts->reads_default_time);
    page_close(page, "queues");
}

const char *batch_file_text(struct arena *arena, const struct draft *draft,
                            const struct batch_facts *facts)
{
    struct page page = page_start(arena);
    page_open(&page, "config_batch version=\"2.0\"");
    if (!facts->generic) {
        page_line(&page, "<!-- This takes the place of the model's own block for Slurm. -->");
        page_open(&page, "batch_system type=\"slurm\"");
        write_basics(&page, draft, facts);
        page_close(&page, "batch_system");
    }
    page_open(&page, text_format(arena, "batch_system MACH=\"%s\" type=\"%s\"", facts->machine,
                                 facts->generic ? facts->generic->type : "slurm"));
    if (facts->generic)
        write_basics(&page, draft, facts);
    write_requests(&page, draft);
    write_queues(&page, draft, facts);
    page_close(&page, "batch_system");
    page_close(&page, "config_batch");
    return buffer_text(&page.out);
}

/* ---- config_machines.xml, in the order that CIME's schemas demand ---- */

const char *host_pattern(struct arena *arena, const char *host)
{
    size_t label = strcspn(host, ".");
    size_t stem = label;
    while (stem > 0 && is_digit(host[stem - 1]))
        stem--;
    if (stem == 0)
        stem = label;
    struct buffer pattern = {.arena = arena};
    buffer_escape(&pattern, text_slice(arena, host, stem), PATTERN_SPECIAL);
    buffer_add(&pattern, stem < label ? "\\d+" : "");
    buffer_escape(&pattern, host + label, PATTERN_SPECIAL);
    buffer_add(&pattern, "(\\.|$)");
    return buffer_text(&pattern);
}

static void write_count(struct page *page, const char *name, long count)
{
    page_element(page, name, integer_text(page->out.arena, count));
}

static void write_software_and_folders(struct page *page, const struct draft *draft,
                                       bool input_must_exist)
{
    page_element(page, "OS", "LINUX");
    page_todo(page, "Name your compilers and MPI libraries. The first of each is the default.");
    page_element(page, "COMPILERS", "gnu");
    page_element(page, "MPILIBS", "openmpi");
    if (draft->account)
        page_element(page, "PROJECT", draft->account);
    page_todo(page,
              "Choose where cases are built and run: a large file system that jobs can write to.");
    page_element(page, "CIME_OUTPUT_ROOT", "$ENV{HOME}/scratch");
    page_todo(
        page,
        "Name the folder that has the model's input data, or that it is to be downloaded to.");
    page_element(page, "DIN_LOC_ROOT",
                 input_must_exist ? "$ENV{HOME}" : "$CIME_OUTPUT_ROOT/inputdata");
    page_element(page, "DIN_LOC_ROOT_CLMFORC", "$DIN_LOC_ROOT/atm/datm7");
    page_element(page, "DOUT_S_ROOT", "$CIME_OUTPUT_ROOT/archive/$CASE");
    page_element(page, "BASELINE_ROOT", "$CIME_OUTPUT_ROOT/baselines");
    page_element(page, "GMAKE", "make");
    page_element(page, "GMAKE_J", "8");
}

/* Only a model with version 3 lays a case out by its GPUs. */
static void write_node(struct page *page, const struct node_set *node, bool counts_gpus)
{
    long gpus = counts_gpus ? node_gpus(node, NULL) : 0;
    write_count(page, "MAX_TASKS_PER_NODE", node_cpus(node));
    if (gpus > 0)
        write_count(page, "MAX_GPUS_PER_NODE", gpus);
    write_count(page, "MAX_MPITASKS_PER_NODE", node->cores);
    if (gpus > 0)
        write_count(page, "MAX_CPUTASKS_PER_GPU_NODE", node->cores);
}

static void write_srun(struct page *page, const char *tag, const char *cpus_per_task)
{
    page_open(page, tag);
    page_element(page, "executable", "srun");
    page_open(page, "arguments");
    page_element(page, "arg name=\"num_tasks\"", "--ntasks={{ total_tasks }}");
    page_element(page, "arg name=\"thread_count\"",
                 text_concat(page->out.arena, "--cpus-per-task=", cpus_per_task));
    page_element(page, "arg name=\"kill\"", "--kill-on-bad-exit");
    page_close(page, "arguments");
    page_close(page, "mpirun");
}

/* Slurm counts hardware threads as CPUs. With one CPU each, two tasks would share a core. */
static void write_launchers(struct page *page, const struct node_set *node)
{
    page_todo(page, "If your MPI library cannot be started by srun, name its own launcher.");
    if (node->threads == 1) {
        write_srun(page, "mpirun mpilib=\"default\"", "{{ thread_count }}");
        return;
    }
    write_srun(page, "mpirun mpilib=\"default\" threaded=\"false\"",
               integer_text(page->out.arena, node->threads));
    write_srun(page, "mpirun mpilib=\"default\" threaded=\"true\"", "{{ thread_count }}");
}

static void write_machine(struct page *page, const struct draft *draft,
                          const struct machine_facts *facts, bool in_own_folder)
{
    struct arena *arena = page->out.arena;
    page_open(page, text_format(arena, "machine MACH=\"%s\"", facts->name));
    page_element(page, "DESC",
                 text_format(arena, "Slurm cluster %s, whose nodes have %s", draft->cluster->name,
                             shape_text(arena, draft->node)));
    if (!in_own_folder)
        page_element(page, "NODENAME_REGEX", facts->host_pattern);
    write_software_and_folders(page, draft, facts->input_must_exist);
    page_element(page, "BATCH_SYSTEM", facts->batch_type);
    page_element(page, "SUPPORTED_BY", draft->cluster->user);
    write_node(page, draft->node, in_own_folder);
    page_element(page, "PROJECT_REQUIRED", "FALSE");
    write_launchers(page, draft->node);
    page_todo(page, "Load the modules for your compiler, MPI library and netCDF.");
    page_line(page, "<module_system type=\"none\"/>");
    page_open(page, "environment_variables");
    page_element(page, "env name=\"OMP_STACKSIZE\"", "256M");
    page_close(page, "environment_variables");
    page_close(page, "machine");
}

const char *machines_file_text(struct arena *arena, const struct draft *draft,
                               const struct machine_facts *facts)
{
    struct page page = page_start(arena);
    page_open(&page, "config_machines version=\"2.0\"");
    write_machine(&page, draft, facts, false);
    page_close(&page, "config_machines");
    return buffer_text(&page.out);
}

const char *hosts_file_text(struct arena *arena, const struct machine_facts *facts)
{
    struct page page = page_start(arena);
    page_open(&page, "config_machines version=\"3.0\"");
    page_open(&page, "NODENAME_REGEX");
    page_element(&page, text_format(arena, "value MACH=\"%s\"", facts->name), facts->host_pattern);
    page_close(&page, "NODENAME_REGEX");
    page_close(&page, "config_machines");
    return buffer_text(&page.out);
}

const char *own_machine_file_text(struct arena *arena, const struct draft *draft,
                                  const struct machine_facts *facts)
{
    struct page page = page_start(arena);
    write_machine(&page, draft, facts, true);
    return buffer_text(&page.out);
}
