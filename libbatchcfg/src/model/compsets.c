#include "model/compsets.h"

#include "base/files.h"
#include "model/index.h"
#include "xml/tree.h"

static void add_file(struct arena *arena, string_list *files, const char *folder)
{
    LIST_PUSH(arena, *files, path_join(arena, folder, "config_compsets.xml"));
}

static void add_subfolders(const struct storage *storage, string_list *files, const char *parent,
                           const char *prefix)
{
    struct arena *arena = storage->arena;
    string_list names = storage_subfolders(storage, parent);
    FOR_EACH (const char *, name, names)
        if (text_starts(*name, prefix))
            add_file(arena, files, text_format(arena, "%s/%s/cime_config", parent, *name));
}

/* For a checkout that lacks its index, as E3SM 2.0 does until its submodules are fetched. */
static string_list usual_files(struct arena *arena, const struct checkout *checkout)
{
    struct storage storage = checkout_storage(arena, checkout);
    const char *root = checkout_root(checkout);
    string_list files = {0};
    add_file(arena, &files, path_join(arena, root, "cime_config"));
    add_file(arena, &files, path_join(arena, root, "cime_config/allactive"));
    add_subfolders(&storage, &files, path_join(arena, root, "components"), "");
    add_subfolders(&storage, &files, root, "driver");
    add_file(arena, &files, path_join(arena, root, "cime/src/drivers/mct/cime_config"));
    return files;
}

static string_list compset_files(const struct model_reader *reader)
{
    if (!index_exists(reader))
        return usual_files(reader->arena, reader->checkout);
    string_list files = index_components(reader, "COMPSETS_SPEC_FILE");
    FOR_EACH (const char *, file, files)
        *file = index_path(reader, "COMPSETS_SPEC_FILE", *file);
    return files;
}

static const char *child_text(struct arena *arena, const struct xml_node *node, const char *name)
{
    return text_trim(arena, text_or(xml_text(xml_child(node, name)), ""));
}

static void add_compsets(const struct model_reader *reader, const char *path,
                         compset_list *compsets)
{
    struct arena *arena = reader->arena;
    const struct xml_node *root = checkout_file(reader, path);
    FOR_EACH_CHILD (node, root) {
        struct compset compset = {child_text(arena, node, "alias"),
                                  child_text(arena, node, "lname"), &node->place};
        if (*compset.alias && *compset.name)
            LIST_PUSH(arena, *compsets, compset);
    }
}

static bool same_but_for_case(struct arena *arena, const char *text, const char *upper)
{
    return strlen(text) == strlen(upper) && text_equal(text_upper(arena, text), upper);
}

struct compset compset_find(const struct model_reader *reader, const char *name)
{
    name = text_upper(reader->arena, name);
    string_list files = compset_files(reader);
    compset_list compsets = {0};
    FOR_EACH (const char *, file, files) {
        compsets.count = 0;
        add_compsets(reader, *file, &compsets);
        FOR_EACH (const struct compset, compset, compsets)
            if (same_but_for_case(reader->arena, compset->alias, name) ||
                same_but_for_case(reader->arena, compset->name, name))
                return *compset;
    }
    return (struct compset){0};
}

compset_list compsets_all(const struct model_reader *reader)
{
    string_list files = compset_files(reader);
    compset_list compsets = {0};
    FOR_EACH (const char *, file, files)
        add_compsets(reader, *file, &compsets);
    return compsets;
}

struct preset compset_override(struct model_reader *reader, const char *primary, const char *name,
                               struct configuration configuration)
{
    const struct xml_node *root =
        checkout_file(reader, index_path(reader, "COMPSETS_SPEC_FILE", primary));
    const struct xml_node *entry =
        xml_find(xml_child(root, "entries"), (struct xml_goal){"entry", name});
    return compset_preset(reader, entry, configuration);
}
