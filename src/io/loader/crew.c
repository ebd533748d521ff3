#include "io/loader/crew.h"

#include "base/sizes.h"
#include <sched.h>
#include <time.h>
#include <unistd.h>

#define SECOND 1000000000L
#define BETWEEN_REPORTS (SECOND / 50)

void crew_begin(crew *crew, int size, bool (*pastime)(void *), void *user)
{
    *crew = (struct crew){.pastime = pastime,
                          .user = user,
                          .size = size,
                          .process = getpid(),
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .errand_added = PTHREAD_COND_INITIALIZER,
                          .errand_done = PTHREAD_COND_INITIALIZER};
}

bool crew_is_here(const crew *crew)
{
    return crew->process == getpid();
}

/* Called with the lock, which it leaves meanwhile. */
static void do_next_file(crew *crew, int member)
{
    errand *errand = crew->errands;
    size_t number = errand->taken++;
    if (errand->taken == errand->count)
        crew->errands = errand->next;
    pthread_mutex_unlock(&crew->lock);
    errand->work(errand->shared, member, number);
    /* The caller, or a thread that feeds a GPU, would else wait milliseconds for a core. */
    if (!errand->urgent)
        sched_yield();
    pthread_mutex_lock(&crew->lock);
    if (++errand->done == errand->count)
        pthread_cond_signal(&crew->errand_done);
}

/* The same. Returns whether there may be more to do. */
static bool pass_time(crew *crew)
{
    pthread_mutex_unlock(&crew->lock);
    bool worked = crew->pastime(crew->user);
    pthread_mutex_lock(&crew->lock);
    return worked || crew->errands || crew->ending;
}

static void *serve(void *argument)
{
    crew *crew = argument;
    pthread_mutex_lock(&crew->lock);
    for (int member = ++crew->members; !crew->ending;) {
        if (crew->errands)
            do_next_file(crew, member);
        else if (!pass_time(crew))
            pthread_cond_wait(&crew->errand_added, &crew->lock);
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

void crew_add(crew *crew, errand *added)
{
    if (added->count == 0)
        return;
    pthread_mutex_lock(&crew->lock);
    errand **link = &crew->errands;
    while (*link && (*link)->urgent >= added->urgent)
        link = &(*link)->next;
    added->next = *link;
    *link = added;
    pthread_mutex_unlock(&crew->lock);
    pthread_cond_broadcast(&crew->errand_added);
    crew->files += added->urgent ? added->count : 0;
    int missing = (int)smaller((size_t)crew->size, crew->files) - crew->started;
    if (missing > 0)
        crew->started += threads_start(crew->thread + crew->started, missing, serve, crew);
}

static void sleep_a_while(crew *crew)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += (until.tv_nsec + BETWEEN_REPORTS) / SECOND;
    until.tv_nsec = (until.tv_nsec + BETWEEN_REPORTS) % SECOND;
    pthread_cond_timedwait(&crew->errand_done, &crew->lock, &until);
}

bool crew_wait(crew *crew, errand *errand, pxw_progress *progress, void *user)
{
    for (;;) {
        pthread_mutex_lock(&crew->lock);
        /* If no thread could start, the caller does the work. */
        if (errand->done < errand->count && crew->started == 0)
            do_next_file(crew, 0);
        else if (errand->done < errand->count)
            sleep_a_while(crew);
        size_t done = errand->done;
        pthread_mutex_unlock(&crew->lock);
        if (done == errand->count)
            return true;
        if (progress && !progress(user, (double)done / (double)errand->count))
            return false;
    }
}

void crew_withdraw(crew *crew, errand *withdrawn)
{
    pthread_mutex_lock(&crew->lock);
    errand **link = &crew->errands;
    while (*link && *link != withdrawn)
        link = &(*link)->next;
    if (*link)
        *link = withdrawn->next;
    withdrawn->count = withdrawn->taken;
    pthread_mutex_unlock(&crew->lock);
    crew_wait(crew, withdrawn, NULL, NULL);
}

void crew_end(crew *crew)
{
    pthread_mutex_lock(&crew->lock);
    crew->ending = true;
    pthread_mutex_unlock(&crew->lock);
    pthread_cond_broadcast(&crew->errand_added);
    threads_join(crew->thread, crew->started);
}
