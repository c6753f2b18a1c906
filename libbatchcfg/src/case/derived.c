/* Works out the variables that follow from the user's surroundings, the workflow or the layout. */
#include "case/derived.h"

#include "base/files.h"
#include "case/gpus.h"

/* ---- From the user's surroundings ---- */

static const char *first_set(const char *a, const char *b)
{
    return a && *a ? a : b;
}

static const char *from_environment(const struct variables *variables, const char *name)
{
    return surroundings_get(&variables->site->surroundings, name);
}

/* Takes `text`, then ~/.cime/config, then the files. A case directory has stored its value already,
 * so there only the files count. */
static struct value from_user_or_files(struct variables *variables, const struct variable *variable,
                                       const char *text)
{
    text = first_set(text, map_get(&variables->site->user, variable->name));
    return text && !variables->site->is_case ? (struct value){.text = text}
                                             : stored_value(variables, variable);
}

static struct value project(struct variables *variables)
{
    struct value value = from_user_or_files(
        variables, VAR(PROJECT),
        first_set(from_environment(variables, "PROJECT"), from_environment(variables, "ACCOUNT")));
    return value.text ? value : (struct value){.text = ""};
}

/* A stored account that only echoed the stored project follows a new project too. */
static struct value charge_account(struct variables *variables)
{
    struct value value = from_user_or_files(variables, VAR(CHARGE_ACCOUNT),
                                            from_environment(variables, "CHARGE_ACCOUNT"));
    bool echo = variables->site->is_case && text_equal(value.text, project(variables).text);
    if (!value.text || echo)
        return variable_find(variables, VAR(PROJECT));
    return value;
}

static struct value caseroot(struct variables *variables)
{
    struct value value = stored_value(variables, VAR(CASEROOT));
    return value.text ? value : (struct value){.text = path_absolute(variables->arena, ".")};
}

static struct value user(struct variables *variables)
{
    const char *name =
        first_set(from_environment(variables, "USER"), from_environment(variables, "LOGNAME"));
    return name ? (struct value){.text = name} : stored_value(variables, VAR(USER));
}

/* ---- From the workflow ---- */

/* A model's archive job runs unless it is turned off, but that of E3SM, a test or the catalogue
 * must be asked for. */
static struct value archives(struct variables *variables)
{
    struct value stored = stored_value(variables, VAR(DOUT_S));
    if (stored.text)
        return stored;
    job_list jobs =
        workflow_jobs(variables->arena, variables->findings, &variables->site->workflows,
                      text_or(variables->options->workflow, "default"));
    const struct job_spec *archive = job_named(&jobs, "case.st_archive");
    const struct checkout *checkout = variables->site->checkout;
    bool must_ask = (archive && archive->at->source->builtin) || variables->test ||
                    (checkout && text_equal(checkout_model(checkout), "e3sm"));
    bool runs = !must_ask || variable_given(variables, VAR(DOUT_S_ROOT)) ||
                text_equal(variables->options->job, "case.st_archive");
    return (struct value){.text = runs ? "TRUE" : "FALSE"};
}

/* ---- From the layout ---- */

static struct value number(const struct variables *variables, long value)
{
    return (struct value){.text = integer_text(variables->arena, value)};
}

static struct value has_threads(struct variables *variables, const struct variable *variable)
{
    struct value stored = stored_value(variables, variable);
    if (case_layout(variables)->whole.threads > 1 ||
        variable_logical(variables, VAR(FORCE_BUILD_SMP)))
        return (struct value){.text = "TRUE"};
    return stored.text && !variable_given(variables, VAR(NTHRDS)) ? stored
                                                                  : (struct value){.text = "FALSE"};
}

static struct value build_threaded(struct variables *variables)
{
    return has_threads(variables, VAR(BUILD_THREADED));
}

static struct value smp_present(struct variables *variables)
{
    return site_has(variables->site, HAS_SMP_PRESENT) ? has_threads(variables, VAR(SMP_PRESENT))
                                                      : stored_value(variables, VAR(SMP_PRESENT));
}

/* Hardware threads count for less than cores. */
static struct value total_pes(struct variables *variables)
{
    const struct node_limits *node = &case_layout(variables)->node;
    const struct layout *layout = &case_layout(variables)->whole;
    long cost = variable_integer(variables, VAR(COSTPES_PER_NODE), node->usual_tasks);
    long smt = layout->tasks * layout->threads > cost ? greatest(1, node->cpus / cost) : 1;
    long io_tasks = least(variable_integer(variables, VAR(PIO_ASYNCIO_NTASKS), 0), layout->tasks);
    double weight = layout->threads > smt ? (double)layout->threads / (double)smt : 1;
    return number(variables, io_tasks + (long)((double)(layout->tasks - io_tasks) * weight));
}

static struct value num_nodes(struct variables *variables)
{
    return number(variables, case_layout(variables)->whole.nodes);
}

static struct value spare_nodes(struct variables *variables)
{
    return number(variables, case_layout(variables)->whole.spare_nodes);
}

static struct value tasks_per_node(struct variables *variables)
{
    return number(variables, case_layout(variables)->whole.per_node);
}

static struct value thread_count(struct variables *variables)
{
    return number(variables, case_layout(variables)->whole.threads);
}

static struct value total_tasks(struct variables *variables)
{
    return number(variables, case_layout(variables)->whole.tasks);
}

static struct value (*const derivations[OTHER_VARIABLE + 1])(struct variables *variables) = {
    [VAR_BUILD_THREADED] = build_threaded, [VAR_CASEROOT] = caseroot,
    [VAR_CHARGE_ACCOUNT] = charge_account, [VAR_GPU_ENABLED] = gpu_enabled,
    [VAR_NUM_NODES] = num_nodes,           [VAR_PROJECT] = project,
    [VAR_SPARE_NODES] = spare_nodes,       [VAR_TASKS_PER_NODE] = tasks_per_node,
    [VAR_THREAD_COUNT] = thread_count,     [VAR_TOTALPES] = total_pes,
    [VAR_TOTAL_TASKS] = total_tasks,       [VAR_USER] = user,
    [VAR_SMP_PRESENT] = smp_present,       [VAR_DOUT_S] = archives,
    [VAR_NGPUS_PER_NODE] = default_gpus,   [VAR_MPI_GPU_WRAPPER_SCRIPT] = gpu_wrapper,
};

/* A case whose components are all alike has one NTASKS, and answers for NTASKS_ATM with it. */
static bool is_shared_by_components(const struct variables *variables,
                                    const struct variable *variable)
{
    return (variable->whole || variable == VAR(NTASKS)) && variables->layout &&
           !variables->site->is_case && !variable_is_set_by_case(variables, variable);
}

/* For NTASKS_ATM, ROOTPE_ATM and their like, which the files may give in nodes, and which
 * case.setup may change: the tasks that the layout has given that component, or NULL. */
static const struct task_range *range_of(const struct variables *variables,
                                         const struct variable *variable)
{
    if (!variables->layout || (variable->whole != VAR(NTASKS) && variable->whole != VAR(ROOTPE)))
        return NULL;
    FOR_EACH (const struct task_range, range, variables->layout->ranges)
        if (text_equal(range->component, variable->name + strlen(variable->whole->name) + 1))
            return range;
    return NULL;
}

/* As with xmlchange, the user's NTHRDS is also the value of NTHRDS_ATM. Otherwise NULL. */
static const char *given_for_all(const struct variables *variables, const struct variable *variable)
{
    return variables->layout && variable->whole ? variable_given(variables, variable->whole) : NULL;
}

bool variable_is_derived(const struct variables *variables, const struct variable *variable)
{
    return derivations[variable->id] || range_of(variables, variable) ||
           given_for_all(variables, variable) || is_shared_by_components(variables, variable);
}

struct value derived_value(struct variables *variables, const struct variable *variable)
{
    if (derivations[variable->id])
        return derivations[variable->id](variables);
    const struct task_range *range = range_of(variables, variable);
    if (range)
        return number(variables, variable->whole == VAR(NTASKS) ? range->tasks : range->root);
    if (!variable->whole || variable->whole == VAR(NTASKS))
        return total_tasks(variables);
    const char *given = given_for_all(variables, variable);
    if (variable->whole == VAR(NTHRDS) && given && !text_equal(given, "all"))
        return (struct value){.text = given}; /* NTHRDS itself is now the most of any component */
    return variable_find(variables, variable->whole);
}
