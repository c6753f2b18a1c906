#include "git.h"

#include "cli.h"
#include "paths.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

enum { NO_SUCH_COMMAND = 127 }; /* the shell's exit status */

/* ---- Running git ---- */

/* `words` is for the shell as it stands, and `argument`, which may be NULL, is text that goes last.
 * Git's own complaints go straight to stderr. */
static FILE *git(const char *folder, const char *words, const char *argument)
{
    char *where = shell_word(folder);
    char *last = argument ? shell_word(argument) : NULL;
    char *command = format_text("git -C %s %s %s </dev/null", where, words, last ? last : "");
    FILE *output = popen(command, "re");
    if (!output)
        exit(print_error("cannot run git: %s", strerror(errno)));
    free(command);
    free(last);
    free(where);
    return output;
}

static bool succeeded(FILE *output)
{
    int status = pclose(output);
    if (WIFEXITED(status) && WEXITSTATUS(status) == NO_SUCH_COMMAND)
        exit(print_error("cannot run git: it is not on the PATH"));
    return status == 0;
}

/* The text up to `end`, without it. NULL if there is no more. */
static char *read_until(FILE *stream, char end)
{
    char *text = NULL;
    size_t capacity = 0;
    ssize_t length = getdelim(&text, &capacity, end, stream);
    if (length <= 0) {
        free(text);
        return NULL;
    }
    text[length - (text[length - 1] == end)] = '\0';
    return text;
}

/* NULL if git refuses. */
static char *first_line(FILE *output)
{
    char *line = read_until(output, '\n');
    if (succeeded(output))
        return line;
    free(line);
    return NULL;
}

/* ---- The revision's files ---- */

/* A folder is listed when it is first entered, since a model has thousands. */
struct git_entry {
    char *path;
    char *id;
    batchcfg_entry kind;
    const char *repository; /* that has the object: the top, or a submodule */
    bool is_submodule;
    bool is_listed;
    struct git_entry *children;
    struct git_entry *next;
};

static void free_entries(struct git_entry *entry)
{
    for (struct git_entry *next; entry; entry = next) {
        next = entry->next;
        free_entries(entry->children);
        free(entry->path);
        free(entry->id);
        free(entry);
    }
}

/* A line is "MODE TYPE ID", a tab and a name. */
static void add_child(struct git_entry *folder, char *line)
{
    const char *mode = strsep(&line, " ");
    const char *type = strsep(&line, " ");
    const char *id = strsep(&line, "\t");
    if (!line)
        exit(print_error("git gave a listing of %s that cannot be read", folder->path));
    struct git_entry *child = need(calloc(1, sizeof *child));
    child->path = path_from(folder->path, line);
    child->id = need(strdup(id));
    child->kind = strcmp(mode, "120000") == 0 ? BATCHCFG_LINK : BATCHCFG_FILE;
    if (strcmp(type, "blob") != 0)
        child->kind = BATCHCFG_FOLDER;
    child->is_submodule = strcmp(type, "commit") == 0;
    child->repository = child->is_submodule ? child->path : folder->repository;
    child->next = folder->children;
    folder->children = child;
}

/* A submodule is empty if it is not checked out, or lacks the commit. */
static struct git_entry *children_of(struct git_entry *folder)
{
    if (folder->is_listed || folder->kind != BATCHCFG_FOLDER)
        return folder->children;
    folder->is_listed = true;
    FILE *output =
        git(folder->repository,
            folder->is_submodule ? "ls-tree -z --full-tree 2>/dev/null" : "ls-tree -z --full-tree",
            folder->id);
    for (char *line; (line = read_until(output, '\0')); free(line))
        add_child(folder, line);
    if (!succeeded(output) && !folder->is_submodule)
        exit(print_error("git could not list an old version of %s", folder->path));
    return folder->children;
}

static void add_content(struct git_entry *entry, batchcfg_content *content)
{
    if (entry->kind == BATCHCFG_FOLDER) {
        for (const struct git_entry *child = children_of(entry); child; child = child->next)
            batchcfg_content_add(content, name_of(child->path), strlen(name_of(child->path)));
        return;
    }
    FILE *output = git(entry->repository, "cat-file blob", entry->id);
    char chunk[BUFSIZ];
    for (size_t size; (size = fread(chunk, 1, sizeof chunk, output)) > 0;)
        batchcfg_content_add(content, chunk, size);
    if (!succeeded(output))
        exit(print_error("git could not read an old version of %s", entry->path));
}

/* Whether the entry of `folder` that leads to `path` is a repository of its own. */
static bool leads_into_repository(const char *folder, const char *path)
{
    const char *rest = path_below(folder, path);
    char *entry = format_text("%s/%.*s", folder, (int)strcspn(rest, "/"), rest);
    bool found = has_file(entry, ".git");
    free(entry);
    return found;
}

batchcfg_entry revision_read(const struct revision *revision, const char *path,
                             batchcfg_content *content)
{
    struct git_entry *entry = revision->root;
    if (!path_below(entry->path, path))
        return BATCHCFG_ON_DISK;
    while (strcmp(entry->path, path) != 0) {
        struct git_entry *child = children_of(entry);
        while (child && !path_below(child->path, path))
            child = child->next;
        if (!child)
            return leads_into_repository(entry->path, path) ? BATCHCFG_ON_DISK : BATCHCFG_ABSENT;
        entry = child;
    }
    if (content)
        add_content(entry, content);
    return entry->kind;
}

bool revision_find(const struct revision *revision, const char *folder, const char *name,
                   void (*visit)(void *context, const char *path), void *context)
{
    char *words = format_text("ls-files -z --cached --others --exclude-standard --with-tree %s --",
                              revision->commit);
    char *pattern = format_text(":(glob)**/%s", name);
    FILE *output = git(revision->top, words, pattern);
    free(pattern);
    free(words);
    for (char *listed; (listed = read_until(output, '\0')); free(listed)) {
        char *path = path_from(revision->top, listed);
        if (path_below(folder, path))
            visit(context, path);
        free(path);
    }
    if (succeeded(output))
        return true;
    print_error("git could not list the files of %s", revision->top);
    return false;
}

/* ---- Opening it ---- */

static bool find_commit(struct revision *revision, const char *name)
{
    char *commit = format_text("%s^{commit}", name);
    if (*name != '-') /* git would take it for an option */
        revision->commit =
            first_line(git(revision->top, "rev-parse --verify --quiet --short=10", commit));
    free(commit);
    if (revision->commit && !revision->commit[strspn(revision->commit, "0123456789abcdef")])
        return true;
    print_error("the repository %s has no revision '%s'", revision->top, name);
    return false;
}

bool revision_open(struct revision *revision, const char *folder, const char *name)
{
    if (!getenv("GIT_WORK_TREE")) /* git sets it for a hook, and it would make any folder the top */
        unsetenv("GIT_DIR");
    *revision =
        (struct revision){.top = first_line(git(folder, "rev-parse --show-toplevel", NULL))};
    if (!revision->top) {
        print_error("%s is not in the working tree of a git repository", folder);
        return false;
    }
    if (!find_commit(revision, name))
        return false;
    revision->root = need(malloc(sizeof *revision->root));
    *revision->root = (struct git_entry){.path = need(strdup(revision->top)),
                                         .id = need(strdup(revision->commit)),
                                         .kind = BATCHCFG_FOLDER,
                                         .repository = revision->top};
    return true;
}

void revision_close(struct revision *revision)
{
    free_entries(revision->root);
    free(revision->top);
    free(revision->commit);
}
