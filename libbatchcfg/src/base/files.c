/* Paths, and reading a file from the disk, from memory or from the embedded ones. */
#include "base/files.h"

#include "base/embedded.h"
#include "base/guard.h"
#include "base/limits.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_SIZE = 64 << 10 };

const char *path_folder(struct arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return ".";
    return slash == path ? "/" : text_slice(arena, path, (size_t)(slash - path));
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_join(struct arena *arena, const char *folder, const char *name)
{
    if (*name == '/' || text_equal(folder, "."))
        return name;
    for (; text_starts(folder, BUILTIN) && text_starts(name, "../"); name += strlen("../"))
        folder = path_folder(arena, folder);
    return text_concat(arena, text_ends(folder, "/") ? folder : text_concat(arena, folder, "/"),
                       name);
}

const char *path_absolute(struct arena *arena, const char *path)
{
    char resolved[PATH_MAX];
    if (realpath(path, resolved))
        return text_copy(arena, resolved);
    if (*path != '/' && getcwd(resolved, sizeof resolved))
        return path_join(arena, resolved, path);
    return path;
}

static const struct embedded_file *find_embedded(const char *path)
{
    for (size_t i = 0; text_starts(path, BUILTIN) && i < embedded_file_count; i++)
        if (text_equal(embedded_files[i].path, path + strlen(BUILTIN)))
            return &embedded_files[i];
    return NULL;
}

bool file_exists(const char *path)
{
    struct stat status;
    return find_embedded(path) || (stat(path, &status) == 0 && S_ISREG(status.st_mode));
}

bool folder_exists(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool path_is_link(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

bool files_are_same(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static string_list embedded_subfolders(struct arena *arena, const char *path)
{
    string_list names = {0};
    const char *prefix = text_concat(arena, path, "/");
    for (size_t i = 0; i < embedded_file_count; i++) {
        if (!text_starts(embedded_files[i].path, prefix))
            continue;
        const char *rest = embedded_files[i].path + strlen(prefix);
        if (strchr(rest, '/'))
            strings_add_new(arena, &names, text_slice(arena, rest, strcspn(rest, "/")));
    }
    return names;
}

static void close_folder(void *folder)
{
    closedir(folder);
}

string_list folder_subfolders(struct arena *arena, const char *path)
{
    if (text_starts(path, BUILTIN))
        return embedded_subfolders(arena, path + strlen(BUILTIN));
    string_list names = {0};
    struct arena *open_files = arena_child(arena);
    DIR *folder = opendir(path);
    if (!folder)
        return names;
    arena_defer(open_files, close_folder, folder);
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] != '.' && entry->d_type != DT_REG &&
            folder_exists(path_join(open_files, path, entry->d_name)))
            LIST_PUSH(arena, names, text_copy(arena, entry->d_name));
    arena_reset(open_files);
    strings_sort(&names);
    return names;
}

static void check_size(struct findings *findings, const struct source *source, size_t size)
{
    if (size > MAX_FILE_SIZE)
        refuse(findings, &(struct place){.source = source}, RULE_LIMIT, NULL,
               "the file is larger than the limit of %d MiB", MAX_FILE_SIZE >> 20);
}

struct file_reading {
    struct arena *arena;
    struct findings *findings;
    struct source *source;
    int descriptor;
};

/* The size from fstat is only a first guess, because the file may be a pipe. */
static void read_all(void *context)
{
    const struct file_reading *reading = context;
    struct source *source = reading->source;
    struct stat status;
    bool sized = fstat(reading->descriptor, &status) == 0 && status.st_size > 0;
    size_t capacity = sized ? (size_t)status.st_size + 1 : READ_SIZE;
    check_size(reading->findings, source, capacity - 1);
    char *text = arena_reserve(reading->arena, capacity + 1);
    for (ssize_t got;
         (got = read(reading->descriptor, text + source->size, capacity - source->size));) {
        if (got < 0 && errno != EINTR)
            refuse_io(reading->findings, "read", source->path, errno);
        source->size += got > 0 ? (size_t)got : 0;
        check_size(reading->findings, source, source->size);
        if (source->size == capacity) {
            capacity *= 2;
            text = memcpy(arena_reserve(reading->arena, capacity + 1), text, source->size);
        }
    }
    text[source->size] = '\0';
    source->text = text;
}

static void read_from_disk(struct arena *arena, struct findings *findings, struct source *source)
{
    struct file_reading reading = {arena, findings, source,
                                   open(source->path, O_RDONLY | O_CLOEXEC)};
    if (reading.descriptor < 0)
        refuse_io(findings, "read", source->path, errno);
    batchcfg_status status = guard_run(read_all, &reading);
    close(reading.descriptor);
    if (status != BATCHCFG_OK)
        guard_raise(status);
}

const char *source_name(const batchcfg_file *file)
{
    return text_or(file->path, "(memory)");
}

struct source *file_read(struct arena *arena, struct findings *findings, const batchcfg_file *file)
{
    struct source *source = NEW(arena, struct source);
    source->path = text_copy(arena, source_name(file));
    const struct embedded_file *embedded = find_embedded(source->path);
    if (file->data) {
        check_size(findings, source, file->size);
        source->text = text_slice(arena, file->data, file->size);
        source->size = file->size;
    } else if (embedded) {
        source->text = embedded->data;
        source->size = embedded->size;
        source->builtin = true;
    } else {
        read_from_disk(arena, findings, source);
    }
    return source;
}

struct source *path_read(struct arena *arena, struct findings *findings, const char *path)
{
    return file_read(arena, findings, &(batchcfg_file){.path = path});
}

const char *source_plain_text(struct arena *arena, struct findings *findings,
                              const struct source *source)
{
    if (strlen(source->text) != source->size)
        refuse(findings, &(struct place){.source = source}, RULE_ENCODING, "save it as UTF-8",
               "the file holds NUL bytes, as binary and UTF-16 files do");
    return text_replace(arena, source->text + place_start(source).offset, "\r\n", "\n");
}
