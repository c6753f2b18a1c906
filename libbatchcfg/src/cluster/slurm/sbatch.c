/* Screens a job's options for hazards, and passes them to sbatch --test-only. */
#include "cluster/slurm/sbatch.h"

#include "base/shell.h"
#include "scheduler/options.h"

/* These give sbatch a script, a file or a descriptor to read, or another user to act as. */
#define BARRED_OPTIONS "--wrap --bbf --export-file --uid --gid"

/* In a directive, these start another job, for which sbatch reads all its options afresh. */
#define JOB_SEPARATORS "hetjob packjob"

/* Each word is read by itself, so that no option can hide as the value of another. */
static option_list options_of_word(struct arena *arena, const char *word)
{
    return options_parse(arena, &scheduler_slurm, shell_quote(arena, word));
}

static const char *barred_option(struct arena *arena, const string_list *words)
{
    FOR_EACH (const char *const, word, *words) {
        option_list options = options_of_word(arena, *word);
        FOR_EACH (const struct option, option, options)
            if (words_hold(BARRED_OPTIONS, option->key))
                return text_format(arena, "it uses %s, which is never passed on", option->key);
    }
    return NULL;
}

static const char *directive_hazard(struct arena *arena, const char *text)
{
    string_list words = {0};
    shell_split(arena, text, &words); /* sbatch itself refuses a quote that is left open */
    FOR_EACH (const char *, word, words)
        if (words_hold(JOB_SEPARATORS, text_lower(arena, *word)))
            return "it is a heterogeneous job";
    return barred_option(arena, &words);
}

static bool is_option(const char *word)
{
    return word[0] == '-' && is_letter(word[word[1] == '-' ? 2 : 1]);
}

/* What the word after an option is. */
enum next_word { NEXT_IS_OPTION, NEXT_IS_VALUE, NEXT_MAY_BE_VALUE };

static enum next_word word_after(struct arena *arena, const char *word)
{
    option_list options = options_of_word(arena, word);
    if (options.count == 0 || strchr(word, '='))
        return NEXT_IS_OPTION;
    if (LIST_LAST(options).fault == OPTION_NO_VALUE)
        return NEXT_IS_VALUE;
    return !LIST_LAST(options).key && word[1] == '-' ? NEXT_MAY_BE_VALUE : NEXT_IS_OPTION;
}

/* The word without --quiet or its letter, which would keep sbatch from printing its forecast. NULL
 * if nothing is left. */
static const char *without_quiet(struct arena *arena, const char *word)
{
    option_list options = options_of_word(arena, word);
    FOR_EACH (const struct option, option, options)
        if (text_equal(option->key, "--quiet") && option->fault == OPTION_FINE) {
            if (options.count == 1)
                return NULL;
            int before = (int)strcspn(word, "Q");
            return without_quiet(arena,
                                 text_format(arena, "%.*s%s", before, word, word + before + 1));
        }
    return word;
}

/* Appends the arguments to `argv`, and returns the first that sbatch would not read as an option or
 * its value, or NULL. A site's own option is joined to its value, in case it takes none. */
static const char *add_arguments(struct arena *arena, const string_list *words, string_list *argv)
{
    enum next_word next = NEXT_IS_OPTION;
    FOR_EACH (const char *const, word, *words) {
        if (strcmp(*word, ":") == 0 || (next == NEXT_IS_OPTION && !is_option(*word)))
            return *word;
        bool is_value = next == NEXT_IS_VALUE || !is_option(*word);
        const char *kept = is_value ? *word : without_quiet(arena, *word);
        if (is_value && next == NEXT_MAY_BE_VALUE && argv->count > 0)
            LIST_LAST(*argv) = text_format(arena, "%s=%s", LIST_LAST(*argv), *word);
        else if (kept)
            LIST_PUSH(arena, *argv, kept);
        next = is_value ? NEXT_IS_OPTION : word_after(arena, *word);
    }
    return NULL;
}

const char *proposal_hazard(struct arena *arena, const struct proposal *proposal)
{
    const char *stray = add_arguments(arena, &proposal->arguments, &(string_list){0});
    if (stray)
        return text_format(arena, "sbatch would not read the argument '%s' as an option", stray);
    const char *hazard = barred_option(arena, &proposal->arguments);
    FOR_EACH (const char *const, directive, proposal->directives)
        hazard = hazard ? hazard : directive_hazard(arena, *directive);
    return hazard;
}

struct ruling sbatch_test(struct arena *arena, const struct channel *channel,
                          const struct proposal *proposal)
{
    string_list argv = strings_from(arena, (const char *[]){"sbatch", "--test-only", NULL});
    add_arguments(arena, &proposal->arguments, &argv);
    LIST_PUSH(arena, argv, NULL);
    struct buffer script = {.arena = arena};
    buffer_add(&script, "#!/bin/sh\n");
    FOR_EACH (const char *const, directive, proposal->directives)
        buffer_format(&script, "#SBATCH %s\n", text_trim(arena, *directive));
    struct reply reply = slurm_run(arena, channel, argv.items, buffer_text(&script));
    return (struct ruling){reply, read_slurm_forecast(arena, reply.words)};
}
