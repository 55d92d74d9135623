#include "cli/files/print.hpp"

#include <glm/gtc/packing.hpp>

#include <cerrno>
#include <cstdio>
#include <sstream>
#include <utility>

namespace cli {
namespace {

using fragpool::DType;

constexpr std::int64_t most_in_full = 1000;
constexpr std::int64_t kept_at_each_end = 3;

std::string text_of(const Array& array, std::int64_t index) {
    switch (array.dtype) {
    case DType::f32: return digits_of(element<float>(array, index));
    case DType::f16: return digits_of(glm::unpackHalf1x16(element<std::uint16_t>(array, index)));
    case DType::u8: return digits_of(element<std::uint8_t>(array, index));
    case DType::i8: return digits_of(element<std::int8_t>(array, index));
    case DType::u16: return digits_of(element<std::uint16_t>(array, index));
    case DType::i16: return digits_of(element<std::int16_t>(array, index));
    case DType::i32: break;
    }
    return digits_of(element<std::int32_t>(array, index));
}

void print_axis(std::ostream& out, const Array& array, std::size_t axis, std::int64_t outer) {
    if (axis == array.shape.rank()) {
        out << text_of(array, outer);
        return;
    }
    const auto size = array.shape[axis];
    const bool abridged = array.shape.elements() > most_in_full && size > 2 * kept_at_each_end;
    const auto separator =
        axis + 1 == array.shape.rank() ? ", " : ",\n" + std::string(axis + 1, ' ');
    out << '[';
    for (std::int64_t i = 0; i < size; ++i) {
        if (abridged && i == kept_at_each_end) {
            out << separator << "...";
            i = size - kept_at_each_end;
        }
        out << (i > 0 ? separator : "");
        print_axis(out, array, axis + 1, outer * size + i);
    }
    out << ']';
}

} // namespace

std::string as_text(const Array& array) {
    std::ostringstream out;
    out << name_of(array.dtype) << ' ' << name_of(array.shape.layout());
    char separator = ' ';
    for (const auto size : array.shape.sizes()) {
        out << std::exchange(separator, 'x') << size;
    }
    out << '\n';
    print_axis(out, array, 0, 0);
    out << '\n';
    return out.str();
}

void print(std::string_view text) {
    const bool printed =
        std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
    if (!printed && errno != EPIPE) {
        throw std::runtime_error("standard output cannot be written");
    }
}

} // namespace cli
