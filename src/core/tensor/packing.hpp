// The order of a tensor's texels, in the letters of `Backend::borrow`: `n`, `d`, `h` and `w` are
// the axes, `s` is the group of four channels, and commas part the layers, the rows and the
// columns. Within a part the last letter runs fastest. A dense buffer has `c`, the channel, in
// place of `s`.

#pragma once

#include "core/tensor/shape.hpp"

#include <string>

namespace fragpool {

/// Texels that one position's channels fill.
constexpr std::int64_t groups_of(std::int64_t channels) {
    return (channels + 3) / 4;
}

/// With its channels counted in groups.
inline Extent in_groups(Extent extent) {
    extent[axis::c] = groups_of(extent[axis::c]);
    return extent;
}

constexpr Axis axis_of(char letter) {
    return letter == 's' ? axis::c : axis::letters.find(letter);
}

/// Of our own pictures.
inline constexpr const char* own_packing = "ndh,ws";

class Packing {
public:
    /// For the columns, the rows and the layers.
    template <class T>
    using PerPart = std::array<T, 3>;

    Packing() = default;
    /// Leaves out a batch, a depth or a group of which the extent has only one. That takes a
    /// multiplication out of every tap.
    Packing(std::string_view letters, const Extent& extent);

    /// An app's, for a `holder` that has so many parts.
    static Result<Packing> parse(std::string_view letters, const Shape& shape, std::size_t parts,
                                 std::string_view holder);
    /// Of a buffer in host order.
    static Packing dense(const Shape& shape);

    const std::string& letters() const { return letters_; }
    PerPart<std::string_view> parts() const;
    bool is_one_run() const { return !contains(letters_, ','); }
    bool is_dense() const { return contains(letters_, 'c'); }

    /// Of a cell in a tensor of that extent. Both count their channels in groups.
    PerPart<std::int64_t> texel_of(const Extent& cell, const Extent& extent) const;
    /// The texels that a tensor of that extent takes.
    PerPart<std::int64_t> size_for(const Extent& extent) const;
    /// Whether it gives each element of that extent the same texel as the other does.
    bool agrees_with(const Packing& other, const Extent& extent) const;

    bool operator==(const Packing&) const = default;

private:
    std::string letters_; ///< Short enough to need no heap.
};

} // namespace fragpool
