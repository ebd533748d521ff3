#include "tools/cli/team.h"

#include "tools/cli/progress.h"
#include "tools/cli/say.h"
#include <sched.h>
#include <string.h>

typedef struct errand {
    void (*work)(worker *worker, void *shared);
    worker *worker;
    void *shared;
    pthread_t thread;
} errand;

/* Dies of the signal in the end, so that a shell's loop stops too. */
static void *watch(void *argument)
{
    team *team = argument;
    int number;
    sigwait(&team->signals, &number);
    pthread_mutex_lock(&team->lock);
    progress_end();
    for (int i = 0; i < team->count; i++)
        pxw_abandon_files(team->worker[i].io);
    pthread_sigmask(SIG_UNBLOCK, &team->signals, NULL);
    (void)raise(number);
    return NULL;
}

static bool start_watching(team *team)
{
    static const int fatal[] = {SIGINT,  SIGTERM, SIGHUP,  SIGQUIT,
                                SIGXCPU, SIGUSR1, SIGUSR2, SIGALRM};
    sigemptyset(&team->signals);
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++) {
        /* What nohup or a shell has set to be ignored stays so. */
        struct sigaction action;
        if (sigaction(fatal[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&team->signals, fatal[i]);
    }
    pthread_sigmask(SIG_BLOCK, &team->signals, NULL);
    pthread_t watcher;
    int error = pthread_create(&watcher, NULL, watch, team);
    if (error)
        say(NULL, "cannot start a thread: %s", strerror(error));
    else
        pthread_detach(watcher);
    return !error;
}

static bool add_worker(team *team, int threads)
{
    bool started = worker_start(&team->worker[team->count], team->command, threads);
    pthread_mutex_lock(&team->lock);
    team->count++;
    pthread_mutex_unlock(&team->lock);
    return started;
}

bool team_start(team *team, const command *command)
{
    cpu_set_t cores;
    team->command = command;
    team->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    team->threads = command->threads                                  ? command->threads
                    : sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores)
                                                                      : MAX_WORKERS;
    return start_watching(team) && add_worker(team, team->threads);
}

void team_stop(team *team)
{
    /* If a signal has come, this waits for the end that it brings. */
    pthread_mutex_lock(&team->lock);
    int count = team->count;
    team->count = 0;
    pthread_mutex_unlock(&team->lock);
    while (count > 0)
        worker_stop(&team->worker[--count]);
}

static void *run_errand(void *argument)
{
    const errand *errand = argument;
    errand->work(errand->worker, errand->shared);
    return NULL;
}

bool team_run(team *team, size_t most, void (*work)(worker *worker, void *shared), void *shared)
{
    int count = team->threads < MAX_WORKERS ? team->threads : MAX_WORKERS;
    count = most < (size_t)count ? (int)most : count;
    worker_set_threads(team->worker, team->threads / count);
    while (team->count < count)
        if (!add_worker(team, (team->threads + team->count) / count))
            return false;

    /* Workers take their pictures from one queue, so one that cannot start is only missed. */
    errand errands[MAX_WORKERS];
    int started = 1;
    for (; started < count; started++) {
        errands[started] =
            (errand){.work = work, .worker = &team->worker[started], .shared = shared};
        if (pthread_create(&errands[started].thread, NULL, run_errand, &errands[started]) != 0)
            break;
    }
    work(team->worker, shared);
    while (started > 1)
        pthread_join(errands[--started].thread, NULL);
    return true;
}
