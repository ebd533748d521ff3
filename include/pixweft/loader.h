/* libpixweft-io: reads batches of files on threads of its own, while the caller does other work.
 *
 *     pxw_batch_open()      begins to read the headers, and returns at once
 *     pxw_batch_shapes()    waits for them, so that the caller can allocate and choose its crops
 *     pxw_batch_decode()    begins to read the pixels, and returns at once
 *     pxw_batch_wait()      waits for them
 *
 * To read ahead, keep a few batches at different stages. Headers go before pixels, and otherwise
 * the batches take their turns. One thread at a time may call a loader and its batches, and a
 * forked child may only close and destroy them. The rules of <pixweft/io.h> hold, with the message
 * on the loader. A bad file fails alone, as pxw_batch_status() tells, and fails no call.
 *
 * Where each file has a result of its own, pxw_loader_each() does that work on the threads too. */
#ifndef PIXWEFT_LOADER_H
#define PIXWEFT_LOADER_H

#include <pixweft/io.h>

typedef struct pxw_loader pxw_loader;
typedef struct pxw_batch pxw_batch;

typedef struct pxw_loader_params {
    size_t size;
    const pxw_load_params *load; /* Of every file. Default NULL, for its defaults. */
    pxw_cuda_codec *codec;       /* Unless NULL, images may lie on its GPU. */
    pxw_progress *progress;      /* Is called while the caller waits, and can end that wait. */
    void *user;
    int32_t threads; /* As in pxw_set_threads(). Default 0. */
    /* The shapes of a batch are fit for one list. They have the type of most of its files, and they
     * are RGB once the loader has met files of differing channels. A loss gives a warning. */
    bool alike;
} pxw_loader_params;

PXW_API void pxw_loader_params_init(pxw_loader_params *params, size_t size);

/* On failure `*loader` is NULL. `io` only receives the message. */
PXW_API pxw_status pxw_loader_create(pxw_io *io, const pxw_loader_params *params,
                                     pxw_loader **loader);

/* Ends its threads. Close its batches first. NULL is allowed. */
PXW_API void pxw_loader_destroy(pxw_loader *loader);

/* Why the last failed call on it or its batches failed. */
PXW_API const char *pxw_loader_error(const pxw_loader *loader);

/* A path, or if that is NULL a file's bytes. A batch opens a path twice, so it takes no pipe. */
typedef struct pxw_source {
    const char *path;
    const void *data;
    size_t size;
} pxw_source;

/* The paths and bytes must last as long as the batch. On failure `*batch` is NULL. */
PXW_API pxw_status pxw_batch_open(pxw_loader *loader, const pxw_source *sources, size_t count,
                                  pxw_batch **batch);

/* Gives a shape for each file, as pxw_open() does. It is zeroed for one that has failed. */
PXW_API pxw_status pxw_batch_shapes(pxw_batch *batch, pxw_image *shapes);

/* After that, makes each file a draft for its size, as pxw_draft_input() does. Then ask for the
 * shapes again. */
PXW_API pxw_status pxw_batch_draft(pxw_batch *batch, const pxw_size *sizes);

/* Takes a view for each file, and unless NULL a box as for pxw_narrow_input(). Views on a GPU are
 * written once the work that is now queued on the cudaStream_t `stream` is done. */
PXW_API pxw_status pxw_batch_decode(pxw_batch *batch, const pxw_image *views, const pxw_box *needed,
                                    void *stream);

/* After PXW_ERROR_CANCELLED from this or pxw_batch_shapes(), the work goes on, and the call may be
 * made again. */
PXW_API pxw_status pxw_batch_wait(pxw_batch *batch);

/* Stops its work. Its views are not written after this returns. NULL is allowed. */
PXW_API void pxw_batch_close(pxw_batch *batch);

/* These tell how a file has fared. Ask after either wait, and before more work is begun; the
 * answers last until then. Unless NULL, `*message` receives the cause of a failure. */
PXW_API pxw_status pxw_batch_status(const pxw_batch *batch, size_t file, const char **message);

/* As pxw_input_colour() would say, or NULL if its header could not be read. */
PXW_API const pxw_colour *pxw_batch_colour(const pxw_batch *batch, size_t file);

/* Counted from 0; NULL past the last. */
PXW_API const char *pxw_batch_warning(const pxw_batch *batch, size_t file, size_t index);

/* What pxw_loader_each() does with a file. Both hooks get the numbers of the file and of the handle
 * that has it, which they may use as they like. Calls for different handles may overlap. */
typedef struct pxw_file_hooks {
    size_t size;
    /* One for each of the loader's threads. To keep a GPU busy, set the loader's codec on each, and
     * ask for about three threads for each core. */
    pxw_io *const *handles;
    size_t handle_count;
    /* Gets the status and shape of pxw_open(). To have the file decoded, it turns that shape into a
     * view, which must last until `decoded` is called, and returns true. */
    bool (*opened)(void *user, size_t file, size_t handle, pxw_status status, pxw_image *image);
    /* Gets the status of pxw_read_pixels(). The handle takes no other file until this returns. */
    void (*decoded)(void *user, size_t file, size_t handle, pxw_status status);
    void *user;
} pxw_file_hooks;

PXW_API void pxw_file_hooks_init(pxw_file_hooks *hooks, size_t size);

/* Takes each file through the hooks, on the caller's thread and the loader's, and returns when all
 * are done. Files begin in order, and may end in any. It makes no shapes alike, and reports no
 * progress. */
PXW_API pxw_status pxw_loader_each(pxw_loader *loader, const pxw_source *sources, size_t count,
                                   const pxw_file_hooks *hooks);

#endif
