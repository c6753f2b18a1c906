#include "site/reader.h"

#include "base/limits.h"

struct machine *reader_machine(struct site_reader *reader, const char *name)
{
    struct machine *machine = map_get(&reader->site->machines, name);
    if (!machine) {
        machine = NEW(reader->arena, struct machine);
        machine->name = name;
        machine->faults.arena = reader->arena;
        map_put(reader->arena, &reader->site->machines, name, machine);
    }
    return machine;
}

const struct pattern *reader_pattern(struct site_reader *reader, const char *text,
                                     enum pattern_mode mode)
{
    const struct pattern *pattern = map_get(&reader->patterns[mode], text);
    if (!pattern) {
        pattern = pattern_compile(reader->arena, text, mode);
        reader->pattern_memory += pattern->memory;
        if (reader->pattern_memory > MAX_PATTERN_MEMORY)
            refuse(reader->findings, NULL, "limit", NULL,
                   "with '%.100s', the compiled patterns are past the limit of %d MiB", text,
                   MAX_PATTERN_MEMORY >> 20);
        map_put(reader->arena, &reader->patterns[mode], text, pattern);
    }
    return pattern;
}

static struct selector read_selector(struct site_reader *reader, const struct xml_node *node,
                                     const struct xml_attribute *attribute, enum rule_kind kind)
{
    bool negated = *attribute->value == '!';
    const char *pattern = attribute->value + negated;
    bool open_ended = negated && kind == BATCH_RULE;
    struct selector selector = {
        .node = node,
        .name = attribute->name,
        .variable = text_upper(reader->arena, attribute->name),
        .text = attribute->value,
        .negated = negated,
        .pattern = reader_pattern(reader, pattern, open_ended ? PATTERN_PREFIX : PATTERN_SELECTOR),
    };
    selector.whole = open_ended || strchr(pattern, '|')
                         ? reader_pattern(reader, pattern, PATTERN_WHOLE)
                         : selector.pattern;
    return selector;
}

struct rule read_rule(struct site_reader *reader, const struct xml_node *node, enum rule_kind kind,
                      const char *ignored)
{
    struct rule rule = {.node = node};
    FOR_EACH (struct xml_attribute, attribute, node->attributes)
        if (kind == MACHINE_RULE && text_equal(attribute->name, "when"))
            rule.when = attribute->value;
        else if (!words_hold(ignored, attribute->name))
            LIST_PUSH(reader->arena, rule.selectors, read_selector(reader, node, attribute, kind));
    return rule;
}

void entry_put(struct arena *arena, struct map *map, const char *name, struct entry entry)
{
    map_put(arena, map, name, arena_copy(arena, &entry, sizeof entry));
}
