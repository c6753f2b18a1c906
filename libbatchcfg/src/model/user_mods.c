/* Finds the scripts of user mods, and tells from the evaluator's calls what they do to a case. */
#include "model/user_mods.h"

#include "base/files.h"
#include "base/limits.h"
#include "model/checkout.h"
#include "model/compsets.h"
#include "shell/evaluate.h"

/* CIME joins the scripts of a folder and of those that it includes, and runs them as one. */
struct joined_script {
    struct model_reader *reader;
    const struct mod_target *target;
    LIST(const struct source *) parts;
    size_t visits; /* to folders */
};

static const struct place *place_in(const struct joined_script *script, size_t offset)
{
    const struct source **part = script->parts.items;
    for (; part < &LIST_LAST(script->parts) && offset >= (*part)->size; part++)
        offset -= (*part)->size;
    struct place at = place_at(place_start(*part), offset);
    return arena_copy(script->reader->arena, &at, sizeof at);
}

/* ---- What a command does to the case ---- */

#define HARMLESS_OPTIONS "--force -f --noecho -noecho --silent -s --verbose -v"

/* These change a job only if they are given one of the case's own files. */
#define FILE_TOOLS                                                                                 \
    "> basename cat chmod cp cut date diff dirname grep head hostname ln ls mkdir mv printf pwd "  \
    "readlink realpath rm sed seq sleep sort tail tee touch tr uniq wc which"
#define MODEL_TOOLS                                                                                \
    "atmchange atmquery check_input_data edit-output-stream modify_fates_paramfile.py pelayout "   \
    "preview_namelists preview_run xmlquery"

struct script_call {
    const struct joined_script *script;
    const struct place *at;
    bool is_certain;
};

/* `text` may be NULL. One with a $ refers to another variable, whose final value counts. */
static void add_change(const struct script_call *call, const char *name, const char *text)
{
    const struct mod_target *target = call->script->target;
    bool is_known =
        call->is_certain && text && text_is_name(name) && !strpbrk(text, "$" UNKNOWN_TEXT);
    name = text_replace(call->script->reader->arena, name, UNKNOWN_TEXT, ANY_VARIABLE);
    target->change(target->context, &(struct change){name, is_known ? text : NULL, call->at});
}

/* A comma after a backslash does not end a setting, and xmlchange keeps both in the value. */
static void add_settings(const struct script_call *call, const char *list)
{
    struct arena *arena = call->script->reader->arena;
    for (const char *end = list; *list; list = end += *end == ',') {
        while (*end && (*end != ',' || (end > list && end[-1] == '\\')))
            end++;
        const char *setting = text_slice(arena, list, (size_t)(end - list));
        size_t length = strcspn(setting, "=");
        if (setting[length] || !shell_knows(setting))
            add_change(call, text_slice(arena, setting, length),
                       setting[length] ? setting + length + 1 : NULL);
    }
}

/* With any other option, such as --append or --subgroup, or with two lists, the result is not
 * known. */
static void read_xmlchange(struct script_call *call, const string_list *words)
{
    struct arena *arena = call->script->reader->arena;
    const char *id = NULL;
    const char *value = NULL;
    string_list lists = {0};
    for (size_t i = 1; i < words->count; i++) {
        const char *word = words->items[i];
        if (*word != '-') {
            LIST_PUSH(arena, lists, word);
            continue;
        }
        const char *option = text_slice(arena, word, strcspn(word, "="));
        const char *argument = word[strlen(option)] ? word + strlen(option) + 1 : NULL;
        if (!argument && words_hold("-id --id -val --val -file --file", option))
            argument = ++i < words->count ? words->items[i] : NULL;
        if (words_hold("-id --id", option))
            id = argument;
        else if (words_hold("-val --val", option))
            value = argument;
        else
            call->is_certain &= words_hold(HARMLESS_OPTIONS " -file --file", option);
    }
    call->is_certain &= lists.count + (id != NULL) == 1;
    if (id)
        add_change(call, id, value);
    FOR_EACH (const char *, list, lists)
        add_settings(call, *list);
}

static bool names_case_file(const string_list *words)
{
    FOR_EACH (const char *, word, *words) {
        const char *name = path_name(*word);
        if ((text_starts(name, "env_") && !text_starts(name, "env_archive")) ||
            (strchr(name, '*') && name == *word && strstr(name, ".xml")))
            return true;
    }
    return false;
}

static bool is_harmless(const string_list *words)
{
    const char *program = path_name(words->items[0]);
    if (text_equal(program, "find"))
        return !strings_contain(words, "-exec") && !strings_contain(words, "-execdir");
    return words_hold(FILE_TOOLS " " MODEL_TOOLS, program) && !names_case_file(words);
}

static int follow_call(void *context, const struct shell_call *made)
{
    if (is_harmless(&made->words))
        return UNKNOWN_STATUS;
    const char *program = made->words.items[0];
    struct script_call call = {context, place_in(context, made->offset),
                               made->is_certain && text_equal(program, "./xmlchange")};
    if (!text_equal(path_name(program), "xmlchange")) {
        add_change(&call, ANY_VARIABLE, NULL);
        return UNKNOWN_STATUS;
    }
    read_xmlchange(&call, &made->words);
    return call.is_certain ? 0 : UNKNOWN_STATUS;
}

/* ---- What a script can read ---- */

static const char *answer_query(void *context, const char *name)
{
    const struct mod_target *target = ((const struct joined_script *)context)->target;
    return target->query(target->context, name);
}

static const char *exported_value(void *context, const char *name)
{
    return text_equal(name, "CIMEROOT") ? answer_query(context, name) : NULL;
}

/* Only a script of the checkout is read. A path that is not absolute is one in the new case. */
static const char *other_script(void *context, const char *path)
{
    const struct model_reader *reader = ((const struct joined_script *)context)->reader;
    if (*path != '/' || words_hold("xmlchange " MODEL_TOOLS, path_name(path)))
        return NULL;
    struct storage storage = checkout_storage(reader->arena, reader->checkout);
    path = storage_absolute(&storage, path);
    const char *root = text_concat(reader->arena, checkout_root(reader->checkout), "/");
    const struct source *file = text_starts(path, root) ? checkout_text(reader, path) : NULL;
    if (!file || !text_starts(file->text, "#!"))
        return file ? file->text : NULL;
    const char *first = text_slice(reader->arena, file->text, strcspn(file->text, "\n"));
    return text_holds_word(first, "sh") || text_holds_word(first, "bash") ? file->text : NULL;
}

static void follow_script(struct joined_script *script)
{
    struct buffer code = {.arena = script->reader->arena};
    FOR_EACH (const struct source *, part, script->parts)
        buffer_append(&code, (*part)->text, (*part)->size);
    struct shell_world world = {script, exported_value, answer_query, other_script, follow_call};
    struct shell_result result = shell_evaluate(code.arena, buffer_text(&code), &world);
    if (result.is_cut_short)
        add_change(&(struct script_call){script, place_in(script, result.offset), false},
                   ANY_VARIABLE, NULL);
    else if (result.status > 0)
        add_warning(script->reader->findings, place_in(script, result.offset), RULE_USER_MODS, NULL,
                    "the user mods end with status %d for this case, so CIME would not create it",
                    result.status);
}

/* ---- Finding the scripts of a folder ---- */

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
static void list_folders(struct joined_script *script, struct mod_folder folder,
                         const struct source *includer, string_list *folders)
{
    const struct model_reader *reader = script->reader;
    struct arena *arena = reader->arena;
    if (++script->visits > MAX_INCLUDES)
        refuse(reader->findings, folder.at, RULE_LIMIT,
               "check whether their include_user_mods files name each other in a circle",
               "the user mods are past the limit of %d folders", MAX_INCLUDES);
    struct storage storage = checkout_storage(arena, reader->checkout);
    const char *path = storage_absolute(&storage, folder.path);
    if (!storage_has_folder(&storage, path)) {
        add_warning(reader->findings, folder.at, RULE_USER_MODS, "is the checkout complete?",
                    "user mods can change a case's jobs, but there is no folder %s",
                    includer ? text_format(arena, "that %s names", includer->path)
                             : checkout_show(reader, path));
        return;
    }
    move_to_end(arena, folders, path);
    const struct source *file = checkout_text(reader, path_join(arena, path, "include_user_mods"));
    string_list lines = strings_split(arena, file ? file->text : "", "\n", false);
    FOR_EACH (const char *, line, lines)
        if (**line != '#')
            list_folders(script, (struct mod_folder){path_join(arena, path, *line), folder.at},
                         file, folders);
}

/* What a folder includes comes before its own script. */
static void find_parts(struct joined_script *script, struct mod_folder folder)
{
    static const char *const names[] = {"shell_commands", "xmlchange_cmnds"};
    struct arena *arena = script->reader->arena;
    string_list folders = {0};
    list_folders(script, folder, NULL, &folders);
    for (size_t i = folders.count; i-- > 0;)
        for (size_t k = 0; k < COUNT_OF(names); k++) {
            const struct source *part =
                checkout_text(script->reader, path_join(arena, folders.items[i], names[k]));
            if (part)
                LIST_PUSH(arena, script->parts, part);
        }
}

void user_mods_follow(struct model_reader *reader, const mod_folder_list *folders,
                      const struct mod_target *target)
{
    FOR_EACH (const struct mod_folder, folder, *folders) {
        struct joined_script script = {.reader = reader, .target = target};
        find_parts(&script, *folder);
        if (script.parts.count > 0)
            follow_script(&script);
    }
}

void user_script_follow(struct model_reader *reader, const char *code,
                        const struct mod_target *target)
{
    struct source source = {.path = BUILTIN "script", .text = code, .size = strlen(code)};
    struct joined_script script = {.reader = reader, .target = target};
    LIST_PUSH(reader->arena, script.parts, arena_copy(reader->arena, &source, sizeof source));
    follow_script(&script);
}

/* ---- Finding the folders of a compset ---- */

struct mods_search {
    struct model_reader *reader;
    struct configuration configuration;
    const char *primary;
    mod_folder_list folders;
};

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
    const char *path = path_join(reader->arena, base, index_fill(reader, preset.text, model));
    LIST_PUSH(reader->arena, search->folders, (struct mod_folder){path, preset.at});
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

mod_folder_list compset_mod_folders(struct model_reader *reader,
                                    const struct composition *composition, const char *primary,
                                    const char *grid)
{
    struct mods_search search = {
        .reader = reader, .configuration = {composition->name, grid}, .primary = primary};
    const char *coupler_file = index_path(reader, "CONFIG_CPL_FILE_MODEL_SPECIFIC", NULL);
    read_preset(&search, "CPL_USER_MODS",
                checkout_element(reader, coupler_file, "entry", "CPL_USER_MODS"), NULL);
    read_components(&search, composition, false);
    read_components(&search, composition, true);
    return search.folders;
}
