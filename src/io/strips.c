#include "io/strips.h"

#include "io/rows.h"
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

#define MAX_HELPERS 63

typedef struct crew {
    writer *writer;
    const strip_coder *coder;
    int32_t count;
    pthread_mutex_t lock; /* Guards the rest. */
    pthread_cond_t moved_on;
    int32_t taken, written;
    pxw_status status;
} crew;

pxw_status strip_reserve(strip *strip, size_t more)
{
    if (strip->capacity - strip->size >= more)
        return PXW_OK;
    size_t capacity = strip->size + strip->size / 2 + more;
    uint8_t *larger = realloc(strip->bytes, capacity);
    if (!larger)
        return OUT_OF_MEMORY(&strip->report);
    strip->bytes = larger;
    strip->capacity = capacity;
    return PXW_OK;
}

static bool take(crew *crew, strip *strip)
{
    pthread_mutex_lock(&crew->lock);
    bool taken = crew->status == PXW_OK && crew->taken < crew->count;
    strip->index = taken ? crew->taken++ : 0;
    pthread_mutex_unlock(&crew->lock);
    strip->top = strip->index * crew->coder->rows;
    strip->last = strip->index == crew->count - 1;
    strip->rows = strip->last ? strip->feed.stored.height - strip->top : crew->coder->rows;
    strip->size = 0;
    return taken;
}

static void hand_in(crew *crew, const strip *strip, pxw_status status)
{
    writer *writer = crew->writer;
    pthread_mutex_lock(&crew->lock);
    while (crew->written != strip->index)
        pthread_cond_wait(&crew->moved_on, &crew->lock);
    if (crew->status == PXW_OK && status != PXW_OK) {
        crew->status = status;
        *writer->report = strip->report;
    } else if (crew->status == PXW_OK) {
        crew->coder->write(strip, crew->coder->shared);
        writer->feed.laid_on_white |= strip->feed.laid_on_white;
        crew->status = writer_check(writer);
    }
    crew->written++;
    pthread_cond_broadcast(&crew->moved_on);
    pthread_mutex_unlock(&crew->lock);
}

static void *work(void *argument)
{
    crew *crew = argument;
    const feed *whole = &crew->writer->feed;
    pxw_context *context = rows_context();
    strip strip = {.state = calloc(1, crew->coder->state_size)};
    strip.feed = feed_make(context, &strip.report, &whole->image, &whole->stored);
    while (take(crew, &strip))
        hand_in(crew, &strip,
                context && strip.state ? crew->coder->compress(&strip, crew->coder->shared)
                                       : OUT_OF_MEMORY(&strip.report));
    if (strip.state)
        crew->coder->release(strip.state);
    free(strip.state);
    free(strip.bytes);
    feed_free(&strip.feed);
    pxw_context_destroy(context);
    return NULL;
}

pxw_status strips_write(writer *writer, const strip_coder *coder)
{
    crew crew = {.writer = writer,
                 .coder = coder,
                 .count = (writer->feed.stored.height - 1) / coder->rows + 1,
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .moved_on = PTHREAD_COND_INITIALIZER};
    pthread_t helper[MAX_HELPERS];
    int helpers = 0, threads = writer->params.threads;
    cpu_set_t cores;
    if (threads == 0 && sched_getaffinity(0, sizeof cores, &cores) == 0)
        threads = CPU_COUNT(&cores);
    /* A thread that cannot start leaves its share to the others. */
    while (helpers < MAX_HELPERS && helpers + 1 < threads && helpers + 1 < crew.count &&
           pthread_create(&helper[helpers], NULL, work, &crew) == 0)
        helpers++;
    work(&crew);
    while (helpers > 0)
        pthread_join(helper[--helpers], NULL);
    return crew.status;
}
