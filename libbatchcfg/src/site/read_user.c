#include "site/read_user.h"

#include "base/files.h"

/* The lines of a file that may be missing, without blank lines and comments. */
static string_list read_lines(struct site_reader *reader, const char *home, const char *name)
{
    struct arena *arena = reader->arena;
    const char *path = path_join(arena, home, name);
    string_list kept = {0};
    struct storage storage = site_storage(reader->arena, reader->site);
    if (!storage_has_file(&storage, path))
        return kept;
    const char *text =
        source_plain_text(arena, reader->findings,
                          storage_read(&storage, reader->findings, &(batchcfg_file){.path = path}));
    string_list lines = strings_split(arena, text, "\r\n", false);
    FOR_EACH (const char *, line, lines)
        if (!is_one_of(**line, "#;"))
            LIST_PUSH(arena, kept, *line);
    return kept;
}

/* Keeps each setting of one section, under its name in capitals after `prefix`. */
static void read_section(struct site_reader *reader, const string_list *lines, const char *heading,
                         const char *prefix)
{
    struct arena *arena = reader->arena;
    bool inside = false;
    FOR_EACH (const char *, line, *lines) {
        size_t length = strcspn(*line, "=:");
        const char *name = text_upper(arena, text_trim(arena, text_slice(arena, *line, length)));
        if (**line == '[')
            inside = text_starts(*line, heading);
        else if (inside && (*line)[length])
            map_put(arena, &reader->site->user, text_concat(arena, prefix, name),
                    text_trim(arena, *line + length + 1));
    }
}

void read_user_settings(struct site_reader *reader, const char *home)
{
    string_list projects = read_lines(reader, home, ".cesm_proj");
    if (projects.count > 0)
        map_put(reader->arena, &reader->site->user, "PROJECT", projects.items[0]);
    string_list settings = read_lines(reader, home, ".cime/config");
    read_section(reader, &settings, "[main]", "");
    read_section(reader, &settings, "[create_test]", TEST_SETTING);
}
