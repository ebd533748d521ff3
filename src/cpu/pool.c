#include "cpu/pool.h"

#include "base/clock.h"
#include "base/float_mode.h"
#include "base/threads.h"
#include <setjmp.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

/* How long a thread watches before it sleeps. Jobs often follow each other sooner than it wakes. */
#define WATCH_SECONDS 200e-6

#define ALL (-1)

typedef struct task_list {
    task_function *function;
    void *shared;
    size_t count;
    atomic_size_t next;
} task_list;

/* Only the caller's thread touches the meter. */
typedef struct watch {
    meter *meter;
    pthread_t caller;
    jmp_buf job_start;
    double part_end;
    size_t rounds_left;
    double task_share;      /* Of the call, for each task of the present run. */
    atomic_size_t finished; /* Of those tasks. */
    atomic_bool cancelled;
} watch;

struct pool {
    pthread_mutex_t lock; /* Only for going to sleep. */
    pthread_cond_t wanted, finished;
    task_list *tasks;
    atomic_int vacancies; /* How many more threads may join in. */
    atomic_int busy;
    atomic_bool stopping;
    watch watch;
    pid_t process; /* A forked child has none of the threads, and must not wait for them. */
    int thread_count;
    pthread_t thread[];
};

bool pool_is_cancelled(pool *pool, double share)
{
    watch *watch = &pool->watch;
    meter *meter = watch->meter;
    if (meter && pthread_equal(pthread_self(), watch->caller) &&
        !meter_tell(meter, meter->done + watch->task_share * ((double)watch->finished + share)))
        watch->cancelled = true;
    return watch->cancelled;
}

static void take_tasks(pool *pool, task_list *tasks, int worker)
{
    for (size_t task; (task = atomic_fetch_add(&tasks->next, 1)) < tasks->count;) {
        tasks->function(tasks->shared, task, worker);
        if (!pool->watch.meter)
            continue;
        pool->watch.finished++;
        if (pool_is_cancelled(pool, 0))
            return;
    }
}

static bool is_wanted(const pool *pool)
{
    return pool->vacancies > 0 || pool->stopping;
}

static bool is_finished(const pool *pool)
{
    return pool->busy == 0;
}

static void wait_until(bool (*holds)(const pool *), pool *pool, pthread_cond_t *change)
{
    for (double end = seconds_now() + WATCH_SECONDS; seconds_now() < end;)
        if (holds(pool))
            return;
    pthread_mutex_lock(&pool->lock);
    while (!holds(pool))
        pthread_cond_wait(change, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

/* Passing through the lock means that no thread is between its last look and its sleep. */
static void wake(pool *pool, pthread_cond_t *change, int sleepers)
{
    pthread_mutex_lock(&pool->lock);
    pthread_mutex_unlock(&pool->lock);
    if (sleepers == ALL)
        pthread_cond_broadcast(change);
    else
        while (sleepers-- > 0)
            pthread_cond_signal(change);
}

static void *serve(void *argument)
{
    pool *pool = argument;
    while (!pool->stopping) {
        wait_until(is_wanted, pool, &pool->wanted);
        /* Busy before it takes a vacancy, so that the caller cannot leave in between. */
        pool->busy++;
        int worker = pool->vacancies--;
        if (worker > 0)
            take_tasks(pool, pool->tasks, worker);
        if (--pool->busy == 0)
            wake(pool, &pool->finished, 1);
    }
    return NULL;
}

pool *pool_start(int threads)
{
    pool *pool = calloc(1, sizeof *pool + (size_t)threads * sizeof(pthread_t));
    if (!pool)
        return NULL;
    pool->process = getpid();
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->wanted, NULL);
    pthread_cond_init(&pool->finished, NULL);
    IN_DEFAULT_FLOAT_MODE(pool->thread_count =
                              threads_start(pool->thread, threads - 1, serve, pool));
    return pool;
}

int pool_threads(const pool *pool)
{
    return pool->thread_count + 1;
}

static void end_threads(pool *pool)
{
    pool->stopping = true;
    wake(pool, &pool->wanted, ALL);
    threads_join(pool->thread, pool->thread_count);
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
    pool->tasks = tasks;
    pool->vacancies = helpers;
    wake(pool, &pool->wanted, helpers == pool->thread_count ? ALL : helpers);
}

/* A thread that has not woken yet is not waited for. */
static void dismiss(pool *pool)
{
    pool->vacancies = 0;
    wait_until(is_finished, pool, &pool->finished);
}

void pool_watch(pool *pool, meter *meter)
{
    pool->watch.meter = meter && meter->callback ? meter : NULL;
    pool->watch.caller = pthread_self();
    pool->watch.cancelled = false;
}

bool pool_do_job(pool *pool, void (*job)(void *argument), void *argument)
{
    pool_begin_part(pool, 1);
    if (setjmp(pool->watch.job_start) == 0)
        job(argument);
    return !pool->watch.cancelled;
}

void pool_begin_part(pool *pool, size_t parts_left)
{
    const meter *meter = pool->watch.meter;
    if (meter)
        pool->watch.part_end = meter->done + (meter->goal - meter->done) / (double)parts_left;
    pool->watch.rounds_left = 1;
}

void pool_expect(pool *pool, size_t rounds)
{
    pool->watch.rounds_left = rounds;
}

static void begin_round(watch *watch, size_t tasks)
{
    if (watch->cancelled)
        longjmp(watch->job_start, 1);
    double rounds = watch->rounds_left > 1 ? (double)watch->rounds_left-- : 1;
    watch->task_share = tasks ? (watch->part_end - watch->meter->done) / rounds / (double)tasks : 0;
    watch->finished = 0;
}

/* The other threads may have left the caller no task after which to ask. */
static void end_round(pool *pool)
{
    watch *watch = &pool->watch;
    if (pool_is_cancelled(pool, 0))
        longjmp(watch->job_start, 1);
    watch->meter->done += watch->task_share * (double)watch->finished;
    watch->task_share = 0;
}

void pool_run(pool *pool, int workers, size_t tasks, task_function *function, void *shared)
{
    task_list list = {.function = function, .shared = shared, .count = tasks};
    int helpers = ((size_t)workers < tasks ? workers : (int)tasks) - 1;
    bool helped = helpers > 0 && pool->process == getpid();
    if (pool->watch.meter)
        begin_round(&pool->watch, tasks);
    if (helped)
        invite(pool, &list, helpers);
    take_tasks(pool, &list, 0);
    if (helped)
        dismiss(pool);
    if (pool->watch.meter)
        end_round(pool);
}
