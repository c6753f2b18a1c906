/* Whole cases in two versions of a site. The caller says which cases. */
#pragma once

#include "job/job.h"
#include "review/changes.h"

/* `values` maps the case's variables, MACH among them, to their texts. The result is in `arena`,
 * and has no name or entry yet. */
batchcfg_case_change *compare_case(struct arena *arena,
                                   const struct batchcfg_site *const sites[VERSIONS],
                                   const struct map *values);

bool case_gets_another_job(const batchcfg_case_change *change);

/* Compares each test that the request's SUITE has in either version. */
void diff_suite(struct arena *arena, struct findings *findings,
                const struct batchcfg_site *const sites[VERSIONS], const struct request *request,
                batchcfg_difference *difference);
