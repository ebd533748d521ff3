/* Turns a map's list of operations into its program, and finds each plane a place in the tile. */
#include "base/float_mode.h"
#include "cuda/map/program.cuh"
#include "cuda/map/tile_planes.cuh"

namespace
{

using place_set = unsigned __int128;

struct plane {
    tile_place place;
    place_set covered;
};

/* Some neighbouring channels that a view holds in one way. */
struct view_part {
    pxw_image view;
    view_access access;
    int first;
    bool half_width, half_height;
};

class program_writer
{
  public:
    int places = 0;

    program_writer(map_program &program, table_columns &columns, const map_job &map)
        : program(program), columns(columns), map(map), format(view_format(&map.source))
    {
        program.flat = true;
        /* All runs arrive at once, so none may take a place that unpacking frees. */
        each_part(map.source, access_for_reading, [&](const view_part &part) { load(part); });
        for (int i = 0; i < map.list->count; i++) {
            translate(map.list->operation[i], i == 0 && program.measured.first);
            format = map.list->operation[i].to;
        }
        each_part(map.destination, access_for_writing, [&](const view_part &part) { store(part); });
    }

  private:
    map_program &program;
    table_columns &columns;
    const map_job &map;
    pixel_format format;
    plane channel[4] = {}; /* Several may share one. */
    place_set busy = 0;

    /* What it reads stays busy until the next one begins. */
    operation &begin(operation_kind kind)
    {
        busy = channel[0].covered | channel[1].covered | channel[2].covered | channel[3].covered;
        operation &made = program.listing[program.operations++];
        made.kind = kind;
        made.measured = -1;
        made.from_type = made.to_type = format.type;
        for (int c = 0; c < 4; c++)
            made.from[c] = channel[c].place;
        return made;
    }

    plane take(int pixel_size, bool half_width = false)
    {
        int size = 2 * pixel_size >> half_width;
        plane found = {0, (place_set(1) << size) - 1};
        while (found.covered & busy)
            found.place++, found.covered <<= 1;
        busy |= found.covered;
        places = std::max(places, found.place + size);
        return found;
    }

    /* Of YUV, only U and V that are neighbours count as packed. */
    template <class Work>
    void each_part(const pxw_image &view, access_finder *find, Work work)
    {
        pxw_image first = view_image(&view, 0), parts[2];
        for (int p = 0, count = view_parts(&first, parts); p < count; p++) {
            view_part part = {parts[p], access_of_batch(&view, p, find), p,
                              p > 0 && view.yuv.half_width, p > 0 && view.yuv.half_height};
            bool has_gaps = part.access.path == ACCESS_PACKED && part.access.slots > p + 1;
            if (map.general_path || (view_is_yuv(&view) && has_gaps))
                part.access.path = ACCESS_STRIDED;
            program.flat &= part.access.flat && !part.half_width && !part.half_height;
            work(part);
        }
    }

    map_run &add_run(map_side &side, const pxw_image &whole, const view_part &part, int c)
    {
        map_run &run = side.run[side.runs++];
        static_cast<pxw_channel &>(run) = part.view.channel[c];
        run.image_stride = whole.image_stride;
        run.listed = whole.images;
        run.pixel_size = type_size(format.type);
        run.strided = part.access.path == ACCESS_STRIDED;
        run.half_width = part.half_width;
        run.half_height = part.half_height;
        if (part.access.path == ACCESS_PACKED) {
            run.data = part.access.first_slot;
            run.unreadable = (part.access.slots - part.access.readable_slots) * run.pixel_size;
            run.pixel_size *= part.access.slots;
        }
        if (run.listed)
            run.column = columns.add(whole, part.first + c, run.data);
        return run;
    }

    operation &begin_regrouping(operation_kind kind, const view_part &part)
    {
        operation &made = begin(kind);
        made.slots = part.access.slots;
        made.half_width = part.half_width;
        made.half_height = kind == PACK && part.half_height;
        return made;
    }

    void load(const view_part &part)
    {
        bool packed = part.access.path == ACCESS_PACKED;
        plane *own = channel + part.first, slot[4];
        /* Planes lie before their packed run, so that a wider one can follow in its place. */
        for (int s = 0; packed && s < part.access.slots; s++) {
            bool unused = s > 0 && std::count(part.access.slot_of,
                                              part.access.slot_of + part.view.channels, s) == 0;
            slot[s] = unused ? slot[s - 1] : take(type_size(format.type), part.half_width);
        }
        for (int c = 0; c < (packed ? 1 : part.view.channels); c++) {
            map_run &run = add_run(program.source, map.source, part, c);
            own[c] = take(run.pixel_size, part.half_width);
            run.place = own[c].place;
        }
        if (!packed)
            return;
        operation &unpack = begin_regrouping(UNPACK, part);
        unpack.from[0] = own->place;
        for (int s = 0; s < part.access.slots; s++)
            unpack.to[s] = slot[s].place;
        for (int c = 0; c < part.view.channels; c++)
            own[c] = slot[part.access.slot_of[c]];
    }

    void store(const view_part &part)
    {
        const plane *own = channel + part.first;
        if (part.access.path != ACCESS_PACKED) {
            for (int c = 0; c < part.view.channels; c++)
                add_run(program.destination, map.destination, part, c).place = own[c].place;
            return;
        }
        map_run &run = add_run(program.destination, map.destination, part, 0);
        operation &pack = begin_regrouping(PACK, part);
        std::fill_n(pack.from, 4, own->place);
        for (int c = 0; c < part.view.channels; c++)
            pack.from[part.access.slot_of[c]] = own[c].place;
        run.place = pack.to[0] = take(run.pixel_size, part.half_width).place;
    }

    /* The first plane is replaced where it lies. */
    void recode(operation_kind kind, pxw_yuv yuv)
    {
        operation &made = begin(kind);
        made.half_width = yuv.half_width;
        made.half_height = yuv.half_height;
        for (int c = 1; c < 3; c++)
            channel[c] = take(type_size(format.type), kind == ENCODE_YUV && yuv.half_width);
        for (int c = 0; c < 3; c++)
            made.to[c] = channel[c].place;
    }

    void pick(const map_operation &op)
    {
        plane old[4];
        std::copy_n(channel, 4, old);
        for (int c = 0; c < 4; c++)
            channel[c] =
                c < op.to.channels && op.pick[c] != PICK_FULL_SCALE ? old[op.pick[c]] : plane{};
        for (int c = 0; c < op.to.channels; c++)
            if (op.pick[c] == PICK_FULL_SCALE) {
                operation &fill = begin(MAKE_OPAQUE);
                fill.to[0] = (channel[c] = take(type_size(format.type))).place;
            }
    }

    operation &transform(operation_kind kind, int c, pxw_type type, const shaping &rule)
    {
        operation &made = begin(kind);
        made.from[0] = channel[c].place;
        made.to_type = type;
        made.rule = rule;
        auto shares = [&](const plane &other) { return other.covered == channel[c].covered; };
        if (type_size(type) != type_size(format.type) ||
            std::count_if(channel, channel + 4, shares) > 1)
            channel[c] = take(type_size(type));
        made.to[0] = channel[c].place;
        return made;
    }

    void scale(const scale_stage &stage, bool measured)
    {
        for (int c = 0; c < format.channels; c++) {
            if (stage.kept[c] && !measured)
                continue;
            bool plain = !stage_shapes(&stage, c) &&
                         scales_at_once(format.type, stage.factor[c], stage.addend[c]);
            bool as_before = c > 0 && stage.in_shares[c] == stage.in_shares[c - 1] &&
                             stage.addend[c] == stage.addend[c - 1] &&
                             float_bits(stage.factor[c]) == float_bits(stage.factor[c - 1]);
            operation_kind kind = plain                   ? SCALE_PLANE
                                  : format.type != PXW_U8 ? SHAPE_PLANE
                                  : as_before             ? LOOK_UP
                                                          : TABULATE_AND_LOOK_UP;
            operation &made = transform(kind, c, stage.type, stage_shaping(&stage, c, format.type));
            made.copies = stage.kept[c];
            made.measured = measured ? c : -1;
        }
    }

    void weigh(operation_kind kind)
    {
        int alpha = format.channels - 1;
        for (int c = 0; c < alpha; c++)
            transform(kind, c, format.type, {}).from[1] = channel[alpha].place;
    }

    void translate(const map_operation &op, bool measured)
    {
        switch (op.kind) {
        case MAP_DECODE_YUV:
            program.decoding = op.decoding;
            return recode(DECODE_YUV, map.source.yuv);
        case MAP_MAKE_GRAY:
            begin(MAKE_GRAY);
            channel[1] = channel[3];
            channel[2] = channel[3] = {};
            return;
        case MAP_PICK:
            return pick(op);
        case MAP_SCALE:
            return scale(op.scale, measured);
        case MAP_FILL: /* Only a read that has moves leaves anything to fill. */
            return;
        case MAP_DIVIDE_BY_ALPHA:
            return weigh(DIVIDE_BY_ALPHA);
        case MAP_MULTIPLY_BY_ALPHA:
            return weigh(MULTIPLY_BY_ALPHA);
        case MAP_ENCODE_YUV:
            program.encoding = op.encoding;
            if (format.channels == 1)
                channel[1] = channel[2] = channel[0];
            return recode(ENCODE_YUV, map.destination.yuv);
        }
    }
};

} // namespace

int write_program(map_program &program, table_columns &columns, const map_job &map)
{
    int places;
    IN_DEFAULT_FLOAT_MODE(places = program_writer(program, columns, map).places);
    return places;
}
