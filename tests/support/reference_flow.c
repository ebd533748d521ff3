#include "tests/support/plain_cpu.h"
#include "tests/support/reference.h"
#include <stdlib.h>
#include <string.h>

static const pxw_image *view_if_any(const picture *guide, pxw_image *room)
{
    if (guide)
        *room = picture_view(guide);
    return guide ? room : NULL;
}

void reference_flow(const picture *source, const pxw_sort_params *params, guide_pictures guides,
                    const picture *result, bool gives_indices)
{
    size_t pixels = shape_pixels(source->shape), channels = (size_t)result->shape.channels;
    picture unread = picture_make(source->shape);
    pxw_image from = picture_view(source), to = picture_view(&unread), room[3];
    pxw_sort_params asked = *params;
    asked.key_image = view_if_any(guides.key_image, &room[0]);
    asked.mask = view_if_any(guides.mask, &room[1]);
    asked.protect = view_if_any(guides.protect, &room[2]);
    asked.permutation = allocate(pixels, sizeof(uint32_t));
    asked.mix = 1;
    pxw_context *context = open_plain_cpu();
    cr_assert_eq(pxw_sort(context, &from, &to, &asked), PXW_OK, "%s", pxw_error(context));
    pxw_context_destroy(context);

    bool *taken = allocate(pixels, sizeof *taken), each_once = true;
    for (size_t i = 0; i < pixels && each_once; i++) {
        uint32_t index = asked.permutation[i];
        if ((each_once = index < pixels && !taken[index])) {
            taken[index] = true;
            memcpy(&result->samples[i * channels],
                   gives_indices ? &index : &source->samples[index * channels],
                   channels * sizeof index);
        }
    }
    if (!each_once)
        case_fails("flow is not a permutation");
    free(taken);
    free(asked.permutation);
    picture_free(&unread);
}
