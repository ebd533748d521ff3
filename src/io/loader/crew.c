#include "io/loader/crew.h"

#include "base/meter.h"
#include "base/sizes.h"

/* One thread's part. */
typedef struct member {
    crew *crew;
    bool is_caller;
    size_t number; /* Of the file in hand. */
} member;

void crew_begin(crew *crew, crew_task task)
{
    *crew = (struct crew){
        .task = task, .lock = PTHREAD_MUTEX_INITIALIZER, .more_allowed = PTHREAD_COND_INITIALIZER};
}

static bool goes_on(void *user, double share_of_file)
{
    (void)share_of_file;
    const member *member = user;
    const crew_task *task = &member->crew->task;
    double begun = (double)member->number / (double)task->files;
    if (member->is_caller && task->progress && !member->crew->stopped &&
        !task->progress(task->user,
                        task->first_share + begun * (task->last_share - task->first_share)))
        member->crew->stopped = true;
    return !member->crew->stopped;
}

static bool take(crew *crew, size_t *number)
{
    pthread_mutex_lock(&crew->lock);
    *number = crew->taken++;
    while (*number >= crew->allowed && *number < crew->task.files)
        pthread_cond_wait(&crew->more_allowed, &crew->lock);
    pthread_mutex_unlock(&crew->lock);
    return *number < crew->task.files;
}

static void take_files(crew *crew, bool is_caller)
{
    member member = {.crew = crew, .is_caller = is_caller};
    pxw_io *io = pxw_io_create();
    pxw_io_set_progress(io, goes_on, &member);
    pxw_io_set_cuda_codec(io, crew->task.codec, PXW_NO_STREAM);
    while (io && take(crew, &member.number) && goes_on(&member, 0))
        crew->task.work(crew->task.shared, io, member.number);
    pxw_status status = io ? pxw_wait_for_pixels(io) : PXW_ERROR_MEMORY;
    if (status != PXW_OK) {
        pthread_mutex_lock(&crew->lock);
        crew->status = FAIL(&crew->fault, status, "%s", io ? pxw_io_error(io) : "out of memory");
        pthread_mutex_unlock(&crew->lock);
    }
    pxw_io_destroy(io);
}

static void *help(void *crew)
{
    take_files(crew, false);
    return NULL;
}

void crew_allow(crew *crew, size_t count)
{
    pthread_mutex_lock(&crew->lock);
    crew->allowed = count;
    pthread_cond_broadcast(&crew->more_allowed);
    pthread_mutex_unlock(&crew->lock);
    int missing = (int)smaller((size_t)crew->task.threads, count) - 1 - crew->started;
    if (missing > 0 && !crew->stopped)
        crew->started += threads_start(crew->others + crew->started, missing, help, crew);
}

pxw_status crew_finish(crew *crew, bool cancel, fault *fault)
{
    crew->stopped = cancel;
    crew_allow(crew, crew->task.files);
    if (!cancel)
        take_files(crew, true);
    threads_join(crew->others, crew->started);
    if (crew->stopped)
        return CANCELLED(fault);
    return crew->status == PXW_OK ? PXW_OK : FAIL(fault, crew->status, "%s", crew->fault.message);
}
