#pragma once

#include <fragpool/dtype.hpp>
#include <fragpool/options.hpp>
#include <fragpool/shape.hpp>

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <variant>

namespace fragpool {

/// Anything that messages and generated source are made of. It owns nothing and has no destructor,
/// which keeps the many calls of `cat` small.
class Piece {
public:
    Piece(const char* text) : what_(text) {}
    Piece(const std::string_view& text) : what_(&text) {}
    Piece(const std::string& text) : what_(&text) {}
    Piece(float number) : what_(number) {}
    Piece(const Sizes& sizes) : what_(&sizes) {}
    Piece(const Reals& reals) : what_(&reals) {}
    Piece(const Shape& shape) : what_(&shape) {}
    Piece(DType dtype) : what_(dtype) {}
    Piece(Reduction reduction) : what_(reduction) {}
    Piece(std::integral auto number) : what_(static_cast<std::int64_t>(number)) {}

    void append_to(std::string& text) const;

private:
    std::variant<const char*, const std::string_view*, const std::string*, float, std::int64_t,
                 const Sizes*, const Reals*, const Shape*, DType, Reduction>
        what_;
};

std::string concatenate(std::initializer_list<Piece> pieces);

template <class... Pieces>
std::string cat(const Pieces&... pieces) {
    return concatenate({Piece(pieces)...});
}

/// Lower case, with no prefix.
std::string hex(std::uint64_t number);

/// Each line behind its number.
std::string numbered(std::string_view source);

} // namespace fragpool
