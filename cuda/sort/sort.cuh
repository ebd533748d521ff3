/* The sorters, among which sort.cu chooses. All but the clusters and the line order take straight
 * lines: position t of line n is pixel t of row n, counted round the image's height. The whole
 * image is in reading order, and listed lines lie end to end. */
#pragma once

#include "cuda/jobs.cuh"
#include "cuda/sort/words.cuh"

/* A sort job as kernels see it. */
struct sort_views {
    enum role {
        MASK,
        KEY_IMAGE,
        SOURCE /* Or the level image that stands in for it. */
    };
    word_view read[SOURCE + 1], destination;
    word_view moved; /* Always the job's source. */
    role keyed;      /* The image that keys are made from. */
    key_rule key;
    int idle_bits;
    code_rule code;
    line_set lines;
    span_rule spans;
    bool apart;   /* The source stays whole while the destination is written. */
    bool crossed; /* They share pixels, but not channel for channel. */
    bool scales;
    scale_stage scale;
    uint32_t
        wrap; /* The width, if the whole image is the line and some view's rows do not run on. */
    per_image<uint32_t> permutation; /* Null unless it is wanted. */

    __host__ __device__ const word_view &source() const
    {
        return read[SOURCE];
    }
};

sort_views views_of(const sort_job &job);

/* Some images of a batch. A guide of one image stands for all, and a shorter batch repeats. */
inline sort_job part_of(sort_job job, int32_t first, int32_t count)
{
    for (pxw_image *view : {&job.source, &job.destination, &job.key_image, &job.mask,
                            &job.level_image, &job.permutation})
        *view = view_images(view, first % view_count(view), count);
    return job;
}

/* The most positions that so many neighbouring lines can have between them. */
inline int32_t longest_reach(const line_set &lines, int neighbours)
{
    int64_t across = int64_t(lines_minor_size(&lines)) + neighbours - 1;
    int64_t slanted = lines.slope ? across * 65536 / abs(lines.slope) + 1 : INT32_MAX;
    return int32_t(std::min<int64_t>(lines_major_size(&lines), slanted));
}

/* Between an image and one in which its lines are straight. */
pxw_status straighten(const cuda_device &gpu, const line_set &lines, const pxw_image &image,
                      const pxw_image &straight);
pxw_status put_back(const cuda_device &gpu, const line_set &lines, const pxw_image &image,
                    const pxw_image &straight);

inline __host__ __device__ bool is_gray_value(const key_rule &key)
{
    return key.format.channels == 1 && key_channel(&key) == 0 && type_is_float(key.format.type);
}

bool has_gray_spans(const sort_job &job);
bool has_short_spans(const sort_job &job);
bool counts_in_warps(const sort_job &job);
bool fits_in_warp(const sort_job &job);
bool fits_in_block(const cuda_device &gpu, const sort_job &job);
pxw_status fits_in_clusters(const cuda_device &gpu, const sort_job &job, bool *fits);

/* Whether the key is a cheap function of a pixel of one word, or of one of two, and so need not
 * travel with it. */
bool word_gives_key(const sort_job &job);
bool halves_give_key(const sort_job &job);

job_function<sort_job> sort_by_counting, sort_gray_spans, sort_short_spans, sort_codes_in_warps,
    sort_codes_in_blocks, sort_ranks_in_blocks, sort_in_clusters, sort_by_line_order,
    sort_in_windows, sort_image_codes, sort_image_words, sort_image_halves, sort_image_pairs;
