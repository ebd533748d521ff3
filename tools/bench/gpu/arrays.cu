/* The keyed sort, on the edges of a graph. */
#include "pixel/spans.h"
#include "tools/bench/gpu/peers.cuh"

namespace
{

constexpr int EDGES = 1 << 25;
constexpr size_t BYTES = size_t(3) * EDGES * sizeof(uint32_t);

edge_arrays edges_in(void *memory)
{
    auto *words = static_cast<int32_t *>(memory);
    return {static_cast<float *>(memory), words + EDGES, words + 2 * EDGES, EDGES};
}

void sort_with_pixweft(const edge_arrays &edges, pxw_memory memory)
{
    pxw_array ends[] = {{edges.from, sizeof *edges.from}, {edges.to, sizeof *edges.to}};
    pxw_sort_arrays_params params;
    pxw_sort_arrays_params_init(&params, sizeof params);
    params.companions = ends;
    params.companion_count = 2;
    params.memory = memory;
    need(pxw_sort_arrays(bench.gpu, edges.weight, PXW_KEYS_F32, edges.count, &params));
}

} // namespace

void bench_arrays()
{
    report_table(&bench.out, "Keyed sort");
    std::vector<uint32_t> expected(3 * EDGES), got(3 * EDGES);
    for (uint32_t i = 0; i < 3 * EDGES; i++)
        expected[i] = i < EDGES ? float_bits(int32_t(hash_mix(i)) * 1e-6F) : hash_mix(i) % EDGES;
    allocation unsorted = allocate(BYTES), working = allocate(BYTES);
    need(cudaMemcpy(unsorted.get(), expected.data(), BYTES, cudaMemcpyDefault));
    sort_with_pixweft(edges_in(expected.data()), PXW_HOST);

    auto time = [&](const char *who, const std::function<void(const edge_arrays &)> &sort) {
        double seconds = gpu_seconds(
            [&](int) { sort(edges_in(working.get())); },
            [&](int) {
                need(cudaMemcpyAsync(working.get(), unsorted.get(), BYTES, cudaMemcpyDefault));
            });
        need(cudaMemcpy(got.data(), working.get(), BYTES, cudaMemcpyDefault));
        if (got != expected)
            errx(EXIT_FAILURE, "%s sorted the edges wrongly", who);
        return seconds;
    };
    report_row row = {
        "f32 keys with two i32 companions, 2^25 items",
        time("pixweft", [](const edge_arrays &edges) { sort_with_pixweft(edges, PXW_CUDA); }),
        {},
        REPORT_SPEED_UP,
        1,
        1.3};
    if (!bench.alone) {
        row.peer[0] = {"CUB", time("CUB", cub_edge_sort(EDGES))};
        row.peer[1] = {"Thrust", time("Thrust", thrust_edge_sort()), true};
    }
    report_add(&bench.out, &row);
}
