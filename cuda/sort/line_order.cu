#include "cuda/sort/block_ranks.cuh"
#include "cuda/sort/line_order.cuh"

namespace
{

struct order_job {
    sort_views views;
    line_tables tables;
};

LINE_KERNEL void order_lines(const __grid_constant__ order_job job)
{
    const line_tables &tables = job.tables;
    straight_line<false> line(job.views, blockIdx.x);
    size_t first = size_t(line.y) * tables.pitch + line.first;
    const position_bits *bits = tables.bits.own() + size_t(blockIdx.x) * tables.bits_pitch;
    block_radix sorter(line.length);
    block_ranks ranks(job.views, line, sorter, spans_divide_lines(&job.views.spans));
    await_last_kernel();
    let_next_kernel_start();
    ranks.order(ranks.take(tables.keys.own() + first,
                           [&](int w) {
                               position_bits low = bits[w], high = bits[w + 1];
                               return position_bits{
                                   __funnelshift_r(low.selected, high.selected, line.first),
                                   __funnelshift_r(low.edge, high.edge, line.first)};
                           }),
                UINT64_MAX);
    uint16_t *origins = tables.origins.own() + first;
#pragma unroll 8
    for (int i = threadIdx.x; i < line.length; i += blockDim.x)
        origins[i] = line.first + (sorter.words[i] & INDEX_MASK);
}

} // namespace

pxw_status sort_by_line_order(const cuda_device &gpu, const sort_job &job, job_scratch &scratch)
{
    const span_rule &spans = job.spans;
    bool has_bits = spans.threshold || spans.masked || spans.keep_nan || spans.edges;
    uint32_t longest = longest_reach(job.lines, 1), lines = lines_count(&job.lines);
    line_tables tables = {};
    tables.pitch = round_up(lines_major_size(&job.lines), tables.ROW_ALIGNMENT);
    size_t cells = size_t(tables.pitch) * lines_minor_size(&job.lines);
    tables.keys = scratch.take<uint32_t>(cells);
    tables.origins = scratch.take<uint16_t>(cells);
    tables.bits_pitch = longest / WARP + 2;
    if (has_bits)
        tables.bits = scratch.take<position_bits>(size_t(lines) * tables.bits_pitch);
    if (scratch.is_measuring())
        return PXW_OK;

    order_job work = {views_of(job), tables};
    TRY(inspect_lines(gpu, work.views, tables, scratch.images));
    /* The bits now stand for all that selects a pixel, and pass for a threshold's verdicts. */
    span_rule &left = work.views.spans;
    left.threshold = has_bits;
    left.masked = left.invert = left.keep_nan = false;
    int threads = block_radix::threads_for(longest);
    TRY(launch(gpu, order_lines,
               {dim3(lines, 1, scratch.images), dim3(threads),
                block_radix::shared_size(longest, threads), gpu.starts_early},
               work));
    return reorder_lines(gpu, job, tables);
}
