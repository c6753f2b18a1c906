/* Reads lint's comments: declares their names, and applies their suppressions. */
#include "lint/comments.h"

#include "base/suggest.h"

struct suppression {
    const struct comment *comment;
    enum rule rule;
    bool used;
};

typedef LIST(struct suppression *) suppression_list;

/* The verb, and then the names. */
static string_list words_of(struct arena *arena, const struct comment *comment)
{
    return strings_split(arena, text_slice(arena, comment->text, strcspn(comment->text, "(")),
                         WHITESPACE ",=", false);
}

/* XML allows no two dashes in a comment, so an option is named without them. */
static void declare(struct linter *linter, const char *verb, const char *name)
{
    if (text_equal(verb, "variables"))
        map_add(linter->arena, &linter->declared, text_upper(linter->arena, name));
    else if (words_hold("options option", verb))
        map_add(linter->arena, &linter->declared_options, name + strspn(name, "-"));
}

void comments_declare(struct linter *linter)
{
    document_list documents = lint_documents(linter);
    FOR_EACH (const struct document *, file, documents)
        FOR_EACH (const struct comment, comment, (*file)->comments) {
            string_list words = words_of(linter->arena, comment);
            for (size_t i = 1; i < words.count; i++)
                declare(linter, words.items[0], words.items[i]);
        }
}

static void report(struct linter *linter, const struct comment *comment, struct trap trap)
{
    lint_add_at_place(linter, WARNING, *comment->at, trap);
}

static void read_comment(struct linter *linter, const struct comment *comment,
                         suppression_list *suppressions)
{
    struct arena *arena = linter->arena;
    string_list words = words_of(arena, comment);
    string_list rules = rule_names(arena, BY_LINT | BY_LINT_DRIVER);
    if (words.count < 2 || !words_hold("disable variables options option", words.items[0])) {
        report(linter, comment,
               (struct trap){.rule = RULE_BAD_SUPPRESSION,
                             .message = "this comment is not one that batchcfg knows",
                             .help = "write \"batchcfg: disable RULE (a reason)\", \"batchcfg: "
                                     "variables NAME\" or \"batchcfg: options NAME\""});
        return;
    }
    for (size_t i = 1; i < words.count && text_equal(words.items[0], "disable"); i++) {
        struct suppression suppression = {.comment = comment, .rule = rule_named(words.items[i])};
        if (strings_contain(&rules, words.items[i]))
            LIST_PUSH(arena, *suppressions, arena_copy(arena, &suppression, sizeof suppression));
        else
            report(linter, comment,
                   (struct trap){.rule = RULE_BAD_SUPPRESSION,
                                 .message =
                                     text_format(arena, "there is no rule '%s'", words.items[i]),
                                 .help = suggestion(arena, words.items[i], &rules)});
    }
}

static bool is_suppressed(struct arena *arena, const struct map *by_element,
                          const struct lint_finding *finding)
{
    for (const struct place *at = finding->at; at; at = enclosing_place(at)) {
        struct suppression *suppression =
            map_get(by_element, place_key(arena, at, rule_table[finding->rule].name));
        if (suppression) {
            suppression->used = true;
            return true;
        }
    }
    return false;
}

static void report_unused(struct linter *linter, const struct suppression *suppression)
{
    lint_add_at_place(
        linter, NOTE, *suppression->comment->at,
        (struct trap){.rule = RULE_UNUSED_SUPPRESSION,
                      .help = "remove it",
                      .message = text_format(linter->arena,
                                             "the element after this comment has no finding of %s, "
                                             "so there is nothing to suppress",
                                             rule_table[suppression->rule].name)});
}

/* lint_covers needs an element, which a comment is not, so the root of its file stands in. */
static bool is_covered(const struct linter *linter, const struct document *file,
                       const struct comment *comment)
{
    return lint_covers(
        linter, &(struct place){.source = comment->at->source, .element = file->at->element});
}

void comments_suppress(struct linter *linter)
{
    struct arena *arena = linter->arena;
    suppression_list suppressions = {0};
    document_list documents = lint_documents(linter);
    FOR_EACH (const struct document *, file, documents)
        FOR_EACH (const struct comment, comment, (*file)->comments)
            if (is_covered(linter, *file, comment))
                read_comment(linter, comment, &suppressions);
    if (suppressions.count == 0)
        return;

    struct map by_element = {0};
    FOR_EACH (struct suppression *, suppression, suppressions)
        map_put(arena, &by_element,
                place_key(arena, (*suppression)->comment->element,
                          rule_table[(*suppression)->rule].name),
                *suppression);
    size_t kept = 0;
    FOR_EACH (struct lint_finding *, finding, linter->findings)
        if (!is_suppressed(arena, &by_element, *finding))
            linter->findings.items[kept++] = *finding;
    linter->findings.count = kept;

    FOR_EACH (struct suppression *, suppression, suppressions)
        if (!(*suppression)->used)
            report_unused(linter, *suppression);
}
