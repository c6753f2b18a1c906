#include "resolve/tally.h"

#include "base/limits.h"

static struct amount amount_of(const char *label, const char *text, const struct use *use)
{
    const char *after_type = strrchr(text, ':'); /* a100:4 */
    long number;
    bool is_number = integer_parse(after_type ? after_type + 1 : text, &number) && number > 0 &&
                     number <= MAX_COUNT;
    return (struct amount){text, is_number ? number : 0, label, use};
}

static void tally_amount(struct tally *tally, const struct size_keys *keys, struct amount amount)
{
    const struct {
        const char *keys;
        struct amount *slot;
    } slots[] = {
        {keys->nodes, &tally->nodes},
        {keys->tasks, &tally->tasks},
        {keys->tasks_per_node, &tally->tasks_per_node},
        {keys->cpus_per_task, &tally->cpus_per_task},
        {keys->cpus_per_node, &tally->cpus_per_node},
        {keys->gpus, &tally->gpus},
        {keys->gpus_per_node, &tally->gpus_per_node},
        {keys->gpus_per_task, &tally->gpus_per_task},
    };
    for (size_t i = 0; i < COUNT_OF(slots); i++)
        if (words_hold(slots[i].keys, amount.label))
            *slots[i].slot = amount;
}

/* The chunks of 2:ncpus=64:ngpus=4+1:ncpus=8 each start with their count, unless that is 1. */
static struct amount count_chunks(struct arena *arena, const char *value, const struct use *use)
{
    struct amount total = {value, 0, use->option->key, use};
    string_list chunks = strings_split(arena, value, "+", false);
    FOR_EACH (const char *, chunk, chunks) {
        const char *first = text_slice(arena, *chunk, strcspn(*chunk, ":"));
        long count = strchr(first, '=') ? 1 : amount_of(NULL, first, use).number;
        if (count == 0)
            return (struct amount){value, 0, total.label, use};
        total.number += count;
    }
    return total;
}

/* Only the first chunk says what a node has, since later ones may be for other kinds of node. */
static void tally_chunks(struct arena *arena, struct tally *tally, const struct size_keys *keys,
                         const struct use *use)
{
    const char *value = use->option->value;
    string_list parts =
        strings_split(arena, text_slice(arena, value, strcspn(value, "+")), ":", false);
    tally->nodes = count_chunks(arena, value, use);
    FOR_EACH (const char *, part, parts) {
        size_t length = strcspn(*part, "=");
        if ((*part)[length])
            tally_amount(tally, keys,
                         amount_of(text_slice(arena, *part, length), *part + length + 1, use));
    }
}

void tally_use(struct arena *arena, struct tally *tally, const struct scheduler *reader,
               const struct use *use)
{
    const struct option *option = use->option;
    const char *value = option ? option->value : NULL;
    if (!value)
        return;
    if (!reader)
        tally_amount(tally, &usual_launcher_keys,
                     amount_of(option->typed, text_slice(arena, value, strcspn(value, " ")), use));
    else if (words_hold(reader->chunk_keys, option->key))
        tally_chunks(arena, tally, &reader->keys, use);
    else if (words_hold(reader->mixed_keys, option->key) && text_starts(value, "gpu:") &&
             !strchr(value, ','))
        tally->gpus_per_node = amount_of(option->key, value, use);
    else
        tally_amount(tally, &reader->keys, amount_of(option->key, value, use));
}
