#include "cuda/sort/word_view.cuh"

/* Its lowest set bit is the alignment of every sample. */
static uintptr_t address_bits(const pxw_channel &channel)
{
    return reinterpret_cast<uintptr_t>(channel.data) | channel.pixel_stride | channel.row_stride;
}

static int step_of(const pxw_image &image, const word_view &view, bool in_order)
{
    const pxw_channel &first = view.channel[0];
    bool alike = std::all_of(&first, &first + image.channels, [&](const pxw_channel &other) {
        return other.pixel_stride == first.pixel_stride && other.row_stride == first.row_stride;
    });
    double reach = fabs(double(first.row_stride)) * image.height + double(WORD) * image.width;
    ptrdiff_t known = view.unit == WORD ? WORD : in_order ? 3 : 1;
    return alike && first.pixel_stride == known && reach < INT32_MAX ? int(known) : 0;
}

/* So that BGR and BGRA are as quick to reach as RGB and RGBA. */
static void take_in_slot_order(word_view &view, const view_access &access)
{
    view.to_channels = view.to_slots = 0;
    for (int c = 0; c < view.format.channels; c++) {
        view.channel[c].data = access.first_slot + c;
        view.to_channels |= access.slot_of[c] << 4 * c;
        view.to_slots |= c << 4 * access.slot_of[c];
    }
}

static word_view words_of(const pxw_image &image, bool may_be_packed)
{
    word_view view = {{}, image.count > 1 ? image.image_stride : 0, view_format(&image)};
    if (image.channels == 0)
        return view;
    std::copy_n(image.channel, image.channels, view.channel);
    view_access access = access_for_writing(&image);
    bool packed = may_be_packed && access.path == ACCESS_PACKED, in_order = packed;
    for (int c = 0; c < image.channels; c++)
        in_order = in_order && access.slot_of[c] == c;
    if (packed && image.type == PXW_U8 && image.padding != PXW_PADDING_BEFORE) {
        take_in_slot_order(view, access);
        in_order = true;
    }
    uintptr_t bits = type_size(image.type) * (in_order ? access.slots : 1) | view.image_stride;
    for (int c = 0; c < (in_order ? 1 : image.channels); c++)
        bits |= address_bits(view.channel[c]);
    view.unit = 1 << __builtin_ctzl(bits);
    view.unit = view.unit < pixel_size(view.format) ? std::min(view.unit, WORD) : view.unit;
    view.step = step_of(image, view, in_order);
    view.width = access.flat ? 0 : image.width;
    return view;
}

word_view words_of(const pxw_image &batch)
{
    if (!batch.images)
        return words_of(batch, true);
    bool packed = access_of_batch(&batch, 0, access_for_writing).path == ACCESS_PACKED;
    word_view all = words_of(view_image(&batch, 0), packed);
    for (int32_t i = 1; i < batch.count; i++) {
        word_view own = words_of(view_image(&batch, i), packed);
        all.unit = std::min(all.unit, own.unit);
        all.step = all.step == own.step ? all.step : 0;
    }
    return all;
}

piece_move pieces_between(const pxw_image &from, const pxw_image &to)
{
    word_view source = words_of(from), destination = words_of(to);
    int size = pixel_size(source.format), sample = type_size(from.type);
    bool whole = source.unit >= size && source.unit == destination.unit &&
                 source.to_channels == destination.to_channels;
    auto side_of = [&](const pxw_image &image, const word_view &view) {
        piece_move::side side = {{}, view.image_stride, view.width};
        std::copy_n(whole ? view.channel : image.channel, image.channels, side.channel);
        return side;
    };
    int unit = whole ? source.unit : std::min({source.unit, destination.unit, sample});
    return {side_of(from, source), side_of(to, destination), sample, unit, divide_up(size, unit)};
}
