#include "cli.h"
#include "flags.h"
#include "help.h"

#include <errno.h>
#include <fcntl.h>
#include <libxml/xmlerror.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct command *const commands[] = {
    &preview_command, &resolve_command,  &explain_command, &launch_command, &script_command,
    &submit_command,  &validate_command, &lint_command,    &list_command,   &diff_command,
    &report_command,  &init_command,     &verify_command,
};

static enum exit_status dispatch(struct invocation *invocation)
{
    const struct command *command = invocation->command;
    size_t count = invocation->operands.count;
    if (invocation->help) {
        print_help(command);
        return EXIT_DONE;
    }
    if (count > command->max_operands)
        return print_error("%s does not expect '%s'; see `batchcfg %s --help`", command->name,
                           invocation->operands.items[command->max_operands], command->name);
    if (count < command->min_operands)
        return print_error("%s needs an argument; usage: batchcfg %s %s[OPTIONS]", command->name,
                           command->name, command->operands);
    return command->run(invocation);
}

static enum exit_status run(const struct command *command, int count, char **words)
{
    struct invocation invocation = {
        .command = command,
        .site = BATCHCFG_SITE_OPTIONS_INIT,
        .job = BATCHCFG_JOB_OPTIONS_INIT,
        .submit = BATCHCFG_SUBMIT_OPTIONS_INIT,
        .lint = BATCHCFG_LINT_OPTIONS_INIT,
        .init = BATCHCFG_INIT_OPTIONS_INIT,
        .verify = BATCHCFG_VERIFY_OPTIONS_INIT,
        .values = need(batchcfg_case_new()),
        .diagnostics = need(batchcfg_diagnostics_new()),
    };
    enum exit_status status =
        read_flags(&invocation, count, words) ? dispatch(&invocation) : EXIT_CANNOT_RUN;
    free_flags(&invocation);
    for (size_t i = 0; i < invocation.set_count; i++)
        free(invocation.set_names[i]);
    free(invocation.set_names);
    batchcfg_case_free(invocation.values);
    batchcfg_diagnostics_free(invocation.diagnostics);
    return status;
}

static enum exit_status run_words(int count, char **words)
{
    if (count == 0) {
        print_overview(stderr, commands, COUNT_OF(commands));
        return EXIT_CANNOT_RUN;
    }
    bool help = strcmp(words[0], "help") == 0 || strcmp(words[0], "--help") == 0 ||
                strcmp(words[0], "-h") == 0;
    const char *name = help && count > 1 ? words[1] : words[0];
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(name, commands[i]->name) == 0)
            return help ? run(commands[i], 1, (char *[]){"--help"})
                        : run(commands[i], count - 1, words + 1);
    if (help)
        print_overview(stdout, commands, COUNT_OF(commands));
    else if (strcmp(name, "--version") == 0)
        printf("batchcfg %s\n", batchcfg_version());
    else
        return print_error("there is no command '%s'; see `batchcfg --help`", name);
    return EXIT_DONE;
}

/* Old versions of libxml2 print a bad byte themselves, as well as failing the parse. */
static void say_nothing(void *context, const char *format, ...)
{
    (void)context, (void)format;
}

/* The next file to be opened would take a closed stream's number, and get its text. With a
 * stand-in that cannot be written, the loss is reported. */
static void hold_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0)
            return;
}

static volatile sig_atomic_t pipe_is_closed;

/* A reader such as head has had all that it wants. Dying at once could lose a queued job's id. */
static void note_closed_pipe(int number)
{
    pipe_is_closed = 1;
    signal(number, SIG_IGN);
}

int main(int argc, char **argv)
{
    hold_closed_streams();
    signal(SIGPIPE, note_closed_pipe);
    signal(SIGXFSZ, SIG_IGN); /* a size limit is then an error that we report */
#ifdef M_TOP_PAD
    mallopt(M_TOP_PAD,
            2 << 20); /* a model's files then need one step of the heap, and not twenty */
#endif
    xmlSetGenericErrorFunc(NULL, say_nothing);
    enum exit_status status = run_words(argc - 1, argv + 1);
    if ((fflush(stdout) != 0 || ferror(stdout)) && !pipe_is_closed)
        status = print_error("cannot write the output: %s", strerror(errno));
    return (int)status;
}
