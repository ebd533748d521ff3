#include "tests/support/arrangement.h"

#include "tests/support/cases.h"
#include "tests/support/target.h"

enum {
    GUARD = 256
};

arrangement plain_arrangement(form form)
{
    return (arrangement){.form = form, .memory = target_memory, .margin = GUARD};
}

/* Keeps vectors aligned, or samples, or nothing. */
static int draw_gap(int unit)
{
    return one_in(2) ? 0 : unit * draw_between(1, unit == 16 ? 4 : 17);
}

arrangement draw_arrangement(form form, pxw_type type)
{
    arrangement drawn = plain_arrangement(form);
    drawn.tight = one_in(2);
    drawn.margin = drawn.tight ? 0 : GUARD;
    drawn.order = one_in(2) ? 0 : draw_between(0, 23);
    if (one_in(3))
        return drawn;
    int unit = one_in(4) ? 16 : one_in(3) ? 1 : sample_size(type);
    drawn.margin += draw_gap(unit);
    drawn.row_gap = draw_gap(unit);
    drawn.plane_gap = draw_gap(unit);
    drawn.image_gap = draw_gap(unit);
    drawn.uneven_planes = one_in(4);
    drawn.bottom_up = one_in(4);
    drawn.mirrored = one_in(12);
    drawn.last_image_first = one_in(6);
    return drawn;
}

form draw_form(void)
{
    return (form)draw_between(0, one_in(3) ? FORM_KINDS - 1 : FORM_PADDED);
}

pxw_memory draw_memory(void)
{
    return target_memory == PXW_HOST ? PXW_HOST : (pxw_memory)draw_between(PXW_HOST, PXW_CUDA);
}

static void permute(int *slot, int count, int order)
{
    for (int i = 0; i < count; i++)
        slot[i] = i;
    for (int i = 0; i < count; i++) {
        int other = i + order % (count - i), held = slot[i];
        order /= count - i;
        slot[i] = slot[other];
        slot[other] = held;
    }
}

typedef struct lattice {
    ptrdiff_t first, across, down;
} lattice;

/* Places one channel of one image; returns the bytes up to the end of its last row. */
static ptrdiff_t place(const arrangement *how, shape shape, int slots, int slot, lattice *channel)
{
    ptrdiff_t sample = sample_size(shape.type), pixel = sample * slots;
    ptrdiff_t run = sample * shape.width + how->row_gap;
    if (how->form == FORM_PLANAR) {
        ptrdiff_t growth = how->uneven_planes ? how->row_gap : 0;
        ptrdiff_t plane = (run + growth * (slots - 1)) * shape.height + how->plane_gap;
        *channel = (lattice){plane * slot, sample, run + growth * slot};
        return plane * slots;
    }
    if (how->form == FORM_COLUMN_MAJOR) {
        *channel = (lattice){sample * slot, pixel * shape.height + how->row_gap, pixel};
        return channel->across * shape.width;
    }
    *channel = how->form == FORM_ROW_PLANAR
                   ? (lattice){run * slot, sample, run * slots}
                   : (lattice){sample * slot, pixel, pixel * shape.width + how->row_gap};
    return channel->down * shape.height;
}

static void reverse(ptrdiff_t *first, ptrdiff_t *stride, int32_t size)
{
    *first += *stride * (size - 1);
    *stride = -*stride;
}

pxw_image arrange(const arrangement *how, shape shape, size_t *size)
{
    pxw_image view = {.width = shape.width,
                      .height = shape.height,
                      .channels = shape.channels,
                      .type = shape.type,
                      .memory = how->memory,
                      .count = shape.count};
    if (how->form == FORM_PADDED && shape.channels == 3 && !how->mirrored)
        view.padding = how->order / 6 % 2 ? PXW_PADDING_BEFORE : PXW_PADDING_AFTER;
    int slots = shape.channels + (view.padding || how->form == FORM_AMONG_OTHERS), slot[5] = {0};
    permute(slot, view.padding ? 3 : slots, how->order);

    ptrdiff_t end = 0;
    for (int c = 0; c < shape.channels; c++) {
        lattice at;
        view.image_stride =
            how->image_gap +
            place(how, shape, slots, slot[c] + (view.padding == PXW_PADDING_BEFORE), &at);
        at.first += how->margin;
        ptrdiff_t last = at.first + at.across * (shape.width - 1) + at.down * (shape.height - 1) +
                         view.image_stride * (shape.count - 1);
        end = last > end ? last : end;
        if (how->mirrored)
            reverse(&at.first, &at.across, shape.width);
        if (how->bottom_up)
            reverse(&at.first, &at.down, shape.height);
        if (how->last_image_first)
            reverse(&at.first, &view.image_stride, shape.count);
        view.channel[c] = (pxw_channel){(void *)at.first, at.across, at.down};
    }
    end += (ptrdiff_t)sample_size(shape.type) * (view.padding == PXW_PADDING_AFTER ? 2 : 1);
    *size = (size_t)end + (how->tight ? 0 : GUARD);
    return view;
}

ptrdiff_t padding_offset(const pxw_image *view)
{
    ptrdiff_t middle = 0;
    for (int c = 0; c < 3; c++)
        middle += (ptrdiff_t)view->channel[c].data;
    return middle / 3 +
           (ptrdiff_t)sample_size(view->type) * (view->padding == PXW_PADDING_AFTER ? 2 : -2);
}

void describe_view(const char *name, const arrangement *arrangement, const pxw_image *view)
{
    static const char *const forms[] = {"interleaved",  "planar",     "padded",
                                        "among others", "row planar", "column major"};
    static const char *const memories[] = {"host", "pinned", "cuda"};
    describe("  %s: %s %s %s%s, padding %d, image stride %td, (offset, pixel, row)", name,
             memories[view->memory], name_of_type(view->type), forms[arrangement->form],
             arrangement->tight ? ", tight" : "", view->padding, view->image_stride);
    for (const pxw_channel *c = view->channel; c < view->channel + view->channels; c++)
        describe(" (%td, %td, %td)", (ptrdiff_t)c->data, c->pixel_stride, c->row_stride);
    describe("\n");
}
