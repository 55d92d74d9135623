#include "support/embedded.hpp"

#include "reference/views.hpp"
#include "support/gpu.hpp"

#include <algorithm>
#include <numeric>

namespace test {

using namespace fragpool;

namespace {

/// One view, on the GPU and as a copy.
struct Viewing {
    std::function<Tensor(const Tensor&)> view;
    std::function<Values(const Values&)> copy;
};

// Each of these makes `extent` that of the tensor which its view shows.

Viewing any_crop(Random& random, Layout layout, Extent& extent) {
    std::vector<Range> ranges;
    for (const Axis a : spatial_axes_of(layout)) {
        const auto begin = random.between(0, 3);
        ranges.push_back({begin, begin + extent[a]});
        extent[a] += begin + random.between(0, 3);
    }
    return {[=](const Tensor& x) { return must(x.crop(ranges)); },
            [=](const Values& x) { return cropped(x, ranges); }};
}

Viewing any_channels(Random& random, bool may_reorder, Extent& extent) {
    const auto count = extent[axis::c];
    const auto begin = random.among({0, 1, 2, 3, 4, 7});
    extent[axis::c] += begin + random.between(0, 2);
    std::vector<std::int64_t> list(static_cast<std::size_t>(count));
    std::iota(list.begin(), list.end(), begin);
    const bool reorders = may_reorder && count <= 4 && random.one_in(2);
    if (reorders) {
        std::reverse(list.begin(), list.end());
        list.back() = random.between(0, begin);
    }
    return {[=](const Tensor& x) {
                return must(reorders ? x.channels(list) : x.channel_range({begin, begin + count}));
            },
            [=](const Values& x) { return reference::with_channels(x, list); }};
}

Viewing any_orientation(Random& random, Extent& extent) {
    const int degrees = random.among({0, 90, 180, 270});
    if (degrees == 0) {
        return {[](const Tensor& x) { return must(x.mirror()); }, reference::mirrored};
    }
    if (degrees != 180) {
        std::swap(extent[axis::h], extent[axis::w]);
    }
    return {[=](const Tensor& x) { return must(x.turn(degrees)); },
            [=](const Values& x) { return reference::turned(x, degrees); }};
}

} // namespace

Embedded::Embedded(Backend& backend, Random& random, const Values& part, Use use)
    : Embedded(backend, random, part,
               random.among({"plain", "plain", "plain", "crop", "turn", "channels"}), use) {}

Embedded::Embedded(Backend& backend, Random& random, const Values& part, std::string_view kind,
                   Use use, std::string_view holder) {
    const auto layout = part.shape.layout();
    auto extent = extent_of(part.shape);
    std::vector<Viewing> viewings;
    for (auto left = kind == "plain" ? 0 : random.among({1, 2, 4}); left > 0; --left) {
        if (kind == "turn" && use == Use::read && spatial_axes_of(layout).size() == 2) {
            viewings.push_back(any_orientation(random, extent));
        } else if (kind == "channels" && name_of(layout).find('c') != std::string_view::npos) {
            viewings.push_back(any_channels(random, use == Use::read, extent));
        } else {
            viewings.push_back(any_crop(random, layout, extent));
        }
        kind = random.among({"crop", "turn", "channels"});
    }
    std::reverse(viewings.begin(), viewings.end());
    places_ = whole_ = random.values(shape_of(extent, layout), part.dtype);
    std::iota(places_.data.begin(), places_.data.end(), 0);
    for (const auto& viewing : viewings) {
        places_ = viewing.copy(places_);
    }
    for (std::size_t i = 0; i < part.data.size(); ++i) {
        whole_.data[static_cast<std::size_t>(places_.data[i])] = part.data[i];
    }
    const bool can_be_drawn = backend.info().f32_targets || !is_float(part.dtype) ||
                              holder == "buffer" || holder == "dense";
    if (holder == "bytes" && !whole_.data.empty()) {
        in_bytes_.emplace(backend, random, whole_);
    } else if (holder != "own" && !whole_.data.empty() && (use == Use::read || can_be_drawn)) {
        lent_.emplace(backend, whole_, Holder::any(random, holder, whole_.shape));
    }
    tensor = around_ = lent_       ? lent_->tensor
                       : in_bytes_ ? in_bytes_->tensor
                                   : upload(backend, whole_);
    for (const auto& viewing : viewings) {
        tensor = viewing.view(tensor);
    }
}

Values Embedded::written(Backend& backend) {
    const auto got = lent_       ? lent_->read(Lent::Spare::either)
                     : in_bytes_ ? in_bytes_->read(backend)
                                 : download(backend, around_);
    Values part{tensor.shape(), tensor.dtype(), {}};
    for (const auto number : places_.data) {
        const auto place = static_cast<std::size_t>(number);
        part.data.push_back(whole_.data[place] = got.data[place]);
    }
    check_equal(got, whole_);
    return part;
}

void Embedded::check(Backend& backend, const Values& expected, Tolerance tolerance) {
    check_equal(written(backend), expected, tolerance);
}

Tensor upload_as_yuv(Backend& backend, Random& random, Values& values) {
    const auto height = values.shape[1];
    const auto width = values.shape[2];
    const auto format = static_cast<YuvFormat>(random.between(0, width % 2 == 0 ? 5 : 3));
    const auto plane = [&](std::int64_t shrunk, std::int64_t channels) {
        const Shape shape{1, (height + shrunk - 1) / shrunk, (width + shrunk - 1) / shrunk,
                          channels};
        return upload(backend, random.values(shape, DType::u8));
    };
    const auto planes = format >= YuvFormat::yuyv ? std::vector{plane(1, 2)}
                        : format >= YuvFormat::i420
                            ? std::vector{plane(1, 1), plane(2, 1), plane(2, 1)}
                            : std::vector{plane(1, 1), plane(2, 2)};
    const auto frame = must(Tensor::yuv(format, planes));
    std::vector<std::int64_t> channels(static_cast<std::size_t>(values.shape[3]));
    std::generate(channels.begin(), channels.end(), [&] { return random.between(0, 2); });
    values = reference::with_channels(download(backend, frame), channels);
    return must(frame.channels(channels));
}

Tensor upload_in_views(Backend& backend, Random& random, const Values& values) {
    return Embedded(backend, random, values, Embedded::Use::read).tensor;
}

} // namespace test
