#include "resolve/host.h"

#include <netdb.h>
#include <stdlib.h>
#include <unistd.h>

enum { LONGEST_HOST_NAME = 255 };

static void release_addresses(void *addresses)
{
    freeaddrinfo(addresses);
}

/* The full name may need the name service, so only a model's own patterns are worth the wait. */
static const char *host_name(struct job *job, bool full)
{
    char *name = arena_alloc(job->arena, LONGEST_HOST_NAME + 1);
    struct addrinfo *addresses;
    if (gethostname(name, LONGEST_HOST_NAME) != 0 || !full || !job->site->has_machines_file ||
        getaddrinfo(name, NULL, &(struct addrinfo){.ai_flags = AI_CANONNAME}, &addresses) != 0)
        return name;
    arena_defer(job->arena, release_addresses, addresses);
    return text_or(addresses->ai_canonname, name);
}

static bool rule_holds(struct job *job, const struct host_rule *rule, const char *host)
{
    if (rule->variable)
        return text_equal(getenv(rule->variable), rule->value);
    return pattern_matches(pattern_compile(job->arena, rule->value, PATTERN_PREFIX), host,
                           job->findings, &rule->node->place);
}

static const char *match_host(struct job *job, const char *host)
{
    FOR_EACH (const struct host_rule, rule, job->site->host_rules)
        if (rule_holds(job, rule, host)) {
            explain(job, "case", FACT, rule->node, "this host, %s, is detected as %s", host,
                    rule->machine);
            return rule->machine;
        }
    return NULL;
}

const char *detect_machine(struct job *job)
{
    const char *name = getenv("CIME_MACHINE");
    if (text_is_blank(name))
        name = map_get(&job->site->user, "MACHINE");
    if (!text_is_blank(name)) {
        explain(job, "case", FACT, NULL, "$CIME_MACHINE or ~/.cime/config names %s", name);
        return name;
    }
    name = match_host(job, host_name(job, true));
    return name ? name : match_host(job, host_name(job, false));
}
