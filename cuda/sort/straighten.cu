/* Copies an image so that its lines lie along rows, and back. A slanted line leaves the image at
 * one edge where another enters at the opposite one, so those two share a row, and the copy has
 * just as many pixels. A warp moves one tile of a bundle. */
#include "cuda/sort/bundle.cuh"

namespace
{

constexpr int STRAIGHTEN_WARPS = 2;

struct straighten_job {
    word_view image, straight;
    line_set lines;
    uint32_t bundles, tiles_each;
};

template <class Format, bool Steep, bool Back>
__global__ void __launch_bounds__(STRAIGHTEN_WARPS *WARP, Format::MOST_CHANNELS == 1 ? 14
                                                          : Format::MOST_WORDS == 1  ? 12
                                                                                     : 8)
    move_tiles(const __grid_constant__ straighten_job job)
{
    /* Warps that follow each other are neighbours along the image's rows. */
    uint32_t number = blockIdx.x * STRAIGHTEN_WARPS + warp_index();
    if (number >= job.bundles * job.tiles_each)
        return;
    const line_set &lines = job.lines;
    bundle<WARP> bundle(lines, Steep ? number % job.bundles : number / job.tiles_each);
    int start = (Steep ? number / job.bundles : number % job.tiles_each) * WARP;
    if (start >= bundle.all.length)
        return;
    Format format(job.image.format);
    bundle_tile<Steep, WARP> tile(lines, bundle, start, pixel_words(format));

    bool on_bundle = tile.position < bundle.all.length;
    int32_t x = bundle.all.first + (on_bundle ? tile.position : 0), rows = lines_minor_size(&lines);
    int32_t drift = lines_drift(&lines, lines_mirror(&lines, x));
    uint32_t turned = drift % rows + (drift % rows < 0 ? rows : 0);
    auto in_straight = [&](int line) {
        uint32_t minor = uint32_t(bundle.first_line) + line - drift, y = minor + turned;
        return coordinate{x, int32_t(min(y, y - rows)), on_bundle && minor < uint32_t(rows)};
    };

    constexpr int BATCH = Format::MOST_CHANNELS < 4 ? 16 : 8;
    if (!Back)
        tile.template load<BATCH>(job.image, format);
#pragma unroll 1
    for (int first = 0; first < WARP; first += BATCH) {
        pixel_batch<BATCH> pixels;
        auto where = [&](int i) { return in_straight(first + i); };
        if (Back)
            pixels.load(job.straight, format, where);
        pixels.each_word(format, [&](uint32_t &word, int i, int word_index) {
            (Back ? tile.of_line(first + i, word_index) : word) =
                Back ? word : tile.of_line(first + i, word_index);
        });
        if (!Back)
            pixels.store(job.straight, format, where);
    }
    if (Back)
        tile.template store<BATCH>(job.image, format);
}

template <bool Back>
pxw_status move_lines(const cuda_device &gpu, const line_set &lines, const pxw_image &image,
                      const pxw_image &straight)
{
    if (lines.whole || lines_are_rows(&lines))
        return copy_pixels(gpu, Back ? straight : image, Back ? image : straight);
    straighten_job job = {words_of(image), words_of(straight), lines,
                          uint32_t(bundle<WARP>::count(lines)),
                          divide_up<uint32_t>(longest_reach(lines, WARP), WARP)};
    dim3 blocks(divide_up<uint32_t>(job.bundles * job.tiles_each, STRAIGHTEN_WARPS), 1,
                view_count(&image));
    size_t shared = size_t(WORD) * STRAIGHTEN_WARPS * TILE_WORDS * pixel_words(job.image.format);
    auto kernel = kernel_for(job.image.format, [&](auto format) {
        using known = decltype(format);
        return lines.steep ? move_tiles<known, true, Back> : move_tiles<known, false, Back>;
    });
    return launch(gpu, kernel, {blocks, STRAIGHTEN_WARPS * WARP, shared}, job);
}

} // namespace

pxw_status straighten(const cuda_device &gpu, const line_set &lines, const pxw_image &image,
                      const pxw_image &straight)
{
    return move_lines<false>(gpu, lines, image, straight);
}

pxw_status put_back(const cuda_device &gpu, const line_set &lines, const pxw_image &image,
                    const pxw_image &straight)
{
    return move_lines<true>(gpu, lines, image, straight);
}
