#include "io/formats/heif/compose.h"

#include "io/formats/heif/pieces.h"
#include <math.h>
#include <stdlib.h>

#define MAX_USES (1 << 19) /* Enough for the largest grid, with alpha. */
#define MAX_SHARE 16       /* Times max_pixels: for images and their parts, layers and alpha. */

typedef struct search {
    reader *reader;
    const heif_index *index;
    blob file;
    int uses;
    int64_t pixels;
} search;

/* What an image hands down to its parts. */
typedef struct task {
    piece_list *list;
    window window;
    span code_points;
    int nesting;
    bool seeks_alpha; /* The window is for alpha, but the image has colours. */
} task;

static pxw_status add_image(search *search, const heif_item *item, task task);
static pxw_status paint_image(search *search, const heif_item *item, task colours);

/* Also counts the work, since a small file can use one picture many times over. */
static pxw_status measure(search *search, const heif_item *item, geometry *geometry)
{
    TRY(heif_measure(search->reader, search->index, item, geometry));
    if (++search->uses > MAX_USES || search->pixels / MAX_SHARE > search->reader->params.max_pixels)
        return FAIL(search->reader->fault, PXW_ERROR_LIMIT,
                    "it is made of too many pictures, or of far more pixels than max_pixels");
    return PXW_OK;
}

/* Makes the window one on what shows of a part that lies at (x, y). False if nothing does. */
static bool narrow(window *window, double x, double y, extent size)
{
    double left = fmax(x, window->x), top = fmax(y, window->y);
    double width = fmin(x + size.width, window->x + window->view.width) - left;
    double height = fmin(y + size.height, window->y + window->view.height) - top;
    if (width <= 0 || height <= 0)
        return false;
    window->view = pxw_view_crop(&window->view, (int32_t)left - window->x, (int32_t)top - window->y,
                                 (int32_t)width, (int32_t)height);
    window->x = (int32_t)(left - x);
    window->y = (int32_t)(top - y);
    return true;
}

static bool same_size(extent a, extent b)
{
    return a.width == b.width && a.height == b.height;
}

// NOLINTBEGIN(misc-no-recursion): images are made of images, down to MAX_NESTING.
static pxw_status add_tiles(search *search, const heif_item *item, extent size, size_t rows,
                            size_t columns, task task)
{
    geometry first, tile;
    TRY(measure(search, heif_part(search->index, item, 0), &first));
    double width = first.upright.width, height = first.upright.height;
    if (heif_part_count(item) != rows * columns || width * (double)columns < size.width ||
        height * (double)rows < size.height)
        return DAMAGED(search->reader, "its tiles do not cover the image");
    for (size_t row = 0; row < rows; row++) {
        for (size_t column = 0; column < columns; column++) {
            const heif_item *part = heif_part(search->index, item, row * columns + column);
            TRY(measure(search, part, &tile));
            if (!same_size(tile.upright, first.upright))
                return DAMAGED(search->reader, "its tiles differ in size");
            struct task own = task;
            if (narrow(&own.window, width * (double)column, height * (double)row, tile.upright))
                TRY(add_image(search, part, own));
        }
    }
    return PXW_OK;
}

static double take_signed(span *from, size_t width)
{
    return width == 2 ? (int16_t)take(from, width) : (int32_t)take(from, width);
}

/* Layers cover each other, so each is painted at once. */
static pxw_status paint_layer(search *search, const heif_item *layer, span *offsets, size_t width,
                              task task)
{
    geometry geometry;
    double x = take_signed(offsets, width), y = take_signed(offsets, width);
    TRY(measure(search, layer, &geometry));
    if (!narrow(&task.window, x, y, geometry.upright))
        return PXW_OK;
    pxw_image below = task.window.view, shape = below;
    shape.channels = 4;
    void *pixels = malloc(rows_row_size(&shape) * (size_t)shape.height);
    if (!pixels)
        return OUT_OF_MEMORY(search->reader->fault);
    task.window.view = rows_dense(pixels, &shape);
    pxw_status status = paint_image(search, layer, task);
    if (status == PXW_OK)
        paint_over(&below, &task.window.view, layer->is_premultiplied);
    free(pixels);
    return status;
}

static pxw_status add_layout(search *search, const heif_item *item, extent size, layout layout,
                             task task)
{
    if (!same_size(layout.size, size))
        return DAMAGED(search->reader, "its image is not of the size that its header states");
    if (layout.rows > 0)
        return add_tiles(search, item, size, layout.rows, layout.columns, task);
    paint_plain(&task.window.view, layout.background);
    for (size_t i = 0; i < heif_part_count(item); i++)
        TRY(paint_layer(search, heif_part(search->index, item, i), &layout.places,
                        layout.field_size, task));
    return layout.places.overrun ? DAMAGED(search->reader, "its layers have no places") : PXW_OK;
}

static pxw_status add_stored(search *search, const heif_item *item, extent size, task task)
{
    if (is(item->type, "iden"))
        return add_tiles(search, item, size, 1, 1, task);
    if (task.seeks_alpha && !is(item->type, "grid")) {
        paint_plain(&task.window.view, &(uint16_t){UINT16_MAX});
        return PXW_OK;
    }
    reader *reader = search->reader;
    coded_picture picture = {.size = size, .code_points = task.code_points, .window = task.window};
    if (!has_layout(item))
        return pieces_add(task.list, item, picture, reader->fault);
    blob data;
    pxw_status status = heif_item_read(search->index, item, &reader->input, &data, reader->fault);
    if (status == PXW_OK)
        status = add_layout(search, item, size, read_layout(item, data), task);
    free(data.bytes);
    return status;
}

static pxw_status add_alpha(search *search, const heif_item *alpha, const geometry *colours,
                            task task)
{
    geometry own;
    TRY(measure(search, alpha, &own));
    /* Some writers give transforms to the colours alone, and mean them for both. */
    if (own.count == 0 && same_size(own.stored, colours->stored))
        task.window = geometry_undo(colours, task.window);
    else if (!same_size(own.upright, colours->upright))
        return UNSUPPORTED(search->reader,
                           "its alpha is not of the image's size, and pixweft does not scale it");
    task.seeks_alpha = false;
    task.code_points = (span){0};
    return add_image(search, alpha, task);
}

static pxw_status add_image(search *search, const heif_item *item, task task)
{
    geometry geometry;
    if (++task.nesting > MAX_NESTING)
        return DAMAGED(search->reader, "one of its images is made of itself");
    TRY(measure(search, item, &geometry));
    search->pixels += (int64_t)geometry.stored.width * geometry.stored.height;
    if (task.seeks_alpha && item->alpha)
        return add_alpha(search, item->alpha, &geometry, task);
    span own = heif_colours(search->index, item, "nclx");
    task.code_points = own.size > 0 ? own : task.code_points;
    task.window = geometry_undo(&geometry, task.window);
    return add_stored(search, item, geometry.stored, task);
}

/* Into a window of RGB or RGBA. */
static pxw_status paint_image(search *search, const heif_item *item, task colours)
{
    piece_list list = {0};
    colours.list = &list;
    task alpha = colours;
    bool wants_alpha = has_alpha(colours.window.view.channels);
    colours.window.view.channels = 3;
    alpha.window.view.channels = 1;
    alpha.window.view.channel[0] = alpha.window.view.channel[3];
    alpha.seeks_alpha = true;
    pxw_status status = add_image(search, item, colours);
    if (status == PXW_OK && wants_alpha)
        status = add_image(search, item, alpha);
    if (status == PXW_OK)
        status = pieces_decode(&list, search->index, search->file, search->reader->fault);
    free(list.pieces);
    return status;
}
// NOLINTEND(misc-no-recursion)

pxw_status heif_compose(reader *reader, const heif_index *index, blob file, const heif_item *image,
                        const pxw_image *canvas)
{
    return paint_image(&(search){reader, index, file, 0, 0}, image, (task){.window.view = *canvas});
}
