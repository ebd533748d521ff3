/* The keyed sort of plain arrays. A few companions of one word travel with the keys through the
 * passes. Any others are gathered afterwards, by indices that travel in their place. */
#include "cuda/jobs.cuh"
#include "cuda/sort/radix.cuh"

namespace
{

constexpr int WORD_BITS = 32;
constexpr size_t MOST_GATHER_BLOCKS = 1 << 20;

template <class Key>
struct given_keys : array_keys<Key> {
    static constexpr int BATCH = 8;

    template <class Present>
    DEVICE_FUNCTION void make(uint32_t first, Present is_present, Key (&key)[BATCH]) const
    {
        this->load(first, is_present, key);
#pragma unroll
        for (int i = 0; i < BATCH; i++) {
            auto half = [&](int which) {
                return array_key_half(key[i], this->type, this->order, which);
            };
            key[i] = this->WORDS == 1 ? this->order_of(key[i])
                                      : Key(uint64_t(half(1)) << WORD_BITS | half(0));
        }
    }
};

/* Keys and the columns that travel with them, which passes move there and back. */
template <class Key>
struct keyed_columns {
    using keys_type = array_keys<Key>;
    radix_state<keys_type, Key> state;
    Key *spare_keys;
    uint32_t *home[MOST_COLUMNS];
    pass_columns first; /* Of the first pass. */

    /* With no `values`, the column starts as 0, 1, 2 and so on. */
    void add(const uint32_t *values, uint32_t *result, uint32_t *spare)
    {
        home[first.count] = result;
        first.from[first.count] = values;
        first.to[first.count++] = spare;
    }

    pxw_status sort(const cuda_device &gpu, const arrays_job &job) const
    {
        constexpr int PASSES = WORD_BITS / keys_type::DIGIT_BITS;
        static_assert(PASSES % 2 == 0, "everything must end where it started");
        Key *home_keys = static_cast<Key *>(job.keys);
        pass_columns columns[2] = {first, first};
        std::copy_n(home, first.count, columns[0].from);
        std::copy_n(first.to, first.count, columns[1].from);
        std::copy_n(home, first.count, columns[1].to);
        for (uint8_t half = 0; half < keys_type::WORDS; half++) {
            keys_type keys[2] = {{{home_keys}, {spare_keys}, job.type, job.order, half},
                                 {{spare_keys}, {home_keys}, job.type, job.order, half}};
            if (half == 0)
                TRY(state.count_digits(gpu, given_keys<Key>{keys[0]}, 0, state.PASSES));
            for (int pass = 0; pass < PASSES; pass++)
                TRY(state.run_pass(gpu, half * PASSES + pass, -half * WORD_BITS, keys[pass % 2],
                                   half + pass > 0 ? columns[pass % 2] : first));
        }
        return PXW_OK;
    }
};

struct gather_job {
    const void *from;
    void *to;
    const uint32_t *order;
    size_t units, units_each;
};

template <class Unit>
__global__ void __launch_bounds__(ITEM_THREADS) gather_units(const __grid_constant__ gather_job job)
{
    for (size_t unit = first_item(); unit < job.units; unit += size_t(gridDim.x) * ITEM_THREADS) {
        size_t origin = job.order[unit / job.units_each] * job.units_each + unit % job.units_each;
        static_cast<Unit *>(job.to)[unit] = static_cast<const Unit *>(job.from)[origin];
    }
}

size_t widest_unit(const pxw_array &array)
{
    size_t all = reinterpret_cast<uintptr_t>(array.data) | array.element_size | sizeof(uint4);
    return all & -all;
}

pxw_status gather(const cuda_device &gpu, const pxw_array &array, const uint32_t *order,
                  uint32_t count, void *spare)
{
    size_t unit = widest_unit(array), bytes = count * array.element_size;
    auto kernel = unit == 16  ? gather_units<uint4>
                  : unit == 8 ? gather_units<uint2>
                  : unit == 4 ? gather_units<uint32_t>
                  : unit == 2 ? gather_units<uint16_t>
                              : gather_units<uint8_t>;
    gather_job job = {array.data, spare, order, bytes / unit, array.element_size / unit};
    TRY(launch(gpu, kernel, shape_for_items(std::min(job.units, MOST_GATHER_BLOCKS * ITEM_THREADS)),
               job));
    return gpu.check(
        cudaMemcpyAsync(array.data, spare, bytes, cudaMemcpyDeviceToDevice, gpu.work()),
        "reordering an array");
}

/* Calls `work(array, carried)` for each companion. One column is kept for the indices. */
template <class Work>
pxw_status each_companion(const arrays_job &job, Work work)
{
    int columns = 0;
    for (size_t i = 0; i < job.companion_count; i++) {
        const pxw_array &array = job.companions[i];
        bool carried = array.element_size == sizeof(uint32_t) &&
                       widest_unit(array) == sizeof(uint32_t) && columns < MOST_COLUMNS - 1;
        columns += carried;
        TRY(work(array, carried));
    }
    return PXW_OK;
}

template <class Key>
pxw_status sort_by(const cuda_device &gpu, const arrays_job &job, job_scratch &scratch)
{
    auto column = [&] { return scratch.take<uint32_t>(job.count).first; };
    keyed_columns<Key> sorter = {{job.count, scratch}, scratch.take<Key>(job.count).first};
    size_t widest_gathered = 0;
    TRY(each_companion(job, [&](const pxw_array &array, bool carried) {
        if (auto *words = static_cast<uint32_t *>(array.data); carried)
            sorter.add(words, words, column());
        else
            widest_gathered = std::max(widest_gathered, array.element_size);
        return PXW_OK;
    }));
    uint32_t *order = job.permutation || widest_gathered == 0 ? job.permutation : column();
    if (job.permutation || widest_gathered > 0)
        sorter.add(nullptr, order, column());
    void *spare = scratch.take<char>(widest_gathered * job.count).first;
    if (scratch.is_measuring())
        return PXW_OK;

    TRY(sorter.sort(gpu, job));
    return each_companion(job, [&](const pxw_array &array, bool carried) {
        return carried ? PXW_OK : gather(gpu, array, order, job.count, spare);
    });
}

} // namespace

pxw_status sort_arrays(const cuda_device &gpu, const arrays_job &job, job_scratch &scratch)
{
    return array_key_size(job.type) == sizeof(uint64_t) ? sort_by<uint64_t>(gpu, job, scratch)
                                                        : sort_by<uint32_t>(gpu, job, scratch);
}
