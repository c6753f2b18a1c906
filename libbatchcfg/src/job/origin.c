#include "job/origin.h"

#include "job/resolver.h"
#include "site/locator.h"

const char *origin_folder(struct variables *of_case)
{
    struct storage storage = site_storage(of_case->arena, of_case->site);
    const char *srcroot = variable_get(of_case, VAR(SRCROOT));
    return !text_is_blank(srcroot) && checkout_machines(&storage, srcroot)
               ? storage_absolute(&storage, srcroot)
               : NULL;
}

const struct batchcfg_site *origin_site(struct variables *of_case)
{
    const struct batchcfg_site *site = of_case->site;
    struct site_request request = {.options = {.srcroot = origin_folder(of_case),
                                               .no_user_config = site->options.no_user_config,
                                               .environment = site->surroundings.environment,
                                               .home = site->surroundings.home,
                                               .host_name = site->surroundings.host_name,
                                               .release = site->options.release,
                                               .reader = site->options.reader,
                                               .context = site->options.context},
                                   .only_folder = of_case->machine->name};
    if (!request.options.srcroot)
        refuse(of_case->findings, NULL, RULE_NO_LAYOUTS,
               "name a checkout with `srcroot`, and give `COMPSET` and `RES`",
               "grids and layouts are in the checkout that the case was made from, and there is "
               "none at '%s'",
               text_or(variable_get(of_case, VAR(SRCROOT)), ""));
    struct batchcfg_site *origin = NEW(of_case->arena, struct batchcfg_site);
    site_load(of_case->arena, of_case->findings, &request, origin);
    return origin;
}

struct request *origin_request(struct variables *stored, const struct request *request)
{
    /* A variable of the new case, and the stored one that gives it. The first that is set wins. */
    static const char *const carried[][2] = {
        {"MACH", "MACH"},
        {"COMPILER", "COMPILER"},
        {"MPILIB", "MPILIB"},
        {"COMPSET", "COMPSET"},
        {"COMP_INTERFACE", "COMP_INTERFACE"},
        {"RES", "GRID"},
        {"NINST", "NINST_ATM"},
        {"NINST", "NINST"},
        {"MULTI_DRIVER", "MULTI_DRIVER"},
        {"USER_REQUESTED_QUEUE", "USER_REQUESTED_QUEUE"},
        {"USER_REQUESTED_WALLTIME", "USER_REQUESTED_WALLTIME"},
    };
    struct map changes = {0};
    for (size_t i = 0; i < COUNT_OF(carried); i++) {
        const char *name = carried[i][0];
        const char *value = variable_get(stored, variable_named(stored->arena, carried[i][1]));
        if (!text_is_blank(value) && !table_find(request->values, name) && !map_get(&changes, name))
            map_put(stored->arena, &changes, name, value);
    }
    return request_with(stored->arena, request, &changes);
}
