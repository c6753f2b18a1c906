/* Diagnostics for people, and for GitHub's annotations. */
#pragma once

#include "cli.h"

#include <stdio.h>

const char *severity_name(batchcfg_severity severity);
void print_diagnostic(FILE *stream, const batchcfg_diagnostic *diagnostic);
void print_annotation(const batchcfg_diagnostic *diagnostic);
