/* What a sort needs to know of each pixel: its key, whether it is selected, and whether its line is
 * cut before it. Both the sort on chip and the sort in global memory ask here. */
#pragma once

#include "cuda/words.cuh"

struct sort_views {
    word_view source, destination, key_image, mask;
    key_rule key;
    line_set lines;
    span_rule spans;
    bool divided; /* Spans are anything but whole lines. */
    bool common;  /* RGB u8 by its own luminance. */
    bool apart;   /* The source stays whole while the destination is written. */
    bool crossed; /* They share pixels, but not channel for channel. */
};

/* The parts of a job that are constants in the common case. */
template <class Format = pixel_format>
struct key_source {
    Format format;
    key_rule rule;
    bool from_image;
};

DEVICE_FUNCTION key_source<> any_key_source(const sort_views &job)
{
    return {job.source.format, job.key, job.key_image.format.channels > 0};
}

template <class Work>
DEVICE_FUNCTION void with_key_source(const sort_views &job, Work work)
{
    if (job.common)
        work(key_source<rgb8>{rgb8(), key_rule_make(PXW_KEY_LUMINANCE, rgb8(), job.key.order),
                              false});
    else
        work(any_key_source(job));
}

/* A pixel's place on its line. */
struct station {
    int32_t line, position;
};

DEVICE_FUNCTION place place_of(const line_set &lines, station at)
{
    point found = line_point(&lines, at.line, at.position);
    return {found.x, found.y, true};
}

template <class Keys>
DEVICE_FUNCTION uint32_t key_of(const sort_views &job, const Keys &keys, pixel here, station at)
{
    return pixel_key(keys.from_image ? pixel_at(job.key_image, place_of(job.lines, at)) : here,
                     &keys.rule);
}

template <class Keys>
DEVICE_FUNCTION bool is_selected(const sort_views &job, const Keys &keys, pixel here, uint32_t key,
                                 station at)
{
    bool admitted = !job.spans.masked ||
                    mask_admits(pixel_at(job.mask, place_of(job.lines, at)), job.mask.format);
    return span_selects(&job.spans, keys.format.type, pixel_level(here, keys.format), admitted,
                        key_is_nan(key, &keys.rule));
}

/* Not for the first pixel of a line. `before` is where the previous one lies in the source. */
template <class Keys>
DEVICE_FUNCTION bool is_cut(const sort_views &job, const Keys &keys, pixel here, station at,
                            place before)
{
    return span_cut_by_length(&job.spans, at.line, at.position) ||
           (job.spans.edges &&
            span_cut_by_edge(&job.spans, keys.format.type,
                             pixel_level(pixel_at(job.source, before), keys.format),
                             pixel_level(here, keys.format)));
}

/* A bit for each of some consecutive pixels.
 *
 * Spans are sorted all at once, by the number of their group and then by key. A group is a span and
 * the unselected pixels before it, which stay in front because their key is taken as 0. */
template <class Bits>
struct span_bits {
    Bits selected, cut;
    Bits follows_selected; /* The pixel before is selected. */

    DEVICE_FUNCTION Bits opens_span() const
    {
        return selected & (cut | ~follows_selected);
    }

    DEVICE_FUNCTION Bits opens_group() const
    {
        return follows_selected & (cut | ~selected);
    }
};
