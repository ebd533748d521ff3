#include "cpu/chunk.h"

/* A row that is this wide is worth a chunk of its own, which then needs no gathering. */
#define WIDE_ROW 128

void chunk_in_order(chunk *chunk, size_t first, size_t most, int32_t width, bool flat)
{
    chunk->points = NULL;
    if (flat) {
        chunk->size = most;
        chunk->run_count = 1;
        chunk->run[0] = (run){.x = (int32_t)first, .length = (uint32_t)most};
        return;
    }
    int32_t x = (int32_t)first % width, y = (int32_t)first / width;
    int most_runs = width >= WIDE_ROW ? 1 : MAX_RUNS;
    most = width >= WIDE_ROW ? most : smaller(most, CHUNK);
    chunk->size = 0;
    for (chunk->run_count = 0; chunk->run_count < most_runs && chunk->size < most; x = 0, y++) {
        size_t length = smaller((size_t)(width - x), most - chunk->size);
        chunk->run[chunk->run_count++] = (run){x, y, (uint32_t)length, (uint32_t)chunk->size};
        chunk->size += length;
    }
}

accessor accessor_for_reading(const kernels *kernels, const pxw_image *view, int32_t index)
{
    pxw_image later;
    if (index > 0 || view->images) {
        later = view_image(view, index);
        view = &later;
    }
    return (accessor){kernels, *view, access_for_reading(view), type_size(view->type), false};
}

accessor accessor_for_writing(const kernels *kernels, const pxw_image *view, int32_t index)
{
    accessor image = accessor_for_reading(kernels, view, index);
    if (image.access.path == ACCESS_PACKED && image.access.slots != view->channels) {
        view_access owned = access_for_writing(&image.view);
        image.spaced =
            owned.path != ACCESS_PACKED && view->channels == 3 && image.access.readable_slots == 3;
        image.access = image.spaced ? image.access : owned;
    }
    return image;
}

void flip_view(pxw_image *view, bool vertically)
{
    for (pxw_channel *it = view->channel; it < view->channel + view->channels; it++) {
        ptrdiff_t *stride = vertically ? &it->row_stride : &it->pixel_stride;
        it->data = (char *)it->data + *stride * ((vertically ? view->height : view->width) - 1);
        /* A stride that no second sample follows may be any number. */
        *stride = (ptrdiff_t)(0 - (size_t)*stride);
    }
}

accessor accessor_transposed(const accessor *image, bool reading)
{
    pxw_image view = view_transposed(&image->view);
    return (reading ? accessor_for_reading : accessor_for_writing)(image->kernels, &view, 0);
}

bool chunk_lend_planes(const accessor *image, const chunk *chunk, void *plane[4])
{
    if (image->access.path != ACCESS_PLANES || !chunk_is_one_run(chunk))
        return false;
    for (int c = 0; c < image->view.channels; c++)
        plane[c] = view_sample(&image->view, c, chunk->run[0].x, chunk->run[0].y);
    return true;
}

void chunk_cut_at_line(chunk *chunk, const accessor *to)
{
    if (to->access.path == ACCESS_STRIDED || chunk->run_count != 1 || chunk->size <= CACHE_LINE)
        return;
    run *run = chunk->run;
    uintptr_t stride = (uintptr_t)to->view.channel[0].pixel_stride;
    uintptr_t start =
        (uintptr_t)(to->access.path == ACCESS_PACKED ? run_start(to, run)
                                                     : view_sample(&to->view, 0, run->x, run->y));
    for (uint32_t pixels = 1; pixels < CACHE_LINE && start % CACHE_LINE != 0; pixels++) {
        if ((start + pixels * stride) % CACHE_LINE == 0) {
            chunk->size = run->length = pixels;
            return;
        }
    }
}

static void prefetch_bytes(const char *first, size_t count)
{
    for (size_t offset = 0; offset < count; offset += CACHE_LINE)
        __builtin_prefetch(first + offset);
    __builtin_prefetch(first + count - 1);
}

void chunk_prefetch(const accessor *image, const chunk *chunk)
{
    size_t stride = (size_t)image->view.channel[0].pixel_stride;
    for (const run *run = chunk->run; run < chunk->run + chunk->run_count; run++) {
        if (image->access.path == ACCESS_PACKED)
            prefetch_bytes(run_start(image, run), (run->length - 1) * stride + 1);
        for (int c = 0; c < image->view.channels && image->access.path == ACCESS_PLANES; c++)
            prefetch_bytes(view_sample(&image->view, c, run->x, run->y), run->length * stride);
    }
}

static void copy_samples(char *to, ptrdiff_t to_stride, const char *from, ptrdiff_t from_stride,
                         ptrdiff_t count, int size)
{
    if (to_stride == size && from_stride == size)
        memcpy(to, from, (size_t)(count * size));
    else if (size == 1)
        for (ptrdiff_t i = 0; i < count; i++)
            to[i * to_stride] = from[i * from_stride];
    else if (size == 2)
        for (ptrdiff_t i = 0; i < count; i++)
            memcpy(to + i * to_stride, from + i * from_stride, 2);
    else
        for (ptrdiff_t i = 0; i < count; i++)
            memcpy(to + i * to_stride, from + i * from_stride, 4);
}

static inline __attribute__((always_inline)) void move_points(pxw_channel channel,
                                                              const point *points, size_t count,
                                                              char *plane, bool reading,
                                                              size_t size)
{
    for (size_t i = 0; i < count; i++, plane += size) {
        char *there = (char *)channel.data + points[i].x * channel.pixel_stride +
                      points[i].y * channel.row_stride;
        memcpy(reading ? plane : there, reading ? there : plane, size);
    }
}

static inline __attribute__((always_inline)) void
move_channels(const accessor *image, const chunk *chunk, void *const plane[4], bool reading)
{
    int size = image->sample_size;
    for (int c = 0; c < image->view.channels; c++) {
        ptrdiff_t stride = image->view.channel[c].pixel_stride;
        if (chunk->points && size == 1)
            move_points(image->view.channel[c], chunk->points, chunk->size, plane[c], reading, 1);
        else if (chunk->points)
            move_points(image->view.channel[c], chunk->points, chunk->size, plane[c], reading,
                        size == 2 ? 2 : 4);
        for (const run *run = chunk->run; run < chunk->run + chunk->run_count; run++) {
            char *there = view_sample(&image->view, c, run->x, run->y);
            char *here = (char *)plane[c] + (ptrdiff_t)run->offset * size;
            if (reading)
                copy_samples(here, size, there, stride, run->length, size);
            else
                copy_samples(there, stride, here, size, run->length, size);
        }
    }
}

static void move_packed(const accessor *image, const chunk *chunk, char *packed, bool reading)
{
    size_t pixel_size = (size_t)image->view.channel[0].pixel_stride;
    size_t unreadable =
        pixel_size - (size_t)image->access.readable_slots * (size_t)image->sample_size;
    for (const run *run = chunk->run; run < chunk->run + chunk->run_count; run++) {
        char *here = packed + run->offset * pixel_size;
        if (reading)
            memcpy(here, run_start(image, run), run->length * pixel_size - unreadable);
        else if (image->spaced)
            image->kernels->copy_spaced(run_start(image, run), here, run->length,
                                        image->sample_size);
        else
            memcpy(run_start(image, run), here, run->length * pixel_size);
    }
}

static void planes_by_slot(const accessor *image, void *const plane[4], char *other,
                           void *by_slot[4])
{
    for (int slot = 0; slot < 4; slot++)
        by_slot[slot] = other;
    for (int c = 0; c < image->view.channels; c++)
        by_slot[image->access.slot_of[c]] = plane[c];
}

void chunk_read(const accessor *image, const chunk *chunk, void *const plane[4], bool stream)
{
    if (image->access.path != ACCESS_PACKED || chunk->points) {
        move_channels(image, chunk, plane, true);
        return;
    }
    alignas(CACHE_LINE) char gathered[sizeof(chunk_planes)], unwanted[CHUNK * sizeof(float)];
    void *by_slot[4];
    bool direct = chunk_is_one_run(chunk) && image->access.readable_slots == image->access.slots;
    if (!direct)
        move_packed(image, chunk, gathered, true);
    planes_by_slot(image, plane, unwanted, by_slot);
    image->kernels->split(by_slot, direct ? run_start(image, chunk->run) : gathered, chunk->size,
                          image->access.slots, image->sample_size,
                          stream && image->access.slots == image->view.channels);
}

void chunk_write(const accessor *image, const chunk *chunk, void *const plane[4], bool stream)
{
    if (image->access.path != ACCESS_PACKED || chunk->points) {
        move_channels(image, chunk, plane, false);
        return;
    }
    alignas(CACHE_LINE) char gathered[sizeof(chunk_planes)];
    void *by_slot[4];
    bool direct = chunk_is_one_run(chunk) && !image->spaced;
    planes_by_slot(image, plane, plane[0], by_slot);
    image->kernels->merge(direct ? run_start(image, chunk->run) : gathered, by_slot, chunk->size,
                          image->access.slots, image->sample_size, direct && stream);
    if (!direct)
        move_packed(image, chunk, gathered, false);
}

static bool pixels_are_words(const accessor *image, const chunk *chunk, bool apart)
{
    const view_access *access = &image->access;
    bool words = access->path == ACCESS_PACKED && !apart && !chunk->points &&
                 access->slots * image->sample_size == sizeof(uint32_t);
    for (int c = 0; words && c < image->view.channels; c++)
        words = access->slot_of[c] == c;
    return words;
}

static bool pixels_are_triples(const accessor *image, const chunk *chunk, bool apart)
{
    return image->access.path == ACCESS_PACKED && !apart && !chunk->points &&
           image->access.slots == 3 && image->view.channels == 3 && image->sample_size == 1 &&
           image->kernels->words_of_triples;
}

void chunk_read_words(const accessor *image, const chunk *chunk, void *const word[], bool apart)
{
    if (pixels_are_triples(image, chunk, apart)) {
        for (const run *run = chunk->run; run < chunk->run + chunk->run_count; run++)
            image->kernels->words_of_triples((uint32_t *)word[0] + run->offset,
                                             run_start(image, run), run->length,
                                             image->access.slot_of);
        return;
    }
    if (pixels_are_words(image, chunk, apart)) {
        move_packed(image, chunk, word[0], true);
        return;
    }
    chunk_planes room;
    void *plane[8] = {
        0}; /* Those past the channels fill up a word, and nothing reads what they give. */
    int channels = image->view.channels, per_word = 4 / image->sample_size;
    for (int c = 0; c < channels; c++)
        plane[c] = per_word == 1 ? word[c] : room.plane[c];
    if (per_word == 1 || !chunk_lend_planes(image, chunk, plane))
        chunk_read(image, chunk, plane, false);
    for (int c = channels; c < 8; c++)
        plane[c] = plane[0];
    for (int c = 0, w = 0; c < channels && per_word > 1; c += apart ? 1 : per_word)
        image->kernels->merge(word[w++], plane + c, chunk->size, per_word, image->sample_size,
                              false);
}

void chunk_write_words(const accessor *image, const chunk *chunk, void *const word[], bool apart)
{
    if (pixels_are_triples(image, chunk, apart)) {
        for (const run *run = chunk->run; run < chunk->run + chunk->run_count; run++)
            image->kernels->triples_of_words(run_start(image, run),
                                             (uint32_t *)word[0] + run->offset, run->length,
                                             image->access.slot_of);
        return;
    }
    if (pixels_are_words(image, chunk, apart)) {
        move_packed(image, chunk, word[0], false);
        return;
    }
    chunk_planes room;
    uint32_t unwanted[CHUNK];
    void *plane[8];
    int channels = image->view.channels, per_word = 4 / image->sample_size;
    for (int c = 0; c < 8; c++)
        plane[c] = c >= channels ? unwanted : per_word == 1 ? word[c] : room.plane[c];
    bool lent = per_word > 1 && chunk_lend_planes(image, chunk, plane);
    /* What a word holds beyond its channel goes to planes that are filled later. */
    for (int c = 0, w = 0; c < channels && per_word > 1; c += apart ? 1 : per_word)
        image->kernels->split(plane + c, word[w++], chunk->size, per_word, image->sample_size,
                              false);
    if (!lent)
        chunk_write(image, chunk, plane, false);
}
