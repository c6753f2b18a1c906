/* Holds the CPUs and GPUs that options ask for against those of a node. */
#include "job/capacity.h"

#include "case/node.h"

long machine_most(const struct machine *machine, const struct variable *limit)
{
    const field_list *fields = table_get(&machine->fields, limit);
    long most = 0;
    for (size_t i = 0; fields && i < fields->count; i++) {
        long number;
        if (integer_parse(fields->items[i].text, &number))
            most = greatest(most, number);
    }
    return most;
}

struct node_capacity {
    struct variables *variables;
    struct node_limits limits;
    long cpus; /* 0 if it is not known */
    long gpus; /* likewise */
};

static void measure(void *context)
{
    struct node_capacity *node = context;
    struct variables *variables = node->variables;
    long usable = usable_cpus(variables, NULL);
    node->limits = find_node_limits(variables, 0, NULL);
    node->cpus = usable ? usable : node->limits.cpus;
    node->gpus = variable_integer(variables, VAR(GPUS_PER_NODE),
                                  variable_integer(variables, VAR(MAX_GPUS_PER_NODE), 0));
}

/* What is counted, and how many of them a node has. */
struct supply {
    const struct variables *variables;
    const char *unit;
    long count;
    const char *help;
};

/* `tasks` is 0 if the amount is for the whole node. */
static void check_amount(const struct amount *amount, long tasks, struct supply supply,
                         fault_list *faults)
{
    struct arena *arena = supply.variables->arena;
    long needed = amount->number * greatest(1, tasks);
    if (supply.count == 0 || needed <= supply.count)
        return;
    const char *each =
        tasks > 1 ? text_format(arena, " for each of a node's %ld tasks", tasks) : "";
    add_fault(arena, *faults, amount->use->given->at, RULE_DOES_NOT_FIT, supply.help,
              "%s of %ld%s asks for %ld %s, and a node of %s has %ld", amount->label,
              amount->number, each, needed, supply.unit, supply.variables->machine->name,
              supply.count);
}

void find_excess(struct variables *variables, const struct tally *tally, long tasks,
                 long known_cpus, fault_list *faults)
{
    struct node_capacity node = {.variables = variables};
    bool has_number = tally->tasks_per_node.number || tally->cpus_per_task.number ||
                      tally->cpus_per_node.number || tally->gpus_per_node.number ||
                      tally->gpus_per_task.number;
    if (!has_number ||
        !variables_try(variables, &(struct findings){.arena = variables->arena}, measure, &node))
        return;
    if (tally->tasks_per_node.number)
        tasks = tally->tasks_per_node.number;
    else if (tasks == FULL_NODE)
        tasks = least(node.limits.tasks, node.cpus);
    struct supply cpus = {variables, "CPUs", greatest(node.cpus, known_cpus),
                          "if a node has more hardware threads, raise MAX_TASKS_PER_NODE; "
                          "{{ srun_binding }} is a task's share of them"};
    struct supply gpus = {variables, "GPUs", node.gpus, NULL};
    check_amount(&tally->tasks_per_node, 0, cpus, faults);
    check_amount(&tally->cpus_per_node, 0, cpus, faults);
    check_amount(&tally->gpus_per_node, 0, gpus, faults);
    if (tasks <= cpus.count)
        check_amount(&tally->cpus_per_task, tasks, cpus, faults);
    check_amount(&tally->gpus_per_task, tasks, gpus, faults);
}

bool asks_for_gpus(const struct scheduler *reader, const struct option *option)
{
    if (!option->value || text_equal(option->value, "0"))
        return false;
    if (words_hold(reader->gpu_keys, option->key))
        return !words_hold(reader->mixed_keys, option->key) || strstr(option->value, "gpu");
    return words_hold(reader->size_keys, option->key) && strstr(option->value, "gpus=") &&
           !strstr(option->value, "gpus=0");
}
