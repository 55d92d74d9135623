// Each view checks its tensor and notes one `View`, which core/tensor composes with the earlier
// ones.

#include "ops/tensors/views.hpp"

#include "core/arithmetic.hpp"
#include "core/error.hpp"
#include "core/request/given.hpp"
#include "core/request/request.hpp"

#include <algorithm>

namespace fragpool {
namespace {

Result<void> check_handle(const Tensor& tensor, std::string_view role = "the tensor to view") {
    return is_left_out(tensor) ? invalid("{} is an empty handle", role) : check_not_failed(tensor);
}

Result<Tensor> oriented(const Tensor& tensor, const Oriented& view, std::string_view verb) {
    TRY(check_handle(tensor));
    const auto& shape = tensor.shape();
    if (spatial_axes_of(shape.layout()).size() != 2) {
        return invalid("a {} needs a 2D tensor, not one of shape {}", verb, shape);
    }
    auto extent = extent_of(shape);
    if (view.swaps) {
        std::swap(extent[axis::h], extent[axis::w]);
    }
    return view == Oriented{} ? Result<Tensor>(tensor)
                              : ops::make_view({tensor}, view, shape_of(extent, shape.layout()));
}

/// `channel_at` gives each of the view's `count` channels.
Result<Tensor> picked(const Tensor& tensor, std::int64_t count, auto channel_at) {
    auto extent = extent_of(tensor.shape());
    Picked view{};
    bool changes = count != extent[axis::c];
    for (std::int64_t lane = 0; lane < 4; ++lane) {
        const auto channel = std::min(lane, count - 1);
        view.channels[static_cast<std::size_t>(lane)] = channel_at(channel);
        changes = changes || channel_at(channel) != channel;
    }
    extent[axis::c] = count;
    const auto layout = with_channels(tensor.shape().layout());
    return changes ? ops::make_view({tensor}, view, shape_of(extent, layout))
                   : Result<Tensor>(tensor);
}

/// The extent of the frame that begins with this plane.
Result<Extent> frame_of(YuvFormat format, const Shape& first) {
    auto frame = extent_of(first);
    const auto channels = std::exchange(frame[axis::c], 3);
    if (format != YuvFormat::yuyv && format != YuvFormat::uyvy) {
        return channels == 1 ? Result<Extent>(frame)
                             : invalid("the Y plane of {} has shape {}, but needs one channel",
                                       enumeration<YuvFormat>[format], first);
    }
    if (channels != 4 && (channels != 2 || frame[axis::w] % 2 != 0)) {
        return invalid("the plane of {} has shape {}, but needs [H,W,2] with W even, or [H,W/2,4]",
                       enumeration<YuvFormat>[format], first);
    }
    frame[axis::w] *= channels / 2;
    return frame;
}

Result<void> check_plane(const Tensor& plane, const Tensor& first, std::string_view role) {
    TRY(check_handle(plane, role));
    const auto& state = ops::state_of(plane);
    if (plane.dtype() != DType::u8 || spatial_axes_of(plane.shape().layout()).size() != 2 ||
        state.storage.structure.yuv) {
        return invalid("{} is {} of shape {}, but needs to be 2D, u8, and no YUV view", role,
                       plane.dtype(), plane.shape());
    }
    if (!ops::is_same_backend(state.backend, ops::state_of(first).backend)) {
        return fail(ErrorCode::wrong_backend, "{} belongs to another backend", role);
    }
    return {};
}

} // namespace

Result<Tensor> ops::make_view(std::vector<Tensor> sources, const View& view, const Shape& shape) {
    // Each view keeps the one before it, since a pipeline may replace or move any of them.
    constexpr int longest_chain = 1024;
    int depth = 0;
    std::vector<Storage> storages;
    storages.reserve(sources.size());
    for (const auto& source : sources) {
        storages.push_back(state_of(source).storage);
        depth = std::max(depth, state_of(source).depth + 1);
    }
    if (depth > longest_chain) {
        return fail(ErrorCode::too_large,
                    "a view may be taken through {} others at most: take it of the tensor itself",
                    longest_chain - 1);
    }
    auto storage = view_of(storages, view, extent_of(shape));
    if (!storage) {
        return Tensor();
    }
    const auto& first = state_of(sources.front());
    TensorState state{first.backend, shape, std::move(*storage), first.named, {}, view};
    if (state.storage.structure.is_view()) {
        state.sources = std::move(sources);
        state.depth = depth;
    }
    return make_tensor(std::move(state));
}

Result<Tensor> Tensor::crop(const std::vector<Range>& ranges) const {
    TRY(check_handle(*this, "the tensor to crop"));
    const auto axes = spatial_axes_of(shape().layout());
    if (ranges.size() != axes.size()) {
        return invalid("the crop has {} ranges, but shape {} has {} spatial axes", ranges.size(),
                       shape(), axes.size());
    }
    Extent start{};
    auto extent = extent_of(shape());
    for (std::size_t i = 0; i < axes.size(); ++i) {
        const auto [begin, end] = ranges[i];
        if (begin < 0 || begin >= end || end > extent[axes[i]]) {
            return invalid("the crop {}:{} is empty, or outside axis {} of shape {}", begin, end,
                           axis::letter(axes[i]), shape());
        }
        start[axes[i]] = begin;
        extent[axes[i]] = end - begin;
    }
    return ops::make_view({*this}, Cropped{start}, shape_of(extent, shape().layout()));
}

Result<Tensor> Tensor::turn(int degrees) const {
    if (degrees < 0 || degrees > 270 || degrees % 90 != 0) {
        return invalid("a turn is 0, 90, 180 or 270 degrees, not {}", degrees);
    }
    return oriented(*this, {degrees % 180 != 0, degrees >= 180, degrees == 90 || degrees == 180},
                    "turn");
}

Result<Tensor> Tensor::mirror() const {
    return oriented(*this, {.flips_x = true}, "mirror");
}

Result<Tensor> Tensor::flip() const {
    return oriented(*this, {.flips_y = true}, "flip");
}

Result<Tensor> Tensor::channels(const Sizes& list) const {
    TRY(check_handle(*this));
    const auto count = extent_of(shape())[axis::c];
    const auto is_there = [&](std::int64_t channel) { return channel >= 0 && channel < count; };
    if (list.empty() || list.size() > 4 || !all_of(list, is_there)) {
        return invalid("the channels {} are not one to four of the {} that shape {} has", list,
                       count, shape());
    }
    return picked(*this, std::ssize(list),
                  [&](std::int64_t i) { return list[static_cast<std::size_t>(i)]; });
}

Result<Tensor> Tensor::channel_range(Range range) const {
    TRY(check_handle(*this));
    const auto count = extent_of(shape())[axis::c];
    if (range.begin < 0 || range.begin >= range.end || range.end > count) {
        return invalid("the channels {}:{} are none, or not among the {} that shape {} has",
                       range.begin, range.end, count, shape());
    }
    return picked(*this, range.end - range.begin, [&](std::int64_t i) { return range.begin + i; });
}

Result<Tensor> Tensor::in_layout(Layout layout) const {
    TRY(check_handle(*this));
    const auto ours = name_of(shape().layout());
    const auto theirs = name_of(layout);
    if (!std::is_permutation(ours.begin(), ours.end(), theirs.begin(), theirs.end())) {
        return invalid("layout '{}' does not have the same axes as {}", theirs, ours);
    }
    return ops::make_view({*this}, Reshaped{}, shape_of(extent_of(shape()), layout));
}

Result<Tensor> ops::decoded(const std::vector<Tensor>& planes, Decoded view, YuvRange usual) {
    const auto name = enumeration<YuvFormat>[view.format];
    if (name.empty()) {
        return invalid("YUV format {} is unknown", static_cast<int>(view.format));
    }
    TRY(Given(view.options).check("yuv"));
    view.options.range = view.options.range == YuvRange::automatic ? usual : view.options.range;
    // By pairs of formats.
    constexpr std::array<std::size_t, 3> plane_counts{2, 3, 1};
    const auto count = plane_counts[static_cast<std::size_t>(view.format) / 2];
    if (planes.size() != count) {
        return invalid("{} has {} plane{}, not {}", name, count, count > 1 ? "s" : "",
                       planes.size());
    }
    const auto& first = planes.front();
    TRY(check_plane(first, first, "the first plane"));
    const auto frame = TRY(frame_of(view.format, first.shape()));
    auto chroma = frame;
    chroma[axis::h] = ceil_div(frame[axis::h], 2);
    chroma[axis::w] = (ceil_div(frame[axis::w], 2) - 1) * view.pixel_stride + 1;
    chroma[axis::c] = count == 2 ? 2 : 1;
    const auto layout = name_of(first.shape().layout())[0] == 'n' ? Layout::nhwc : Layout::hwc;
    for (const auto& plane : std::span(planes).subspan(1)) {
        TRY(check_plane(plane, first, "a chroma plane"));
        if (extent_of(plane.shape()) != chroma) {
            return invalid("a chroma plane has shape {}, but {} with a Y plane of {} needs {}",
                           plane.shape(), name, first.shape(), shape_of(chroma, layout));
        }
    }
    const auto shape = shape_of(frame, layout);
    TRY(check_tensor(shape, DType::u8, "the frame's"));
    return make_view(planes, view, shape);
}

Result<Tensor> Tensor::yuv(YuvFormat format, const std::vector<Tensor>& planes,
                           const YuvOptions& options) {
    return ops::decoded(planes, {format, options}, YuvRange::limited);
}

} // namespace fragpool
