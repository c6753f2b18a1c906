#include "flags.h"

#include "flag_table.h"
#include "paths.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *field_of(struct invocation *invocation, const struct flag *flag)
{
    return (char *)invocation + flag->field;
}

void collect(struct words *words, const char *word)
{
    words->items = need(realloc(words->items, (words->count + 2) * sizeof *words->items));
    words->items[words->count++] = word;
    words->items[words->count] = NULL;
}

static bool read_count(const struct flag *flag, const char *text, unsigned *count)
{
    enum { LARGEST = 1000000 };
    char *end;
    long number = strtol(text, &end, 10);
    if (*end || number < 1 || number > LARGEST) {
        print_error("--%s takes a number from 1 to %d, and not '%s'", flag->name, LARGEST, text);
        return false;
    }
    *count = (unsigned)number;
    return true;
}

static bool apply(struct invocation *invocation, const struct flag *flag, const char *value)
{
    if (flag->action == SWITCH)
        *(bool *)field_of(invocation, flag) = true;
    else if (flag->action == STORE)
        *(const char **)field_of(invocation, flag) = value;
    else if (flag->action == COLLECT)
        collect(field_of(invocation, flag), value);
    else if (flag->action == COUNT)
        return read_count(flag, value ? value : "", field_of(invocation, flag));
    else
        return flag->action == VARIABLE
                   ? set_variable(invocation, flag->variable, value ? value : "TRUE")
                   : flag->read(invocation, value);
    return true;
}

/* Sets `*value` to what is attached, as in --name=value, -avalue and -a=value, or to NULL.
 * Abbreviations are not taken: a new flag could make one ambiguous, and break a script. */
static const struct flag *find_flag(unsigned groups, const char *word, const char **value)
{
    bool is_long = word[1] == '-';
    size_t length = is_long ? strcspn(word, "=") : 2;
    *value = word[length] ? word + length + (word[length] == '=') : NULL;
    for (const struct flag *flag = flags; flag < flags + flag_count; flag++) {
        bool named = is_long ? strlen(flag->name) == length - 2 &&
                                   strncmp(flag->name, word + 2, length - 2) == 0
                             : flag->letter == word[1];
        if (named && (flag->group & groups))
            return flag;
    }
    return NULL;
}

/* The shortest flag that `word` is the start of, or else one that it is a typo of; or NULL. */
static const char *flag_meant(unsigned groups, const char *word)
{
    enum { SHORTEST_GUESS = 3 };
    word += strspn(word, "-");
    size_t length = strcspn(word, "=");
    if (length < SHORTEST_GUESS)
        return NULL;
    const char *meant = NULL;
    struct words names = {0};
    for (const struct flag *flag = flags; flag < flags + flag_count; flag++)
        if (flag->group & groups) {
            collect(&names, flag->name);
            if (strncmp(word, flag->name, length) == 0 &&
                (!meant || strlen(flag->name) < strlen(meant)))
                meant = flag->name;
        }
    char *typed = need(strndup(word, length));
    meant = meant ? meant : batchcfg_nearest_name(typed, names.items);
    free(typed);
    free(names.items);
    return meant;
}

static bool refuse_flag(const struct command *command, const char *word)
{
    const char *meant = flag_meant(command->flags | FOR_ALL, word);
    print_error("%s has no option '%s'", command->name, word);
    if (meant)
        fprintf(stderr, "help: did you mean --%s?\n", meant);
    return false;
}

/* Reads the flag at `*at`, and moves past it and its value. */
static bool read_flag(struct invocation *invocation, char ***at, char **end)
{
    const char *word = *(*at)++;
    const char *value;
    const struct flag *flag = find_flag(invocation->command->flags | FOR_ALL, word, &value);
    if (!flag)
        return refuse_flag(invocation->command, word);
    bool optional = flag->value && *flag->value == '[';
    if (flag->value && !value && *at < end && !(optional && ***at == '-'))
        value = *(*at)++;
    if (flag->value ? !value && !optional : value != NULL) {
        print_error(value ? "--%s takes no value" : "--%s needs a value", flag->name);
        return false;
    }
    bool done = apply(invocation, flag, value);
    while (done && flag->value && strstr(flag->value, "...") && *at < end && ***at != '-')
        done = apply(invocation, flag, *(*at)++);
    return done;
}

/* The library takes the arguments as one text, which it splits as a shell would. */
static bool set_program(struct invocation *invocation)
{
    const struct words *program = &invocation->program;
    struct words quoted = {0};
    for (size_t i = 1; i < program->count; i++)
        collect(&quoted, shell_word(program->items[i]));
    char *arguments = joined(&quoted, " ");
    bool done = set_variable(invocation, "EXE", program->items[0]) &&
                set_variable(invocation, "EXE_ARGS", arguments);
    for (size_t i = 0; i < quoted.count; i++)
        free((void *)quoted.items[i]);
    free(quoted.items);
    free(arguments);
    return done;
}

/* After "--" come operands or, for a command that takes a case, a program with its arguments. */
static bool read_rest(struct invocation *invocation, char **at, char **end)
{
    const struct command *command = invocation->command;
    for (; at < end; at++) {
        bool is_operand =
            !(command->flags & FOR_CASE) || invocation->operands.count < command->min_operands;
        collect(is_operand ? &invocation->operands : &invocation->program, *at);
    }
    return invocation->program.count == 0 || set_program(invocation);
}

bool read_flags(struct invocation *invocation, int count, char **words)
{
    char **at = words;
    char **end = words + count;
    while (at < end && strcmp(*at, "--") != 0)
        if (**at != '-' || !(*at)[1])
            collect(&invocation->operands, *at++);
        else if (!read_flag(invocation, &at, end))
            return false;
    if (at < end && !read_rest(invocation, at + 1, end))
        return false;
    char *mod_dirs = joined(&invocation->mod_dirs, ":");
    if (mod_dirs)
        set_variable(invocation, "USER_MODS_DIRS", mod_dirs);
    free(mod_dirs);
    invocation->job.directives = invocation->directives.items;
    invocation->job.drops = invocation->drops.items;
    invocation->site.overlays = files_of(&invocation->overlays);
    invocation->site.overlay_count = invocation->overlays.count;
    const batchcfg_site_options *site = &invocation->site;
    if (!!site->srcroot + !!site->machines_dir + !!site->caseroot + invocation->catalogue <= 1)
        return true;
    print_error("give only one of --srcroot, --machines-dir, --caseroot and --catalogue");
    return false;
}

void free_flags(struct invocation *invocation)
{
    free(invocation->operands.items);
    free(invocation->program.items);
    free((void *)invocation->site.overlays);
    for (const struct flag *flag = flags; flag < flags + flag_count; flag++)
        if (flag->action == COLLECT) { /* two flags may share one list */
            struct words *words = field_of(invocation, flag);
            free(words->items);
            words->items = NULL;
        }
}

/* The library's names for its options, where they are not the flag's with underscores. */
static const char *const option_flags[][2] = {
    {"MACH", "machine"},
    {"USER_MODS_DIRS", "user-mods-dirs"},
    {"directives", "directive"},
    {"drops", "drop"},
    {"files", "config"},
    {"include_jobs", "include-job"},
    {"mail_types", "mail-type"},
    {"overlays", "overlay"},
    {"shell_timeout_ms", "shell-timeout"},
    {"skip_jobs", "skip-job"},
    {"skip_queues", "skip-queue"},
    {"template_file", "template"},
    {"timeout_ms", "timeout"},
    {"variables", "variable"},
};

static bool is_spelt_as(const char *flag, const char *option)
{
    for (; *flag && *option; flag++, option++)
        if (*flag != (*option == '_' ? '-' : *option))
            return false;
    return *flag == *option;
}

const char *flag_for(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(option_flags); i++)
        if (strcmp(name, option_flags[i][0]) == 0)
            return option_flags[i][1];
    for (const struct flag *flag = flags; flag < flags + flag_count; flag++)
        if (flag->variable ? strcmp(flag->variable, name) == 0 : is_spelt_as(flag->name, name))
            return flag->name;
    return NULL;
}
