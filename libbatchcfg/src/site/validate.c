/* One file by itself: its schema, and the patterns and expressions that a schema cannot read. */
#include "base/expression.h"
#include "base/guard.h"
#include "site/reader.h"
#include "xml/spans.h"

static void check_pattern(struct findings *findings, const struct pattern *pattern,
                          struct place place)
{
    if (pattern->error)
        add_error(findings, &place, "bad-pattern", pattern_help(pattern), "%s",
                  pattern_fault(findings->arena, pattern));
}

static void check_rule(struct findings *findings, const struct rule *rule)
{
    FOR_EACH (struct selector, selector, rule->selectors)
        check_pattern(findings, selector->pattern, xml_attribute_place(rule->node, selector->name));
    if (rule->when && !expression_is_valid(findings->arena, rule->when))
        add_error(findings, &rule->node->place, "expression", NULL,
                  "when=\"%s\" is not an expression", rule->when);
}

static void check_rules(struct findings *findings, const rule_list *rules)
{
    FOR_EACH (struct rule, rule, *rules)
        check_rule(findings, rule);
}

static void check_block(struct findings *findings, const struct block *block)
{
    check_rules(findings, &block->groups);
    const struct xml_node *jobid = block->settings[JOBID_PATTERN];
    if (jobid)
        check_pattern(findings, pattern_compile(findings->arena, jobid->text, PATTERN_SEARCH),
                      jobid->place);
}

static void check_machine(struct findings *findings, const struct machine *machine)
{
    FOR_EACH (const char *, name, machine->defaults.keys)
        check_rules(findings, map_get(&machine->defaults, *name));
    check_rules(findings, &machine->checks);
    FOR_EACH (struct launcher, launcher, machine->launchers) {
        check_rule(findings, &launcher->rule);
        check_rules(findings, &launcher->arguments);
        check_rules(findings, &launcher->checks);
    }
    FOR_EACH (struct environment_group, group, machine->environment) {
        check_rule(findings, &group->rule);
        check_rules(findings, &group->settings);
    }
}

void site_validate(struct arena *arena, struct findings *findings, const batchcfg_file *file)
{
    struct batchcfg_site site = {0};
    struct site_reader reader = {
        .arena = arena, .findings = findings, .site = &site, .strict_order = true};
    struct xml_document *document = xml_load(arena, findings, file, NULL);
    if (xml_attribute(document->root, "format") &&
        (xml_is(document->root, "machine") || xml_is(document->root, "rules")))
        read_machines_file(&reader, document->root);
    else
        read_batch_file(&reader, document);
    FOR_EACH (const struct block *, block, site.blocks)
        check_block(findings, *block);
    FOR_EACH (const char *, name, site.machines.keys)
        check_machine(findings, map_get(&site.machines, *name));
    if (findings_reach(findings, BATCHCFG_ERROR))
        guard_raise(BATCHCFG_INVALID);
}
