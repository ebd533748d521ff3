#include "tests/io/makers.h"

#define CLEAR_CODE 0x80
#define END_CODE 0x81
#define INTERLACED 0x40

/* With four colours, of which the last is the background. */
static bytes canvas(uint32_t width, uint32_t height)
{
    bytes file = TEXT("GIF89a");
    add_little(&file, width, 2);
    add_little(&file, height, 2);
    ADD(&file, "\x81\3\0"
               "aaabbbcccddd");
    return file;
}

/* Indices of seven bits make codes of eight, so a short frame needs no packing. */
static bytes frame(uint32_t left, uint32_t width, uint32_t flags, bytes indices)
{
    bytes file = TEXT(",");
    add_little(&file, left, 4);
    add_little(&file, width, 2);
    add_little(&file, (uint32_t)indices.size / width, 2);
    add(&file, (uint8_t[]){(uint8_t)flags, 7, (uint8_t)(indices.size + 2), CLEAR_CODE}, 4);
    add(&file, indices.data, indices.size);
    add(&file, (uint8_t[]){END_CODE, 0}, 2);
    return file;
}

static pxw_image load_gif(bytes start, bytes frames)
{
    return load(then(then(start, frames), TEXT(";")), NULL);
}

Test(gif, has_alpha_only_if_its_frame_has_transparency)
{
    bytes inset = frame(1, 2, 0, TEXT("\0\1"));
    EXPECT_U8(load_gif(canvas(3, 1), inset), 3, 1, 3, 'd', 'd', 'd', 'a', 'a', 'a', 'b', 'b', 'b');
    cr_expect(!warned("") && !pxw_input_unread(test_io()));
    EXPECT_U8(load_gif(canvas(3, 1), then(TEXT("!\xF9\4\1\0\0\1\0"), inset)), 3, 1, 4, 0, 0, 0, 0,
              'a', 'a', 'a', 255, 'b', 'b', 'b', 0);
}

Test(gif, odd_frames_are_read)
{
    pxw_load_params gray = load_defaults();
    gray.channels = 1;
    bytes file = then(canvas(1, 4), then(frame(0, 1, INTERLACED, TEXT("\0\1\2\3")), TEXT(";")));
    EXPECT_U8(load(file, &gray), 1, 4, 1, 'a', 'c', 'b', 'd');
    /* It is wider than its canvas, and has an index past the palette. */
    EXPECT_U8(load_gif(canvas(1, 1), frame(0, 2, 0, TEXT("\2\x70"))), 2, 1, 3, 'c', 'c', 'c', 0, 0,
              0);
}

Test(gif, an_animation_gives_its_first_frame)
{
    bytes frames = then(frame(0, 1, 0, TEXT("\1")), frame(0, 1, 0, TEXT("\2")));
    EXPECT_U8(load_gif(canvas(1, 1), frames), 1, 1, 3, 'b', 'b', 'b');
    cr_expect(warned("first frame"));
    cr_expect_str_eq(pxw_input_unread(test_io()), "later frames");
    frames.size -= 2;
    refuses(then(canvas(1, 1), frames), PXW_ERROR_DAMAGED, "ends early");
}

/* Index 0 is transparent if `flags` is odd. */
static bytes controlled(uint8_t flags, uint8_t delay, bytes frame)
{
    return then(bytes_of((uint8_t[]){'!', 0xF9, 4, flags, delay, 0, 0, 0}, 8), frame);
}

Test(gif, frames_are_painted_over_what_is_left)
{
    enum {
        CLEARS = 2 << 2,
        RESTORES = 3 << 2
    };
    bytes file = then(canvas(2, 1), TEXT("!\xFF\13NETSCAPE2.0\3\1\2\0\0"));
    file = then(file, controlled(0, 25, frame(0, 2, 0, TEXT("\0\1"))));
    file = then(file, controlled(RESTORES | 1, 50, frame(0, 2, 0, TEXT("\2\0"))));
    /* This one reaches past the canvas. */
    file = then(file, controlled(CLEARS, 1, frame(1, 2, 0, TEXT("\2\1"))));
    file = then(file, frame(0, 1, 0, TEXT("\1")));
    for (int as_pipe = 0; as_pipe < 2; as_pipe++) {
        animation got = load_frames(then(file, TEXT(";")), as_pipe);
        cr_assert(got.count == 4 && got.sequel == PXW_SEQUEL_END && !warned(""));
        static const char *const wanted[] = {"aaabbb", "cccbbb", "aaaccc", "bbbddd"};
        for (size_t i = 0; i < 4; i++)
            cr_expect_arr_eq(got.image[i].channel[0].data, wanted[i], 6, "frame %zu", i);
        cr_expect(got.clip.plays == 3 && got.time[2].start == 0.75 && got.time[2].duration == 0.1);
    }
    file.size -= 3;
    animation cut = load_frames(file, false);
    cr_expect(cut.count == 3 && cut.status == PXW_ERROR_DAMAGED);
}

Test(gif, may_lack_its_end_marker_and_nothing_else)
{
    bytes file = then(canvas(2, 2), frame(0, 2, 0, TEXT("\0\1\2\3")));
    cr_expect(load(file, NULL).height == 2 && warned("end marker"));
    while (--file.size >= 4)
        refuses(file, PXW_ERROR_DAMAGED, "ends early");
}

Test(gif, carries_its_profile)
{
    load_gif(then(canvas(1, 1), TEXT("!\xFF\13ICCRGBG1012\2ab\1c\0")), frame(0, 1, 0, TEXT("\0")));
    size_t size;
    const void *profile = pxw_input_profile(test_io(), &size);
    cr_expect(size == 3 && !memcmp(profile, "abc", 3));
}

Test(gif, limits_and_damage)
{
    refuses(then(canvas(65535, 65535), frame(0, 1, 0, TEXT("\0"))), PXW_ERROR_LIMIT, "max_pixels");
    refuses(then(canvas(1, 1), TEXT(";")), PXW_ERROR_DAMAGED, "no frame");
    refuses(then(canvas(2, 1), frame(0, 2, 0, TEXT("\0\x81"))), PXW_ERROR_DAMAGED, "damaged GIF");
}
