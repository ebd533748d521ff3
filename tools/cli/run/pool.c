#include "tools/cli/run/pool.h"

#include "base/quota.h"
#include "base/threads.h"
#include "tools/cli/report/messages.h"
#include "tools/cli/report/progress.h"
#include "tools/cli/video/child.h"
#include <stdlib.h>
#include <unistd.h>

/* With a GPU's codec they mostly wait, and its engines need many pictures at once. */
#define CUDA_WORKERS_PER_THREAD 3

typedef struct job {
    void (*work)(worker *worker, void *shared);
    void *shared;
    worker *workers;
    atomic_int started;
} job;

/* Keeps the lock, so that no worker starts or stops before the end. */
static void abandon_files(pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    progress_end();
    /* What the workers would say of ffmpeg's end is no news. */
    (void)ftrylockfile(stderr);
    children_abandon();
    for (int i = 0; i < MAX_WORKERS && pool->worker[i].io; i++)
        pxw_abandon_files(pool->worker[i].io);
}

void workers_abort(pool *pool)
{
    abandon_files(pool);
    _exit(FAILED);
}

/* Dies of the signal in the end, so that a shell's loop stops too. */
static void *watch(void *argument)
{
    pool *pool = argument;
    int number;
    sigwait(&pool->signals, &number);
    abandon_files(pool);
    pthread_sigmask(SIG_UNBLOCK, &pool->signals, NULL);
    (void)raise(number);
    return NULL;
}

static void start_watching(pool *pool)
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
    /* Without it a signal still ends the run, but may leave a temporary file. */
    if (threads_start(&watcher, 1, watch, pool))
        pthread_detach(watcher);
    else
        pthread_sigmask(SIG_UNBLOCK, &pool->signals, NULL);
}

static bool start_codec(pool *pool, pxw_io *io)
{
    int gpu = pool->command->gpu;
    /* Of CUDA's usual 8 channels, the workers' streams would share those that wait for a decoder.
     * More than 16 take too long to start. */
    (void)setenv("CUDA_DEVICE_MAX_CONNECTIONS", "16", false);
    return pxw_cuda_codec_create(io, gpu, &pool->codec) == PXW_OK
               ? gpu_memory_start(&pool->gpu_memory, gpu)
               : report_error(NULL, "--codec cuda: %s", pxw_io_error(io));
}

static bool start_executor(pool *pool, executor *executor, pxw_device device)
{
    if (!executor_start(executor, device, pool->command->gpu))
        return false;
    if (pool->codec)
        gpu_memory_serve(&pool->gpu_memory, executor->context);
    return true;
}

static bool start_worker(pool *pool, worker *worker)
{
    const command *command = worker->command = pool->command;
    worker->expected_runs = 1;
    worker->warn = report_warning;
    pthread_mutex_lock(&pool->lock);
    worker->io = pxw_io_create();
    pthread_mutex_unlock(&pool->lock);
    if (!worker->io)
        return report_error(NULL, "out of memory");
    if (command->codec == CODEC_CUDA && !pool->codec && !start_codec(pool, worker->io))
        return false;
    pxw_io_set_cuda_codec(worker->io, pool->codec, PXW_NO_STREAM);
    return start_executor(pool, &worker->own,
                          command->device == PXW_DEVICE_CPU ? PXW_DEVICE_CPU : PXW_DEVICE_AUTO);
}

static int share_of_threads(const pool *pool, int index, int count)
{
    return pool->threads < count ? 1 : (pool->threads + index) / count;
}

static bool share_threads(pool *pool, int workers)
{
    /* Those that drop out leave their memory to the others. */
    for (int i = workers; i < pool->workers; i++) {
        worker_free_images(&pool->worker[i]);
        executor_drop_plan(&pool->worker[i].own);
    }
    int executors = (workers + WORKERS_PER_EXECUTOR - 1) / WORKERS_PER_EXECUTOR;
    for (int i = executors; i < pool->executors; i++)
        executor_drop_plan(&pool->executor[i]);
    pool->workers = workers;
    pool->executors = executors;
    for (int i = 0; i < workers; i++) {
        worker *worker = &pool->worker[i];
        if (!worker->io && !start_worker(pool, worker))
            return false;
        worker->shared = &pool->executor[i % pool->executors];
        executor_reset(&worker->own, share_of_threads(pool, i, workers));
    }
    for (int i = 0; i < pool->executors; i++) {
        executor *shared = &pool->executor[i];
        if (!shared->context && !start_executor(pool, shared, pool->command->device))
            return false;
        executor_reset(shared, share_of_threads(pool, i, pool->executors));
    }
    return true;
}

bool workers_start(pool *pool, const command *command)
{
    pool->command = command;
    pool->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    pool->memory = memory_budget();
    pool->threads =
        threads_that_fit(pool->memory, command->threads ? command->threads : usable_cores());
    start_watching(pool);
    return share_threads(pool, 1);
}

void workers_stop(pool *pool)
{
    for (int i = 0; i < MAX_WORKERS && pool->worker[i].io; i++) {
        worker *worker = &pool->worker[i];
        /* If a signal has come, this waits for the end that it brings. */
        pthread_mutex_lock(&pool->lock);
        pxw_io_destroy(worker->io);
        worker->io = NULL;
        pthread_mutex_unlock(&pool->lock);
        worker_free_images(worker);
        executor_stop(&worker->own);
    }
    for (int i = 0; i < MAX_WORKERS / WORKERS_PER_EXECUTOR; i++)
        executor_stop(&pool->executor[i]);
    gpu_memory_stop(&pool->gpu_memory);
    pxw_cuda_codec_destroy(pool->codec);
}

static void *work_as_next(void *argument)
{
    job *job = argument;
    job->work(&job->workers[job->started++], job->shared);
    return NULL;
}

int workers_at_most(const pool *pool)
{
    int count = pool->threads * (pool->codec ? CUDA_WORKERS_PER_THREAD : 1);
    return count < MAX_WORKERS ? count : MAX_WORKERS;
}

bool workers_muster(pool *pool, size_t most)
{
    int count = workers_at_most(pool);
    return share_threads(pool, most < (size_t)count ? (int)most : count);
}

bool workers_run(pool *pool, size_t most, void (*work)(worker *worker, void *shared), void *shared)
{
    if (!workers_muster(pool, most))
        return false;
    threads_run(pool->workers, work_as_next, &(job){work, shared, pool->worker, 0});
    return true;
}
