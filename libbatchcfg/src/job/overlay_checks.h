/* Mistakes in overlays. These are typed for one job and seldom linted, so a job checks them as lint
 * does. */
#pragma once

#include "case/traps.h"
#include "site/site.h"

struct overlay_fault {
    const struct place *at;
    const char *attribute;
    batchcfg_severity severity; /* a note if the overlay may be meant for other files */
    struct trap trap;
};

typedef LIST(struct overlay_fault) overlay_fault_list;

/* Of an overlay whose MACH is no machine of the site; otherwise its trap has no rule. */
struct overlay_fault unknown_overlay_machine(struct arena *arena, const struct batchcfg_site *site,
                                             const struct block *overlay);

/* Refuses the first of those that is an error. A job warns of the rest. */
void require_overlay_machines(struct findings *findings, const struct batchcfg_site *site);

typedef LIST(const struct batch *) batch_list;

/* Those of the site's machines that get the overlay. */
batch_list batches_with(struct arena *arena, const struct batchcfg_site *site,
                        const struct block *overlay);

/* The drops that find nothing under the overlay in any of the batches, of which there is at least
 * one, nor among the further arguments. */
overlay_fault_list idle_drops(struct arena *arena, const struct block *overlay, batch_list batches,
                              line_list arguments);

/* The selectors with a compiler, library or queue that no machine which gets the overlay has. */
overlay_fault_list dead_selectors(struct arena *arena, const struct batchcfg_site *site,
                                  const struct block *overlay);

/* A job gives each as a warning, since its overlays were named for its sake. */
void warn_of_overlay_faults(struct findings *findings, overlay_fault_list faults);

/* Warns of an overlay that has no effect, of its dead selectors, and of a directive that the
 * scheduler would misread. */
void check_overlays(struct findings *findings, const struct platform *platform);
