#include "io/formats/y4m/header.h"

#include "base/video.h"
#include "io/rows.h"
#include <stdlib.h>

static const struct sampling {
    const char *name;
    pxw_yuv_layout layout;
    const char *before_bits; /* NULL where no depth follows. */
} samplings[] = {
    {"420jpeg", PXW_I420, NULL}, {"420mpeg2", PXW_I420, NULL}, {"420paldv", PXW_I420, NULL},
    {"420", PXW_I420, "p"},      {"422", PXW_I422, "p"},       {"444", PXW_I444, "p"},
    {"mono", PXW_Y_ONLY, ""},
};

/* What follows the prefix, or NULL. */
static const char *after(const char *text, const char *prefix)
{
    return text && prefix && !strncmp(text, prefix, strlen(prefix)) ? text + strlen(prefix) : NULL;
}

static bool ends_tag(const char *text)
{
    return text && (*text == ' ' || !*text);
}

/* -1 unless the rest of the tag is digits. */
static int64_t number_in(const char *text)
{
    size_t digits = text ? strspn(text, "0123456789") : 0;
    return digits > 0 && ends_tag(text + digits) ? strtoll(text, NULL, 10) : -1;
}

static bool take_sampling(const char *name, y4m_header *header)
{
    for (size_t i = 0; i < sizeof samplings / sizeof *samplings; i++) {
        const char *rest = after(name, samplings[i].name);
        int64_t bits = ends_tag(rest) ? 8 : number_in(after(rest, samplings[i].before_bits));
        if (bits >= 8 && bits <= 16) {
            header->layout = samplings[i].layout;
            header->bits = (int)bits;
            return true;
        }
    }
    return false;
}

pxw_status y4m_parse(const char *line, y4m_header *header, fault *fault)
{
    *header = (y4m_header){.layout = PXW_I420, .bits = 8};
    bool limited = false;
    for (const char *tag = line; (tag = strchr(tag, ' '));) {
        int length = (int)strcspn(++tag, " ");
        if ((*tag == 'W' || *tag == 'H') && number_in(tag + 1) < 0)
            return FAIL(fault, PXW_ERROR_DAMAGED, "damaged Y4M: '%.*s' is not a size", length, tag);
        if (*tag == 'W' || *tag == 'H')
            *(*tag == 'W' ? &header->width : &header->height) = number_in(tag + 1);
        if (*tag == 'F' || *tag == 'A')
            *(*tag == 'F' ? &header->rate : &header->aspect) = ratio_in(tag + 1);
        if (*tag == 'C' && !take_sampling(tag + 1, header))
            return FAIL(fault, PXW_ERROR_UNSUPPORTED,
                        "this Y4M is %.*s; only 420, 422, 444 and mono of 8 to 16 bits are read",
                        length, tag);
        header->full_range |= ends_tag(after(tag, "XCOLORRANGE=FULL"));
        limited |= ends_tag(after(tag, "XCOLORRANGE=LIMITED"));
    }
    header->full_range |= header->layout == PXW_Y_ONLY && !limited;
    return PXW_OK;
}

void y4m_set_samples(const y4m_header *header, pxw_image *shape)
{
    shape->channels = header->layout == PXW_Y_ONLY ? 1 : 3;
    shape->type = header->bits > 8 ? PXW_U16 : PXW_U8;
}

size_t y4m_frame_size(const y4m_header *header)
{
    size_t width = (size_t)header->width, height = (size_t)header->height;
    size_t chroma = (header->layout == PXW_I444 ? width : (width + 1) / 2) *
                    (header->layout == PXW_I420 ? (height + 1) / 2 : height);
    return (width * height + (header->layout == PXW_Y_ONLY ? 0 : 2 * chroma)) *
           (header->bits > 8 ? 2 : 1);
}

pxw_image y4m_view(const y4m_header *header, void *frame, pxw_matrix matrix)
{
    pxw_image view = pxw_view_yuv(
        (void *[3]){frame}, NULL, (int32_t)header->width, (int32_t)header->height, header->layout,
        header->bits > 8 ? header->bits : 0, matrix_or_usual(matrix, header->height), PXW_HOST);
    view.yuv.full_range = header->full_range;
    return view;
}

int32_t y4m_band_rows(const pxw_image *shape)
{
    int32_t rows = rows_per_band(shape);
    return rows + rows % 2;
}
