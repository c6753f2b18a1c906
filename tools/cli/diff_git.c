#include "diff_git.h"

#include "git.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Its paths are absolute, with their folders' links resolved, as git has them. */
struct history {
    struct revision revision;
    char *here;
    char *label;             /* "E3SM@1a2b3c4d5e", which is how messages name the revision's top */
    char *label_path;        /* where the library looks for that: in the current folder */
    char *source;            /* what --srcroot or --machines-dir names, or NULL */
    bool source_has_history; /* it holds PATH; any other is the same on both sides */
    batchcfg_file *overlays;
    size_t overlay_count;
    batchcfg_location *location;
};

/* The locator refuses a `srcroot` that is not one. */
bool is_checkout(const char *folder)
{
    batchcfg_site_options options = BATCHCFG_SITE_OPTIONS_INIT;
    options.srcroot = folder;
    batchcfg_location *location;
    batchcfg_status status = batchcfg_locate(folder, &options, NULL, &location);
    batchcfg_location_free(location);
    return status == BATCHCFG_OK;
}

/* ---- The readers ---- */

/* The folders that lead to a file on disk may be newer than the revision. */
static bool is_on_disk(const char *shared, const char *path, bool *leads_there)
{
    *leads_there |= path_below(path, shared) != NULL;
    return path_below(shared, path) != NULL;
}

static batchcfg_entry read_old(void *context, const char *path, batchcfg_content *content)
{
    struct history *history = context;
    if (strcmp(path, history->label_path) == 0) {
        batchcfg_content_add(content, history->revision.top, strlen(history->revision.top));
        return BATCHCFG_LINK;
    }
    bool leads_to_disk = false;
    for (size_t i = 0; i < history->overlay_count; i++)
        if (is_on_disk(history->overlays[i].path, path, &leads_to_disk))
            return BATCHCFG_ON_DISK;
    if (history->source && !history->source_has_history &&
        is_on_disk(history->source, path, &leads_to_disk))
        return BATCHCFG_ON_DISK;
    batchcfg_entry kind = revision_read(&history->revision, path, content);
    return kind == BATCHCFG_ABSENT && leads_to_disk ? BATCHCFG_FOLDER : kind;
}

static batchcfg_entry read_new(void *context, const char *path, batchcfg_content *content)
{
    return working_tree_read(&((struct history *)context)->revision, path, content);
}

/* ---- The file that PATH stands for ---- */

static bool is_in_revision(struct revision *revision, const char *path)
{
    return revision_read(revision, path, NULL) != BATCHCFG_ABSENT;
}

static bool is_on_either_side(struct revision *revision, const char *folder, const char *name)
{
    char *path = path_from(folder, name);
    bool found = access(path, F_OK) == 0 || is_in_revision(revision, path);
    free(path);
    return found;
}

struct uppermost {
    char *folder; /* of a batch file, so far */
    char *rival;  /* another at that depth, or NULL */
    bool all_siblings;
};

static size_t depth_of(const char *path)
{
    size_t depth = 0;
    for (; *path; path++)
        depth += *path == '/';
    return depth;
}

static void consider(struct uppermost *found, const char *file)
{
    char *folder = folder_of(file);
    if (!found->folder || depth_of(folder) < depth_of(found->folder)) {
        free(found->folder);
        free(found->rival);
        *found = (struct uppermost){.folder = folder, .all_siblings = true};
    } else if (depth_of(folder) == depth_of(found->folder) && strcmp(folder, found->folder) != 0) {
        size_t parent = (size_t)(name_of(folder) - folder);
        found->all_siblings &= strncmp(folder, found->folder, parent) == 0;
        free(found->rival);
        found->rival = folder;
    } else {
        free(folder);
    }
}

static char *file_meant(struct revision *revision, const char *path, bool may_widen);

/* Several side by side are machines' folders in one. With `may_widen`, a folder that has none gives
 * way to the whole repository. */
static char *uppermost_batch_file(struct revision *revision, const char *start, bool may_widen)
{
    struct uppermost found = {0};
    char *file = NULL;
    struct path_list files = revision_find(revision, start, BATCH_FILE);
    for (size_t i = 0; i < files.count; i++)
        consider(&found, files.items[i]);
    paths_free(&files);
    if (!found.folder && may_widen)
        file = file_meant(revision, revision->top, false);
    else if (!found.folder)
        print_error("there is no " BATCH_FILE " in or below %s", start);
    else if (found.rival && !found.all_siblings)
        print_error("both %s and %s hold machine files; name one", found.folder, found.rival);
    else
        file = path_from(found.folder, found.rival ? "../" BATCH_FILE : BATCH_FILE);
    free(found.folder);
    free(found.rival);
    return file;
}

/* A folder stands for its batch file, which need not exist, unless it is a checkout. NULL once this
 * has printed why. */
static char *file_meant(struct revision *revision, const char *path, bool may_widen)
{
    if (!is_on_either_side(revision, path, ".")) {
        print_error("%s is neither in the working tree nor in revision %s", path, revision->commit);
        return NULL;
    }
    if (is_checkout(path) ||
        (!is_folder(path) && revision_read(revision, path, NULL) != BATCHCFG_FOLDER))
        return need(strdup(path));
    if (is_on_either_side(revision, path, BATCH_FILE) ||
        is_on_either_side(revision, path, MACHINES_FILE))
        return path_from(path, BATCH_FILE);
    return uppermost_batch_file(revision, path, may_widen);
}

/* ---- Loading ---- */

static batchcfg_site_options with_source(batchcfg_site_options options, const char *source)
{
    options.srcroot = options.srcroot ? source : NULL;
    options.machines_dir = options.machines_dir ? source : NULL;
    return options;
}

static batchcfg_site_options old_options(struct history *history, batchcfg_site_options options)
{
    bool is_new =
        history->source_has_history && !is_in_revision(&history->revision, history->source);
    options = with_source(options, is_new ? NULL : history->source);
    options.overlays = history->overlays;
    options.reader = read_old;
    options.context = history;
    return options;
}

/* A path as messages should give it: from `folder`, which they call `label`. It may be NULL. */
static char *spelling(const char *path, const char *folder, const char *label)
{
    const char *below = path ? path_below(folder, path) : NULL;
    if (!below)
        return path ? need(strdup(path)) : NULL;
    return *label && *below ? format_text("%s/%s", label, below)
                            : need(strdup(*below ? below : (*label ? label : ".")));
}

static batchcfg_site *load_location(const struct invocation *invocation,
                                    const struct history *history, batchcfg_site_options options)
{
    bool is_old = options.reader == read_old;
    const char *folder = is_old ? history->revision.top : history->here;
    const char *label = is_old ? history->label : "";
    char *top = spelling(history->location->folder, folder, label);
    char *extra = spelling(history->location->extra, folder, label);
    const char *named = options.srcroot ? options.srcroot : options.machines_dir;
    char *source = history->source_has_history ? spelling(named, folder, label) : NULL;
    options = with_source(options, source ? source : named);
    options.location = &(batchcfg_location){top, history->location->machine, extra};
    options.no_builtin_machines = true;
    batchcfg_site *site;
    batchcfg_site_load(&options, invocation->diagnostics, &site);
    free(source);
    free(extra);
    free(top);
    return site;
}

/* The file is located once, on a side that has it, so that both sides are of the same site. */
static void load_both(const struct invocation *invocation, const char *file, struct sides *sides)
{
    struct history *history = sides->history;
    batchcfg_site_options old = old_options(history, invocation->site);
    batchcfg_site_options new = with_source(invocation->site, history->source);
    new.reader = history->revision.head ? read_new : NULL;
    new.context = history;
    bool was_deleted = access(file, F_OK) != 0 && is_in_revision(&history->revision, file);
    if (batchcfg_locate(file, was_deleted ? &old : &new, invocation->diagnostics,
                        &history->location) != BATCHCFG_OK)
        return;
    if (history->source_has_history && !is_folder(history->source))
        new = with_source(new, NULL);
    sides->machine = history->location->machine;
    sides->before = load_location(invocation, history, old);
    if (sides->before)
        sides->after = load_location(invocation, history, new);
}

/* ---- Opening the history ---- */

static void note_overlays(struct history *history, const batchcfg_site_options *site)
{
    history->overlays = need(calloc(site->overlay_count + 1, sizeof *history->overlays));
    history->overlay_count = site->overlay_count;
    for (size_t i = 0; i < site->overlay_count; i++) {
        char *real = realpath(site->overlays[i].path, NULL);
        history->overlays[i].path = real ? real : path_from(history->here, site->overlays[i].path);
    }
}

struct sides load_git_sides(const struct invocation *invocation)
{
    struct history *history = need(calloc(1, sizeof *history));
    struct sides sides = {.history = history};
    history->here = real_path(".");
    const batchcfg_site_options *site = &invocation->site;
    const char *source = site->srcroot ? site->srcroot : site->machines_dir;
    const char *named = invocation->operands.count ? invocation->operands.items[0] : source;
    char *path = real_path(named ? named : ".");
    history->source = source ? real_path(source) : NULL;
    history->source_has_history = source && path_below(history->source, path);
    note_overlays(history, site);
    struct revision *revision = &history->revision;
    sides.unread = &revision->unread;
    char *file = revision_open(revision, path, invocation->revision)
                     ? file_meant(revision, path, !named)
                     : NULL;
    if (file) {
        history->label = format_text("%s@%s", name_of(revision->top), revision->commit);
        history->label_path = path_from(history->here, history->label);
        load_both(invocation, file, &sides);
    }
    free(file);
    free(path);
    return sides;
}

void history_free(struct history *history)
{
    if (!history)
        return;
    for (size_t i = 0; i < history->overlay_count; i++)
        free((char *)history->overlays[i].path);
    free(history->overlays);
    batchcfg_location_free(history->location);
    revision_close(&history->revision);
    free(history->source);
    free(history->label_path);
    free(history->label);
    free(history->here);
    free(history);
}
