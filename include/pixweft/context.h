/* A context holds the settings, threads and GPU resources that calls use, and their last error.
 * Contexts are independent of each other. One thread at a time may use a context and its plans. */
#ifndef PIXWEFT_CONTEXT_H
#define PIXWEFT_CONTEXT_H

#include <pixweft/common.h>

typedef struct pxw_context pxw_context;

typedef enum pxw_device {
    /* Images on a GPU stay there. For host images, whichever is expected to finish first, CUDA's
     * start-up and the transfers counted; the CPU if the GPU is missing or its memory runs out. */
    PXW_DEVICE_AUTO = 0,
    PXW_DEVICE_CPU = 1, /* Refuses images in PXW_CUDA memory. */
    PXW_DEVICE_CUDA = 2 /* Never falls back. */
} pxw_device;

typedef enum pxw_instruction_set {
    PXW_ISA_BEST = 0,
    PXW_ISA_BASELINE = 1, /* SSE2 on x86-64, NEON on AArch64. */
    PXW_ISA_AVX2 = 2,
    PXW_ISA_AVX512 = 3
} pxw_instruction_set;

/* Makes a context with PXW_DEVICE_AUTO, GPU 0, one thread and CUDA's default stream. CUDA is not
 * started until a call needs it. Returns NULL if memory runs out. */
PXW_API pxw_context *pxw_context_create(void);

/* Destroy the context's plans and free its images first. NULL is allowed. */
PXW_API void pxw_context_destroy(pxw_context *context);

/* Why the last failed call on this context or one of its plans failed; "" if none has. The text
 * is valid until the next call on them. */
PXW_API const char *pxw_error(const pxw_context *context);

/* Chooses where later calls and plans run. `gpu` is CUDA's number of the card that host images go
 * to and that pxw_image_allocate() uses. PXW_DEVICE_CUDA starts that card now, and fails with
 * PXW_ERROR_NO_GPU and the reason if it cannot. */
PXW_API pxw_status pxw_set_device(pxw_context *context, pxw_device device, int gpu);

/* Sets how many threads do CPU work, up to 1024, the caller's among them; 0 means one for each core
 * that the process may use, within a container's CPU quota. Threads that cannot start leave their
 * work to the others. Refused while the context has plans, whose scratch is sized for its threads.
 */
PXW_API pxw_status pxw_set_threads(pxw_context *context, int threads);

/* How many that came to, for a caller who runs work of its own on as many. 0 for NULL. */
PXW_API int pxw_thread_count(const pxw_context *context);

/* Sets the callback for later work on the CPU, that of existing plans included; NULL for none. Work
 * on a GPU does not run it. A cancelled call leaves any values in what it was to write, so in place
 * the picture is lost. The context and its plans stay usable. */
PXW_API void pxw_set_progress(pxw_context *context, pxw_progress *callback, void *user);

/* Limits the CPU kernels to one instruction set, for tests and comparisons. Fails with
 * PXW_ERROR_UNSUPPORTED if this processor or build lacks it. */
PXW_API pxw_status pxw_set_instruction_set(pxw_context *context, pxw_instruction_set set);

/* Sets the cudaStream_t that later GPU work is queued on, that of existing plans included. The
 * stream stays the caller's. NULL is CUDA's legacy default stream. */
PXW_API void pxw_set_stream(pxw_context *context, void *stream);

/* Gives memory on that GPU, aligned to 256 bytes and ready for work queued on `stream`; or NULL,
 * which fails the call with PXW_ERROR_MEMORY. */
typedef void *pxw_allocate(void *user, size_t bytes, int gpu, void *stream);

/* Takes it back. Work that uses it may still be queued on `stream`. */
typedef void pxw_release(void *user, void *memory, int gpu, void *stream);

/* Makes GPU memory come from these, as from a framework's pool: scratch, tables and the images of
 * pxw_image_allocate(). Two NULLs restore CUDA's own. They run on the thread that made the call,
 * with the context's stream, and must not use the context. Free its GPU images first; it is refused
 * while there are plans. */
PXW_API pxw_status pxw_set_allocator(pxw_context *context, pxw_allocate *allocate,
                                     pxw_release *release, void *user);

/* Waits for the context's stream, and reports any error that its queued work has met. */
PXW_API pxw_status pxw_synchronize(pxw_context *context);

/* Starts the context's GPU and gives its name, valid while the context lives. Fails with
 * PXW_ERROR_NO_GPU and the reason if there is none to use. */
PXW_API pxw_status pxw_gpu_name(pxw_context *context, const char **name);

/* Whether this build of the library has the CUDA back end. */
PXW_API bool pxw_built_with_cuda(void);

#endif
