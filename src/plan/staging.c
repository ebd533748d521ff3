#include "plan/staging.h"

#include "base/access.h"
#include "base/sizes.h"

/* A dense image that holds the same bytes as a row of `view`, if its rows are runs at all. */
static pxw_image dense_like(const pxw_image *view, void *memory)
{
    view_access access = access_for_writing(view);
    if (access.path != ACCESS_PACKED)
        return view_dense(view, PXW_PLANAR, memory);
    pxw_image dense = view_dense(view, view->padding ? PXW_PADDED : PXW_INTERLEAVED, memory);
    dense.padding = view->padding;
    for (int c = 0; c < view->channels; c++)
        dense.channel[c].data =
            offset_address(memory, (ptrdiff_t)access.slot_of[c] * type_size(view->type));
    return dense;
}

size_t staging_row_size(const pxw_image *view)
{
    return (size_t)dense_like(view, NULL).image_stride / (size_t)view->height;
}

pxw_image staging_mirror(const pxw_image *view, const card *card, arena *arena)
{
    if (view->memory == PXW_CUDA || view->channels == 0)
        return *view;
    size_t size = staging_row_size(view) * (size_t)view->height * (size_t)view_count(view);
    pxw_image mirror = dense_like(view, arena_take(arena, size));
    mirror.memory = PXW_CUDA;
    mirror.gpu = card->gpu->index;
    return mirror;
}

bool staging_is_needless(const pxw_image *view, const card *card)
{
    bool near = view->memory == PXW_PINNED && access_for_writing(view).path != ACCESS_STRIDED;
    for (int c = 0; c < view->channels && near; c++)
        near = card->gpu->reaches(card->gpu, view->channel[c].data);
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

pxw_status staging_reserve(card *card, size_t row_size)
{
    size_t slot_size = larger(row_size, LARGEST_BAND);
    if (slot_size <= card->slot_size)
        return PXW_OK;
    void *slots;
    TRY(card->gpu->allocate_pinned(card->gpu, GPU_MARKS * slot_size, &slots));
    if (card->staging)
        card->gpu->release_pinned(card->gpu, card->staging);
    card->staging = slots;
    card->slot_size = slot_size;
    return PXW_OK;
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

static pxw_status carry(gpu_backend *gpu, gpu_lane lane, const pxw_image *from, const pxw_image *to)
{
    int planes = access_for_writing(to).path == ACCESS_PACKED ? 1 : to->channels;
    size_t row_bytes = (size_t)to->channel[0].pixel_stride * (size_t)to->width;
    for (int plane = 0; plane < planes; plane++)
        TRY(gpu->copy(gpu, lane, run_of(to, plane), run_of(from, plane), row_bytes,
                      (size_t)to->height));
    return PXW_OK;
}

static pxw_image slot_view(const staging *staging, const pxw_image *band, int slot)
{
    const card *card = staging->card;
    pxw_image view = dense_like(band, card->staging + (size_t)slot * card->slot_size);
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
    gpu_backend *gpu = staging->card->gpu;
    if (goes_direct(band, mirror))
        return carry(gpu, LANE_UP, band, mirror);
    int slot = (int)(staging->uploads++ % SLOTS_EACH_WAY);
    pxw_image pinned = slot_view(staging, mirror, slot);
    map_job fill = staged_copy(band, &pinned);
    TRY(gpu->wait_for_mark(gpu, slot));
    TRY(staging->cpu->map(staging->cpu, &fill));
    TRY(carry(gpu, LANE_UP, &pinned, mirror));
    return gpu->mark(gpu, LANE_UP, slot);
}

static pxw_status deliver_oldest(staging *staging)
{
    gpu_backend *gpu = staging->card->gpu;
    int turn = (int)(staging->delivered++ % SLOTS_EACH_WAY);
    TRY(gpu->wait_for_mark(gpu, SLOTS_EACH_WAY + turn));
    return staging->cpu->map(staging->cpu, &staging->delivery[turn]);
}

static pxw_status download_band(staging *staging, const pxw_image *band, const pxw_image *mirror)
{
    gpu_backend *gpu = staging->card->gpu;
    if (goes_direct(band, mirror))
        return carry(gpu, LANE_DOWN, mirror, band);
    if (staging->downloads - staging->delivered == SLOTS_EACH_WAY)
        TRY(deliver_oldest(staging));
    int turn = (int)(staging->downloads++ % SLOTS_EACH_WAY);
    pxw_image pinned = slot_view(staging, mirror, SLOTS_EACH_WAY + turn);
    staging->delivery[turn] = staged_copy(&pinned, band);
    TRY(carry(gpu, LANE_DOWN, mirror, &pinned));
    return gpu->mark(gpu, LANE_DOWN, SLOTS_EACH_WAY + turn);
}

typedef pxw_status band_mover(staging *staging, const pxw_image *band, const pxw_image *mirror);

static pxw_status move_bands(staging *staging, const pxw_image *view, const pxw_image *mirror,
                             band_mover *move)
{
    int64_t most = staging_band_rows(staging, staging_row_size(mirror));
    for (int32_t index = 0; index < view_count(view); index++) {
        pxw_image image = view_image(view, index), mirrored = view_image(mirror, index);
        for (int64_t row = 0; row < view->height; row += most) {
            int32_t rows = (int32_t)(view->height - row < most ? view->height - row : most);
            pxw_image band = view_rows(&image, (int32_t)row, rows);
            pxw_image mirrored_band = view_rows(&mirrored, (int32_t)row, rows);
            TRY(move(staging, &band, &mirrored_band));
        }
    }
    return PXW_OK;
}

size_t staging_band_size(size_t bytes)
{
    /* With three, one can go up and one come down while the card works on another. */
    return smaller(larger(divide_up(bytes, 3), SMALLEST_BAND), LARGEST_BAND);
}

int64_t staging_band_rows(const staging *staging, size_t row_size)
{
    size_t fitting = larger(staging->card->slot_size / row_size, 1);
    return (int64_t)smaller(divide_up(staging->band_size, row_size), fitting);
}

pxw_status staging_begin(staging *staging, backend *cpu, card *card, size_t band_size)
{
    *staging = (struct staging){.cpu = cpu, .card = card, .band_size = band_size};
    /* The mirrors may have been borrowed in the order of the caller's stream. */
    return card->gpu->follow(card->gpu, LANE_UP, LANE_WORK);
}

pxw_status staging_upload(staging *staging, const pxw_image *view, const pxw_image *mirror)
{
    if (view->memory == PXW_CUDA || view->channels == 0)
        return PXW_OK;
    TRY(move_bands(staging, view, mirror, upload_band));
    return staging->card->gpu->follow(staging->card->gpu, LANE_WORK, LANE_UP);
}

pxw_status staging_download(staging *staging, const pxw_image *mirror, const pxw_image *view)
{
    if (view->memory == PXW_CUDA)
        return PXW_OK;
    TRY(staging->card->gpu->follow(staging->card->gpu, LANE_DOWN, LANE_WORK));
    return move_bands(staging, view, mirror, download_band);
}

pxw_status staging_end(staging *staging, pxw_status status)
{
    gpu_backend *gpu = staging->card->gpu;
    while (status == PXW_OK && staging->delivered < staging->downloads)
        status = deliver_oldest(staging);
    for (gpu_lane lane = LANE_WORK; lane <= LANE_DOWN; lane++) {
        pxw_status waited = gpu->wait_for_lane(gpu, lane);
        status = status == PXW_OK ? waited : status;
    }
    return status;
}
