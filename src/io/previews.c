#include "io/previews.h"

#include "io/input.h"

/* Before the first scan. It bounds the work that each false start can cause. */
#define MAX_SEGMENTS 64

enum marker {
    FIRST_WITH_LENGTH = 0xC0,
    FIRST_RESTART = 0xD0,
    START_OF_IMAGE = 0xD8,
    END_OF_IMAGE = 0xD9,
    START_OF_SCAN = 0xDA,
    LEAD = 0xFF
};

static bool starts_segment(blob block, size_t at)
{
    if (at + 4 > block.size || block.bytes[at] != LEAD)
        return false;
    uint8_t marker = block.bytes[at + 1];
    return marker >= FIRST_WITH_LENGTH && marker != LEAD &&
           (marker < FIRST_RESTART || marker > END_OF_IMAGE);
}

/* Coded pixels hold no marker but restarts. */
static size_t end_of_scan(blob block, size_t at)
{
    for (; at + 1 < block.size; at++) {
        uint8_t next = block.bytes[at + 1];
        if (block.bytes[at] == LEAD && next && next != LEAD && (next & ~7) != FIRST_RESTART)
            return at;
    }
    return block.size;
}

/* Of the JPEG whose first segment is at `at`; 0 if that leads to no pixels. */
static size_t end_of_jpeg(blob block, size_t at)
{
    size_t end = 0;
    for (int count = 0; (end || count < MAX_SEGMENTS) && starts_segment(block, at); count++) {
        bool scan = block.bytes[at + 1] == START_OF_SCAN;
        /* Tables and a frame come first. Without them, these few bytes may be chance. */
        if (scan && count < 2)
            return 0;
        at += 2 + big_endian(block.bytes + at + 2, 2);
        if (scan)
            at = end = end_of_scan(block, at);
    }
    return end && end + 2 <= block.size && block.bytes[end + 1] == END_OF_IMAGE ? end + 2 : end;
}

void previews_erase(blob block)
{
    /* Some cameras spoil the first byte, so that other programs overlook the picture. */
    for (size_t at = 1; at < block.size; at++) {
        uint8_t *found = memchr(block.bytes + at, START_OF_IMAGE, block.size - at);
        if (!found)
            return;
        at = (size_t)(found - block.bytes);
        size_t end = end_of_jpeg(block, at + 1);
        if (end)
            memset(found - 1, 0, end - (at - 1));
    }
}
