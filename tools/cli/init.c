/* batchcfg init */
#include "cli.h"
#include "json.h"
#include "paths.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void put_word(FILE *out, const char *word)
{
    char *quoted = shell_word(word);
    fputs(quoted, out);
    free(quoted);
}

/* The caller frees it. */
static char *path_in(const char *folder, const char *name)
{
    size_t length = strlen(folder);
    size_t size = length + strlen(name) + 2;
    char *path = need(malloc(size));
    snprintf(path, size, "%s%s%s", folder, length > 0 && folder[length - 1] == '/' ? "" : "/",
             name);
    return path;
}

static void put_path(FILE *out, const char *lead, const char *folder, const char *name)
{
    char *path = path_in(folder, name);
    fputs(lead, out);
    put_word(out, path);
    free(path);
}

static bool is_user_folder(const char *folder)
{
    const char *home = getenv("HOME");
    char *own = path_in(home ? home : "", ".cime");
    struct stat a;
    struct stat b;
    bool same =
        stat(own, &a) == 0 && stat(folder, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
    free(own);
    return same;
}

/* A NULL value adds nothing. */
static void put_flag(FILE *out, const char *flag, const char *value)
{
    if (!value)
        return;
    fprintf(out, " %s ", flag);
    put_word(out, value);
}

static void put_command(FILE *out, const char *name, const batchcfg_site_options *site)
{
    fprintf(out, "batchcfg %s", name);
    put_flag(out, "--srcroot", site->srcroot);
    put_flag(out, "--machines-dir", site->machines_dir);
    put_flag(out, "--release", site->release);
}

static void put_lint(FILE *out, const struct invocation *invocation, const batchcfg_port *port)
{
    put_command(out, "lint", &invocation->site);
    put_path(out, " ", invocation->output, port->files[port->file_count - 1]->path);
}

static void put_verify(FILE *out, const struct invocation *invocation, const batchcfg_port *port)
{
    put_command(out, "verify", &invocation->site);
    put_flag(out, "--machine", port->machine);
    if (is_user_folder(invocation->output))
        return;
    fputs(" --no-user-config", out);
    for (size_t i = 0; i < port->file_count; i++)
        put_path(out, " --config ", invocation->output, port->files[i]->path);
}

static void (*const next_commands[])(FILE *, const struct invocation *,
                                     const batchcfg_port *) = {put_lint, put_verify};

/* Only Slurm can be verified. */
static size_t next_count(const struct invocation *invocation)
{
    const char *scheduler = invocation->init.scheduler;
    return COUNT_OF(next_commands) - (scheduler && strcmp(scheduler, "slurm") != 0);
}

static void print_port(const struct invocation *invocation, const batchcfg_port *port)
{
    printf("%s is ported%s%s, on nodes with %s.\nQueues: %s (the default)", port->machine,
           port->cluster ? " to the cluster " : "", port->cluster ? port->cluster : "", port->node,
           port->queues[0]);
    for (size_t i = 1; i < port->queue_count; i++)
        printf(", %s", port->queues[i]);
    fputs("\n\nWritten:", stdout);
    for (size_t i = 0; i < port->file_count; i++)
        put_path(stdout, "\n  ", invocation->output, port->files[i]->path);
    fputs("\n\nFill in what is marked TODO:", stdout);
    for (size_t i = 0; i < port->todo_count; i++) {
        put_path(stdout, "\n  ", invocation->output, port->todos[i]->path);
        printf(":%u: %s", port->todos[i]->line, port->todos[i]->text);
    }
    if (!is_user_folder(invocation->output))
        fputs("\n\nCIME reads these files once they are in ~/.cime.", stdout);
    fputs("\n\nNext:", stdout);
    for (size_t i = 0; i < next_count(invocation); i++) {
        fputs("\n  ", stdout);
        next_commands[i](stdout, invocation, port);
    }
    fputc('\n', stdout);
}

static json_t *json_path(const struct invocation *invocation, const char *name)
{
    char *path = path_in(invocation->output, name);
    json_t *text = json_text(path);
    free(path);
    return text;
}

static json_t *json_todos(const struct invocation *invocation, const batchcfg_port *port)
{
    json_t *todos = json_array();
    for (size_t i = 0; i < port->todo_count; i++) {
        const batchcfg_todo *todo = port->todos[i];
        json_push(todos, JSON_PACK("{so sI so}", "file", json_path(invocation, todo->path),
                                   NUMBER(todo, line), TEXT(todo, text)));
    }
    return todos;
}

static json_t *json_next(const struct invocation *invocation, const batchcfg_port *port)
{
    json_t *commands = json_array();
    for (size_t i = 0; i < next_count(invocation); i++) {
        char *text = NULL;
        size_t size;
        FILE *out = need(open_memstream(&text, &size));
        next_commands[i](out, invocation, port);
        fclose(out);
        json_push(commands, json_text(need(text)));
        free(text);
    }
    return commands;
}

static json_t *json_port(const struct invocation *invocation, const batchcfg_port *port)
{
    json_t *files = json_array();
    for (size_t i = 0; i < port->file_count; i++)
        json_push(files, json_path(invocation, port->files[i]->path));
    return JSON_PACK("{so so so so so so so}", TEXT(port, machine), TEXT(port, cluster),
                     TEXT(port, node), "queues", json_texts(port->queues, port->queue_count),
                     "files", files, "todo", json_todos(invocation, port), "next",
                     json_next(invocation, port));
}

static enum exit_status run(struct invocation *invocation)
{
    if (!invocation->machine || !invocation->output || !*invocation->output)
        return print_error(
            "init needs --machine NAME for the new machine, and -o DIR to write into");
    batchcfg_init_options options = invocation->init;
    options.machine = invocation->machine;
    options.queues = invocation->queues.items;
    options.folder = invocation->output;
    invocation->site.no_user_config = true;

    batchcfg_site *site;
    batchcfg_port *port = NULL;
    batchcfg_status status = load_site(invocation, &site);
    if (status == BATCHCFG_OK)
        status = batchcfg_init(site, &options, invocation->diagnostics, &port);
    enum exit_status exit_status = conclude(invocation, status);
    if (port && invocation->format == FORMAT_JSON)
        json_print(invocation, json_port(invocation, port));
    else if (port)
        print_port(invocation, port);
    batchcfg_port_free(port);
    batchcfg_site_free(site);
    return exit_status;
}

const struct command init_command = {
    .name = "init",
    .operands = "",
    .summary = "Write the files for a new machine, from this cluster's Slurm or from flags.",
    .description =
        "Ask Slurm about the cluster that this host belongs to, and write the files that describe "
        "it to CIME as a new machine. CIME reads them once they are in ~/.cime. With --scheduler, "
        "nothing is asked, and you describe the nodes and queues with flags. What only you can "
        "know is marked TODO for you to fill in. No file is ever overwritten.",
    .statuses[EXIT_DONE] = "The files were written.",
    .statuses[EXIT_FINDINGS] = "No machine could be made from what you asked for.",
    .statuses[EXIT_CANNOT_RUN] =
        "The command could not run: it was used wrongly, a file could not be "
        "read or written, or Slurm could not be asked.",
    .examples = "  batchcfg init --machine pipit --srcroot ~/CESM -o ~/.cime\n"
                "  batchcfg init --machine pipit-gpu --srcroot ~/E3SM --partition gpu -o port\n"
                "  batchcfg init --machine wren --scheduler pbs --cores-per-node 128 --queue main "
                "-o port\n",
    .flags = FOR_TREE | FOR_INIT,
    .run = run,
};
