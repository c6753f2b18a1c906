#include "analysis/judgement.h"

#include "base/shell.h"
#include "base/suggest.h"

static bool is_known(const char *text)
{
    return !option_has_reference(text) && !strchr(text, '`');
}

static enum verdict compare_values(const char *found, const char *wanted)
{
    if (text_equal(found, wanted))
        return HOLDS;
    return is_known(found) && is_known(wanted) ? FAILS : UNDECIDED;
}

/* ---- Options ---- */

static const char *name_of(const struct option *option)
{
    return text_or(option->key, option->typed);
}

static bool is_keyed(const struct scheduler *reader, const struct option *option)
{
    return reader && words_hold(reader->keyed, option->key);
}

/* The claim, read as a line would be. A list of resources makes several options. */
static option_list wanted_options(struct arena *arena, const struct claim *claim, const char *value,
                                  const struct scheduler *reader)
{
    bool names_resource = strchr(claim->name, ' ');
    if (!value && !names_resource)
        return options_parse(arena, reader, claim->name);
    const char *joint = names_resource || claim->name[1] == '-' ? "=" : " ";
    return options_parse(arena, reader,
                         text_format(arena, "%s%s%s", claim->name, joint,
                                     shell_quote(arena, text_or(value, "any"))));
}

/* Whether a use is of the wanted option. -l stands for -l:select too. */
static bool is_use_of(const struct option *used, const struct option *wanted)
{
    const char *name = name_of(wanted);
    return text_starts(name_of(used), name) &&
           (!name_of(used)[strlen(name)] || name_of(used)[strlen(name)] == ':');
}

static bool set_same_name(const char *a, const char *b)
{
    size_t length = strcspn(a, "=");
    return a[length] && strncmp(a, b, length + 1) == 0;
}

/* Whether a use leaves nothing of the earlier ones. Where uses add up, NAME=VALUE replaces only its
 * own name, and a launcher's later binding replaces an earlier one. */
static bool overrides(const struct claim *claim, const struct scheduler *reader,
                      const struct use *use, const struct option *wanted)
{
    const struct option *used = use->option;
    if (!text_equal(option_family(reader, name_of(used)), option_family(reader, name_of(wanted))))
        return false;
    const char *value = text_or(used->value, "");
    bool adds_up = !use->family &&
                   !(used->key && (strchr(used->key, ':') || claim->topic == OF_LAUNCH_OPTION));
    return !adds_up || (claim->value && set_same_name(value, text_or(wanted->value, "")));
}

/* Whether one use is the wanted option, with its value. */
static enum verdict match(const struct claim *claim, const struct use *use,
                          const struct option *wanted)
{
    if (!is_use_of(use->option, wanted))
        return FAILS;
    return claim->value
               ? compare_values(text_or(use->option->value, ""), text_or(wanted->value, ""))
               : HOLDS;
}

/* A line that may be dropped decides nothing, unless the claim names the variable that drops it. */
static bool is_certain(const struct claim *claim, const struct use *use, enum verdict verdict)
{
    if (use->given->doubt)
        return false;
    return !use->given->may_be_dropped ||
           (verdict == HOLDS && claim->value && !is_known(text_or(use->option->value, "")));
}

/* Whether the wanted option is in force. The last use that bears on it decides. */
static struct judgement find(struct arena *arena, const struct claim *claim,
                             const struct uses *uses, const struct option *wanted)
{
    struct judgement found = {FAILS, NULL, text_concat(arena, "gets no ", claim->name)};
    FOR_EACH (const struct use *const, entry, uses->list) {
        const struct use *use = *entry;
        if (!use->option || option_separates(uses->reader, use->option)) {
            found = (struct judgement){UNDECIDED, use->given, NULL};
            continue;
        }
        if (use->option->fault == OPTION_STRAY_WORD)
            continue;
        enum verdict verdict = match(claim, use, wanted);
        bool improves = is_use_of(use->option, wanted) && verdict <= found.verdict;
        if (!improves && !overrides(claim, uses->reader, use, wanted))
            continue;
        if (use->given->doubt &&
            verdict == found.verdict) /* the earlier line is the surer witness */
            continue;
        if (!is_certain(claim, use, verdict) && verdict != found.verdict)
            verdict = UNDECIDED;
        found = (struct judgement){verdict, use->given,
                                   text_concat(arena, "gets ", use_words(arena, use))};
    }
    return found;
}

static struct judgement as_claimed(const struct claim *claim, struct judgement presence)
{
    if (claim->absent && presence.verdict != UNDECIDED)
        presence.verdict = presence.verdict == HOLDS ? FAILS : HOLDS;
    return presence;
}

struct judgement judge_option(struct arena *arena, const struct claim *claim, const char *value,
                              const struct uses *uses)
{
    struct judgement worst = {HOLDS, NULL, NULL};
    option_list wanted = wanted_options(arena, claim, value, uses->reader);
    FOR_EACH (const struct option, option, wanted) {
        struct judgement judgement = as_claimed(claim, find(arena, claim, uses, option));
        worst = judgement.verdict > worst.verdict ? judgement : worst;
    }
    return worst;
}

const char *doubt_about_name(struct arena *arena, const struct claim *claim,
                             const struct scheduler *reader)
{
    option_list named = options_parse(arena, reader, claim->name);
    const struct option *option = named.items;
    if (named.count != 1 || (option->value && !is_keyed(reader, option)))
        return text_format(arena, "'%s' is more than the name of one option", claim->name);
    if (option->fault == OPTION_AMBIGUOUS)
        return text_format(arena, "%s is the start of several options", claim->name);
    if (!reader || option->key || !claim->absent) /* an option that must be there shows a slip */
        return NULL;
    string_list spellings = option_spellings(arena, reader);
    const char *near = slip_of(claim->name, &spellings);
    return near ? text_format(arena, "%s has no option %s, but it has %s", reader->name,
                              claim->name, near)
                : NULL;
}

/* ---- The environment ---- */

struct judgement judge_variable(struct arena *arena, const struct claim *claim, const char *value,
                                const given_list *settings)
{
    struct judgement presence = {FAILS, NULL, text_format(arena, "has no %s", claim->name)};
    FOR_EACH (const struct given, setting, *settings) {
        const char *text = text_trim(arena, setting->text);
        if (!setting->name)
            presence = (struct judgement){UNDECIDED, setting, NULL};
        else if (text_equal(setting->name, claim->name) && !*setting->text)
            presence =
                (struct judgement){FAILS, setting, text_concat(arena, "unsets ", claim->name)};
        else if (text_equal(setting->name, claim->name))
            presence = (struct judgement){value ? compare_values(text, value) : HOLDS, setting,
                                          text_format(arena, "gets %s=%s", claim->name, text)};
    }
    return as_claimed(claim, presence);
}
