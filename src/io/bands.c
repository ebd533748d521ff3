#include "io/bands.h"

#include "base/quota.h"
#include "base/sizes.h"
#include "base/threads.h"
#include <stdlib.h>

#define MAX_BAND_THREADS 64

typedef struct band_queue {
    writer *writer;
    const band_coder *coder;
    int32_t count;
    pthread_t caller;
    pthread_mutex_t lock; /* Guards the rest. */
    pthread_cond_t moved_on;
    int32_t taken, written;
    int32_t failed; /* The band that gave `status`. */
    pxw_status status;
} band_queue;

pxw_status band_reserve(band *band, size_t more)
{
    if (band->capacity - band->size >= more)
        return PXW_OK;
    size_t capacity = band->size + band->size / 2 + more;
    uint8_t *larger = realloc(band->bytes, capacity);
    if (!larger)
        return OUT_OF_MEMORY(&band->fault);
    band->bytes = larger;
    band->capacity = capacity;
    return PXW_OK;
}

static bool take_next(band_queue *queue, band *band)
{
    pthread_mutex_lock(&queue->lock);
    bool taken = queue->status == PXW_OK && queue->taken < queue->count;
    band->index = taken ? queue->taken++ : 0;
    pthread_mutex_unlock(&queue->lock);
    band->top = band->index * queue->coder->rows;
    band->last = band->index == queue->count - 1;
    band->rows = band->last ? band->source.stored.height - band->top : queue->coder->rows;
    band->size = 0;
    return taken;
}

static void write_in_order(band_queue *queue, const band *band, pxw_status status)
{
    writer *writer = queue->writer;
    pthread_mutex_lock(&queue->lock);
    while (queue->written != band->index)
        pthread_cond_wait(&queue->moved_on, &queue->lock);
    if (queue->status == PXW_OK && status != PXW_OK) {
        queue->status = status;
        queue->failed = band->index;
        *writer->fault = band->fault;
    } else if (queue->status == PXW_OK) {
        queue->coder->write(band, queue->coder->shared);
        writer->source.laid_on_white |= band->source.laid_on_white;
        queue->status = writer_check(writer);
    }
    /* Only the caller's thread may run its callback. */
    if (queue->status == PXW_OK && pthread_equal(pthread_self(), queue->caller) &&
        !meter_tell(&writer->source.counted->meter, (band->index + 1.0) / queue->count))
        queue->status = CANCELLED(writer->fault);
    queue->written++;
    pthread_cond_broadcast(&queue->moved_on);
    pthread_mutex_unlock(&queue->lock);
}

static void *work(void *argument)
{
    band_queue *queue = argument;
    const row_source *whole = &queue->writer->source;
    pxw_context *context = rows_context();
    band band = {.state = calloc(1, larger(queue->coder->state_size, 1))};
    band.source =
        row_source_make(context, &band.fault, &whole->image, &whole->stored, whole->conversion);
    while (take_next(queue, &band))
        write_in_order(queue, &band,
                       context && band.state ? queue->coder->compress(&band, queue->coder->shared)
                                             : OUT_OF_MEMORY(&band.fault));
    if (band.state && queue->coder->release)
        queue->coder->release(band.state);
    free(band.state);
    free(band.bytes);
    row_source_free(&band.source);
    pxw_context_destroy(context);
    return NULL;
}

pxw_status bands_write(writer *writer, const band_coder *coder)
{
    band_queue queue = {.writer = writer,
                        .coder = coder,
                        .count = (writer->source.stored.height - 1) / coder->rows + 1,
                        .caller = pthread_self(),
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .moved_on = PTHREAD_COND_INITIALIZER};
    int threads = writer->params.threads ? writer->params.threads : usable_cores();
    threads = threads < MAX_BAND_THREADS ? threads : MAX_BAND_THREADS;
    threads = threads < queue.count ? threads : queue.count;
    threads_run(threads, work, &queue);
    /* A thread may start and then find no memory, where one alone would have had enough. */
    if (threads > 1 && queue.status == PXW_ERROR_MEMORY && !writer->error) {
        queue.status = PXW_OK;
        queue.taken = queue.written = queue.failed;
        work(&queue);
    }
    return queue.status;
}
