#include "tools/cli/video/child.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define DESCRIPTORS 5
#define REASON_LINES 3
#define PIPE_SIZE (1 << 20)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static child *running;

void arguments_add(arguments *arguments, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    (void)vsnprintf(arguments->text + arguments->length, sizeof arguments->text - arguments->length,
                    format, values);
    va_end(values);
    arguments->length = strlen(arguments->text);
}

void widen_pipe(int descriptor)
{
    (void)fcntl(descriptor, F_SETPIPE_SZ, PIPE_SIZE);
}

FILE *child_pipe(const char *name, const char *mode, int *other)
{
    int ends[2], ours = *mode == 'w';
    bool made = pipe2(ends, O_CLOEXEC) == 0;
    FILE *stream = made ? fdopen(ends[ours], mode) : NULL;
    *other = stream ? ends[!ours] : -1;
    if (stream) {
        widen_pipe(*other);
        return stream;
    }
    report_error(name, "cannot make a pipe: %s", strerror(errno));
    for (int i = 0; made && i < 2; i++)
        (void)close(ends[i]);
    return NULL;
}

/* By way of numbers above them all, since one may stand where another is to go. */
static int place_descriptors(posix_spawn_file_actions_t *actions, const int from[DESCRIPTORS])
{
    int spare = DESCRIPTORS, error = 0;
    for (int i = 0; i < DESCRIPTORS; i++)
        spare = from[i] >= spare ? from[i] + 1 : spare;
    for (int i = 0; !error && i < DESCRIPTORS; i++)
        error = from[i]
                    ? posix_spawn_file_actions_adddup2(actions, from[i], spare + i)
                    : posix_spawn_file_actions_addopen(actions, spare + i, "/dev/null", O_RDWR, 0);
    for (int i = 0; !error && i < DESCRIPTORS; i++)
        error = posix_spawn_file_actions_adddup2(actions, spare + i, i);
    return error;
}

/* In a process group of its own, so that Ctrl-C reaches it only through us. Returns an errno. */
static int spawn(child *child, char **words, child_files files)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
    int error = place_descriptors(&actions, (int[]){files.standard_input, files.standard_output,
                                                    child->log, files.input, files.output});
    pthread_mutex_lock(&lock);
    error = error ? error
                  : posix_spawnp(&child->process, child->program, &actions, &attributes, words,
                                 environ);
    if (!error) {
        child->next = running;
        running = child;
    }
    pthread_mutex_unlock(&lock);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

bool child_start(child *child, const char *name, arguments *arguments, child_files files)
{
    char *words[sizeof arguments->text / 2 + 1], *rest;
    words[0] = strtok_r(arguments->text, " ", &rest);
    for (size_t i = 0; words[i]; i++)
        words[i + 1] = strtok_r(NULL, " ", &rest);
    *child = (struct child){.name = name, .log = memfd_create("log", MFD_CLOEXEC)};
    (void)snprintf(child->program, sizeof child->program, "%.15s", arguments->text);
    int error = child->log < 0 ? errno : spawn(child, words, files);
    if (!error)
        return true;
    child->process = 0;
    (void)close(child->log);
    if (error == ENOENT)
        return report_error(name, "video needs ffmpeg, but %s is not on the PATH", child->program);
    return report_error(name, "cannot run %s: %s", child->program, strerror(error));
}

FILE *child_listing(child *child, const char *name, arguments *arguments, int input)
{
    child_files files = {.input = input};
    FILE *listing = child_pipe(name, "r", &files.standard_output);
    if (!listing)
        return NULL;
    bool started = child_start(child, name, arguments, files);
    (void)close(files.standard_output);
    if (started)
        return listing;
    (void)fclose(listing);
    return NULL;
}

/* Its number is given up only under the lock, so no other process can get a signal meant for it. */
static int reap(child *child)
{
    siginfo_t ended;
    while (waitid(P_PID, (id_t)child->process, &ended, WEXITED | WNOWAIT) != 0 && errno == EINTR)
        continue;
    int status = 0;
    pthread_mutex_lock(&lock);
    struct child **link = &running;
    while (*link != child)
        link = &(*link)->next;
    *link = child->next;
    waitpid(child->process, &status, 0);
    child->process = 0;
    pthread_mutex_unlock(&lock);
    return status;
}

/* Without what it starts with, as "[mov,mp4 @ 0x55d0] " or the name of a descriptor. */
static const char *plain_message(const char *line)
{
    for (const char *end; *line == '[' && (end = strstr(line, "] "));)
        line = end + 2;
    line += strspn(line, " ");
    return strncmp(line, CHILD_INPUT ": ", sizeof CHILD_INPUT + 1) == 0
               ? line + sizeof CHILD_INPUT + 1
               : line;
}

/* Takes the first few lines, or the one with the bad sign. Returns whether there is such a one. */
static bool read_log(int descriptor, const char *bad_sign, char *reason, size_t size)
{
    FILE *log = fdopen(descriptor, "r");
    if (!log)
        return close(descriptor) != 0;
    bool readable = fseek(log, 0, SEEK_SET) == 0, bad = false;
    char line[256];
    for (int lines = 0; readable && !bad && fgets(line, sizeof line, log); lines++) {
        line[strcspn(line, "\n")] = '\0';
        bad = bad_sign && fnmatch(bad_sign, line, 0) == 0;
        size_t used = strlen(reason);
        if (lines < REASON_LINES || bad)
            (void)snprintf(reason + used, size - used, "%s%s", used ? "; " : "",
                           plain_message(line));
    }
    (void)fclose(log);
    return bad;
}

bool child_finish(child *child, const char *bad_sign, warner *warn)
{
    char reason[1024] = "";
    int status = reap(child);
    bool bad = read_log(child->log, bad_sign, reason, sizeof reason);
    if (WIFSIGNALED(status))
        return report_error(child->name, "%s died: %s", child->program,
                            strsignal(WTERMSIG(status)));
    if (status != 0 && !*reason)
        return report_error(child->name, "%s failed with status %d", child->program,
                            WEXITSTATUS(status));
    if (status != 0 && (strstr(reason, "Unrecognized option 'fps_mode'") ||
                        strstr(reason, "No match for section 'stream_side_data'")))
        return report_error(child->name, "this ffmpeg is too old; video needs 5.1 or later");
    /* ffmpeg stumbles over the options of an encoder that it lacks, and never comes to its name. */
    if (status != 0 && child->encoder && strstr(reason, "Unrecognized option"))
        return report_error(child->name, "this ffmpeg lacks the encoder %s: %s", child->encoder,
                            reason);
    if (status != 0 || bad)
        return report_error(child->name, "%s failed: %s", child->program, reason);
    if (*reason && warn)
        warn(child->name, "%s says: %s", child->program, reason);
    return true;
}

void child_kill(child *child)
{
    if (!child->process)
        return;
    kill(-child->process, SIGKILL);
    reap(child);
    (void)close(child->log);
}

void children_abandon(void)
{
    pthread_mutex_lock(&lock);
    for (const child *child = running; child; child = child->next) {
        kill(-child->process, SIGKILL);
        waitpid(child->process, NULL, 0);
    }
}
