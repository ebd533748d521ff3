#include "chain.h"

void append_outline(std::string &bytes, const pxw_image &view)
{
    const pxw_channel &first = view.channel[0];
    const pxw_yuv &yuv = view.yuv;
    if (!has_several_sizes(view))
        append_bytes(bytes, std::array<int64_t, 4>{view.width, view.height, first.pixel_stride,
                                                   first.row_stride});
    append_bytes(bytes,
                 std::array<int32_t, 14>{view.channels, view.type, view.memory, view.count,
                                         view.images != nullptr, view.gpu, view.alpha, yuv.matrix,
                                         yuv.full_range, yuv.bits, yuv.low_zeros, yuv.half_width,
                                         yuv.half_height, has_several_sizes(view)});
}

bool lend_lists(const std::vector<Step> &steps, int32_t count)
{
    bool any = false;
    for (const Step &step : steps)
        for (const auto &[option, array] : step.lent) {
            if (!is_list(array.object))
                continue;
            if (nb::len(array.object) != size_t(count))
                wrong_value("%s is a list of %zu, but must have an array for each of %d images",
                            array.name, nb::len(array.object), count);
            any = true;
        }
    return any;
}

void check_rows(const std::vector<Step> &steps, int32_t count)
{
    for (const Step &step : steps)
        for (const pxw_value &value : step.values)
            if (value.rows && value.count != count)
                wrong_value("%s has %d rows, but must have one for each of %d images",
                            value.option->name + 2, value.count, count);
}

/* The library compares their size and count with those of the step's input. */
const pxw_image &Chain::add_indices(const Value &given, const Image &source, Queue &queue)
{
    auto &[array, view] =
        indices.emplace_back(Array(given.name, given.object, Access::write), pxw_image{});
    size_t rows = source.form.batch;
    if (array.axes != rows + 2)
        wrong_value("%s has the shape %R, but must have %zu axes", given.name, array.shape().ptr(),
                    rows + 2);
    queue.add(array);
    view.channel[0].data = array.as_indices(array.shape(), gpu_of(source.view));
    view.count = rows ? array.size(0) : 1;
    view.height = array.size(rows);
    view.width = array.size(rows + 1);
    return view;
}

Chain::Chain(const std::vector<Step> &steps, const Image &source, const Form &form,
             const pxw_image *out, Queue &queue, int index)
    : source(source.view), is_part(index != WHOLE), steps(steps), index(index), out(out),
      channels(channels_of(form.order))
{
    request.reserve(512);
    append_bytes(request, channels);
    for (const Step &step : steps) {
        request += step.bytes;
        for (const pxw_value &value : step.values)
            if (value.rows)
                append_bytes(request, index);
        for (auto [option, given] : step.lent) {
            if (is_part && is_list(given.object))
                given.object = given.object[index];
            pxw_value &value = lent.emplace_back();
            value.option = option;
            if (option->kind == PXW_VALUE_INDICES) {
                value.image = &add_indices(given, source, queue);
            } else {
                value.image =
                    &guides.emplace_back(Image::guide(given.name, given.object, source)).view;
                guides.back().join(queue);
            }
            append_bytes(request, option);
            append_outline(request, *value.image);
            append_bytes(request, value.image->channel);
            append_bytes(request, value.image->image_stride);
            /* Its pixels may have changed since a plan read them for an earlier step. */
            if (option->read_once)
                append_bytes(request, step.serial);
        }
    }
    values_size = request.size();
    append_outline(request, source.view);
    append_bytes(request, std::array<int, 3>{form.axes, form.batch, out != nullptr});
    if (out)
        append_outline(request, *out);
}

pxw_status Chain::fit(pxw_context *context, const pxw_front_end &front_end)
{
    std::vector<std::vector<pxw_value>> all;
    std::vector<pxw_written_step> written;
    auto next = lent.begin();
    for (const Step &step : steps) {
        std::vector<pxw_value> &own = all.emplace_back(step.values);
        for (pxw_value &value : own) {
            if (is_part && value.rows) {
                value.rows += ptrdiff_t(index) * value.option->count;
                value.count = 1;
            }
        }
        for (size_t i = 0; i < step.lent.size(); i++)
            own.push_back(*next++);
        written.push_back({step.info, own.data(), own.size()});
    }
    pxw_chain_params params;
    pxw_chain_params_init(&params, sizeof params);
    params.steps = written.data();
    params.step_count = written.size();
    params.destination = out;
    params.channels = channels;
    const pxw_chain *chain;
    pxw_status status = pxw_chain_create(context, &front_end, &source, &params, &chain);
    fitted.reset(chain);
    return status;
}

void Chain::warn_of_images(const pxw_front_end &front_end) const
{
    for (const pxw_value &value : lent)
        pxw_warn_of_image(&front_end, &value);
}
