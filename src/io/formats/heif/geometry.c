#include "io/formats/heif/geometry.h"

#include <math.h>

static double take_fraction(span *from)
{
    double numerator = (int32_t)take(from, 4), denominator = (double)take(from, 4);
    from->overrun |= denominator == 0;
    return denominator == 0 ? 0 : numerator / denominator;
}

/* Cuts a side to a length whose middle lies `offset` from its own, and returns where that starts.
 * Some writers reckon with a padded size, so the cut is kept inside. */
static int32_t crop_side(int32_t *side, double length, double offset)
{
    double kept = fmin(fmax(round(length), 0), *side), spare = *side - kept;
    *side = (int32_t)kept;
    return (int32_t)fmin(fmax(floor(spare / 2 + offset), 0), spare);
}

/* Returns whether the property is a transform. */
static bool read_transform(box *property, extent *size, struct transform *transform)
{
    static const orientation counter_clockwise[] = {{0},
                                                    {.flip_x = true, .transpose = true},
                                                    {.flip_x = true, .flip_y = true},
                                                    {.flip_y = true, .transpose = true}};
    span *body = &property->body;
    *transform = (struct transform){.before = *size};
    if (is(property->type, "irot")) {
        transform->turn = counter_clockwise[take(body, 1) & 3];
        if (transform->turn.transpose)
            *size = (extent){size->height, size->width};
    } else if (is(property->type, "imir")) {
        transform->turn.flip_x = take(body, 1) & 1;
        transform->turn.flip_y = !transform->turn.flip_x;
    } else if (is(property->type, "clap")) {
        double width = take_fraction(body), height = take_fraction(body);
        transform->left = crop_side(&size->width, width, take_fraction(body));
        transform->top = crop_side(&size->height, height, take_fraction(body));
    } else {
        return false;
    }
    return true;
}

extent geometry_stated_size(const heif_index *index, const heif_item *item, bool *is_doubtful)
{
    *is_doubtful = false;
    numbers left = item->properties;
    for (const box *property; (property = heif_next_property(index, &left));) {
        span body = property->body;
        if (is(property->type, "ispe")) {
            take_version(&body);
            return take_extent(&body, 4);
        }
        *is_doubtful |= is(property->type, "irot") && take(&body, 1) % 2;
    }
    return (extent){0};
}

bool geometry_read(const heif_index *index, const heif_item *item, extent stored,
                   geometry *geometry)
{
    *geometry = (struct geometry){.stored = stored, .upright = stored};
    if (stored.width < 1 || stored.height < 1)
        return false;
    numbers left = item->properties;
    for (const box *next; (next = heif_next_property(index, &left));) {
        box property = *next;
        struct transform transform;
        if (!read_transform(&property, &geometry->upright, &transform))
            continue;
        if (property.body.overrun || geometry->count == MAX_TRANSFORMS)
            return false;
        geometry->transforms[geometry->count++] = transform;
    }
    return geometry->upright.width > 0 && geometry->upright.height > 0;
}

window geometry_undo(const geometry *geometry, window upright)
{
    window now = upright;
    for (int i = geometry->count; i-- > 0;) {
        const struct transform *step = &geometry->transforms[i];
        int32_t x = step->turn.transpose ? now.y : now.x, y = step->turn.transpose ? now.x : now.y;
        now.view = view_as_stored(&now.view, step->turn);
        now.x = step->left + (step->turn.flip_x ? step->before.width - x - now.view.width : x);
        now.y = step->top + (step->turn.flip_y ? step->before.height - y - now.view.height : y);
    }
    return now;
}
