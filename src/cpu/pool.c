#include "cpu/pool.h"

#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct task_list {
    task_function *function;
    void *shared;
    size_t count;
    atomic_size_t next;
} task_list;

struct pool {
    pthread_mutex_t lock;
    pthread_cond_t wanted, finished;
    task_list *tasks;
    int vacancies; /* How many more threads may join in. */
    int busy;
    bool stopping;
    pid_t process; /* A forked child has none of the threads, and must not wait for them. */
    int thread_count;
    pthread_t thread[];
};

static void take_tasks(task_list *tasks, int worker)
{
    for (size_t task; (task = atomic_fetch_add(&tasks->next, 1)) < tasks->count;)
        tasks->function(tasks->shared, task, worker);
}

static void *serve(void *argument)
{
    pool *pool = argument;
    /* A thread inherits its maker's rounding and flush-to-zero. */
    (void)fesetenv(FE_DFL_ENV);
    pthread_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        if (pool->vacancies == 0) {
            pthread_cond_wait(&pool->wanted, &pool->lock);
            continue;
        }
        int worker = pool->vacancies--;
        pool->busy++;
        pthread_mutex_unlock(&pool->lock);
        take_tasks(pool->tasks, worker);
        pthread_mutex_lock(&pool->lock);
        if (--pool->busy == 0)
            pthread_cond_signal(&pool->finished);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

/* With signals blocked, so that the application's handlers run on its own threads. */
static int start_threads(pool *pool, int count)
{
    sigset_t all, callers;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &callers);
    int error = 0;
    while (pool->thread_count < count && error == 0) {
        error = pthread_create(&pool->thread[pool->thread_count], NULL, serve, pool);
        pool->thread_count += error == 0;
    }
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    return error;
}

int pool_start(int threads, pool **started)
{
    pool *pool = calloc(1, sizeof *pool + (size_t)threads * sizeof(pthread_t));
    if (!pool)
        return ENOMEM;
    pool->process = getpid();
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->wanted, NULL);
    pthread_cond_init(&pool->finished, NULL);
    int error = start_threads(pool, threads - 1);
    if (error != 0)
        pool_stop(pool);
    else
        *started = pool;
    return error;
}

static void end_threads(pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->wanted);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->thread_count; i++)
        pthread_join(pool->thread[i], NULL);
    pthread_cond_destroy(&pool->finished);
    pthread_cond_destroy(&pool->wanted);
    pthread_mutex_destroy(&pool->lock);
}

void pool_stop(pool *pool)
{
    if (pool && pool->process == getpid())
        end_threads(pool);
    free(pool);
}

static void invite(pool *pool, task_list *tasks, int helpers)
{
    pthread_mutex_lock(&pool->lock);
    pool->tasks = tasks;
    pool->vacancies = helpers;
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < helpers; i++)
        pthread_cond_signal(&pool->wanted);
}

/* A thread that has not woken yet is not waited for. */
static void dismiss(pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->vacancies = 0;
    while (pool->busy > 0)
        pthread_cond_wait(&pool->finished, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

void pool_run(pool *pool, int workers, size_t tasks, task_function *function, void *shared)
{
    task_list list = {.function = function, .shared = shared, .count = tasks};
    int helpers = ((size_t)workers < tasks ? workers : (int)tasks) - 1;
    bool helped = helpers > 0 && pool->process == getpid();
    if (helped)
        invite(pool, &list, helpers);
    take_tasks(&list, 0);
    if (helped)
        dismiss(pool);
}
