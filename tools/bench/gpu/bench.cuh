/* What the GPU benchmark's tables share. A failure ends the program, and so does a wrong result
 * outside the sweep. */
#pragma once

#include "tools/bench/common/report.h"
#include "tools/timing/need_cuda.cuh"

#include <functional>
#include <memory>
#include <pixweft/pixweft.h>
#include <string>
#include <vector>

constexpr int WIDTH_8K = 7680, HEIGHT_8K = 4320;

struct bench_settings {
    pxw_context *gpu, *cpu;
    const char *photograph;
    std::vector<std::string> only;
    bool alone; /* No peers but a copy. */
    int runs;
    int32_t sweep_width, sweep_height;
    report out;
};

extern bench_settings bench;

void need(pxw_status status, const pxw_context *context = bench.gpu);

bool is_wanted(const std::string &work);

using allocation = std::shared_ptr<char>;

allocation allocate(size_t bytes, pxw_memory where = PXW_CUDA);

/* A view and what it lies in. */
struct held_image : pxw_image {
    allocation bytes;
};

using image_maker = std::function<held_image()>;

held_image make_image(pxw_image shape, pxw_layout layout, pxw_memory where = PXW_CUDA);

pxw_image with_type(pxw_image shape, pxw_type type);

size_t pixel_count(const pxw_image &image);

/* Of the samples alone. */
size_t sample_bytes(const pxw_image &image);

const char *name_of(pxw_layout layout);

const char *name_of(pxw_type type);

/* The test picture on the host, interleaved. A fourth channel repeats green. */
held_image picture(int width, int height, int channels = 3, pxw_type type = PXW_U8);

/* A chain of steps that keeps its parameters. */
struct chain {
    std::vector<pxw_step> steps;
    std::vector<std::shared_ptr<void>> kept;

    chain then(const pxw_scale_params &params) const;
    chain then(const pxw_sort_params &params) const;
    chain then(const pxw_resize_params &params) const;
    chain then(const pxw_crop_params &params) const;
    chain then(const pxw_flip_params &params) const;
    chain then(const pxw_rotate_params &params) const;
    pxw_plan_params params() const;
    std::shared_ptr<pxw_plan> plan(pxw_context *context, const pxw_image &source,
                                   const pxw_image &destination) const;
};

/* These gains are exact in NPP's integer arithmetic too. */
constexpr int GAIN_EIGHTHS[4] = {10, 7, 6, 9};
constexpr double MEAN[3] = {0.485, 0.456, 0.406}, DEVIATION[3] = {0.229, 0.224, 0.225};

pxw_scale_params gains();

pxw_scale_params red_gain();

pxw_scale_params normalisation(pxw_type type);

pxw_sort_params sort_along(pxw_along along, double degrees = 0);

pxw_sort_params with_threshold(pxw_sort_params params);

using numbered_work = std::function<void(int)>;

double gpu_seconds(const numbered_work &run, const numbered_work &prepare = {},
                   int runs = bench.runs);

double wall_seconds(const numbered_work &run, int runs);

/* How many buffers of this size it takes to flush the L2 cache several times over. */
size_t turns_for(size_t bytes);

/* A device copy that reads and writes so many bytes in all. */
double copy_seconds(size_t bytes);

/* The CPU's result, interleaved on the host. */
held_image result_on_cpu(const chain &work, const pxw_image &input, pxw_type type);

/* `tolerance` is in stored units; 0 asks for the same bits. */
void check(const std::string &who, const pxw_image &result, const pxw_image &expected,
           double tolerance = 0);

using contender = std::function<void(const pxw_image &source, const pxw_image &destination)>;

/* One piece of work on the device, with enough sources and destinations to take in turn that none
 * is still in the L2 cache. An empty `destination` means in place. */
class trial
{
  public:
    trial(std::string name, chain work, const pxw_image &input, const image_maker &source,
          const image_maker &destination);

    double time_pixweft();

    double time(const std::string &who, const contender &run, double tolerance = 0);

    const std::string name;
    std::vector<held_image> sources, destinations;

  private:
    chain work;
    pxw_image input;
    held_image expected;
};

void bench_maps();
void bench_buffers();
void bench_conversions();
void bench_geometry();
void bench_resizes();
void bench_sorts();
void bench_looks();
void bench_sweep();
void bench_cliffs();
void bench_scratch();
void bench_arrays();
void bench_transfers();
void bench_regret();
