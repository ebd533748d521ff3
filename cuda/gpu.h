/* The CUDA back end: a backend, plus what it takes to get host images to the card and back.
 * Every function leaves the current CUDA device as it found it. */
#ifndef PIXWEFT_CUDA_GPU_H
#define PIXWEFT_CUDA_GPU_H

#include "base/backend.h"

/* The streams. Jobs are queued on LANE_WORK, which is the caller's. */
typedef enum gpu_lane {
    LANE_WORK,
    LANE_UP,
    LANE_DOWN
} gpu_lane;

#define GPU_MARKS 6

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

    /* Refuses a pointer that kernels on this card cannot use. `what` names it in the message. */
    pxw_status (*check_pointer)(gpu_backend *self, const void *pointer, const char *what);

    /* Whether kernels can use this pinned memory where it lies. */
    bool (*reaches)(gpu_backend *self, const void *pinned);

    /* Memory for one call, taken and given back in the order of LANE_WORK. */
    pxw_status (*borrow)(gpu_backend *self, size_t bytes, void **memory);
    void (*give_back)(gpu_backend *self, void *memory);

    pxw_status (*allocate_pinned)(gpu_backend *self, size_t bytes, void **memory);
    void (*release_pinned)(gpu_backend *self, void *memory);

    pxw_status (*copy)(gpu_backend *self, gpu_lane lane, byte_rows to, byte_rows from,
                       size_t row_bytes, size_t rows);
    /* Later work on `lane` waits for what `leader` has been given so far. */
    pxw_status (*follow)(gpu_backend *self, gpu_lane lane, gpu_lane leader);
    /* Puts one of GPU_MARKS marks at the end of a lane, for the host to wait on. */
    pxw_status (*mark)(gpu_backend *self, gpu_lane lane, int mark);
    pxw_status (*wait_for_mark)(gpu_backend *self, int mark);
    pxw_status (*wait_for_lane)(gpu_backend *self, gpu_lane lane);
};

/* Starts CUDA on a card, or fails with PXW_ERROR_NO_GPU and the reason. */
pxw_status gpu_open(fault *fault, int index, void *const *stream, gpu_backend **gpu);

#endif
