#include "paths.h"

#include "cli.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *format_text(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return need(length < 0 ? NULL : text);
}

char *shell_word(const char *text)
{
    size_t size = batchcfg_shell_quote(text, NULL, 0) + 1;
    char *word = need(malloc(size));
    batchcfg_shell_quote(text, word, size);
    return word;
}

char *path_from(const char *folder, const char *path)
{
    char *parts = format_text("%s/%s", *path == '/' ? "" : folder, path);
    char *plain = need(calloc(strlen(parts) + 2, 1));
    char *end = plain;
    for (char *rest = parts, *part; (part = strsep(&rest, "/"));) {
        if (strcmp(part, "..") == 0 && end > plain)
            *(end = strrchr(plain, '/')) = '\0';
        else if (*part && strcmp(part, ".") != 0 && strcmp(part, "..") != 0)
            end = stpcpy(stpcpy(end, "/"), part);
    }
    *plain = '/';
    free(parts);
    return plain;
}

char *folder_of(const char *path)
{
    return path_from(path, "..");
}

char *real_path(const char *path)
{
    char *here = *path == '/' ? need(strdup("/")) : getcwd(NULL, 0);
    if (!here)
        exit(print_error("cannot find the current folder: %s", strerror(errno)));
    char *absolute = path_from(here, path);
    char *real = is_folder(absolute) ? need(realpath(absolute, NULL)) : NULL;
    if (!real) {
        char *folder = folder_of(absolute);
        char *real_folder = real_path(folder);
        real = path_from(real_folder, name_of(absolute));
        free(real_folder);
        free(folder);
    }
    free(absolute);
    free(here);
    return real;
}

const char *name_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_below(const char *folder, const char *path)
{
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    if (strncmp(path, folder, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return path + length + (path[length] == '/');
}

bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool has_file(const char *folder, const char *name)
{
    char *path = format_text("%s/%s", folder, name);
    bool found = access(path, F_OK) == 0;
    free(path);
    return found;
}

void paths_add(struct path_list *paths, const char *path)
{
    paths->items = need(realloc(paths->items, (paths->count + 1) * sizeof *paths->items));
    paths->items[paths->count++] = need(strdup(path));
}

bool paths_hold(const struct path_list *paths, const char *path)
{
    for (size_t i = 0; i < paths->count; i++)
        if (strcmp(paths->items[i], path) == 0)
            return true;
    return false;
}

void paths_free(struct path_list *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        free(paths->items[i]);
    free(paths->items);
}
