/* The steps and their options as a table, for programs that let people choose them. The command,
 * the Python package and the frei0r filter read it, so they agree on every name, range and rule.
 *
 * A front end turns what its user wrote into pxw_values. pxw_chain_create() checks those, fits them
 * to an image, and gives the steps for a plan. */
#ifndef PIXWEFT_OPTIONS_H
#define PIXWEFT_OPTIONS_H

#include <pixweft/plan.h>

/* What an option takes, and so which members of a pxw_value count. */
typedef enum pxw_value_kind {
    PXW_VALUE_FLAG = 1,           /* Nothing. It is switched on, unless it is `off`. */
    PXW_VALUE_NUMBERS = 2,        /* As many numbers as the option's `count`. */
    PXW_VALUE_SIZE = 3,           /* A width and a height, or one number for both. */
    PXW_VALUE_CHANNELS = 4,       /* One number for all channels but alpha, or one for each. */
    PXW_VALUE_NAME = 5,           /* A `choice`. */
    PXW_VALUE_TYPE = 6,           /* A `choice` that is a pxw_type. */
    PXW_VALUE_NAME_OR_NUMBER = 7, /* A `choice` with no number, or one number. */
    PXW_VALUE_KEY_RANGE = 8,      /* A `choice` that is a pxw_key, and two numbers. It repeats. */
    PXW_VALUE_IMAGE = 9,          /* An `image` of the proportions of the step's input. */
    /* An `image` that the step writes: its first channel points to dense uint32_t, one for each
     * pixel of the step's input. Beside that pointer, only its size and count are read. */
    PXW_VALUE_INDICES = 10,
    PXW_VALUE_PER_IMAGE = 11 /* `count` `rows`, each of as many numbers as the option's `count`. */
} pxw_value_kind;

typedef enum pxw_percents {
    PXW_PERCENTS_NEVER = 0,
    PXW_PERCENTS_ALLOWED = 1, /* With the sign, its numbers mean something else. */
    PXW_PERCENTS_ALWAYS = 2,  /* Only a command line needs the sign. */
    /* With the sign, its sizes are shares of the longer side of the step's input. They are rounded
     * and brought into the option's range, which is in pixels. */
    PXW_PERCENTS_OF_SIDE = 3
} pxw_percents;

typedef struct pxw_range {
    double low, high;
    const char *name; /* Of the number, where two have ranges of their own. */
} pxw_range;

/* These and the pxw_step_infos belong to the library, and last as long as it is loaded. */
typedef struct pxw_option {
    const char *name; /* As in "--bend-by". Its keyword is "bend_by". */
    const char *form; /* Of its value, as in "LO,HI"; NULL for a flag. */
    const char *help; /* In lines of at most 58 characters. */
    pxw_value_kind kind;
    int32_t count;
    pxw_range range[2];       /* The first holds for all numbers unless the second has a name. */
    const char *const *names; /* By `choice`, with "" for one that has none. NULL ends them. */
    const char *example;      /* Of a value with several numbers. */
    const char *topic;        /* Groups the options that a step's first page leaves out. */
    pxw_percents percents;
    bool whole, nonzero;
    bool rising;       /* The lower of its two numbers comes first. */
    bool keyword_only; /* A command line does not have it. */
    bool read_once;    /* A plan reads its image only when it is made or updated. */
    bool makes_batch;  /* With it, the result is a batch even if the source is one image. */
} pxw_option;

typedef struct pxw_step_info {
    const char *name, *summary;
    const char *help; /* Examples of commands, an empty line, and what it does. */
    bool last;        /* No step can follow it. */
} pxw_step_info;

/* These two count from 0, and give NULL past the end. */
PXW_API const pxw_step_info *pxw_step_info_at(size_t index);
PXW_API const pxw_option *pxw_option_at(const pxw_step_info *step, size_t index);

/* These two take a `name` as it stands in the table, and give NULL if there is no such. */
PXW_API const pxw_step_info *pxw_step_info_named(const char *name);
PXW_API const pxw_option *pxw_option_named(const pxw_step_info *step, const char *name);

/* One option as it was given. Start from a zeroed one. */
typedef struct pxw_value {
    const pxw_option *option;
    double number[4];
    int32_t count;  /* Of numbers, or of rows. */
    int32_t choice; /* The place of a name among the option's. */
    const pxw_image *image;
    const int32_t *rows;
    bool percents;  /* The numbers were written with the sign. */
    bool unchanged; /* An image that is `read_once` holds what it did when the plan last read it. */
    bool off;       /* A flag stays off, even if a look has it. */
} pxw_value;

/* What holds where an option of that step is not given, as for a slider's first position. A number
 * that is outside the option's range, or NaN, stands for "off". */
PXW_API pxw_value pxw_option_default(const pxw_step_info *step, const pxw_option *option);

/* A named set of values for the step "sort", which suits pictures of any size. The option "--look"
 * stands for them: choice n is look n - 1. Values that are given beside it win, and the look's own
 * are dropped where those exclude them or leave them with no effect. */
typedef struct pxw_look {
    const char *name, *summary;
} pxw_look;

/* These two count from 0. Past the end, the first gives NULL and the second a NULL `option`. */
PXW_API const pxw_look *pxw_look_at(size_t index);
PXW_API pxw_value pxw_look_value(const pxw_look *look, size_t index);

typedef struct pxw_written_step {
    const pxw_step_info *info;
    const pxw_value *values; /* Of two for one option the later counts, unless it repeats. */
    size_t value_count;
} pxw_written_step;

/* Whether the step has the values that this option needs, as a centre needs round lines. */
PXW_API bool pxw_option_has_effect(const pxw_written_step *step, const pxw_option *option);

/* Who asks, and who hears of slips: values that are valid, but likely to be mistakes. NULL stands
 * for a zeroed one. */
typedef struct pxw_front_end {
    /* Messages then say "--bend-by" for "bend_by", and every value that has no effect is refused.
     * Otherwise a value that is the default counts as not given. */
    bool command_line;
    void (*warn)(void *user, const char *message); /* May be NULL. */
    void *user;
} pxw_front_end;

/* Refuses what would be wrong for every image. */
PXW_API pxw_status pxw_check_step(pxw_context *context, const pxw_front_end *front_end,
                                  const pxw_written_step *step);

typedef struct pxw_chain_params {
    size_t size;
    const pxw_written_step *steps;
    size_t step_count;
    /* Unless NULL, its type is the default of the last step, and it may be YUV. */
    const pxw_image *destination;
    int64_t max_pixels; /* Of the image that any step makes. Default INT32_MAX. */
    int32_t channels;   /* That the source is given before the steps. By default its own. */
} pxw_chain_params;

PXW_API void pxw_chain_params_init(pxw_chain_params *params, size_t size);

/* Steps fitted to a source. It points to the images and rows of their values. */
typedef struct pxw_chain {
    const pxw_step *steps; /* For a plan, with any conversions that YUV and channels need. */
    size_t step_count;
    pxw_image result;                /* Of those, as pxw_result_shape() gives it. */
    const pxw_size *sizes;           /* Of each result if they differ, and otherwise NULL. */
    const pxw_unique_params *unique; /* Unless NULL, pxw_unique() follows them. */
    /* Where this is equal, pxw_plan_update() serves as well as a new plan. Otherwise another device
     * may be faster, or tables would be built anew. */
    uint64_t outline;
    size_t table_size; /* About the bytes that a plan keeps beside its scratch. */
    bool recolours;    /* The source's colour profile does not describe the result. */
    bool moves;        /* It has a resize, crop, pad, flip or turn, so georeferencing is void. */
    bool may_clip;     /* pxw_warn_of_clipping() has something to look for. */
    /* The source is a list of several sizes, which a step cannot take, or which its percentages
     * depend on. Each image needs a chain of its own, with its own row of any boxes or flags, and
     * `result` is that of the largest. */
    bool image_by_image;
} pxw_chain;

/* Checks the steps, and warns of their slips. The source's pointers and strides are ignored. On
 * failure `*chain` is NULL. */
PXW_API pxw_status pxw_chain_create(pxw_context *context, const pxw_front_end *front_end,
                                    const pxw_image *source, const pxw_chain_params *params,
                                    const pxw_chain **chain);

/* NULL is allowed. */
PXW_API void pxw_chain_destroy(const pxw_chain *chain);

/* The slips that only pixels show. The first measures the source, which waits for the stream, and
 * warns if a `convert` will clip. The second warns if the image of a value, such as a mask, selects
 * nothing; it looks only at host memory. Both are silent about images that they cannot read. */
PXW_API void pxw_warn_of_clipping(pxw_context *context, const pxw_front_end *front_end,
                                  const pxw_chain *chain, const pxw_image *source);
PXW_API void pxw_warn_of_image(const pxw_front_end *front_end, const pxw_value *value);

#endif
