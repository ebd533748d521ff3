/* The pictures of HEIC, through libde265. It passes over some damage, and leaves what it has not
 * decoded as its memory was. So it decodes into memory of ours, which is cleared and marked. */
#include "io/formats/heif/exceptions.h"
#include "io/formats/heif/hevc_headers.h"
#include "io/late_library.h"
#include <libde265/de265.h>
#include <limits.h>
#include <stdlib.h>

#define BITS_OFFSET 17 /* In the configuration. */
#define ALIGNMENT 64
#define SPARE_UNITS 16 /* As many as libde265 keeps. */

/* It stands at the end of the middle row of each row of the smallest blocks, where the filters of
 * other blocks do not reach. */
#define MARK "\x5A\xC3\x17\xE8\x71\x0D\xB6\x49"
#define MARK_SIZE (sizeof MARK - 1)
#define BLOCK_SIZE 8

// clang-format off
#define FUNCTIONS(X) \
    X(de265_decode) X(de265_flush_data) X(de265_free_decoder) X(de265_get_bits_per_pixel) \
    X(de265_get_chroma_format) X(de265_get_image_colour_primaries) \
    X(de265_get_image_full_range_flag) X(de265_get_image_height) \
    X(de265_get_image_matrix_coefficients) X(de265_get_image_width) X(de265_get_warning) \
    X(de265_init) X(de265_new_decoder) X(de265_peek_next_picture) X(de265_push_NAL) \
    X(de265_reset) \
    X(de265_set_image_allocation_functions) X(de265_set_image_plane) X(de265_set_parameter_bool)
// clang-format on

static struct {
    FUNCTIONS(LATE_POINTER)
    cxx_runtime runtime;
} hevc;

typedef struct decoding {
    const coded_picture *coded;
    de265_decoder_context *decoder;
    de265_error error;
    const struct de265_image *image;
    struct de265_image_spec spec;
    uint8_t *memory[3];
    planes planes; /* Before the crop that the codec itself states. */
} decoding;

static uint8_t *mark_in_row(const decoding *decoding, int y)
{
    const struct plane *luma = &decoding->planes.plane[0];
    ptrdiff_t row_size = (ptrdiff_t)decoding->spec.width * (luma->bits > 8 ? 2 : 1);
    return (uint8_t *)luma->samples + y * luma->stride + row_size - MARK_SIZE;
}

static bool add_plane(decoding *decoding, struct de265_image *image, int p)
{
    const planes *planes = &decoding->planes;
    int bits = hevc.de265_get_bits_per_pixel(image, p);
    int row_size = (decoding->spec.width >> (p && planes->half_width)) * (bits > 8 ? 2 : 1);
    int rows = decoding->spec.height >> (p && planes->half_height);
    int stride = (row_size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    /* The first spare bytes align it, and libde265's vectors may read into the others. */
    uint8_t *memory = calloc((size_t)stride * (size_t)rows + ALIGNMENT + ALIGNMENT, 1);
    if (!memory)
        return false;
    decoding->memory[p] = memory;
    memory += -(uintptr_t)memory % ALIGNMENT;
    decoding->planes.plane[p] = (struct plane){memory, stride, bits};
    hevc.de265_set_image_plane(image, p, memory, stride, NULL);
    return true;
}

static int get_buffer(de265_decoder_context *decoder, struct de265_image_spec *spec,
                      struct de265_image *image, void *user)
{
    decoding *decoding = user;
    if (decoding->memory[0])
        return false;
    hevc.de265_set_parameter_bool(decoder, DE265_DECODER_PARAM_DISABLE_SAO, false);
    enum de265_chroma chroma = hevc.de265_get_chroma_format(image);
    decoding->spec = *spec;
    decoding->planes = (planes){.count = chroma == de265_chroma_mono ? 1 : 3,
                                .half_width = chroma != de265_chroma_444,
                                .half_height = chroma == de265_chroma_420};
    for (int p = 0; p < decoding->planes.count; p++)
        if (!add_plane(decoding, image, p))
            return false;
    for (int y = BLOCK_SIZE / 2; y < spec->height; y += BLOCK_SIZE)
        memcpy(mark_in_row(decoding, y), MARK, MARK_SIZE);
    return true;
}

/* The memory goes when the decoder has. */
static void keep_buffer(de265_decoder_context *decoder, struct de265_image *image, void *user)
{
    (void)decoder, (void)image, (void)user;
}

/* Passes on what the first picture needs. */
static de265_error push_units(de265_decoder_context *decoder, const coded_picture *coded)
{
    de265_error error = DE265_OK;
    bool has_slices = false;
    hevc_stream stream = hevc_stream_of(coded);
    for (span unit; error == DE265_OK && hevc_next_unit(&stream, &unit);) {
        hevc_unit kind = unit.size > INT_MAX ? HEVC_DAMAGED : hevc_check(unit, coded->size);
        if (kind == HEVC_DAMAGED)
            return DE265_ERROR_PARAMETER_PARSING;
        if (kind == HEVC_NEEDLESS)
            continue;
        if (has_slices && kind != HEVC_LATER_SLICE)
            break;
        has_slices |= kind == HEVC_FIRST_SLICE;
        error = hevc.de265_push_NAL(decoder, unit.at, (int)unit.size, 0, NULL);
    }
    return error == DE265_OK ? hevc.de265_flush_data(decoder) : error;
}

/* libde265 keeps a list of spare units, which grows in destructors, where a throw cannot be caught.
 * This has it grow to its full size first. */
static de265_error make_spare_units(de265_decoder_context *decoder)
{
    de265_error error = DE265_OK;
    for (int i = 0; i < SPARE_UNITS && error == DE265_OK; i++)
        error = hevc.de265_push_NAL(decoder, (uint8_t[2]){0}, 2, 0, NULL);
    hevc.de265_reset(decoder);
    return error;
}

static void free_decoder(void *decoder)
{
    hevc.de265_reset(decoder); /* If that list is still short, it grows here. */
    (void)hevc.de265_free_decoder(decoder);
}

/* With no threads of its own, whatever libde265 throws passes through here. */
static void run_decoder(void *user)
{
    decoding *decoding = user;
    de265_decoder_context *decoder = decoding->decoder = hevc.de265_new_decoder();
    decoding->error = decoder ? make_spare_units(decoder) : DE265_ERROR_OUT_OF_MEMORY;
    if (decoding->error != DE265_OK)
        return;
    hevc.de265_set_image_allocation_functions(
        decoder, &(struct de265_image_allocation){get_buffer, keep_buffer}, decoding);
    /* It would not ask for our memory with this filter on. get_buffer() puts it back in time. */
    hevc.de265_set_parameter_bool(decoder, DE265_DECODER_PARAM_DISABLE_SAO, true);
    decoding->error = push_units(decoder, decoding->coded);
    for (int more = true; more && decoding->error == DE265_OK && !decoding->image;) {
        decoding->error = hevc.de265_decode(decoder, &more);
        decoding->image = hevc.de265_peek_next_picture(decoder);
    }
    if (decoding->error == DE265_OK)
        decoding->error = hevc.de265_get_warning(decoder);
}

static bool is_whole(const decoding *decoding)
{
    for (int y = BLOCK_SIZE / 2; y < decoding->spec.height; y += BLOCK_SIZE)
        if (memcmp(mark_in_row(decoding, y), MARK, MARK_SIZE) == 0)
            return false;
    return decoding->image && decoding->memory[0];
}

static pxw_status paint(const decoding *decoding, fault *fault)
{
    const struct de265_image *image = decoding->image;
    coded_picture coded = *decoding->coded;
    planes planes = decoding->planes;
    coded.window.x += decoding->spec.crop_left;
    coded.window.y += decoding->spec.crop_top;
    planes.size =
        (extent){hevc.de265_get_image_width(image, 0), hevc.de265_get_image_height(image, 0)};
    planes.primaries = (unsigned)hevc.de265_get_image_colour_primaries(image);
    planes.matrix = (unsigned)hevc.de265_get_image_matrix_coefficients(image);
    /* A stream that says nothing is of limited range, but writers of alpha mean the full one. */
    planes.full_range = hevc.de265_get_image_full_range_flag(image) ||
                        (coded.window.view.channels == 1 && planes.matrix == UNSPECIFIED);
    return paint_planes(&coded, planes, fault);
}

/* Otherwise each decoder would build its tables anew. */
static void start(void)
{
    (void)hevc.de265_init();
}

static pxw_status decode(const coded_picture *coded, fault *fault)
{
    static const char *const symbols[] = {FUNCTIONS(LATE_SYMBOL) CXX_RUNTIME_SYMBOLS NULL};
    static late_library library = {
        .soname = LIBDE265_SONAME, .symbols = symbols, .pointers = &hevc, .start = start};
    TRY(late_library_load(&library, fault));
    decoding decoding = {.coded = coded};
    pxw_status status;
    if (!prepare_to_catch(&hevc.runtime) ||
        !call_and_catch(&hevc.runtime, run_decoder, &decoding) ||
        decoding.error == DE265_ERROR_OUT_OF_MEMORY ||
        decoding.error == DE265_WARNING_CANNOT_APPLY_SAO_OUT_OF_MEMORY)
        status = OUT_OF_MEMORY(fault);
    else if (decoding.error != DE265_OK || !is_whole(&decoding))
        status = FAIL(fault, PXW_ERROR_DAMAGED, "its HEVC data is damaged");
    else
        status = paint(&decoding, fault);
    if (decoding.decoder)
        call_and_catch(&hevc.runtime, free_decoder, decoding.decoder);
    for (int p = 0; p < 3; p++)
        free(decoding.memory[p]);
    return status;
}

static pxw_status measure(coded_picture *coded, fault *fault)
{
    (void)fault;
    coded->size = hevc_size(coded);
    return PXW_OK;
}

static bool is_deep(span configuration)
{
    take_span(&configuration, BITS_OFFSET);
    return take(&configuration, 1) & 7;
}

const heif_codec heif_hevc = {"hvcC", is_deep, measure, decode};
