/* What a programmer would write with CUB for any cell of the sweep: a kernel that makes keys in the
 * order of the lines, a sort, and a kernel that puts the pixels back. */
#pragma once

#include "tools/bench/gpu/peers.cuh"

/* One peer for each sort that applies. `source` is dense, on the device, and has no negative
 * sample; the peers are good for images with the same pixels. */
std::vector<peer> sweep_recipes(const pxw_image &source, const pxw_sort_params &params);

/* For interleaved RGB u8. It gives the number of pixels kept, and waits for it. */
std::function<int(const pxw_image &, const pxw_image &)> unique_recipe(const pxw_image &shape);
