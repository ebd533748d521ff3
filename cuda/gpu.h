/* The CUDA back end: a backend, plus what it takes to get host images to the device and back.
 * Every function leaves the calling thread as it found it. */
#ifndef PIXWEFT_CUDA_GPU_H
#define PIXWEFT_CUDA_GPU_H

#include "base/backend.h"

/* The streams. Jobs are queued on QUEUE_WORK, which is the caller's. */
typedef enum gpu_queue {
    QUEUE_WORK,
    QUEUE_UP,
    QUEUE_DOWN
} gpu_queue;

#define GPU_EVENTS 6

/* Rows of bytes on one side of a transfer. */
typedef struct byte_rows {
    void *first;
    size_t pitch;
} byte_rows;

typedef struct gpu_backend gpu_backend;
struct gpu_backend {
    backend base;
    int index;
    char name[256];
    double memory_rate;  /* Bytes a second. */
    double cycle_rate;   /* Cycles a second, over all multiprocessors. */
    void *const *stream; /* Where the caller's cudaStream_t is kept. */

    /* Refuses a pointer that kernels on this device cannot use. `what` names it in the message. */
    pxw_status (*check_pointer)(gpu_backend *self, const void *pointer, const char *what);
    /* The same for each buffer of a view, which may be a list. */
    pxw_status (*check_buffers)(gpu_backend *self, const pxw_image *view, const char *what);

    /* Whether kernels can use this pinned memory where it lies. */
    bool (*reaches)(gpu_backend *self, const void *pinned);

    pxw_status (*allocate_pinned)(gpu_backend *self, size_t bytes, void **memory);
    void (*release_pinned)(gpu_backend *self, void *memory);

    pxw_status (*copy)(gpu_backend *self, gpu_queue queue, byte_rows to, byte_rows from,
                       size_t row_bytes, size_t rows);
    /* Later work on `queue` waits for what `leader` has been given so far. */
    pxw_status (*follow)(gpu_backend *self, gpu_queue queue, gpu_queue leader);
    /* Records one of GPU_EVENTS events at the end of a queue, for the host to wait on. */
    pxw_status (*record)(gpu_backend *self, gpu_queue queue, int event);
    pxw_status (*wait_for_event)(gpu_backend *self, int event);
    pxw_status (*wait_for_queue)(gpu_backend *self, gpu_queue queue);
};

/* Starts CUDA on a device, or fails with PXW_ERROR_NO_GPU and the reason. */
pxw_status gpu_open(fault *fault, int index, void *const *stream, gpu_backend **gpu);

#endif
