#pragma once

#include "reference/values.hpp"

#include <fragpool/options.hpp>

#include <functional>
#include <optional>
#include <vector>

// Every window spelled out tap by tap. Slow and plain, and sharing no arithmetic with the library.

namespace test::reference {

struct Tap {
    std::size_t element; ///< In the input's host order.
    std::int64_t index;  ///< Of the kind that the options ask for.
    double share = 1;    ///< Of the element in its bin.
    bool is_fill = false;
};

struct Box {
    std::vector<Tap> taps; ///< The real ones, in row-major order.
    double padded_count;
    bool is_void = false; ///< Its box is not sound.
};

struct Geometry {
    fragpool::Shape output;
    /// Of an element of the output, in its host order.
    std::function<Box(std::size_t)> box;

    std::size_t boxes() const { return static_cast<std::size_t>(output.elements()); }
};

/// Whether there is an output, and each window has a real element.
bool fits(const fragpool::Shape& input, const fragpool::PoolOptions& options);

/// Nothing unless the options fit.
std::optional<Geometry> geometry(const fragpool::Shape& input, const fragpool::PoolOptions& options,
                                 const Values& boxes = {});

/// The coordinates of an element, outermost first.
std::vector<std::int64_t> coordinates(std::size_t element, const fragpool::Sizes& sizes);

/// Row-major position over the axes with these letters, in this order.
std::int64_t position(const fragpool::Shape& shape, const std::vector<std::int64_t>& at,
                      std::string_view letters);

} // namespace test::reference
