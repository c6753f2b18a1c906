#include "output.h"

#include "flags.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *severity_name(batchcfg_severity severity)
{
    static const char *const names[] = {"note", "warning", "error"};
    return names[severity];
}

static bool wants_colour(FILE *stream)
{
    const char *no_colour = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return isatty(fileno(stream)) && !(no_colour && *no_colour) &&
           !(terminal && strcmp(terminal, "dumb") == 0);
}

/* `term` is NAME or NAME=VALUE. Says whether the command has words of its own for it. */
static bool put_term(FILE *stream, char *term)
{
    char *value = strchr(term, '=');
    if (value)
        *value++ = '\0';
    const char *flag = flag_for(term);
    if (flag)
        fprintf(stream, "--%s%s%s", flag, value ? " " : "", value ? value : "");
    else if (strcmp(term, "explain") == 0)
        fputs("`batchcfg explain`", stream);
    else if (strcmp(term, "EXE_ARGS") == 0)
        fputs("in -- PROGRAM ARGS...", stream);
    else if (*term && !term[strspn(term, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")])
        fprintf(stream, "--set %s=%s", term, value ? value : "VALUE");
    else
        return false;
    return true;
}

char *help_with_flags(const batchcfg_diagnostic *diagnostic)
{
    const char *help = diagnostic->help;
    if (!help || !strchr(help, '`'))
        return help ? need(strdup(help)) : NULL;
    char *text;
    size_t size;
    FILE *stream = need(open_memstream(&text, &size));
    for (const char *open, *close; (open = strchr(help, '`')) && (close = strchr(open + 1, '`'));
         help = close + 1) {
        char *term = need(strndup(open + 1, (size_t)(close - open - 1)));
        fwrite(help, 1, (size_t)(open - help), stream);
        if (!put_term(stream, term))
            fwrite(open, 1, (size_t)(close + 1 - open), stream);
        free(term);
    }
    fputs(help, stream);
    return need(fclose(stream) == 0 ? text : NULL);
}

void print_diagnostic(FILE *stream, const batchcfg_diagnostic *diagnostic)
{
    char *help = help_with_flags(diagnostic);
    batchcfg_format_options options = BATCHCFG_FORMAT_OPTIONS_INIT;
    options.help = help;
    options.colour = wants_colour(stream);
    char *text = NULL;
    size_t length = BUFSIZ;
    for (size_t room = 0; length >= room;) {
        room = length + 1;
        text = need(realloc(text, room));
        length = batchcfg_diagnostic_format(diagnostic, &options, text, room);
    }
    fputs(text, stream);
    free(text);
    free(help);
}

static void print_escaped(const char *text, const char *special)
{
    for (; *text; text++)
        printf(strchr(special, *text) ? "%%%02X" : "%c", *text);
}

void print_annotation(const batchcfg_diagnostic *diagnostic)
{
    printf("::%s ",
           diagnostic->severity == BATCHCFG_NOTE ? "notice" : severity_name(diagnostic->severity));
    if (diagnostic->file) {
        fputs("file=", stdout);
        print_escaped(diagnostic->file, "%\r\n:,");
        printf(diagnostic->line ? ",line=%u,col=%u," : ",", diagnostic->line, diagnostic->column);
    }
    printf("title=%s::", diagnostic->rule);
    print_escaped(diagnostic->message, "%\r\n");
    char *help = help_with_flags(diagnostic);
    if (help) {
        fputs("%0Ahelp: ", stdout);
        print_escaped(help, "%\r\n");
    }
    free(help);
    putchar('\n');
}
