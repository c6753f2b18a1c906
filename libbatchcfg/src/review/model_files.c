#include "review/model_files.h"

#include "review/layouts.h"
#include "site/markup.h"

struct file_kind {
    const char *names;   /* between spaces */
    const char *decides; /* in words */
    const char *part;    /* the one element of an XML file that counts, or NULL for all */
};

/* From the checkout's top. */
static const struct file_kind fixed_files[] = {
    {"cime_config/config_files.xml .config_files.xml cime/CIME/data/config/cesm/config_files.xml "
     "cime/config/cesm/config_files.xml cime/config/e3sm/config_files.xml",
     "where the model's other files are", NULL},
    {"Externals.cfg", "which versions of CIME and the components are used", NULL},
    {"cime_config/customize/config.py", "the model's settings for CIME", NULL},
    {"cime_config/tests.py", "the suites of tests, and their walltimes", NULL},
};

/* From the folder of CIME's Python package. */
static const struct file_kind cime_modules = {
    "XML/batch.py XML/compsets.py XML/env_batch.py XML/env_mach_pes.py XML/env_mach_specific.py "
    "XML/env_workflow.py XML/generic_xml.py XML/grids.py XML/machines.py XML/pes.py "
    "XML/workflow.py aprun.py case/case.py case/case_setup.py case/case_submit.py config.py "
    "get_tests.py test_scheduler.py user_mod_support.py utils.py SystemTests/mcc.py "
    "SystemTests/mvk.py "
    "SystemTests/nck.py SystemTests/ncr.py SystemTests/pea.py SystemTests/pet.py "
    "SystemTests/pgn.py SystemTests/tsc.py",
    "CIME's own rules for jobs", NULL};

#define COMPONENT_FILES                                                                            \
    "CONFIG_CPL_FILE CONFIG_CPL_FILE_MODEL_SPECIFIC CONFIG_ATM_FILE CONFIG_LND_FILE "              \
    "CONFIG_ICE_FILE CONFIG_OCN_FILE CONFIG_ROF_FILE CONFIG_GLC_FILE CONFIG_WAV_FILE "             \
    "CONFIG_IAC_FILE CONFIG_ESP_FILE"

/* Entries of the index. */
static const struct file_kind indexed_files[] = {
    {"COMPSETS_SPEC_FILE", "what each compset is made of", NULL},
    {"GRIDS_SPEC_FILE", "what each grid is made of", "grids"},
    {COMPONENT_FILES, "the values that a new case starts with", NULL},
    {"TESTS_SPEC_FILE", "the suites of tests, and their walltimes", NULL},
    {"CONFIG_TESTS_FILE", "the values that each type of test sets", NULL},
};

/* In each folder below those of these entries, or below a component's usual one. */
#define MODS_FOLDERS "USER_MODS_DIR TESTS_MODS_DIR"
static const struct file_kind mods = {"shell_commands include_user_mods",
                                      "a script that adjusts a new case", NULL};

enum { DEEPEST_MOD = 8 };

/* NULL is the default one. A checkout may have others, with files of their own. */
static const char *const drivers[] = {NULL, "mct", "moab", "nuopc"};

struct model_comparison {
    struct changes *changes;
    struct arena *arena;
    struct arena *scratch; /* for one file */
    const struct batchcfg_site *const *sites;
    const string_list *machines;
    const char *driver;
    struct model_reader reader; /* of the new version */
    struct map done;            /* the files and folders, from the top */
};

/* ---- Whether a file has changed ---- */

struct file_version {
    struct storage storage;
    const char *path;
    const char *text; /* NULL if there is no such file */
};

static struct file_version version_of(const struct model_comparison *comparison, int version,
                                      const char *inside)
{
    struct arena *arena = comparison->scratch;
    const struct checkout *checkout = comparison->sites[version]->checkout;
    struct file_version file = {checkout_storage(arena, checkout),
                                path_join(arena, checkout_root(checkout), inside), NULL};
    if (storage_has_file(&file.storage, file.path))
        file.text = storage_text(&file.storage, &(struct findings){.arena = arena}, file.path);
    return file;
}

/* Without comments and spacing, and with what it includes. NULL if it cannot be parsed. */
static const char *xml_content(const struct file_version *file, const char *part)
{
    struct arena *arena = file->storage.arena;
    const struct document *document =
        document_if_sound(&file->storage, &(batchcfg_file){.path = file->path}, NULL);
    if (!document)
        return NULL;
    struct buffer content = {.arena = arena};
    place_list elements = places_under(arena, document->at);
    FOR_EACH (const struct place *, element, elements)
        if ((!part || enclosing_named(*element, part)) &&
            !words_hold("help comment", typed_name(*element)))
            buffer_format(&content, "%s in %s\n", typed_element(arena, *element),
                          *element == document->at ? "" : typed_name(enclosing_place(*element)));
    return buffer_text(&content);
}

static bool has_changed(const struct model_comparison *comparison, const char *inside,
                        const char *part)
{
    arena_reset(comparison->scratch);
    struct file_version before = version_of(comparison, BEFORE, inside);
    struct file_version after = version_of(comparison, AFTER, inside);
    bool is_same = text_equal(before.text, after.text);
    if (!before.text || !after.text || !text_ends(inside, ".xml") ||
        (is_same && !strstr(after.text, "XInclude")))
        return !is_same;
    const char *old = xml_content(&before, part);
    const char *current = xml_content(&after, part);
    return old || current ? !text_equal(old, current) : !is_same;
}

static void name_file(const struct model_comparison *comparison, const char *inside,
                      const char *decides)
{
    struct changes *changes = comparison->changes;
    add_value(changes->arena, &changes->uncompared, inside, decides);
}

static string_list names_of(const struct model_comparison *comparison, const char *names)
{
    return strings_split(comparison->arena, names, " ", false);
}

static void check_file(struct model_comparison *comparison, const char *inside,
                       const struct file_kind *kind)
{
    if (map_add(comparison->arena, &comparison->done, inside) &&
        has_changed(comparison, inside, kind->part))
        name_file(comparison, inside, kind->decides);
}

static void check_files_in(struct model_comparison *comparison, const char *folder,
                           const struct file_kind *kind)
{
    string_list names = names_of(comparison, kind->names);
    FOR_EACH (const char *, name, names)
        check_file(comparison, path_join(comparison->arena, folder, *name), kind);
}

/* ---- The files that the index names ---- */

/* From the checkout's top. NULL if it has none, or lies outside. */
static const char *indexed_path(const struct model_comparison *comparison, const char *id,
                                const char *component)
{
    const char *root = path_join(comparison->arena, checkout_root(comparison->reader.checkout), "");
    const char *path = index_path(&comparison->reader, id, component);
    struct storage storage = checkout_storage(comparison->arena, comparison->reader.checkout);
    if (path && strstr(path, "/../"))
        path = storage_absolute(&storage, path);
    return path && text_starts(path, root) ? path + strlen(root) : NULL;
}

/* With NULL, for the entry's default. CONFIG_ATM_FILE may leave them to COMP_ROOT_DIR_ATM. */
static string_list components_of(const struct model_comparison *comparison, const char *id)
{
    string_list components = index_components(&comparison->reader, id);
    if (components.count == 0 && text_starts(id, "CONFIG_"))
        components = index_components(
            &comparison->reader,
            text_format(comparison->arena, "COMP_ROOT_DIR_%.3s", id + strlen("CONFIG_")));
    LIST_PUSH(comparison->arena, components, NULL);
    return components;
}

static string_list indexed_paths(const struct model_comparison *comparison, const char *ids)
{
    string_list paths = {0};
    string_list each = names_of(comparison, ids);
    FOR_EACH (const char *, id, each) {
        string_list components = components_of(comparison, *id);
        FOR_EACH (const char *, component, components) {
            const char *path = indexed_path(comparison, *id, *component);
            if (path)
                strings_add_new(comparison->arena, &paths, path);
        }
    }
    return paths;
}

static void check_mods(struct model_comparison *comparison, const char *folder, int depth)
{
    if (depth > DEEPEST_MOD || !map_add(comparison->arena, &comparison->done, folder))
        return;
    check_files_in(comparison, folder, &mods);
    for (int version = 0; version < VERSIONS; version++) {
        const struct checkout *checkout = comparison->sites[version]->checkout;
        struct storage storage = checkout_storage(comparison->arena, checkout);
        string_list names = storage_subfolders(
            &storage, path_join(comparison->arena, checkout_root(checkout), folder));
        FOR_EACH (const char *, name, names)
            check_mods(comparison, path_join(comparison->arena, folder, *name), depth + 1);
    }
}

static void check_layouts(struct model_comparison *comparison)
{
    string_list components = index_components(&comparison->reader, "PES_SPEC_FILE");
    FOR_EACH (const char *, component, components) {
        const char *path = indexed_path(comparison, "PES_SPEC_FILE", *component);
        if (!path || !map_add(comparison->arena, &comparison->done, path) ||
            !has_changed(comparison, path, NULL))
            continue;
        const char *fault =
            compare_layouts(comparison->changes, comparison->scratch, comparison->sites,
                            comparison->driver, *component, comparison->machines);
        if (fault)
            name_file(comparison, path, text_concat(comparison->arena, "layouts, but ", fault));
    }
}

static void follow_index(struct model_comparison *comparison)
{
    check_layouts(comparison);
    for (const struct file_kind *kind = indexed_files;
         kind < indexed_files + COUNT_OF(indexed_files); kind++) {
        string_list paths = indexed_paths(comparison, kind->names);
        FOR_EACH (const char *, path, paths)
            check_file(comparison, *path, kind);
    }
    string_list folders = indexed_paths(comparison, MODS_FOLDERS);
    string_list components = indexed_paths(comparison, COMPONENT_FILES);
    FOR_EACH (const char *, file, components)
        LIST_PUSH(
            comparison->arena, folders,
            path_join(comparison->arena, path_folder(comparison->arena, *file), "usermods_dirs"));
    FOR_EACH (const char *, folder, folders)
        check_mods(comparison, *folder, 0);
}

/* What only the old index names is not missed, since the index itself has then changed. */
static void follow_indexes(void *context)
{
    struct model_comparison *comparison = context;
    for (size_t i = 0; i < COUNT_OF(drivers); i++) {
        comparison->driver = drivers[i];
        comparison->reader = site_model_reader(comparison->arena, comparison->reader.findings,
                                               comparison->sites[AFTER], drivers[i]);
        follow_index(comparison);
    }
}

void compare_model_files(struct changes *changes, struct arena *scratch,
                         const struct batchcfg_site *const sites[VERSIONS],
                         const string_list *machines)
{
    struct findings faults = {.arena = scratch, .errors_only = true};
    struct model_comparison comparison = {changes, scratch,  arena_child(scratch),
                                          sites,   machines, .reader.findings = &faults};
    if (!guard_try(follow_indexes, &comparison))
        name_file(&comparison, "config_files.xml",
                  faults.list.count ? LIST_LAST(faults.list)->message
                                    : "a file that it names cannot be read");
    for (size_t i = 0; i < COUNT_OF(fixed_files); i++)
        check_files_in(&comparison, ".", &fixed_files[i]);
    for (size_t i = 0; i < COUNT_OF(cime_packages); i++)
        check_files_in(&comparison, cime_packages[i], &cime_modules);
}
