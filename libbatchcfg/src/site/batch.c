#include "site/batch.h"

const struct block *generic_block(const struct batchcfg_site *site, const char *type,
                                  const char *machine)
{
    const block_list *blocks = map_get(&site->generic, type);
    for (size_t i = blocks ? blocks->count : 0; i-- > 0;)
        if (!blocks->items[i]->folder || text_equal(blocks->items[i]->folder, machine))
            return blocks->items[i];
    return NULL;
}

struct batch batch_of_blocks(struct arena *arena, const char *type, const struct block *generic,
                             const struct block *own)
{
    struct batch batch = {.type = type, .blocks = {generic, own}, .prefix = ""};
    FOR_EACH_BLOCK (block, &batch) {
        if (!*batch.prefix && block->settings[BATCH_DIRECTIVE])
            batch.prefix = block->settings[BATCH_DIRECTIVE]->text;
        FOR_EACH (const struct queue, queue, block->queues)
            LIST_PUSH(arena, batch.queues, queue);
    }
    batch.scheduler = *batch.prefix ? scheduler_by_prefix(batch.prefix) : scheduler_by_type(type);
    return batch;
}

struct batch batch_of_machine(struct arena *arena, const struct batchcfg_site *site,
                              const struct machine *machine, const char *type)
{
    const struct block *own = NULL;
    FOR_EACH (const struct block *, block, machine->blocks)
        if (text_equal((*block)->type, type))
            own = *block;
    return batch_of_blocks(arena, type, generic_block(site, type, machine->name), own);
}

bool batch_is_none(const struct batch *batch)
{
    return text_equal(batch->type, "none");
}

const struct xml_node *batch_setting(const struct batch *batch, enum setting setting)
{
    const struct xml_node *node = NULL;
    FOR_EACH_BLOCK (block, batch)
        if (block->settings[setting])
            node = block->settings[setting];
    return node;
}

const char *batch_text(const struct batch *batch, enum setting setting)
{
    const char *text = xml_text(batch_setting(batch, setting));
    return text && *text ? text : NULL;
}

const struct queue *batch_default_queue(const struct batch *batch)
{
    const struct xml_node *last_list = batch_setting(batch, QUEUES);
    const struct queue *only = NULL;
    const struct queue *marked = NULL;
    size_t count = 0;
    size_t marked_count = 0;
    FOR_EACH (const struct queue *, queue, batch->queues) {
        if ((*queue)->node->parent != last_list)
            continue;
        only = count++ == 0 ? *queue : NULL;
        if ((*queue)->is_default)
            marked = marked_count++ == 0 ? *queue : NULL;
    }
    return marked ? marked : only;
}

string_list batch_queue_names(struct arena *arena, const struct batch *batch)
{
    struct map names = {0};
    FOR_EACH (const struct queue *, queue, batch->queues)
        map_add(arena, &names, (*queue)->name);
    return names.keys;
}

bool batch_has_arguments_by_queue(const struct batch *batch)
{
    FOR_EACH_BLOCK (block, batch)
        FOR_EACH (const struct argument, argument, block->arguments)
            if (argument->job_queue)
                return true;
    return false;
}

const char *batch_line(struct arena *arena, const struct batch *batch,
                       const struct xml_node *directive, const char *text)
{
    const char *prefix = text_or(xml_attribute(directive, "prefix"), batch->prefix);
    return text_concat(arena, *prefix ? text_concat(arena, prefix, " ") : "", text);
}

const struct scheduler *batch_reader(const struct batch *batch, const struct xml_node *directive)
{
    const char *prefix = xml_attribute(directive, "prefix");
    return prefix ? scheduler_by_prefix(prefix) : batch->scheduler;
}

bool directive_is_command(const struct xml_node *directive)
{
    const char *text = directive->text + strspn(directive->text, WHITESPACE);
    return text_equal(xml_attribute(directive, "prefix"), "") && *text && *text != '#';
}
