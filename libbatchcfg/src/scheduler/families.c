/* Groups options by what they decide, and cuts a group out of a text. */
#include "scheduler/families.h"

#include "base/shell.h"

/* The length of the name of a value such as span[hosts=1]; 0 if it is not just one section. */
static size_t section_name_length(const char *value)
{
    size_t length = resource_name_length(value);
    const char *end = strchr(value, ']');
    return value[length] == '[' && end && !end[1] ? length : 0;
}

/* NULL for what is no option at all. */
static const char *family_of(struct arena *arena, const struct scheduler *scheduler,
                             const struct option *option)
{
    if (option->fault == OPTION_STRAY_WORD || option->fault == OPTION_OPEN_QUOTE)
        return NULL;
    if (!option->key)
        return option->typed;
    const char *value = text_or(option->value, "");
    if (words_hold(scheduler->keyed, option->key) && *value && !value[resource_name_length(value)])
        return text_format(arena, "%s:%s", option->key, value);
    size_t length = words_hold(scheduler->sectioned, option->key) ? section_name_length(value) : 0;
    if (length > 0)
        return text_format(arena, "%s:%.*s", option->key, (int)length, value);
    return option_family(scheduler, option->key);
}

static bool replaces_earlier_use(const struct scheduler *scheduler, const struct option *option,
                                 const char *family)
{
    if (option->key && words_hold(scheduler->sectioned, option->key))
        return words_hold(scheduler->single_sections, family);
    if (option->key)
        return strchr(family, ':') || option_is_single(scheduler, option);
    return !option->value || option->value[resource_name_length(option->value)] != '=';
}

const char *option_single_family(struct arena *arena, const struct scheduler *scheduler,
                                 const struct option *option)
{
    const char *family = family_of(arena, scheduler, option);
    return family && replaces_earlier_use(scheduler, option, family) ? family : NULL;
}

string_list options_families(struct arena *arena, const struct scheduler *scheduler,
                             const char *text, bool single_only)
{
    string_list families = {0};
    option_list options = options_parse(arena, scheduler, text);
    FOR_EACH (const struct option, option, options) {
        const char *family = single_only ? option_single_family(arena, scheduler, option)
                                         : family_of(arena, scheduler, option);
        if (family)
            strings_add_new(arena, &families, family);
    }
    return families;
}

/* A text from which parts are being cut, from left to right. */
struct cutting {
    const struct scheduler *scheduler;
    const char *family;
    const char *text;
    const char *outline;
    struct buffer kept;
    size_t done; /* the offset up to which the text is kept or cut */
};

static bool is_to_go(const struct cutting *cutting, const struct option *option)
{
    const char *own = family_of(cutting->kept.arena, cutting->scheduler, option);
    size_t length = strlen(cutting->family);
    return own && text_starts(own, cutting->family) && (!own[length] || own[length] == ':');
}

static char quote_at(const struct cutting *cutting, const struct option *option, size_t offset)
{
    size_t start = option->words.start;
    return shell_open_quote(
        text_slice(cutting->kept.arena, cutting->outline + start, offset - start), false);
}

static void cut(struct cutting *cutting, size_t start, size_t end)
{
    if (start > cutting->done)
        buffer_append(&cutting->kept, cutting->text + cutting->done, start - cutting->done);
    cutting->done = end;
}

/* Cuts from inside an option's words, and leaves their quotes in pairs. */
static void cut_part(struct cutting *cutting, const struct option *option, size_t start, size_t end)
{
    char before = quote_at(cutting, option, start);
    char after = quote_at(cutting, option, end);
    cut(cutting, start, end);
    if (before != after && before)
        buffer_put(&cutting->kept, before);
    if (before != after && after)
        buffer_put(&cutting->kept, after);
}

/* The space before the words goes with them or, at the start, the space after them. */
static void cut_words(struct cutting *cutting, struct span words)
{
    const char *text = cutting->text;
    size_t start = words.start;
    while (start > cutting->done && is_space(text[start - 1]))
        start--;
    if (start == cutting->done && text_is_blank(buffer_text(&cutting->kept)))
        cut(cutting, words.start, words.end + strspn(text + words.end, WHITESPACE));
    else
        cut(cutting, start, words.end);
}

/* The options from `first` up to `end` share their words. */
static void cut_among(struct cutting *cutting, const struct option *first, const struct option *end)
{
    const struct option *kept = first;
    while (kept < end && is_to_go(cutting, kept))
        kept++;
    if (kept == end)
        cut_words(cutting, first->words);
    else if (kept > first)
        cut_part(cutting, first, first->own.start, kept->own.start);
    for (const struct option *option = kept; option < end; option++)
        if (is_to_go(cutting, option))
            cut_part(cutting, option, option[-1].own.end, option->own.end);
}

const char *options_without(struct arena *arena, const struct scheduler *scheduler,
                            const char *text, const char *family)
{
    struct cutting cutting = {scheduler,        family, text, options_outline(arena, text),
                              {.arena = arena}, 0};
    option_list options = options_parse(arena, scheduler, text);
    for (size_t first = 0, end = 0; first < options.count; first = end) {
        while (end < options.count &&
               options.items[end].words.start == options.items[first].words.start)
            end++;
        cut_among(&cutting, options.items + first, options.items + end);
    }
    if (cutting.done == 0)
        return text;
    buffer_add(&cutting.kept, text + cutting.done);
    const char *rest = text_trim(arena, buffer_text(&cutting.kept));
    return *rest && *rest != '#' ? buffer_text(&cutting.kept) : "";
}
