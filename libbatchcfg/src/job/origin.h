/* The checkout that a case directory was made from, as it is today. */
#pragma once

#include "job/job.h"

/* Its folder, or NULL if the case names none, or no checkout is there. */
const char *origin_folder(struct variables *of_case);

/* That checkout with the user's ~/.cime, for the case's machine alone. It refuses if there is no
 * such checkout. */
const struct batchcfg_site *origin_site(struct variables *of_case);

/* The request, with the values added that describe the same case to that checkout, but for its
 * size. `stored` is the primary job's. */
struct request *origin_request(struct variables *stored, const struct request *request);
