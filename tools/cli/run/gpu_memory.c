#include "tools/cli/run/gpu_memory.h"

#include "tools/cli/report/messages.h"
#include <stdlib.h>

/* cudaStreamPerThread. Work on the default stream would wait for that of all threads. */
#define OWN_STREAM ((void *)2)
#define GRAIN (1 << 16)
#define MOST_SPARE_BYTES ((size_t)2 << 30)

typedef struct block {
    pxw_image rows; /* Of GRAIN bytes. */
    struct block *next;
} block;

static size_t size_of(const block *block)
{
    return (size_t)block->rows.height * GRAIN;
}

static void move(block **from, block **to)
{
    block *moved = *from;
    *from = moved->next;
    moved->next = *to;
    *to = moved;
}

static void free_spares(gpu_memory *memory)
{
    for (block *spare; (spare = memory->spare); free(spare)) {
        memory->spare = spare->next;
        pxw_image_free(memory->context, &spare->rows);
    }
    memory->spare_bytes = 0;
}

static bool add_spare(gpu_memory *memory, size_t bytes)
{
    block *made = malloc(sizeof *made);
    if (!made)
        return false;
    made->rows = (pxw_image){.width = GRAIN / 16,
                             .height = (int32_t)((bytes - 1) / GRAIN + 1),
                             .channels = 4,
                             .type = PXW_F32,
                             .memory = PXW_CUDA};
    if (pxw_image_allocate(memory->context, &made->rows, PXW_INTERLEAVED) != PXW_OK) {
        free(made);
        return false;
    }
    made->next = memory->spare;
    memory->spare = made;
    memory->spare_bytes += size_of(made);
    return true;
}

/* One that wastes at most half as much again; else a new one. NULL if the card is full. */
static block **find_spare(gpu_memory *memory, size_t bytes)
{
    for (block **link = &memory->spare; *link; link = &(*link)->next)
        if (size_of(*link) >= bytes && size_of(*link) <= bytes + bytes / 2 + GRAIN)
            return link;
    if (memory->spare_bytes <= MOST_SPARE_BYTES && add_spare(memory, bytes))
        return &memory->spare;
    free_spares(memory);
    return add_spare(memory, bytes) ? &memory->spare : NULL;
}

static void *lend(void *user, size_t bytes, int gpu, void *stream)
{
    (void)gpu, (void)stream;
    gpu_memory *memory = user;
    pthread_mutex_lock(&memory->lock);
    block **spare = find_spare(memory, bytes);
    void *lent = spare ? (*spare)->rows.channel[0].data : NULL;
    if (spare) {
        memory->spare_bytes -= size_of(*spare);
        move(spare, &memory->lent);
    }
    pthread_mutex_unlock(&memory->lock);
    return lent;
}

static void take_back(void *user, void *lent, int gpu, void *stream)
{
    (void)gpu, (void)stream;
    gpu_memory *memory = user;
    pthread_mutex_lock(&memory->lock);
    /* The next to have it may be another thread, with another stream. */
    (void)pxw_synchronize(memory->context);
    block **link = &memory->lent;
    while ((*link)->rows.channel[0].data != lent)
        link = &(*link)->next;
    memory->spare_bytes += size_of(*link);
    move(link, &memory->spare);
    pthread_mutex_unlock(&memory->lock);
}

bool gpu_memory_start(gpu_memory *memory, int gpu)
{
    *memory = (gpu_memory){PTHREAD_MUTEX_INITIALIZER, .context = pxw_context_create()};
    if (!memory->context)
        return report_error(NULL, "out of memory");
    pxw_set_stream(memory->context, OWN_STREAM);
    return pxw_set_device(memory->context, PXW_DEVICE_CUDA, gpu) == PXW_OK ||
           report_error(NULL, "--codec cuda: %s", pxw_error(memory->context));
}

void gpu_memory_stop(gpu_memory *memory)
{
    free_spares(memory);
    pxw_context_destroy(memory->context);
}

void gpu_memory_serve(gpu_memory *memory, pxw_context *context)
{
    pxw_set_stream(context, OWN_STREAM);
    (void)pxw_set_allocator(context, lend, take_back, memory);
}
