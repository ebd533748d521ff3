/* Sorts words by keys in global memory, as often as there are keys to sort by. Between passes a key
 * and its word lie side by side, which halves the accesses and doubles the length of their runs. */
#pragma once

#include "cuda/radix.cuh"

class keyed_words
{
  public:
    /* There will be `spare_size` bytes at spare(). */
    keyed_words(uint32_t count, size_t spare_size, arena *scratch);

    /* Where a maker leaves its keys. */
    uint32_t *keys() const
    {
        return now;
    }

    /* Null while they are 0, 1, 2 and so on, which are never written. */
    uint32_t *words() const
    {
        return are_indices ? nullptr : now + half;
    }

    /* For words other than indices, which the caller must write before the first sort. */
    uint32_t *words_to_fill()
    {
        are_indices = false;
        return words();
    }

    /* Free until the next sort. */
    void *spare() const
    {
        return now < next ? now + 2 * half : next;
    }

    /* By keys of so many bits. */
    template <class Maker>
    pxw_status sort(const card &gpu, const Maker &maker, int bits)
    {
        TRY(ledger.count_digits(gpu, maker, 0, ledger.passes_for(bits)));
        return run_passes(gpu, ledger.passes_for(bits));
    }

  private:
    radix_ledger<stored_keys> ledger;
    size_t half; /* Of a buffer, in words. */
    uint32_t *now, *next;
    bool are_indices = true;

    pxw_status run_passes(const card &gpu, int passes);
};
