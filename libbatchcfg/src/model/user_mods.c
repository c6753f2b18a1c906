/* Finds the user mods of a compset, and reads their scripts without running them. */
#include "model/user_mods.h"

#include "base/files.h"
#include "base/limits.h"
#include "base/shell.h"
#include "model/checkout.h"
#include "model/compsets.h"

/* ---- Reading a script's calls of xmlchange ---- */

#define BLOCK_OPENERS "if for foreach while until case switch {"
#define BLOCK_CLOSERS "fi endif done end esac endsw }"
#define HARMLESS_OPTIONS "--force -f --noecho -noecho --silent -s --verbose -v"

enum { MOST_LOOP_VALUES = 64 };

struct script_scan {
    struct arena *arena;
    change_list *changes;
    struct place at;
    size_t depth;          /* of the open blocks */
    bool may_have_ended;   /* an `exit` or its like has been passed */
    const char *delimiter; /* of the open here-document, or NULL */
    const char *counter;   /* the variable of the outermost block, if it loops over plain words */
    string_list values;    /* those words */
};

/* The commands of a line, without its comment. */
static string_list split_commands(struct arena *arena, const char *line)
{
    string_list commands = {0};
    struct buffer command = {.arena = arena};
    for (line += strspn(line, WHITESPACE); *line && *line != '#';) {
        size_t length = shell_word_length(line);
        bool last = line[length - 1] == ';';
        buffer_append(&command, line, length - last);
        buffer_put(&command, ' ');
        if (last) {
            LIST_PUSH(arena, commands, buffer_text(&command));
            command = (struct buffer){.arena = arena};
        }
        line += length + strspn(line + length, WHITESPACE);
    }
    LIST_PUSH(arena, commands, buffer_text(&command));
    return commands;
}

static void add_change(struct script_scan *scan, const char *name, const char *text, bool certain)
{
    certain = certain && text_is_name(name) && !strpbrk(text, "$`");
    LIST_PUSH(scan->arena, *scan->changes,
              (struct change){name, certain ? text : NULL,
                              arena_copy(scan->arena, &scan->at, sizeof scan->at)});
}

/* A comma after a backslash does not end a setting, and xmlchange keeps both in the value. */
static string_list split_settings(struct arena *arena, const char *word)
{
    string_list settings = {0};
    const char *start = word;
    for (const char *comma = word; (comma = strchr(comma, ',')); comma++)
        if (comma == word || comma[-1] != '\\') {
            LIST_PUSH(arena, settings, text_slice(arena, start, (size_t)(comma - start)));
            start = comma + 1;
        }
    LIST_PUSH(arena, settings, start);
    return settings;
}

static void add_assignments(struct script_scan *scan, const char *word, bool certain)
{
    string_list parts = split_settings(scan->arena, word);
    FOR_EACH (const char *, part, parts) {
        size_t length = strcspn(*part, "=");
        if (**part == '$')
            add_change(scan, ANY_VARIABLE, "", false);
        else if ((*part)[length])
            add_change(scan, text_slice(scan->arena, *part, length), *part + length + 1, certain);
    }
}

/* With any other option, such as --append or --subgroup, the result is not known. */
static void read_arguments(struct script_scan *scan, const string_list *words, size_t first,
                           bool certain)
{
    const char *id = NULL;
    const char *value = NULL;
    string_list lists = {0};
    for (size_t i = first; i < words->count; i++) {
        const char *word = words->items[i];
        const char *next = i + 1 < words->count ? words->items[i + 1] : "";
        if (words_hold("-id --id", word))
            id = next;
        else if (words_hold("-val --val", word))
            value = next;
        else if (*word != '-')
            LIST_PUSH(scan->arena, lists, word);
        else
            certain &= words_hold(HARMLESS_OPTIONS " -file --file", word);
        i += words_hold("-id --id -val --val -file --file", word);
    }
    if (id)
        add_change(scan, id, text_or(value, ""), certain && value);
    FOR_EACH (const char *, list, lists)
        add_assignments(scan, *list, certain);
}

static void read_call(struct script_scan *scan, const char *command, bool certain)
{
    string_list words = {0};
    certain &= shell_split(scan->arena, command, &words) && !shell_bare_operator(command);
    for (size_t i = 0; i < words.count; i++)
        if (text_equal(path_name(words.items[i]), "xmlchange")) {
            read_arguments(scan, &words, i + 1, certain && i == 0);
            return;
        }
}

static void read_calls(struct script_scan *scan, const char *command)
{
    struct arena *arena = scan->arena;
    if (scan->depth != 1 || !scan->counter) {
        read_call(scan, command, scan->depth == 0 && !scan->may_have_ended);
        return;
    }
    FOR_EACH (const char *, value, scan->values) {
        const char *filled =
            text_replace(arena, command, text_format(arena, "${%s}", scan->counter), *value);
        filled = text_replace(arena, filled, text_concat(arena, "$", scan->counter), *value);
        read_call(scan, filled, !scan->may_have_ended);
    }
}

/* `for NAME in WORDS`, or csh's `foreach NAME ( WORDS )`. */
static void note_loop(struct script_scan *scan, const string_list *words)
{
    size_t first = text_equal(words->items[0], "for") ? 3 : 2;
    bool plain = words_hold("for foreach", words->items[0]) && words->count > first &&
                 words->count <= MOST_LOOP_VALUES;
    scan->values = (string_list){0};
    for (size_t i = first; plain && i < words->count; i++) {
        plain = text_is_name(words->items[i]);
        LIST_PUSH(scan->arena, scan->values, words->items[i]);
    }
    scan->counter = plain ? words->items[1] : NULL;
}

/* A block that is wrongly taken for open only turns later changes into unknown ones. */
static void follow_blocks(struct script_scan *scan, const char *command)
{
    string_list words = strings_split(scan->arena, command, WHITESPACE "()", false);
    for (; words.count > 0 && words_hold("then do", words.items[0]); words.count--)
        words.items++;
    if (words.count == 0)
        return;
    if (words_hold(BLOCK_OPENERS, words.items[0]) || text_equal(LIST_LAST(words), "{")) {
        if (scan->depth++ == 0)
            note_loop(scan, &words);
    } else if (words_hold(BLOCK_CLOSERS, words.items[0]) && scan->depth > 0) {
        scan->depth--;
    }
    FOR_EACH (const char *, word, words)
        scan->may_have_ended |= words_hold("exit break continue", *word);
    if (words_hold("source .", words.items[0]))
        add_change(scan, ANY_VARIABLE, "", false);
}

static void note_here_document(struct script_scan *scan, const char *command)
{
    const char *word = strstr(command, "<<");
    if (!word || word[2] == '<')
        return;
    word += strspn(word, "<- \t\"'\\");
    scan->delimiter = text_slice(scan->arena, word, text_word_length(word));
}

static void read_line(struct script_scan *scan, const char *line)
{
    if (scan->delimiter) {
        if (text_equal(text_trim(scan->arena, line), scan->delimiter))
            scan->delimiter = NULL;
        return;
    }
    string_list commands = split_commands(scan->arena, text_replace(scan->arena, line, "\\\n", ""));
    FOR_EACH (const char *, command, commands) {
        follow_blocks(scan, *command);
        if (strstr(*command, "xmlchange"))
            read_calls(scan, *command + (text_starts(*command, "do ") ? strlen("do ") : 0));
        note_here_document(scan, *command);
    }
}

/* With the lines that continue it. */
static size_t line_length(const char *line)
{
    size_t length = strcspn(line, "\n");
    while (length > 0 && line[length - 1] == '\\' && line[length])
        length += 1 + strcspn(line + length + 1, "\n");
    return length;
}

/* Appends the changes of a script for sh or csh, in order. */
static void xmlchange_read(struct arena *arena, const struct source *script, change_list *changes)
{
    struct script_scan scan = {.arena = arena, .changes = changes, .at = place_start(script)};
    for (const char *line = script->text + scan.at.offset; *line;) {
        size_t length = line_length(line);
        scan.at = place_at(scan.at, (size_t)(line - script->text) + strspn(line, " \t"));
        read_line(&scan, text_slice(arena, line, length));
        line += length + (line[length] == '\n');
    }
}

/* ---- Finding the scripts ---- */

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
