#include "paths.h"

#include "cli.h"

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
