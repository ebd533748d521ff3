/* How a step describes itself and its options: what the public table shows, and beside it where
 * each value goes and which rules it follows. Texts name options as a command line does. */
#ifndef PIXWEFT_OPTIONS_ROWS_H
#define PIXWEFT_OPTIONS_ROWS_H

#include "base/fault.h"
#include <pixweft/options.h>

/* What a step's options are written into. Each member is, or starts with, a parameter struct. */
typedef union draft {
    size_t params_size;
    struct {
        pxw_scale_params params;
        double mean[4], std[4];
        bool normalises, linear;
    } scale;
    struct {
        pxw_sort_params sort;
        int32_t look; /* A choice among look_names. */
    };
    pxw_unique_params unique;
    pxw_resize_params resize;
    pxw_crop_params crop;
    pxw_flip_params flip;
    pxw_rotate_params rotate;
} draft;

typedef struct need {
    const char *text;           /* Completes "it has no effect without". */
    bool (*met)(const draft *); /* Unless NULL, it tells whether the need is met. */
    const char *met_by;         /* So it is if one of the options in this text is given. */
    bool only_on_command_lines; /* A program may well pass a value that happens to be idle. */
} need;

/* A flag's field is a bool, a name's an enum, a whole number's has 32 bits and any other number's
 * is a double. Several numbers lie side by side. Images, indices and rows are pointers. */
typedef struct option_row {
    pxw_option shown;
    size_t field;
    /* A second field, or 0. For numbers it is a bool that tells that they were given; for a name or
     * number, that number; for key ranges and rows, their count; for an image, `unchanged`. */
    size_t beside;
    const char *field_names[2]; /* For messages to C programs, where they are not its keyword. */
    need needs[2];
    const char *excludes;    /* Each of the options in this text. */
    const char *in_percents; /* The option that its numbers are for if they have the sign. */
    bool distinct;           /* Its two numbers cannot be equal. */
    bool in_shares;          /* Of full scale, so that a number above 1 is a slip. */
    bool selects;            /* Its image selects pixels, so that a dark one is a slip. */
} option_row;

#define FIELD(member) .field = offsetof(draft, member)
#define BESIDE(member) .beside = offsetof(draft, member)
#define NEEDS(option) .text = (option), .met_by = (option)
#define REALS(how_many, low, high)                                                                 \
    .kind = PXW_VALUE_NUMBERS, .count = (how_many), .range = {{low, high, NULL}}
#define REAL(low, high) REALS(1, low, high)
#define WHOLE(low, high) REAL(low, high), .whole = true

/* Defines an enum's names from a list of ROW(value, "name"). The switch has no default, so a new
 * value does not compile until it has its name. */
#define NAME_ROW(value, name, ...) [value] = (name),
#define NAME_CASE(value, ...) case value:
#define DEFINE_NAMES(names, type, LIST)                                                            \
    __attribute__((unused)) static void names##_are_complete(type value)                           \
    {                                                                                              \
        switch (value) {                                                                           \
            LIST(NAME_CASE) break;                                                                 \
        }                                                                                          \
    }                                                                                              \
    static const char *const names[] = {LIST(NAME_ROW) NULL}

/* A step on its way into a chain. */
typedef struct fitted_step {
    draft draft;
    int32_t side; /* The longer one of its input, if some value was a share of that; or 0. */
    /* The rest is for its `fit` to set, where it applies. */
    int variant; /* Tells apart the uses of a step that deserve plans of their own. */
    size_t table_size;
    bool reads_yuv, writes_yuv;
    bool recolours;    /* As a chain's. */
    bool keeps_values; /* No channel gets a value beyond those that it has. */
    bool may_clip;     /* It turns floats into integers, and is not meant to clip them. */
} fitted_step;

typedef struct fitting {
    const pxw_front_end *front_end;
    const pxw_image *input; /* A shape, with the largest width and height of a list. */
    pxw_type wanted_type;   /* Of the result, or PXW_TYPE_AUTO. */
} fitting;

#define MAX_GROUPS 5

typedef struct step_rows {
    pxw_step_info shown;
    pxw_step_kind kind; /* 0 for `unique`, which no plan takes. */
    const draft *defaults;
    const option_row *groups[MAX_GROUPS]; /* Each ends with a row that has no name. */
    const char *one_of;                   /* Exactly one of the options in this text is needed. */
    /* Unless NULL, refuses what no row can express. `input` is NULL while no image is known. */
    pxw_status (*check)(fault *fault, const draft *draft, const pxw_image *input);
    /* Unless NULL, completes the parameters of a step that has been checked. */
    void (*fit)(const fitting *fitting, fitted_step *step);
} step_rows;

extern const step_rows scale_rows, convert_rows, sort_rows, mask_rows, unique_rows;
extern const step_rows resize_rows, crop_rows, pad_rows, flip_rows, rotate_rows;

/* Those of pxw_look_at(), after "" for no look. */
extern const char *const look_names[];

static inline const option_row *row_of(const pxw_option *option)
{
    return (const option_row *)option;
}

static inline const step_rows *rows_of(const pxw_step_info *info)
{
    return (const step_rows *)info;
}

/* A loop over a step's rows, which `break` does not leave. */
#define FOR_EACH_ROW(row, step)                                                                    \
    for (int group = 0; group < MAX_GROUPS && (step)->groups[group]; group++)                      \
        for (const option_row *(row) = (step)->groups[group]; (row)->shown.name; (row)++)

#endif
