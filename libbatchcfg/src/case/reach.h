/* Whether any case can meet a selector. Lint asks this about every selector, and a job about those
 * of its overlays. */
#pragma once

#include "case/traps.h"
#include "site/site.h"

/* The name of the variable that a selector tests. */
const char *selector_variable(const struct selector *selector);

/* Whether a machine may list the values of a variable: COMPILER, MPILIB or JOB_QUEUE. */
bool variable_is_listed(const char *variable);

/* The only values that a variable can have on these platforms. None if it can have any. */
string_list listed_values(struct arena *arena, const struct platform *platforms, size_t count,
                          const char *variable);

enum match { NO_MATCH, MATCH, TOO_COSTLY_TO_MATCH };

/* As selector_accepts, but it never refuses. A faulty pattern matches nothing. */
enum match selector_try(struct arena *arena, const struct selector *selector, const char *value,
                        bool logical);

/* The trap of the first value that a selector treats otherwise than it would with an anchor. */
struct trap trap_anchoring_among(struct arena *arena, const struct selector *selector,
                                 const string_list *values);

/* The values that cases can give a variable. */
struct domain {
    const struct batchcfg_site *site;
    struct map *real_names; /* a cache, which starts empty and may serve many domains of a site */
    const char *machine;    /* whose they are; NULL if they are several machines' */
    const char *variable;
    string_list values;
    bool logical;
    bool open; /* a case may have other values too */
};

/* Those of `listed_values`. */
struct domain domain_of(struct arena *arena, const struct platform *platform, const char *variable,
                        struct map *real_names);

struct reach {
    size_t accepted; /* of the domain's values */
    /* Why no case meets the selector or, if some may, a name in it that is mistyped. */
    struct trap fault;
    bool is_typo; /* and not, say, a compiler that the machine has stopped listing */
};

struct reach selector_reach(struct arena *arena, const struct selector *selector,
                            const struct domain *domain);

/* The same for an attribute whose text is known to match no value of a domain that is not open. */
struct reach unlisted_reach(struct arena *arena, const char *attribute, const char *text,
                            const struct domain *domain);
