/* Rules for a block's settings, other than those for dependencies. */
#include "lint/rules/private.h"

#include "base/suggest.h"

/* ---- The prefix, the submit command and the walltime's format ---- */

static const char *usual_prefix(struct arena *arena, const struct scheduler *scheduler)
{
    return text_upper(arena, scheduler->prefix);
}

static void report_ignored_prefix(struct linter *linter, const struct place *at,
                                  const char *attribute, const char *prefix, const char *meant)
{
    lint_report(linter, ERROR, at, attribute, RULE_BROKEN_DIRECTIVE,
                text_format(linter->arena, "write %s", meant),
                "the scheduler silently ignores lines that start with '%s'", prefix);
}

static void check_prefix_spelling(struct linter *linter, const struct place *at,
                                  const char *attribute, const char *prefix)
{
    struct arena *arena = linter->arena;
    if (!lint_once(linter, at, "spelling"))
        return;
    string_list usual = {0};
    for (const struct scheduler *const *scheduler = schedulers; *scheduler; scheduler++)
        if (!(*scheduler)->easy_prefix)
            LIST_PUSH(arena, usual, usual_prefix(arena, *scheduler));
    const struct scheduler *named = scheduler_by_prefix(prefix);
    const char *trimmed = text_trim(arena, prefix);
    bool long_enough = strlen(trimmed) > strlen("#MSUB"); /* Moab's, which is not a typo of LSF's */
    const char *near = long_enough ? nearest_name(trimmed, &usual) : NULL;
    const char *meant = named ? usual_prefix(arena, named) : near;
    if (meant && strings_contain(&usual, meant) &&
        (!text_equal(trimmed, meant) || is_space(*prefix)))
        report_ignored_prefix(linter, at, attribute, prefix, meant);
}

static void check_directive_prefix(struct linter *linter, const struct line *directive)
{
    const struct batch *batch = linter->platform->batch;
    const struct place *setting = batch_place(batch, BATCH_DIRECTIVE);
    const char *own = directive->prefix;
    if (own && batch->scheduler && batch->scheduler->easy_prefix &&
        scheduler_by_prefix(own) == batch->scheduler && *batch->prefix &&
        !text_equal(own, batch->prefix))
        lint_report(linter, ERROR, directive->at, "prefix", RULE_BROKEN_DIRECTIVE, NULL,
                    "%s refuses a script that has both '%s' and '%s'", batch->scheduler->name,
                    batch->prefix, own);
    else if (own)
        check_prefix_spelling(linter, directive->at, "prefix", own);
    else if (!*batch->prefix && batch->generic && *text_trim(linter->arena, directive->text) == '-')
        lint_report(linter, ERROR, setting ? setting : batch->generic->at, NULL,
                    RULE_MISSING_SETTING, NULL,
                    "there is no batch_directive, so directives go into the script as commands");
}

static void check_prefix(struct linter *linter)
{
    const struct batch *batch = linter->platform->batch;
    FOR_EACH (const struct block *, entry, batch->stack) {
        const struct block *block = *entry;
        const struct place *at = block->settings[BATCH_DIRECTIVE].at;
        const char *text = text_or(block->settings[BATCH_DIRECTIVE].text, "");
        if (*text && strcmp(text, batch->prefix) == 0)
            check_prefix_spelling(linter, at, NULL, text);
        else if (*text && !batch->has_overlays)
            lint_report(linter, WARNING, at, NULL, RULE_IGNORED_SETTING,
                        "give each <directive> a prefix attribute",
                        "this has no effect: unlike other settings, the generic block's "
                        "batch_directive, %s, wins",
                        batch->prefix);
        FOR_EACH (const struct group *, group, block->groups)
            FOR_EACH (const struct line *, directive, (*group)->lines)
                check_directive_prefix(linter, *directive);
    }
}

/* NULL for a command such as qsub, which several schedulers have. */
static const struct scheduler *only_owner_of(const char *command)
{
    const struct scheduler *owner = NULL;
    size_t owners = 0;
    for (const struct scheduler *const *scheduler = schedulers; *scheduler; scheduler++)
        if (text_equal(command, (*scheduler)->command) && owners++ == 0)
            owner = *scheduler;
    return owners == 1 ? owner : NULL;
}

static void check_unknown_prefix(struct linter *linter, const char *command)
{
    const struct batch *batch = linter->platform->batch;
    const struct place *at = batch_place(batch, BATCH_DIRECTIVE);
    const struct scheduler *meant =
        scheduler_by_prefix(text_concat(linter->arena, "#", batch->prefix));
    if (only_owner_of(command))
        meant = only_owner_of(command);
    if (meant)
        report_ignored_prefix(linter, at, NULL, batch->prefix,
                              meant->easy_prefix ? meant->prefix
                                                 : usual_prefix(linter->arena, meant));
}

static void check_submit_command(struct linter *linter)
{
    const struct batch *batch = linter->platform->batch;
    const struct place *at = batch_place(batch, BATCH_SUBMIT);
    const char *command = text_trim(linter->arena, text_or(batch_text(batch, BATCH_SUBMIT), ""));
    if (!*command && batch->generic && batch->own)
        lint_report(linter, ERROR, at ? at : batch->own->at, NULL, RULE_MISSING_SETTING,
                    "add <batch_submit> here or to the generic block",
                    "%s has no batch_submit, so nothing can be submitted",
                    linter->platform->machine->name);
    if (*batch->prefix && !batch->scheduler)
        check_unknown_prefix(linter, command);
    if (!batch->scheduler || !*batch->prefix || text_equal(command, batch->scheduler->command))
        return;
    for (const struct scheduler *const *other = schedulers; *other; other++)
        if (text_equal(command, (*other)->command)) {
            lint_report(linter, WARNING, at, NULL, RULE_FOREIGN_SYNTAX, NULL,
                        "%s is not the command of %s, whose prefix %s the directives have", command,
                        batch->scheduler->name, batch->prefix);
            return;
        }
}

static void check_walltime_format(struct linter *linter)
{
    enum { SAMPLE = 12 * HOUR + 30 * 60 };
    struct arena *arena = linter->arena;
    const struct batch *batch = linter->platform->batch;
    const struct scheduler *scheduler = batch->scheduler;
    const struct place *at = batch_place(batch, WALLTIME_FORMAT);
    const char *format = batch_text(batch, WALLTIME_FORMAT);
    if (!format || !lint_once(linter, at, scheduler ? scheduler->name : "no table"))
        return;
    const char *sample = duration_format(arena, format, SAMPLE);
    const char *help = scheduler && scheduler->time_format
                           ? text_concat(arena, "write ", scheduler->time_format)
                           : NULL;
    struct trap trap = trap_walltime_format(arena, format, DAY);
    if (!sample)
        lint_report(linter, ERROR, at, NULL, RULE_WALLTIME_FORMAT, UNFILLABLE_FORMAT_HELP,
                    UNFILLABLE_FORMAT, format);
    else if (!strchr(format, '%'))
        lint_report(
            linter, ERROR, at, NULL, RULE_WALLTIME_FORMAT, help,
            "walltime_format \"%s\" has no field, such as the hours, so every job gets that text",
            format);
    else if (trap.rule)
        lint_add(linter, WARNING, at, NULL, trap);
    else if (scheduler && !lint_matches(linter, scheduler->time_pattern, text_trim(arena, sample)))
        lint_report(linter, ERROR, at, NULL, RULE_WALLTIME_FORMAT, help,
                    "this gives times such as '%s', which %s cannot read", sample, scheduler->name);
    else if (scheduler && scheduler->time_format && !strchr(format, '-') &&
             !text_equal(text_trim(arena, sample),
                         duration_format(arena, scheduler->time_format, SAMPLE)))
        lint_report(linter, WARNING, at, NULL, RULE_WALLTIME_FORMAT, help,
                    "this gives '%s' for twelve and a half hours, which %s does not read as hours",
                    sample, scheduler->name);
}

static void check_batch_env(struct linter *linter)
{
    const struct batch *batch = linter->platform->batch;
    const struct place *at = batch_place(batch, BATCH_ENV);
    const char *flag = batch_text(batch, BATCH_ENV);
    if (!flag || !batch->own || !lint_once_for(linter, BATCH_ENV, BATCH_ENV))
        return;
    if (text_is_blank(flag))
        lint_report(linter, WARNING, at, NULL, RULE_BLANK_BATCH_ENV,
                    "name the flag, such as -env or -v",
                    "batch_env holds only a space, so ARGS_FOR_SCRIPT goes to the submit command "
                    "without a flag");
    else if (batch->scheduler &&
             !words_hold(batch->scheduler->valued, text_trim(linter->arena, flag)))
        lint_report(linter, ERROR, at, NULL, RULE_FOREIGN_SYNTAX, NULL,
                    "%s has no option %s that takes a variable", batch->scheduler->command, flag);
}

static void check_redirect(struct linter *linter)
{
    const struct batch *batch = linter->platform->batch;
    const char *redirect = text_or(batch_text(batch, BATCH_REDIRECT), "");
    if (strchr(redirect, '>'))
        lint_report(linter, ERROR, batch_place(batch, BATCH_REDIRECT), NULL,
                    RULE_MALFORMED_ARGUMENT, "write &lt;", "this redirect overwrites the script");
    else if (batch->scheduler && batch->scheduler->parse_switch && text_is_blank(redirect))
        lint_report(linter, NOTE, lint_home_of_settings(batch), NULL, RULE_MISSING_SETTING,
                    "add <batch_redirect>&lt;</batch_redirect>",
                    "without a redirect, bsub reads #BSUB lines only if the site sets "
                    "LSB_BSUB_PARSE_SCRIPT");
}

void check_settings(struct linter *linter)
{
    check_prefix(linter);
    check_submit_command(linter);
    check_walltime_format(linter);
    check_batch_env(linter);
    check_redirect(linter);
}

/* ---- The mail settings ---- */

static void check_mail_flag(struct linter *linter, enum setting setting, const char *key)
{
    const struct batch *batch = linter->platform->batch;
    const char *flag = batch_text(batch, setting);
    if (text_is_blank(flag) || !lint_once_for(linter, setting, setting))
        return;
    option_list options =
        options_parse(linter->arena, batch->scheduler, text_concat(linter->arena, flag, " x"));
    if (key &&
        (options.count != 1 || options.items[0].fault || !text_equal(options.items[0].key, key)))
        lint_report(
            linter, WARNING, batch_place(batch, setting), NULL, RULE_MAIL,
            text_concat(linter->arena, "write ", key),
            "CIME writes '%s', then a space and the value, which is not how %s takes this option",
            flag, batch->scheduler->command);
}

static void check_mail_types(struct linter *linter)
{
    struct arena *arena = linter->arena;
    const struct batch *batch = linter->platform->batch;
    const char *flag = batch_text(batch, MAIL_TYPE_FLAG);
    /* A generic block that is not at hand is taken to have the usual flag. */
    if (!batch->generic && !batch_place(batch, MAIL_TYPE_FLAG) && batch->scheduler)
        flag = batch->scheduler->mail_type_key;
    const struct place *at =
        batch_place(batch, batch_place(batch, MAIL_TYPE) ? MAIL_TYPE : MAIL_TYPE_FLAG);
    if (text_is_blank(flag) || (!batch->generic && !batch_place(batch, MAIL_TYPE)) ||
        !lint_once_for(linter, MAIL_TYPE, MAIL_TYPE_FLAG))
        return;
    string_list slots = strings_split(arena, MAIL_TYPES, " ", false);
    string_list words = strings_split(arena, text_or(batch_text(batch, MAIL_TYPE), ""), ",", true);
    if (words.count != slots.count) {
        lint_report(
            linter, words.count > slots.count ? NOTE : WARNING, at, NULL, RULE_MAIL, NULL,
            "batch_mail_type needs five words, for never, all, begin, end and fail, and has %zu",
            *words.items[0] || words.count > 1 ? words.count : 0);
    }
    for (size_t i = 0; i < slots.count && words.count >= slots.count; i++)
        if (!*words.items[i])
            lint_report(linter, WARNING, at, NULL, RULE_MAIL,
                        text_equal(flag, "-m") && i == 0 ? "write n" : NULL,
                        "the word for the mail type '%s' is empty, so a bare %s takes the next "
                        "option as its value",
                        slots.items[i], flag);
        else if (batch->scheduler && batch->scheduler->mail_pattern &&
                 !lint_matches(linter, batch->scheduler->mail_pattern, words.items[i]))
            lint_report(linter, WARNING, at, NULL, RULE_MAIL, NULL, "%s has no mail type '%s'",
                        batch->scheduler->name, words.items[i]);
}

/* The letters of abe, or the flags of -B -N, may come in any order. */
static bool is_same_word(struct arena *arena, const char *typed, const char *usual)
{
    const char *word = text_lower(arena, typed);
    usual = usual ? text_lower(arena, usual) : NULL;
    return usual && strlen(word) == strlen(usual) && !word[strspn(word, usual)] &&
           !usual[strspn(usual, word)];
}

static bool is_usual_word(struct arena *arena, const char *typed,
                          const char *const usual[MAIL_SLOTS])
{
    for (size_t i = 0; i < MAIL_SLOTS; i++)
        if (is_same_word(arena, typed, usual[i]))
            return true;
    return false;
}

/* A site may give two types one word, so a slot is wrong only if its own word stands elsewhere. */
static void check_mail_order(struct linter *linter)
{
    struct arena *arena = linter->arena;
    const struct batch *batch = linter->platform->batch;
    const char *const *usual = batch->scheduler->mail_words;
    if (!batch_text(batch, MAIL_TYPE) || !lint_once(linter, batch_place(batch, MAIL_TYPE), "order"))
        return;
    string_list slots = strings_split(arena, MAIL_TYPES, " ", false);
    string_list words = strings_split(arena, batch_text(batch, MAIL_TYPE), ",", true);
    for (size_t slot = MAIL_SLOTS; words.count == MAIL_SLOTS && slot-- > 0;)
        for (size_t i = 0; i < MAIL_SLOTS && !is_same_word(arena, words.items[slot], usual[slot]);
             i++)
            if (is_same_word(arena, words.items[i], usual[slot]) && *words.items[slot] &&
                is_usual_word(arena, words.items[slot], usual)) {
                lint_report(linter, WARNING, batch_place(batch, MAIL_TYPE), NULL, RULE_MAIL,
                            "the order is never, all, begin, end, fail",
                            "the words are out of order: CIME reads them by position, so mail for "
                            "'%s' is asked for as '%s'",
                            slots.items[slot], words.items[slot]);
                return;
            }
}

static void check_mail_default(struct linter *linter)
{
    const struct batch *batch = linter->platform->batch;
    if (!batch_text(batch, MAIL_DEFAULT))
        return;
    string_list slots = strings_split(linter->arena, MAIL_TYPES, " ", false);
    string_list types = strings_split(linter->arena, batch_text(batch, MAIL_DEFAULT), ",", false);
    FOR_EACH (const char *, type, types)
        if (!strings_contain(&slots, *type))
            lint_report(linter, WARNING, batch_place(batch, MAIL_DEFAULT), NULL, RULE_MAIL,
                        suggestion(linter->arena, *type, &slots),
                        "batch_mail_default takes CIME's words (never, all, begin, end and fail), "
                        "and '%s' is not one",
                        *type);
}

void check_mail(struct linter *linter)
{
    const struct scheduler *scheduler = linter->platform->batch->scheduler;
    check_mail_types(linter);
    check_mail_default(linter);
    if (scheduler) {
        check_mail_order(linter);
        check_mail_flag(linter, MAIL_FLAG, scheduler->mail_user_key);
        check_mail_flag(linter, MAIL_TYPE_FLAG, scheduler->mail_type_key);
    }
}
