/* Sorts spans in lines that are too long for a block. Most spans are short all the same.
 *
 * A line is cut into windows that do fit. A block sorts the spans inside its window, and leaves the
 * two that touch its ends, its head and its tail, since they may go on in the neighbours:
 *
 *     windows    |hh  ss  sss   tt|hhhhhhhhhhhhhhhh|hhh  ss    t| ss  ss  |
 *     left over   00            11 1111111111111111 111        2
 *
 * One block then joins those pieces into spans. Each that is no longer than a window becomes a
 * window of its own, in a later launch. The pieces of the others become the tiles of
 * long_spans.cu.
 *
 * Cuts by length are known beforehand. Windows then go from cut to cut, and nothing is left over.
 */
#include "cuda/sort/block_gather.cuh"
#include "cuda/sort/long_spans.cuh"

namespace
{

constexpr int WINDOW_THREADS = 64, WINDOW = WINDOW_THREADS * block_radix::MOST_ITEMS;
static_assert(WINDOW <= span_tile::LONGEST);
constexpr int LIST_THREADS = 1024;
using window_line = straight_line<true>;

/* A window that is one span has only a head. */
struct window_ends {
    int head, tail; /* Their lengths. */
    bool ends_selected;
    level first_luminance, last_luminance;
};

/* Pieces 2w and 2w + 1 are the head and the tail of window w. */
struct alignas(uint4) piece {
    uint32_t pixel, length; /* Its first, in reading order, and how many it has. */
    uint32_t span;          /* The piece that its span begins with. */
    uint32_t span_end;      /* In that piece, the pixel after the span. */
};

struct windows_job {
    sort_views views;
    uint32_t periods; /* Of cuts by length, in a window. 0 unless windows end at cuts. */
    uint32_t reach;   /* A line of n pixels has at most n / reach + 2 windows. */
    uint32_t windows_a_line, windows, width;
    per_image<window_ends> ends;
    per_image<piece> piece_list;
    long_spans rest;
    /* Unless these are 0, a block takes no window, but the span that a piece begins, if its length
     * is from the one to the other. */
    uint32_t shortest, longest;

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

    /* The `length` pixels from a piece's first on. */
    DEVICE_FUNCTION window_line from_piece(uint32_t number, uint32_t pixel, uint32_t length) const
    {
        window_line line = window(number / 2);
        return line.window(pixel - first_pixel(line), length);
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
        return job.spans.edges
                   ? pixel_level(pixel_at(job.source(), line.at(index)), job.source().format)
                   : level{};
    };
    bool ends_selected = is_selected(line.length - 1);
    return {is_selected(0) ? next : 0, ends_selected && last > 0 ? line.length - last : 0,
            ends_selected, luminance(0), luminance(line.length - 1)};
}

/* Of the long span that begins at this pixel. No two begin within a window's length. */
DEVICE_FUNCTION uint32_t histogram_at(uint32_t pixel)
{
    return pixel / WINDOW;
}

/* Leaves what long_spans needs, in case the head or the tail is part of a long span. */
DEVICE_FUNCTION void leave_ends(const windows_job &job, const window_line &line, window_ends ends,
                                const uint32_t *keys)
{
    uint32_t *left = job.rest.keys.own() + job.first_pixel(line);
#pragma unroll 4
    for (int i = threadIdx.x; i < ends.head + ends.tail; i += WINDOW_THREADS) {
        int index = i < ends.head ? i : line.length - ends.tail + i - ends.head;
        left[index] = keys[index];
    }
    uint32_t last_span = job.first_pixel(line) + (ends.tail > 0 ? line.length - ends.tail : 0);
    for (int i = threadIdx.x; ends.ends_selected && i < job.rest.passes * job.rest.DIGITS / 4;
         i += WINDOW_THREADS)
        reinterpret_cast<uint4 *>(job.rest.histograms_of(histogram_at(last_span)))[i] = {};
    if (threadIdx.x == 0)
        job.ends.own()[blockIdx.x] = ends;
}

LINE_KERNEL void sort_windows(const __grid_constant__ windows_job job)
{
    piece own = {};
    bool joined = job.longest > 0;
    let_next_kernel_start();
    if (joined) {
        /* This launch runs beside the one before, and has to outlast it. */
        if (blockIdx.x == gridDim.x - 1)
            return await_last_kernel();
        own = job.piece_list.own()[blockIdx.x];
        uint32_t length = own.span_end - own.pixel;
        if (own.span != blockIdx.x || length < job.shortest || length > job.longest)
            return;
    }
    window_line line = joined ? job.from_piece(own.span, own.pixel, own.span_end - own.pixel)
                              : job.window(blockIdx.x);
    bool has_ends = job.periods == 0 && !joined;
    window_ends ends = {};
    if (line.length == 0) {
        if (has_ends && threadIdx.x == 0)
            job.ends.own()[blockIdx.x] = ends;
        return;
    }
    line.prefetch(job.views.source(), 0);
    line.prefetch(job.views.read[job.views.MASK], 0);
    block_radix sorter(line.length);
    block_ranks ranks(job.views, line, sorter, true);
    span_bits bits = ranks.inspect();
    if (has_ends) {
        ends = find_ends(job.views, line, sorter.first, bits);
        leave_ends(job, line, ends, sorter.words);
    }
    int head = ends.head, inner = line.length - ends.tail - head;
    if (inner == 0)
        return;
    ranks.order(bits, ranks.bits_before(head + inner) & ~ranks.bits_before(head));
    block_gather(job.views, line, sorter, head, inner).move();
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

DEVICE_FUNCTION void join_pieces(const windows_job &job)
{
    piece *list = job.piece_list.own();
    uint32_t open_span = 0;
    for (uint32_t number = threadIdx.x; number - threadIdx.x < job.windows;
         number += LIST_THREADS) {
        piece head = {}, tail = {};
        bool goes_on = false;
        if (number < job.windows) {
            window_line line = job.window(number);
            window_ends ends = job.ends.own()[number];
            uint32_t first = job.first_pixel(line), end = first + line.length;
            head = {first, uint32_t(ends.head), 2 * number, first + ends.head};
            tail = {end - ends.tail, uint32_t(ends.tail), 2 * number + 1, end};
            goes_on = ends.head > 0 && continues(job, number, line);
        }
        scanned opened = block_scan(tail.length > 0 ? tail.span
                                    : goes_on       ? 0
                                                    : head.span,
                                    larger());
        head.span = goes_on ? max(open_span, opened.before) : head.span;
        if (number < job.windows)
            list[2 * number] = head, list[2 * number + 1] = tail;
        __syncthreads();
        if (goes_on)
            atomicMax(&list[head.span].span_end, head.span_end);
        open_span = max(open_span, opened.total);
    }
}

/* Its length is 0 unless the piece is part of a long span. */
DEVICE_FUNCTION span_tile tile_of(const windows_job &job, uint32_t number)
{
    const span_rule &spans = job.views.spans;
    const piece *list = job.piece_list.own();
    piece own = list[number];
    uint32_t first = list[own.span].pixel, length = __ldcg(&list[own.span].span_end) - first;
    uint32_t stop = first + span_sorted_part(&spans, length);
    if (own.length == 0 || length <= WINDOW)
        return {};
    if (spans.skip_below != 0) {
        window_line span = job.from_piece(own.span, first, length);
        stop = span_is_skipped(&spans, span.number, span.position(0)) ? first : stop;
    }
    return {own.pixel, own.length, min(own.length, max(stop, own.pixel) - own.pixel), first,
            histogram_at(first)};
}

__global__ void __launch_bounds__(LIST_THREADS) list_pieces(const __grid_constant__ windows_job job)
{
    await_last_kernel();
    let_next_kernel_start();
    join_pieces(job);
    __syncthreads();
    uint32_t listed = 0;
    for (uint32_t number = threadIdx.x; number - threadIdx.x < job.windows;
         number += LIST_THREADS) {
        span_tile head = {}, tail = {};
        if (number < job.windows)
            head = tile_of(job, 2 * number), tail = tile_of(job, 2 * number + 1);
        scanned tiles = block_scan((head.length > 0) + (tail.length > 0), add());
        span_tile *next = job.rest.tiles.own() + listed + tiles.before;
        if (head.length > 0)
            *next++ = head;
        if (tail.length > 0)
            *next = tail;
        listed += tiles.total;
    }
    if (threadIdx.x < MOST_PASSES)
        job.rest.tickets.own()[threadIdx.x] = 0;
    if (threadIdx.x == 0)
        *job.rest.tile_count.own() = listed;
}

} // namespace

pxw_status sort_in_windows(const cuda_device &gpu, const sort_job &job, job_scratch &scratch)
{
    uint32_t length = job.spans.length, reach = longest_reach(job.lines, 1);
    uint32_t periods = length > 0 && length <= WINDOW / 3 ? WINDOW / length - 1 : 0;
    /* A line may begin a whole period after its first window would. */
    uint32_t windows_a_line = periods > 0 ? divide_up(reach + length, periods * length)
                                          : divide_up<uint32_t>(reach, WINDOW);
    uint32_t window_reach = periods > 0 ? periods * length : WINDOW,
             lines = lines_count(&job.lines);
    uint32_t windows =
        job.lines.listed ? job.source.width / window_reach + 2 * lines : windows_a_line * lines;
    /* Cuts by length leave no long span, and so need no room for any. */
    sort_job left_over = job;
    uint32_t with_ends = periods > 0 ? 0 : windows;
    left_over.source.height = periods > 0 ? 0 : job.source.height;
    /* Rays have far more lines than long spans. A span of n windows' length has n + 2 pieces. */
    uint32_t most_spans = periods > 0 ? 0 : uint32_t(view_pixels(&job.source) / WINDOW) + 1;
    windows_job work = {{},
                        periods,
                        window_reach,
                        windows_a_line,
                        windows,
                        uint32_t(job.source.width),
                        scratch.take<window_ends>(with_ends),
                        scratch.take<piece>(2 * with_ends),
                        {left_over, most_spans, std::min(2 * with_ends, 4 * most_spans), scratch}};
    if (scratch.is_measuring())
        return PXW_OK;

    work.views = views_of(job);
    launch_shape shape = {dim3(windows, 1, scratch.images), WINDOW_THREADS,
                          block_radix::shared_size(WINDOW, WINDOW_THREADS)};
    TRY(launch(gpu, sort_windows, shape, work));
    if (periods > 0)
        return PXW_OK;
    TRY(launch(gpu, list_pieces, {dim3(1, 1, scratch.images), LIST_THREADS, 0, gpu.starts_early},
               work));
    TRY(work.rest.sort(gpu, job, scratch));
    /* Most are tiny, and many of those run at once in blocks of one warp. The whole sort waits for
     * the slowest block, so these threads take half as many pixels as they could. */
    for (int threads : {WARP, 2 * WINDOW_THREADS}) {
        work.shortest = work.longest + 1;
        work.longest = threads * block_radix::MOST_ITEMS / 2;
        TRY(launch(gpu, sort_windows,
                   {dim3(2 * windows + 1, 1, scratch.images), dim3(threads),
                    block_radix::shared_size(work.longest, threads), gpu.starts_early},
                   work));
    }
    return PXW_OK;
}
