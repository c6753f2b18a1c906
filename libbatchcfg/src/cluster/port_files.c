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

/* ---- config_batch.xml: what every machine of a scheduler needs ---- */

struct dialect {
    const char *type;
    const char *query_tag;
    const char *settings[SETTING_COUNT];
    const char *time_flag;
    const char *queue_flag;
    const char *account_flag;
    const char *directives[8]; /* ends with NULL */
    bool builds_on_generic;    /* for LSF, E3SM's block is Summit's, and CESM's gives no time */
};

static const struct dialect dialects[] = {
    {"slurm",
     "batch_query per_job_arg=\"-j\"",
     {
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
     },
     "--time",
     "--partition",
     "--account",
     {"--job-name={{ job_id }}", "--nodes={{ num_nodes }}",
      "--ntasks-per-node={{ tasks_per_node }}", "--output={{ job_id }}.%j", "--exclusive"},
     true},
    {"pbs",
     "batch_query args=\"-f\"",
     {
         [BATCH_QUERY] = "qstat",
         [BATCH_SUBMIT] = "qsub",
         [BATCH_CANCEL] = "qdel",
         [BATCH_ENV] = "-v",
         [BATCH_DIRECTIVE] = "#PBS",
         [JOBID_PATTERN] = "(?m)^(\\d+(?:\\.\\S+)?)$",
         [DEPEND_STRING] = "-W depend=afterok:jobid",
         [DEPEND_ALLOW_STRING] = "-W depend=afterany:jobid",
         [DEPEND_SEPARATOR] = ":",
         [WALLTIME_FORMAT] = "%H:%M:%S",
         [MAIL_FLAG] = "-M",
         [MAIL_TYPE_FLAG] = "-m",
         [MAIL_TYPE] = "n, abe, b, e, a",
     },
     "-l walltime=",
     "-q",
     "-A",
     {"-N {{ job_id }}", "-r n", "-j oe", "-V", "-l place=scatter:excl"},
     true},
    {"lsf",
     "batch_query args=\"-w\"",
     {
         [BATCH_QUERY] = "bjobs",
         [BATCH_SUBMIT] = "bsub",
         [BATCH_CANCEL] = "bkill",
         [BATCH_REDIRECT] = "<",
         [BATCH_DIRECTIVE] = "#BSUB",
         [JOBID_PATTERN] = "<(\\d+)>",
         [DEPEND_STRING] = "-w 'done(jobid)'",
         [DEPEND_ALLOW_STRING] = "-w 'ended(jobid)'",
         [DEPEND_SEPARATOR] = ") && done(",
         [WALLTIME_FORMAT] = "%H:%M",
         [MAIL_FLAG] = "-u",
     },
     "-W",
     "-q",
     "-P",
     {"-J {{ job_id }}", "-n {{ total_tasks }}", "-R \"span[ptile={{ tasks_per_node }}]\"",
      "-o {{ job_id }}.%J", "-x"},
     false},
};

static const struct dialect *dialect_of(const struct draft *draft)
{
    const struct dialect *dialect = dialects;
    while (scheduler_by_type(dialect->type) != draft->scheduler)
        dialect++;
    return dialect;
}

const char *plain_type(const struct draft *draft)
{
    return dialect_of(draft)->type;
}

/* ---- What the model's generic block has ---- */

static void add_options(struct arena *arena, const struct draft *draft, option_list *options,
                        const line_list *lines)
{
    FOR_EACH (const struct line *const, line, *lines) {
        option_list more = options_parse(arena, draft->scheduler, (*line)->text);
        FOR_EACH (const struct option, option, more)
            LIST_PUSH(arena, *options, *option);
    }
}

/* The options that every job gets from a block, which may be NULL. */
static option_list options_of_block(struct arena *arena, const struct draft *draft,
                                    const struct block *block)
{
    option_list options = {0};
    if (!block)
        return options;
    add_options(arena, draft, &options, &block->arguments);
    FOR_EACH (const struct group *const, group, block->groups)
        if ((*group)->scope.selectors.count == 0)
            add_options(arena, draft, &options, &(*group)->lines);
    return options;
}

static bool block_sets(struct arena *arena, const struct draft *draft, const struct block *block,
                       const char *text)
{
    const char *key = options_parse(arena, draft->scheduler, text).items[0].key;
    option_list options = options_of_block(arena, draft, block);
    FOR_EACH (const struct option, option, options)
        if (text_equal(option->key, key))
            return true;
    return false;
}

static const char *queue_flag(const struct draft *draft)
{
    return draft->by_qos ? "--qos" : dialect_of(draft)->queue_flag;
}

static bool fits(struct arena *arena, const struct block *generic, const struct draft *draft)
{
    option_list options = options_of_block(arena, draft, generic);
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
    string_list types = strings_split(
        arena, draft->account ? draft->scheduler->usual_types : plain_type(draft), " ", false);
    FOR_EACH (const char *, type, types) {
        const struct block *generic = generic_block(site, *type, NULL);
        if (dialect_of(draft)->builds_on_generic && fits(arena, generic, draft) &&
            !generic->at->source->builtin)
            return generic;
    }
    return NULL;
}

/* ---- What it lacks ---- */

/* With CESM's separator for Slurm, a job would start even if its second prerequisite failed. */
static void write_settings(struct page *page, const struct dialect *dialect,
                           const struct block *generic)
{
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++) {
        const char *needed = dialect->settings[setting];
        const char *text = generic ? generic->settings[setting].text : NULL;
        if (needed &&
            (setting == DEPEND_SEPARATOR ? !text_equal(text, needed) : text_is_blank(text)))
            page_element(page, setting == BATCH_QUERY ? dialect->query_tag : setting_names[setting],
                         needed);
    }
}

static void write_arguments(struct page *page, const struct draft *draft,
                            const struct batch_facts *facts)
{
    const char *const needed[][2] = {{dialect_of(draft)->time_flag, "$JOB_WALLCLOCK_TIME"},
                                     {queue_flag(draft), "$JOB_QUEUE"},
                                     {dialect_of(draft)->account_flag, "$PROJECT"}};
    bool opened = false;
    for (size_t i = 0; i < COUNT_OF(needed); i++) {
        const char *text = text_format(page->out.arena, "%s%s%s", needed[i][0],
                                       text_ends(needed[i][0], "=") ? "" : " ", needed[i][1]);
        if (block_sets(page->out.arena, draft, facts->generic, text))
            continue;
        if (!opened)
            page_open(page, "submit_args");
        opened = true;
        if (facts->reads_arguments)
            page_element(page, "argument", text);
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

/* Returns the directives that are lacking too. */
static string_list write_basics(struct page *page, const struct draft *draft,
                                const struct batch_facts *facts)
{
    string_list lacking = {0};
    for (const char *const *needed = dialect_of(draft)->directives; *needed; needed++)
        if (!block_sets(page->out.arena, draft, facts->generic, *needed))
            LIST_PUSH(page->out.arena, lacking, *needed);
    write_settings(page, dialect_of(draft), facts->generic);
    write_arguments(page, draft, facts);
    return lacking;
}

/* ---- What the cluster has ---- */

static bool all_need(const struct draft *draft, const char *option)
{
    FOR_EACH (const struct draft_queue, queue, draft->queues)
        if (!strings_contain(&queue->options, option))
            return false;
    return true;
}

/* They join the `shared` directives, since CIME fails on a block with two children that are alike.
 */
static void write_requests(struct page *page, const struct draft *draft, string_list shared)
{
    struct arena *arena = page->out.arena;
    FOR_EACH (const char *const, request, draft->requests)
        LIST_PUSH(arena, shared, *request);
    FOR_EACH (const char *const, option, draft->queues.items[0].options)
        if (all_need(draft, *option))
            LIST_PUSH(arena, shared, *option);
    write_directives(page, "directives", &shared);
    FOR_EACH (const struct draft_queue, queue, draft->queues) {
        string_list own = {0};
        FOR_EACH (const char *const, option, queue->options)
            if (!strings_contain(&shared, *option))
                LIST_PUSH(arena, own, *option);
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
        if (queue->most_seconds <= below)
            longest = greatest(longest, queue->most_seconds);
    return longest;
}

static void add_time(struct buffer *tag, const char *name, const char *format, long seconds)
{
    buffer_format(tag, " %s=\"%s\"", name, duration_format(tag->arena, format, seconds));
}

/* A job that asks for no walltime gets walltimedef, else walltimemax, so a queue needs one of them
 * even if it has no limit. Only `strict` makes CIME pass over a queue that is too short. An old
 * CIME must have the time as the scheduler takes it, and a strict queue there would misread HH:MM.
 */
static void add_times(struct buffer *tag, const struct draft *draft,
                      const struct draft_queue *queue, const struct batch_facts *facts)
{
    const char *full = "%H:%M:%S";
    const char *format =
        facts->passes_times_as_typed ? dialect_of(draft)->settings[WALLTIME_FORMAT] : full;
    long most = queue->most_seconds;
    long usual = queue->default_seconds;
    if (facts->reads_default_time && usual > 0 && usual < most)
        add_time(tag, "walltimedef", format, usual);
    else if (facts->reads_default_time && most == UNLIMITED)
        add_time(tag, "walltimedef", format, HOUR);
    if (most != UNLIMITED)
        add_time(tag, "walltimemax", format, most);
    else if (!facts->reads_default_time)
        add_time(tag, "walltimemax", format, greatest(DAY, longest_time(draft, UNLIMITED - 1)));
    if (most < longest_time(draft, UNLIMITED) && text_equal(format, full))
        buffer_add(tag, " strict=\"true\"");
}

static void write_queue(struct page *page, const struct draft *draft,
                        const struct draft_queue *queue, const struct batch_facts *facts)
{
    struct buffer tag = {.arena = page->out.arena};
    buffer_add(&tag, queue->is_default ? "queue default=\"true\"" : "queue");
    if (queue->least_nodes > 1)
        buffer_format(&tag, " nodemin=\"%ld\"", queue->least_nodes);
    if (queue->most_nodes != UNLIMITED)
        buffer_format(&tag, " nodemax=\"%ld\"", queue->most_nodes);
    add_times(&tag, draft, queue, facts);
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
        write_queue(page, draft, queue, facts);
    page_close(page, "queues");
}

const char *batch_file_text(struct arena *arena, const struct draft *draft,
                            const struct batch_facts *facts)
{
    struct page page = page_start(arena);
    page_open(&page, "config_batch version=\"2.0\"");
    if (!facts->generic) {
        page_line(&page, "<!-- This takes the place of the model's own block for %s. -->",
                  draft->scheduler->name);
        if (facts->hides_machines)
            page_line(&page, "<!-- batchcfg: disable no-queues (the model's other machines) -->");
        page_open(&page, text_format(arena, "batch_system type=\"%s\"", plain_type(draft)));
        string_list basics = write_basics(&page, draft, facts);
        write_directives(&page, "directives", &basics);
        page_close(&page, "batch_system");
    }
    page_open(&page, text_format(arena, "batch_system MACH=\"%s\" type=\"%s\"", facts->machine,
                                 facts->generic ? facts->generic->type : plain_type(draft)));
    write_requests(&page, draft,
                   facts->generic ? write_basics(&page, draft, facts) : (string_list){0});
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
    if (!draft->account && draft->scheduler != &scheduler_slurm) /* or CIME passes a bare -A */
        page_todo(page, "Name the project that jobs are charged to, if your site has projects.");
    if (draft->account || draft->scheduler != &scheduler_slurm)
        page_element(page, "PROJECT", text_or(draft->account, "default"));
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
static void write_node(struct page *page, const struct draft *draft, bool counts_gpus)
{
    long gpus = counts_gpus ? draft->gpus : 0;
    write_count(page, "MAX_TASKS_PER_NODE", draft->cores * draft->threads);
    if (gpus > 0)
        write_count(page, "MAX_GPUS_PER_NODE", gpus);
    write_count(page, "MAX_MPITASKS_PER_NODE", draft->cores);
    if (gpus > 0)
        write_count(page, "MAX_CPUTASKS_PER_GPU_NODE", draft->cores);
}

/* Slurm counts hardware threads as CPUs, so with one CPU each, two tasks would share a core. Open
 * MPI counts cores, unless it is told otherwise. */
static void write_launcher(struct page *page, const struct draft *draft, const char *selector,
                           bool is_threaded)
{
    struct arena *arena = page->out.arena;
    bool is_srun = draft->scheduler == &scheduler_slurm;
    const char *cpus =
        is_threaded ? "{{ thread_count }}" : integer_text(arena, is_srun ? draft->threads : 1);
    page_open(page, text_concat(arena, "mpirun mpilib=\"default\"", selector));
    page_element(page, "executable", is_srun ? "srun" : "mpirun");
    page_open(page, "arguments");
    page_element(page, "arg name=\"num_tasks\"",
                 is_srun ? "--ntasks={{ total_tasks }}" : "-np {{ total_tasks }}");
    page_element(
        page, "arg name=\"thread_count\"",
        text_concat(
            arena,
            is_srun ? "--cpus-per-task=" : "--map-by ppr:{{ tasks_per_node }}:node:PE=", cpus));
    if (is_srun)
        page_element(page, "arg name=\"kill\"", "--kill-on-bad-exit");
    else if (is_threaded && draft->threads > 1)
        page_element(page, "arg name=\"threads\"", "--use-hwthread-cpus");
    page_close(page, "arguments");
    page_close(page, "mpirun");
}

static void write_launchers(struct page *page, const struct draft *draft)
{
    page_todo(page,
              draft->scheduler == &scheduler_slurm
                  ? "If your MPI library cannot be started by srun, name its own launcher."
                  : "If your MPI library is not Open MPI, name its own launcher and options.");
    if (draft->threads > 1)
        write_launcher(page, draft, " threaded=\"false\"", false);
    write_launcher(page, draft, draft->threads > 1 ? " threaded=\"true\"" : "", true);
}

static void write_machine(struct page *page, const struct draft *draft,
                          const struct machine_facts *facts, bool in_own_folder)
{
    struct arena *arena = page->out.arena;
    page_open(page, text_format(arena, "machine MACH=\"%s\"", facts->name));
    page_element(page, "DESC",
                 text_format(arena, "%s cluster %s, whose nodes have %s", draft->scheduler->name,
                             text_or(draft->cluster, facts->name), draft->shape));
    if (!in_own_folder)
        page_element(page, "NODENAME_REGEX", facts->host_pattern);
    write_software_and_folders(page, draft, facts->input_must_exist);
    page_element(page, "BATCH_SYSTEM", facts->batch_type);
    page_element(page, "SUPPORTED_BY", text_is_blank(draft->user) ? "unknown" : draft->user);
    write_node(page, draft, in_own_folder);
    page_element(page, "PROJECT_REQUIRED", "FALSE");
    write_launchers(page, draft);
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
