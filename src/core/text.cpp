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

struct Appender {
    std::string& text;

    void operator()(const char* piece) const { text += piece; }
    void operator()(const std::string_view* piece) const { text += *piece; }
    void operator()(const std::string* piece) const { text += *piece; }
    void operator()(float number) const { text += digits_of(number); }
    void operator()(std::int64_t number) const { text += digits_of(number); }
    void operator()(DType dtype) const { text += name_of(dtype); }
    void operator()(Reduction reduction) const { text += name_of(reduction); }
    void operator()(const Shape* shape) const {
        text += cat("[", shape->sizes(), "] ", name_of(shape->layout()));
    }
    template <class List>
    void operator()(const List* numbers) const {
        for (std::size_t i = 0; i < numbers->size(); ++i) {
            text += cat(i > 0 ? "," : "", (*numbers)[i]);
        }
    }
};

} // namespace

void Piece::append_to(std::string& text) const {
    std::visit(Appender{text}, what_);
}

std::string concatenate(std::initializer_list<Piece> pieces) {
    std::string text;
    for (const auto& piece : pieces) {
        piece.append_to(text);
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
