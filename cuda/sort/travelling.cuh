/* Sorts a whole image in radix passes that move only its pixels, and make their keys again. The
 * first pass reads the source and the last writes the destination, unless those have gaps and need
 * a copy. */
#pragma once

#include "cuda/sort/radix.cuh"
#include "cuda/sort/sort.cuh"

/* `Keys` are two runs and an order. A run is made from an image, and has no stride if it cannot
 * reach that. */
template <class Keys, class Order>
pxw_status sort_travelling(const cuda_device &gpu, const sort_job &job, job_scratch &scratch,
                           Order order, int shift, int bits)
{
    using run = decltype(Keys::from);
    radix_state<Keys> state(uint32_t(view_pixels(&job.source)), scratch);
    auto take_image = [&] {
        return scratch.view(job.source, PXW_PADDED,
                            scratch.take<char>(padded_size(job.source)).first);
    };
    pxw_image buffer[2] = {take_image(), take_image()}, from = job.source;
    if (scratch.is_measuring())
        return PXW_OK;

    if (run(from).stride == 0)
        TRY(copy_pixels(gpu, job.source, from = buffer[1]));
    int passes = state.passes_for(bits);
    bool direct = run(job.destination).stride != 0 && (passes > 1 || views_of(job).apart);
    TRY(state.count_digits(gpu, Keys{run(from), run(from), order}, shift, passes));
    for (int pass = 0; pass < passes; pass++) {
        const pxw_image &to = direct && pass == passes - 1 ? job.destination : buffer[pass % 2];
        TRY(state.run_pass(gpu, pass, shift, Keys{run(from), run(to), order}));
        from = to;
    }
    return direct ? PXW_OK : copy_pixels(gpu, from, job.destination);
}
