/* Merges a stack of blocks, and answers questions about the result. */
#include "site/batch.h"

#include "base/limits.h"

const char *join_argument(struct arena *arena, const char *flag, const char *value)
{
    flag = text_trim(arena, flag);
    bool glued = text_ends(flag, "=") || text_ends(flag, ":");
    return value ? text_format(arena, "%s%s%s", flag, glued ? "" : " ", text_trim(arena, value))
                 : flag;
}

/* Unlike the other settings, CIME takes the first prefix that has text. */
static void merge_settings(struct batch *batch, const struct block *block)
{
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++)
        if (block->settings[setting].at)
            batch->settings[setting] = &block->settings[setting];
    const char *prefix = block->settings[BATCH_DIRECTIVE].text;
    if (prefix && (!*batch->prefix || block->is_overlay))
        batch->prefix = prefix;
}

static void merge_lines(struct arena *arena, struct batch *batch, const struct block *block)
{
    FOR_EACH (const struct group *, group, block->groups)
        LIST_PUSH(arena, batch->groups, *group);
    FOR_EACH (const struct line *, argument, block->arguments) {
        LIST_PUSH(arena, batch->arguments, *argument);
        batch->has_arguments_by_queue |= (*argument)->job_queue != NULL;
    }
}

/* The one that is marked as the default, or the only one. NULL if there is no such one. */
static const struct queue *fallback_among(const queue_list *queues)
{
    const struct queue *marked = NULL;
    size_t marked_count = 0;
    FOR_EACH (const struct queue *, queue, *queues)
        if ((*queue)->is_default)
            marked = marked_count++ == 0 ? *queue : NULL;
    return queues->count == 1 ? queues->items[0] : marked;
}

/* CIME looks for the default queue in the last <queues> alone. */
static void add_queues(struct arena *arena, struct batch *batch, const struct block *block)
{
    FOR_EACH (const struct queue *, queue, block->queues)
        LIST_PUSH(arena, batch->queues, *queue);
    if (block->queues.count > 0)
        batch->default_queue = fallback_among(&block->queues);
}

static const struct queue *marked(struct arena *arena, const struct queue *queue, bool is_default)
{
    struct queue *copy = arena_copy(arena, queue, sizeof *queue);
    copy->is_default = is_default;
    return copy;
}

/* Each name that an overlay mentions, with the queues that it gives that name: none, to drop it. */
static struct map queues_by_name(struct arena *arena, const struct block *overlay)
{
    struct map names = {0};
    FOR_EACH (const struct drop, drop, overlay->drops)
        if (drop->queue)
            map_ensure(arena, &names, drop->queue, sizeof(queue_list));
    FOR_EACH (const struct queue *, queue, overlay->queues) {
        queue_list *named = map_ensure(arena, &names, (*queue)->name, sizeof *named);
        LIST_PUSH(arena, *named, *queue);
    }
    return names;
}

static void move_queues(struct arena *arena, queue_list *into, queue_list *from)
{
    FOR_EACH (const struct queue *, queue, *from)
        LIST_PUSH(arena, *into, *queue);
    from->count = 0;
}

/* An overlay's default queue is the only one. Otherwise the default keeps its name, unless the
 * overlay says that it is no longer the default. */
static void settle_default(struct arena *arena, struct batch *batch, const struct block *overlay)
{
    const struct queue *before = batch->default_queue;
    const struct queue *chosen = NULL;
    FOR_EACH (const struct queue *, queue, overlay->queues)
        chosen = (*queue)->is_default ? *queue : chosen;
    const struct queue *heir = NULL;
    FOR_EACH (const struct queue *, queue, batch->queues) {
        bool inherits = before && text_equal((*queue)->name, before->name) &&
                        (*queue)->block == overlay && !(*queue)->typed_default;
        if (chosen && *queue != chosen && (*queue)->is_default)
            *queue = marked(arena, *queue, false);
        else if (before && !chosen && !heir && (*queue == before || inherits))
            heir = *queue = marked(arena, *queue, before->is_default);
    }
    batch->default_queue = chosen ? chosen : heir;
    if (!batch->default_queue)
        batch->default_queue = fallback_among(&batch->queues);
}

static void overlay_queues(struct arena *arena, struct batch *batch, const struct block *overlay)
{
    struct map names = queues_by_name(arena, overlay);
    queue_list queues = {0};
    FOR_EACH (const struct queue *, queue, batch->queues) {
        queue_list *replacements = map_get(&names, (*queue)->name);
        if (replacements)
            move_queues(arena, &queues, replacements);
        else
            LIST_PUSH(arena, queues, *queue);
    }
    FOR_EACH (const char *, name, names.keys)
        move_queues(arena, &queues, map_get(&names, *name));
    batch->queues = queues;
    settle_default(arena, batch, overlay);
}

const struct batch *batch_merge(struct arena *arena, const char *type, block_list stack)
{
    struct batch *batch = NEW(arena, struct batch);
    *batch = (struct batch){.type = type, .stack = stack, .prefix = ""};
    FOR_EACH (const struct block *, entry, stack) {
        const struct block *block = *entry;
        merge_settings(batch, block);
        merge_lines(arena, batch, block);
        if (block->is_overlay) {
            batch->has_overlays = true;
            overlay_queues(arena, batch, block);
        } else {
            *(block->machine ? &batch->own : &batch->generic) = block;
            add_queues(arena, batch, block);
        }
    }
    batch->scheduler =
        *batch->prefix ? scheduler_by_prefix(batch->prefix) : scheduler_by_type(type);
    return batch;
}

bool batch_is_none(const struct batch *batch)
{
    return text_equal(batch->type, "none");
}

bool batch_has_block(const struct batch *batch, const struct block *block)
{
    FOR_EACH (const struct block *, entry, batch->stack)
        if (*entry == block)
            return true;
    return false;
}

const struct place *batch_place(const struct batch *batch, enum setting setting)
{
    return batch->settings[setting] ? batch->settings[setting]->at : NULL;
}

const char *batch_text(const struct batch *batch, enum setting setting)
{
    const struct entry *entry = batch->settings[setting];
    return entry && *entry->text ? entry->text : NULL;
}

const struct place *batch_home(const struct batch *batch)
{
    if (batch->own)
        return batch->own->at;
    return batch->stack.count > 0 ? batch->stack.items[0]->at : NULL;
}

const struct queue *batch_queue(const struct batch *batch, const char *name)
{
    FOR_EACH (const struct queue *, queue, batch->queues)
        if (text_equal((*queue)->name, name))
            return *queue;
    return NULL;
}

string_list batch_queue_names(struct arena *arena, const struct batch *batch)
{
    struct map names = {0};
    FOR_EACH (const struct queue *, queue, batch->queues)
        map_add(arena, &names, (*queue)->name);
    return names.keys;
}

const char *batch_excess(struct arena *arena, const struct batch *batch)
{
    return batch->queues.count > MAX_ANALYSED_QUEUES
               ? text_format(arena, "it has more queues than the limit of %d", MAX_ANALYSED_QUEUES)
               : NULL;
}

const char *batch_prefixed(struct arena *arena, const struct batch *batch,
                           const struct line *directive, const char *text)
{
    const char *prefix = text_or(directive->prefix, batch->prefix);
    return text_concat(arena, *prefix ? text_concat(arena, prefix, " ") : "", text);
}

const struct scheduler *batch_reader(const struct batch *batch, const struct line *line)
{
    return line->prefix ? scheduler_by_prefix(line->prefix) : batch->scheduler;
}
