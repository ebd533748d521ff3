#include "plan/staging.h"

#include "base/access.h"
#include "base/sizes.h"

static pxw_layout mirror_layout(const pxw_image *view)
{
    pxw_image part[2];
    if (access_for_writing(&part[view_parts(view, part) - 1]).path != ACCESS_PACKED)
        return PXW_PLANAR;
    return view->padding ? PXW_PADDED : PXW_INTERLEAVED;
}

/* A dense image that holds the same bytes as a row of `view`, if its rows are runs at all. */
static pxw_image dense_like(const pxw_image *view, void *memory)
{
    pxw_layout layout = mirror_layout(view);
    pxw_image dense = view_dense(view, layout, memory);
    if (layout == PXW_PLANAR || view_is_yuv(view))
        return dense;
    view_access access = access_for_writing(view);
    dense.padding = view->padding;
    for (int c = 0; c < view->channels; c++)
        dense.channel[c].data =
            offset_address(memory, (ptrdiff_t)access.slot_of[c] * type_size(view->type));
    return dense;
}

size_t staging_size(const pxw_image *view)
{
    return view_dense_size(view, mirror_layout(view));
}

/* Of a single image. */
static size_t staging_row_size(const pxw_image *view)
{
    return staging_size(view) / (size_t)view->height;
}

pxw_image staging_mirror(const pxw_image *view, const gpu_device *device, arena *arena,
                         pxw_image *room)
{
    if (view->memory == PXW_CUDA || view->channels == 0)
        return *view;
    void *memory = arena_take(arena, staging_size(view));
    pxw_image there = *view;
    there.memory = PXW_CUDA;
    there.gpu = device->gpu->index;
    return view_is_ragged(view) ? view_dense_batch(&there, mirror_layout(view), memory, room)
                                : dense_like(&there, memory);
}

bool staging_is_needless(const pxw_image *view, const gpu_device *device)
{
    bool near = view->memory == PXW_PINNED && !view->images &&
                access_for_writing(view).path != ACCESS_STRIDED;
    for (int c = 0; c < view->channels && near; c++)
        near = device->gpu->reaches(device->gpu, view->channel[c].data);
    return near;
}

static bool is_long_pinned_run(const pxw_image *view)
{
    view_access access = access_for_writing(view);
    return view->memory == PXW_PINNED && access.path == ACCESS_PACKED && access.flat &&
           view_count(view) == 1 && view_dense_size(view, PXW_INTERLEAVED) >= 8 * DIRECT_BAND;
}

bool staging_can_stream(const pxw_image *source, const pxw_image *destination)
{
    return is_long_pinned_run(source) && is_long_pinned_run(destination);
}

pxw_status staging_reserve(gpu_device *device)
{
    if (device->staging)
        return PXW_OK;
    return device->gpu->allocate_pinned(device->gpu, GPU_EVENTS * LARGEST_BAND,
                                        (void **)&device->staging);
}

/* Whether the link can carry the view's rows to or from its mirror as they are. */
static bool goes_direct(const pxw_image *view, const pxw_image *mirror)
{
    view_access ours = access_for_writing(view), theirs = access_for_writing(mirror);
    if (view->memory != PXW_PINNED || ours.path != theirs.path || ours.slots != theirs.slots ||
        memcmp(ours.slot_of, theirs.slot_of, sizeof ours.slot_of) != 0)
        return false;
    for (int c = 0; c < view->channels; c++)
        if (view->channel[c].row_stride < mirror->channel[c].row_stride ||
            view->channel[c].row_stride > INT32_MAX)
            return false;
    return true;
}

static byte_rows run_of(const pxw_image *view, int plane)
{
    view_access access = access_for_writing(view);
    return (byte_rows){access.path == ACCESS_PACKED ? access.first_slot : view->channel[plane].data,
                       (size_t)view->channel[plane].row_stride};
}

static pxw_status carry(gpu_backend *gpu, gpu_queue queue, const pxw_image *from,
                        const pxw_image *to)
{
    int planes = access_for_writing(to).path == ACCESS_PACKED ? 1 : to->channels;
    size_t row_bytes = (size_t)to->channel[0].pixel_stride * (size_t)to->width;
    for (int plane = 0; plane < planes; plane++)
        TRY(gpu->copy(gpu, queue, run_of(to, plane), run_of(from, plane), row_bytes,
                      (size_t)to->height));
    return PXW_OK;
}

static pxw_image buffer_view(const staging *staging, const pxw_image *band, int buffer)
{
    pxw_image view = dense_like(band, staging->device->staging + (size_t)buffer * LARGEST_BAND);
    view.memory = PXW_PINNED;
    return view;
}

static map_job staged_copy(const pxw_image *from, const pxw_image *to)
{
    map_job job = copy_job(from, to);
    job.staged = true;
    return job;
}

static pxw_status upload_band(staging *staging, const pxw_image *band, const pxw_image *mirror)
{
    gpu_backend *gpu = staging->device->gpu;
    if (goes_direct(band, mirror))
        return carry(gpu, QUEUE_UP, band, mirror);
    int buffer = (int)(staging->uploads++ % BUFFERS_EACH_WAY);
    pxw_image pinned = buffer_view(staging, mirror, buffer);
    map_job fill = staged_copy(band, &pinned);
    TRY(gpu->wait_for_event(gpu, buffer));
    TRY(backend_map(staging->cpu, &fill));
    TRY(carry(gpu, QUEUE_UP, &pinned, mirror));
    return gpu->record(gpu, QUEUE_UP, buffer);
}

static pxw_status deliver_oldest(staging *staging)
{
    gpu_backend *gpu = staging->device->gpu;
    int turn = (int)(staging->delivered++ % BUFFERS_EACH_WAY);
    TRY(gpu->wait_for_event(gpu, BUFFERS_EACH_WAY + turn));
    return backend_map(staging->cpu, &staging->delivery[turn]);
}

static pxw_status download_band(staging *staging, const pxw_image *band, const pxw_image *mirror)
{
    gpu_backend *gpu = staging->device->gpu;
    if (goes_direct(band, mirror))
        return carry(gpu, QUEUE_DOWN, mirror, band);
    if (staging->downloads - staging->delivered == BUFFERS_EACH_WAY)
        TRY(deliver_oldest(staging));
    int turn = (int)(staging->downloads++ % BUFFERS_EACH_WAY);
    pxw_image pinned = buffer_view(staging, mirror, BUFFERS_EACH_WAY + turn);
    staging->delivery[turn] = staged_copy(&pinned, band);
    TRY(carry(gpu, QUEUE_DOWN, mirror, &pinned));
    return gpu->record(gpu, QUEUE_DOWN, BUFFERS_EACH_WAY + turn);
}

typedef pxw_status band_mover(staging *staging, const pxw_image *band, const pxw_image *mirror);

/* A row that is longer than a staging buffer goes in pieces. */
static pxw_status move_band(staging *staging, const pxw_image *band, const pxw_image *mirror,
                            band_mover *move)
{
    int64_t most = (int64_t)(LARGEST_BAND / (staging_row_size(mirror) / (size_t)mirror->width));
    for (int64_t x = 0; x < band->width; x += most) {
        int32_t width = (int32_t)(band->width - x < most ? band->width - x : most);
        pxw_image piece = view_columns(band, (int32_t)x, width);
        pxw_image mirrored_piece = view_columns(mirror, (int32_t)x, width);
        TRY(move(staging, &piece, &mirrored_piece));
    }
    return PXW_OK;
}

static pxw_status move_image(staging *staging, const pxw_image *image, const pxw_image *mirror,
                             band_mover *move)
{
    int64_t most = staging_band_rows(staging, staging_row_size(mirror));
    for (int64_t row = 0; row < image->height; row += most) {
        int32_t rows = (int32_t)(image->height - row < most ? image->height - row : most);
        pxw_image band = view_rows(image, (int32_t)row, rows);
        pxw_image mirrored_band = view_rows(mirror, (int32_t)row, rows);
        TRY(move_band(staging, &band, &mirrored_band, move));
    }
    return PXW_OK;
}

static pxw_status move_bands(staging *staging, const pxw_image *view, const pxw_image *mirror,
                             band_mover *move)
{
    for (int32_t index = 0; index < view_count(view); index++) {
        pxw_image image = view_image(view, index), mirrored = view_image(mirror, index);
        pxw_image part[2], mirrored_part[2];
        view_parts(&mirrored, mirrored_part);
        for (int p = 0, parts = view_parts(&image, part); p < parts; p++)
            TRY(move_image(staging, &part[p], &mirrored_part[p], move));
    }
    return PXW_OK;
}

size_t staging_band_size(size_t bytes)
{
    /* With three, one can go up and one come down while the GPU works on another. */
    return smaller(larger(divide_up(bytes, 3), SMALLEST_BAND), LARGEST_BAND);
}

int64_t staging_band_rows(const staging *staging, size_t row_size)
{
    size_t fitting = larger(LARGEST_BAND / row_size, 1);
    return (int64_t)smaller(divide_up(staging->band_size, row_size), fitting);
}

pxw_status staging_begin(staging *staging, backend *cpu, gpu_device *device, size_t band_size)
{
    *staging = (struct staging){.cpu = cpu, .device = device, .band_size = band_size};
    /* The mirrors may have been borrowed in the order of the caller's stream. */
    return device->gpu->follow(device->gpu, QUEUE_UP, QUEUE_WORK);
}

pxw_status staging_upload(staging *staging, const pxw_image *view, const pxw_image *mirror)
{
    if (view->memory == PXW_CUDA || view->channels == 0)
        return PXW_OK;
    TRY(move_bands(staging, view, mirror, upload_band));
    return staging->device->gpu->follow(staging->device->gpu, QUEUE_WORK, QUEUE_UP);
}

pxw_status staging_download(staging *staging, const pxw_image *mirror, const pxw_image *view)
{
    if (view->memory == PXW_CUDA || view->width == 0)
        return PXW_OK;
    TRY(staging->device->gpu->follow(staging->device->gpu, QUEUE_DOWN, QUEUE_WORK));
    return move_bands(staging, view, mirror, download_band);
}

pxw_status staging_end(staging *staging, pxw_status status)
{
    gpu_backend *gpu = staging->device->gpu;
    while (status == PXW_OK && staging->delivered < staging->downloads)
        status = deliver_oldest(staging);
    for (gpu_queue queue = QUEUE_WORK; queue <= QUEUE_DOWN; queue++) {
        pxw_status waited = gpu->wait_for_queue(gpu, queue);
        status = status == PXW_OK ? waited : status;
    }
    return status;
}
