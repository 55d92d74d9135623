#include "core/text.hpp"

namespace fragpool {
namespace {

std::string with_commas(const auto& numbers) {
    std::string text;
    for (const auto number : numbers) {
        text += fmt::format("{}{}", text.empty() ? "" : ",", number);
    }
    return text;
}

} // namespace

std::string text_of(const Sizes& sizes) {
    return with_commas(sizes);
}

std::string text_of(const Reals& reals) {
    return with_commas(reals);
}

std::string text_of(const Shape& shape) {
    return fmt::format("[{}] {}", shape.sizes(), name_of(shape.layout()));
}

std::string numbered(std::string_view source) {
    std::string listing;
    for (int line = 1; !source.empty(); ++line) {
        const auto length = std::min(source.find('\n'), source.size());
        listing += fmt::format("{:5} | {}\n", line, source.substr(0, length));
        source.remove_prefix(std::min(length + 1, source.size()));
    }
    return listing;
}

} // namespace fragpool
