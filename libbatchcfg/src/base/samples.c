/* Walks a pattern, and builds a bounded list of texts from each of its parts. */
#include "base/samples.h"

#include "base/limits.h"
#include "base/scalar.h"
#include "base/text.h"

#include <stdlib.h>

enum { MOST_SAMPLES = 128, MOST_REPEATS = 16, LONGEST_SAMPLE = 512 };

struct sampler {
    struct arena *arena;
    const char *at;
    unsigned depth;
    bool complete;
    string_list asides; /* from lookarounds, which match no text of their own */
};

static void add(struct sampler *sampler, string_list *list, const char *text)
{
    if (list->count < MOST_SAMPLES && strlen(text) <= LONGEST_SAMPLE)
        strings_add_new(sampler->arena, list, text);
    else
        sampler->complete = false;
}

static string_list just(struct sampler *sampler, const char *text)
{
    string_list list = {0};
    add(sampler, &list, text);
    return list;
}

static string_list each_character(struct sampler *sampler, const char *characters, bool complete)
{
    string_list list = {0};
    for (; *characters; characters++)
        add(sampler, &list, text_slice(sampler->arena, characters, 1));
    sampler->complete &= complete;
    return list;
}

static string_list product(struct sampler *sampler, const string_list *heads,
                           const string_list *tails)
{
    string_list list = {0};
    for (size_t i = 0; i < heads->count * tails->count && i <= MOST_SAMPLES; i++)
        add(sampler, &list,
            text_concat(sampler->arena, heads->items[i % heads->count],
                        tails->items[i / heads->count]));
    sampler->complete &= heads->count * tails->count <= MOST_SAMPLES;
    return list;
}

static string_list read_escape(struct sampler *sampler)
{
    char escaped = *sampler->at;
    sampler->at += escaped != '\0';
    if (escaped == 'd')
        return each_character(sampler, DIGITS, true);
    if (escaped == 'A' || escaped == 'Z')
        return just(sampler, "");
    if (!is_word(escaped))
        return just(sampler, text_slice(sampler->arena, &escaped, 1));
    string_list guesses = each_character(sampler, "x1_- ", false);
    add(sampler, &guesses, ""); /* for \b and its like */
    return guesses;
}

static string_list read_class(struct sampler *sampler)
{
    struct buffer members = {.arena = sampler->arena};
    bool plain = *sampler->at != '^';
    const char *first = sampler->at + !plain;
    const char *at = first;
    for (; *at && (*at != ']' || at == first); at++) {
        plain &= *at != '\\' && (unsigned char)*at < 0x80;
        at += *at == '\\' && at[1];
        bool is_range = at[1] == '-' && at[2] && at[2] != ']';
        for (int member = (unsigned char)*at;
             member <= (unsigned char)at[is_range ? 2 : 0] && member < 0x80; member++)
            buffer_put(&members, (char)member);
        at += is_range ? 2 : 0;
    }
    sampler->at = at + (*at == ']');
    if (!plain)
        buffer_add(&members, "x1_-");
    return each_character(sampler, buffer_text(&members), plain);
}

static string_list read_branches(struct sampler *sampler);

static string_list read_group(struct sampler *sampler)
{
    bool aside = false;
    if (text_starts(sampler->at, "?:") || text_starts(sampler->at, "?P<")) {
        sampler->at += strcspn(sampler->at, ":>");
        sampler->at += *sampler->at != '\0';
    } else if (*sampler->at == '?') { /* flags or a lookaround */
        aside = true;
        sampler->complete = false;
        sampler->at += strspn(sampler->at, "?<=!");
    }
    string_list inside = read_branches(sampler);
    sampler->at += *sampler->at == ')';
    if (!aside)
        return inside;
    FOR_EACH (const char *, text, inside)
        add(sampler, &sampler->asides, text_concat(sampler->arena, *text, WILDCARD));
    return just(sampler, "");
}

static string_list read_atom(struct sampler *sampler)
{
    char next = *sampler->at++;
    if (next == '\\')
        return read_escape(sampler);
    if (next == '[')
        return read_class(sampler);
    if (next == '(')
        return read_group(sampler);
    if (next == '^' || next == '$')
        return just(sampler, "");
    if (next != '.')
        return just(sampler, text_slice(sampler->arena, &next, 1));
    if (!is_one_of(*sampler->at, "*+"))
        return each_character(sampler, ".x", false);
    const char *any = *sampler->at++ == '*' ? WILDCARD : "x" WILDCARD;
    sampler->at += *sampler->at == '?';
    return just(sampler, any);
}

/* Reads a quantifier, if there is one. An open end is tried two steps past its start. */
static void read_repeats(struct sampler *sampler, long *fewest, long *most)
{
    const char *at = sampler->at;
    *fewest = *most = 1;
    if (is_one_of(*at, "?*+")) {
        *fewest = *at == '+';
        *most = *at == '?' ? 1 : -1;
    } else if (*at == '{' && at[1] != '}' && at[1 + strspn(at + 1, "0123456789,")] == '}') {
        char *end;
        *fewest = *most = strtol(at + 1, &end, 10);
        if (*end == ',')
            *most = is_digit(end[1]) ? strtol(end + 1, NULL, 10) : -1;
        at += strcspn(at, "}");
    } else {
        return;
    }
    sampler->at = at + 1 + is_one_of(at[1], "?+");
    sampler->complete &= *most >= 0 && *most <= MOST_REPEATS;
    *fewest = least(*fewest, MOST_REPEATS);
    *most = *most < 0 || *most > MOST_REPEATS ? *fewest + 2 : *most;
}

static string_list read_repeated_atom(struct sampler *sampler)
{
    string_list atom = read_atom(sampler);
    long fewest;
    long most;
    read_repeats(sampler, &fewest, &most);
    if (fewest == 1 && most == 1)
        return atom;
    string_list all = {0};
    string_list run = just(sampler, "");
    for (long count = 0; count <= most; count++) {
        if (count > 0)
            run = product(sampler, &run, &atom);
        FOR_EACH (const char *, text, run)
            if (count >= fewest)
                add(sampler, &all, *text);
    }
    return all;
}

static string_list read_branches(struct sampler *sampler)
{
    string_list all = {0};
    if (++sampler->depth > MAX_EXPRESSION_DEPTH) {
        sampler->complete = false;
        sampler->at = "";
    }
    for (;; sampler->at++) {
        string_list branch = just(sampler, "");
        while (*sampler->at && !is_one_of(*sampler->at, "|)") && branch.count > 0) {
            string_list next = read_repeated_atom(sampler);
            branch = product(sampler, &branch, &next);
        }
        FOR_EACH (const char *, text, branch)
            add(sampler, &all, *text);
        if (*sampler->at != '|')
            break;
    }
    sampler->depth--;
    return all;
}

struct samples pattern_samples(struct arena *arena, const char *pattern)
{
    struct sampler sampler = {.arena = arena, .at = pattern, .complete = true};
    string_list texts = read_branches(&sampler);
    FOR_EACH (const char *, aside, sampler.asides)
        add(&sampler, &texts, *aside);
    return (struct samples){texts, sampler.complete && !*sampler.at};
}
