#include "reference/xnnpack.hpp"

#include <xnnpack.h>

#include <stdexcept>
#include <string>
#include <tuple>

// Written against Debian 12's XNNPACK. Later ones split setup in two, and the build leaves them
// out.

namespace test {
namespace {

using namespace fragpool;

void check(xnn_status status) {
    if (status != xnn_status_success) {
        throw std::runtime_error("XNNPACK status " + std::to_string(status));
    }
}

std::uint32_t at(const Sizes& sizes, std::size_t axis, std::uint32_t fallback = 0) {
    return sizes.empty() ? fallback
                         : static_cast<std::uint32_t>(sizes[std::min(axis, sizes.size() - 1)]);
}

/// XNNPACK's functions for one dtype, and the arguments that only that dtype takes.
template <class Element>
struct Kernels;

template <>
struct Kernels<float> {
    static constexpr auto create_max = xnn_create_max_pooling2d_nhwc_f32;
    static constexpr auto setup_max = xnn_setup_max_pooling2d_nhwc_f32;
    static constexpr auto create_avg = xnn_create_average_pooling2d_nhwc_f32;
    static constexpr auto setup_avg = xnn_setup_average_pooling2d_nhwc_f32;
    static constexpr auto create_global = xnn_create_global_average_pooling_nwc_f32;
    static constexpr auto setup_global = xnn_setup_global_average_pooling_nwc_f32;
    static constexpr std::tuple<> quantisation{};
    static auto bounds(const Clamp& clamp) { return std::tuple(clamp.lo, clamp.hi); }
};

template <>
struct Kernels<std::uint8_t> {
    static constexpr auto create_max = xnn_create_max_pooling2d_nhwc_u8;
    static constexpr auto setup_max = xnn_setup_max_pooling2d_nhwc_u8;
    static constexpr auto create_avg = xnn_create_average_pooling2d_nhwc_qu8;
    static constexpr auto setup_avg = xnn_setup_average_pooling2d_nhwc_qu8;
    static constexpr auto create_global = xnn_create_global_average_pooling_nwc_qu8;
    static constexpr auto setup_global = xnn_setup_global_average_pooling_nwc_qu8;
    static constexpr std::tuple quantisation{std::uint8_t{0}, 1.0F, std::uint8_t{0}, 1.0F};
    static auto bounds(const Clamp& /*clamp*/) {
        return std::tuple(std::uint8_t{0}, std::uint8_t{255});
    }
};

template <class Element>
xnn_operator_t prepare_nhwc(Reduction reduction, const PoolOptions& options, const Shape& shape,
                            const void* input, void* output) {
    using K = Kernels<Element>;
    const auto* x = static_cast<const Element*>(input);
    auto* y = static_cast<Element*>(output);
    const auto size = [&](std::size_t axis) { return static_cast<std::size_t>(shape[axis]); };
    const auto& pad = options.pad;
    const std::tuple window(at(pad.before, 0), at(pad.after, 1), at(pad.after, 0),
                            at(pad.before, 1), at(options.window, 0), at(options.window, 1),
                            at(options.stride, 0, at(options.window, 0)),
                            at(options.stride, 1, at(options.window, 1)));
    const std::tuple dilation(at(options.dilation, 0, 1), at(options.dilation, 1, 1));
    const std::tuple channels(size(3), size(3), size(3));
    xnn_operator_t op = nullptr;
    const std::uint32_t flags =
        pad.mode == Padding::Mode::same ? XNN_FLAG_TENSORFLOW_SAME_PADDING : 0;
    const auto tail = std::tuple_cat(K::bounds(options.clamp), std::tuple(flags, &op));

    if (options.global) {
        check(std::apply(K::create_global, std::tuple_cat(channels, K::quantisation, tail)));
        check(K::setup_global(op, size(0), size(1) * size(2), x, y, nullptr));
    } else if (reduction == Reduction::max) {
        check(std::apply(K::create_max, std::tuple_cat(window, dilation, channels, tail)));
        check(K::setup_max(op, size(0), size(1), size(2), x, y, nullptr));
    } else {
        check(std::apply(K::create_avg, std::tuple_cat(window, channels, K::quantisation, tail)));
        check(K::setup_avg(op, size(0), size(1), size(2), x, y, nullptr));
    }
    return op;
}

} // namespace

Xnnpack::Xnnpack(Reduction reduction, const PoolOptions& options, const Shape& shape, DType dtype,
                 const void* input, void* output) {
    check(xnn_initialize(nullptr));
    xnn_operator_t op = nullptr;
    if (shape.layout() == Layout::ncw) {
        check(xnn_create_global_average_pooling_ncw_f32(at(shape.sizes(), 1), options.clamp.lo,
                                                        options.clamp.hi, 0, &op));
        check(xnn_setup_global_average_pooling_ncw_f32(
            op, at(shape.sizes(), 0), at(shape.sizes(), 2), static_cast<const float*>(input),
            static_cast<float*>(output), nullptr));
    } else {
        const auto prepare = dtype == DType::u8 ? prepare_nhwc<std::uint8_t> : prepare_nhwc<float>;
        op = prepare(reduction, options, shape, input, output);
    }
    operator_.reset(op, xnn_delete_operator);
}

void Xnnpack::run() const {
    check(xnn_run_operator(operator_.get(), nullptr));
}

} // namespace test
