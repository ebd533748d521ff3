/* The tables that the sweep's recipe is given free: where each pixel stands when the lines are laid
 * end to end, which is called its slot, and which slots make a span. */
#pragma once

#include "tools/bench/gpu/recipes.cuh"

#include <optional>

/* With `each_channel`, the spans run on through the slots of a second and a third plane. */
struct span_tables {
    /* Absent where slots are in reading order. */
    std::optional<device_array<uint32_t>> pixel_of_slot, slot_of_pixel;
    std::optional<device_array<int>> begin, end;
    /* By slot: 2 n + 1 inside span n, and 2 n in the gap before it. */
    std::optional<device_array<uint32_t>> numbers;
    int count;
    bool has_gaps; /* Then spans of one pixel count as gaps, which can only help a sort. */
};

/* For a dense image on the device, and the sweep's lines and options. */
span_tables find_spans(const pxw_image &source, const pxw_sort_params &params);
