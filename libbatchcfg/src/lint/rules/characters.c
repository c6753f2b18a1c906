/* The rule for invisible and typographic characters, which come with pasted text. It reads a file's
 * bytes, since such a character often keeps the file from being parsed. */
#include "lint/rules/private.h"

#include "base/limits.h"
#include "base/shell.h"
#include "base/xml_text.h"

#include <stdlib.h>

#define LATIN_1_NO_BREAK_SPACE '\xa0'
#define NO_BREAK_ENTITY "&nbsp;"
#define BYTE_ORDER_MARK "\ufeff"

/* What bears on a job in a machines file, beside the launchers and the environment. */
#define JOB_FIELDS                                                                                 \
    "machine BATCH_SYSTEM COMPILERS MPILIBS PROJECT CHARGE_ACCOUNT PROJECT_REQUIRED "              \
    "MAX_TASKS_PER_NODE MAX_MPITASKS_PER_NODE MAX_GPUS_PER_NODE MAX_CPUTASKS_PER_GPU_NODE "        \
    "MEM_PER_TASK MAX_MEM_PER_NODE default_run_exe default_run_misc_suffix"

enum { LONGEST_OPTION = 1024 }; /* nothing further from a character is looked at */

struct character {
    const char *bytes;
    const char *name;
    const char *plain; /* what was meant */
};

static const struct character characters[] = {
    {"\u00a0", "a no-break space (U+00A0)", " "},
    {"\u00ad", "a soft hyphen (U+00AD)", ""},
    {"\u2002", "an en space (U+2002)", " "},
    {"\u2003", "an em space (U+2003)", " "},
    {"\u2004", "a three-per-em space (U+2004)", " "},
    {"\u2005", "a four-per-em space (U+2005)", " "},
    {"\u2006", "a six-per-em space (U+2006)", " "},
    {"\u2007", "a figure space (U+2007)", " "},
    {"\u2008", "a punctuation space (U+2008)", " "},
    {"\u2009", "a thin space (U+2009)", " "},
    {"\u200a", "a hair space (U+200A)", " "},
    {"\u200b", "a zero-width space (U+200B)", ""},
    {"\u200c", "a zero-width non-joiner (U+200C)", ""},
    {"\u200d", "a zero-width joiner (U+200D)", ""},
    {"\u200e", "a left-to-right mark (U+200E)", ""},
    {"\u200f", "a right-to-left mark (U+200F)", ""},
    {"\u2010", "a typographic hyphen (U+2010)", "-"},
    {"\u2011", "a non-breaking hyphen (U+2011)", "-"},
    {"\u2012", "a figure dash (U+2012)", "-"},
    {"\u2013", "an en dash (U+2013)", "-"},
    {"\u2014", "an em dash (U+2014)", "-"},
    {"\u2015", "a horizontal bar (U+2015)", "-"},
    {"\u2018", "a curly single quote (U+2018)", "'"},
    {"\u2019", "a curly single quote (U+2019)", "'"},
    {"\u201c", "a curly double quote (U+201C)", "\""},
    {"\u201d", "a curly double quote (U+201D)", "\""},
    {"\u201e", "a low double quote (U+201E)", "\""},
    {"\u2028", "a line separator (U+2028)", " "},
    {"\u202f", "a narrow no-break space (U+202F)", " "},
    {"\u2032", "a prime (U+2032)", "'"},
    {"\u2033", "a double prime (U+2033)", "\""},
    {"\u2060", "a word joiner (U+2060)", ""},
    {"\u2212", "a minus sign (U+2212)", "-"},
    {"\u3000", "an ideographic space (U+3000)", " "},
    {BYTE_ORDER_MARK, "a zero-width no-break space (U+FEFF)", ""},
    {"\uff0c", "a full-width comma (U+FF0C)", ","},
    {"\uff1a", "a full-width colon (U+FF1A)", ":"},
    {"\uff1d", "a full-width equals sign (U+FF1D)", "="},
};

struct character_scanner {
    struct linter *linter;
    const struct source *source;
    const struct document *document;
    bool is_utf8;
    place_list elements; /* of this source, in order */
    size_t next_element;
    struct place place; /* of the last finding */

    struct xml_stretch stretch;
    const char *first_visible; /* in it */
    const char *visible_ahead; /* the next after the character in hand */
    const char
        *closing_quote;      /* the partner of the last curly quote that opened a value, or NULL */
    bool curly_is_open;      /* inside it */
    size_t curly_delimiters; /* in this tag */
    struct map findings;     /* one for each element and character */
};

static const struct character *listed_at(const char *at)
{
    for (size_t i = 0; i < COUNT_OF(characters); i++)
        if (text_starts(at, characters[i].bytes))
            return &characters[i];
    return NULL;
}

/* The same character, as it is typed in this file. `character` may be NULL. */
static const struct character *typed_as(struct arena *arena, const struct character *character,
                                        const char *at, size_t length)
{
    if (!character)
        return NULL;
    struct character typed = {text_slice(arena, at, length), character->name, character->plain};
    return arena_copy(arena, &typed, sizeof typed);
}

/* Text from a web page's source may have a reference, such as &nbsp; or &#160;. */
static const struct character *reference_at(struct arena *arena, const char *at)
{
    if (text_starts(at, NO_BREAK_ENTITY))
        return typed_as(arena, listed_at("\u00a0"), at, strlen(NO_BREAK_ENTITY));
    if (at[1] != '#')
        return NULL;
    char *end;
    unsigned long code = at[2] == 'x' ? strtoul(at + 3, &end, 16) : strtoul(at + 2, &end, 10);
    const char *number = text_format(arena, "(U+%04lX)", code);
    for (size_t i = 0; i < COUNT_OF(characters) && *end == ';'; i++)
        if (text_ends(characters[i].name, number))
            return typed_as(arena, &characters[i], at, (size_t)(end + 1 - at));
    return NULL;
}

static const struct character *character_at(const struct character_scanner *scanner, const char *at)
{
    struct arena *arena = scanner->linter->arena;
    if (*at == '&' && scanner->stretch.kind != XML_CDATA)
        return reference_at(arena, at);
    if ((unsigned char)*at < 0x80)
        return NULL;
    if (scanner->is_utf8)
        return listed_at(at);
    return *at == LATIN_1_NO_BREAK_SPACE ? typed_as(arena, listed_at("\u00a0"), at, 1) : NULL;
}

static bool is_visible(const struct character *character)
{
    return !text_is_blank(character->plain);
}

/* The first thing from `at` on that can be seen. */
static const char *next_visible(const struct character_scanner *scanner, const char *at)
{
    for (;;) {
        at += strspn(at, WHITESPACE);
        const struct character *character = character_at(scanner, at);
        if (!character || is_visible(character))
            return at;
        at += strlen(character->bytes);
    }
}

/* The element that starts last before `at`, or NULL. */
static const struct place *element_before(struct character_scanner *scanner, const char *at)
{
    size_t offset = (size_t)(at - scanner->source->text);
    while (scanner->next_element < scanner->elements.count &&
           scanner->elements.items[scanner->next_element]->offset <= offset)
        scanner->next_element++;
    return scanner->next_element ? scanner->elements.items[scanner->next_element - 1] : NULL;
}

static bool is_between_elements(const struct character_scanner *scanner)
{
    return scanner->stretch.kind == XML_TEXT && scanner->first_visible == scanner->stretch.end;
}

static bool is_quoted(const struct character_scanner *scanner, const char *at)
{
    size_t length = (size_t)(at - scanner->stretch.start);
    if (length > LONGEST_OPTION)
        return false;
    const char stops[] = {
        shell_open_quote(text_slice(scanner->linter->scratch, scanner->stretch.start, length),
                         false),
        '<', '\0'};
    return stops[0] && at[strcspn(at, stops)] == stops[0];
}

/* Prose may hold any character, and so may what the author has put in straight quotes. */
static bool is_harmless(const struct character_scanner *scanner, const struct place *element,
                        const char *at, const struct character *character)
{
    if (scanner->stretch.kind == XML_TAG || is_between_elements(scanner))
        return false;
    if (!scanner->document)
        return !text_equal(character->bytes, NO_BREAK_ENTITY); /* which XML does not know */
    if (is_visible(character) && is_quoted(scanner, at))
        return true;
    if (scanner->document->kind == BATCH_DOCUMENT || !element)
        return false;
    return words_hold("warning error", typed_name(element)) ||
           (!enclosing_named(element, "mpirun") &&
            !enclosing_named(element, "environment_variables") &&
            !words_hold(JOB_FIELDS, typed_name(element)));
}

static bool some_table_has(struct arena *arena, const char *dashes, const char *name)
{
    const char *option = text_concat(arena, dashes, name);
    for (const struct scheduler *const *table = schedulers; *table; table++)
        if (words_hold((*table)->valued, option) || words_hold((*table)->optional, option) ||
            words_hold((*table)->plain, option))
            return true;
    return false;
}

/* Typesetting makes one dash of - and of -- alike. NULL if either may be meant. */
static const char *dashes_before(struct arena *arena, const char *rest)
{
    size_t length = 0;
    while (is_letter(rest[length]) || (length > 1 && is_one_of(rest[length], "-_")))
        length++;
    const char *name = text_slice(arena, rest, length);
    if (length < 2)
        return "-";
    bool is_short = some_table_has(arena, "-", name);
    bool is_long = some_table_has(arena, "--", name) || strchr(name, '-');
    return is_short == is_long ? NULL : is_long ? "--" : "-";
}

/* ---- Where a character is syntax, and so has one right replacement ---- */

/* The text around the character in hand, as it would be with every character made plain. */
struct neighbours {
    const char *before;
    const char *after;
    const char *word; /* the end of `before`, from its last space on */
};

static const char *plain_text(const struct character_scanner *scanner, const char *at,
                              const char *end)
{
    struct buffer text = {.arena = scanner->linter->scratch};
    while (at < end) {
        const struct character *character = character_at(scanner, at);
        if (character)
            buffer_add(&text, character->plain);
        else
            buffer_append(&text, is_space(*at) ? " " : at, 1);
        at += character ? strlen(character->bytes) : 1;
    }
    return buffer_text(&text);
}

static struct neighbours neighbours_of(const struct character_scanner *scanner, const char *at,
                                       const char *rest)
{
    const struct xml_stretch *stretch = &scanner->stretch;
    const char *before = plain_text(scanner, at - least(at - stretch->start, LONGEST_OPTION), at);
    const char *space = strrchr(before, ' ');
    return (struct neighbours){
        before, plain_text(scanner, rest, rest + least(stretch->end - rest, LONGEST_OPTION)),
        space ? space + 1 : before};
}

/* Such as --cpus-per or -N, with no value yet. */
static bool is_option_name(const char *word)
{
    size_t dashes = strspn(word, "-");
    const char *end = word + dashes;
    while (is_word(*end) || *end == '-')
        end++;
    return !*end && (dashes == 2 || (dashes == 1 && end - word <= 2));
}

static bool starts_option(const char *text)
{
    return *text == '-' && is_letter(text[strspn(text, "-")]);
}

static const char *dash_as_syntax(struct arena *arena, const struct neighbours *around)
{
    bool is_long_option = text_starts(around->word, "--") && is_option_name(around->word);
    if (*around->word)
        return is_long_option || text_equal(around->word, "-") ? "-" : NULL;
    if (is_letter(*around->after))
        return dashes_before(arena, around->after);
    return starts_option(around->after) ? "-" : NULL;
}

/* Anywhere else, a plain space would cut a value in two. */
static bool space_is_syntax(const struct neighbours *around)
{
    return !*around->word || *around->after == ' ' || is_option_name(around->word) ||
           starts_option(around->after);
}

/* Whether the quote at `at` opens a value that a curly quote closes at the end of a word, with no
 * other such quote between. Then `*partner` is that one. An apostrophe does neither. */
static bool opens_value(const struct character_scanner *scanner, const char *at,
                        const struct character *quote, const struct neighbours *around,
                        const char **partner)
{
    if (*around->word && !text_ends(around->word, "="))
        return false;
    const char *end = at + least(scanner->stretch.end - at, LONGEST_OPTION);
    for (at += strlen(quote->bytes); at < end && *at != *quote->plain; at++) {
        const struct character *other = character_at(scanner, at);
        if (!other || *other->plain != *quote->plain)
            continue;
        const char *next = at + strlen(other->bytes);
        *partner = next == scanner->stretch.end || is_space(*next) ? at : NULL;
        return *partner != NULL;
    }
    return false;
}

/* In a line of options, outside any quotes. */
static const char *replacement_in_options(struct character_scanner *scanner, const char *at,
                                          const struct character *character,
                                          const struct neighbours *around)
{
    const char *plain = character->plain;
    if (*plain == '-')
        return dash_as_syntax(scanner->linter->scratch, around);
    if (is_one_of(*plain, "\"'"))
        return opens_value(scanner, at, character, around, &scanner->closing_quote) ? plain : NULL;
    if (*plain == ' ')
        return space_is_syntax(around) ? plain : NULL;
    return *plain == '=' && is_option_name(around->word) ? plain : NULL;
}

/* Of the attributes, only an <arg>'s flag does. In a file that cannot be parsed, any text may. */
static bool holds_options(const struct character_scanner *scanner, const struct place *element)
{
    if (!scanner->document || !element)
        return scanner->stretch.kind != XML_VALUE;
    if (scanner->stretch.kind == XML_VALUE)
        return text_equal(typed_name(element), "arg") &&
               scanner->source->text + value_span(element, "flag").start == scanner->stretch.start;
    const char *name = typed_name(element);
    return words_hold("directive argument arg executable depend_string depend_allow_string",
                      name) ||
           text_starts(name, "batch_");
}

/* In the script of another language, a character that cannot be seen may still be spelling. */
static bool is_among_ascii(const struct neighbours *around)
{
    return (!*around->before || (unsigned char)around->before[strlen(around->before) - 1] < 0x80) &&
           (unsigned char)*around->after < 0x80;
}

/* What to write in its place, or NULL if it may be a part of a name, a path or some other value. */
static const char *replacement(struct character_scanner *scanner, const struct place *element,
                               const char *at, const struct character *character)
{
    const char *plain = character->plain;
    if (scanner->stretch.kind == XML_TAG || is_between_elements(scanner) ||
        at == scanner->closing_quote)
        return plain;
    if (*plain == ' ' &&
        (scanner->first_visible > at || scanner->visible_ahead == scanner->stretch.end))
        return ""; /* even a plain space would become part of a name */
    struct neighbours around = neighbours_of(scanner, at, at + strlen(character->bytes));
    if (!*plain)
        return is_among_ascii(&around) ? plain : NULL;
    if (*plain == ' ' && (text_ends(around.before, "{{") || text_starts(around.after, "}}")))
        return plain;
    if (!holds_options(scanner, element) || is_quoted(scanner, at) ||
        (scanner->closing_quote && at < scanner->closing_quote) ||
        (scanner->stretch.kind == XML_VALUE && *plain == scanner->stretch.quote))
        return NULL;
    return replacement_in_options(scanner, at, character, &around);
}

/* ---- Reporting ---- */

static const char *help_for(struct arena *arena, const struct character *character,
                            const char *with)
{
    const char *text = text_or(with, character->plain);
    const char *edit = !text_is_blank(text) ? text_concat(arena, "write ", text)
                       : *text              ? "write a plain space"
                                            : "remove it";
    if (with)
        return edit;
    if (*text == '-')
        edit = "write - or --";
    return text_format(arena, "if it was pasted, %s; if it is meant, %s", edit,
                       is_visible(character) ? "put the value in straight quotes"
                                             : "suppress this finding");
}

static void report(struct character_scanner *scanner, const char *at,
                   const struct character *character)
{
    struct linter *linter = scanner->linter;
    const struct place *element = element_before(scanner, at);
    if (is_harmless(scanner, element, at, character))
        return;
    size_t offset = (size_t)(at - scanner->source->text);
    const char *with = replacement(scanner, element, at, character);
    const char *key = place_key(linter->arena, element,
                                is_visible(character) ? character->plain : character->name);
    struct lint_finding *finding = map_get(&scanner->findings, key);
    if (!finding) {
        scanner->place = place_at(scanner->place, offset);
        finding = lint_add_at_place(
            linter, ERROR, scanner->place,
            (struct trap){.rule = RULE_PASTED_CHARACTER,
                          .message = text_format(
                              linter->arena, "this is %s, which %s", character->name,
                              is_visible(character) ? "only looks like the character that was meant"
                                                    : "cannot be seen, but counts as text"),
                          .help = help_for(linter->arena, character, with)});
        finding->at = element;
        map_put(linter->arena, &scanner->findings, key, finding);
    }
    if (with)
        lint_offer_edit(linter, finding, (struct span){offset, offset + strlen(character->bytes)},
                        with);
    if (element && !is_between_elements(scanner))
        map_add(linter->arena, &linter->garbled, place_key(linter->arena, element, ""));
}

static void enter(struct character_scanner *scanner, struct xml_stretch stretch)
{
    scanner->stretch = stretch;
    scanner->first_visible = next_visible(scanner, stretch.start);
    scanner->curly_is_open = false;
    if (stretch.kind == XML_TEXT)
        scanner->curly_delimiters = 0;
}

/* In a file that is not well-formed, a curly quote opens a value as the straight one would. It ends
 * one if it has no partner in the value, and the tag can go on after it. */
static bool is_delimiter(struct character_scanner *scanner, char meant, const char *next)
{
    if (scanner->document || !is_one_of(meant, "\"'") ||
        scanner->curly_delimiters / 2 > MAX_ATTRIBUTES)
        return false;
    if (scanner->stretch.kind != XML_VALUE || meant != scanner->stretch.quote)
        return scanner->stretch.kind == XML_TAG;
    scanner->curly_is_open = !scanner->curly_is_open;
    return scanner->curly_is_open && is_one_of(*next, WHITESPACE "/>?");
}

/* Returns where the next character starts. */
static const char *check_at(struct character_scanner *scanner, const char *at)
{
    const struct character *character = character_at(scanner, at);
    if (!character)
        return at + 1;
    const char *next = at + strlen(character->bytes);
    bool delimits = is_delimiter(scanner, *character->plain, next);
    bool closes = delimits && scanner->stretch.kind == XML_VALUE;
    scanner->curly_delimiters += delimits;
    if (closes)
        enter(scanner, xml_stretch_at(XML_TAG, next, 0));
    if (scanner->visible_ahead < next)
        scanner->visible_ahead = next_visible(scanner, next);
    report(scanner, at, character);
    arena_reset(scanner->linter->scratch);
    if (delimits && !closes)
        enter(scanner, xml_stretch_at(XML_VALUE, next, *character->plain));
    return next;
}

static void check_stretch(struct character_scanner *scanner, struct xml_stretch stretch)
{
    enter(scanner, stretch);
    for (const char *at = stretch.start; stretch.kind != XML_COMMENT && at < scanner->stretch.end;)
        at = check_at(scanner, at);
}

static bool is_ascii(const char *text)
{
    while (*text && (unsigned char)*text < 0x80)
        text++;
    return !*text;
}

void check_characters(struct linter *linter, const struct source *source,
                      const struct document *document)
{
    const char *at =
        source->text + (text_starts(source->text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
    if (source->builtin || (is_ascii(at) && !strstr(at, "&#") && !strstr(at, NO_BREAK_ENTITY)))
        return;
    struct character_scanner scanner = {.linter = linter,
                                        .source = source,
                                        .document = document,
                                        .is_utf8 = text_is_utf8(source->text),
                                        .place = place_start(source),
                                        .visible_ahead = at};
    place_list elements = document ? places_under(linter->arena, document->at) : (place_list){0};
    FOR_EACH (const struct place *, element, elements)
        if ((*element)->source == source)
            LIST_PUSH(linter->arena, scanner.elements, *element);
    check_stretch(&scanner, xml_stretch_at(XML_TEXT, at, 0));
    while (*scanner.stretch.end)
        check_stretch(&scanner, xml_stretch_after(scanner.stretch));
}
