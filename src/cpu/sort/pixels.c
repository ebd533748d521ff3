#include "cpu/sort/pixels.h"

bool sort_is_of_bytes(const sort_job *job)
{
    return job_code(job).kind == CODE_OF_SAMPLE && job->key.format.type == PXW_U8 &&
           job->key.format.channels == 1;
}

bool sort_is_of_floats(const sort_job *job)
{
    return job->key_image.channels == 0 && job->key.format.type == PXW_F32 &&
           job->key.format.channels == 1 && key_channel(&job->key) == 0;
}

pixel_sort pixel_sort_make(const kernels *kernels, const sort_job *job, int32_t image)
{
    code_rule code = job_code(job);
    pixel_sort sort = {
        .kernels = kernels,
        .job = job,
        .source = accessor_for_reading(kernels, &job->source, image),
        .destination = accessor_for_writing(kernels, &job->destination, image),
        .key_image = accessor_for_reading(kernels, &job->key_image, image),
        .mask = accessor_for_reading(kernels, &job->mask, image),
        .level_image = accessor_for_reading(kernels, &job->level_image, image),
        .content = sort_is_of_bytes(job) ? CONTENT_BYTES
                   : job->each_channel   ? CONTENT_CHANNELS
                                         : CONTENT_WORDS,
        .format = {job->source.type, job->each_channel ? 1 : job->source.channels},
        .parts = job->parts,
        .key_shift = code.shift,
        .coded = code.kind != CODE_NONE,
        .floats = sort_is_of_floats(job),
        .divided = spans_divide_lines(&job->spans),
    };
    sort.record_values = sort.coded ? 0 : format_words(sort.format);
    return sort;
}

loaded_pixels pixels_take(const pixel_sort *sort, arena *arena, size_t count)
{
    loaded_pixels loaded = {0};
    for (int p = 0; p < content_planes(sort->content, &sort->source); p++)
        loaded.plane[p] = arena_take(arena, count * content_size(sort->content));
    if (sort->job->key_image.channels > 0)
        loaded.image_keys = arena_take(arena, count * sizeof(uint32_t));
    if (sort->job->spans.masked)
        loaded.admitted = arena_take(arena, count);
    if (sort->job->level_image.channels > 0)
        for (int p = 0; p < content_planes(CONTENT_WORDS, &sort->level_image); p++)
            loaded.levels[p] = arena_take(arena, count * sizeof(uint32_t));
    return loaded;
}

static void *plane_from(void *plane, size_t offset)
{
    return plane ? (char *)plane + offset : NULL;
}

loaded_pixels pixels_from(const pixel_sort *sort, const loaded_pixels *all, int part, size_t first)
{
    loaded_pixels rest = {.image_keys = plane_from(all->image_keys, first * sizeof(uint32_t)),
                          .admitted = plane_from(all->admitted, first)};
    for (int p = part; p < MAX_VALUES; p++)
        rest.plane[p - part] = plane_from(all->plane[p], first * content_size(sort->content));
    for (int p = 0; p < MAX_VALUES && all->levels[p]; p++)
        rest.levels[p] = plane_from(all->levels[p], first * sizeof(uint32_t));
    return rest;
}

void pixels_load(const pixel_sort *sort, const bundle *bundle, const loaded_pixels *loaded)
{
    bundle_load(bundle, &sort->source, sort->content, NULL, loaded->plane);
    if (sort->job->key_image.channels > 0)
        bundle_load(bundle, &sort->key_image, CONTENT_KEYS, &sort->job->key, &loaded->image_keys);
    if (sort->job->spans.masked)
        bundle_load(bundle, &sort->mask, CONTENT_VERDICTS, NULL, &loaded->admitted);
    if (sort->job->level_image.channels > 0)
        bundle_load(bundle, &sort->level_image, CONTENT_WORDS, NULL, loaded->levels);
}

records pixels_make_records(const pixel_sort *sort, const loaded_pixels *part, uint32_t *keys,
                            size_t count)
{
    if (sort->coded)
        sort->kernels->encode(keys, part->plane[0], count, &sort->job->key);
    else if (sort->job->key_image.channels == 0)
        sort->kernels->make_keys(keys, part->plane, count, &sort->job->key);
    else
        memmove(keys, part->image_keys, count * sizeof *keys);
    records made = {keys, .values = sort->record_values, .key_shift = sort->key_shift};
    memcpy(made.value, part->plane, sizeof made.value);
    return made;
}

void pixels_of_keys(const pixel_sort *sort, uint32_t *words, const uint32_t *keys, size_t count)
{
    if (sort->coded)
        sort->kernels->decode(words, keys, count, &sort->job->key);
    else
        sort->kernels->floats_of_keys(words, keys, count, sort->job->key.order);
}
