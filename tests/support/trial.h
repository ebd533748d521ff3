/* One chain of steps on one image, run through the library and held against the reference. */
#ifndef PIXWEFT_TESTS_TRIAL_H
#define PIXWEFT_TESTS_TRIAL_H

#include "tests/support/cases.h"
#include "tests/support/checked_buffer.h"
#include "tests/support/content.h"

enum {
    MAX_TRIAL_STEPS = 12
};

/* Where a mask or key image comes from. */
typedef enum guide {
    GUIDE_NONE,
    GUIDE_DRAWN, /* Of any type, channels and arrangement. */
    GUIDE_SOURCE,
    GUIDE_RESIZED /* Drawn as u8, at another size. */
} guide;

typedef struct trial_step {
    pxw_step_kind kind;
    pxw_scale_params scale; /* Its type is never PXW_TYPE_AUTO. */
    pxw_sort_params sort;
    guide key_image, mask, protect, bend;
    bool wants_permutation;
} trial_step;

/* Where the destination is. All but the first fall back to it if the size of a sample changes. */
typedef enum placing {
    PLACED_APART,
    PLACED_IN_PLACE,
    PLACED_SWAPPED, /* In place, with the channels rotated. */
    PLACED_BESIDE,  /* The two halves of one buffer. */
    PLACING_KINDS
} placing;

/* Calls pxw_plan_run() in some special way. */
typedef pxw_status plan_runner(pxw_plan *plan, const pxw_image *source,
                               const pxw_image *destination);

typedef struct trial {
    shape shape;
    content content;
    const picture *given; /* In place of drawn content. */
    arrangement source, destination;
    placing placing;
    trial_step step[MAX_TRIAL_STEPS];
    int step_count;
    bool any_memory; /* For masks and key images. */
    bool any_device;
    void (*before_call)(void), (*after_call)(void); /* Both or neither. */

    /* A single step is one call, unless any of these is set. */
    bool planned, planned_for_others, callers_scratch, general_path;
    int32_t more_planned; /* Images than are run, if it is planned for others. */
    pxw_layout layout;
    plan_runner *runner;
    const struct trial *updated_from; /* Whose steps, which have no guides, it is first made for. */
} trial;

/* No steps yet; the content, the arrangements and the placing are drawn. */
trial draw_trial(shape shape);

/* Both images dense and aligned. */
void use_plain_forms(trial *trial, form source, form destination);
void use_any_memory(trial *trial);

/* Any type and channels, and often an awkward width. */
shape draw_shape(int32_t most_pixels);

/* Numbers the 16 pairs of type and channels. */
shape with_format(shape shape, int number);

/* Near a multiple of a power of two, where vectors and tiles end. */
int32_t draw_awkward(int32_t most);

trial_step *add_convert(trial *trial, pxw_type type);
trial_step *add_scale(trial *trial, pxw_type type);

/* By luminance, with no spans, in either direction. PXW_ALONG_ANGLE draws an angle. */
trial_step *add_sort(trial *trial, pxw_along along);

typedef enum curve {
    CURVE_OF_RAYS,
    CURVE_OF_CIRCLES,
    CURVE_OF_SPIRAL,
    CURVE_WAVED,
    CURVE_BENT,
    CURVE_BENT_CIRCLES,
    CURVE_KINDS
} curve;

/* As add_sort(), with the curve's values drawn. */
trial_step *add_curve(trial *trial, curve kind);

/* With everything drawn. */
trial_step *add_any_sort(trial *trial);

pxw_key draw_key(shape shape);

typedef enum span_option {
    SPAN_THRESHOLD = 1,
    SPAN_MASK = 2,
    SPAN_INVERT = 4,
    SPAN_EDGES = 8,
    SPAN_LENGTH = 16,
    SPAN_JITTER = 32,
    SPAN_SKIP = 64,
    SPAN_KEEP_NAN = 128,
    SPAN_COMBINATIONS = 256, /* Of those above. */
    SPAN_SELECT = 256,
    SPAN_PERCENTILES = 512,
    SPAN_MIN_LENGTH = 1024,
    SPAN_AMOUNT = 2048
} span_option;

/* Draws values for a set of options, and leaves out those that lack the one they need. */
void use_spans(trial_step *step, int options);

/* A few of them. */
int draw_span_options(void);

typedef enum look_option {
    LOOK_GRAIN = 1,
    LOOK_PROTECT = 2,
    LOOK_SOFT = 4,
    LOOK_MIX = 8,
    LOOK_RESIZED = 16, /* The guides that are drawn. */
    LOOK_COMBINATIONS = 32
} look_option;

/* As use_spans(), and after it. */
void use_looks(trial_step *step, int options);

/* Draws a key, a key image or `each_channel`. */
void use_any_key(trial_step *step, shape shape);

void describe_step(const trial_step *step);

void run_trial(const trial *trial);

#endif
