#pragma once

#include <fragpool/dtype.hpp>
#include <fragpool/result.hpp>
#include <fragpool/shape.hpp>

#include <map>

namespace fragpool {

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
inline constexpr const char* mask = "mask";
/// The result of a map. No input of one can have this name.
inline constexpr const char* mapped = "the result";
} // namespace port

/// `role` names the tensor in the message.
Result<void> check_tensor(const Shape& shape, DType dtype, std::string_view role);

} // namespace fragpool
