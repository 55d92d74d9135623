#pragma once

#include <fragpool/export.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <utility>
#include <vector>

namespace fragpool {

/// A short list of integers, written `3` or `{3, 5}`. Its `[]` is unchecked.
class Sizes {
public:
    Sizes() = default;
    Sizes(std::int64_t value) : values_{value} {}
    Sizes(std::floating_point auto fraction) = delete;
    Sizes(std::initializer_list<std::int64_t> values) : values_(values) {}
    Sizes(std::vector<std::int64_t> values) : values_(std::move(values)) {}

    bool empty() const { return values_.empty(); }
    std::size_t size() const { return values_.size(); }
    std::int64_t operator[](std::size_t index) const { return values_[index]; }
    auto begin() const { return values_.begin(); }
    auto end() const { return values_.end(); }

    bool operator==(const Sizes&) const = default;

private:
    std::vector<std::int64_t> values_;
};

/// The positions on one axis from `begin` up to `end`, which is left out.
struct Range {
    std::int64_t begin{};
    std::int64_t end{};
};

/// The order of a tensor's axes in host memory: batch `n`, channels `c`, spatial `d`, `h`, `w`.
enum class Layout { hw, hwc, chw, nc, nw, nwc, ncw, nhwc, nchw, ndhwc, ncdhw, w, nhw };

/// Gives the enumerator's name, or nothing for a value outside the enum.
FRAGPOOL_API std::string_view name_of(Layout layout);

/// A tensor's sizes, outermost first, and what each axis means. The call that receives a shape
/// checks it. Its `[]` is unchecked.
class FRAGPOOL_API Shape {
public:
    Shape() = default;

    /// Takes the usual layout for the rank. For ranks 1 to 5 that is `w`, `hw`, `hwc`, `nhwc` and
    /// `ndhwc`.
    explicit Shape(Sizes sizes);
    Shape(std::initializer_list<std::int64_t> sizes) : Shape(Sizes(sizes)) {}
    Shape(Layout layout, Sizes sizes) : sizes_(std::move(sizes)), layout_(layout) {}

    Layout layout() const { return layout_; }
    const Sizes& sizes() const { return sizes_; }
    std::size_t rank() const { return sizes_.size(); }
    std::int64_t operator[](std::size_t axis) const { return sizes_[axis]; }

    /// Gives the product of the sizes. It saturates in place of overflowing, and is 0 if a size is
    /// negative.
    std::int64_t elements() const;

    bool operator==(const Shape&) const = default;

private:
    Sizes sizes_;
    Layout layout_{};
};

} // namespace fragpool
