#include "help.h"

#include "flag_table.h"

#include <string.h>

enum { LINE_WIDTH = 80, STATUS_COLUMN = 5, NAME_COLUMN = 14, FLAG_COLUMN = 28, GAP = 2 };

static const char introduction[] =
    "CIME is the build and run system of the climate models E3SM and CESM. Its config_batch.xml "
    "says how jobs are given to each machine's scheduler. batchcfg checks such files, and works "
    "out the directives, queue, walltime and launch line that a job gets from them. It needs "
    "neither CIME nor a case directory.";

static const char *const terms[][2] = {
    {"case", "One experiment: a compset and a grid, on a machine, with a compiler."},
    {"compset", "The set of components, such as atmosphere and ocean, that a case runs."},
    {"layout", "The number of tasks and threads that each component gets."},
    {"workflow", "The jobs of a case, such as running the model and archiving its output."},
    {"directive", "A line for the scheduler in a job script, such as #SBATCH --nodes=4."},
    {"checkout", "A copy of the source code of E3SM or CESM."},
    {"catalogue", "The machines that are built into batchcfg. They are used if you neither name "
                  "nor stand in a checkout or a case directory."},
};

static const char *const usual_statuses[EXIT_STATUS_COUNT] = {
    "The command succeeded. There may be warnings, which go to stderr.",
    "The files have errors, or the case has no answer.",
    "The command could not run: it was used wrongly, or a file could not be read or written.",
};

/* Fills lines from `indent` on. The first line already holds `used` characters. */
static void print_wrapped(FILE *stream, int used, int indent, const char *text)
{
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (used > indent && used + 1 + length > LINE_WIDTH) {
            fputc('\n', stream);
            used = 0;
        }
        int padding = used < indent ? indent - used : used > 0;
        used += fprintf(stream, "%*s%.*s", padding, "", length, text);
        text += length + (text[length] == ' ');
    }
    fputc('\n', stream);
}

static void print_entry(FILE *stream, const char *term, int column, const char *text)
{
    int used = fprintf(stream, "  %s", term);
    if (used + GAP > column) {
        fputc('\n', stream);
        used = 0;
    }
    print_wrapped(stream, used, column, text);
}

static void print_statuses(FILE *stream, const char *const *statuses)
{
    fputs("\nExit status:\n", stream);
    for (int status = 0; status < EXIT_STATUS_COUNT; status++)
        print_entry(stream, (char[]){(char)('0' + status), '\0'}, STATUS_COLUMN,
                    statuses[status] ? statuses[status] : usual_statuses[status]);
}

void print_overview(FILE *stream, const struct command *const *commands, size_t count)
{
    fputs("Usage: batchcfg COMMAND [OPTIONS]\n\n", stream);
    print_wrapped(stream, 0, 0, introduction);
    fputs("\nCommands:\n", stream);
    for (size_t i = 0; i < count; i++)
        print_entry(stream, commands[i]->name, NAME_COLUMN, commands[i]->summary);
    fputs("\nTerms:\n", stream);
    for (size_t i = 0; i < COUNT_OF(terms); i++)
        print_entry(stream, terms[i][0], NAME_COLUMN, terms[i][1]);
    print_statuses(stream, (const char *[EXIT_STATUS_COUNT]){
                               [EXIT_FINDINGS] = "A check found something wrong, diff found a "
                                                 "difference, or the case has no answer."});
    fputs("\nExamples:\n"
          "  batchcfg preview --machine pm-cpu --project m1234 --nodes 4\n"
          "  batchcfg list machines\n"
          "  batchcfg resolve --machine pm-gpu --compset F2000SCREAMv1 --compiler gnugpu\n"
          "  batchcfg explain --machine pm-gpu --compset F2010-MMF1 --queue debug\n\n"
          "Run `batchcfg COMMAND --help` for a command's options, and `batchcfg --version`\n"
          "for the version.\n",
          stream);
}

static void print_flag(const struct command *command, const struct flag *flag)
{
    enum { LONGEST_HELP = 512 };
    char term[LINE_WIDTH];
    char text[LONGEST_HELP];
    const char *extra = strcmp(flag->name, "format") == 0 ? command->extra_format : NULL;
    snprintf(term, sizeof term, "%s--%s%s%s%s%s",
             flag->letter ? (char[]){'-', flag->letter, ',', ' ', '\0'} : "", flag->name,
             flag->value ? " " : "", flag->value ? flag->value : "", extra ? "|" : "",
             extra ? extra : "");
    snprintf(text, sizeof text, "%s%s", flag->help,
             flag->action == COLLECT ? " You may repeat this option." : "");
    print_entry(stdout, term, FLAG_COLUMN, text);
}

static void print_flags(const struct command *command)
{
    const char *unprinted_heading = NULL;
    for (const struct flag *flag = flags; flag < flags + flag_count; flag++) {
        if (flag->heading)
            unprinted_heading = flag->heading;
        if (!(flag->group & (command->flags | FOR_ALL)))
            continue;
        if (unprinted_heading)
            printf("\n%s:\n", unprinted_heading);
        unprinted_heading = NULL;
        print_flag(command, flag);
    }
}

void print_help(const struct command *command)
{
    printf("Usage: batchcfg %s %s[OPTIONS]%s\n\n", command->name, command->operands,
           command->flags & FOR_CASE && !command->min_operands ? " [-- PROGRAM ARGS...]" : "");
    print_wrapped(stdout, 0, 0, command->description);
    print_flags(command);
    print_statuses(stdout, command->statuses);
    printf("\nExamples:\n%s", command->examples);
}
