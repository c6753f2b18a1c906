/* Where a node's cores and GPUs are. Its cores are numbered from 0, the reserved ones too, and fall
 * into equal, consecutive parts: by NUMA domain, by socket, and by the GPUs that are near them. */
#pragma once

#include "base/containers.h"

enum { MAX_NODE_CPUS = 8192, MAX_NODE_GPUS = 256 };

typedef LIST(long) number_list;

/* As a machine's file gives it. */
struct node_facts {
    long cores; /* that a job may use */
    long cpus_per_core;
    long domains; /* 0 if not known */
    long sockets; /* 0 if not known */
    long gpus;
    const char *reserved;  /* the system's cores, such as "0,8-9"; or "" */
    const char *gpu_order; /* from the first cores to the last, such as "2+3,0+1"; or "" */
};

struct topology {
    struct node_facts facts;
    long all_cores;
    number_list usable; /* the cores that are not reserved, in order */
    long gpu_parts;     /* 0 if the order of the GPUs is not known */
    long *part_of_gpu;
};

/* Returns NULL, or else a sentence on why the facts do not describe a node. */
const char *topology_build(struct arena *arena, struct node_facts facts, struct topology *topology);

/* Which of `parts` equal parts of the node a core is in. */
long topology_part(const struct topology *topology, long parts, long core);

/* The NUMA domains of these cores. None if they are not known. */
number_list topology_domains(struct arena *arena, const struct topology *topology,
                             const number_list *cores);

/* The GPUs that are near any of these cores. None if their order is not known. */
number_list topology_near_gpus(struct arena *arena, const struct topology *topology,
                               const number_list *cores);

bool numbers_contain(const number_list *numbers, long number);

/* With runs shortened, as in "1-7,9". */
const char *numbers_text(struct arena *arena, const number_list *numbers);
