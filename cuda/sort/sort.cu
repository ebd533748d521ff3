/* Chooses how to sort, as two separate questions.
 *
 * How is a line reached? Rows and the whole image are straight already. Other lines are
 * straightened into scratch and put back afterwards, and channels that are sorted apart become a
 * batch of gray planes there. A job keeps its `lines`, which straight_line maps to the rows of the
 * copy. Two sorters do without that: the clusters straighten on chip, and a line order
 * straightens only keys.
 *
 * What travels, and what orders it? That is the table of sorters, and choose_sorter(). */
#include "cuda/sort/line_order.cuh"
#include "cuda/sort/sort.cuh"

extern "C" {
#include "base/overlap.h"
}

namespace
{

/* A batch goes in parts whose scratch is about this size, which is enough to fill any GPU. */
constexpr size_t PART_SCRATCH = size_t(256) << 20;

enum sorter_number {
    COUNTING,
    GRAY_SPANS,
    SHORT_SPANS,
    WARP_CODES,
    BLOCK_CODES,
    BLOCK_RANKS,
    CLUSTERS,
    LINE_ORDER,
    WINDOWS,
    IMAGE_CODES,
    IMAGE_WORDS,
    IMAGE_HALVES,
    IMAGE_PAIRS
};

struct sorter {
    job_function<sort_job> *sort;
    double cost;
    int launches;
    const char *description[2]; /* Directly, and by way of scratch. */
};

#define DESCRIBED(text)                                                                            \
    {                                                                                              \
        text, "straightened in scratch, then " text                                                \
    }

const sorter SORTERS[] = {
    {sort_by_counting, 0.2, 1, DESCRIBED("counted")},
    {sort_gray_spans, 1, 1, DESCRIBED("a block for each line, whose spans are counted")},
    {sort_short_spans, 1, 1, DESCRIBED("a warp for a few spans, by a sorting network")},
    {sort_codes_in_warps, 1, 1, DESCRIBED("a warp for each line, with pixel and key in one word")},
    {sort_codes_in_blocks, 1, 1,
     DESCRIBED("a block for each line, with pixel and key in one word")},
    {sort_ranks_in_blocks, 2, 1, DESCRIBED("a block for each line, by key and index")},
    {sort_in_clusters,
     1.5,
     1,
     {"tiled transpose within a cluster of blocks, with pixel and key in one word"}},
    {sort_by_line_order,
     2.5,
     3,
     {"keys straightened in scratch and ordered, then each pixel moved once"}},
    {sort_in_windows, 3, 10,
     DESCRIBED("short spans on chip, long ones by radix passes over global memory")},
    {sort_image_codes, 2.8, 5,
     DESCRIBED("three radix passes over global memory, with pixel and key in one word")},
    {sort_image_words, 3, 6, DESCRIBED("radix passes over global memory, of the pixels alone")},
    {sort_image_halves, 4.5, 6, DESCRIBED("radix passes over global memory, of the pixels alone")},
    {sort_image_pairs, 6, 8, DESCRIBED("radix passes over global memory, with keys")},
};

bool is_straight(const line_set &lines)
{
    return lines.whole || lines_are_rows(&lines);
}

bool goes_through_scratch(const sort_job &job, int number)
{
    return job.each_channel ||
           (!is_straight(job.lines) && number != CLUSTERS && number != LINE_ORDER);
}

/* A gray float of 16 bits has room for its key above it, and so passes for a sample's code. */
code_rule code_of(const sort_job &job)
{
    bool is_half =
        job.key_image.channels == 0 && is_gray_value(job.key) && type_size(job.source.type) == 2;
    return is_half ? code_rule{CODE_OF_SAMPLE, 16, 16} : job_code(&job);
}

bool can_write_permutation(const cuda_device &gpu, const sort_job &job)
{
    return job.permutation.channels > 0 && lines_are_rows(&job.lines) && !job.lines.listed &&
           fits_in_block(gpu, job);
}

/* For straight lines. */
sorter_number choose_sorter(const cuda_device &gpu, const sort_job &job, bool ragged)
{
    bool divided = spans_divide_lines(&job.spans);
    code_kind code = divided ? CODE_NONE : code_of(job).kind;
    if (can_write_permutation(gpu, job))
        return BLOCK_RANKS;
    if (code == CODE_OF_SAMPLE && pixel_size(view_format(&job.source)) == 1 && !job.lines.listed)
        return COUNTING;
    if (has_gray_spans(job))
        return GRAY_SPANS;
    if (has_short_spans(job) && !ragged)
        return SHORT_SPANS;
    if (!job.lines.whole && fits_in_block(gpu, job))
        return !code ? BLOCK_RANKS : fits_in_warp(job) ? WARP_CODES : BLOCK_CODES;
    if (!job.lines.whole || divided)
        return WINDOWS;
    return code == CODE_OF_LUMINANCE ? IMAGE_CODES
           : word_gives_key(job)     ? IMAGE_WORDS
           : halves_give_key(job)    ? IMAGE_HALVES
                                     : IMAGE_PAIRS;
}

/* RGB or RGBA u8 that is sorted in whole lines, by its luminance or by a sample. */
bool suits_clusters(const sort_job &job)
{
    return job.source.type == PXW_U8 && job.source.channels >= 3 && job.key_image.channels == 0 &&
           !spans_divide_lines(&job.spans) &&
           (job.key.key == PXW_KEY_LUMINANCE || key_channel(&job.key) >= 0);
}

/* For other lines, puts a sorter that needs no straight copy in the place of one that does. */
pxw_status spare_the_copy(const cuda_device &gpu, const sort_job &job, int *number)
{
    constexpr int SECTOR = 32; /* The fewest bytes that memory gives. */
    if (is_straight(job.lines) || job.each_channel || !fits_in_block(gpu, job))
        return PXW_OK;
    bool in_clusters = false;
    if (suits_clusters(job))
        TRY(fits_in_clusters(gpu, job, &in_clusters));
    /* Pixels of less than a word are quicker to straighten than their keys. */
    int size = pixel_size(view_format(&job.source)), padded = 1 << bits_for(size - 1);
    if (in_clusters)
        *number = CLUSTERS;
    else if (*number == BLOCK_RANKS && size >= WORD &&
             lines_held(gpu, job.lines, padded) * padded >= SECTOR)
        *number = LINE_ORDER;
    return PXW_OK;
}

/* These sorters need no scratch, and have a form of their kernel that reads a table. */
bool takes_lists(const sort_job &job, int number)
{
    return lines_are_rows(&job.lines) && !job.lines.listed && !job.each_channel &&
           job.permutation.channels == 0 &&
           (number == WARP_CODES || number == BLOCK_CODES || number == BLOCK_RANKS ||
            number == GRAY_SPANS || (number == COUNTING && counts_in_warps(job)));
}

/* Planes follow each other channel by channel, so the colours of all images make one batch. */
pxw_image take_straight_copy(pxw_image like, const line_set &lines, bool in_planes, arena *scratch)
{
    if (lines.steep)
        std::swap(like.width, like.height);
    pxw_layout layout = in_planes ? PXW_PLANAR : PXW_PADDED;
    void *memory = arena_take(scratch, view_dense_size(&like, layout));
    pxw_image copy = view_dense(&like, layout, memory);
    if (layout == PXW_PLANAR)
        copy.image_stride /= copy.channels;
    for (int c = 0; layout == PXW_PLANAR && c < copy.channels; c++)
        copy.channel[c].data = offset_address(memory, c * copy.count * copy.image_stride);
    return copy;
}

/* The job that is left once the images are in scratch. Given a second copy, a block moves wide
 * pixels whole, rather than a word at a time. */
sort_job straight_job(sort_job job, int number, arena *scratch)
{
    auto take = [&] {
        return take_straight_copy(job.source, job.lines, job.each_channel, scratch);
    };
    bool wide = !job.each_channel && pixel_words(view_format(&job.source)) > 1;
    job.destination = take();
    job.source = wide && number == BLOCK_RANKS ? take() : job.destination;
    for (pxw_image &guide : job.guide)
        if (guide.channels > 0 && !is_straight(job.lines))
            guide = take_straight_copy(guide, job.lines, false, scratch);
    return job;
}

sort_job planes_as_images(sort_job job)
{
    if (job.each_channel) {
        int32_t count = view_count(&job.source) * job.parts;
        job.source = view_channel(&job.source, 0);
        job.source.count = count;
        job.destination = job.source;
    }
    return job;
}

pxw_status sort_part(const cuda_device &gpu, const sort_job &given, const job_method &method,
                     arena scratch)
{
    job_function<sort_job> *sort = SORTERS[method.number].sort;
    bool staged = goes_through_scratch(given, method.number);
    sort_job straight = staged ? straight_job(given, method.number, &scratch) : given;
    if (staged)
        TRY(straighten(gpu, given.lines, given.source, straight.source));
    for (int g = 0; staged && !is_straight(given.lines) && g < SORT_GUIDES; g++)
        if (given.guide[g].channels > 0)
            TRY(straighten(gpu, given.lines, given.guide[g], straight.guide[g]));

    sort_job job = planes_as_images(straight);
    size_t stride = measure_scratch(sort, gpu, part_of(job, 0, 1));
    /* A batch of guides repeats for each channel, so a launch must stay within one channel. */
    int32_t all = view_count(&job.source), guides = std::max(job.mask.count, job.key_image.count);
    int32_t at_once = guides > 1 ? std::min(method.at_once, guides) : method.at_once;
    for (int32_t first = 0; first < all; first += at_once) {
        job_scratch rest = {scratch, stride, unsigned(std::min(at_once, all - first))};
        TRY(sort(gpu, part_of(job, first, rest.images), rest));
    }
    return staged ? put_back(gpu, given.lines, given.destination, straight.destination) : PXW_OK;
}

int32_t images_in_part(const sort_job &job, const job_method &method)
{
    return std::max(1, method.at_once / job.parts);
}

} // namespace

sort_views views_of(const sort_job &job)
{
    bool apart = views_overlap(&job.source, &job.destination) == OVERLAP_NONE;
    word_view source = words_of(job.source);
    word_view levels = job.level_image.channels > 0 ? words_of(job.level_image) : source;
    sort_views views = {{words_of(job.mask), words_of(job.key_image), levels},
                        words_of(job.destination),
                        source,
                        job.key_image.channels > 0 ? sort_views::KEY_IMAGE : sort_views::SOURCE,
                        job.key,
                        key_idle_bits(&job.key),
                        code_of(job),
                        job.lines,
                        job.spans,
                        apart,
                        !apart && !views_identical(&job.source, &job.destination),
                        job.scale != nullptr,
                        job.scale ? *job.scale : scale_stage{}};
    views.permutation = {static_cast<uint32_t *>(job.permutation.channel[0].data),
                         size_t(job.permutation.image_stride)};
    for (const word_view &view : views.read)
        views.wrap |= job.lines.whole ? view.width | source.width | views.destination.width : 0;
    return views;
}

pxw_status prepare_sort(const cuda_device &gpu, const sort_job &job, job_method &method)
{
    bool ragged = view_is_ragged(&job.source);
    if (ragged && !lines_are_rows(&job.lines))
        return PXW_OK;
    arena copies = {};
    sort_job one = planes_as_images(part_of(job, 0, 1));
    method.number = choose_sorter(gpu, one, ragged);
    method.takes_lists = takes_lists(job, method.number);
    method.writes_permutation = can_write_permutation(gpu, job);
    if (ragged && !method.takes_lists)
        return PXW_OK;
    one = planes_as_images(straight_job(part_of(job, 0, 1), method.number, &copies));
    method.takes_scale = (method.number == WARP_CODES || method.number == BLOCK_CODES) &&
                         job_code(&job).kind == CODE_OF_LUMINANCE;
    TRY(spare_the_copy(gpu, job, &method.number));
    const sorter &chosen = SORTERS[method.number];
    bool staged = goes_through_scratch(job, method.number);

    size_t each = measure_scratch(chosen.sort, gpu, part_of(one, 0, 1)), planes = job.parts;
    size_t count = view_count(&job.source);
    size_t images = std::clamp<size_t>(PART_SCRATCH / (each * planes + staged * copies.used + 1), 1,
                                       std::min(count, MOST_IMAGES_A_LAUNCH / planes));
    /* If one image fills a part, and a plane needs much scratch, planes are sorted one by one. */
    method.at_once = int32_t(images == 1 && each >= view_pixels(&job.source) ? 1 : images * planes);
    copies = {};
    if (staged)
        straight_job(part_of(job, 0, int32_t(images)), method.number, &copies);
    method.scratch = copies.used + each * method.at_once;
    method.description = chosen.description[staged];
    method.cost = chosen.cost * planes + staged * pixel_words(view_format(&job.source));
    method.launches =
        int(divide_up(count * planes, size_t(method.at_once))) * (chosen.launches + 2 * staged);
    return PXW_OK;
}

pxw_status run_sort(const cuda_device &gpu, const sort_job &job, const job_method &method,
                    void *scratch)
{
    if (job_scratch none = {}; job.source.images || job.destination.images)
        return SORTERS[method.number].sort(gpu, job, none);
    return in_parts(job.source, images_in_part(job, method), [&](int32_t first, int32_t count) {
        return sort_part(gpu, part_of(job, first, count), method,
                         {static_cast<char *>(scratch), 0});
    });
}
