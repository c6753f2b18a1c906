#include "output.h"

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

void print_diagnostic(FILE *stream, const batchcfg_diagnostic *diagnostic)
{
    static const char *const colours[] = {"\033[1;36m", "\033[1;33m", "\033[1;31m"};
    const char *on = wants_colour(stream) ? colours[diagnostic->severity] : "";
    const char *off = *on ? "\033[0m" : "";
    fputs(diagnostic->file ? diagnostic->file : "batchcfg", stream);
    if (diagnostic->line)
        fprintf(stream, ":%u:%u", diagnostic->line, diagnostic->column);
    int first_line = (int)strcspn(diagnostic->message, "\n");
    fprintf(stream, ": %s%s:%s %.*s [%s]%s\n", on, severity_name(diagnostic->severity), off,
            first_line, diagnostic->message, diagnostic->rule, diagnostic->message + first_line);
    if (diagnostic->excerpt)
        fprintf(stream, "%s\n%*s%s^%s\n", diagnostic->excerpt, (int)diagnostic->caret, "", on, off);
    if (diagnostic->help)
        fprintf(stream, "help: %s\n", diagnostic->help);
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
    if (diagnostic->help) {
        fputs("%0Ahelp: ", stdout);
        print_escaped(diagnostic->help, "%\r\n");
    }
    putchar('\n');
}
