#include "core/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>

namespace fragpool {
namespace {

template <class... Arguments>
std::string digits_of(Arguments... arguments) {
    std::array<char, 32> room{};
    return {room.data(), std::to_chars(room.data(), room.data() + room.size(), arguments...).ptr};
}

} // namespace

Piece::Piece(float number) : owned_(digits_of(number)) {}

Piece::Piece(const Sizes& sizes) {
    for (const auto size : sizes) {
        owned_ += cat(owned_.empty() ? "" : ",", size);
    }
}

Piece::Piece(const Reals& reals) {
    for (const float real : reals) {
        owned_ += cat(owned_.empty() ? "" : ",", real);
    }
}

Piece::Piece(const Shape& shape) : owned_(cat("[", shape.sizes(), "] ", name_of(shape.layout()))) {}

std::string Piece::decimal(std::int64_t number) {
    return std::to_string(number);
}

std::string concatenate(std::initializer_list<Piece> pieces) {
    std::string text;
    for (const auto& piece : pieces) {
        text += piece.text();
    }
    return text;
}

std::string hex(std::uint64_t number) {
    return digits_of(number, 16);
}

std::string numbered(std::string_view source) {
    constexpr std::size_t margin = 5;
    std::string listing;
    for (int line = 1; !source.empty(); ++line) {
        const auto length = std::min(source.find('\n'), source.size());
        const auto number = cat(line);
        listing.append(margin - std::min(margin, number.size()), ' ');
        listing += cat(number, " | ", source.substr(0, length), "\n");
        source.remove_prefix(std::min(length + 1, source.size()));
    }
    return listing;
}

} // namespace fragpool
