/* Written steps become a plan's, for one shape of image. */
#include "tests/options/written.h"
#include <stdio.h>

static pxw_context *context;
static const pxw_chain *chain;
static pxw_chain_params params;
static char heard[1024];

static void hear(void *user, const char *message)
{
    (void)snprintf(strchr(user, '\0'), sizeof heard - strlen(user), "%s\n", message);
}

static const pxw_front_end front_end = {.warn = hear, .user = heard};

static void set_up(void)
{
    context = pxw_context_create();
    pxw_chain_params_init(&params, sizeof params);
}

static void tear_down(void)
{
    pxw_chain_destroy(chain);
    pxw_context_destroy(context);
}

TestSuite(chains, .init = set_up, .fini = tear_down);

static pxw_image shape_of(int32_t channels, pxw_type type)
{
    return (pxw_image){.width = 6, .height = 4, .channels = channels, .type = type};
}

static pxw_status fit(pxw_image source, const pxw_written_step *steps, size_t count)
{
    pxw_chain_destroy(chain);
    *heard = '\0';
    params.steps = steps;
    params.step_count = count;
    return pxw_chain_create(context, &front_end, &source, &params, &chain);
}

#define TRY_FIT(source, ...)                                                                       \
    fit(source, (pxw_written_step[]){__VA_ARGS__}, COUNT_OF(pxw_written_step, __VA_ARGS__))

static void expect_fitted(pxw_status status)
{
    cr_assert_eq(status, PXW_OK, "%s", pxw_error(context));
}

#define FIT(...) expect_fitted(TRY_FIT(__VA_ARGS__))

static void expect_gains(double first, double second, double third, double fourth)
{
    const double *gain = ((const pxw_scale_params *)chain->steps->params)->gain;
    cr_expect(gain[0] == first && gain[1] == second && gain[2] == third && gain[3] == fourth,
              "the gains are %g, %g, %g and %g", gain[0], gain[1], gain[2], gain[3]);
}

Test(chains, one_number_reaches_every_channel_but_alpha)
{
    pxw_written_step doubling = STEP("scale", NUMBERS("scale", "--gain", 2));
    pxw_image image = shape_of(4, PXW_U8);
    FIT(image, doubling);
    expect_gains(2, 2, 2, 1);
    FIT(shape_of(2, PXW_U8), doubling);
    expect_gains(2, 1, 1, 1);
    image.alpha = PXW_ALPHA_NONE;
    FIT(image, doubling);
    expect_gains(2, 2, 2, 2);
    FIT(image, STEP("scale", NUMBERS("scale", "--std", 0.5, 0.25, 2)));
    expect_gains(2, 4, 0.5, 1);
    cr_expect_eq(TRY_FIT(image, STEP("scale", NUMBERS("scale", "--gain", 1, 2))),
                 PXW_ERROR_ARGUMENT);
    expect_message(pxw_error(context), "gain has 2 values");
    cr_expect_null(chain);
}

Test(chains, each_step_takes_what_the_last_one_makes)
{
    pxw_image rgb = shape_of(3, PXW_U16), half = shape_of(3, PXW_F16);
    pxw_written_step normalising = STEP("scale", NUMBERS("scale", "--mean", 0));
    FIT(rgb, normalising, PLAIN_STEP("sort"));
    cr_expect(chain->result.type == PXW_F32 && chain->result.width == 6 && chain->recolours);
    FIT(rgb, STEP("scale", NUMBERS("scale", "--gain", 2)), PLAIN_STEP("sort"));
    cr_expect(!chain->recolours);
    FIT(rgb, PLAIN_STEP("mask"), PLAIN_STEP("scale"),
        STEP("unique", FLAG("unique", "--descending")));
    cr_expect(chain->result.channels == 1 && chain->result.type == PXW_U8 && chain->recolours);
    cr_expect(chain->step_count == 2 && chain->unique->descending);
    cr_expect_eq(TRY_FIT(rgb, PLAIN_STEP("unique"), normalising), PXW_ERROR_ARGUMENT);
    params.destination = &half;
    FIT(rgb, normalising);
    cr_expect_eq(chain->result.type, PXW_F16);
    params.max_pixels = 23;
    cr_expect_eq(TRY_FIT(rgb, normalising), PXW_ERROR_LIMIT);
    expect_message(pxw_error(context), "max_pixels");
}

Test(chains, yuv_gets_the_conversions_that_it_needs)
{
    static uint8_t bytes[36];
    pxw_image frame =
        pxw_view_yuv((void *[]){bytes, NULL}, NULL, 6, 4, PXW_NV12, 0, PXW_BT601, PXW_HOST);
    params.destination = &frame;
    FIT(frame, PLAIN_STEP("scale"));
    cr_expect_eq(chain->step_count, 1);
    FIT(frame, PLAIN_STEP("sort"));
    cr_expect(chain->step_count == 3 && chain->steps[1].kind == PXW_STEP_SORT);
}

Test(chains, curves_on_several_sizes_go_image_by_image)
{
    static uint8_t bytes[24];
    pxw_image images[] = {pxw_view_interleaved(bytes, 6, 4, 0, PXW_GRAY, PXW_U8, PXW_HOST),
                          pxw_view_interleaved(bytes, 3, 5, 0, PXW_GRAY, PXW_U8, PXW_HOST)};
    FIT(pxw_view_batch(images, 2), STEP("sort", CHOICE("sort", "--along", PXW_ALONG_ROWS)));
    cr_expect(!chain->image_by_image && !chain->table_size);
    cr_expect(chain->sizes && chain->sizes[1].width == 3 && chain->sizes[1].height == 5);
    uint64_t of_rows = chain->outline;
    FIT(pxw_view_batch(images, 2), STEP("sort", CHOICE("sort", "--along", PXW_ALONG_RAYS)));
    cr_expect(chain->image_by_image && chain->table_size && chain->outline != of_rows);
}

Test(chains, stored_units_are_a_slip_for_integers_alone)
{
    pxw_written_step slips[] = {STEP("sort", NUMBERS("sort", "--threshold", 60, 200)),
                                STEP("mask", NUMBERS("mask", "--select", 60, 200)),
                                STEP("scale", NUMBERS("scale", "--offset", -20))};
    for (size_t i = 0; i < sizeof slips / sizeof *slips; i++) {
        FIT(shape_of(3, PXW_U16), slips[i]);
        expect_message(heard, slips[i].values->option->name + 2);
        expect_message(heard, "divide stored values by 65535");
        FIT(shape_of(3, PXW_F32), slips[i]);
        cr_expect_str_empty(heard);
    }
}

Test(chains, pixels_show_clipping_and_an_empty_mask)
{
    float samples[] = {0, 0.25F, 0.25F, 0.4F};
    pxw_image pair = pxw_view_interleaved(samples, 2, 1, 0, PXW_GRAY, PXW_F32, PXW_HOST);
    pair.count = 2;
    pair.image_stride = 2 * sizeof *samples;
    pxw_value mask = {OPTION("sort", "--mask"), .image = &pair};
    FIT(pair, STEP("convert", CHOICE("convert", "--type", PXW_U8)));
    pxw_warn_of_clipping(context, &front_end, chain, &pair);
    cr_expect_str_empty(heard);
    pxw_warn_of_image(&front_end, &mask);
    expect_message(heard, "mask selects nothing");
    *heard = '\0';
    samples[3] = 1.5F;
    pxw_warn_of_image(&front_end, &mask);
    cr_expect_str_empty(heard);
    pxw_warn_of_clipping(context, &front_end, chain, &pair);
    expect_message(heard, "convert clips");
}
