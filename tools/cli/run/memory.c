#include "tools/cli/run/memory.h"

#include "base/quota.h"
#include <malloc.h>
#include <math.h>
#include <sys/resource.h>

/* For images and scratch. The rest is for threads, masks and the program. */
#define USABLE_SHARE 0.75
/* Stacks and buffers, for decoding, for the steps and for encoding. */
#define BYTES_PER_THREAD 8e6
/* A progressive JPEG holds twice its image in coefficients. */
#define CODEC_IMAGES 2
/* Beside two copies of each pixel, a sort holds two of its key and index. */
#define SORT_BYTES_PER_PIXEL 16
/* The same on a GPU, beside what its codec keeps. */
#define GPU_BUDGET 4e9

double memory_budget(void)
{
#ifdef M_ARENA_MAX
    /* `ulimit -v` counts what glibc only reserves: 64 MiB for each thread's heap, and the holes
     * that freed images leave in a heap. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
        mallopt(M_ARENA_MAX, 1);
        mallopt(M_MMAP_THRESHOLD, 1 << 20);
    }
#endif
    return USABLE_SHARE * usable_memory();
}

int threads_that_fit(double budget, int most)
{
    double rest = budget / USABLE_SHARE - budget;
    return (int)fmax(1, fmin(most, rest / BYTES_PER_THREAD));
}

static double pixel_size(const pxw_image *image)
{
    return image->channels * (double)pxw_type_size(image->type);
}

static bool sorts(const pxw_chain *chain)
{
    bool any = chain->unique;
    for (size_t i = 0; i < chain->step_count; i++)
        any |= chain->steps[i].kind == PXW_STEP_SORT;
    return any;
}

static int count_that_fits(double budget, int most, const worker *worker, int source_images)
{
    double pixels = (double)worker->source.width * worker->source.height;
    const pxw_image *made = worker->chain ? &worker->chain->result : &worker->source;
    double source = pixel_size(&worker->source), result = pixel_size(made);
    double made_pixels = (double)made->width * made->height;
    double images = pixels * source_images * source + made_pixels * result;
    double scratch =
        worker->chain && sorts(worker->chain)
            ? fmax(pixels, made_pixels) * (SORT_BYTES_PER_PIXEL + 2 * fmax(source, result))
            : 0;
    int sharing = pixels < LARGE_PIXELS ? 1 : WORKERS_PER_EXECUTOR, count = most;
    while (count > 1 && count * images + ceil((double)count / sharing) * scratch > budget)
        count--;
    return count;
}

/* Any file may need the host's codec. */
int workers_that_fit(double budget, int most, const worker *worker)
{
    if (worker->command->codec == CODEC_CUDA)
        most = count_that_fits(GPU_BUDGET, most, worker, 1);
    return count_that_fits(budget, most, worker, 1 + CODEC_IMAGES);
}
