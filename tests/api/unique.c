#include "tests/support/reference.h"
#include "tests/support/trial.h"

static void check_unique(const trial *trial, const pxw_unique_params *params)
{
    describe("  unique by key %d, descending %d, of %s, ", params->key, params->descending,
             name_of_content(trial->content));
    describe_shape(trial->shape);
    describe("\n");
    picture original = draw_picture(trial->shape, trial->content), room = {.shape = trial->shape};
    room.shape.width = (int32_t)shape_pixels(trial->shape) + draw_between(0, 2);
    room.shape.height = 1;
    test_image source = test_image_make("source", &trial->source, &original);
    test_image row = test_image_make("destination", &trial->destination, &room);
    int32_t kept = -1, dropped = -1, expected_dropped;
    picture expected = reference_unique(&original, params, &expected_dropped);

    case_begins();
    if (case_succeeds(
            pxw_unique(case_context(), &source.view, &row.view, params, &kept, &dropped))) {
        row.offsets.width = expected.shape.width;
        buffer_expect(&row.buffer, &row.offsets, &expected);
        if (kept != expected.shape.width || dropped != expected_dropped)
            case_fails("kept %d and dropped %d, expected %d and %d", kept, dropped,
                       expected.shape.width, expected_dropped);
        else if (buffer_check(&row.buffer, "destination", &row.offsets))
            buffer_check(&source.buffer, "source", NULL);
    }
    buffer_free(&source.buffer);
    buffer_free(&row.buffer);
    picture_free(&original);
    picture_free(&expected);
}

static void try_unique(shape shape)
{
    trial trial = draw_trial(shape);
    if (one_in(3))
        trial.content = one_in(2) ? CONTENT_FEW_LEVELS : CONTENT_TIES;
    if (one_in(4))
        use_any_memory(&trial);
    pxw_unique_params params;
    pxw_unique_params_init(&params, sizeof params);
    params.key = one_in(3) ? PXW_KEY_LUMINANCE : draw_key(shape);
    params.descending = one_in(2);
    check_unique(&trial, &params);
}

Test(unique, every_format)
{
    FOR_EACH_CASE (n, 32, 400)
        try_unique(with_format(draw_shape(12000), n));
}

Test(unique, large_images)
{
    FOR_EACH_CASE (n, 2, 6)
        try_unique(with_format((shape){701, by_effort(100, 450), .count = 1}, 8 + n * 7 % 8));
}

/* So many that a GPU keeps a bit for every possible pixel. */
Test(unique, rgb_bytes_by_the_million)
{
    FOR_EACH_CASE (n, 1, 3)
        try_unique((shape){1027, 515, 3, 1, PXW_U8});
}
