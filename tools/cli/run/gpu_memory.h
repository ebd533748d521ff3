/* GPU memory that the contexts of a run hand on to each other. Sizes change from file to file, and
 * giving memory back to CUDA would each time wait for all that the card is doing. */
#ifndef PIXWEFT_CLI_GPU_MEMORY_H
#define PIXWEFT_CLI_GPU_MEMORY_H

#include <pixweft/pixweft.h>
#include <pthread.h>

typedef struct gpu_memory {
    pthread_mutex_t lock;
    pxw_context *context; /* That allocates. */
    struct block *lent, *spare;
    size_t spare_bytes;
} gpu_memory;

/* Says what is wrong itself. Either way, and on a zeroed one, gpu_memory_stop() cleans up. */
bool gpu_memory_start(gpu_memory *memory, int gpu);
void gpu_memory_stop(gpu_memory *memory);

/* Makes a new context take its memory from here, and work on each thread's own stream. */
void gpu_memory_serve(gpu_memory *memory, pxw_context *context);

#endif
