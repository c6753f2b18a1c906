/* Finds near names by their edit distance. */
#include "base/suggest.h"

#include "base/scalar.h"
#include "base/text.h"

#include <stdlib.h>

enum { LONG_NAME = 12, LONGEST_NAME = 64, MOST_LISTED = 10 };

static bool same_letter(char a, char b)
{
    return a == b || (is_letter(a) && (a ^ b) == 'a' - 'A');
}

/* Edits from `a` to `b`, where swapping two neighbours is one edit. */
static long distance(const char *a, const char *b)
{
    size_t rows = strnlen(a, LONGEST_NAME);
    size_t columns = strnlen(b, LONGEST_NAME);
    unsigned char cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            long best = (long)(i + j);
            if (i > 0 && j > 0)
                best = least(least(cost[i - 1][j], cost[i][j - 1]) + 1,
                             cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                best = least(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (unsigned char)best;
        }
    return cost[rows][columns];
}

/* The first of the closest candidates that are at most `most_edits` away, or NULL. */
static const char *closest(const char *name, const string_list *candidates, long most_edits)
{
    const char *best = NULL;
    long length = (long)strnlen(name, LONGEST_NAME);
    FOR_EACH (const char *, candidate, *candidates) {
        long at_least = labs((long)strnlen(*candidate, LONGEST_NAME) - length);
        long edits = at_least > most_edits ? at_least : distance(name, *candidate);
        if (edits <= most_edits) {
            best = *candidate;
            most_edits = edits - 1;
        }
    }
    return best;
}

const char *nearest_name(const char *name, const string_list *candidates)
{
    return closest(name, candidates, greatest(1, (long)strnlen(name, LONGEST_NAME) / 3));
}

const char *slip_of(const char *name, const string_list *candidates)
{
    return closest(name, candidates, strnlen(name, LONG_NAME) < LONG_NAME ? 1 : 2);
}

static const char *sorted_letters(struct arena *arena, const char *name)
{
    string_list letters = {0};
    for (const char *at = text_lower(arena, name); *at; at++)
        if (!is_one_of(*at, "-_"))
            LIST_PUSH(arena, letters, text_slice(arena, at, 1));
    strings_sort(&letters);
    return strings_join(arena, &letters, "");
}

const char *respelling_of(struct arena *arena, const char *name, const string_list *candidates)
{
    const char *near = slip_of(name, candidates);
    return near && text_equal(sorted_letters(arena, name), sorted_letters(arena, near)) ? near
                                                                                        : NULL;
}

const char *closest_name(const char *name, const string_list *candidates)
{
    return closest(name, candidates, LONGEST_NAME);
}

const char *did_you_mean(struct arena *arena, const char *name)
{
    return text_format(arena, "did you mean '%s'?", name);
}

const char *suggestion(struct arena *arena, const char *name, const string_list *candidates)
{
    const char *near = nearest_name(name, candidates);
    if (near)
        return did_you_mean(arena, near);
    const char *best = closest_name(name, candidates);
    if (!best)
        return NULL;
    if (candidates->count > MOST_LISTED)
        return text_format(arena, "the nearest is '%s'", best);
    string_list listed = {0};
    LIST_PUSH(arena, listed, best);
    FOR_EACH (const char *, candidate, *candidates)
        strings_add_new(arena, &listed, *candidate);
    return text_concat(arena, "choose from: ", strings_join(arena, &listed, ", "));
}
