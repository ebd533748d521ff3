/* The back end that a test program runs on. Each program links one target. */
#ifndef PIXWEFT_TESTS_TARGET_H
#define PIXWEFT_TESTS_TARGET_H

#include <pixweft/pixweft.h>

/* The target's device, and the memory that it works in. */
extern const pxw_device target_device;
extern const pxw_memory target_memory;

/* Draws the settings that must not change a result: threads, instruction set and stream. */
void target_prepare(pxw_context *context);

/* A handle that names another stream in each thread. */
void *target_thread_stream(void);

/* Memory of exactly this size, so that sanitizers see any access past it. NULL if there is
 * not that much. */
void *target_allocate(pxw_memory memory, size_t size);
void target_release(pxw_memory memory, void *bytes);

/* Copies to or from such memory, and waits for the copy but not for the context's stream. */
void target_copy(pxw_memory memory, void *to, const void *from, size_t size);

/* Bytes in use on the GPU, by any process. */
size_t target_gpu_in_use(void);

#endif
