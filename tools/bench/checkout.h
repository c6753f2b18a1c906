/* What a case costs in a whole E3SM checkout, against parsing the files that it needs. */
#pragma once

#include "measure.h"

/* Each fills a pair of subjects: ours, and then xmllint's. The strings last as long as the program.
 */
void subjects_for_alias(const char *srcroot, struct subject pair[2]);
void subjects_for_grid(const char *srcroot, struct subject pair[2]);

/* These two need a whole checkout, with its CIME. */
void subjects_for_suite(const char *srcroot, struct subject pair[2]);
void subjects_for_probes(const char *srcroot, struct subject pair[2]);
