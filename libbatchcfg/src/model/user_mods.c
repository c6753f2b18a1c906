#include "model/user_mods.h"

#include "base/files.h"
#include "base/limits.h"
#include "model/compsets.h"
#include "model/index.h"

struct mods_search {
    struct model_reader *reader;
    struct configuration configuration;
    const char *primary;
    struct user_mods mods;
    size_t visits;
};

static void move_to_end(struct arena *arena, string_list *folders, const char *folder)
{
    size_t kept = 0;
    FOR_EACH (const char *, old, *folders)
        if (!text_equal(*old, folder))
            folders->items[kept++] = *old;
    folders->count = kept;
    LIST_PUSH(arena, *folders, folder);
}

/* A folder, and then those that its file include_user_mods names. That file could be a link to
 * anything, so its lines are never quoted. */
static void list_folders(struct mods_search *search, const char *folder, const struct place *at,
                         const struct source *includer, string_list *folders)
{
    const struct model_reader *reader = search->reader;
    struct arena *arena = reader->arena;
    if (++search->visits > MAX_INCLUDES)
        refuse(reader->findings, at, RULE_LIMIT,
               "check whether their include_user_mods files name each other in a circle",
               "the user mods are past the limit of %d folders", MAX_INCLUDES);
    struct storage storage = checkout_storage(arena, reader->checkout);
    folder = storage_absolute(&storage, folder);
    if (!storage_has_folder(&storage, folder)) {
        const char *shown = includer ? text_format(arena, "that %s names", includer->path)
                                     : checkout_show(reader, folder);
        LIST_PUSH(arena, search->mods.absent, (struct absent_mod){shown, at});
        return;
    }
    move_to_end(arena, folders, folder);
    const struct source *file =
        checkout_text(reader, path_join(arena, folder, "include_user_mods"));
    string_list lines = strings_split(arena, file ? file->text : "", "\n", false);
    FOR_EACH (const char *, line, lines)
        if (**line != '#')
            list_folders(search, path_join(arena, folder, *line), at, file, folders);
}

/* What a folder includes runs before its own script. */
static void read_folder(struct mods_search *search, const char *folder, const struct place *at)
{
    static const char *const scripts[] = {"shell_commands", "xmlchange_cmnds"};
    struct arena *arena = search->reader->arena;
    string_list folders = {0};
    list_folders(search, folder, at, NULL, &folders);
    for (size_t i = folders.count; i-- > 0;)
        for (size_t k = 0; k < COUNT_OF(scripts); k++) {
            const struct source *script =
                checkout_text(search->reader, path_join(arena, folders.items[i], scripts[k]));
            if (script)
                xmlchange_read(arena, script, &search->mods.changes);
        }
}

static void read_preset(struct mods_search *search, const char *id,
                        const struct xml_node *own_entry, const char *model)
{
    struct model_reader *reader = search->reader;
    struct preset preset = compset_override(reader, search->primary, id, search->configuration);
    if (!preset.text)
        preset = component_preset(reader, own_entry, search->configuration);
    if (!preset.text)
        return;
    const char *base = text_or(index_path(reader, "USER_MODS_DIR", search->primary),
                               checkout_root(reader->checkout));
    read_folder(search, path_join(reader->arena, base, index_fill(reader, preset.text, model)),
                preset.at);
}

static void read_components(struct mods_search *search, const struct composition *composition,
                            bool primary)
{
    struct model_reader *reader = search->reader;
    FOR_EACH (const struct component, component, composition->components) {
        const char *name = component->active ? component_name(reader, component) : NULL;
        if (!name || text_equal(name, search->primary) != primary)
            continue;
        const char *id = text_concat(reader->arena, text_upper(reader->arena, name), "_USER_MODS");
        read_preset(search, id, component_entry(reader, component, id), component->model);
    }
}

struct user_mods user_mods_read(struct model_reader *reader, const struct composition *composition,
                                const char *primary, const char *grid)
{
    struct mods_search search = {
        .reader = reader, .configuration = {composition->name, grid}, .primary = primary};
    const char *coupler_file = index_path(reader, "CONFIG_CPL_FILE_MODEL_SPECIFIC", NULL);
    read_preset(&search, "CPL_USER_MODS",
                checkout_element(reader, coupler_file, "entry", "CPL_USER_MODS"), NULL);
    read_components(&search, composition, false);
    read_components(&search, composition, true);
    return search.mods;
}
