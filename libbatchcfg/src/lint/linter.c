#include "lint/linter.h"

#include "resolve/known.h"

bool lint_covers(const struct linter *linter, const struct xml_node *node)
{
    if (!linter->target || !node)
        return node != NULL;
    while (node->parent)
        node = node->parent;
    return node == linter->target->root;
}

const char *node_key(struct arena *arena, const struct xml_node *node, const char *aspect)
{
    return text_concat(arena, map_key_of(arena, node), aspect);
}

bool lint_once(struct linter *linter, const struct xml_node *node, const char *aspect)
{
    return map_add(linter->arena, &linter->done, node_key(linter->arena, node, aspect));
}

bool lint_once_for(struct linter *linter, enum setting first, enum setting second)
{
    const struct batch *batch = &linter->subject->batch;
    const char *aspect =
        text_format(linter->arena, " %d %s", first, batch->scheduler ? batch->scheduler->name : "");
    return lint_once(linter, batch_setting(batch, first),
                     node_key(linter->arena, batch_setting(batch, second), aspect));
}

const struct xml_node *lint_home_of_settings(const struct batch *batch)
{
    return batch->blocks[GENERIC] && batch->blocks[OWN] ? batch->blocks[GENERIC]->node : NULL;
}

struct lint_finding *lint_add(struct linter *linter, batchcfg_severity severity,
                              const struct xml_node *node, const char *attribute, struct trap trap)
{
    if (!trap.rule || !lint_covers(linter, node) || !lint_once(linter, node, trap.message))
        return NULL;
    struct lint_finding *finding = NEW(linter->arena, struct lint_finding);
    *finding = (struct lint_finding){
        .severity = linter->unused && severity == ERROR ? WARNING : severity,
        .rule = trap.rule,
        .message = trap.message,
        .help = trap.help,
        .node = node,
        .place = attribute ? xml_attribute_place(node, attribute) : node->place,
    };
    if (attribute && trap.mend)
        lint_offer_edit(linter, finding, xml_value_span(node, attribute), trap.mend);
    LIST_PUSH(linter->arena, linter->findings, finding);
    return finding;
}

void lint_offer_edit(struct linter *linter, struct lint_finding *finding, struct span span,
                     const char *text)
{
    if (finding && span.end > 0)
        LIST_PUSH(linter->arena, finding->edits, (struct edit){span, text});
}

const char *lint_where(const struct linter *linter, const struct xml_node *node,
                       const struct xml_node *from)
{
    if (node->place.source == from->place.source)
        return text_format(linter->arena, "line %u", node->place.line);
    const char *path = node->place.source->path;
    while (strchr(path, '/') != strrchr(path, '/'))
        path = strchr(path, '/') + 1;
    return text_format(linter->arena, "%s:%u", path, node->place.line);
}

bool lint_knows_variable(const struct linter *linter, const char *name)
{
    const struct machine *machine = linter->subject->machine;
    return is_cime_variable(linter->arena, name) || map_get(&linter->declared, name) ||
           map_get(&machine->fields, name) || map_get(&machine->defaults, name) ||
           map_get(&linter->site->stored, name);
}

const option_list *lint_options_of(struct linter *linter, const struct scheduler *scheduler,
                                   const struct xml_node *node, const char *text)
{
    const char *key = node_key(linter->arena, node, scheduler->name);
    const option_list *options = map_get(&linter->options, key);
    if (!options) {
        option_list parsed = options_parse(linter->arena, scheduler, text);
        options = arena_copy(linter->arena, &parsed, sizeof parsed);
        map_put(linter->arena, &linter->options, key, options);
    }
    return options;
}

bool lint_matches(struct linter *linter, const char *pattern, const char *text)
{
    const struct pattern *compiled = map_get(&linter->patterns, pattern);
    if (!compiled) {
        compiled = pattern_compile(linter->arena, pattern, PATTERN_WHOLE);
        map_put(linter->arena, &linter->patterns, pattern, compiled);
    }
    return strlen(text) > MAX_PATTERN_SIZE / 8 || /* too long to judge */
           pattern_matches(compiled, text, &(struct findings){.arena = linter->arena}, NULL);
}

void report_incomplete(struct linter *linter, const struct space *space)
{
    const struct batch *batch = &linter->subject->batch;
    const struct block *block = batch->blocks[batch->blocks[OWN] ? OWN : GENERIC];
    if (space->incomplete)
        lint_report(linter, space->truncated ? WARNING : NOTE, block->node, NULL,
                    "incomplete-analysis", NULL, "not every case of %s is checked: %s",
                    linter->subject->machine->name, space->incomplete);
}

static void check_subject(struct linter *linter, struct subject subject, bool unused)
{
    bool covered = false;
    FOR_EACH_BLOCK (block, &subject.batch) {
        lint_once(linter, block->node, "used");
        covered |= lint_covers(linter, block->node);
    }
    if (!covered || words_hold("none template", subject.batch.type))
        return;
    linter->subject = &subject;
    linter->unused = unused;
    FOR_EACH_BLOCK (block, &subject.batch)
        if (lint_covers(linter, block->node) &&
            lint_once(linter, block->node,
                      subject.batch.scheduler ? subject.batch.scheduler->name : "no table")) {
            check_selectors(linter, block);
            check_references(linter, block);
            check_options(linter, block);
        }
    check_settings(linter);
    check_dependencies(linter);
    check_jobid_pattern(linter);
    check_mail(linter);
    check_queue_limits(linter);
    check_queue_choice(linter);
    check_combinations(linter);
    linter->subject = NULL;
    linter->unused = false;
}

static struct subject subject_of_block(struct linter *linter, const struct block *block)
{
    const struct batchcfg_site *site = linter->site;
    struct subject subject = subject_of_type(linter->arena, site, block->type);
    if (block->machine) {
        subject.machine = map_get(&site->machines, block->machine);
        subject.batch = batch_of_blocks(linter->arena, block->type,
                                        generic_block(site, block->type, block->machine), block);
    } else { /* it may be one that a later block replaces */
        subject.batch = batch_of_blocks(linter->arena, block->type, block, NULL);
    }
    return subject;
}

/* Machines come first, so that a fault which a case meets is reported as an error. */
void lint_site(struct linter *linter)
{
    const struct batchcfg_site *site = linter->site;
    linter->scratch = arena_child(linter->arena);
    FOR_EACH (const char *, name, site->machines.keys) {
        const struct machine *machine = map_get(&site->machines, *name);
        if (machine->node || !site->has_machines_file)
            check_subject(linter, subject_of_machine(linter->arena, site, machine), false);
    }
    FOR_EACH (const struct block *, block, site->blocks)
        if (!map_get(&linter->done, node_key(linter->arena, (*block)->node, "used")))
            check_subject(linter, subject_of_block(linter, *block), true);
    check_dead_blocks(linter);
    check_structure(linter);
}
