/* Colour spaces and kinds of alpha, held against Little CMS and against the standards' formulas. */
#include "tests/io/makers.h"
#include <lcms2.h>
#include <math.h>

#define BT2020 9
#define P3 12
#define SRGB_CURVE 13
#define PQ 16
#define HLG 18

static const pxw_colour srgb = {.transfer = PXW_TRANSFER_SRGB};
static const pxw_colour light = {.transfer = PXW_TRANSFER_LINEAR};

static pxw_colour coded(int primaries, int transfer)
{
    pxw_colour colour;
    cr_assert(pxw_colour_from_code_points(primaries, transfer, &colour));
    return colour;
}

static pxw_colour profiled(bytes icc)
{
    return (pxw_colour){PXW_TRANSFER_PROFILE, .profile = icc.data, .profile_size = icc.size};
}

static bytes saved_as(const pxw_image *image, pxw_colour colour, pxw_format format)
{
    pxw_save_params params = save_as(format);
    params.colour = &colour;
    return save(image, params);
}

static pxw_image through(const pxw_image *image, pxw_colour colour, pxw_format format)
{
    return load(saved_as(image, colour, format), NULL);
}

static pxw_image in_srgb(const pxw_image *image, pxw_colour colour, pxw_type type)
{
    pxw_image result = image_of(image->width, image->height, image->channels, type, NULL);
    cr_assert_eq(pxw_convert_to_srgb(test_io(), image, &colour, &result), PXW_OK);
    return result;
}

/* As a share of full scale. */
static double sample_at(const pxw_image *image, size_t index)
{
    const void *samples = image->channel[0].data;
    return image->type == PXW_U8    ? ((const uint8_t *)samples)[index] / 255.0
           : image->type == PXW_U16 ? ((const uint16_t *)samples)[index] / 65535.0
                                    : ((const float *)samples)[index];
}

static double levels_apart(pxw_image a, pxw_image b)
{
    cr_assert(a.width == b.width && a.height == b.height && a.channels == b.channels);
    double most = 0;
    for (size_t i = 0; i < (size_t)a.width * (size_t)a.height * (size_t)a.channels; i++)
        most = fmax(most, fabs(sample_at(&a, i) - sample_at(&b, i)));
    return 255 * most;
}

static double encoded(double value)
{
    return value <= 0.0031308 ? 12.92 * value : 1.055 * pow(value, 1 / 2.4) - 0.055;
}

static bytes bytes_of_profile(cmsHPROFILE profile)
{
    cmsUInt32Number size = 0;
    cr_assert(cmsSaveProfileToMem(profile, NULL, &size));
    bytes icc = bytes_of(NULL, size);
    cr_assert(cmsSaveProfileToMem(profile, icc.data, &size));
    cmsCloseProfile(profile);
    leave_seed(icc);
    return icc;
}

/* Adobe RGB's primaries, with a gamma for each channel. */
static cmsHPROFILE wide_profile(void)
{
    cmsToneCurve *curves[] = {cmsBuildGamma(NULL, 2.2), cmsBuildGamma(NULL, 1.8),
                              cmsBuildGamma(NULL, 2.4)};
    cmsHPROFILE made = cmsCreateRGBProfile(
        &(cmsCIExyY){0.3127, 0.329, 1},
        &(cmsCIExyYTRIPLE){{0.64, 0.33, 1}, {0.21, 0.71, 1}, {0.15, 0.06, 1}}, curves);
    cmsFreeToneCurveTriple(curves);
    return made;
}

/* A darkening with a cast, in which each channel has its own share. */
static int sample_table(const cmsUInt16Number in[], cmsUInt16Number out[], void *inks)
{
    double dark = inks ? 0.2 * in[0] + 0.3 * in[1] + 0.1 * in[2] + 0.3 * in[3]
                       : 65535 - 0.3 * in[0] - 0.6 * in[1] - 0.1 * in[2];
    out[0] = (cmsUInt16Number)fmax(65535 - dark, 0);
    out[1] = (cmsUInt16Number)(0x8080 + (in[1] - in[0]) / 16);
    out[2] = (cmsUInt16Number)(0x8080 + (in[2] - in[0]) / 16);
    return 1;
}

static bytes table_profile(bool inks)
{
    cmsUInt32Number channels = inks ? 4 : 3;
    cmsHPROFILE made = cmsCreateProfilePlaceholder(NULL);
    cmsSetProfileVersion(made, 4.3);
    cmsSetDeviceClass(made, cmsSigInputClass);
    cmsSetColorSpace(made, inks ? cmsSigCmykData : cmsSigRgbData);
    cmsSetPCS(made, cmsSigLabData);
    cmsStage *table = cmsStageAllocCLut16bit(NULL, 2, channels, 3, NULL);
    cmsStageSampleCLut16bit(table, sample_table, inks ? made : NULL, 0);
    cmsPipeline *stages = cmsPipelineAlloc(NULL, channels, 3);
    cmsPipelineInsertStage(stages, cmsAT_END, cmsStageAllocToneCurves(NULL, channels, NULL));
    cmsPipelineInsertStage(stages, cmsAT_END, table);
    cmsPipelineInsertStage(stages, cmsAT_END, cmsStageAllocToneCurves(NULL, 3, NULL));
    cr_assert(cmsWriteTag(made, cmsSigAToB0Tag, stages));
    cmsPipelineFree(stages);
    return bytes_of_profile(made);
}

static pxw_image by_little_cms(const pxw_image *image, bytes icc, cmsUInt32Number format,
                               cmsUInt32Number flags)
{
    cmsHPROFILE from = cmsOpenProfileFromMem(icc.data, (cmsUInt32Number)icc.size);
    cmsHPROFILE to = cmsCreate_sRGBProfile();
    cmsHTRANSFORM transform =
        cmsCreateTransform(from, format, to, TYPE_RGB_16, INTENT_RELATIVE_COLORIMETRIC, flags);
    pxw_image result = image_of(image->width, image->height, 3, PXW_U16, NULL);
    cmsDoTransform(transform, image->channel[0].data, result.channel[0].data,
                   (cmsUInt32Number)(image->width * image->height));
    cmsDeleteTransform(transform);
    cmsCloseProfile(from);
    cmsCloseProfile(to);
    return result;
}

Test(colour, profiles_give_what_little_cms_gives_in_any_layout)
{
    bytes curves = bytes_of_profile(wide_profile()), tables = table_profile(false);
    for (pxw_type type = PXW_U8; type <= PXW_U16; type++) {
        pxw_image image = pattern(300, 9, 3, type), planes = in_layout(&image, PXW_PLANAR);
        cmsUInt32Number format = type == PXW_U8 ? TYPE_RGB_8 : TYPE_RGB_16;
        pxw_image got = through(&image, profiled(curves), PXW_FORMAT_PPM);
        cr_expect_lt(levels_apart(got, by_little_cms(&image, curves, format, cmsFLAGS_NOOPTIMIZE)),
                     1);
        cr_expect_eq(levels_apart(got, through(&planes, profiled(curves), PXW_FORMAT_PPM)), 0);
        cr_expect_lt(levels_apart(through(&image, profiled(tables), PXW_FORMAT_PPM),
                                  by_little_cms(&image, tables, format, 0)),
                     1);
    }
}

Test(colour, a_picture_looks_the_same_in_every_format)
{
    const pxw_colour spaces[] = {coded(P3, SRGB_CURVE),
                                 coded(BT2020, PQ),
                                 coded(BT2020, HLG),
                                 coded(1, 8),
                                 profiled(bytes_of_profile(wide_profile())),
                                 srgb};
    pxw_image image = image_of(16, 16, 3, PXW_U8, NULL);
    for (size_t i = 0; i < (size_t)3 * 16 * 16; i++)
        ((uint8_t *)image.channel[0].data)[i] = (uint8_t)(110 - 15 * (i % 3));
    pxw_load_params as_seen = load_defaults();
    as_seen.srgb = true;
    for (size_t i = 0; i < COUNT(spaces); i++) {
        FOR_EACH_WRITABLE(format)
        {
            if (format == PXW_FORMAT_NPY || format == PXW_FORMAT_PFM || format == PXW_FORMAT_PGM)
                continue;
            pxw_image got = load(saved_as(&image, spaces[i], format), &as_seen);
            pxw_image wanted = in_srgb(&image, spaces[i], PXW_U8);
            bool is_lossy = format == PXW_FORMAT_JPEG || format == PXW_FORMAT_Y4M;
            cr_expect_leq(levels_apart(got, wanted), is_lossy ? 3.1 : 1.5, "space %zu in %s", i,
                          pxw_format_name(format));
        }
    }
}

Test(colour, formats_that_can_say_it_keep_the_values)
{
    pxw_image image = pattern(40, 9, 3, PXW_U16);
    pxw_colour hdr = coded(BT2020, PQ);
    hdr.peak = 600;
    cr_expect_eq(levels_apart(through(&image, hdr, PXW_FORMAT_PNG), image), 0);
    char name[PXW_COLOUR_NAME_SIZE];
    cr_expect_str_eq(pxw_colour_name(pxw_input_colour(test_io()), name), "BT.2020 PQ");
    cr_expect_eq(pxw_input_colour(test_io())->peak, 600);
    cr_expect_eq(levels_apart(through(&image, coded(P3, SRGB_CURVE), PXW_FORMAT_PNG), image), 0);
    cr_expect_str_eq(pxw_colour_name(pxw_input_colour(test_io()), name), "Display P3");
    cr_expect_eq(levels_apart(through(&image, hdr, PXW_FORMAT_NPY), image), 0);
    cr_expect_str_eq(pxw_colour_name(pxw_input_colour(test_io()), name), "numbers");
}

Test(colour, what_is_srgb_within_a_level_keeps_its_bits)
{
    pxw_image image = pattern(40, 9, 3, PXW_U16), gray = pattern(40, 9, 1, PXW_U16);
    pxw_colour near = profiled(bytes_of_profile(cmsCreate_sRGBProfile()));
    cr_expect_eq(levels_apart(through(&image, near, PXW_FORMAT_PPM), image), 0);
    cr_expect_eq(levels_apart(through(&gray, coded(P3, SRGB_CURVE), PXW_FORMAT_PGM), gray), 0);
    pxw_save_params params = save_as(PXW_FORMAT_PPM);
    params.colour = &near;
    cr_expect_not(pxw_save_converts(&image, &params));
    params.colour = &light;
    cr_expect(pxw_save_converts(&image, &params));
}

static double pq_of(double nits)
{
    double root = pow(nits / 10000, 0.1593017578125);
    return pow((0.8359375 + 18.8515625 * root) / (1 + 18.6875 * root), 78.84375);
}

static double nits_of(double signal)
{
    double root = pow(signal, 1 / 78.84375);
    return 10000 *
           pow(fmax(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root), 1 / 0.1593017578125);
}

/* BT.2390's spline, as it is printed there. */
static double rolled_off(double nits, double peak)
{
    double top = pq_of(peak), white = pq_of(203) / top, knee = 1.5 * white - 0.5;
    double e = fmin(pq_of(nits) / top, 1), t = (e - knee) / (1 - knee);
    if (t > 0)
        e = (2 * t * t * t - 3 * t * t + 1) * knee + (t * t * t - 2 * t * t + t) * (1 - knee) +
            (-2 * t * t * t + 3 * t * t) * white;
    return nits_of(e * top);
}

static double nits_of_hlg(double signal)
{
    double scene = signal <= 0.5 ? signal * signal / 3
                                 : (exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
    return 1000 * pow(scene, 1.2);
}

Test(colour, every_gray_of_hdr_is_mapped_as_the_standards_say)
{
    pxw_image ramp = image_of(65536, 1, 1, PXW_U16, NULL);
    for (size_t i = 0; i < 65536; i++)
        ((uint16_t *)ramp.channel[0].data)[i] = (uint16_t)i;
    static const float peaks[] = {0, 400, 10000, -1};
    for (size_t p = 0; p < COUNT(peaks); p++) {
        bool is_hlg = peaks[p] < 0;
        pxw_colour colour = coded(BT2020, is_hlg ? HLG : PQ);
        colour.peak = fmaxf(peaks[p], 0);
        pxw_image deep = in_srgb(&ramp, colour, PXW_U16), narrow = in_srgb(&ramp, colour, PXW_U8);
        double worst = 0;
        for (size_t i = 0; i < 65536; i++) {
            double nits = (is_hlg ? nits_of_hlg : nits_of)(sample_at(&ramp, i));
            double wanted = encoded(rolled_off(nits, peaks[p] > 0 ? peaks[p] : 1000) / 203);
            worst = fmax(worst, fabs(sample_at(&deep, i) - wanted));
        }
        cr_expect_lt(255 * worst, 0.1, "peak %g: %g levels off", (double)peaks[p], 255 * worst);
        cr_expect_lt(levels_apart(narrow, deep), 0.65);
    }
}

Test(colour, light_is_encoded_before_it_is_narrowed)
{
    pxw_image image = image_of(2, 1, 3, PXW_F32, (float[]){0.001F, 0.18F, 1, 2, -1, NAN});
    pxw_save_params params = save_as(PXW_FORMAT_PPM);
    params.colour = &light;
    params.type = PXW_U8;
    bytes file = save(&image, params);
    cr_expect(warned("clipped") && warned("NaNs"));
    EXPECT_U8(load(file, NULL), 2, 1, 3, 3, 118, 255, 255, 0, 0);
    params.as_stored = true;
    EXPECT_U8(load(save(&image, params), NULL), 2, 1, 3, 0, 46, 255, 255, 0, 0);
}

Test(colour, alpha_is_divided_out_or_left_out)
{
    pxw_image image = image_of(2, 1, 4, PXW_U8, (uint8_t[]){128, 64, 0, 128, 0, 0, 0, 0});
    image.alpha = PXW_ALPHA_PREMULTIPLIED;
    EXPECT_U8(load(save(&image, save_as(PXW_FORMAT_PNG)), NULL), 2, 1, 4, 255, 128, 0, 128, 0, 0, 0,
              0);
    EXPECT_U8(through(&image, srgb, PXW_FORMAT_PPM), 2, 1, 3, 255, 191, 127, 255, 255, 255);
    bytes numbers = saved_as(&image, (pxw_colour){0}, PXW_FORMAT_PNG);
    cr_expect(warned("will look different"));
    cr_expect_eq(levels_apart(load(numbers, NULL), image), 0);
    image.alpha = PXW_ALPHA_NONE;
    bytes file = saved_as(&image, srgb, PXW_FORMAT_PNG);
    cr_expect(warned("a band that is not alpha"));
    EXPECT_U8(load(file, NULL), 2, 1, 3, 128, 64, 0, 0, 0, 0);
}

Test(colour, a_view_is_converted_with_its_kind_of_alpha)
{
    pxw_image image = image_of(1, 1, 2, PXW_F32, (float[]){0.09F, 0.5F});
    image.alpha = PXW_ALPHA_PREMULTIPLIED;
    EXPECT_U8(in_srgb(&image, light, PXW_U8), 1, 1, 2, 118, 128);
    cr_assert_eq(pxw_convert_to_srgb(test_io(), &image, &light, &image), PXW_OK);
    cr_expect_float_eq(sample_at(&image, 0), encoded(0.18) / 2, 1e-5);
}

Test(colour, a_file_tells_its_kind_of_alpha)
{
    pxw_image image = pattern(9, 5, 4, PXW_U8), shape;
    pxw_load_params params = load_defaults();
    for (image.alpha = 0; pxw_format_writable(PXW_FORMAT_TIFF) && image.alpha < 3; image.alpha++) {
        bytes file = saved_as(&image, srgb, PXW_FORMAT_TIFF);
        cr_assert_eq(pxw_open_memory(test_io(), file.data, file.size, &params, &shape), PXW_OK);
        cr_expect_eq(shape.alpha, image.alpha);
        cr_expect_eq(levels_apart(load(file, NULL), image), 0);
    }
}

Test(colour, inks_go_through_their_profile)
{
    pxw_image stored = pattern(300, 8, 4, PXW_U8);
    for (size_t i = 0; i < (size_t)4 * 300 * 8; i++)
        ((uint8_t *)stored.channel[0].data)[i] = (uint8_t)(i / 4 % 300 / 8 * (1 + i % 4) * 7);
    bytes icc = table_profile(true), plain = make_jpeg(&stored, CMYK);
    pxw_image got = load(with_segment(plain, 0xFFE2, then(TEXT("ICC_PROFILE\0\1\1"), icc)), NULL);
    cr_expect_null(pxw_io_warning(test_io(), 0));
    pxw_image wanted =
        by_little_cms(&stored, icc, TYPE_CMYK_8_REV, cmsFLAGS_BLACKPOINTCOMPENSATION);
    cr_expect_lt(levels_apart(got, wanted), 1);
    cr_expect_gt(levels_apart(load(plain, NULL), wanted), 20);
}

Test(colour, a_damaged_profile_counts_as_absent)
{
    pxw_image image = pattern(9, 5, 3, PXW_U8);
    bytes damaged[] = {make_profile("RGB ", 540), bytes_of_profile(wide_profile()), TEXT("short"),
                       table_profile(true), make_profile("RGB ", 17 << 20)};
    damaged[1].size -= 8;
    for (size_t i = 0; i < COUNT(damaged); i++) {
        /* Only its header is looked at where a profile is just carried. */
        if (i > 0) {
            cr_expect_not(
                contains(saved_as(&image, profiled(damaged[i]), PXW_FORMAT_PNG), TEXT("iCCP")));
            cr_expect(warned("ICC profile"), "case %zu", i);
        }
        bytes file = saved_as(&image, profiled(damaged[i]), PXW_FORMAT_PPM);
        cr_expect(warned("ICC profile"), "case %zu", i);
        cr_expect_eq(levels_apart(load(file, NULL), image), 0);
    }
}

Test(colour, what_makes_no_sense_is_refused)
{
    pxw_image image = pattern(9, 5, 3, PXW_U8), other = pattern(9, 4, 3, PXW_U8);
    const struct {
        pxw_colour colour;
        const pxw_image *destination;
        const char *words;
    } cases[] = {{{.transfer = 99}, &image, "transfer"},
                 {{.transfer = PXW_TRANSFER_POWER}, &image, "power"},
                 {{PXW_TRANSFER_PQ, .peak = NAN}, &image, "peak"},
                 {{PXW_TRANSFER_SRGB, .chromaticities = {{0.3, 0.3}}}, &image, "chromaticities"},
                 {{PXW_TRANSFER_PROFILE, .profile_size = 9}, &image, "profile_size"},
                 {light, &other, "destination is 9x4"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        cr_expect_eq(pxw_convert_to_srgb(test_io(), &image, &cases[i].colour, cases[i].destination),
                     PXW_ERROR_ARGUMENT);
        cr_expect(strstr(pxw_io_error(test_io()), cases[i].words), "%s", pxw_io_error(test_io()));
    }
}
