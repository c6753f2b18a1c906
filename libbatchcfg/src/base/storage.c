/* Answers questions about paths from a caller's reader, from memory or from the disk. */
#include "base/storage.h"

#include "base/containers.h"

#include <errno.h>
#include <limits.h>
#include <unistd.h>

/* ---- Asking a reader ---- */

struct addition {
    batchcfg_content *content;
    const char *data;
    size_t size;
};

static void append(void *context)
{
    const struct addition *addition = context;
    batchcfg_content *content = addition->content;
    struct arena *arena = content->bytes.arena;
    buffer_append(&content->bytes, addition->data, addition->size);
    if (addition->size <= NAME_MAX)
        LIST_PUSH(arena, content->parts, text_slice(arena, addition->data, addition->size));
}

void content_add(batchcfg_content *content, const void *data, size_t size)
{
    if (content && data && !content->lacks_memory)
        content->lacks_memory =
            guard_run(append, &(struct addition){content, data, size}) != BATCHCFG_OK;
}

static batchcfg_entry ask(const struct storage *storage, const char *path,
                          batchcfg_content *content)
{
    batchcfg_entry kind =
        storage->reader ? storage->reader(storage->context, path, content) : BATCHCFG_ON_DISK;
    if (content && content->lacks_memory)
        guard_raise(BATCHCFG_NO_MEMORY);
    return kind;
}

/* ---- Following a path ---- */

struct entry_found {
    const char *path; /* from the root, without links */
    batchcfg_entry kind;
    bool on_disk;
};

static batchcfg_entry kind_on_disk(const char *path)
{
    if (path_is_link(path))
        return BATCHCFG_LINK;
    if (folder_exists(path))
        return BATCHCFG_FOLDER;
    return file_exists(path) ? BATCHCFG_FILE : BATCHCFG_ABSENT;
}

static struct entry_found look_at(const struct storage *storage, const char *path)
{
    batchcfg_entry kind = ask(storage, path, NULL);
    bool on_disk = kind == BATCHCFG_ON_DISK;
    return (struct entry_found){path, on_disk ? kind_on_disk(path) : kind, on_disk};
}

static const char *target_of(const struct storage *storage, struct entry_found link)
{
    if (link.on_disk) {
        char target[PATH_MAX];
        ssize_t length = readlink(link.path, target, sizeof target);
        return text_slice(storage->arena, target, length > 0 ? (size_t)length : 0);
    }
    batchcfg_content content = {.bytes = {.arena = storage->arena}};
    ask(storage, link.path, &content);
    return buffer_text(&content.bytes);
}

/* Links are followed here, so that one can lead from a reader's files to the disk, and back. */
static struct entry_found follow(const struct storage *storage, const char *path)
{
    struct arena *arena = storage->arena;
    const char *start = *path == '/' ? "/" : path_absolute(arena, ".");
    struct entry_found found = {start, BATCHCFG_FOLDER, false};
    for (int links = 0; *(path += strspn(path, "/"));) {
        if (found.kind != BATCHCFG_FOLDER)
            return (struct entry_found){path_join(arena, found.path, path), BATCHCFG_ABSENT,
                                        found.on_disk};
        const char *folder = found.path;
        const char *name = text_slice(arena, path, strcspn(path, "/"));
        path += strlen(name);
        if (text_equal(name, ".."))
            found.path = path_folder(arena, folder);
        else if (!text_equal(name, "."))
            found = look_at(storage, path_join(arena, folder, name));
        if (found.kind == BATCHCFG_LINK && links++ < MAX_LINKS) {
            path = text_concat(arena, target_of(storage, found), path);
            found = (struct entry_found){*path == '/' ? "/" : folder, BATCHCFG_FOLDER, false};
        }
    }
    return found.kind == BATCHCFG_FOLDER ? look_at(storage, found.path) : found;
}

static bool needs_reader(const struct storage *storage, const char *path)
{
    return storage->reader && !text_starts(path, BUILTIN);
}

/* ---- Questions about a path ---- */

bool storage_has_file(const struct storage *storage, const char *path)
{
    return needs_reader(storage, path) ? follow(storage, path).kind == BATCHCFG_FILE
                                       : file_exists(path);
}

bool storage_has_folder(const struct storage *storage, const char *path)
{
    return needs_reader(storage, path) ? follow(storage, path).kind == BATCHCFG_FOLDER
                                       : folder_exists(path);
}

const char *storage_absolute(const struct storage *storage, const char *path)
{
    return needs_reader(storage, path) ? follow(storage, path).path
                                       : path_absolute(storage->arena, path);
}

bool storage_is_link(const struct storage *storage, const char *path)
{
    if (!needs_reader(storage, path))
        return path_is_link(path);
    const char *folder = storage_absolute(storage, path_folder(storage->arena, path));
    return look_at(storage, path_join(storage->arena, folder, path_name(path))).kind ==
           BATCHCFG_LINK;
}

bool storage_same(const struct storage *storage, const char *a, const char *b)
{
    if (!storage->reader)
        return text_equal(a, b) || files_are_same(a, b);
    return text_equal(storage_absolute(storage, a), storage_absolute(storage, b));
}

string_list storage_subfolders(const struct storage *storage, const char *folder)
{
    struct arena *arena = storage->arena;
    if (!needs_reader(storage, folder))
        return folder_subfolders(arena, folder);
    struct entry_found found = follow(storage, folder);
    string_list names = found.on_disk ? folder_subfolders(arena, found.path) : (string_list){0};
    batchcfg_content content = {.bytes = {.arena = arena}};
    if (found.kind == BATCHCFG_FOLDER)
        ask(storage, found.path, &content);
    FOR_EACH (const char *, name, content.parts)
        strings_add_new(arena, &names, *name);
    string_list folders = {0};
    FOR_EACH (const char *, name, names)
        if (**name != '.' && storage_has_folder(storage, path_join(arena, found.path, *name)))
            LIST_PUSH(arena, folders, *name);
    strings_sort(&folders);
    return folders;
}

struct source *storage_read(const struct storage *storage, struct findings *findings,
                            const batchcfg_file *file)
{
    struct arena *arena = storage->arena;
    if (file->data || !needs_reader(storage, file->path))
        return file_read(arena, findings, file);
    struct entry_found found = follow(storage, file->path);
    if (found.on_disk) { /* a pipe can be opened only by the path that was given */
        struct source *source =
            path_read(arena, findings, found.kind == BATCHCFG_FILE ? found.path : file->path);
        source->path = text_copy(arena, file->path);
        return source;
    }
    if (found.kind != BATCHCFG_FILE)
        refuse_io(findings, "read", file->path, found.kind == BATCHCFG_FOLDER ? EISDIR : ENOENT);
    batchcfg_content content = {.bytes = {.arena = arena}};
    if (ask(storage, found.path, &content) != BATCHCFG_FILE)
        refuse_io(findings, "read", file->path, EIO);
    return file_read(
        arena, findings,
        &(batchcfg_file){file->path, buffer_text(&content.bytes), content.bytes.length});
}

const char *storage_text(const struct storage *storage, struct findings *findings, const char *path)
{
    if (!storage_has_file(storage, path))
        return "";
    return source_plain_text(storage->arena, findings,
                             storage_read(storage, findings, &(batchcfg_file){.path = path}));
}

bool folder_has_file(const struct storage *storage, const char *folder, const char *name)
{
    return storage_has_file(storage, path_join(storage->arena, folder, name));
}

const char *folder_above(const struct storage *storage, const char *folder)
{
    bool has_own_name = text_equal(path_name(storage_absolute(storage, folder)), path_name(folder));
    return has_own_name ? path_folder(storage->arena, folder)
                        : path_join(storage->arena, folder, "..");
}

bool is_same_entry(const struct storage *storage, const char *a, const char *b)
{
    return text_equal(path_name(a), path_name(b)) &&
           storage_same(storage, path_folder(storage->arena, a), path_folder(storage->arena, b));
}

/* ---- Files in memory ---- */

struct memory {
    struct storage below;
    struct map files;   /* path -> batchcfg_file */
    struct map folders; /* the paths of those that exist only to hold a file */
};

static batchcfg_entry read_memory(void *context, const char *path, batchcfg_content *content)
{
    const struct memory *memory = context;
    const batchcfg_file *file = map_get(&memory->files, path);
    if (file) {
        content_add(content, file->data, file->size);
        return BATCHCFG_FILE;
    }
    FOR_EACH (const char *, folder, memory->folders.keys)
        if (content && text_equal(path_folder(content->bytes.arena, *folder), path))
            content_add(content, path_name(*folder), strlen(path_name(*folder)));
    return map_get(&memory->folders, path) ? BATCHCFG_FOLDER : ask(&memory->below, path, content);
}

struct storage storage_with_files(const struct storage *below, const batchcfg_file *files,
                                  size_t count)
{
    struct arena *arena = below->arena;
    struct memory *memory = NEW(arena, struct memory);
    memory->below = *below;
    for (size_t i = 0; i < count; i++) {
        if (!files[i].data || !files[i].path)
            continue;
        const char *path = follow(below, files[i].path).path;
        map_put(arena, &memory->files, path, &files[i]);
        while (!storage_has_folder(below, path = path_folder(arena, path)) && path[1])
            map_add(arena, &memory->folders, path);
    }
    return memory->files.keys.count > 0 ? (struct storage){arena, read_memory, memory} : *below;
}
