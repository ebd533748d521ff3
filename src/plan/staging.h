/* Moves host images to a GPU and back in bands of rows, so that the CPU's copies to and from
 * pinned memory, both directions of the link and the kernels all run at once. */
#ifndef PIXWEFT_PLAN_STAGING_H
#define PIXWEFT_PLAN_STAGING_H

#include "base/arena.h"
#include "plan/devices.h"

/* Each band costs a dozen calls to CUDA, and the first and last overlap with nothing. */
#define SMALLEST_BAND ((size_t)1 << 20)
#define DIRECT_BAND ((size_t)4 << 20) /* With no copies for the CPU's threads to share. */
#define LARGEST_BAND ((size_t)8 << 20)

enum {
    BUFFERS_EACH_WAY = GPU_EVENTS / 2
};

typedef struct staging {
    backend *cpu;
    gpu_device *device;
    size_t band_size;
    unsigned uploads, downloads, delivered; /* Bands that went through a buffer. */
    map_job delivery[BUFFERS_EACH_WAY];     /* From a buffer to the caller's memory. */
} staging;

/* The view's counterpart on a GPU: itself if it is there, else a dense copy in the same order,
 * taken from `arena`. `room` is as for view_dense_batch(). */
pxw_image staging_mirror(const pxw_image *view, const gpu_device *device, arena *arena,
                         pxw_image *room);

/* The bytes of the view's mirror. */
size_t staging_size(const pxw_image *view);

/* Whether the view is pinned, and a map can read or write it where it lies in long runs. */
bool staging_is_needless(const pxw_image *view, const gpu_device *device);

/* Whether both views are single runs of pinned bytes, so long that the copy engines would spend
 * most of their time working together. */
bool staging_can_stream(const pxw_image *source, const pxw_image *destination);

/* Gives the device its staging buffers, of LARGEST_BAND each, unless it has them. */
pxw_status staging_reserve(gpu_device *device);

/* The size of band that suits a transfer of so many bytes. */
size_t staging_band_size(size_t bytes);

pxw_status staging_begin(staging *staging, backend *cpu, gpu_device *device, size_t band_size);

/* How many rows of this size make a band. */
int64_t staging_band_rows(const staging *staging, size_t row_size);

/* Work queued after this sees the pixels. Does nothing for a view on the GPU. */
pxw_status staging_upload(staging *staging, const pxw_image *view, const pxw_image *mirror);

/* Fetches the result of the work queued before. Does nothing for a view on the GPU. */
pxw_status staging_download(staging *staging, const pxw_image *mirror, const pxw_image *view);

/* Waits for everything, also after a failure, and returns the first failure. */
pxw_status staging_end(staging *staging, pxw_status status);

#endif
