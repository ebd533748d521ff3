/* What a sort needs to know of each pixel: its key, whether it is selected, and whether its line is
 * cut before it. Both the sort on chip and the sort in global memory ask here. */
#pragma once

#include "cuda/words.cuh"

struct sort_views {
    word_view source, destination, key_image, mask;
    key_rule key;
    line_set lines;
    span_rule spans;
    bool plain;   /* Colour by its own luminance, with no mask and no cuts. */
    bool apart;   /* The source stays whole while the destination is written. */
    bool crossed; /* They share pixels, but not channel for channel. */
    bool scales;
    scale_stage scale;
};

/* A pixel's place on its line. */
struct station {
    int32_t line, position;
};

DEVICE_FUNCTION place place_of(const line_set &lines, station at)
{
    point found = line_point(&lines, at.line, at.position);
    return {found.x, found.y, true};
}

/* Unless `Format` is pixel_format itself, the job is a plain one, and most of its rules are
 * constants. */
template <class Format>
struct inquiry {
    static constexpr bool PLAIN = !std::is_same_v<Format, pixel_format>;
    static constexpr int BATCH = PLAIN ? 12 : 3;
    const sort_views &job;
    Format format;
    key_rule key = PLAIN ? key_rule_make(PXW_KEY_LUMINANCE, format, job.key.order) : job.key;
    span_rule spans = job.spans;

    DEVICE_FUNCTION bool has_key_image() const
    {
        return !PLAIN && job.key_image.format.channels > 0;
    }

    DEVICE_FUNCTION uint32_t key_of(pixel here, station at) const
    {
        return pixel_key(has_key_image() ? pixel_at(job.key_image, place_of(job.lines, at)) : here,
                         &key);
    }

    DEVICE_FUNCTION bool selects(pixel here, uint32_t its_key, station at) const
    {
        bool admitted = PLAIN || !spans.masked ||
                        mask_admits(pixel_at(job.mask, place_of(job.lines, at)), job.mask.format);
        return span_selects(&spans, format.type, pixel_level(here, format), admitted,
                            key_is_nan(its_key, &key));
    }

    DEVICE_FUNCTION bool may_cut() const
    {
        return !PLAIN && (spans.length != 0 || spans.edges);
    }

    /* Not for the first pixel of a line. `before` is where the previous one lies in the source. */
    DEVICE_FUNCTION bool cuts(pixel here, station at, place before) const
    {
        return span_cut_by_length(&spans, at.line, at.position) ||
               (spans.edges && span_cut_by_edge(&spans, format.type,
                                                pixel_level(pixel_at(job.source, before), format),
                                                pixel_level(here, format)));
    }
};

template <class Work>
DEVICE_FUNCTION void with_inquiry(const sort_views &job, Work work)
{
    pixel_format format = job.source.format;
    if (job.plain && format.type == PXW_U8)
        work(inquiry<rgb8>{job});
    else if (job.plain && format.type == PXW_F32)
        work(inquiry<rgb32>{job});
    else
        work(inquiry<pixel_format>{job, format});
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
