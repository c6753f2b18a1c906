#include "git.h"

#include "cli.h"

#include <dirent.h>
#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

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

/* Adds what a command lists, from `top` and with NULs between, if it lies below `folder`. */
static void add_listed(struct path_list *paths, FILE *output, const char *top, const char *folder)
{
    for (char *listed; (listed = read_until(output, '\0')); free(listed)) {
        char *path = path_from(top, listed);
        if (path_below(folder, path))
            paths_add(paths, path);
        free(path);
    }
    if (!succeeded(output))
        exit(print_error("git could not list the files of %s", top));
}

/* The full name of a commit, or NULL. */
static char *find_commit(const char *folder, const char *name)
{
    if (*name == '-') /* git would take it for an option */
        return NULL;
    char *commit = format_text("%s^{commit}", name);
    char *id = first_line(git(folder, "rev-parse --verify --quiet", commit));
    free(commit);
    if (id && !id[strspn(id, "0123456789abcdef")])
        return id;
    free(id);
    return NULL;
}

/* ---- Reading objects ---- */

/* One git serves all the objects of a repository, since a model needs thousands. */
struct repository {
    const char *top;
    const char *commit;
    pid_t server;
    FILE *socket; /* to it, or NULL until the first object is read */
};

static void start_server(struct repository *repository)
{
    char *words[] = {"git", "-C", (char *)repository->top, "cat-file", "--batch", NULL};
    int ends[2];
    posix_spawn_file_actions_t actions;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0 ||
        posix_spawn_file_actions_init(&actions) != 0 ||
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO) != 0 ||
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO) != 0 ||
        posix_spawnp(&repository->server, "git", &actions, NULL, words, environ) != 0)
        exit(print_error("cannot run git in %s", repository->top));
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    repository->socket = need(fdopen(ends[0], "r"));
}

/* The reply is a line "ID TYPE SIZE", the bytes and a newline. NULL if there is no such object. */
static char *read_object(struct repository *repository, const char *name, size_t *size)
{
    if (!repository->socket)
        start_server(repository);
    char *request = format_text("%s\n", name);
    bool is_sent = send(fileno(repository->socket), request, strlen(request), MSG_NOSIGNAL) > 0;
    free(request);
    char *header = is_sent ? read_until(repository->socket, '\n') : NULL;
    const char *space = header ? strrchr(header, ' ') : NULL;
    char *bytes = NULL;
    if (space && strcmp(space, " missing") != 0) {
        *size = strtoul(space, NULL, 10);
        bytes = need(malloc(*size + 1));
        if (fread(bytes, 1, *size + 1, repository->socket) != *size + 1)
            exit(print_error("git stopped while it was reading from %s", repository->top));
        bytes[*size] = '\0';
    }
    free(header);
    return bytes;
}

/* ---- The revision's files ---- */

/* It is read when it is first needed. */
struct git_entry {
    char *path;
    const char *name; /* in `path` */
    char *id;         /* NULL for a repository that has no commit */
    batchcfg_entry kind;
    struct repository *repository; /* that has the object; the entry at its top owns it */
    struct repository *outer;      /* for a submodule, the one that records its commit */
    bool is_read;
    char *bytes;
    size_t size;
    struct git_entry *children;
    struct git_entry *next;
};

/* It takes over both strings. Without a `repository`, it is the top of one. */
static struct git_entry *new_entry(char *path, char *id, struct repository *repository)
{
    if (!repository) {
        repository = need(malloc(sizeof *repository));
        *repository = (struct repository){.top = path, .commit = id};
    }
    struct git_entry *entry = need(malloc(sizeof *entry));
    *entry = (struct git_entry){path, name_of(path), id, BATCHCFG_FOLDER, .repository = repository};
    return entry;
}

static void free_entries(struct git_entry *entry)
{
    for (struct git_entry *next; entry; entry = next) {
        next = entry->next;
        free_entries(entry->children);
        struct repository *own = entry->repository->top == entry->path ? entry->repository : NULL;
        if (own && own->socket) {
            fclose(own->socket);
            waitpid(own->server, NULL, 0);
        }
        free(own);
        free(entry->path);
        free(entry->id);
        free(entry->bytes);
        free(entry);
    }
}

static struct git_entry *adopt(struct git_entry *folder, struct git_entry *child)
{
    child->next = folder->children;
    return folder->children = child;
}

/* A tree holds "MODE NAME", a NUL and an id in binary for each child. Returns where the next is. */
static const char *add_child(struct git_entry *folder, const char *at)
{
    enum { SUBMODULE = S_IFLNK | S_IFDIR };
    char *name;
    unsigned long type = strtoul(at, &name, 8) & S_IFMT;
    size_t digits = strlen(folder->id);
    char *id = need(malloc(digits + 1));
    at = strchr(name, '\0') + 1;
    for (size_t i = 0; i < digits; i += 2)
        snprintf(id + i, sizeof "ff", "%02x", (unsigned char)*at++);
    struct git_entry *child =
        adopt(folder, new_entry(path_from(folder->path, name + 1), id,
                                type == SUBMODULE ? NULL : folder->repository));
    child->outer = type == SUBMODULE ? folder->repository : NULL;
    if (type == S_IFREG || type == S_IFLNK)
        child->kind = type == S_IFREG ? BATCHCFG_FILE : BATCHCFG_LINK;
    return at;
}

static bool submodule_has_changed(const struct git_entry *submodule)
{
    char *words = format_text("--literal-pathspecs diff --quiet --ignore-submodules=dirty %s --",
                              submodule->outer->commit);
    bool is_same = succeeded(git(submodule->outer->top, words, submodule->path));
    free(words);
    return !is_same;
}

/* A submodule is empty if it is not checked out, or lacks the commit. */
static void read_entry(struct revision *revision, struct git_entry *entry)
{
    if (entry->is_read)
        return;
    entry->is_read = true;
    bool is_folder = entry->kind == BATCHCFG_FOLDER;
    char *name = format_text(is_folder ? "%s^{tree}" : "%s", entry->id);
    if (!entry->outer || has_file(entry->path, ".git"))
        entry->bytes = read_object(entry->repository, name, &entry->size);
    free(name);
    if (!entry->bytes && !entry->outer)
        exit(print_error("git could not read an old version of %s", entry->path));
    if (!entry->bytes && submodule_has_changed(entry))
        paths_add(&revision->unread, path_below(revision->top, entry->path));
    for (const char *at = entry->bytes; is_folder && at && at < entry->bytes + entry->size;)
        at = add_child(entry, at);
}

/* One that git does not track, such as an external of CESM 2. NULL if there is none here. */
static struct git_entry *add_inner_repository(struct git_entry *folder, const char *name)
{
    char *path = path_from(folder->path, name);
    if (has_file(path, ".git") &&
        !succeeded(git(folder->repository->top,
                       "--literal-pathspecs ls-files --error-unmatch >/dev/null 2>&1 --", path)))
        return adopt(folder, new_entry(path, find_commit(path, "HEAD"), NULL));
    free(path);
    return NULL;
}

static struct git_entry *child_toward(struct git_entry *folder, const char *rest)
{
    char *name = need(strndup(rest, strcspn(rest, "/")));
    struct git_entry *child = folder->children;
    while (child && strcmp(child->name, name) != 0)
        child = child->next;
    if (!child)
        child = add_inner_repository(folder, name);
    free(name);
    return child;
}

static batchcfg_entry read_below(struct revision *revision, struct git_entry *entry,
                                 const char *path, batchcfg_content *content)
{
    const char *rest = path_below(entry->path, path);
    if (!entry->id || !rest)
        return BATCHCFG_ON_DISK;
    if (*rest) {
        if (entry->kind != BATCHCFG_FOLDER)
            return BATCHCFG_ABSENT;
        read_entry(revision, entry);
        struct git_entry *child = child_toward(entry, rest);
        return child ? read_below(revision, child, path, content) : BATCHCFG_ABSENT;
    }
    if (!content)
        return entry->kind;
    read_entry(revision, entry);
    if (entry->kind != BATCHCFG_FOLDER)
        batchcfg_content_add(content, entry->bytes, entry->size);
    for (const struct git_entry *child = entry->children; child; child = child->next)
        batchcfg_content_add(content, child->name, strlen(child->name));
    return entry->kind;
}

/* The library asks about each of these on its way to every file, so they are not left to the disk.
 */
static batchcfg_entry read_folder_above_top(const char *path, batchcfg_content *content)
{
    DIR *folder = content ? opendir(path) : NULL;
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        batchcfg_content_add(content, entry->d_name, strlen(entry->d_name));
    if (folder)
        closedir(folder);
    return BATCHCFG_FOLDER;
}

batchcfg_entry revision_read(struct revision *revision, const char *path, batchcfg_content *content)
{
    const char *below = path_below(path, revision->top);
    if (below && *below)
        return read_folder_above_top(path, content);
    return read_below(revision, revision->root, path, content);
}

batchcfg_entry working_tree_read(struct revision *revision, const char *path,
                                 batchcfg_content *content)
{
    struct stat status;
    if (lstat(path, &status) == 0) {
        if (content && S_ISDIR(status.st_mode) &&
            read_below(revision, revision->head, path, NULL) == BATCHCFG_FOLDER)
            read_below(revision, revision->head, path, content);
        return BATCHCFG_ON_DISK;
    }
    return paths_hold(&revision->deleted, path)
               ? BATCHCFG_ABSENT
               : read_below(revision, revision->head, path, content);
}

/* ---- Listing files ---- */

struct path_list revision_find(const struct revision *revision, const char *folder,
                               const char *name)
{
    const char *top = revision->top;
    char *words = format_text("ls-files -z --cached --others --exclude-standard --with-tree %s --",
                              revision->root->id);
    char *pattern = format_text(":(glob)**/%s", name);
    struct path_list paths = {0};
    add_listed(&paths, git(top, words, pattern), top, folder);
    if (paths.count == 0)
        add_listed(&paths, git(top, "ls-files -z --recurse-submodules --", pattern), top, folder);
    free(pattern);
    free(words);
    return paths;
}

static struct path_list changes_since(const struct git_entry *root, bool only_deleted)
{
    char *words = format_text("diff -z --name-only --no-renames --ignore-submodules=dirty %s %s --",
                              only_deleted ? "--diff-filter=D" : "", root->id);
    struct path_list paths = {0};
    add_listed(&paths, git(root->path, words, NULL), root->path, root->path);
    free(words);
    return paths;
}

struct path_list revision_changes(const struct revision *revision, bool only_deleted)
{
    return changes_since(revision->root, only_deleted);
}

/* ---- Opening it ---- */

char *branch_point(const char *other)
{
    char *commit = find_commit(".", other ? other : "HEAD");
    if (!other || !commit)
        return other ? need(strdup(other)) : commit; /* revision_open refuses a bad name */
    char *base = first_line(git(".", "merge-base HEAD", commit));
    if (!base) /* a shallow clone may not reach it */
        return commit;
    free(commit);
    return base;
}

static void open_sparse_head(struct revision *revision)
{
    char *is_sparse = first_line(git(revision->top, "config --bool core.sparseCheckout", NULL));
    char *head =
        is_sparse && strcmp(is_sparse, "true") == 0 ? find_commit(revision->top, "HEAD") : NULL;
    free(is_sparse);
    if (!head)
        return;
    revision->head = new_entry(need(strdup(revision->top)), head, NULL);
    revision->deleted = changes_since(revision->head, true);
}

/* It takes over `top`, and says whether that repository, or one around it, has the commit. */
static bool open_in(struct revision *revision, char *top, const char *name)
{
    enum { SHORT_NAME = 10 };
    char *id = find_commit(top, name);
    if (!id) {
        char *outer = first_line(git(top, "rev-parse --show-superproject-working-tree", NULL));
        free(top);
        return outer && open_in(revision, outer, name);
    }
    revision->root = new_entry(top, id, NULL);
    revision->top = top;
    revision->commit = need(strndup(id, SHORT_NAME));
    open_sparse_head(revision);
    return true;
}

bool revision_open(struct revision *revision, const char *path, const char *name)
{
    *revision = (struct revision){0};
    if (!is_folder(path)) {
        char *folder = folder_of(path);
        bool opened = revision_open(revision, folder, name);
        free(folder);
        return opened;
    }
    if (!getenv("GIT_WORK_TREE")) /* git sets it for a hook, and it would make any folder the top */
        unsetenv("GIT_DIR");
    char *top = first_line(git(path, "rev-parse --show-toplevel", NULL));
    if (!top)
        print_error("%s is not in the working tree of a git repository", path);
    else if (!open_in(revision, need(strdup(top)), name))
        print_error("the repository %s has no revision '%s'", top, name);
    free(top);
    return revision->root != NULL;
}

void revision_close(struct revision *revision)
{
    free_entries(revision->root);
    free_entries(revision->head);
    paths_free(&revision->unread);
    paths_free(&revision->deleted);
    free(revision->commit);
}
