#include "cuda/sort/pairs.cuh"

/* Either buffer, with what lies between the two, makes the spare. */
keyed_words::keyed_words(uint32_t count, size_t spare_size, job_scratch &scratch)
    : state(count, scratch), half(round_up<size_t>(count, SCRATCH_ALIGNMENT / sizeof(uint32_t)))
{
    now = scratch.take<uint32_t>(std::max(2 * half, divide_up(spare_size, sizeof(uint32_t))));
    next = scratch.take<uint32_t>(2 * half);
}

pxw_status keyed_words::run_passes(const cuda_device &gpu, int shift, int passes)
{
    for (int pass = 0; pass < passes; pass++) {
        bool is_last = pass == passes - 1;
        paired_keys keys = {{now, is_last ? next + half : next}, pass == 0, is_last, words()};
        TRY(state.run_pass(gpu, pass, shift, keys));
        std::swap(now, next);
    }
    are_indices = false;
    return PXW_OK;
}
