#include "tests/support/mixed.h"

#include "tests/support/trial.h"

mixed *draw_pictures(shape format, int32_t count, int32_t most_pixels)
{
    mixed *list = allocate(1, sizeof *list);
    for (list->count = 0; list->count < count; list->count++) {
        shape own = draw_shape(most_pixels);
        own = (shape){own.width, own.height, format.channels, 1, format.type};
        list->picture[list->count] = draw_picture(own, draw_content());
    }
    return list;
}

void mixed_hold(mixed *list, pxw_memory memory, bool filled)
{
    pxw_type type = list->picture->shape.type;
    form form = draw_form();
    bool any_form = one_in(4), plain = one_in(3);
    for (int32_t i = 0; i < list->count; i++) {
        arrangement how =
            plain ? plain_arrangement(form) : draw_arrangement(any_form ? draw_form() : form, type);
        how.order = any_form ? how.order : 0;
        how.memory = memory;
        picture content = {list->picture[i].shape, filled ? list->picture[i].samples : NULL};
        list->held[i] = test_image_make("listed", &how, &content);
        list->views[i] = list->held[i].view;
    }
    list->view = pxw_view_batch(list->views, list->count);
}

void mixed_check(const mixed *list, const mixed *expected)
{
    for (int32_t i = 0; i < list->count; i++) {
        buffer_expect(&list->held[i].buffer, &list->held[i].offsets, &expected->picture[i]);
        if (!buffer_check(&list->held[i].buffer, "a listed image", &list->held[i].offsets))
            return;
    }
}

void mixed_free(mixed *list)
{
    for (int32_t i = 0; i < list->count; i++) {
        picture_free(&list->picture[i]);
        if (list->view.images)
            buffer_free(&list->held[i].buffer);
    }
    free(list);
}
