/* Highway's vqsort is not stable, so each key carries its index, by which the pixel is fetched. */
#include "tools/bench/cpu/peers.h"

#include <cstring>
#include <hwy/contrib/sort/vqsort.h>
#include <vector>

namespace
{

#ifdef __x86_64__
__attribute__((target_clones("avx2", "default")))
#endif
void make_items(uint64_t *__restrict items, const uint8_t *__restrict rgb, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t luminance = 1063U * rgb[3 * i] + 3576U * rgb[3 * i + 1] + 361U * rgb[3 * i + 2];
        items[i] = uint64_t{luminance} << 32 | i;
    }
}

void sort_lines(const pxw_image *from, const pxw_image *to, size_t length, size_t lines)
{
    static const hwy::Sorter sorter;
    static std::vector<uint64_t> room; // Kept, so that only the first run allocates.
    room.resize(length);
    uint64_t *items = room.data();
    const auto *source = static_cast<const uint8_t *>(from->channel[0].data);
    auto *destination = static_cast<uint8_t *>(to->channel[0].data);
    for (size_t line = 0; line < lines; line++, source += 3 * length, destination += 3 * length) {
        make_items(items, source, length);
        sorter(items, length, hwy::SortAscending());
        for (size_t i = 0; i < length; i++)
            std::memcpy(destination + 3 * i, source + 3 * (items[i] & UINT32_MAX), 3);
    }
}

void sort_image(const pxw_image *from, const pxw_image *to, const pxw_scale_params *)
{
    sort_lines(from, to, size_t(from->width) * size_t(from->height), 1);
}

void sort_rows(const pxw_image *from, const pxw_image *to, const pxw_scale_params *)
{
    sort_lines(from, to, size_t(from->width), size_t(from->height));
}

} // namespace

const peer highway_peers[] = {
    {"Highway vqsort", WORK_SORT_IMAGE, sort_image, 0},
    {"Highway vqsort", WORK_SORT_ROWS, sort_rows, 0},
    {},
};
