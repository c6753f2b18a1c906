#include "report_data.h"

#include "output.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define BUILTIN "builtin:"

xmlNode *add_element(xmlNode *parent, const char *name)
{
    return need(xmlNewChild(parent, NULL, (const xmlChar *)name, NULL));
}

void set_text(xmlNode *element, const char *name, const char *value)
{
    if (value)
        need(xmlNewProp(element, (const xmlChar *)name, (const xmlChar *)value));
}

void set_format(xmlNode *element, const char *name, const char *format, ...)
{
    char *value;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&value, format, arguments);
    va_end(arguments);
    set_text(element, name, need(length < 0 ? NULL : value));
    free(value);
}

/* A page is passed around, so it shows a file's name and folder, and not the whole path. */
static void set_place(xmlNode *element, const char *file, unsigned line)
{
    if (!file)
        return;
    const char *start =
        strncmp(file, BUILTIN, strlen(BUILTIN)) == 0 ? file + strlen(BUILTIN) : file;
    while (strchr(start, '/') != strrchr(start, '/'))
        start = strchr(start, '/') + 1;
    set_text(element, "file", start);
    set_format(element, "line", "%u", line);
}

void add_finding(xmlNode *parent, const batchcfg_diagnostic *finding)
{
    xmlNode *element = add_element(parent, "finding");
    set_text(element, "severity", severity_name(finding->severity));
    set_text(element, "rule", finding->rule);
    set_text(element, "message", finding->message);
    set_text(element, "help", finding->help);
    set_text(element, "machine", finding->machine);
    set_place(element, finding->file, finding->line);
}

static void add_row(xmlNode *parent, const batchcfg_survey_row *row)
{
    xmlNode *element = add_element(parent, "cases");
    set_text(element, "condition", row->condition);
    for (size_t i = 0; i < row->directive_count; i++) {
        xmlNode *directive = add_element(element, "directive");
        set_text(directive, "text", row->directives[i]->text);
        set_place(directive, row->directives[i]->file, row->directives[i]->line);
    }
}

void add_survey(xmlNode *parent, const batchcfg_survey *survey)
{
    xmlNode *machine = add_element(parent, "machine");
    set_text(machine, "name", survey->machine);
    set_text(machine, "type", survey->batch_system);
    set_text(machine, "description", survey->description);
    set_text(machine, "incomplete", survey->incomplete);
    for (size_t i = 0; i < survey->row_count; i++)
        add_row(machine, survey->rows[i]);
    if (survey->region_count > 0)
        add_chart(machine, survey);
}
