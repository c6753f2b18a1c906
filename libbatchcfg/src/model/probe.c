#include "model/probe.h"

#include <string.h>

/* ---- Probing the source ---- */

enum module {
    ENV_BATCH_PY,
    BATCH_PY,
    CASE_PY,
    ENV_PES_PY,
    ENV_SPECIFIC_PY,
    GRIDS_PY,
    MACHINES_PY,
    PES_PY,
    SETUP_PY,
    UTILS_PY,
    MODULE_COUNT,
};

static const char *const module_paths[MODULE_COUNT] = {
    [ENV_BATCH_PY] = "XML/env_batch.py",
    [BATCH_PY] = "XML/batch.py",
    [CASE_PY] = "case/case.py",
    [ENV_PES_PY] = "XML/env_mach_pes.py",
    [GRIDS_PY] = "XML/grids.py",
    [MACHINES_PY] = "XML/machines.py",
    [PES_PY] = "XML/pes.py",
    [SETUP_PY] = "case/case_setup.py",
    [UTILS_PY] = "utils.py",
    [ENV_SPECIFIC_PY] = "XML/env_mach_specific.py",
};

enum { MOST_FORMS = 4 };

static const struct probe {
    enum module module;
    struct form {
        const char *text;
        bool has_trait;
    } forms[MOST_FORMS];
} probes[TRAIT_COUNT] = {
#define HAS(text)                                                                                  \
    {                                                                                              \
        text, true                                                                                 \
    }
#define LACKS(text)                                                                                \
    {                                                                                              \
        text, false                                                                                \
    }
#define PROBE(name, module, ...) [name] = {module, {__VA_ARGS__}},
#include "model/traits.def"
};

struct probing {
    const struct storage *storage;
    const char *package; /* the folder of CIME's Python package */
    const struct source *modules[MODULE_COUNT];
};

static const char *find_package(const struct storage *storage, const char *root)
{
    static const char *const folders[] = {"CIME", "scripts/lib/CIME", "utils/python/CIME"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        const char *package = path_join(storage->arena, root, folders[i]);
        if (folder_has_file(storage, package, module_paths[ENV_BATCH_PY]))
            return package;
    }
    return NULL;
}

struct quiet_reading {
    const struct storage *storage;
    const char *path;
    const struct source *source;
};

static void read_file(void *context)
{
    struct quiet_reading *reading = context;
    struct findings unwanted = {.arena = reading->storage->arena};
    reading->source =
        storage_read(reading->storage, &unwanted, &(batchcfg_file){.path = reading->path});
}

/* NULL if it cannot be read, as when a case names another user's checkout. */
static const struct source *read_quietly(const struct storage *storage, const char *folder,
                                         const char *name)
{
    struct quiet_reading reading = {storage, path_join(storage->arena, folder, name), NULL};
    if (storage_has_file(storage, reading.path))
        guard_try(read_file, &reading);
    return reading.source;
}

/* Says whether the module has a form that the probe knows. */
static bool run_probe(const struct probe *probe, const struct source *module, bool *has_trait,
                      struct place *shown)
{
    for (size_t i = 0; module && i < MOST_FORMS && probe->forms[i].text; i++) {
        const char *text = probe->forms[i].text;
        const char *found = memmem(module->text, module->size, text, strlen(text));
        if (!found)
            continue;
        *has_trait = probe->forms[i].has_trait;
        /* Only an explanation needs the line. */
        *shown = (struct place){.source = module, .offset = (uint32_t)(found - module->text)};
        return true;
    }
    return false;
}

/* A trait that the source does not show is taken from the preset that is nearest in the others. */
static void fill_gaps(const struct probing *probing, struct release *release, const char *model)
{
    struct arena *arena = probing->storage->arena;
    struct release nearest = release_at(release->tag, model);
    string_list strange = {0};
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++)
        if (!release->shown_by[trait].source) {
            release->has[trait] = nearest.has[trait];
            strings_add_new(arena, &strange, module_paths[probes[trait].module]);
        }
    if (strange.count == 0)
        return;
    release_find_name(release, model);
    release->untested = text_format(arena, "the CIME in %s differs from every known version, in %s",
                                    probing->package, strings_join(arena, &strange, ", "));
}

bool probe_cime(const struct storage *storage, const char *root, const char *model,
                struct release *release)
{
    struct probing probing = {storage, find_package(storage, root), {0}};
    for (enum module module = 0; probing.package && module < MODULE_COUNT; module++)
        probing.modules[module] = read_quietly(storage, probing.package, module_paths[module]);
    if (!probing.modules[ENV_BATCH_PY])
        return false;
    struct place *shown_by = NEW_ARRAY(storage->arena, struct place, TRAIT_COUNT);
    *release = (struct release){
        .shown_by = shown_by,
        .evidence = text_format(storage->arena, "the source in %s shows its traits", root)};
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++)
        run_probe(&probes[trait], probing.modules[probes[trait].module], &release->has[trait],
                  &shown_by[trait]);
    release_find_name(release, model);
    fill_gaps(&probing, release, model);
    if (release->has[IS_TOO_OLD])
        release->untested =
            text_format(storage->arena, "the CIME in %s is older than CESM 2.1.0", root);
    return true;
}

/* ---- What the checkout says ---- */

/* The lines of an INI file between `heading` and the next one. */
static string_list section_of(struct arena *arena, const struct source *file, const char *heading)
{
    const char *start = file ? strstr(file->text, heading) : NULL;
    while (start && start > file->text && start[-1] != '\n') /* it is in a comment */
        start = strstr(start + 1, heading);
    if (!start)
        return (string_list){0};
    const char *end = strstr(start, "\n[");
    return strings_split(arena, end ? text_slice(arena, start, (size_t)(end - start)) : start,
                         "\r\n", false);
}

struct pin read_pin(const struct storage *storage, const char *checkout)
{
    struct arena *arena = storage->arena;
    string_list lines =
        section_of(arena, read_quietly(storage, checkout, "Externals.cfg"), "[cime]");
    if (lines.count == 0)
        lines = section_of(arena, read_quietly(storage, checkout, ".gitmodules"),
                           "[submodule \"cime\"]");
    struct pin pin = {0};
    FOR_EACH (const char *, line, lines) {
        string_list words = strings_split(arena, *line, WHITESPACE "=", false);
        if (words.count < 2)
            continue;
        if (words_hold("tag fxtag", words.items[0]))
            pin.tag = words.items[1];
        if (words_hold("repo_url url", words.items[0]) && !strcasestr(words.items[1], "ESMCI/cime"))
            pin.fork = words.items[1];
    }
    return pin;
}
