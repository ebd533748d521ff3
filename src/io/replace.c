#include "io/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#define ACL_ATTRIBUTE "system.posix_acl_access"
#define MAX_LINKS 40
#define READ_WRITE_ALL 0666
#define ATTRIBUTES_SIZE 65536 /* The most that Linux allows for the names, and for each value. */

static size_t folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

/* The links under /proc, where /dev/stdout leads, stand for open files rather than for names. */
static bool stands_for_open_file(const struct stat *link)
{
    struct stat proc;
    return lstat("/proc/self", &proc) == 0 && proc.st_dev == link->st_dev;
}

/* Unlike realpath(), follows a link whose target is yet to be made. Returns an errno, which is
 * ENOENT for a new file. */
static int follow_links(char path[PATH_MAX], struct stat *found)
{
    for (int links = 0; links < MAX_LINKS; links++) {
        if (lstat(path, found) != 0)
            return errno;
        if (!S_ISLNK(found->st_mode) || stands_for_open_file(found))
            return 0;
        char next[PATH_MAX];
        ssize_t length = readlink(path, next, sizeof next);
        if (length <= 0)
            return errno;
        size_t kept = next[0] == '/' ? 0 : folder_length(path);
        if (kept + (size_t)length >= PATH_MAX)
            return ENAMETOOLONG;
        memcpy(path + kept, next, (size_t)length);
        path[kept + (size_t)length] = '\0';
    }
    return ELOOP;
}

/* Not mkstemp(), whose mode would ignore the umask and the folder's default ACL. */
static int open_temporary(replacement *file, mode_t mode)
{
    uint64_t random;
    char name[PATH_MAX];
    if (getrandom(&random, sizeof random, 0) < 0)
        return -1;
    if (snprintf(name, sizeof name, "%.*s.pixweft-%016" PRIx64, (int)folder_length(file->target),
                 file->target, random) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return -1;
    }
    pthread_mutex_lock(&file->lock);
    errno = ECANCELED;
    int descriptor =
        file->abandoned ? -1 : open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor >= 0)
        memcpy(file->temporary, name, strlen(name) + 1);
    pthread_mutex_unlock(&file->lock);
    return descriptor;
}

/* Those that vouch for the old content would be wrong. The ACL is set apart, after the mode. */
static bool is_to_copy(const char *name)
{
    return strcmp(name, ACL_ATTRIBUTE) != 0 && strcmp(name, "security.capability") != 0 &&
           strcmp(name, "security.ima") != 0 && strcmp(name, "security.evm") != 0;
}

/* Returns whether the target has it. */
static bool copy_attribute(const char *target, int descriptor, const char *name, char *value,
                           warnings *warnings)
{
    ssize_t size = getxattr(target, name, value, ATTRIBUTES_SIZE);
    if (size < 0 && (errno == ENODATA || errno == ENOTSUP))
        return false;
    if (size < 0 || fsetxattr(descriptor, name, value, (size_t)size, 0) != 0)
        warnings_add(warnings, "the extended attribute %s could not be kept", name);
    return true;
}

static int open_replacing(replacement *file, const struct stat *old, warnings *warnings)
{
    if (faccessat(AT_FDCWD, file->target, W_OK, AT_EACCESS) != 0)
        return -1;
    char *names = malloc(2 * (size_t)ATTRIBUTES_SIZE);
    int descriptor = names ? open_temporary(file, S_IRUSR | S_IWUSR) : -1;
    if (descriptor >= 0) {
        char *value = names + ATTRIBUTES_SIZE;
        ssize_t size = listxattr(file->target, names, ATTRIBUTES_SIZE);
        for (ssize_t at = 0; at < size; at += (ssize_t)strlen(names + at) + 1)
            if (is_to_copy(names + at))
                copy_attribute(file->target, descriptor, names + at, value, warnings);
        /* Only root may give a file away, and some file systems have no owners or modes at all. */
        if (fchown(descriptor, old->st_uid, old->st_gid) != 0)
            (void)!fchown(descriptor, (uid_t)-1, old->st_gid);
        (void)fchmod(descriptor, old->st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
        /* Where there is an ACL, the mode alone would open the file to its whole group. */
        if (!copy_attribute(file->target, descriptor, ACL_ATTRIBUTE, value, warnings))
            (void)fremovexattr(descriptor, ACL_ATTRIBUTE);
    }
    free(names);
    return descriptor;
}

/* Gives the target a second name, or fails with EEXIST. Where there are no hard links, as on a
 * camera's card, it is moved there. Returns an errno. */
static int back_up_as(const char *target, const char *name, bool *moved)
{
    if (link(target, name) == 0)
        return 0;
    if (errno == EEXIST || errno == ENOENT)
        return errno;
    int claim = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (claim < 0)
        return errno;
    (void)close(claim);
    *moved = rename(target, name) == 0;
    int error = *moved ? 0 : errno;
    if (error)
        (void)unlink(name);
    return error;
}

/* Puts the temporary file in the target's place, after any backup. Returns an errno. */
static int take_name(replacement *file)
{
    bool moved = false;
    int error = file->wants_backup ? EEXIST : ENOENT;
    for (unsigned number = 1; error == EEXIST; number++)
        error = snprintf(file->backup, PATH_MAX, "%s.~%u~", file->target, number) >= PATH_MAX
                    ? ENAMETOOLONG
                    : back_up_as(file->target, file->backup, &moved);
    bool backed_up = !error;
    if (backed_up || error == ENOENT)
        error = rename(file->temporary, file->target) == 0 ? 0 : errno;
    if (backed_up && error)
        (void)(moved ? rename(file->backup, file->target) : unlink(file->backup));
    if (!backed_up || error)
        file->backup[0] = '\0';
    return error;
}

/* Renames or removes the temporary file, if there is one. Returns an errno. */
static int finish_temporary(replacement *file, bool keep)
{
    pthread_mutex_lock(&file->lock);
    int error = file->abandoned ? ECANCELED : 0;
    if (file->temporary[0] && keep)
        error = take_name(file);
    if (file->temporary[0] && (error || !keep))
        (void)unlink(file->temporary);
    file->temporary[0] = '\0';
    pthread_mutex_unlock(&file->lock);
    return error;
}

pxw_status replacement_begin(replacement *file, const char *path, fault *fault, warnings *warnings)
{
    struct stat old;
    file->durable = file->wants_backup = false;
    file->loss = NULL;
    file->backup[0] = '\0';
    int error = snprintf(file->target, sizeof file->target, "%s", path) >= PATH_MAX
                    ? ENAMETOOLONG
                    : follow_links(file->target, &old);
    if (error && (error != ENOENT || !*path))
        return fail_with_errno(fault, "cannot write", error);
    /* Appending respects a shell's ">>" behind /dev/stdout. */
    int descriptor = error                  ? open_temporary(file, READ_WRITE_ALL)
                     : S_ISREG(old.st_mode) ? open_replacing(file, &old, warnings)
                                            : open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    file->stream = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (file->stream)
        return PXW_OK;
    error = errno;
    if (descriptor >= 0)
        (void)close(descriptor);
    finish_temporary(file, false);
    return fail_with_errno(fault, "cannot write", error);
}

pxw_status replacement_end(replacement *file, bool keep, fault *fault)
{
    if (!file->stream)
        return PXW_OK;
    int error = ferror(file->stream) ? EIO : 0;
    /* EINVAL comes from a pipe or a device, which has no disk to reach. */
    if (keep && file->durable &&
        (fflush(file->stream) != 0 || (fsync(fileno(file->stream)) != 0 && errno != EINVAL)))
        error = errno;
    if (fclose(file->stream) != 0)
        error = errno;
    file->stream = NULL;
    int settling = finish_temporary(file, keep && !error);
    error = error ? error : settling;
    return keep && error ? fail_with_errno(fault, "cannot write", error) : PXW_OK;
}

void replacement_abandon(replacement *file)
{
    pthread_mutex_lock(&file->lock);
    file->abandoned = true;
    if (file->temporary[0])
        (void)unlink(file->temporary);
    file->temporary[0] = '\0';
    pthread_mutex_unlock(&file->lock);
}
