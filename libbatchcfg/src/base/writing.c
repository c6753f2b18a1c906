/* Writes files so that a failure leaves the old ones whole. */
#include "base/writing.h"

#include "base/files.h"
#include "base/guard.h"
#include "base/limits.h"
#include "base/scalar.h"
#include "base/xml_text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

/* ---- Replacing a file ---- */

enum { TEMPORARY_NAME_TRIES = 1000, ATTRIBUTES_SIZE = 4096 };

/* The functions that return an int return 0, an errno value, or this. */
enum { NOT_ALIKE = -1 };

struct target {
    const char *path; /* at the end of any links */
    int descriptor;   /* of this process, if the path names one; or -1 */
    bool exists;
    struct stat status;
};

static int named_descriptor(struct arena *arena, const char *path)
{
    long number;
    bool named = integer_parse(path_name(path), &number) &&
                 files_are_same(path_folder(arena, path), "/dev/fd");
    return named ? (int)number : -1;
}

static struct target find_target(struct arena *arena, const char *path)
{
    struct target target = {0};
    char link[PATH_MAX];
    for (int followed = 0; followed < MAX_LINKS; followed++) {
        target.path = path;
        target.descriptor = named_descriptor(arena, path);
        ssize_t length = target.descriptor < 0 ? readlink(path, link, sizeof link) : -1;
        if (length < 0)
            break;
        path = path_join(arena, path_folder(arena, path), text_slice(arena, link, (size_t)length));
    }
    target.exists = stat(target.path, &target.status) == 0;
    return target;
}

static bool is_stream(const struct target *target)
{
    return target->descriptor >= 0 || (target->exists && !S_ISREG(target->status.st_mode));
}

static int write_all(int descriptor, const char *text, size_t size)
{
    while (size > 0) {
        ssize_t written = write(descriptor, text, size);
        if (written < 0 && errno != EINTR)
            return errno;
        text += greatest(0, written);
        size -= (size_t)greatest(0, written);
    }
    return 0;
}

static int close_after(int descriptor, int error)
{
    return close(descriptor) != 0 && !error ? errno : error;
}

/* Opening /dev/stdout afresh would lose its position, and the >> that the shell gave it. */
static int write_stream(const struct target *target, const char *text)
{
    if (target->descriptor >= 0)
        return write_all(target->descriptor, text, strlen(text));
    int device = open(target->path, O_WRONLY | O_CLOEXEC);
    return device < 0 ? errno : close_after(device, write_all(device, text, strlen(text)));
}

static int set_content(int descriptor, const char *text, size_t size)
{
    int error = lseek(descriptor, 0, SEEK_SET) == 0 ? write_all(descriptor, text, size) : errno;
    if (!error && (ftruncate(descriptor, (off_t)size) != 0 || fsync(descriptor) != 0))
        error = errno;
    return error;
}

static mode_t new_mode(const struct target *target, bool executable)
{
    mode_t mode = target->status.st_mode & 07777;
    return executable ? mode | (mode & 0444) >> 2 : mode;
}

/* An ACL is one of the extended attributes. What is too large to compare counts as different. */
static bool has_attributes_of(int descriptor, const char *path)
{
    char names[ATTRIBUTES_SIZE];
    char old[ATTRIBUTES_SIZE];
    char fresh[ATTRIBUTES_SIZE];
    ssize_t size = listxattr(path, names, sizeof names);
    if (size < 0)
        return errno == ENOTSUP;
    for (const char *name = names; name < names + size; name += strlen(name) + 1) {
        ssize_t length = getxattr(path, name, old, sizeof old);
        if (length < 0 || fgetxattr(descriptor, name, fresh, sizeof fresh) != length ||
            memcmp(old, fresh, (size_t)length) != 0)
            return false;
    }
    return flistxattr(descriptor, fresh, sizeof fresh) == size;
}

static bool make_alike(int descriptor, const struct target *target, bool executable)
{
    return fchown(descriptor, target->status.st_uid, target->status.st_gid) == 0 &&
           fchmod(descriptor, new_mode(target, executable)) == 0 &&
           has_attributes_of(descriptor, target->path);
}

/* Not mkstemp, so that a new file gets the umask's mode, which cannot be read without a race. */
static int create_beside(struct arena *arena, const char *path, mode_t mode, const char **name)
{
    for (int attempt = 0;; attempt++) {
        *name = text_format(arena, "%s.%ld-%d.tmp", path, (long)getpid(), attempt);
        int descriptor = open(*name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor >= 0 || errno != EEXIST || attempt == TEMPORARY_NAME_TRIES)
            return descriptor;
    }
}

static int rename_over(struct arena *arena, const struct target *target, const char *text,
                       bool executable)
{
    if (target->exists && target->status.st_nlink > 1)
        return NOT_ALIKE;
    const char *temporary;
    int descriptor = create_beside(arena, target->path, executable ? 0777 : 0666, &temporary);
    if (descriptor < 0)
        return target->exists && errno == EACCES ? NOT_ALIKE : errno;
    bool alike = !target->exists || make_alike(descriptor, target, executable);
    int error =
        close_after(descriptor, alike ? set_content(descriptor, text, strlen(text)) : NOT_ALIKE);
    if (!error && rename(temporary, target->path) != 0)
        error = errno;
    if (error)
        unlink(temporary);
    return error;
}

/* A failed write is undone. The old content still has its blocks, so it fits even on a full disk.
 */
static int overwrite(const struct target *target, const struct source *old, const char *text,
                     bool executable)
{
    int descriptor = open(target->path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0)
        return errno;
    if (executable && !(target->status.st_mode & S_IXUSR) &&
        fchmod(descriptor, new_mode(target, executable)) != 0)
        return close_after(descriptor, errno);
    int error = set_content(descriptor, text, strlen(text));
    if (error) {
        set_content(descriptor, old->text, old->size);
        error = ftruncate(descriptor, (off_t)old->size) == 0 ? error : errno;
    }
    return close_after(descriptor, error);
}

static _Noreturn void refuse_to_write(struct findings *findings, const char *path,
                                      const char *reason, const char *help)
{
    add_error(findings, NULL, RULE_IO, help, "cannot write %s: %s", path, reason);
    guard_raise(BATCHCFG_IO);
}

static bool is_configuration(struct arena *arena, struct findings *findings,
                             const struct target *target)
{
    if (target->status.st_size > MAX_FILE_SIZE || access(target->path, R_OK) != 0)
        return false;
    const struct source *old = path_read(arena, findings, target->path);
    return format_is_ours(arena, old->text, old->size);
}

void file_check_replace(struct arena *arena, struct findings *findings, const char *path,
                        const char *text)
{
    struct target target = find_target(arena, path);
    if (target.exists && S_ISDIR(target.status.st_mode))
        refuse_io(findings, "write", path, EISDIR);
    if (is_stream(&target))
        return;
    if (target.exists && !(target.status.st_mode & 0222)) /* which holds for root too */
        refuse_to_write(findings, path, "the file is read-only", "make it writable first");
    const char *changed = target.exists ? target.path : path_folder(arena, target.path);
    if (faccessat(AT_FDCWD, changed, W_OK, AT_EACCESS) != 0)
        refuse_io(findings, "write", path, errno);
    if (target.exists && is_configuration(arena, findings, &target) &&
        !format_is_ours(arena, text, strlen(text)))
        refuse_to_write(findings, path,
                        "it is a configuration file, which the output would destroy",
                        "give the output another name");
}

void file_replace(struct arena *arena, struct findings *findings, const char *path,
                  const char *text, bool executable)
{
    file_check_replace(arena, findings, path, text);
    struct target target = find_target(arena, path);
    int error = is_stream(&target) ? write_stream(&target, text)
                                   : rename_over(arena, &target, text, executable);
    if (error == NOT_ALIKE)
        error = overwrite(&target, path_read(arena, findings, target.path), text, executable);
    if (error)
        refuse_io(findings, "write", path, error);
}

/* ---- Creating new files ---- */

bool path_is_taken(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

static void make_folders_for(struct arena *arena, struct findings *findings, const char *path)
{
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        const char *folder = text_slice(arena, path, (size_t)(slash - path));
        if (!folder_exists(folder) && mkdir(folder, 0777) != 0)
            refuse_io(findings, "make the folder", folder, errno);
    }
}

/* Returns an errno value, or 0. */
static int create(const char *path, const char *text)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return errno;
    int error = close_after(descriptor, write_all(descriptor, text, strlen(text)));
    if (error)
        remove(path);
    return error;
}

void files_create(struct arena *arena, struct findings *findings, const char *folder,
                  const string_list *names, const string_list *texts)
{
    const char **paths = NEW_ARRAY(arena, const char *, names->count);
    for (size_t i = 0; i < names->count; i++) {
        paths[i] = path_join(arena, folder, names->items[i]);
        make_folders_for(arena, findings, paths[i]);
    }
    for (size_t i = 0; i < names->count; i++) {
        int error = create(paths[i], texts->items[i]);
        if (!error)
            continue;
        for (size_t made = 0; made < i; made++)
            remove(paths[made]);
        refuse_io(findings, "write", paths[i], error);
    }
}

/* ---- Lock files ---- */

struct lock {
    const char *path;
    int descriptor;
    bool ours; /* to remove */
};

/* Closing alone would not unlock it while another thread's child has yet to exec. */
static void release(void *object)
{
    const struct lock *lock = object;
    if (lock->ours)
        unlink(lock->path);
    flock(lock->descriptor, LOCK_UN);
    close(lock->descriptor);
}

/* The last holder may have removed the file between our opening and our locking it. */
static bool is_still_there(const struct lock *lock)
{
    struct stat held;
    struct stat named;
    return fstat(lock->descriptor, &held) == 0 && stat(lock->path, &named) == 0 &&
           held.st_ino == named.st_ino;
}

/* NFS locks only what is open for writing, so all who can reach the file may write it. */
static int open_shared(const char *path)
{
    int descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor >= 0)
        fchmod(descriptor, 0666);
    if (descriptor >= 0 || errno != EEXIST)
        return descriptor;
    descriptor = open(path, O_RDWR | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0 && errno == EACCES)
        descriptor = open(path, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0 && errno == ENOENT)
        errno = EWOULDBLOCK;
    return descriptor;
}

int lock_try(struct arena *arena, const char *path)
{
    struct lock *lock = NEW(arena, struct lock);
    *lock = (struct lock){.path = path, .descriptor = open_shared(path)};
    if (lock->descriptor < 0)
        return errno;
    arena_defer(arena, release, lock);
    int error = flock(lock->descriptor, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
    if (!error && !is_still_there(lock))
        error = EWOULDBLOCK;
    lock->ours = error != EWOULDBLOCK;
    return error;
}
