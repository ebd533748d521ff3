#include "tools/cli/run/hangup.h"

#include "base/threads.h"
#include "tools/cli/report/messages.h"
#include "tools/cli/video/child.h"
#include <errno.h>
#include <poll.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A reader may leave with all that it wanted a moment before the input ends, and all is well. */
#define GRACE_SECONDS 1

static struct pollfd watched;
static const char *watched_name;
static atomic_bool ignored;

static void *watch(void *unused)
{
    while (poll(&watched, 1, -1) < 0 && errno == EINTR)
        continue;
    sleep(GRACE_SECONDS);
    if (ignored || !(watched.revents & (POLLERR | POLLHUP)))
        return unused;
    report_error(watched_name, "cannot write: %s", strerror(EPIPE));
    children_abandon();
    _exit(FAILED);
}

void hangup_watch(FILE *output, const char *name)
{
    struct stat found;
    if (fstat(fileno(output), &found) != 0 || !(S_ISFIFO(found.st_mode) || S_ISSOCK(found.st_mode)))
        return;
    watched.fd = fileno(output);
    watched_name = name;
    pthread_t thread;
    if (threads_start(&thread, 1, watch, NULL))
        pthread_detach(thread);
}

void hangup_ignore(void)
{
    ignored = true;
}
