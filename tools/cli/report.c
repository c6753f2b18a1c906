/* batchcfg report */
#include "json.h"
#include "report_data.h"

#include <libxslt/security.h>
#include <libxslt/transform.h>
#include <libxslt/xsltutils.h>

/* Made by the build, from report.xsl. */
extern const struct embedded_file {
    const char *path;
    const char *data;
    size_t size;
} embedded_files[];

static xsltSecurityPrefs *forbid_everything(void)
{
    static const xsltSecurityOption options[] = {
        XSLT_SECPREF_READ_FILE,    XSLT_SECPREF_WRITE_FILE,    XSLT_SECPREF_CREATE_DIRECTORY,
        XSLT_SECPREF_READ_NETWORK, XSLT_SECPREF_WRITE_NETWORK,
    };
    xsltSecurityPrefs *preferences = need(xsltNewSecurityPrefs());
    for (size_t i = 0; i < COUNT_OF(options); i++)
        xsltSetSecurityPrefs(preferences, options[i], xsltSecurityForbid);
    return preferences;
}

/* The stylesheet is ours, so only a lack of memory can fail. The caller frees the page with
 * xmlFree. */
static char *render(xmlDoc *data)
{
    xmlDoc *source = need(xmlReadMemory(embedded_files[0].data, (int)embedded_files[0].size, NULL,
                                        NULL, XML_PARSE_NONET));
    xsltStylesheet *stylesheet = need(xsltParseStylesheetDoc(source));
    xsltTransformContext *context = need(xsltNewTransformContext(stylesheet, data));
    xsltSecurityPrefs *preferences = forbid_everything();
    xsltSetCtxtSecurityPrefs(preferences, context);
    xmlDoc *result = need(xsltApplyStylesheetUser(stylesheet, data, NULL, NULL, NULL, context));
    xmlChar *page = NULL;
    int length;
    xsltSaveResultToString(&page, &length, result, stylesheet);
    xmlFreeDoc(result);
    xsltFreeTransformContext(context);
    xsltFreeSecurityPrefs(preferences);
    xsltFreeStylesheet(stylesheet);
    return need(page);
}

/* A machine whose own files are at fault has no survey, and its findings say why. */
static batchcfg_status add_machine(xmlNode *root, const batchcfg_site *site, const char *name)
{
    batchcfg_survey *survey;
    batchcfg_status status = batchcfg_survey_machine(site, name, NULL, &survey);
    if (survey)
        add_survey(root, survey);
    else
        set_text(add_element(root, "machine"), "name", name);
    batchcfg_survey_free(survey);
    return status == BATCHCFG_INVALID ? BATCHCFG_OK : status;
}

static batchcfg_status add_machines(xmlNode *root, const struct invocation *invocation,
                                    const batchcfg_site *site)
{
    batchcfg_table *machines;
    batchcfg_status status = batchcfg_list(site, BATCHCFG_MACHINES, invocation->machine,
                                           invocation->diagnostics, &machines);
    for (size_t row = 0; status == BATCHCFG_OK && row < machines->row_count; row++)
        status = add_machine(root, site, machines->cells[row * machines->column_count]);
    batchcfg_table_free(machines);
    return status;
}

static batchcfg_status add_findings(xmlNode *root, const batchcfg_site *site, const char *machine)
{
    batchcfg_lint_options options = BATCHCFG_LINT_OPTIONS_INIT;
    options.machine = machine;
    batchcfg_diagnostics *findings = need(batchcfg_diagnostics_new());
    batchcfg_status status = batchcfg_lint_site(site, &options, findings);
    for (size_t i = 0; i < batchcfg_diagnostics_count(findings); i++)
        add_finding(root, batchcfg_diagnostics_get(findings, i));
    batchcfg_diagnostics_free(findings);
    return status == BATCHCFG_INVALID ? BATCHCFG_OK : status;
}

static batchcfg_status deliver(const struct invocation *invocation, const char *page)
{
    batchcfg_status status = BATCHCFG_OK;
    if (invocation->output)
        status = batchcfg_write_file(invocation->output, page, false, invocation->diagnostics);
    if (!invocation->output && invocation->format == FORMAT_JSON)
        json_print(invocation, JSON_PACK("{so}", "html", json_text(page)));
    else if (!invocation->output)
        fputs(page, stdout);
    else if (status == BATCHCFG_OK && invocation->format == FORMAT_JSON)
        json_print(invocation, JSON_PACK("{so}", TEXT(invocation, output)));
    return status;
}

static batchcfg_status make_page(const struct invocation *invocation, const batchcfg_site *site)
{
    xmlDoc *data = need(xmlNewDoc((const xmlChar *)"1.0"));
    xmlNode *root = need(xmlNewDocNode(data, NULL, (const xmlChar *)"site", NULL));
    xmlDocSetRootElement(data, root);
    set_text(root, "version", batchcfg_version());
    batchcfg_status status = add_machines(root, invocation, site);
    if (status == BATCHCFG_OK)
        status = add_findings(root, site, invocation->machine);
    if (status == BATCHCFG_OK) {
        char *page = render(data);
        status = deliver(invocation, page);
        xmlFree(page);
    }
    xmlFreeDoc(data);
    return status;
}

static enum exit_status run(struct invocation *invocation)
{
    /* With --config, the page is about those files alone. */
    invocation->site.no_builtin_machines = invocation->configs.count > 0;
    batchcfg_site *site;
    batchcfg_status status = load_site(invocation, &site);
    if (status == BATCHCFG_OK)
        status = make_page(invocation, site);
    batchcfg_site_free(site);
    return conclude(invocation, status);
}

const struct command report_command = {
    .name = "report",
    .operands = "",
    .summary = "Make a web page that shows what each machine's cases get.",
    .description = "Make one HTML page that shows each machine's queues and the directives that "
                   "its cases get, together with lint's findings.",
    .statuses[EXIT_FINDINGS] = "The files have errors, or they have no such machine.",
    .examples = "  batchcfg report --srcroot ~/E3SM -o site.html\n",
    .flags = FOR_TREE | FOR_SOURCE | FOR_MACHINE | FOR_OUTPUT,
    .run = run,
};
