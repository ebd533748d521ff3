/* libpixweft-io: reads many files at once, on several threads. One thread at a time may call a
 * loader. The rules of <pixweft/io.h> hold, with the message on the loader. */
#ifndef PIXWEFT_LOADER_H
#define PIXWEFT_LOADER_H

#include <pixweft/io.h>

typedef struct pxw_loader pxw_loader;

/* A path, or if that is NULL a file's bytes. A path is opened twice, so it cannot be a pipe. */
typedef struct pxw_source {
    const char *path;
    const void *data;
    size_t size;
} pxw_source;

typedef struct pxw_loader_params {
    size_t size;
    const pxw_load_params *load; /* Of every file. Default NULL, for its defaults. */
    int32_t threads;             /* As in pxw_set_threads(), with the caller's. Default 0. */
    pxw_cuda_codec *codec;       /* Unless NULL, images may lie on its GPU. */

    /* The callbacks come on the thread that calls pxw_loader_run(), and all get `user`. */
    void *user;
    /* Required. Turns the shapes of some files, the first of which has that number, into views of
     * memory that no queued work uses. A shape of width 0 is a file that has failed, and is left
     * alone. It is called a few times, while earlier files are being read. False cancels. */
    bool (*allocate)(void *user, size_t first, size_t count, pxw_image *images);
    /* Optional. It hears the share of the files that have been begun, and can cancel. */
    pxw_progress *progress;
} pxw_loader_params;

PXW_API void pxw_loader_params_init(pxw_loader_params *params, size_t size);

/* Returns NULL if memory runs out. */
PXW_API pxw_loader *pxw_loader_create(void);

/* NULL is allowed. */
PXW_API void pxw_loader_destroy(pxw_loader *loader);

/* Reads every header, and then the pixels into the views that `allocate` gives. A bad file fails
 * alone, as pxw_loader_status() tells. The call fails only if its arguments are wrong, if it is
 * cancelled, or if memory or the GPU fails. No thread is left when it returns. */
PXW_API pxw_status pxw_loader_run(pxw_loader *loader, const pxw_source *sources, size_t count,
                                  const pxw_loader_params *params);

/* Why the last run failed. */
PXW_API const char *pxw_loader_error(const pxw_loader *loader);

/* How a file of the last run fared, or so far has if `allocate` asks of the files it is given.
 * Unless NULL, `*message` receives the cause of a failure, valid until the next run. */
PXW_API pxw_status pxw_loader_status(const pxw_loader *loader, size_t file, const char **message);

/* What its values mean, as pxw_input_colour() would say; valid until the next run. NULL if its
 * header could not be read. */
PXW_API const pxw_colour *pxw_loader_colour(const pxw_loader *loader, size_t file);

/* That file's warnings, counted from 0; NULL past the last. */
PXW_API const char *pxw_loader_warning(const pxw_loader *loader, size_t file, size_t index);

#endif
