#include "tools/bench/gpu/sweep_recipe.cuh"

#include "tools/bench/gpu/sweep_cub.cuh"
#include "tools/bench/gpu/sweep_spans.cuh"

#include <algorithm>

namespace
{

enum class records {
    samples, /* Of gray, or of each channel: keys alone. */
    codes,   /* RGB u8 with its luminance: keys alone. */
    words,   /* A u8 pixel by red, its lowest byte: keys alone. */
    pairs,   /* A key, and the pixel if that is one word, else its index. */
    ranks    /* Pairs with the span's number above the key, for one sort of everything. */
};

/* What the kernels before and after the sort need to know. */
struct glue {
    records kind;
    pxw_key key;
    int key_bits, pixels;
    bool has_gaps;
    const uint32_t *pixel_of_slot, *slot_of_pixel, *numbers;
    cub_arrays arrays;
};

/* Neighbours that move in loads and stores as wide as their size allows. */
template <class Element, int Count, size_t Size = sizeof(Element) * Count>
struct alignas(Size % 16 == 0 ? 16 : Size & -Size) pack {
    Element at[Count];

    __device__ static pack load(const void *array, size_t index)
    {
        if constexpr (Size == 12) { /* nvcc would fetch some of these bytes one by one. */
            auto *words = static_cast<const uint32_t *>(array) + 3 * index;
            uint32_t three[] = {__ldg(words), __ldg(words + 1), __ldg(words + 2)};
            pack result;
            memcpy(&result, three, Size);
            return result;
        } else {
            return static_cast<const pack *>(array)[index];
        }
    }

    __device__ void store(const void *array, size_t index) const
    {
        static_cast<pack *>(const_cast<void *>(array))[index] = *this;
    }
};

/* A dense image, of which a thread takes `Count` pixels. */
template <pxw_type Type, class Sample, int Channels, int Count>
struct dense {
    using one = pack<Sample, Channels>;
    using group = pack<one, Count>;
    using plane_group = pack<Sample, Count>;
    using word_group = pack<uint32_t, Count>;
    static constexpr int COUNT = Count, COLOURS = Channels < 3 ? 1 : 3;
    static constexpr bool ONE_WORD = sizeof(one) <= sizeof(uint32_t), HAS_ALPHA = Channels == 4;

    Sample *samples;
    size_t plane; /* 0 if interleaved. */

    dense(const pxw_image &image)
        : samples(static_cast<Sample *>(image.channel[0].data)),
          plane(image.channel[0].pixel_stride < ptrdiff_t(sizeof(one)) ? pixel_count(image) : 0)
    {
    }

    __device__ one load(size_t index) const
    {
        if (!plane)
            return one::load(samples, index);
        one p;
        for (int c = 0; c < Channels; c++)
            p.at[c] = samples[c * plane + index];
        return p;
    }

    __device__ static plane_group channel_of(const group &pixels, int c)
    {
        plane_group result;
        for (int i = 0; i < Count; i++)
            result.at[i] = pixels.at[i].at[c];
        return result;
    }

    __device__ static void set_channel(group &pixels, int c, const plane_group &values)
    {
        for (int i = 0; i < Count; i++)
            pixels.at[i].at[c] = values.at[i];
    }

    __device__ group load_group(size_t index) const
    {
        if (!plane)
            return group::load(samples, index);
        group pixels;
        for (int c = 0; c < Channels; c++)
            set_channel(pixels, c, plane_group::load(samples + c * plane, index));
        return pixels;
    }

    __device__ void store_group(size_t index, const group &pixels) const
    {
        if (!plane)
            return pixels.store(samples, index);
        for (int c = 0; c < Channels; c++)
            channel_of(pixels, c).store(samples + c * plane, index);
    }

    __device__ static uint32_t word_of(const one &p)
    {
        uint32_t word = 0;
        for (int c = 0; ONE_WORD && c < Channels; c++)
            word |= uint32_t(p.at[c]) << 8 * c;
        return word;
    }

    __device__ static one from_word(uint32_t word)
    {
        one p;
        for (int c = 0; c < Channels; c++)
            p.at[c] = Sample(word >> 8 * c);
        return p;
    }

    /* Floats that are not negative are in the order of their bits. */
    __device__ static uint32_t key_of(const one &samples, pxw_key key)
    {
        if (Channels == 1 || key == PXW_KEY_RED)
            return samples.at[0];
        pixel p = {samples.at[0], samples.at[1 % Channels], samples.at[2 % Channels], 0};
        if (key == PXW_KEY_HUE)
            return float_bits(key_value(p, PXW_KEY_HUE, {Type, Channels})) & ~SIGN_BIT;
        return type_is_float(Type) ? float_bits(float_luminance(p, {Type, Channels}))
                                   : integer_luminance(p.red, p.green, p.blue);
    }
};

template <class Image>
struct make_records {
    using word_group = typename Image::word_group;
    Image source;
    glue g;

    /* A segmented sort leaves the gaps of its output alone, so they are filled here. */
    template <class Pack>
    __device__ void put(const Pack &items, const void *unsorted, void *sorted, size_t index) const
    {
        items.store(unsorted, index);
        if (g.has_gaps)
            items.store(sorted, index);
    }

    template <class Rank>
    __device__ void put_ranks(const word_group &keys, int index) const
    {
        word_group numbers = word_group::load(g.numbers, index);
        pack<Rank, Image::COUNT> ranks;
        for (int i = 0; i < Image::COUNT; i++)
            ranks.at[i] = Rank(numbers.at[i] >> !g.has_gaps) << g.key_bits |
                          (numbers.at[i] & 1 ? keys.at[i] : 0);
        ranks.store(g.arrays.keys, index);
    }

    __device__ void operator()(int index) const
    {
        const cub_arrays &to = g.arrays;
        typename Image::group pixels;
        word_group keys, values;
        if (g.pixel_of_slot) {
            values = word_group::load(g.pixel_of_slot, index);
            for (int i = 0; i < Image::COUNT; i++)
                pixels.at[i] = source.load(values.at[i]);
        } else {
            pixels = source.load_group(index);
            for (int i = 0; i < Image::COUNT; i++)
                values.at[i] = index * Image::COUNT + i;
        }
        if (g.kind == records::samples) {
            for (int c = 0; c < Image::COLOURS; c++)
                put(Image::channel_of(pixels, c), to.keys, to.sorted_keys,
                    size_t(c) * (g.pixels / Image::COUNT) + index);
            return;
        }
        for (int i = 0; i < Image::COUNT; i++) {
            keys.at[i] = Image::key_of(pixels.at[i], g.key);
            if (Image::ONE_WORD)
                values.at[i] = Image::word_of(pixels.at[i]);
            if (g.kind == records::codes)
                values.at[i] = to_code()(values.at[i]);
        }
        if (g.kind == records::pairs) {
            keys.store(to.keys, index);
            put(values, to.values, to.sorted_values, index);
        } else if (g.kind == records::ranks) {
            to.key_size == 8 ? put_ranks<uint64_t>(keys, index) : put_ranks<uint32_t>(keys, index);
            values.store(to.values, index);
        } else {
            put(values, to.keys, to.sorted_keys, index);
        }
    }
};

/* Gathers, so that the stores are in order. */
template <class Image>
struct make_pixels {
    Image source, destination;
    glue g;

    template <class Element>
    __device__ pack<Element, Image::COUNT> fetch(const Element *sorted, int index) const
    {
        if (!g.slot_of_pixel)
            return pack<Element, Image::COUNT>::load(sorted, index);
        auto slots = Image::word_group::load(g.slot_of_pixel, index);
        pack<Element, Image::COUNT> items;
        for (int i = 0; i < Image::COUNT; i++)
            items.at[i] = sorted[slots.at[i]];
        return items;
    }

    __device__ void operator()(int index) const
    {
        typename Image::group pixels;
        if (g.kind == records::samples) {
            if (Image::HAS_ALPHA)
                pixels = source.load_group(index);
            auto *sorted = static_cast<decltype(source.samples)>(g.arrays.sorted_keys);
            for (int c = 0; c < Image::COLOURS; c++)
                Image::set_channel(pixels, c, fetch(sorted + size_t(c) * g.pixels, index));
        } else {
            auto words = fetch(g.arrays.values ? g.arrays.sorted_values
                                               : static_cast<uint32_t *>(g.arrays.sorted_keys),
                               index);
            for (int i = 0; i < Image::COUNT; i++) {
                uint32_t word = g.kind == records::codes ? from_code()(words.at[i]) : words.at[i];
                pixels.at[i] = Image::ONE_WORD ? Image::from_word(word) : source.load(word);
            }
        }
        destination.store_group(index, pixels);
    }
};

using glue_kernel = void (*)(const glue &, const pxw_image &source, const pxw_image &destination);

struct glue_kernels {
    glue_kernel before, after;
};

template <pxw_type Type, class Sample, int Channels, int Count>
glue_kernels kernels_of(size_t pixels)
{
    if (pixels % Count != 0)
        return kernels_of<Type, Sample, Channels, 1>(pixels);
    using image = dense<Type, Sample, Channels, Count>;
    return {[](const glue &g, const pxw_image &source, const pxw_image &) {
                each_index(g.pixels / Count, make_records<image>{source, g});
            },
            [](const glue &g, const pxw_image &source, const pxw_image &destination) {
                each_index(g.pixels / Count, make_pixels<image>{source, destination, g});
            }};
}

glue_kernels kernels_for(const pxw_image &image)
{
    const struct {
        pxw_type type;
        int channels;
        glue_kernels (*kernels)(size_t);
    } known[] = {{PXW_U8, 1, kernels_of<PXW_U8, uint8_t, 1, 4>},
                 {PXW_U8, 3, kernels_of<PXW_U8, uint8_t, 3, 4>},
                 {PXW_U8, 4, kernels_of<PXW_U8, uint8_t, 4, 4>},
                 {PXW_U16, 3, kernels_of<PXW_U16, uint16_t, 3, 4>},
                 {PXW_F16, 4, kernels_of<PXW_F16, uint16_t, 4, 2>},
                 {PXW_F32, 1, kernels_of<PXW_F32, uint32_t, 1, 4>},
                 {PXW_F32, 4, kernels_of<PXW_F32, uint32_t, 4, 1>}};
    for (const auto &format : known)
        if (format.type == image.type && format.channels == image.channels)
            return format.kernels(pixel_count(image));
    errx(EXIT_FAILURE, "the CUB recipe does not know this format");
}

int bits_in(uint32_t largest)
{
    return largest ? 32 - __builtin_clz(largest) : 0;
}

int key_bits_of(const pxw_image &image, const pxw_sort_params &params)
{
    if (image.channels == 1 || params.each_channel || params.key == PXW_KEY_RED)
        return 8 * type_size(image.type) - type_is_float(image.type);
    if (type_is_float(image.type) || params.key == PXW_KEY_HUE)
        return 31;
    return bits_in(WEIGHT_SUM * type_full_scale(image.type));
}

/* The smallest that will do. */
records records_for(const pxw_image &image, const pxw_sort_params &params)
{
    if (image.channels == 1 || params.each_channel)
        return records::samples;
    if (image.type == PXW_U8 && params.key == PXW_KEY_RED)
        return records::words;
    bool coded = image.type == PXW_U8 && image.channels == 3 && params.key == PXW_KEY_LUMINANCE;
    return coded ? records::codes : records::pairs;
}

using cub_sort = std::function<cudaError_t(void *scratch, size_t &size, const cub_arrays &)>;

/* What the recipes of one cell share. */
struct workbench {
    pxw_image shape;
    pxw_sort_params params;
    span_tables spans;
    size_t pixels = pixel_count(shape), planes = params.each_channel ? 3 : 1;
    size_t key_bytes = pixels * std::max<size_t>(8, planes *type_size(shape.type));
    device_array<char> keys{key_bytes}, sorted_keys{key_bytes};
    device_array<uint32_t> values{pixels}, sorted_values{pixels};

    glue glue_for(records kind) const
    {
        int bits = key_bits_of(shape, params);
        cub_arrays arrays = {keys.get(), sorted_keys.get(),    nullptr, nullptr,
                             4,          int(planes * pixels), 0,       bits};
        if (kind == records::samples)
            arrays.key_size = type_size(shape.type);
        if (kind == records::codes)
            arrays.begin_bit += CODE_KEY_SHIFT, arrays.end_bit += CODE_KEY_SHIFT;
        if (kind == records::pairs || kind == records::ranks)
            arrays.values = values.get(), arrays.sorted_values = sorted_values.get();
        if (kind == records::ranks) {
            arrays.end_bit += bits_in(spans.has_gaps ? 2 * spans.count : spans.count - 1);
            arrays.key_size = arrays.end_bit > 32 ? 8 : 4;
        }
        auto table = [](const auto &array) { return array ? array->get() : nullptr; };
        return {kind,
                params.key,
                bits,
                int(pixels),
                spans.has_gaps,
                table(spans.pixel_of_slot),
                table(spans.slot_of_pixel),
                spans.numbers->get(),
                arrays};
    }
};

peer recipe(const char *name, const workbench &bench, records kind, const cub_sort &sort)
{
    glue g = bench.glue_for(kind);
    glue_kernels kernels = kernels_for(bench.shape);
    size_t size = 0;
    need(sort(nullptr, size, g.arrays));
    /* Planes in reading order are their own keys, and need no kernel of ours. */
    bool direct = kind == records::samples && !g.pixel_of_slot &&
                  bench.shape.channel[0].pixel_stride == g.arrays.key_size;
    return {name,
            {[=, kept = bench, scratch = allocate(size)](const pxw_image &source,
                                                         const pxw_image &destination) mutable {
                if (direct) {
                    g.arrays.keys = source.channel[0].data;
                    g.arrays.sorted_keys = destination.channel[0].data;
                }
                if (!direct)
                    kernels.before(g, source, destination);
                else if (g.has_gaps)
                    need(cudaMemcpyAsync(g.arrays.sorted_keys, g.arrays.keys, sample_bytes(source),
                                         cudaMemcpyDeviceToDevice));
                need(sort(scratch.get(), size, g.arrays));
                if (!direct)
                    kernels.after(g, source, destination);
            }}};
}

cub_sort plane_by_plane(int planes)
{
    return [=](void *scratch, size_t &size, cub_arrays arrays) {
        arrays.count /= planes;
        size_t plane = size_t(arrays.count) * arrays.key_size;
        for (int c = 0; c < planes; c++) {
            need(cub_radix_sort(scratch, size, arrays));
            arrays.keys = static_cast<const char *>(arrays.keys) + plane;
            arrays.sorted_keys = static_cast<char *>(arrays.sorted_keys) + plane;
        }
        return cudaSuccess;
    };
}

} // namespace

std::vector<peer> sweep_recipes(const pxw_image &source, const pxw_sort_params &params)
{
    workbench bench = {source, params, find_spans(source, params)};
    const span_tables &spans = bench.spans;
    records least = records_for(source, params);
    if (!spans.has_gaps && spans.count == int(bench.planes))
        return {recipe("CUB radix", bench, least, plane_by_plane(spans.count))};

    cub_segments segments = {spans.begin->get(), spans.end->get(), spans.count};
    auto segmented = [=](auto sort) {
        return [=](void *scratch, size_t &size, const cub_arrays &arrays) {
            return sort(scratch, size, arrays, segments);
        };
    };
    std::vector<peer> recipes = {
        recipe("CUB segmented radix", bench, least, segmented(cub_segmented_radix_sort)),
        recipe("CUB segmented", bench, least == records::samples ? least : records::pairs,
               segmented(cub_segmented_sort))};
    if (!params.each_channel)
        recipes.push_back(
            recipe("CUB radix by span and key", bench, records::ranks, cub_radix_sort));
    return recipes;
}

/* Codes of one luminance are in the order of red, as distinct pixels should be. */
std::function<int(const pxw_image &, const pxw_image &)> unique_recipe(const pxw_image &shape)
{
    int pixels = int(pixel_count(shape));
    device_array<uint32_t> codes(pixels), sorted(pixels);
    device_array<int> kept(1);
    glue g = {records::codes, PXW_KEY_LUMINANCE, CODE_KEY_BITS, pixels};
    g.arrays = {codes.get(), sorted.get(), nullptr, nullptr,
                4,           pixels,       0,       CODE_KEY_SHIFT + CODE_KEY_BITS};
    auto sort = with_scratch(
        [=](void *scratch, size_t &size) { return cub_radix_sort(scratch, size, g.arrays); });
    auto select = with_scratch([=](void *scratch, size_t &size) {
        return cub_unique(scratch, size, sorted.get(), codes.get(), kept.get(), pixels);
    });
    return [=](const pxw_image &source, const pxw_image &row) {
        kernels_for(source).before(g, source, row);
        sort();
        select();
        glue distinct = g;
        distinct.arrays.sorted_keys = codes.get();
        need(cudaMemcpy(&distinct.pixels, kept.get(), sizeof(int), cudaMemcpyDefault));
        pxw_image written = pxw_view_crop(&row, 0, 0, distinct.pixels, 1);
        kernels_for(written).after(distinct, source, written);
        return distinct.pixels;
    };
}
