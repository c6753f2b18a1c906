#include "since.h"

#include <stdlib.h>
#include <string.h>

static batchcfg_entry read_old(void *revision, const char *path, batchcfg_content *content)
{
    return revision_read(revision, path, content);
}

static batchcfg_entry read_new(void *revision, const char *path, batchcfg_content *content)
{
    return working_tree_read(revision, path, content);
}

static void use_revision(struct since *since, batchcfg_lint_options *options)
{
    options->since = read_old;
    options->reader = since->revision.head && !options->fix ? read_new : NULL;
    options->context = &since->revision;
}

/* Outside the repository both versions are the disk's, and every finding would pass for old. */
static bool is_in_repository(const struct revision *revision, const char *path)
{
    char *real = real_path(path);
    bool is_inside = path_below(revision->top, real) != NULL;
    free(real);
    if (!is_inside)
        print_error("%s is not in the repository %s, so lint it by itself", path, revision->top);
    return is_inside;
}

/* The repository is that of the first thing to be linted. */
static bool open_named(struct since *since, const struct invocation *invocation,
                       batchcfg_lint_options *options)
{
    const char *candidates[] = {since->paths.count ? since->paths.items[0] : NULL,
                                options->overlay_count ? options->overlays[0].path : NULL,
                                options->caseroot,
                                options->srcroot,
                                options->machines_dir,
                                "."};
    const char **first = candidates;
    while (!*first)
        first++;
    char *path = real_path(options->skip_unrelated ? "." : *first);
    bool opened = revision_open(&since->revision, path, invocation->revision);
    free(path);
    for (size_t i = 0; opened && i < since->paths.count; i++)
        opened = is_in_repository(&since->revision, since->paths.items[i]);
    use_revision(since, options);
    return opened;
}

static bool looks_like_machine_file(const char *path)
{
    char *folder = folder_of(path);
    const char *suffix = strrchr(name_of(path), '.');
    bool looks_so = (suffix && strcmp(suffix, ".xml") == 0) ||
                    (*name_of(path) != '.' && has_file(folder, BATCH_FILE));
    free(folder);
    return looks_so;
}

/* A commit names only files that have changed. --all-files names the others too, and is then not
 * taken for a change just because, say, the hook's own configuration is new. */
static bool names_a_change(const struct since *since)
{
    struct path_list changed = revision_changes(&since->revision, false);
    bool all = true;
    bool some = false;
    for (size_t i = 0; i < since->paths.count; i++) {
        char *path = real_path(since->paths.items[i]);
        bool has_changed = paths_hold(&changed, path);
        all &= has_changed || is_folder(path); /* one of the hook's args, or a submodule */
        some |= has_changed && looks_like_machine_file(path);
        free(path);
    }
    paths_free(&changed);
    return all || some;
}

/* pre-commit names no deleted file. They are spelt from the top, where it runs, as the others are.
 */
static void add_deleted(struct since *since)
{
    struct path_list deleted = revision_changes(&since->revision, true);
    char *here = real_path(".");
    for (size_t i = 0; i < deleted.count; i++) {
        const char *below = path_below(here, deleted.items[i]);
        paths_add(&since->paths, below ? below : deleted.items[i]);
    }
    free(here);
    paths_free(&deleted);
}

/* pre-commit, too, takes the changes from where the branch left its --from-ref. */
static bool open_for_hook(struct since *since, batchcfg_lint_options *options)
{
    const char *from = getenv("PRE_COMMIT_FROM_REF");
    char *commit = branch_point(from && *from ? from : NULL);
    if (!commit)
        return true;
    char *here = real_path(".");
    bool opened = revision_open(&since->revision, here, commit);
    free(here);
    free(commit);
    if (opened && names_a_change(since))
        use_revision(since, options);
    return opened;
}

bool since_open(struct since *since, const struct invocation *invocation,
                batchcfg_lint_options *options)
{
    *since = (struct since){0};
    for (size_t i = 0; i < invocation->operands.count; i++)
        paths_add(&since->paths, invocation->operands.items[i]);
    bool is_hook = options->skip_unrelated;
    if (invocation->revision && !open_named(since, invocation, options))
        return false;
    if (!invocation->revision && is_hook && !options->write_baseline &&
        !open_for_hook(since, options))
        return false;
    if (is_hook && options->since)
        add_deleted(since);
    return true;
}

void since_close(struct since *since)
{
    revision_close(&since->revision);
    paths_free(&since->paths);
}
