/* Other libraries' ways to the same result, on dense interleaved or planar images. Their scratch
 * is allocated when they are made. */
#pragma once

#include "tools/bench/gpu/bench.cuh"

struct peer {
    const char *name;
    std::vector<contender> ways; /* The fastest one counts. */
};

/* These have no ways where NPP lacks the function, or is not installed. */
peer npp_scale(const pxw_image &shape, pxw_layout from, pxw_layout to);
peer npp_convert(const pxw_image &shape, pxw_layout from, pxw_layout to);
peer npp_normalise(const pxw_image &shape);

/* Empty where NPP is not installed. */
contender npp_from_nv12(), npp_to_bgra();

/* Resizes a batch of RGB u8 in one call, and nothing more. Its pixels are not Pillow's. */
std::function<void()> npp_resize(const pxw_image &source, const pxw_image &destination,
                                 pxw_filter filter);

/* Runs of pixel indices that are each sorted by themselves. */
struct segments {
    std::vector<int> begin, end;
};

/* RGB u8. */
peer usual_recipe(const pxw_image &shape);
peer usual_recipe(const pxw_image &shape, const segments &spans);
peer coded_recipe(const pxw_image &shape);
peer block_recipe(const pxw_image &shape);
peer thrust_recipe(const pxw_image &shape);

/* RGBA f32. */
peer gather_recipe(const pxw_image &shape);
peer gather_recipe(const pxw_image &shape, const segments &rows);

struct edge_arrays {
    float *weight;
    int32_t *from, *to;
    int count;
};

std::function<void(const edge_arrays &)> cub_edge_sort(int count);
std::function<void(const edge_arrays &)> thrust_edge_sort();

/* Doubles and a word for each, in place. */
std::function<void(double *, uint32_t *)> cub_double_sort(int count);

/* Adds the peer to a row, if it has any way and peers are wanted. */
inline void add_peer(report_row &row, trial &trial, const std::function<peer()> &make,
                     bool for_reference = false, double tolerance = 0)
{
    peer rival = bench.alone ? peer{} : make();
    report_peer *slot = row.peer;
    while (slot->name)
        slot++;
    for (const contender &way : rival.ways) {
        double seconds = trial.time(rival.name, way, tolerance);
        if (!slot->name || seconds < slot->amount)
            *slot = {rival.name, seconds, for_reference};
    }
}
