/* Looks up the environment and the host name. */
#include "site/surroundings.h"

#include <netdb.h>
#include <stdlib.h>
#include <unistd.h>

enum { LONGEST_HOST_NAME = 255 };

static const char *const *copy_environment(struct arena *arena, const char *const *environment)
{
    string_list copy = strings_from(arena, environment);
    FOR_EACH (const char *, entry, copy)
        *entry = text_copy(arena, *entry);
    LIST_PUSH(arena, copy, NULL);
    return copy.items;
}

struct surroundings surroundings_from(struct arena *arena, const batchcfg_site_options *options)
{
    struct surroundings surroundings = {.host_name = text_copy(arena, options->host_name)};
    if (options->environment)
        surroundings.environment = copy_environment(arena, options->environment);
    surroundings.home =
        text_copy(arena, text_or(options->home, surroundings_get(&surroundings, "HOME")));
    return surroundings;
}

const char *surroundings_get(const struct surroundings *surroundings, const char *name)
{
    if (!surroundings->environment)
        return getenv(name);
    size_t length = strlen(name);
    for (const char *const *entry = surroundings->environment; *entry; entry++)
        if (text_starts(*entry, name) && (*entry)[length] == '=')
            return *entry + length + 1;
    return NULL;
}

struct surroundings surroundings_narrowed(struct arena *arena,
                                          const struct surroundings *surroundings,
                                          const char *const *prefixes)
{
    struct surroundings narrowed = *surroundings;
    const char *const *entry =
        surroundings->environment ? surroundings->environment : (const char *const *)environ;
    string_list kept = {0};
    for (; entry && *entry; entry++)
        for (const char *const *prefix = prefixes; *prefix; prefix++)
            if (**entry == **prefix && text_starts(*entry, *prefix))
                LIST_PUSH(arena, kept, *entry);
    LIST_PUSH(arena, kept, NULL);
    narrowed.environment = kept.items;
    return narrowed;
}

static void release_addresses(void *addresses)
{
    freeaddrinfo(addresses);
}

const char *surroundings_host(struct arena *arena, const struct surroundings *surroundings,
                              bool full)
{
    const char *given = surroundings->host_name;
    if (given)
        return full ? given : text_slice(arena, given, strcspn(given, "."));
    char *name = arena_alloc(arena, LONGEST_HOST_NAME + 1);
    struct addrinfo *addresses;
    if (gethostname(name, LONGEST_HOST_NAME) != 0 || !full ||
        getaddrinfo(name, NULL, &(struct addrinfo){.ai_flags = AI_CANONNAME}, &addresses) != 0)
        return name;
    arena_defer(arena, release_addresses, addresses);
    return text_or(addresses->ai_canonname, name);
}
