/* CUB's device-wide sorts, with a kernel before and after. */
#include "tools/bench/gpu/recipes.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

namespace
{

using words = device_array<uint32_t>;

/* Keys with a word each, sorted from the first arrays into the second. */
struct pairs {
    int count;
    words keys[2], values[2];

    explicit pairs(size_t count)
        : count(int(count)), keys{words(count), words(count)}, values{words(count), words(count)}
    {
    }

    std::function<void()> sort(int bits) const
    {
        return with_scratch([*this, bits](void *scratch, size_t &size) {
            return cub::DeviceRadixSort::SortPairs(scratch, size, keys[0].get(), keys[1].get(),
                                                   values[0].get(), values[1].get(), count, 0,
                                                   bits);
        });
    }

    std::vector<std::function<void()>> segmented_sorts(const segments &spans, int bits) const
    {
        device_array<int> begin(spans.begin), end(spans.end);
        int spans_count = int(spans.begin.size());
        return {with_scratch([=, *this](void *scratch, size_t &size) {
                    return cub::DeviceSegmentedRadixSort::SortPairs(
                        scratch, size, keys[0].get(), keys[1].get(), values[0].get(),
                        values[1].get(), count, spans_count, begin.get(), end.get(), 0, bits);
                }),
                with_scratch([=, *this](void *scratch, size_t &size) {
                    return cub::DeviceSegmentedSort::StableSortPairs(
                        scratch, size, keys[0].get(), keys[1].get(), values[0].get(),
                        values[1].get(), count, spans_count, begin.get(), end.get());
                })};
    }
};

struct make_pairs {
    rgb_quads image;
    uint4 *keys, *pixels;
    uint4 *unsorted; /* Unless null, gets the pixels too, for those that no segment covers. */

    __device__ void operator()(int quad) const
    {
        uint4 four = pixels[quad] = image.load(quad);
        keys[quad] = each_of(four, to_luminance());
        if (unsorted)
            unsorted[quad] = four;
    }
};

struct encode {
    rgb_quads image;
    uint4 *codes;

    __device__ void operator()(int quad) const
    {
        codes[quad] = each_of(image.load(quad), to_code());
    }
};

template <bool Coded>
struct unpack {
    const uint4 *sorted;
    rgb_quads image;

    __device__ void operator()(int quad) const
    {
        image.store(quad, Coded ? each_of(sorted[quad], from_code()) : sorted[quad]);
    }
};

contender around_pairs(const pairs &data, const std::function<void()> &sort, bool has_gaps)
{
    return [=](const pxw_image &source, const pxw_image &destination) {
        uint4 *sorted = data.values[1].get<uint4>();
        each_index(data.count / 4,
                   make_pairs{source, data.keys[0].get<uint4>(), data.values[0].get<uint4>(),
                              has_gaps ? sorted : nullptr});
        sort();
        each_index(data.count / 4, unpack<false>{sorted, destination});
    };
}

/* A dense RGBA f32 image. */
struct float_pixels {
    float *samples;
    size_t plane; /* 0 if interleaved. */

    float_pixels(const pxw_image &image)
        : samples(static_cast<float *>(image.channel[0].data)),
          plane(image.channel[0].pixel_stride == sizeof(float) ? pixel_count(image) : 0)
    {
    }

    __device__ float4 load(size_t i) const
    {
        if (!plane)
            return reinterpret_cast<const float4 *>(samples)[i];
        return {samples[i], samples[plane + i], samples[2 * plane + i], samples[3 * plane + i]};
    }

    __device__ void store(size_t i, float4 p) const
    {
        if (plane)
            samples[i] = p.x, samples[plane + i] = p.y, samples[2 * plane + i] = p.z,
            samples[3 * plane + i] = p.w;
        else
            reinterpret_cast<float4 *>(samples)[i] = p;
    }
};

struct make_keys {
    float_pixels image;
    uint32_t *keys, *indices;

    __device__ void operator()(int i) const
    {
        float4 p = image.load(i);
        pixel bits = {float_bits(p.x), float_bits(p.y), float_bits(p.z), 0};
        keys[i] = float_key(float_luminance(bits, {PXW_F32, 4}), {});
        indices[i] = i;
    }
};

struct gather {
    float_pixels source, destination;
    const uint32_t *order;

    __device__ void operator()(int i) const
    {
        destination.store(i, source.load(order[i]));
    }
};

contender around_indices(const pairs &data, const std::function<void()> &sort)
{
    return [=](const pxw_image &source, const pxw_image &destination) {
        each_index(data.count, make_keys{source, data.keys[0].get(), data.values[0].get()});
        sort();
        each_index(data.count, gather{source, destination, data.values[1].get()});
    };
}

template <bool Packing>
struct move_ends {
    edge_arrays edges;
    uint64_t *packed;

    __device__ void operator()(int i) const
    {
        if (Packing)
            packed[i] = uint64_t(edges.to[i]) << 32 | uint32_t(edges.from[i]);
        else
            edges.from[i] = int32_t(packed[i]), edges.to[i] = int32_t(packed[i] >> 32);
    }
};

} // namespace

peer usual_recipe(const pxw_image &shape)
{
    pairs data(pixel_count(shape));
    return {"usual recipe", {around_pairs(data, data.sort(CODE_KEY_BITS), false)}};
}

peer usual_recipe(const pxw_image &shape, const segments &spans)
{
    pairs data(pixel_count(shape));
    size_t covered = 0;
    for (size_t i = 0; i < spans.begin.size(); i++)
        covered += spans.end[i] - spans.begin[i];
    peer recipe = {"usual recipe"};
    for (const auto &sort : data.segmented_sorts(spans, CODE_KEY_BITS))
        recipe.ways.push_back(around_pairs(data, sort, covered < pixel_count(shape)));
    return recipe;
}

peer coded_recipe(const pxw_image &shape)
{
    int count = int(pixel_count(shape));
    words codes(count), sorted(count);
    auto sort = with_scratch([=](void *scratch, size_t &size) {
        return cub::DeviceRadixSort::SortKeys(scratch, size, codes.get(), sorted.get(), count,
                                              CODE_KEY_SHIFT, CODE_KEY_SHIFT + CODE_KEY_BITS);
    });
    return {"coded recipe", {[=](const pxw_image &source, const pxw_image &destination) {
                each_index(count / 4, encode{source, codes.get<uint4>()});
                sort();
                each_index(count / 4, unpack<true>{sorted.get<uint4>(), destination});
            }}};
}

peer gather_recipe(const pxw_image &shape)
{
    pairs data(pixel_count(shape));
    return {"CUB and gather", {around_indices(data, data.sort(32))}};
}

peer gather_recipe(const pxw_image &shape, const segments &rows)
{
    pairs data(pixel_count(shape));
    peer recipe = {"CUB and gather"};
    for (const auto &sort : data.segmented_sorts(rows, 32))
        recipe.ways.push_back(around_indices(data, sort));
    return recipe;
}

std::function<void(const edge_arrays &)> cub_edge_sort(int count)
{
    device_array<float> spare_weights(count);
    device_array<uint64_t> packed(count), spare(count);
    size_t size = 0;
    cub::DoubleBuffer<float> no_weights;
    cub::DoubleBuffer<uint64_t> no_ends;
    need(cub::DeviceRadixSort::SortPairs(nullptr, size, no_weights, no_ends, count));
    return [=, scratch = allocate(size)](const edge_arrays &edges) mutable {
        /* Four passes leave the weights where they were. */
        cub::DoubleBuffer<float> weights(edges.weight, spare_weights.get());
        cub::DoubleBuffer<uint64_t> ends(packed.get(), spare.get());
        each_index(count, move_ends<true>{edges, ends.Current()});
        need(cub::DeviceRadixSort::SortPairs(scratch.get(), size, weights, ends, count));
        each_index(count, move_ends<false>{edges, ends.Current()});
    };
}

std::function<void(double *, uint32_t *)> cub_double_sort(int count)
{
    device_array<double> spare_keys(count);
    words spare_values(count);
    auto sort = [=](void *scratch, size_t &size, double *keys, uint32_t *values) {
        /* Eight passes leave both where they were. */
        cub::DoubleBuffer<double> both_keys(keys, spare_keys.get());
        cub::DoubleBuffer<uint32_t> both_values(values, spare_values.get());
        need(cub::DeviceRadixSort::SortPairs(scratch, size, both_keys, both_values, count));
    };
    size_t size = 0;
    sort(nullptr, size, nullptr, nullptr);
    return [=, scratch = allocate(size)](double *keys, uint32_t *values) mutable {
        sort(scratch.get(), size, keys, values);
    };
}
