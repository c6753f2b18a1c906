/* Rules for how many CPUs and GPUs the options of a job ask for. */
#include "lint/rules/private.h"

#include "job/capacity.h"

#define ANY_NODES "{{num_nodes}}"

void check_capacity(struct linter *linter, const struct tally *tally, struct variables *variables,
                    bool fills_node)
{
    bool is_full = fills_node && (!tally->tasks_per_node.text ||
                                  text_equal(tally->tasks_per_node.text, "{{tasks_per_node}}"));
    fault_list faults = {0};
    find_excess(variables, tally, is_full ? FULL_NODE : 0, 0, &faults);
    FOR_EACH (const struct fault, fault, faults) {
        const char *message = fault->trap.message; /* which starts with the option */
        if (lint_once(linter, fault->at, text_slice(linter->arena, message, strcspn(message, " "))))
            lint_add(linter, WARNING, fault->at, NULL, fault->trap);
    }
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
