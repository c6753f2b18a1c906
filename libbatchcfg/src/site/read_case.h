/* A CIME case directory: its variables, and its copies of the blocks that apply to it. */
#pragma once

#include "site/site.h"

struct site_reader;

void read_case_directory(struct site_reader *reader, const char *caseroot);

/* If the file (which may be NULL) is a case's env_mach_pes.xml, adds its entries and says so. */
bool read_layout_of_case(const struct model_reader *reader, const char *path, struct table *into);
