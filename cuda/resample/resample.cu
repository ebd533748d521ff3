/* Describes a map with moves to its two launches, for as many images at a time as a table holds. */
#include "base/float_mode.h"
#include "cuda/resample/pixels.cuh"

namespace
{

constexpr int MOST_LISTED = table_columns::capacity(0, sizeof(resample_entry));

resampler way_of(const map_job &job)
{
    return job.source.type != PXW_U8                      ? WIDE_SAMPLES
           : filter_is_antialiased(job.list->read.filter) ? FILTER_BYTES
                                                          : SAMPLE_BYTES;
}

bool images_are_alike(const map_job &job)
{
    return !job.list->read.by_image && !view_is_ragged(&job.source);
}

axis_filter filter_of(const map_job &job, const axis_map &axis)
{
    return axis_filter_of(job.list->read.filter, axis.before.length, axis.count);
}

/* Adds up what some images take. */
struct tally {
    launch_extent extent;
    size_t widths, heights, weights, most_weights;
    int32_t most_taps;

    /* The image has weights of its own, and stands for so many. */
    void add(const map_job &job, const geometry &shape, int32_t images)
    {
        axis_filter x = filter_of(job, shape.x), y = filter_of(job, shape.y);
        pxw_size size = {shape.x.after.length, shape.y.after.length};
        size_t own =
            lay_out_axis(way_of(job), x, size.width) + lay_out_axis(way_of(job), y, size.height);
        weights += own, most_weights = std::max(most_weights, own);
        most_taps = std::max({most_taps, x.most_taps, y.most_taps});
        widths += size_t(size.width) * images, heights += size_t(size.height) * images;
        extent.count += images;
        extent.reads_fill |= placement_fills(&shape.x.before) || placement_fills(&shape.y.before);
        extent.largest = {std::max(extent.largest.width, size.width),
                          std::max(extent.largest.height, size.height)};
        extent.window = std::max(extent.window, filter_window(&y, GROUP));
    }
};

size_t descriptions_size(const map_job &job)
{
    return round_up<size_t>(sizeof(image_work) *
                                std::min(view_count(&job.destination), MOST_LISTED),
                            SCRATCH_ALIGNMENT);
}

/* Packed pixels are read from their first channel on, and are written whole. */
view_form form_of(const pxw_image &view, bool written, bool strided)
{
    view_form form = {view.images || view.count <= 1 ? 0 : view.image_stride,
                      ACCESS_STRIDED,
                      int8_t(view.channels),
                      1,
                      {0, 1, 2, 3}};
    if (strided)
        return form;
    view_access access =
        access_of_batch(&view, 0, written ? access_for_writing : access_for_reading);
    form.path = access.path;
    if (access.path != ACCESS_PACKED)
        return form;
    std::sort(form.channel_in, form.channel_in + view.channels,
              [&](int a, int b) { return access.slot_of[a] < access.slot_of[b]; });
    int first = access.slot_of[form.channel_in[0]],
        last = access.slot_of[form.channel_in[view.channels - 1]];
    bool side_by_side =
        last - first < view.channels && !(written && first > 0) && !view_is_yuv(&view);
    form.slots = access.slots;
    return side_by_side ? form : form_of(view, written, true);
}

/* Of YUV, only the planes of luma and the common forms of halved chroma are not strided. */
view_form form_of_source(const map_job &job)
{
    const pxw_image &view = job.source;
    view_form form = form_of(view, false, job.general_path || job.list->read.transposes);
    if (!view_is_yuv(&view) || form.path == ACCESS_STRIDED)
        return form;
    view_access chroma =
        view.channels > 1 ? access_of_batch(&view, 1, access_for_reading) : view_access{};
    bool in_pairs = chroma.path == ACCESS_PACKED && chroma.slots == 2;
    form.slots = in_pairs ? 2 : 1;
    form.path = view.yuv.half_width && (in_pairs || chroma.path == ACCESS_PLANES) ? form.path
                                                                                  : ACCESS_STRIDED;
    return form;
}

byte_finish finish_of(const resample_work &work)
{
    byte_finish finish = {work.from_type == PXW_U8};
    int8_t slot[4];
    std::copy_n(work.slot_of, 4, slot);
    const scale_stage *scale = nullptr;
    for (const map_operation *op = work.operation; op < work.operation + work.operations; op++) {
        finish.is_quick &=
            op->kind == MAP_FILL || (!scale && (op->kind == MAP_PICK || op->kind == MAP_SCALE));
        scale = op->kind == MAP_SCALE ? &op->scale : scale;
        int8_t old[4];
        std::copy_n(slot, 4, old);
        for (int c = 0; c < op->to.channels && op->kind == MAP_PICK; c++)
            slot[c] = op->pick[c] == PICK_FULL_SCALE ? -1 : old[op->pick[c]];
    }
    samples filled = operate_on_pixel(work.operation, work.operations, {}, false);
    finish.scales = scale;
    for (int s = 0; s < work.destination.channels; s++) {
        int c = work.destination.channel_in[s];
        finish.from[s] = slot[c];
        finish.picks |= slot[c] != s;
        finish.fill[s] = filled.of[c];
        if (!scale)
            continue;
        finish.factor[s] = scale->factor[c];
        finish.addend[s] = scale->addend[c];
        finish.is_quick &=
            !stage_shapes(scale, c) && scales_at_once(PXW_U8, scale->factor[c], scale->addend[c]);
    }
    finish.picks &= finish.is_quick;
    const view_form &form = work.destination;
    finish.is_plain =
        finish.is_quick &&
        (form.path == ACCESS_PLANES || (form.path == ACCESS_PACKED && form.slots == 3 && !scale));
    return finish;
}

resample_work work_of(const map_job &job, void *scratch)
{
    const map_list &list = *job.list;
    const pxw_yuv &yuv = job.source.yuv;
    resample_work work = {static_cast<image_work *>(scratch),
                          images_are_alike(job) && !job.source.images && !job.destination.images,
                          way_of(job),
                          list.read.filter,
                          job.source.type,
                          job.destination.type,
                          form_of_source(job),
                          form_of(job.destination, true, job.general_path)};
    for (int s = 0; s < job.source.channels; s++) {
        work.slot_of[work.source.channel_in[s]] = s;
        work.fill[s] = list.read.fill[work.source.channel_in[s]];
    }
    work.decodes = list.decodes;
    work.half_width = list.read.transposes ? yuv.half_height : yuv.half_width;
    work.half_height = list.read.transposes ? yuv.half_width : yuv.half_height;
    if (list.decodes)
        work.decoding = yuv_decoding_of(&job.source);
    work.operations = list.count - list.decodes;
    std::copy_n(list.operation + list.decodes, work.operations, work.operation);
    work.finish = finish_of(work);
    return work;
}

void describe_view(weights_work &weights, table_columns &columns, int side, const pxw_image &view,
                   const view_form &form, int32_t first_image)
{
    bool listed = view.images && view.count > 1;
    std::fill_n(weights.column[side], 4, -1);
    for (int s = 0; s < view.channels; s++) {
        pxw_channel &channel = weights.channel[side][s];
        channel =
            view_channel_of(&view, listed || view.count <= 1 ? 0 : first_image, form.channel_in[s]);
        int followed = form.channel_in[form.path == ACCESS_PACKED ? 0 : s];
        weights.column[side][s] = listed ? columns.add(view, followed, channel.data) : -1;
    }
}

/* Enough to keep the threads of the first launch short, without making many more than a card holds.
 */
int lanes_for(const tally &all, int32_t tables)
{
    size_t results =
        size_t(tables) * (size_t(all.extent.largest.width) + all.extent.largest.height);
    int lanes = WARP / GROUP;
    while (lanes < std::min(all.most_taps, WARP) && results * lanes < 1 << 16)
        lanes *= 2;
    return lanes;
}

resampling_function *kernel_for(const resample_work &work)
{
    switch (work.way) {
    case FILTER_BYTES:
        return filter_bytes;
    case SAMPLE_BYTES:
        return sample_bytes;
    case WIDE_SAMPLES:
        break;
    }
    return filter_is_antialiased(work.filter) ? filter_wide : sample_wide;
}

/* Makes the images from `done` on that fit a table of this size, and counts them. */
template <int Bytes>
pxw_status resample_part(const cuda_device &gpu, const map_job &job, resample_work &work,
                         int32_t &done)
{
    const map_read &read = job.list->read;
    weights_launch<Bytes> weights(
        {work.images,
         reinterpret_cast<char *>(work.images) + descriptions_size(job),
         work.way,
         work.filter,
         read.transposes,
         read.weighs_by_alpha,
         type_size(work.from_type),
         {work.source.image_stride, work.destination.image_stride},
         int8_t(work.destination.path == ACCESS_PACKED ? 1 : work.destination.channels)});
    table_columns columns;
    describe_view(weights, columns, 0, job.source, work.source, done);
    describe_view(weights, columns, 1, job.destination, work.destination, done);

    bool alike = images_are_alike(job);
    int32_t left = view_count(&job.destination) - done;
    int &entered = weights.table.count;
    tally all = {};
    resample_entry entry;
    for (entered = 0; entered < left;) {
        if ((entry.makes_weights = !alike || entered == 0)) {
            entry.shape = geometry_of(&read, &job.source, done + entered);
            entry.weights = all.weights / SCRATCH_ALIGNMENT;
        }
        if (!columns.enter(weights.table, done + entered, entry))
            break;
        if (!alike)
            all.add(job, entry.shape, 1);
    }
    if (alike)
        all.add(job, entry.shape,
                work.one_for_all ? std::min(left, MOST_IMAGES_A_LAUNCH) : entered);
    launch_extent &extent = all.extent;
    extent.mean = {int32_t(divide_up<size_t>(all.widths, extent.count)),
                   int32_t(divide_up<size_t>(all.heights, extent.count))};
    extent.varies = !alike;
    done += extent.count;

    bool splits = work.way == FILTER_BYTES && extent.window > FEWEST_SPLIT_ROWS &&
                  tiles_in(extent) <= MOST_SPLIT_TILES;
    size_t sums = splits ? tiles_in(extent) * shared_sums_of_tile(job.source.channels) : 0;
    work.shared_sums = sums ? reinterpret_cast<int *>(weights.weights + all.weights) : nullptr;
    weights.cleared = reinterpret_cast<uint4 *>(work.shared_sums);
    weights.cleared_count = sums / sizeof(uint4);
    weights.lanes = work.way == SAMPLE_BYTES ? 1 : lanes_for(all, alike ? 1 : entered);
    TRY(write_weights(gpu, weights, std::max(extent.largest.width, extent.largest.height)));
    return kernel_for(work)(gpu, work, extent);
}

pxw_status resample_all(const cuda_device &gpu, const map_job &job, void *scratch)
{
    resample_work work = work_of(job, scratch);
    for (int32_t done = 0; done < view_count(&job.destination);)
        TRY(work.one_for_all ? resample_part<SMALL_TABLE_BYTES>(gpu, job, work, done)
                             : resample_part<TABLE_BYTES>(gpu, job, work, done));
    return PXW_OK;
}

size_t scratch_of(const map_job &job)
{
    int32_t count = view_count(&job.destination), each = images_are_alike(job) ? count : 1;
    tally all = {};
    for (int32_t i = 0; i < count; i += each)
        all.add(job, geometry_of(&job.list->read, &job.source, i), each);
    /* A launch may have fewer or smaller images than these, and so share sums where they do not. */
    bool may_share = way_of(job) == FILTER_BYTES && all.extent.window > FEWEST_SPLIT_ROWS;
    size_t tiles = std::min(tiles_in(all.extent), MOST_SPLIT_TILES);
    return descriptions_size(job) + std::min(all.weights, all.most_weights * MOST_LISTED) +
           (may_share ? tiles * shared_sums_of_tile(job.source.channels) : 0);
}

} // namespace

void prepare_resampling(const map_job &job, job_method &method)
{
    IN_DEFAULT_FLOAT_MODE(method.scratch = scratch_of(job));
    method.takes_lists = true;
    method.cost = job.list->read.resizes ? 0.1 : 0;
    method.launches = 2;
}

pxw_status resample_pixels(const cuda_device &gpu, const map_job &job, void *scratch)
{
    pxw_status status;
    IN_DEFAULT_FLOAT_MODE(status = resample_all(gpu, job, scratch));
    return status;
}
