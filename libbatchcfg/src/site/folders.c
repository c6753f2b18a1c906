#include "site/folders.h"

#include <errno.h>

static const struct checkout_kind kinds[] = {
    {"cime_config/machines", "e3sm", "moab", false},
    {"ccs_config/machines", "cesm", "nuopc", true},
    {"cime/config/cesm/machines", "cesm", "mct", false},
    {"cime/config/e3sm/machines", "e3sm", "mct", true},
    {"cime/config/acme/machines", "acme", "mct", true},
};

/* Before version 2, E3SM's copy of CIME held CESM's machines beside its own. */
static bool is_ruled_out(const struct storage *storage, const char *folder,
                         const struct checkout_kind *kind)
{
    return text_starts(kind->machines, "cime/config/cesm") &&
           storage_has_folder(storage, path_join(storage->arena, folder, "components/mpas-ocean"));
}

static const struct checkout_kind *find_kind(const struct storage *storage, const char *folder)
{
    for (const struct checkout_kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++)
        if (folder_has_file(storage, path_join(storage->arena, folder, kind->machines),
                            BATCH_FILE) &&
            !is_ruled_out(storage, folder, kind))
            return kind;
    return NULL;
}

const struct checkout_kind *kind_of_checkout(const struct storage *storage,
                                             struct findings *findings, const char *srcroot)
{
    const struct checkout_kind *kind = find_kind(storage, srcroot);
    if (kind)
        return kind;
    add_error(findings, NULL, RULE_IO, "for a folder of machine files, use `machines_dir`",
              "%s is not an E3SM or CESM checkout: there is no " BATCH_FILE " in %s, %s or %s",
              srcroot, kinds[0].machines, kinds[1].machines, kinds[2].machines);
    guard_raise(BATCHCFG_IO);
}

const char *checkout_machines(const struct storage *storage, const char *folder)
{
    const struct checkout_kind *kind = find_kind(storage, folder);
    return kind ? path_join(storage->arena, folder, kind->machines) : NULL;
}

const char *source_folder(const struct storage *storage, struct findings *findings,
                          const char *srcroot, const char *machines_dir)
{
    return srcroot ? path_join(storage->arena, srcroot,
                               kind_of_checkout(storage, findings, srcroot)->machines)
                   : machines_dir;
}

void require_machines_folder(const struct storage *storage, struct findings *findings,
                             const char *folder)
{
    if (!storage_has_folder(storage, folder))
        refuse_io(findings, "read the machines folder", folder,
                  storage_has_file(storage, folder) ? ENOTDIR : ENOENT);
}

void note_source_nearby(struct findings *findings)
{
    struct arena *arena = findings->arena;
    struct storage disk = {.arena = arena};
    for (const char *folder = path_absolute(arena, "."); *folder == '/' && folder[1];
         folder = path_folder(arena, folder)) {
        bool is_case = folder_has_file(&disk, folder, "env_case.xml");
        if (!is_case && !find_kind(&disk, folder))
            continue;
        add_note(
            findings, NULL, RULE_UNUSED_SOURCE,
            text_format(arena, "to use it, add `%s=%s`", is_case ? "caseroot" : "srcroot", folder),
            "this answer comes from the built-in catalogue, and not from the %s around you",
            is_case ? "case directory" : "checkout");
        return;
    }
}
