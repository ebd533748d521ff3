/* Scratch for a launch on several images. The images are the grid's z, and each has the same parts
 * at the same distance from the one before. */
#pragma once

#include "cuda/runtime/launch.cuh"

template <class Element>
struct per_image {
    Element *first;
    size_t stride;

    DEVICE_FUNCTION Element *of(uint32_t image) const
    {
        return reinterpret_cast<Element *>(reinterpret_cast<char *>(first) + image * stride);
    }

    DEVICE_FUNCTION Element *own() const
    {
        return of(blockIdx.z);
    }

    per_image operator+(size_t count) const
    {
        return {static_cast<Element *>(offset_address(first, count * sizeof(Element))), stride};
    }
};

/* A function that takes one lays out an image's parts, and stops there if it `is_measuring`. */
struct job_scratch {
    arena parts;
    size_t stride;
    unsigned images = 1;

    bool is_measuring() const
    {
        return images == 0;
    }

    template <class Element>
    per_image<Element> take(size_t count)
    {
        return {static_cast<Element *>(arena_take(&parts, count * sizeof(Element))), stride};
    }

    pxw_status clear(const cuda_device &gpu, per_image<uint32_t> words, size_t count) const
    {
        size_t bytes = count * sizeof(uint32_t);
        return gpu.check(images == 1
                             ? cudaMemsetAsync(words.first, 0, bytes, gpu.work())
                             : cudaMemset2DAsync(words.first, stride, 0, bytes, images, gpu.work()),
                         "clearing scratch");
    }

    /* Images of the shape of `like`, with no gaps in each. */
    pxw_image view(const pxw_image &like, pxw_layout layout, void *first) const
    {
        pxw_image images = view_dense(&like, layout, first);
        images.image_stride = stride;
        return images;
    }
};

template <class Job>
using job_function = pxw_status(const cuda_device &gpu, const Job &job, job_scratch &scratch);

/* The bytes that one image needs. */
template <class Job>
size_t measure_scratch(job_function<Job> *function, const cuda_device &gpu, const Job &job)
{
    job_scratch measured = {{}, 0, 0};
    (void)function(gpu, job, measured);
    return measured.parts.used;
}
