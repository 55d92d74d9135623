// Below the API every tensor has the same five axes, whatever its rank and layout.

#pragma once

#include <fragpool/dtype.hpp>
#include <fragpool/result.hpp>
#include <fragpool/shape.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "core/ranges.hpp"

namespace fragpool {

using Axis = std::size_t;

namespace axis {
inline constexpr Axis n = 0;
inline constexpr Axis d = 1;
inline constexpr Axis h = 2;
inline constexpr Axis w = 3;
inline constexpr Axis c = 4;
inline constexpr std::array all{n, d, h, w, c};
inline constexpr std::array innermost_first{c, w, h, d, n};
inline constexpr std::string_view letters = "ndhwc";

constexpr std::string_view letter(Axis a) {
    return letters.substr(a, 1);
}
} // namespace axis

template <class T>
using PerAxis = std::array<T, axis::all.size()>;

/// An axis that the layout lacks has size 1.
using Extent = PerAxis<std::int64_t>;

/// Outermost first.
std::vector<Axis> axes_of(Layout layout);
std::vector<Axis> spatial_axes_of(Layout layout);

/// Itself, or else one that has the same axes and then channels.
Layout with_channels(Layout layout);

Extent extent_of(const Shape& shape);
Shape shape_of(const Extent& extent, Layout layout);

/// Saturates rather than overflows.
std::int64_t elements_of(const Extent& extent);

/// The step of each listed axis when they are counted in row-major order; 0 for the others.
Extent row_major_steps(const Extent& extent, const std::vector<Axis>& order);

/// Whether host memory holds the elements in `ndhwc` order.
bool is_channels_last(const Shape& shape);

/// All that a plan knows of a tensor.
struct TensorType {
    Shape shape;
    DType dtype{};

    std::size_t bytes() const {
        return static_cast<std::size_t>(shape.elements()) * size_of(dtype);
    }

    bool operator==(const TensorType&) const = default;
};

/// The tensors that an operator is planned for.
struct Signature {
    TensorType leading; ///< Its input, or the outputs of a program.
    /// Its other inputs by port, as far as they are known.
    std::map<std::string, TensorType, std::less<>> others{};

    TensorType type_of(std::string_view port, const TensorType& assumed) const {
        const auto known = others.find(port);
        return known != others.end() ? known->second : assumed;
    }

    bool operator==(const Signature&) const = default;
};

/// The ports of the library's operators are named after the fields of `Bindings`, or of their
/// options.
namespace port {
inline constexpr const char* input = "input";
inline constexpr const char* output = "output";
inline constexpr const char* indices = "indices";
inline constexpr const char* output_gradient = "output_gradient";
inline constexpr const char* points = "points";
inline constexpr const char* boxes = "boxes";
inline constexpr const char* rects = "rects";
inline constexpr const char* matrices = "matrices";
inline constexpr const char* scores = "scores";
inline constexpr const char* extras = "extras";
inline constexpr const char* table = "table";
inline constexpr const char* mask = "mask";
/// The result of a map. No input of one can have this name.
inline constexpr const char* mapped = "the result";
} // namespace port

/// `user` is what needs two spatial axes.
Result<void> check_2d(const Shape& shape, std::string_view user);

/// `role` names the tensor in the message.
Result<void> check_tensor(const Shape& shape, DType dtype, std::string_view role);

} // namespace fragpool
