/* The cores and GPUs that a launcher gives each rank of one node. */
#pragma once

#include "topology/topology.h"

enum rank_order {
    ORDER_BLOCK,  /* each rank follows the one before */
    ORDER_CYCLIC, /* the sockets take turns */
    ORDER_SPLIT,  /* each socket has an equal run of ranks, packed at its start */
    ORDER_GPU,    /* each GPU has an equal run of ranks, packed on the cores that are near it */
};

/* From one of those names in lower case, or from a value of Slurm's --distribution. */
bool rank_order_parse(const char *text, enum rank_order *order);

struct rank {
    number_list cores;
    number_list gpus; /* that it can see */
};

typedef LIST(struct rank) rank_list;

/* Gives `count` ranks `cpus` CPUs each. None if they do not fit, or if the order needs a fact that
 * is not known. ORDER_GPU gives out the GPUs too. */
rank_list ranks_place(struct arena *arena, const struct topology *topology, long count, long cpus,
                      enum rank_order order);

/* Gives out a node's GPUs as Slurm does for a value of --gpu-bind. Says whether it could tell. */
bool ranks_bind_gpus(struct arena *arena, const struct topology *topology, rank_list ranks,
                     const char *binding);

/* The GPUs that no rank can see. */
number_list ranks_idle_gpus(struct arena *arena, const struct topology *topology, rank_list ranks);

/* Whether the rank has GPUs, and none of them is near its cores. */
bool rank_is_far(struct arena *arena, const struct topology *topology, const struct rank *rank);

/* A line for each rank or, if there are many, for each run of ranks that are alike. */
string_list ranks_in_words(struct arena *arena, const struct topology *topology, rank_list ranks);
