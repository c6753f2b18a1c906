/* Holds the options of a launcher against the job's layout, its options and its environment. */
#include "run/launch_faults.h"

#include "case/select.h"
#include "job/launcher.h"
#include "job/origin.h"
#include "run/environment.h"

struct launch_check {
    const struct launch_facts *facts;
    struct arena *arena;
    const char *name;    /* of the launcher, in words */
    struct tally launch; /* what the launcher is asked for, */
    struct tally batch;  /* and the scheduler */
    struct map settings; /* name -> clause: the last that the job gets */
    bool sources_file;   /* which may set any variable */
    fault_list faults;
};

static struct tally tally_of(struct arena *arena, const struct uses *uses)
{
    struct tally tally = {0};
    FOR_EACH (const struct use *const, use, uses->list)
        if (!(*use)->given->doubt)
            tally_use(arena, &tally, uses->reader, *use);
    return tally;
}

static bool has_key(const struct uses *uses, const char *keys)
{
    FOR_EACH (const struct use *const, use, uses->list)
        if ((*use)->option && words_hold(keys, (*use)->option->key))
            return true;
    return false;
}

/* Whether all that the scheduler is given is in view. */
static bool knows_job(const struct launch_facts *facts)
{
    return facts->batch.reader && facts->job->platform.batch->generic &&
           !uses_have_unknown(&facts->batch) && facts->batch.last_part == 0;
}

static bool is_step_of_job(const struct launch_facts *facts)
{
    return knows_job(facts) && facts->launch.reader &&
           facts->launch.reader->steps_of == facts->batch.reader;
}

/* ---- The environment ---- */

/* Every job has these, whatever the machine's file says. */
#define ALWAYS_EXPORTED "HOME LD_LIBRARY_PATH OMP_NUM_THREADS PATH TMPDIR USER"

static void note_setting(const struct job *job, const struct clause *setting, void *context)
{
    struct launch_check *check = context;
    check->sources_file |= setting->source != NULL;
    if (setting->name)
        map_put(job->arena, &check->settings, setting->name, setting);
}

static bool may_be_set(const struct launch_check *check, const char *name)
{
    const struct launch_facts *facts = check->facts;
    return check->sources_file || map_get(&check->settings, name) ||
           (facts->is_for_this_user &&
            surroundings_get(&facts->job->platform.site->surroundings, name));
}

/* One that builds on the variable's own value shows that it comes from elsewhere. */
static const struct clause *setting_for_others(const struct machine *machine, const char *name)
{
    const struct clause *first = NULL;
    FOR_EACH (const struct environment_group, group, machine->environment)
        FOR_EACH (const struct clause, setting, group->settings) {
            if (!text_equal(setting->name, name) || !*setting->text)
                continue;
            if (text_holds_word(setting->text, name))
                return NULL;
            first = first ? first : setting;
        }
    return first;
}

static void check_references(struct launch_check *check, const char *text, const struct place *at)
{
    for (struct token token; text && template_next(&text, &token);) {
        const char *name = token_body(check->arena, &token);
        if (token.kind == TOKEN_SNIPPET && template_has(name, TOKEN_ENVIRONMENT))
            check_references(check, text_replace(check->arena, name, "$SHELL{", ""), at);
        if (token.kind != TOKEN_ENVIRONMENT || may_be_set(check, name) ||
            words_hold(ALWAYS_EXPORTED, name))
            continue;
        const struct clause *other = setting_for_others(check->facts->job->platform.machine, name);
        if (other)
            add_fault(check->arena, check->faults, at, RULE_ENVIRONMENT_GAP,
                      "set it for every case that gets this <mpirun>",
                      "$ENV{%s} has no value: line %u sets it only for other cases", name,
                      other->scope.at->line);
    }
}

static void check_environment(struct launch_check *check)
{
    const struct launcher *launcher = check->facts->launcher;
    check_references(check, launcher->executable.text, launcher->executable.at);
    FOR_EACH (const struct clause, argument, launcher->arguments)
        if (scope_applies(check->facts->job->variables, &argument->scope))
            check_references(check, argument->text, argument->scope.at);
}

/* ---- Values ---- */

struct trap trap_value(struct arena *arena, const struct scheduler *reader,
                       const struct option *option)
{
    return (struct trap){
        .rule = RULE_BAD_OPTION_VALUE,
        .message = text_format(arena, "%s cannot read '%s' for %s", reader->command, option->value,
                               option_label(arena, option->key)),
        .help = text_concat(arena, "a value looks like ", option_form(reader, option)->example)};
}

static struct trap trap_of_value(const struct launch_check *check, const struct option *option)
{
    const struct launch_facts *facts = check->facts;
    const struct scheduler *reader = facts->launch.reader;
    const struct value_form *form = reader ? option_form(reader, option) : NULL;
    if (option->fault == OPTION_NO_VALUE)
        return trap_option(check->arena, option);
    if (form && option->value && !option_has_reference(option->value) &&
        !strchr(option->value, '`') &&
        !facts->matches(facts->context, form->pattern, option->value))
        return trap_value(check->arena, reader, option);
    return (struct trap){0};
}

static void check_values(struct launch_check *check)
{
    const struct uses *launch = &check->facts->launch;
    FOR_EACH (const struct use *const, use, launch->list) {
        struct trap trap = (*use)->option ? trap_of_value(check, (*use)->option) : (struct trap){0};
        if (trap.rule)
            LIST_PUSH(check->arena, check->faults, (struct fault){(*use)->given->at, trap});
    }
    const struct amount *counts[] = {&check->launch.tasks, &check->launch.tasks_per_node};
    for (size_t i = 0; !launch->reader && i < COUNT_OF(counts); i++)
        if (text_equal(counts[i]->text, "0"))
            add_fault(check->arena, check->faults, counts[i]->use->given->at, RULE_BAD_OPTION_VALUE,
                      NULL, "%s is 0, which is no number of tasks", counts[i]->label);
}

/* ---- Tasks and CPUs ---- */

static bool environment_gives_tasks(const struct launch_check *check)
{
    string_list names =
        strings_split(check->arena, check->facts->launch.reader->task_variables, " ", false);
    FOR_EACH (const char *, name, names)
        if (map_get(&check->settings, *name))
            return true;
    return false;
}

static void check_task_count(struct launch_check *check)
{
    const struct launch_facts *facts = check->facts;
    const struct layout *layout = facts->job->layout;
    if (is_step_of_job(facts) && layout->tasks > layout->nodes &&
        !uses_have_unknown(&facts->launch) &&
        !has_key(&facts->launch, facts->launch.reader->task_keys) &&
        !has_key(&facts->batch, facts->batch.reader->task_keys) && !environment_gives_tasks(check))
        add_fault(check->arena, check->faults, facts->launch.given.items->at, RULE_LAUNCH_MISMATCH,
                  text_format(check->arena, "give it %s={{ total_tasks }}",
                              facts->launch.reader->keys.tasks),
                  "neither %s nor its job is given a number of tasks, so it starts one on each "
                  "node, and not the case's %ld",
                  check->name, layout->tasks);
}

/* The most tasks that the job's options make room for, or 0 if they do not say. */
static long tasks_of_job(const struct launch_check *check)
{
    const struct tally *batch = &check->batch;
    const struct uses *uses = &check->facts->batch;
    if (!knows_job(check->facts) || has_key(uses, uses->reader->whole_node_key) ||
        batch->cpus_per_task.number > 1 || batch->cpus_per_node.text)
        return 0;
    return batch->tasks.text ? batch->tasks.number
                             : batch->nodes.number * batch->tasks_per_node.number;
}

static void report_count(struct launch_check *check, const struct amount *amount, const char *noun,
                         const char *owner, long available)
{
    add_fault(check->arena, check->faults, amount->use->given->at, RULE_LAUNCH_MISMATCH, NULL,
              "%s is asked for %s, and the %s has %ld", check->name,
              text_count(check->arena, amount->number, noun), owner, available);
}

/* Says whether the launcher's numbers lie within the job's. */
static bool check_totals(struct launch_check *check)
{
    const struct amount *tasks = &check->launch.tasks;
    const struct amount *nodes = &check->launch.nodes;
    long job_tasks = is_step_of_job(check->facts) ? tasks_of_job(check) : 0;
    long job_nodes = knows_job(check->facts) ? check->batch.nodes.number : 0;
    size_t before = check->faults.count;
    long case_tasks = check->facts->job->layout->tasks;
    /* Another launcher's number may be that of groups of tasks. */
    bool has_too_few =
        check->facts->launch.reader && tasks->number > 0 && tasks->number < case_tasks;
    if (tasks->number > case_tasks || has_too_few)
        report_count(check, tasks, "task", "case", case_tasks);
    else if (job_nodes && nodes->number > job_nodes)
        report_count(check, nodes, "node", "job", job_nodes);
    else if (job_tasks && tasks->number > job_tasks)
        report_count(check, tasks, "task", "job", job_tasks);
    return check->faults.count == before;
}

static bool launcher_mentions(const struct launcher *launcher, const char *text)
{
    for (size_t i = 0; launcher && i < launcher->arguments.count; i++)
        if (strstr(launcher->arguments.items[i].text, text))
            return true;
    return false;
}

/* A layout may lower MAX_TASKS_PER_NODE, but the node keeps its CPUs. And a file that counts only
 * cores still has hardware threads, if its launcher can bind to them. */
static long cpus_of_hardware(const struct launch_facts *facts)
{
    const struct machine *machine = facts->job->platform.machine;
    const struct field *own = stored_field(facts->job->variables, VAR(MAX_TASKS_PER_NODE));
    long cpus = machine_most(machine, VAR(MAX_TASKS_PER_NODE));
    if (cpus == machine_most(machine, VAR(MAX_MPITASKS_PER_NODE)) &&
        launcher_mentions(facts->launcher, "bind=threads"))
        return 2 * cpus;
    return own && integer_parse(own->text, &cpus) ? cpus : 0;
}

struct origin_query {
    const struct launch_facts *facts;
    long cpus;
};

static void ask_origin(void *context)
{
    struct origin_query *query = context;
    struct job job = *query->facts->job;
    struct launch_facts facts = *query->facts;
    job.platform.machine = site_machine(origin_site(job.variables), job.platform.machine->name,
                                        job.variables->findings);
    facts.job = &job;
    query->cpus = greatest(cpus_of_hardware(&facts),
                           machine_most(job.platform.machine, VAR(MAX_TASKS_PER_NODE)));
}

/* A case directory has only its layout's limits, and its checkout the hardware's. 0 if that is not
 * at hand. */
static long cpus_in_origin(const struct launch_facts *facts)
{
    struct origin_query query = {facts, 0};
    variables_try(facts->job->variables, &(struct findings){.arena = facts->job->arena}, ask_origin,
                  &query);
    return query.cpus;
}

/* However the tasks are spread, some node has at least its share of them. */
static void check_node(struct launch_check *check)
{
    const struct job *job = check->facts->job;
    struct tally tally = check->launch;
    long tasks = tally.tasks.number ? tally.tasks.number : job->layout->tasks;
    long nodes = tally.nodes.number ? tally.nodes.number : job->layout->nodes;
    if (tally.nodes.text && !tally.nodes.number)
        nodes = tasks;
    if (tally.tasks.number)
        tally.tasks_per_node.number = least(tally.tasks_per_node.number, tasks);
    long per_node = divide_up(tasks, nodes);
    long cpus = cpus_of_hardware(check->facts);
    /* A snippet divides the hardware's CPUs. */
    if (job->platform.site->is_case && launcher_mentions(check->facts->launcher, "$SHELL{") &&
        tally.cpus_per_task.number > cpus / greatest(1, per_node)) {
        long most = cpus_in_origin(check->facts);
        tally.cpus_per_task.number = most ? tally.cpus_per_task.number : 0;
        cpus = greatest(cpus, most);
    }
    find_excess(job->variables, &tally, per_node, cpus, &check->faults);
}

static void check_size_request(struct launch_check *check)
{
    const struct launch_facts *facts = check->facts;
    const struct job *job = facts->job;
    if (knows_job(facts) && job->layout->nodes > 1 &&
        !has_key(&facts->batch, facts->batch.reader->size_keys))
        add_fault(check->arena, check->faults, batch_home(job->platform.batch), RULE_RESOURCE_GAP,
                  UNASKED_SIZE_HELP,
                  "nothing asks %s for nodes or tasks, and the job needs %ld nodes",
                  facts->batch.reader->name, job->layout->nodes);
}

/* ---- GPUs ---- */

static const struct use *request_for_gpus(const struct uses *uses)
{
    FOR_EACH (const struct use *const, use, uses->list)
        if ((*use)->option && !(*use)->outranked_by && asks_for_gpus(uses->reader, (*use)->option))
            return *use;
    return NULL;
}

/* Whether the machine's lines speak of GPUs for any case, if only to ask for none. */
static bool machine_counts_gpus(const struct launch_check *check)
{
    const struct batch *batch = check->facts->job->platform.batch;
    FOR_EACH (const struct group *, group, batch->groups)
        FOR_EACH (const struct line *, line, (*group)->lines) {
            option_list options = options_parse(check->arena, batch->scheduler, (*line)->text);
            FOR_EACH (const struct option, option, options)
                if (asks_for_gpus(batch->scheduler, option) ||
                    words_hold(batch->scheduler->keys.gpus, option->key))
                    return true;
        }
    return false;
}

/* A job of whole nodes has their GPUs unasked. But where other cases do ask, it has nodes without.
 */
static void check_gpus(struct launch_check *check)
{
    const struct launch_facts *facts = check->facts;
    const struct use *use = is_step_of_job(facts) ? request_for_gpus(&facts->launch) : NULL;
    if (use && !option_has_reference(use->option->value) && !request_for_gpus(&facts->batch) &&
        (!has_key(&facts->batch, facts->batch.reader->whole_node_key) ||
         machine_counts_gpus(check)))
        add_fault(check->arena, check->faults, use->given->at, RULE_LAUNCH_MISMATCH,
                  "give the option only to the cases whose directives ask for GPUs",
                  "%s is given %s, but its job asks for no GPUs", check->name,
                  use_words(check->arena, use));
}

/* ---- The program ---- */

static void check_kept(struct launch_check *check, const char *element, const struct entry *own,
                       const struct entry *used)
{
    if (!text_is_blank(own->text) && !(used && text_equal(used->text, own->text)))
        add_fault(check->arena, check->faults, own->at, RULE_IGNORED_SETTING,
                  "give each MPI library an <mpirun> of its own, with no threaded attribute",
                  "CIME drops this <%s>: it keeps only that of the last <mpirun> whose attributes "
                  "equal the case's, which mpilib=\"default\" never does",
                  element);
}

static void check_program(struct launch_check *check)
{
    const struct launcher *launcher = check->facts->launcher;
    struct program program = choose_program(check->facts->job->variables, launcher);
    check_kept(check, "run_exe", &launcher->run_exe, program.run_exe);
    check_kept(check, "run_misc_suffix", &launcher->run_misc_suffix, program.run_misc_suffix);
}

fault_list launch_faults(const struct launch_facts *facts)
{
    struct arena *arena = facts->job->arena;
    const struct scheduler *reader = facts->launch.reader;
    struct launch_check check = {.facts = facts,
                                 .arena = arena,
                                 .name = reader ? reader->command : "the launcher",
                                 .launch = tally_of(arena, &facts->launch),
                                 .batch = tally_of(arena, &facts->batch)};
    environment_visit(facts->job, ENVIRONMENT_VARIABLES, note_setting, &check);
    if (facts->launcher) {
        check_environment(&check);
        check_program(&check);
    }
    check_values(&check);
    check_size_request(&check);
    if (facts->launch.last_part > 0 || /* each part has a size of its own */
        (facts->launcher && launcher_is_rewritten(facts->launcher)))
        return check.faults;
    check_task_count(&check);
    check_gpus(&check);
    if (check_totals(&check) && !(reader && has_key(&facts->launch, reader->overcommit_key)))
        check_node(&check);
    return check.faults;
}
