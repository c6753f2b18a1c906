#include "cluster/values.h"

#include "base/limits.h"
#include "scheduler/scheduler.h"

long slurm_count(const char *text, long fallback)
{
    if (!text || !is_digit(*text))
        return fallback;
    long count = 0;
    for (; is_digit(*text) && count <= MAX_COUNT; text++)
        count = count * 10 + (*text - '0');
    if (is_one_of(*text, "KM"))
        count <<= *text++ == 'K' ? 10 : 20;
    return *text || count > MAX_COUNT ? fallback : count;
}

long slurm_seconds(struct arena *arena, const char *text)
{
    long seconds = text && is_digit(*text) ? scheduler_seconds(arena, &scheduler_slurm, text) : -1;
    return seconds < 0 ? UNLIMITED : seconds;
}

/* What is in parentheses names the sockets, and may hold commas and colons. */
static const char *without_sockets(struct arena *arena, const char *resources)
{
    struct buffer bare = {.arena = arena};
    bool inside = false;
    for (const char *c = resources; *c; c++) {
        if (is_one_of(*c, "()"))
            inside = *c == '(';
        else if (!inside)
            buffer_put(&bare, *c);
    }
    return buffer_text(&bare);
}

/* The fields are NAME[:TYPE][:no_consume][:COUNT]. */
static struct gpus gpus_of(const string_list *fields)
{
    struct gpus gpus = {.count = 1};
    for (size_t i = 1; i < fields->count; i++) {
        long count = slurm_count(fields->items[i], -1);
        if (i == fields->count - 1 && count >= 0)
            gpus.count = count;
        else if (!text_equal(fields->items[i], "no_consume"))
            gpus.type = fields->items[i];
    }
    return gpus;
}

static void add_gpus(struct arena *arena, gpu_list *list, struct gpus more)
{
    FOR_EACH (struct gpus, gpus, *list)
        if (text_equal(gpus->type, more.type)) {
            gpus->count += more.count;
            return;
        }
    if (more.count > 0)
        LIST_PUSH(arena, *list, more);
}

gpu_list slurm_gpus(struct arena *arena, const char *resources)
{
    gpu_list list = {0};
    string_list entries = strings_split(arena, without_sockets(arena, resources), ",", false);
    FOR_EACH (const char *, entry, entries) {
        string_list fields = strings_split(arena, *entry, ":", false);
        if (fields.count > 0 && text_equal(fields.items[0], "gpu"))
            add_gpus(arena, &list, gpus_of(&fields));
    }
    return list;
}

string_list constraint_features(struct arena *arena, const char *constraint)
{
    string_list features = {0};
    string_list terms = strings_split(arena, text_or(constraint, ""), "&,|()[]", false);
    FOR_EACH (const char *, term, terms)
        if (**term != '*')
            strings_add_new(arena, &features, text_slice(arena, *term, strcspn(*term, "*")));
    return features;
}

bool constraint_admits(struct arena *arena, const char *constraint, const string_list *features)
{
    string_list wanted = constraint_features(arena, constraint);
    size_t held = 0;
    FOR_EACH (const char *, feature, wanted)
        held += strings_contain(features, *feature);
    return held == wanted.count || (held > 0 && strpbrk(constraint, "|[*"));
}
