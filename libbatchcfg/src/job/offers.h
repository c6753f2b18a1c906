/* The choices that a case has, for `list`: the sizes that a queue takes, and the grids and layouts
 * of a checkout. Each is found by trying the case. */
#pragma once

#include "job/job.h"

/* In values of NTASKS. */
struct queue_sizes {
    long least;        /* 0 if the queue takes no size, or if the sizes are not known */
    long most;         /* 0 then too, and if there is no limit */
    const char *fault; /* why they are not known, or NULL */
};

/* The resolver is asked, so packing, spare nodes and the machine's own rules all count. */
struct queue_sizes queue_sizes(struct arena *arena, const struct batchcfg_site *site,
                               const struct request *request, const char *machine,
                               const struct queue *queue);

/* The request with REQUESTED_NODES turned into tasks, or into tasks on each node. It refuses a
 * number of nodes that the case cannot have. */
const struct request *with_requested_nodes(struct arena *arena, struct findings *findings,
                                           const struct batchcfg_site *site,
                                           const struct request *request);

struct offer {
    const char *name;    /* of the grid or the size */
    const char *grid;    /* its long name */
    string_list sizes;   /* that the grid has layouts for */
    const char *source;  /* FILE:LINE of the layout, or NULL if there is none */
    const char *comment; /* the layout's, or NULL */
    const char *fault;   /* why there is no layout or no job, or NULL */

    /* Zero if there is no job. */
    struct layout layout;
    const char *queue;
    const char *walltime;
    double node_hours;
};

typedef LIST(struct offer) offer_list;

/* Each grid that the compset can have, at the case's PECOUNT. A case directory's are those of
 * the checkout that it was made from. */
offer_list offer_grids(struct arena *arena, struct findings *findings,
                       const struct batchcfg_site *site, const struct request *request);

/* Each size that the case's grid has, the default first. */
offer_list offer_sizes(struct arena *arena, struct findings *findings,
                       const struct batchcfg_site *site, const struct request *request);
