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
    cr_expect(!chain->recolours && !chain->moves);
    FIT(rgb, PLAIN_STEP("flip"), PLAIN_STEP("sort"));
    cr_expect(chain->moves);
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

#define SHARES(name, ...)                                                                          \
    ((pxw_value){                                                                                  \
        OPTION("sort", name), {__VA_ARGS__}, COUNT_OF(double, __VA_ARGS__), .percents = true})

static const pxw_sort_params *last_sort(void)
{
    return chain->steps[chain->step_count - 1].params;
}

Test(chains, a_size_in_percent_is_of_the_longer_side_of_its_steps_input)
{
    pxw_image tall = {.width = 90, .height = 250, .channels = 3, .type = PXW_U8};
    FIT(tall, STEP("sort", CHOICE("sort", "--along", PXW_ALONG_ROWS), SHARES("--length", 5),
                   SHARES("--min-length", 3), SHARES("--grain", 0.01), SHARES("--wave", 1e9, 0)));
    cr_expect(last_sort()->length == 12 && last_sort()->min_length == 8, "ties go to even");
    cr_expect(last_sort()->grain == 1 && last_sort()->wave_size == 4096 &&
              last_sort()->wave_period == 2);
    FIT(tall, STEP("resize", NUMBERS("resize", "--by", 2)), STEP("sort", SHARES("--length", 5)));
    cr_expect_eq(last_sort()->length, 25);
}

Test(chains, a_size_in_percent_takes_a_list_of_several_sizes_image_by_image)
{
    pxw_image images[] = {shape_of(3, PXW_U8), shape_of(3, PXW_U8)}, list = images[0];
    images[1].width = 5;
    list.images = images;
    list.count = 2;
    pxw_written_step cutting = STEP("sort", SHARES("--length", 50));
    FIT(list, cutting);
    cr_expect(chain->image_by_image);
    FIT(list, STEP("resize", NUMBERS("resize", "--size", 8)), cutting);
    cr_expect(!chain->image_by_image && last_sort()->length == 4);
    pxw_value boxes = {OPTION("crop", "--boxes"), .count = 2,
                       .rows = (int32_t[]){0, 0, 2, 2, 0, 0, 4, 4}};
    cr_expect_eq(TRY_FIT(images[0], STEP("crop", boxes), cutting), PXW_ERROR_ARGUMENT);
    expect_message(pxw_error(context), "needs images of one size");
}

static pxw_value look_named(const char *name)
{
    pxw_value look = FLAG("sort", "--look");
    while (strcmp(look.option->names[look.choice], name) != 0)
        look.choice++;
    return look;
}

Test(chains, each_look_is_its_values)
{
    pxw_image image = {.width = 3000, .height = 2000, .channels = 3, .type = PXW_U8};
    size_t looks = 0;
    for (const pxw_look *look; (look = pxw_look_at(looks)); looks++) {
        pxw_value values[32];
        pxw_written_step spelt = {pxw_step_info_named("sort"), values, 0};
        while ((values[spelt.value_count] = pxw_look_value(look, spelt.value_count)).option) {
            const pxw_value *value = &values[spelt.value_count++];
            cr_expect(value->percents || value->option->percents == PXW_PERCENTS_NEVER,
                      "%s of %s depends on the picture", value->option->name, look->name);
        }
        cr_expect_eq(pxw_check_step(context, &(pxw_front_end){.command_line = true}, &spelt),
                     PXW_OK, "%s: %s", look->name, pxw_error(context));
        FIT(image, spelt);
        unsigned char wanted[sizeof(pxw_sort_params)];
        memcpy(wanted, last_sort(), sizeof wanted);
        FIT(image, STEP("sort", look_named(look->name)));
        cr_expect_arr_eq(last_sort(), wanted, sizeof wanted, "%s", look->name);
    }
    cr_expect_geq(looks, 8);
}

Test(chains, values_beside_a_look_win_and_drop_what_they_contradict)
{
    pxw_image image = {.width = 1000, .height = 500, .channels = 3, .type = PXW_U8};
    FIT(image, STEP("sort", NUMBERS("sort", "--threshold", 0.1, 0.2), look_named("melt")));
    cr_expect(last_sort()->threshold && !last_sort()->percentiles && last_sort()->grain > 1);
    FIT(image, STEP("sort", look_named("melt"), NUMBERS("sort", "--percentiles", 1, 2)));
    cr_expect_eq(last_sort()->high_percent, 2);
    FIT(image, STEP("sort", look_named("tide"), CHOICE("sort", "--along", PXW_ALONG_RAYS)));
    cr_expect_eq(last_sort()->wave_period, 0);
    FIT(image, STEP("sort", look_named("prism"), CHOICE("sort", "--key", PXW_KEY_HUE)));
    cr_expect_not(last_sort()->each_channel);
    FIT(image, STEP("sort", look_named("prism"), {OPTION("sort", "--each-channel"), .off = true}));
    cr_expect_not(last_sort()->each_channel);
    FIT(image, STEP("sort", look_named("rain"), NUMBERS("sort", "--length", 0)));
    cr_expect(last_sort()->length == 0 && last_sort()->jitter == 0);
}
