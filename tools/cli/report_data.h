/* The XML from which report.xsl makes the page. */
#pragma once

#include "cli.h"

#include <libxml/tree.h>

void add_survey(xmlNode *parent, const batchcfg_survey *survey);
void add_finding(xmlNode *parent, const batchcfg_diagnostic *finding);

/* Each exits if memory has run out. A NULL value adds nothing. */
xmlNode *add_element(xmlNode *parent, const char *name);
void set_text(xmlNode *element, const char *name, const char *value);
