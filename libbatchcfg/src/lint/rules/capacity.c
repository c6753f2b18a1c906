/* Rules for how many CPUs and GPUs the options of a job or a launcher ask for. */
#include "lint/rules/private.h"

#include "case/node.h"

#define FULL_NODE "{{tasks_per_node}}"
#define ANY_NODES "{{num_nodes}}"

struct node_capacity {
    struct variables *variables;
    struct node_limits limits;
    long gpus; /* 0 if it is not known */
};

static void measure(void *context)
{
    struct node_capacity *node = context;
    node->limits = find_node_limits(node->variables, 0, NULL);
    long usable = usable_cpus(node->variables, NULL);
    node->limits.cpus = usable ? usable : node->limits.cpus;
    node->gpus = variable_integer(node->variables, VAR(GPUS_PER_NODE),
                                  variable_integer(node->variables, VAR(MAX_GPUS_PER_NODE), 0));
}

/* What is counted, and how many of them a node has. */
struct supply {
    const char *unit;
    long count;
    const char *help;
};

/* `tasks` is 0 if the amount is for the whole node. */
static void check_amount(struct linter *linter, const struct amount *amount, long tasks,
                         struct supply supply)
{
    long needed = amount->number * greatest(1, tasks);
    if (supply.count == 0 || needed <= supply.count)
        return;
    const char *each =
        tasks > 1 ? text_format(linter->arena, " for each of a node's %ld tasks", tasks) : "";
    if (lint_once(linter, amount->use->given->at,
                  text_concat(linter->arena, amount->label, " is too many")))
        lint_report(linter, WARNING, amount->use->given->at, NULL, RULE_DOES_NOT_FIT, supply.help,
                    "%s of %ld%s asks for %ld %s, and a node of %s has %ld", amount->label,
                    amount->number, each, needed, supply.unit, linter->platform->machine->name,
                    supply.count);
}

void check_capacity(struct linter *linter, const struct tally *tally, struct variables *variables,
                    bool fills_node)
{
    struct node_capacity node = {.variables = variables};
    bool has_number = tally->tasks_per_node.number || tally->cpus_per_task.number ||
                      tally->cpus_per_node.number || tally->gpus_per_node.number ||
                      tally->gpus_per_task.number;
    if (!has_number || !guard_try(measure, &node))
        return;
    const char *per_node = text_or(tally->tasks_per_node.text, FULL_NODE);
    long tasks = tally->tasks_per_node.number;
    if (fills_node && text_equal(per_node, FULL_NODE))
        tasks = least(node.limits.tasks, node.limits.cpus);
    struct supply cpus = {"CPUs", node.limits.cpus,
                          "if a node has more hardware threads, raise MAX_TASKS_PER_NODE; "
                          "{{ srun_binding }} is a task's share of them"};
    struct supply gpus = {"GPUs", node.gpus, NULL};
    check_amount(linter, &tally->tasks_per_node, 0, cpus);
    check_amount(linter, &tally->cpus_per_node, 0, cpus);
    check_amount(linter, &tally->gpus_per_node, 0, gpus);
    if (tasks <= cpus.count)
        check_amount(linter, &tally->cpus_per_task, tasks, cpus);
    check_amount(linter, &tally->gpus_per_task, tasks, gpus);
}

void check_gpu_total(struct linter *linter, const struct tally *tally, long nodes)
{
    const struct amount *total = &tally->gpus;
    const struct amount *each = &tally->gpus_per_node;
    const struct batch *batch = linter->platform->batch;
    bool are_numbers = total->number && each->number;
    if (!total->text || !words_hold(batch->scheduler->keys.gpus_per_node, each->label) ||
        !(are_numbers || (text_equal(total->text, each->text) && !text_equal(each->text, "0"))))
        return;
    long implied = are_numbers ? total->number / each->number : 1;
    bool divides = !are_numbers || total->number % each->number == 0;
    nodes = tally->nodes.number ? tally->nodes.number : nodes;
    const char *usual = !batch->generic && batch->scheduler->generic_asks_size ? ANY_NODES : NULL;
    const char *help = "leave the total out: it is the nodes times the GPUs of each";
    const char *pair = text_format(linter->arena, "%s=%s is at odds with %s=%s at %s", total->label,
                                   total->text, each->label, each->text,
                                   lint_where(linter, each->use->given->at, total->use->given->at));
    if (!divides)
        lint_report(linter, ERROR, total->use->given->at, NULL, RULE_CONFLICTING_OPTIONS, help,
                    "%s, on any number of nodes", pair);
    else if (nodes && nodes != implied)
        lint_report(linter, ERROR, total->use->given->at, NULL, RULE_CONFLICTING_OPTIONS, help,
                    "%s, on %s", pair, text_count(linter->arena, nodes, "node"));
    else if (!nodes && text_equal(text_or(tally->nodes.text, usual), ANY_NODES))
        lint_report(linter, WARNING, total->use->given->at, NULL, RULE_CONFLICTING_OPTIONS, help,
                    "%s, unless the job has exactly %s", pair,
                    text_count(linter->arena, implied, "node"));
}
