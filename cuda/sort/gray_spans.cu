/* Sorts the spans that a threshold or a mask makes in lines of gray u8, a block to each line.
 * Equal samples are alike, so no order among them is kept and no index travels:
 *
 *     a short span   each pixel counts the others that go before it
 *     a long span    a warp counts its values, and fills it from their sums */
#include "cuda/sort/listed_rows.cuh"
#include "cuda/sort/straight_line.cuh"

namespace
{

constexpr int VALUES = 256, VALUES_A_LANE = VALUES / WARP;
constexpr int SHORT_SPAN = 16, LONGEST_LINE = 16384, MOST_THREADS = 256, BATCH = 8;
#if __CUDA_ARCH__ >= 800
constexpr int BLOCKS_AT_ONCE = 5;
#else
constexpr int BLOCKS_AT_ONCE = 4; /* Turing holds no more threads. */
#endif

class gray_line
{
  public:
    static size_t shared_size(int length, int threads)
    {
        int words = divide_up(length, WARP);
        return WORD * (threads / WARP * VALUES + 4 * words + 4) + 2 * WARP * words;
    }

    DEVICE_FUNCTION gray_line(const sort_views &job, straight_line<false> line)
        : job(job), line(line), words(divide_up(line.length, WARP)),
          flip(job.key.order.descending ? VALUES - 1 : 0)
    {
        selected = dynamic_shared<uint32_t>() + blockDim.x / WARP * VALUES;
        joins = selected + words + 1;
        long_count = joins + words + 1;
        long_starts = long_count + 1;
        given = reinterpret_cast<uint8_t *>(long_starts + 2 * words);
        sorted = given + words * WARP + WORD; /* Short spans are read in fours. */
    }

    DEVICE_FUNCTION void load() const
    {
        if (threadIdx.x == 0)
            joins[-1] = joins[words] = *long_count = 0;
        line.each_batch<BATCH>([&](auto batch) INLINED {
            uint32_t sample[batch.COUNT], admitted = admitted_of(batch);
            load_words(job.source(), gray8(), 0, batch, sample);
            uint32_t own = 0;
#pragma unroll
            for (int i = 0; i < batch.COUNT; i++) {
                level luminance = pixel_level({sample[i], sample[i], sample[i]}, gray8());
                bool chosen = span_selects(&job.spans, PXW_U8, luminance, admitted >> i & 1, 0);
                uint32_t all = __ballot_sync(ALL_LANES, chosen && batch.has(i));
                own = lane_index() == i ? all : own;
                if (batch.has(i))
                    given[batch.index(i)] = sorted[batch.index(i)] = sample[i] ^ flip;
            }
            int w = uint32_t(batch.first) / WARP + lane_index();
            if (lane_index() < batch.COUNT && w < words)
                selected[w] = own;
        });
    }

    DEVICE_FUNCTION void join() const
    {
        for (int w = threadIdx.x; w < words; w += blockDim.x)
            joins[w] = selected[w] & __funnelshift_l(w > 0 ? selected[w - 1] : 0, selected[w], 1);
    }

    /* Also lists the long spans. */
    DEVICE_FUNCTION void sort_short_spans() const
    {
        for (int w = warp_index(); w < words; w += blockDim.x / WARP) {
            if (joins[w] == 0 && joins[w + 1] % 2 == 0)
                continue;
            int at = w * WARP + lane_index();
            int before = __clz(~__funnelshift_rc(joins[w - 1], joins[w], lane_index() + 1));
            int after = __clz(__brev(~__funnelshift_rc(joins[w], joins[w + 1], lane_index() + 1)));
            int length = before + 1 + after;
            if (length > SHORT_SPAN && before == 0)
                long_starts[atomicAdd(long_count, 1)] = at;
            if (length == 1 || length > SHORT_SPAN)
                continue;
            const uint8_t *span = given + at - before;
            uint32_t own = span[before], rank = 0;
#pragma unroll 1
            for (int first = 0; first < length; first += 4)
#pragma unroll
                for (int i = first; i < first + 4; i++)
                    rank += (i < length) & (span[i] < own + (i < before));
            sorted[at - before + rank] = own;
        }
    }

    DEVICE_FUNCTION void sort_long_spans() const
    {
        uint32_t *ends = dynamic_shared<uint32_t>() + warp_index() * VALUES;
        for (uint32_t n = warp_index(); n < *long_count; n += blockDim.x / WARP) {
            uint32_t start = long_starts[n], end = end_of_span(start);
            count(ends, start, end);
            each_batch(start, end, [&](uint32_t at, auto count) {
                uint32_t value[count.value] = {};
#pragma unroll
                for (int step = VALUES / 2; step > 0; step /= 2)
#pragma unroll
                    for (int i = 0; i < count.value; i++)
                        value[i] += ends[value[i] + step - 1] <= at + i * WARP ? step : 0;
#pragma unroll
                for (int i = 0; i < count.value; i++)
                    sorted[at + i * WARP] = value[i];
            });
            __syncwarp();
        }
    }

    DEVICE_FUNCTION void store() const
    {
        line.each_batch<BATCH>([&](auto batch) {
            uint32_t sample[batch.COUNT];
#pragma unroll
            for (int i = 0; i < batch.COUNT; i++)
                sample[i] = sorted[batch.index_or_last(i)] ^ flip;
            store_words(job.destination, gray8(), 0, batch, sample);
        });
    }

  private:
    const sort_views &job;
    straight_line<false> line;
    int words; /* Of each bitmap. */
    uint32_t flip;
    uint32_t *selected;
    uint32_t *joins; /* The pixels that go on with a span. There is an empty word at each end. */
    uint32_t *long_count, *long_starts;
    uint8_t *given, *sorted;

    /* The mask's verdicts on a thread's pixels, in a bit each. */
    template <class Batch>
    DEVICE_FUNCTION uint32_t admitted_of(Batch batch) const
    {
        if (!job.spans.masked)
            return UINT32_MAX;
        uint32_t admitted = 0;
        auto read = [&](auto format) {
            pixel_batch<batch.COUNT> mask;
            mask.load(job.read[job.MASK], format, batch);
#pragma unroll
            for (int i = 0; i < batch.COUNT; i++)
                admitted |= mask_admits(mask.at(i, format), format) << i;
        };
        job.read[job.MASK].format.channels == 3 ? read(rgb8()) : read(gray8());
        return admitted;
    }

    /* Calls `work(at, count)` for a lane's pixels of a span, which are a warp apart. A whole batch
     * at a time lets their waits for shared memory overlap. */
    template <class Work>
    static DEVICE_FUNCTION void each_batch(uint32_t start, uint32_t end, Work work)
    {
#pragma unroll 1
        for (; end - start >= BATCH * WARP; start += BATCH * WARP)
            work(start + lane_index(), constant<BATCH>());
#pragma unroll 1
        for (uint32_t at = start + lane_index(); at < end; at += WARP)
            work(at, constant<1>());
    }

    DEVICE_FUNCTION uint32_t end_of_span(uint32_t start) const
    {
        uint32_t end = UINT32_MAX, first_word = (start + 1) / WARP;
        for (uint32_t next = first_word + lane_index(); end == UINT32_MAX; next += WARP) {
            uint32_t w = min(next, words);
            uint32_t breaks =
                ~joins[w] & (w == first_word ? UINT32_MAX << (start + 1) % WARP : UINT32_MAX);
            end = ~warp_reduce(breaks ? ~(w * WARP + __ffs(breaks) - 1) : 0, larger());
        }
        return end;
    }

    /* Leaves the index at which each value ends in the sorted span. */
    DEVICE_FUNCTION void count(uint32_t *ends, uint32_t start, uint32_t end) const
    {
        uint4 *own = reinterpret_cast<uint4 *>(ends + lane_index() * VALUES_A_LANE);
        own[0] = own[1] = {};
        __syncwarp();
        each_batch(start, end, [&](uint32_t at, auto count) {
            uint32_t value[count.value];
#pragma unroll
            for (int i = 0; i < count.value; i++)
                value[i] = given[at + i * WARP];
#pragma unroll
            for (int i = 0; i < count.value; i++)
                atomicAdd(ends + value[i], 1);
        });
        __syncwarp();
        uint4 low = own[0], high = own[1];
        uint32_t sum[] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
#pragma unroll
        for (int v = 1; v < VALUES_A_LANE; v++)
            sum[v] += sum[v - 1];
        uint32_t before = start + warp_scan(sum[7], add()) - sum[7];
        own[0] = {before + sum[0], before + sum[1], before + sum[2], before + sum[3]};
        own[1] = {before + sum[4], before + sum[5], before + sum[6], before + sum[7]};
        __syncwarp();
    }
};

template <class Job>
__global__ void __launch_bounds__(MOST_THREADS, BLOCKS_AT_ONCE)
    sort_gray_line(const __grid_constant__ Job given)
{
    auto [job, block] = own_job(given);
    straight_line<false> own(job, block);
    if (own.length == 0)
        return;
    own.prefetch(job.source(), 0);
    gray_line line(job, own);
    line.load();
    __syncthreads();
    line.join();
    __syncthreads();
    line.sort_short_spans();
    __syncthreads();
    line.sort_long_spans();
    __syncthreads();
    line.store();
}

} // namespace

bool has_gray_spans(const sort_job &job)
{
    span_rule others = job.spans;
    others.threshold = others.masked = false;
    bool plain_mask = !job.spans.masked || (job.mask.type == PXW_U8 && job.mask.channels % 2 == 1);
    return pixel_size(view_format(&job.source)) == 1 && job_code(&job).kind == CODE_OF_SAMPLE &&
           job.level_image.channels == 0 && plain_mask && !spans_divide_lines(&others) &&
           spans_divide_lines(&job.spans) && !job.lines.whole &&
           longest_reach(job.lines, 1) <= LONGEST_LINE;
}

pxw_status sort_gray_spans(const cuda_device &gpu, const sort_job &job, job_scratch &scratch)
{
    if (scratch.is_measuring())
        return PXW_OK;
    int longest = longest_reach(job.lines, 1);
    int threads = std::min(MOST_THREADS, WARP * divide_up(longest, 2 * BATCH * WARP));
    return launch_on_lines(gpu, sort_gray_line<sort_views>, sort_gray_line<listed_sort>,
                           {{}, dim3(threads), gray_line::shared_size(longest, threads)}, 1, job);
}
