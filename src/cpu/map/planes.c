#include "cpu/map/planes.h"

#define PATTERN_PERIOD 12 /* Samples: whole pixels of any size. */

parted_image parts_of(const kernels *kernels, const pxw_image *image,
                      accessor (*reach)(const struct kernels *, const pxw_image *, int32_t))
{
    pxw_image part[2];
    parted_image parted = {view_parts(image, part), .yuv = image->yuv};
    for (int p = 0; p < parted.parts; p++)
        parted.part[p] = reach(kernels, &part[p], 0);
    return parted;
}

void chunk_of_part(chunk *chunk, const parted_image *image, int part, run pixels)
{
    bool half_width = part > 0 && image->yuv.half_width;
    bool half_height = part > 0 && image->yuv.half_height;
    chunk_of_run(chunk, (run){pixels.x >> half_width, pixels.y >> half_height,
                              (pixels.length + half_width) >> half_width, 0});
}

void pattern_spread(scale_pattern *pattern, const map_operation *scale, const int *channel_of,
                    int period)
{
    const scale_stage *stage = &scale->scale;
    pattern->from = scale->from.type;
    pattern->to = scale->to.type;
    pattern->keeps = pattern->spaced = false;
    for (int i = 0, slot = 0; i < PATTERN_PERIOD; i++, slot = slot + 1 < period ? slot + 1 : 0) {
        int c = channel_of[slot];
        pattern->keeps |= stage->kept[c];
        pattern->factor[i] = stage->factor[c];
        pattern->addend[i] = stage->addend[c];
        pattern->kept[i] = stage->kept[c] ? UINT32_MAX : 0;
    }
    for (int i = PATTERN_PERIOD; i < PATTERN_LENGTH; i += PATTERN_PERIOD) {
        memcpy(pattern->factor + i, pattern->factor, PATTERN_PERIOD * sizeof(float));
        memcpy(pattern->addend + i, pattern->addend, PATTERN_PERIOD * sizeof(float));
        memcpy(pattern->kept + i, pattern->kept, PATTERN_PERIOD * sizeof(uint32_t));
    }
}

void planes_begin(planes *planes, size_t count)
{
    planes->count = count;
    for (int c = 0; c < 4; c++) {
        planes->plane[c] = planes->buffer[c];
        planes->held[c] = 1U << c;
    }
}

void planes_read(planes *planes, const parted_image *image, run pixels, bool may_borrow)
{
    for (int p = 0; p < image->parts; p++) {
        chunk chunk;
        chunk_of_part(&chunk, image, p, pixels);
        if (!may_borrow || !chunk_lend_planes(&image->part[p], &chunk, planes->plane + p))
            chunk_read(&image->part[p], &chunk, planes->plane + p, false);
    }
}

static unsigned busy_buffers(const planes *planes)
{
    return planes->held[0] | planes->held[1] | planes->held[2] | planes->held[3];
}

/* Makes a channel the first buffer that is not `busy`, which it then is. */
static void *replace_plane(planes *planes, int c, unsigned *busy)
{
    int free = __builtin_ctz(~*busy);
    *busy |= planes->held[c] = 1U << free;
    return planes->plane[c] = planes->buffer[free];
}

/* The same, unless the channel has a target. */
static void *result_plane(planes *planes, int c, unsigned *busy, void *const target[4])
{
    return target ? planes->plane[c] = target[c] : replace_plane(planes, c, busy);
}

static void scale(planes *planes, const plane_program *program, int number, void *const target[4],
                  bool stream)
{
    const map_operation *op = &program->job->list->operation[number];
    for (int c = 0; c < op->to.channels; c++) {
        if (op->scale.kept[c])
            continue;
        const char *from = planes->plane[c];
        unsigned busy = busy_buffers(planes);
        char *to = result_plane(planes, c, &busy, target);
        if (stage_shapes(&op->scale, c))
            program->kernels->shape(to, op->to.type, from, op->from.type, planes->count,
                                    stage_shaping(&op->scale, c, op->from.type));
        else
            program->kernels->scale(to, from, planes->count, &program->pattern[number][c],
                                    stream && target);
    }
}

static void look_up(planes *planes, const plane_program *program, void *const target[4],
                    bool stream)
{
    pixel_format to = program->job->list->operation[program->folded_end - 1].to;
    for (int c = 0; c < to.channels; c++) {
        if (program->keeps[c])
            continue;
        const uint8_t *from = planes->plane[c];
        unsigned busy = busy_buffers(planes);
        program->kernels->look_up(result_plane(planes, c, &busy, target), from, planes->count,
                                  program->table[c], type_size(to.type), stream && target);
    }
}

/* Finds the first scales in a row that begin with bytes and have a curve, which costs more than a
 * table does. */
static void find_scales_to_fold(plane_program *program)
{
    const map_list *list = program->job->list;
    for (int first = program->first; first < list->count; first++) {
        bool curved = false;
        int end = first;
        for (; end < list->count && list->operation[end].kind == MAP_SCALE; end++)
            curved |= stage_shapes(&list->operation[end].scale, 0);
        if (curved && list->operation[first].from.type == PXW_U8) {
            program->folded = first;
            program->folded_end = end;
            return;
        }
    }
}

/* The scales themselves fill the tables, which so have their bits. */
static void fold_scales(plane_program *program)
{
    pixel_format to = program->job->list->operation[program->folded_end - 1].to;
    uint8_t every_byte[BYTE_VALUES];
    for (int i = 0; i < BYTE_VALUES; i++)
        every_byte[i] = (uint8_t)i;
    planes planes;
    planes_begin(&planes, BYTE_VALUES);
    for (int c = 0; c < to.channels; c++)
        planes.plane[c] = every_byte;
    for (int i = program->folded; i < program->folded_end; i++)
        scale(&planes, program, i, NULL, false);
    for (int c = 0; c < to.channels; c++) {
        program->keeps[c] = planes.plane[c] == every_byte;
        memcpy(program->table[c], planes.plane[c], BYTE_VALUES * (size_t)type_size(to.type));
    }
}

void plane_program_make(plane_program *program, const kernels *kernels, const map_job *job)
{
    program->kernels = kernels;
    program->job = job;
    program->first = job->list->read.count > 0 && job->list->decodes;
    for (int i = 0; i < job->list->count; i++) {
        const map_operation *op = &job->list->operation[i];
        for (int c = 0; c < op->to.channels && op->kind == MAP_SCALE; c++)
            if (!op->scale.kept[c] && !stage_shapes(&op->scale, c))
                pattern_spread(&program->pattern[i][c], op, &c, 1);
    }
    program->folded = program->folded_end = -1;
    if (view_all_pixels(&job->destination) > 2 * BYTE_VALUES)
        find_scales_to_fold(program);
    if (program->folded >= 0)
        fold_scales(program);
}

void fill_samples(void *samples, size_t first, size_t end, uint32_t sample, int size)
{
    char *next = (char *)samples + first * (size_t)size;
    size_t bytes = (end - first) * (size_t)size;
    uint16_t half = (uint16_t)sample;
    if (size == 1 || bytes == 0) {
        memset(next, (int)sample, bytes);
        return;
    }
    memcpy(next, size == 2 ? (void *)&half : &sample, (size_t)size);
    for (size_t done = (size_t)size; done < bytes; done *= 2)
        memcpy(next + done, next, smaller(done, bytes - done));
}

/* No samples move: several channels may come to be one plane. */
static void pick(planes *planes, const map_operation *op, void *const old[4], unsigned busy)
{
    unsigned held[4];
    memcpy(held, planes->held, sizeof held);
    for (int c = 0; c < op->to.channels; c++) {
        if (op->pick[c] == PICK_FULL_SCALE) {
            fill_samples(replace_plane(planes, c, &busy), 0, planes->count,
                         sample_of_full_scale(op->to.type), type_size(op->to.type));
        } else {
            planes->plane[c] = old[op->pick[c]];
            planes->held[c] = held[op->pick[c]];
        }
    }
}

static void fill(planes *planes, const map_operation *op, void *const old[4], unsigned busy)
{
    size_t first = planes->placed_first, end = planes->placed_end,
           size = (size_t)type_size(op->to.type);
    for (int c = 0; c < op->to.channels && end - first < planes->count; c++) {
        char *filled = replace_plane(planes, c, &busy);
        fill_samples(filled, 0, first, op->fill[c], (int)size);
        memcpy(filled + first * size, (char *)old[c] + first * size, (end - first) * size);
        fill_samples(filled, end, planes->count, op->fill[c], (int)size);
    }
}

static void encode_yuv(planes *planes, const plane_program *program, const map_operation *op,
                       void *const old[4], unsigned busy, void *const target[4])
{
    int channels = op->from.channels;
    void *const rgb[3] = {old[0], old[1 % channels], old[2 % channels]};
    for (int c = 0; c < channels; c++)
        result_plane(planes, c, &busy, c == 0 ? target : NULL);
    program->kernels->encode_yuv(planes->plane, rgb, planes->count, &op->encoding,
                                 channels > 1 ? &planes->chroma : NULL,
                                 program->job->destination.yuv.half_width, op->to.type);
}

static void operate(planes *planes, const plane_program *program, int number, void *const target[4],
                    bool stream)
{
    const kernels *kernels = program->kernels;
    const map_operation *op = &program->job->list->operation[number];
    void *const old[4] = {planes->plane[0], planes->plane[1], planes->plane[2], planes->plane[3]};
    unsigned busy = busy_buffers(planes);
    const pxw_yuv *yuv = &program->job->source.yuv;
    int last = op->from.channels - 1;
    switch (op->kind) {
    case MAP_DECODE_YUV:
        for (int c = 0; c < 3; c++)
            replace_plane(planes, c, &busy);
        kernels->decode_yuv(
            planes->plane, old, planes->count, &op->decoding,
            program->job->list->read.transposes ? yuv->half_height : yuv->half_width, op->to.type);
        break;
    case MAP_MAKE_GRAY:
        kernels->make_gray(result_plane(planes, 0, &busy, target), old, planes->count, op->to.type);
        planes->plane[1] = old[last];
        planes->held[1] = planes->held[last];
        break;
    case MAP_PICK:
        pick(planes, op, old, busy);
        break;
    case MAP_SCALE:
        scale(planes, program, number, target, stream);
        break;
    case MAP_FILL:
        fill(planes, op, old, busy);
        break;
    case MAP_DIVIDE_BY_ALPHA:
    case MAP_MULTIPLY_BY_ALPHA:
        for (int c = 0; c < last; c++)
            kernels->weigh(replace_plane(planes, c, &busy), old[c], old[last], planes->count,
                           (float)type_full_scale(op->to.type), op->kind == MAP_DIVIDE_BY_ALPHA,
                           op->to.type);
        break;
    case MAP_ENCODE_YUV:
        encode_yuv(planes, program, op, old, busy, target);
        break;
    }
}

void planes_decode(planes *planes, const plane_program *program)
{
    operate(planes, program, 0, NULL, false);
}

void planes_transform(planes *planes, const plane_program *program, void *const target[4],
                      bool stream)
{
    const map_job *job = program->job;
    for (int i = program->first, next; i < job->list->count; i = next) {
        next = i == program->folded ? program->folded_end : i + 1;
        void *const *result = next == job->list->count ? target : NULL;
        if (i == program->folded)
            look_up(planes, program, result, stream);
        else
            operate(planes, program, i, result, stream);
    }
    size_t bytes = planes->count * (size_t)type_size(job->destination.type);
    int targets = !target ? 0 : view_is_yuv(&job->destination) ? 1 : job->destination.channels;
    for (int c = 0; c < targets; c++)
        if (planes->plane[c] != target[c])
            program->kernels->copy(target[c], planes->plane[c], bytes, stream);
}
