#include "cpu/map/colours.h"

typedef accessor accessor_maker(const kernels *kernels, const pxw_image *view, int32_t index);

static void reach_parts(parted_image *image, const kernels *kernels, const pxw_image *view,
                        int32_t index, accessor_maker *reach)
{
    pxw_image one = view_image(view, index), part[2];
    image->view = view;
    for (int p = 0, parts = view_parts(&one, part); p < parts; p++)
        image->part[p] = reach(kernels, &part[p], 0);
}

static run chroma_under(run pixels, const pxw_yuv *yuv)
{
    return (run){pixels.x >> yuv->half_width, pixels.y >> yuv->half_height,
                 (pixels.length + yuv->half_width) >> yuv->half_width, 0};
}

void colour_reader_begin(colour_reader *reader, const kernels *kernels, const backend_job *job,
                         int32_t index)
{
    reach_parts(&reader->image, kernels, &job->source, index, accessor_for_reading);
    reader->channels = job->destination.channels;
    if (view_is_yuv(&job->source))
        reader->rule = yuv_decoding_of(&job->source);
}

static void reach_run(const accessor *part, run run, void *plane[4])
{
    chunk chunk;
    chunk_of_run(&chunk, run);
    if (!chunk_lend_planes(part, &chunk, plane))
        chunk_read(part, &chunk, plane, false);
}

static void read_yuv(colour_reader *reader, run run, void *const rgb[4])
{
    const pxw_image *view = reader->image.view;
    const accessor *part = reader->image.part;
    const yuv_decoding *rule = &reader->rule;
    void *yuv[5] = PLANES_OF(reader->stored);
    reach_run(&part[0], run, yuv);
    if (view->channels == 1) {
        shaping gray = {1, rule->luma_factor, rule->black, .from_shares = 1};
        part->kernels->shape(rgb[0], view->type, yuv[0], view->type, run.length, gray);
        return;
    }
    reach_run(&part[1], chroma_under(run, &view->yuv), yuv + 1);
    part->kernels->decode_yuv(rgb, yuv, run.length, rule, view->yuv.half_width, view->type);
}

static void *opaque_plane(void *plane, size_t count, pxw_type type)
{
    uint32_t sample = sample_of_full_scale(type), size = (uint32_t)type_size(type);
    uint32_t word = sample * (size == 1 ? 0x01010101 : size == 2 ? 0x10001 : 1);
    for (size_t i = 0; i < divide_up(count * size, sizeof word); i++)
        ((uint32_t *)plane)[i] = word;
    return plane;
}

void colours_read(colour_reader *reader, run run, void *plane[4])
{
    const accessor *first = reader->image.part;
    pixel_format from = view_format(reader->image.view), to = {from.type, reader->channels};
    void *read[4] = PLANES_OF(reader->colours);
    if (view_is_yuv(reader->image.view)) {
        read_yuv(reader, run, read);
    } else {
        chunk chunk;
        chunk_of_run(&chunk, run);
        chunk_read(first, &chunk, read, false);
    }
    if (format_colours(from) > format_colours(to))
        first->kernels->make_gray(read[0], read, run.length, from.type);
    for (int c = 0; c < format_colours(to); c++)
        plane[c] = read[c % format_colours(from)];
    if (format_has_alpha(to))
        plane[to.channels - 1] = format_has_alpha(from)
                                     ? read[from.channels - 1]
                                     : opaque_plane(read[3], run.length, from.type);
}

void colour_writer_begin(colour_writer *writer, const kernels *kernels, const backend_job *job,
                         int32_t index)
{
    reach_parts(&writer->image, kernels, &job->destination, index, accessor_for_writing);
    if (view_is_yuv(&job->destination))
        writer->rule = yuv_encoding_of(&job->destination);
}

void colours_write_yuv(colour_writer *writer, run run, void *const plane[4])
{
    const pxw_image *view = writer->image.view;
    const kernels *kernels = writer->image.part->kernels;
    void *const rgb[3] = {plane[0], plane[1 % view->channels], plane[2 % view->channels]};
    bool upper = !(run.y & view->yuv.half_height);
    bool lower = !view->yuv.half_height || !upper || run.y == view->height - 1;
    chunk_planes room;
    void *stored[4] = PLANES_OF(room), *chroma[4] = {stored[1], stored[2]};
    chunk chunk;
    for (int which = 0; which < view->channels; which++) {
        float *sums = writer->sums[which];
        size_t count = which > 0 ? chroma_under(run, &view->yuv).length : run.length;
        for (size_t i = 0; i < count && (which == 0 || upper); i++)
            sums[i] = writer->rule.zero[which];
        for (int times = which > 0 && upper && lower ? 2 : 1; times > 0; times--)
            kernels->add_to_sums(sums, rgb, run.length, &writer->rule, which,
                                 which > 0 && view->yuv.half_width, view->type);
        if (which == 0 || lower)
            kernels->store_sums(stored[which], sums, count, &writer->rule, view->type);
    }
    chunk_of_run(&chunk, run);
    chunk_write(&writer->image.part[0], &chunk, stored, false);
    chunk_of_run(&chunk, chroma_under(run, &view->yuv));
    if (view->channels > 1 && lower)
        chunk_write(&writer->image.part[1], &chunk, chroma, false);
}
