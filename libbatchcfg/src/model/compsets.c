/* Finds a checkout's compsets, and splits a long name into its components. */
#include "model/compsets.h"

#include "base/files.h"
#include "model/checkout.h"
#include "model/entries.h"
#include "xml/tree.h"

/* ---- Finding a compset ---- */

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

/* ---- The components of a long name ---- */

/* The part before any %, in lower case and without its version: CAM60%WCTS is cam. */
static const char *family_of(struct arena *arena, const char *word)
{
    size_t length = strcspn(word, "%");
    while (length > 0 && is_digit(word[length - 1]))
        length--;
    return text_lower(arena, text_slice(arena, word, length));
}

/* From each family to the place of its class. */
static struct map list_families(const struct model_reader *reader, struct composition *composition)
{
    struct arena *arena = reader->arena;
    struct map families = {0};
    FOR_EACH (struct component, component, composition->components) {
        string_list models =
            index_components(reader, text_concat(arena, "COMP_ROOT_DIR_", component->class_name));
        FOR_EACH (const char *, model, models)
            map_put(arena, &families, family_of(arena, *model), component);
    }
    return families;
}

/* The index knows a few models by their versions, such as ww3 and cice5. */
static const char *model_of(const struct model_reader *reader, const struct component *component)
{
    struct arena *arena = reader->arena;
    const char *word = component->word;
    const char *versioned = text_lower(arena, text_slice(arena, word, strcspn(word, "%")));
    string_list models =
        index_components(reader, text_concat(arena, "COMP_ROOT_DIR_", component->class_name));
    return strings_contain(&models, versioned) ? versioned : family_of(arena, word);
}

static void settle(const struct model_reader *reader, struct component *component)
{
    struct arena *arena = reader->arena;
    component->word = text_or(component->word, text_concat(arena, "S", component->class_name));
    component->model = model_of(reader, component);
    component->active = !is_one_of(*component->model, "dsx") ||
                        !text_equal(text_upper(arena, component->model + 1), component->class_name);
}

/* The words in any order may carry labels, as in atm:DATM_scn:2000. The period comes first. */
static string_list split_words(struct arena *arena, const char *long_name)
{
    string_list words = strings_split(arena, long_name, "_", true);
    FOR_EACH (const char *, word, words) {
        bool is_period = text_starts(*word, "scn:");
        const char *bare = strchr(*word, ':') ? strchr(*word, ':') + 1 : *word;
        *word = is_period ? words.items[0] : bare;
        if (is_period)
            words.items[0] = bare;
    }
    return words;
}

static bool is_suffix(const char *family)
{
    return text_equal(family, "bgc") || text_equal(family, "test");
}

/* Gives each word to its class, and returns those that belong at the end of the name. */
static string_list assign_words(const struct model_reader *reader, struct composition *composition,
                                const string_list *words)
{
    struct map families = list_families(reader, composition);
    string_list suffixes = {0};
    for (size_t i = 1; i < words->count; i++) {
        const char *family = family_of(reader->arena, words->items[i]);
        struct component *component = map_get(&families, family);
        if (is_suffix(family))
            LIST_PUSH(reader->arena, suffixes, words->items[i]);
        else if (component)
            component->word = words->items[i];
        else
            composition->unknown = text_or(composition->unknown, words->items[i]);
    }
    return suffixes;
}

static const char *full_name(struct arena *arena, const struct composition *composition,
                             const char *period, const string_list *suffixes)
{
    struct buffer name = {.arena = arena};
    buffer_add(&name, period);
    FOR_EACH (const struct component, component, composition->components)
        buffer_format(&name, "_%s", component->word);
    FOR_EACH (const char *, suffix, *suffixes)
        buffer_format(&name, "_%s", *suffix);
    return buffer_text(&name);
}

struct composition composition_of(struct model_reader *reader, const char *long_name)
{
    struct arena *arena = reader->arena;
    struct composition composition = {.name = long_name, .classes = driver_classes(reader)};
    string_list words = split_words(arena, long_name);
    if (composition.classes.count == 0 || words.count == 0)
        return composition;
    for (size_t i = 1; i < composition.classes.count; i++)
        LIST_PUSH(arena, composition.components,
                  (struct component){.class_name = composition.classes.items[i]});
    string_list suffixes = assign_words(reader, &composition, &words);
    if (composition.unknown)
        composition.components.count = 0;
    FOR_EACH (struct component, component, composition.components)
        settle(reader, component);
    if (!composition.unknown && !release_has(reader->release, COMPSET_KEEPS_ITS_NAME))
        composition.name = full_name(arena, &composition, words.items[0], &suffixes);
    return composition;
}

const struct xml_node *component_entry(const struct model_reader *reader,
                                       const struct component *component, const char *id)
{
    const char *file = text_format(reader->arena, "CONFIG_%s_FILE", component->class_name);
    return checkout_element(reader, index_path(reader, file, component->model), "entry", id);
}

const char *component_name(struct model_reader *reader, const struct component *component)
{
    const struct xml_node *entry = component_entry(
        reader, component, text_concat(reader->arena, "COMP_", component->class_name));
    return text_or(component_preset(reader, entry, (struct configuration){"", ""}).text,
                   component->model);
}

static const struct component *active(const struct composition *composition, const char *class_name)
{
    FOR_EACH (const struct component, component, composition->components)
        if (component->active && text_equal(component->class_name, class_name))
            return component;
    return NULL;
}

static bool is_coupled(const struct model_reader *reader, const struct composition *composition)
{
    bool atmosphere = active(composition, "ATM");
    bool land = active(composition, "LND");
    if (active(composition, "OCN") && active(composition, "ICE"))
        return land || (atmosphere && !release_has(reader->release, COUPLED_CASE_NEEDS_LAND));
    return atmosphere && land && strstr(composition->name, "DOCN%SOM");
}

const char *primary_component(struct model_reader *reader, const struct composition *composition)
{
    static const char *const ranks[] = {"ATM", "LND", "OCN", "ICE", "GLC", "ROF", "WAV"};
    enum { RANKS_OF_CESM_2 = 5 };
    if (is_coupled(reader, composition))
        return "allactive";
    size_t count =
        release_has(reader->release, FEW_PRIMARY_COMPONENTS) ? RANKS_OF_CESM_2 : COUNT_OF(ranks);
    for (size_t i = 0; i < count; i++)
        if (active(composition, ranks[i]))
            return component_name(reader, active(composition, ranks[i]));
    return "drv";
}
