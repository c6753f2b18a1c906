#include "lint/launch_options.h"

#include "lint/arithmetic.h"
#include "lint/capacity.h"
#include "lint/options.h"
#include "resolve/launcher_options.h"

static struct uses read_launch(struct arena *arena, const struct launcher *launcher,
                               bool with_optional)
{
    given_list parts = {0};
    LIST_PUSH(arena, parts,
              (struct given){.text = text_or(launcher->executable.text, ""),
                             .at = launcher->executable.at});
    FOR_EACH (const struct clause, argument, launcher->arguments)
        if (with_optional || (argument->scope.selectors.count == 0 && !argument->scope.when))
            LIST_PUSH(arena, parts,
                      (struct given){.text = argument->text, .at = argument->scope.at});
    return launcher_uses(arena, parts);
}

static bool excludes(const struct scheduler *table, const char *key, const char *other)
{
    size_t length = strlen(key);
    for (const char *const *list = table->conflicts; list && *list; list++)
        if (text_starts(*list, key) && (*list)[length] == ' ' && words_hold(*list + length, other))
            return true;
    return false;
}

static void check_pair(struct linter *linter, const struct scheduler *table,
                       const struct use *first, const struct use *second)
{
    const struct place *at = second->given->at;
    const char *there = lint_where(linter, first->given->at, at);
    const char *key = first->option->key;
    const char *other = second->option->key;
    if (second->outranks == first && text_equal(key, other))
        lint_report(linter, uses_agree(first, second) ? NOTE : WARNING, at, NULL,
                    RULE_DUPLICATE_OPTION, "the last one wins, silently",
                    "%s is set at %s, and again here", key, there);
    else if (excludes(table, key, other) || excludes(table, other, key))
        lint_report(linter, ERROR, at, NULL, RULE_CONFLICTING_OPTIONS, NULL,
                    "%s and %s at %s exclude each other", other, key, there);
}

static void check_pairs(struct linter *linter, const struct launcher *launcher)
{
    struct uses uses = read_launch(linter->arena, launcher, false);
    struct map earlier = {0};
    FOR_EACH (const struct use *const, use, uses.list) {
        const struct option *option = (*use)->option;
        if (!option || !option->key)
            continue;
        if (option_separates(uses.reader, option))
            earlier = (struct map){0};
        FOR_EACH (const char *, key, earlier.keys)
            check_pair(linter, uses.reader, map_get(&earlier, *key), *use);
        map_put(linter->arena, &earlier, option->key, *use);
    }
}

void check_launch_options(struct linter *linter, const struct launcher *launcher)
{
    if (!launcher->executable.at || !lint_covers(linter, launcher->scope.at))
        return;
    struct uses uses = read_launch(linter->arena, launcher, true);
    struct map with_sums = {0};
    FOR_EACH (const struct given, part, uses.given)
        if (check_arithmetic(linter, uses.reader, part->text, part->at, true))
            map_add(linter->arena, &with_sums, map_key_of(linter->arena, part));
    if (!uses.reader)
        return;
    FOR_EACH (const struct use *const, use, uses.list)
        if ((*use)->option && !map_get(&with_sums, map_key_of(linter->arena, (*use)->given)))
            check_option(linter, uses.reader, (*use)->option, (*use)->given->at);
    check_pairs(linter, launcher);
}

void check_launch_capacity(struct linter *linter, const struct launcher *launcher,
                           struct variables *variables)
{
    if (!launcher->executable.at)
        return;
    struct uses uses = read_launch(linter->scratch, launcher, false);
    struct tally tally = {0};
    FOR_EACH (const struct use *const, use, uses.list)
        if (!(*use)->given->doubt)
            tally_use(linter->scratch, &tally, uses.reader, *use);
    /* Our own files have rules of their own for how many tasks a node gets. */
    check_capacity(linter, &tally, variables, !tally.tasks.number && !lint_machine_is_ours(linter));
}
