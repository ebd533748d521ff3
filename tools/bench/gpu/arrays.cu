/* The keyed sort, on the edges of a graph and on doubles. */
#include "pixel/spans.h"
#include "tools/bench/gpu/peers.cuh"

#include <cstring>

namespace
{

constexpr int EDGES = 1 << 25;
constexpr size_t BYTES = size_t(3) * EDGES * sizeof(uint32_t);

edge_arrays edges_in(void *memory)
{
    auto *words = static_cast<int32_t *>(memory);
    return {static_cast<float *>(memory), words + EDGES, words + 2 * EDGES, EDGES};
}

uint32_t *after_doubles(void *memory)
{
    return static_cast<uint32_t *>(memory) + 2 * EDGES;
}

void sort_with_pixweft(void *keys, pxw_key_type type, std::vector<pxw_array> companions,
                       pxw_memory memory)
{
    pxw_sort_arrays_params params;
    pxw_sort_arrays_params_init(&params, sizeof params);
    params.companions = companions.data();
    params.companion_count = companions.size();
    params.memory = memory;
    need(pxw_sort_arrays(bench.gpu, keys, type, EDGES, &params));
}

void sort_edges(void *arrays, pxw_memory memory)
{
    edge_arrays edges = edges_in(arrays);
    sort_with_pixweft(edges.weight, PXW_KEYS_F32,
                      {{edges.from, sizeof *edges.from}, {edges.to, sizeof *edges.to}}, memory);
}

void sort_doubles(void *arrays, pxw_memory memory)
{
    sort_with_pixweft(arrays, PXW_KEYS_F64, {{after_doubles(arrays), sizeof(uint32_t)}}, memory);
}

/* Arrays that lie end to end, and what the CPU makes of them. */
class array_trial
{
  public:
    array_trial(std::vector<uint32_t> words, void (*ours)(void *, pxw_memory))
        : expected(std::move(words)), ours(ours)
    {
        need(cudaMemcpy(unsorted.get(), expected.data(), BYTES, cudaMemcpyDefault));
        ours(expected.data(), PXW_HOST);
    }

    double time(const char *who, const std::function<void(void *)> &sort) const
    {
        double seconds = gpu_seconds(
            [&](int) { sort(working.get()); },
            [&](int) {
                need(cudaMemcpyAsync(working.get(), unsorted.get(), BYTES, cudaMemcpyDefault));
            });
        std::vector<uint32_t> got(expected.size());
        need(cudaMemcpy(got.data(), working.get(), BYTES, cudaMemcpyDefault));
        if (got != expected)
            errx(EXIT_FAILURE, "%s sorted the arrays wrongly", who);
        return seconds;
    }

    double time_pixweft() const
    {
        return time("pixweft", [&](void *arrays) { ours(arrays, PXW_CUDA); });
    }

  private:
    std::vector<uint32_t> expected;
    void (*ours)(void *, pxw_memory);
    allocation unsorted = allocate(BYTES), working = allocate(BYTES);
};

void bench_edges()
{
    std::vector<uint32_t> words(3 * EDGES);
    for (uint32_t i = 0; i < 3 * EDGES; i++)
        words[i] = i < EDGES ? float_bits(int32_t(hash_mix(i)) * 1e-6F) : hash_mix(i) % EDGES;
    array_trial trial(std::move(words), sort_edges);
    report_row row = {"f32 keys with two i32 companions, 2^25 items",
                      trial.time_pixweft(),
                      {},
                      REPORT_SPEED_UP,
                      1,
                      1.3};
    auto time = [&](const char *who, const auto &sort) {
        return trial.time(who, [&](void *arrays) { sort(edges_in(arrays)); });
    };
    if (!bench.alone) {
        row.peer[0] = {"CUB", time("CUB", cub_edge_sort(EDGES))};
        row.peer[1] = {"Thrust", time("Thrust", thrust_edge_sort()), true};
    }
    report_add(&bench.out, &row);
}

void bench_doubles()
{
    std::vector<uint32_t> words(3 * EDGES);
    for (uint32_t i = 0; i < EDGES; i++) {
        double key = int32_t(hash_mix(i)) * 1e-6;
        memcpy(&words[2 * i], &key, sizeof key);
        after_doubles(words.data())[i] = i;
    }
    array_trial trial(std::move(words), sort_doubles);
    report_row row = {
        "f64 keys with an i32 companion, 2^25 items", trial.time_pixweft(), {}, REPORT_SPEED_UP, 1};
    if (!bench.alone) {
        auto sort = cub_double_sort(EDGES);
        row.peer[0] = {"CUB", trial.time("CUB", [&](void *arrays) {
                           sort(static_cast<double *>(arrays), after_doubles(arrays));
                       })};
    }
    report_add(&bench.out, &row);
}

} // namespace

void bench_arrays()
{
    report_table(&bench.out, "Keyed sort");
    bench_edges();
    bench_doubles();
}
