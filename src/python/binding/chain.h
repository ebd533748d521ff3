/* Steps fitted to an image, as a plan takes them. */
#ifndef PIXWEFT_PYTHON_CHAIN_H
#define PIXWEFT_PYTHON_CHAIN_H

#include "image.h"
#include "step.h"
#include <list>
#include <string>

template <class Plain>
void append_bytes(std::string &bytes, const Plain &value)
{
    bytes.append(reinterpret_cast<const char *>(&value), sizeof value);
}

class Chain
{
  public:
    /* The image takes `channels` first. `out` is NULL if the result is yet to be allocated. */
    Chain(const std::vector<Step> &steps, const Image &source, int channels, const pxw_image *out,
          Queue &queue);

    std::vector<pxw_step> steps;
    pxw_image result; /* Only its shape counts. */

    /* These bytes are equal for chains of the same steps and lines, and for equal chains. */
    std::string outline, values;
    size_t table_size = 0; /* About what a plan keeps for their curves. */

  private:
    const Image &source;
    Queue &queue;
    std::list<pxw_scale_params> scales;
    std::list<pxw_sort_params> sorts;
    std::list<Image> guides;
    std::list<Array> permutations;

    void add_conversion(int channels, pxw_type type);
    void add_scale(const Step &step, pxw_type out_type);
    void add_sort(const Step &step);
    void add(const pxw_scale_params &scale);
    const pxw_image *add_guide(const Value &guide);
    uint32_t *add_permutation(const Value &indices);
};

/* (H, W), or (N, H, W) for a batch. */
Layout permutation_layout(const Image &source);

#endif
