#include "tools/cli/run/pool.h"

#include "tools/cli/report/messages.h"
#include "tools/cli/report/progress.h"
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
    pool *pool = argument;
    int number;
    sigwait(&pool->signals, &number);
    pthread_mutex_lock(&pool->lock);
    progress_end();
    for (int i = 0; i < pool->count; i++)
        pxw_abandon_files(pool->worker[i].io);
    pthread_sigmask(SIG_UNBLOCK, &pool->signals, NULL);
    (void)raise(number);
    return NULL;
}

static bool start_watching(pool *pool)
{
    static const int fatal[] = {SIGINT,  SIGTERM, SIGHUP,  SIGQUIT,
                                SIGXCPU, SIGUSR1, SIGUSR2, SIGALRM};
    sigemptyset(&pool->signals);
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++) {
        /* What nohup or a shell has set to be ignored stays so. */
        struct sigaction action;
        if (sigaction(fatal[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&pool->signals, fatal[i]);
    }
    pthread_sigmask(SIG_BLOCK, &pool->signals, NULL);
    pthread_t watcher;
    int error = pthread_create(&watcher, NULL, watch, pool);
    if (error)
        report_error(NULL, "cannot start a thread: %s", strerror(error));
    else
        pthread_detach(watcher);
    return !error;
}

static bool add_worker(pool *pool, int threads)
{
    bool started = worker_start(&pool->worker[pool->count], pool->command, threads);
    pthread_mutex_lock(&pool->lock);
    pool->count++;
    pthread_mutex_unlock(&pool->lock);
    return started;
}

bool pool_start(pool *pool, const command *command)
{
    cpu_set_t cores;
    pool->command = command;
    pool->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    pool->threads = command->threads                                  ? command->threads
                    : sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores)
                                                                      : MAX_WORKERS;
    return start_watching(pool) && add_worker(pool, pool->threads);
}

void pool_stop(pool *pool)
{
    /* If a signal has come, this waits for the end that it brings. */
    pthread_mutex_lock(&pool->lock);
    int count = pool->count;
    pool->count = 0;
    pthread_mutex_unlock(&pool->lock);
    while (count > 0)
        worker_stop(&pool->worker[--count]);
}

static void *run_errand(void *argument)
{
    const errand *errand = argument;
    errand->work(errand->worker, errand->shared);
    return NULL;
}

bool pool_run(pool *pool, size_t most, void (*work)(worker *worker, void *shared), void *shared)
{
    int count = pool->threads < MAX_WORKERS ? pool->threads : MAX_WORKERS;
    count = most < (size_t)count ? (int)most : count;
    worker_set_threads(pool->worker, pool->threads / count);
    while (pool->count < count)
        if (!add_worker(pool, (pool->threads + pool->count) / count))
            return false;

    /* Workers take their pictures from one queue, so one that cannot start is only missed. */
    errand errands[MAX_WORKERS];
    int started = 1;
    for (; started < count; started++) {
        errands[started] =
            (errand){.work = work, .worker = &pool->worker[started], .shared = shared};
        if (pthread_create(&errands[started].thread, NULL, run_errand, &errands[started]) != 0)
            break;
    }
    work(pool->worker, shared);
    while (started > 1)
        pthread_join(errands[--started].thread, NULL);
    return true;
}
