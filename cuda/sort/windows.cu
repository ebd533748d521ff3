/* Sorts spans in lines that are too long for a block. Most spans are short all the same.
 *
 * A line is cut into windows that do fit. A block sorts the spans inside its window, and leaves the
 * two that touch its ends, its head and its tail, since they may go on in the neighbours:
 *
 *     windows    |hh  ss  sss   tt|hhhhhhhhhhhhhhhh|hhh  ss    t| ss  ss  |
 *     left over   00            11 1111111111111111 111        2
 *
 * One block then joins those pieces into spans and lists them end to end. Radix passes over global
 * memory order that list by key and then by span, and its pixels are moved. Only the GPU knows how
 * long the list is, so launches are sized for the whole image, and spare blocks leave at once.
 *
 * Cuts by length are known beforehand. Windows then go from cut to cut, and nothing is left over.
 */
#include "cuda/sort/block_gather.cuh"
#include "cuda/sort/pairs.cuh"

namespace
{

constexpr int WINDOW_THREADS = 128, WINDOW = WINDOW_THREADS * block_radix::MOST_ITEMS;
/* With nothing left over at their ends, smaller windows fill the card more evenly. */
constexpr int CUT_THREADS = 64, CUT_WINDOW = CUT_THREADS * block_radix::MOST_ITEMS;
constexpr int LIST_THREADS = 1024;
using window_line = straight_line<true>;

/* A window that is one span has only a head. */
struct window_ends {
    int head, tail; /* Their lengths. */
    bool ends_selected;
    level first_luminance, last_luminance;
};

/* Pieces 2w and 2w + 1 are the head and the tail of window w. */
struct piece {
    uint32_t start;    /* In the list. One more piece has the list's length here. */
    uint32_t pixel;    /* Its first, in reading order. */
    uint32_t span;     /* The piece that its span begins with. */
    uint32_t span_end; /* In that piece, the pixel after the span. */
};

struct windows_job {
    sort_views views;
    uint32_t periods; /* Of cuts by length, in a window. 0 unless windows end at cuts. */
    uint32_t reach;   /* A line of n pixels has at most n / reach + 2 windows. */
    uint32_t windows_a_line, pieces, width;
    per_image<window_ends> ends;
    per_image<piece> piece_list;
    per_image<uint32_t> keys_by_pixel, order;
    word_view listed_pixels;

    /* Which line a window is of, and which of that line's it is. A listed line has only as many as
     * its own length may need. */
    DEVICE_FUNCTION uint2 locate(uint32_t number) const
    {
        if (!views.lines.listed)
            return {number / windows_a_line, number % windows_a_line};
        auto first_of = [&](uint32_t line) { return views.lines.starts[line] / reach + 2 * line; };
        uint32_t line = 0, count = lines_count(&views.lines);
        for (uint32_t step = 1 << bits_for(count) >> 1; step > 0; step /= 2)
            line += line + step < count && first_of(line + step) <= number ? step : 0;
        return {line, number - first_of(line)};
    }

    DEVICE_FUNCTION window_line window(uint32_t number) const
    {
        uint2 found = locate(number);
        window_line line(views, found.x);
        auto start_of = [&](uint32_t window) {
            if (periods == 0 || window == 0)
                return int(min(window * WINDOW, uint32_t(line.length)));
            uint32_t period = line.position(0) / views.spans.length + window * periods;
            uint32_t cut =
                period * views.spans.length + span_cut_offset(&views.spans, line.number, period);
            return int(min(cut - line.position(0), uint32_t(line.length)));
        };
        int start = start_of(found.y);
        return line.window(start, start_of(found.y + 1) - start);
    }

    DEVICE_FUNCTION uint32_t first_pixel(const window_line &line) const
    {
        return line.y * width + line.first;
    }

    /* Where a piece begins in its window. */
    DEVICE_FUNCTION int offset_of(uint32_t number, const window_line &line) const
    {
        return number % 2 ? line.length - ends.own()[number / 2].tail : 0;
    }
};

DEVICE_FUNCTION window_ends find_ends(const sort_views &job, const window_line &line, int first,
                                      span_bits bits)
{
    uint64_t breaks = bits.present & ~(bits.selected & ~bits.opens_span()),
             later = breaks & ~uint64_t(first == 0);
    int next = min(~block_scan(later ? ~uint32_t(first + __ffsll(later) - 1) : 0, larger()).total,
                   uint32_t(line.length));
    int last = block_scan(breaks ? first + bits_for(breaks) - 1 : 0, larger()).total;
    auto is_selected = [&](int index) {
        return __syncthreads_or(uint32_t(index - first) < 64 &&
                                bits.selected >> (index - first) & 1);
    };
    auto luminance = [&](int index) {
        return pixel_level(pixel_at(job.source(), line.at(index)), job.source().format);
    };
    bool ends_selected = is_selected(line.length - 1);
    return {is_selected(0) ? next : 0, ends_selected && last > 0 ? line.length - last : 0,
            ends_selected, luminance(0), luminance(line.length - 1)};
}

LINE_KERNEL void sort_windows(const __grid_constant__ windows_job job)
{
    window_line line = job.window(blockIdx.x);
    window_ends ends = {};
    if (line.length > 0) {
        line.prefetch(job.views.source(), 0);
        block_radix sorter(line.length);
        block_ranks ranks(job.views, line, sorter, true);
        span_bits bits = ranks.inspect();
        if (job.periods == 0)
            ends = find_ends(job.views, line, sorter.first, bits);
        int tail_start = line.length - ends.tail;
        uint32_t *keys = job.keys_by_pixel.own() + job.first_pixel(line);
        for (int i = threadIdx.x; i < ends.head + ends.tail; i += WINDOW_THREADS) {
            int index = i < ends.head ? i : tail_start + i - ends.head;
            keys[index] = sorter.words[index];
        }
        if (threadIdx.x == 0)
            job.ends.own()[blockIdx.x] = ends;
        ranks.order(bits, ranks.bits_before(tail_start) & ~ranks.bits_before(ends.head));
        block_gather(job.views, line, sorter).move();
    } else if (threadIdx.x == 0) {
        job.ends.own()[blockIdx.x] = ends;
    }
}

/* Whether a window's head goes on from the window before. */
DEVICE_FUNCTION bool continues(const windows_job &job, uint32_t number, const window_line &line)
{
    const sort_views &views = job.views;
    const window_ends *ends = job.ends.own() + number;
    bool gap = views.spans.gapped && views.lines.gaps[line.first / WARP] >> line.first % WARP & 1;
    return job.locate(number).y > 0 && ends[-1].ends_selected && !gap &&
           !span_cut_by_length(&views.spans, line.number, line.position(0)) &&
           !span_cut_by_edge(&views.spans, views.source().format.type, ends[-1].last_luminance,
                             ends->first_luminance);
}

/* Leaves each piece's length where its start will be. */
DEVICE_FUNCTION void join_pieces(const windows_job &job)
{
    piece *list = job.piece_list.own();
    uint32_t open_span = 0;
    for (uint32_t number = threadIdx.x; number - threadIdx.x <= job.pieces;
         number += LIST_THREADS) {
        uint32_t length = 0, pixel = 0, opened = 0;
        if (number < job.pieces) {
            window_line line = job.window(number / 2);
            window_ends ends = job.ends.own()[number / 2];
            length = number % 2 ? ends.tail : ends.head;
            pixel = job.first_pixel(line) + job.offset_of(number, line);
            opened = length > 0 && (number % 2 || !continues(job, number / 2, line)) ? number : 0;
        }
        scanned spans = block_scan(opened, larger());
        uint32_t span = max(max(open_span, spans.before), opened);
        if (number <= job.pieces)
            list[number] = {length, pixel, span, 0};
        __syncthreads();
        if (length > 0 && spans_are_trimmed(&job.views.spans))
            atomicMax(&list[span].span_end, pixel + length);
        open_span = max(open_span, spans.total);
    }
}

/* How many of a piece's pixels are in the part of its span that is sorted. */
DEVICE_FUNCTION uint32_t sorted_length(const windows_job &job, piece own)
{
    const span_rule &spans = job.views.spans;
    if (own.start > 0 && spans.skip_below != 0) {
        window_line line = job.window(own.span / 2);
        if (span_is_skipped(&spans, line.number, line.position(job.offset_of(own.span, line))))
            return 0;
    }
    if (own.start == 0 || !spans_are_trimmed(&spans))
        return own.start;
    const piece *first = job.piece_list.own() + own.span;
    uint32_t stop =
        first->pixel + span_sorted_part(&spans, __ldcg(&first->span_end) - first->pixel);
    return min(own.start, max(stop, own.pixel) - own.pixel);
}

__global__ void __launch_bounds__(LIST_THREADS) list_pieces(const __grid_constant__ windows_job job)
{
    join_pieces(job);
    __syncthreads();
    piece *list = job.piece_list.own();
    for (uint32_t number = threadIdx.x, listed = 0; number - threadIdx.x <= job.pieces;
         number += LIST_THREADS) {
        scanned lengths =
            block_scan(number < job.pieces ? sorted_length(job, list[number]) : 0, add());
        if (number <= job.pieces)
            list[number].start = listed + lengths.before;
        listed += lengths.total;
    }
}

/* The listed pixels' keys, or the spans of the pixels in `order`. */
struct listed_keys {
    static constexpr int BATCH = 4;
    per_image<piece> piece_list;
    uint32_t pieces;
    per_image<uint32_t> keys_by_pixel, order, keys;

    template <class Present>
    DEVICE_FUNCTION void make(uint32_t first, Present is_present, uint32_t (&key)[BATCH]) const
    {
        const piece *list = piece_list.own();
        uint32_t item[BATCH], found[BATCH] = {};
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            item[i] =
                order.first && is_present(i) ? order.own()[first + i * WARP] : first + i * WARP;
        for (uint32_t step = 1 << bits_for(pieces) >> 1; step > 0; step /= 2)
#pragma unroll
            for (int i = 0; i < BATCH; i++)
                found[i] += list[min(found[i] + step, pieces)].start <= item[i] ? step : 0;
#pragma unroll
        for (int i = 0; i < BATCH; i++) {
            if (!is_present(i))
                continue;
            piece own = list[found[i]];
            key[i] =
                order.first ? own.span : keys_by_pixel.own()[own.pixel + (item[i] - own.start)];
            keys.own()[first + i * WARP] = key[i];
        }
    }
};

/* A block for each piece copies its pixels to the list, or fetches from there those that belong. */
template <bool Back>
__global__ void __launch_bounds__(ITEM_THREADS) move_listed(const __grid_constant__ windows_job job)
{
    constexpr int BATCH = 4;
    const piece *own = job.piece_list.own() + blockIdx.x;
    window_line line = job.window(blockIdx.x / 2);
    int offset = job.offset_of(blockIdx.x, line), length = own[1].start - own->start;
    pixel_format format = job.listed_pixels.format;
#pragma unroll 1
    for (int first = threadIdx.x; first < length; first += BATCH * ITEM_THREADS) {
        coordinate in_image[BATCH], in_list[BATCH];
#pragma unroll
        for (int i = 0; i < BATCH; i++) {
            int index = first + i * ITEM_THREADS;
            uint32_t item = own->start + index;
            in_image[i] = line.at(offset + index, index < length);
            in_list[i] = {int32_t(Back && index < length ? job.order.own()[item] : item), 0,
                          index < length};
        }
        [[maybe_unused]] pixel_batch<BATCH> pixels; /* CUDA 12.2 overlooks its use. */
        pixels.load(Back ? job.listed_pixels : job.views.destination, format,
                    [&](int i) { return Back ? in_list[i] : in_image[i]; });
        pixels.store(Back ? job.views.destination : job.listed_pixels, format,
                     [&](int i) { return Back ? in_image[i] : in_list[i]; });
    }
}

} // namespace

pxw_status sort_in_windows(const cuda_device &gpu, const sort_job &job, job_scratch &scratch)
{
    uint32_t length = job.spans.length, reach = longest_reach(job.lines, 1);
    uint32_t periods = length > 0 && length <= CUT_WINDOW / 3 ? CUT_WINDOW / length - 1 : 0;
    /* A line may begin a whole period after its first window would. */
    uint32_t windows_a_line = periods > 0 ? divide_up(reach + length, periods * length)
                                          : divide_up<uint32_t>(reach, WINDOW);
    uint32_t window_reach = periods > 0 ? periods * length : WINDOW,
             lines = lines_count(&job.lines);
    uint32_t windows =
        job.lines.listed ? job.source.width / window_reach + 2 * lines : windows_a_line * lines;
    uint32_t pieces = 2 * windows;
    keyed_words sorter(uint32_t(view_pixels(&job.source)), padded_size(job.source), scratch);
    windows_job work = {{},
                        periods,
                        window_reach,
                        windows_a_line,
                        pieces,
                        uint32_t(job.source.width),
                        scratch.take<window_ends>(windows),
                        scratch.take<piece>(pieces + 1),
                        sorter.spare()};
    if (scratch.is_measuring())
        return PXW_OK;

    work.views = views_of(job);
    int threads = periods > 0 ? CUT_THREADS : WINDOW_THREADS;
    TRY(launch(gpu, sort_windows,
               {dim3(windows, 1, scratch.images), dim3(threads),
                block_radix::shared_size(threads * block_radix::MOST_ITEMS, threads)},
               work));
    if (periods > 0)
        return PXW_OK;
    TRY(launch(gpu, list_pieces, {dim3(1, 1, scratch.images), LIST_THREADS}, work));
    sorter.count_on_gpu({&work.piece_list.first[pieces].start, scratch.stride});
    TRY(sorter.sort(gpu,
                    listed_keys{work.piece_list, pieces, work.keys_by_pixel, {}, sorter.keys()},
                    bits_for(job.key.largest), work.views.idle_bits));
    TRY(sorter.sort(gpu, listed_keys{work.piece_list, pieces, {}, sorter.words(), sorter.keys()},
                    bits_for(pieces - 1)));
    work.order = sorter.words();
    work.listed_pixels = words_of(scratch.view(job.source, PXW_PADDED, sorter.spare().first));
    launch_shape each_piece = {dim3(pieces, 1, scratch.images), ITEM_THREADS};
    TRY(launch(gpu, move_listed<false>, each_piece, work));
    return launch(gpu, move_listed<true>, each_piece, work);
}
