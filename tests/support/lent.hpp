#pragma once

#include "support/gpu.hpp"
#include "support/random.hpp"

namespace test {

/// Where a runtime keeps a tensor.
struct Holder {
    enum class Kind { texture, array, volume, buffer };

    Kind kind;
    std::string packing;     ///< Empty for a dense buffer.
    std::int64_t margin = 0; ///< Texels on each side, or elements before and after.

    /// Of a kind: "texture", "array", "volume", "buffer" or "dense".
    static Holder any(Random& random, std::string_view kind, const fragpool::Shape& shape);
};

/// A tensor in a texture or a buffer of the app's, with junk around it and NaN in its spare lanes.
/// It is packed and read back with no help from the library. The GL object lasts as long as the
/// context.
class Lent {
public:
    Lent(fragpool::Backend& backend, const Values& values, const Holder& holder);

    /// What a write has left in the spare lanes.
    enum class Spare { zero, kept, either };
    /// All else must be as it was.
    Values read(Spare spare) const;

    fragpool::Texture texture{};
    fragpool::Buffer buffer{};
    fragpool::Tensor tensor;

private:
    std::vector<std::byte> read_all() const;

    fragpool::Shape shape_;
    fragpool::DType dtype_;
    std::vector<std::byte> before_;
    // In elements.
    std::vector<std::size_t> places_;
    std::vector<std::size_t> spare_places_;
};

unsigned make_buffer(std::span<const std::byte> bytes);
std::vector<std::byte> bytes_in_buffer(unsigned name);

} // namespace test
