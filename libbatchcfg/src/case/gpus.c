#include "case/gpus.h"

#include "case/traps.h"
#include "case/user_values.h"

#define OFFLOAD_FLAGS "OPENACC_GPU_OFFLOAD OPENMP_GPU_OFFLOAD KOKKOS_GPU_OFFLOAD"

/* Only CESM's driver has these variables. */
static bool is_cesm(const struct batchcfg_site *site)
{
    const struct entry *stored = table_find(&site->stored, "MODEL");
    return text_equal(site->checkout ? checkout_model(site->checkout)
                      : stored       ? stored->text
                                     : "",
                      "cesm");
}

static bool has_gpu_type(struct variables *variables)
{
    const char *type = variable_get(variables, VAR(GPU_TYPE));
    return *type && !text_equal(text_lower(variables->arena, type), "none");
}

struct value default_gpus(struct variables *variables)
{
    const struct batchcfg_site *site = variables->site;
    bool brings_one = site->checkout && is_cesm(site) &&
                      strstr(text_or(variable_settled(variables, VAR(COMPILER)), ""), "gpu") &&
                      variable_integer(variables, VAR(MAX_GPUS_PER_NODE), 0) > 0 &&
                      site_has(site, GPU_COMPILER_BRINGS_A_GPU);
    return brings_one ? (struct value){.text = "1"} : stored_value(variables, VAR(NGPUS_PER_NODE));
}

struct value gpu_wrapper(struct variables *variables)
{
    if (is_cesm(variables->site) && site_has(variables->site, GPU_COMPILER_BRINGS_A_GPU))
        return (struct value){.text = "$RUNDIR/set_device_rank.sh", .kind = VALUE_TEMPLATE};
    return stored_value(variables, VAR(MPI_GPU_WRAPPER_SCRIPT));
}

struct value gpu_enabled(struct variables *variables)
{
    bool enabled =
        has_gpu_type(variables) && variable_integer(variables, VAR(NGPUS_PER_NODE), 0) > 0;
    return (struct value){.text = enabled ? "true" : "false"};
}

long gpus_for_packing(struct variables *variables)
{
    long gpus = variable_integer(variables, VAR(NGPUS_PER_NODE), 0);
    return gpus > 0 && site_has(variables->site, GPUS_DO_NOT_PACK) ? 0 : gpus;
}

static bool is_checked(const struct variables *variables)
{
    return is_cesm(variables->site) && !site_has(variables->site, GPU_SETTINGS_ARE_UNCHECKED);
}

static long corrected_gpus(struct variables *variables, long gpus)
{
    if (!is_cesm(variables->site) || !has_gpu_type(variables) || !is_checked(variables))
        return gpus;
    return least(greatest(1, gpus), variable_integer(variables, VAR(MAX_GPUS_PER_NODE), 0));
}

void set_up_gpus(struct variables *variables)
{
    long gpus = variable_integer(variables, VAR(NGPUS_PER_NODE), 0);
    long corrected = corrected_gpus(variables, gpus);
    if (corrected != gpus)
        variable_settle(variables, VAR(NGPUS_PER_NODE), integer_text(variables->arena, corrected));
}

static bool offloads(struct variables *variables)
{
    string_list flags = strings_split(variables->arena, OFFLOAD_FLAGS, " ", false);
    bool any = false;
    FOR_EACH (const char *, flag, flags)
        any |= variable_logical(variables, variable_named(variables->arena, *flag));
    return any;
}

static struct trap stop(const char *fault, const char *help)
{
    return (struct trap){.rule = RULE_BAD_VALUE, .message = fault, .help = help};
}

static struct trap setup_fault(struct variables *variables, bool has_type, bool has_offload)
{
    if (!has_type)
        return stop("the case uses GPUs, but has no GPU_TYPE", "add `GPU_TYPE=NAME`");
    if (variable_integer(variables, VAR(MAX_GPUS_PER_NODE), 0) == 0)
        return stop("the case has a GPU_TYPE, but its nodes have no GPUs", NULL);
    if (!has_offload)
        return stop("the case has a GPU_TYPE, but no way to offload its work",
                    "add `OPENACC_GPU_OFFLOAD=TRUE`, `OPENMP_GPU_OFFLOAD=TRUE` or "
                    "`KOKKOS_GPU_OFFLOAD=TRUE`");
    return (struct trap){0};
}

/* A case that is set up has the corrected number, but its cost still tells for how many nodes. */
static void check_stored_cost(struct variables *variables, long nodes)
{
    long cost = variable_integer(variables, variable_named(variables->arena, "COST_PES"), 0);
    long sized_for = cost / variable_integer(variables, VAR(COSTPES_PER_NODE), 1);
    if (sized_for > 0 && sized_for != nodes && !user_sets_any(variables, RESIZES))
        add_warning(variables->findings, NULL, RULE_RELEASE_TRAP, "run ./case.setup --reset",
                    "case.setup wrote the job script for %s, before NGPUS_PER_NODE had its present "
                    "value, but the case needs the %ld of this answer",
                    text_count(variables->arena, sized_for, "node"), nodes);
}

void check_gpus(struct variables *variables, const struct layout *whole)
{
    if (!is_cesm(variables->site))
        return;
    long gpus = variable_integer(variables, VAR(NGPUS_PER_NODE), 0);
    bool has_type = has_gpu_type(variables);
    bool has_offload = offloads(variables);
    if ((!has_type && !has_offload && gpus == 0) || !is_checked(variables))
        return;
    struct trap fault = setup_fault(variables, has_type, has_offload);
    if (fault.rule) {
        fault.message = text_concat(variables->arena, fault.message, ", so case.setup would stop");
        /* With a number of GPUs, it is at least clear which job is meant. */
        if (gpus == 0)
            refuse(variables->findings, NULL, fault.rule, fault.help, "%s", fault.message);
        trap_warn(variables->findings, NULL, fault);
    }
    long corrected = corrected_gpus(variables, gpus);
    if (corrected != gpus)
        add_warning(variables->findings, NULL, RULE_RELEASE_TRAP,
                    text_format(variables->arena, "add `NGPUS_PER_NODE=%ld`", corrected),
                    "case.setup changes NGPUS_PER_NODE from %ld to %ld only after it has sized the "
                    "job, so the launch line may not fit the directives",
                    gpus, corrected);
    else if (variables->site->is_case)
        check_stored_cost(variables, whole->nodes);
}
