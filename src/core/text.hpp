#pragma once

#include <fragpool/dtype.hpp>
#include <fragpool/options.hpp>
#include <fragpool/shape.hpp>

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace fragpool {

/// Anything that messages and generated source are made of, as text.
class Piece {
public:
    Piece(const char* text) : borrowed_(text) {}
    Piece(std::string_view text) : borrowed_(text) {}
    Piece(const std::string& text) : borrowed_(text) {}
    Piece(float number);
    Piece(const Sizes& sizes);
    Piece(const Reals& reals);
    Piece(const Shape& shape);
    Piece(DType dtype) : borrowed_(name_of(dtype)) {}
    Piece(Reduction reduction) : borrowed_(name_of(reduction)) {}

    Piece(std::integral auto number) : owned_(decimal(static_cast<std::int64_t>(number))) {}

    std::string_view text() const { return owned_.empty() ? borrowed_ : owned_; }

private:
    static std::string decimal(std::int64_t number);

    std::string_view borrowed_;
    std::string owned_;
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
