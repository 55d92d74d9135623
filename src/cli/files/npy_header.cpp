#include "cli/files/npy_header.hpp"

#include "cli/files/failure.hpp"

#include <charconv>
#include <utility>

namespace cli {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::string_view spaces = " \t\r\n";

std::string_view take(std::string_view& file, std::size_t length) {
    if (length > file.size()) {
        throw BadInput("it ends before the end of a .npy header");
    }
    return std::exchange(file, file.substr(length)).substr(0, length);
}

void skip(std::string_view& text, std::string_view characters) {
    text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
}

/// The header is a Python dict literal. This gives the text from one key's value on.
std::string_view value_of(std::string_view header, const std::string& key) {
    const auto found = header.find(key);
    if (found == std::string_view::npos) {
        throw BadInput("its header has no " + key);
    }
    header.remove_prefix(found + key.size());
    skip(header, "'\"");
    skip(header, " :");
    return header;
}

std::string parse_descr(std::string_view text) {
    if (!text.starts_with('\'') && !text.starts_with('"')) {
        throw BadInput("it holds records, not numbers");
    }
    constexpr std::size_t longest = 16;
    return std::string(text.substr(1, std::min(text.find(text[0], 1) - 1, longest)));
}

bool parse_flag(std::string_view text) {
    if (!text.starts_with("True") && !text.starts_with("False")) {
        throw BadInput("its header's fortran_order is neither True nor False");
    }
    return text.starts_with("True");
}

fragpool::Shape parse_shape(std::string_view text) {
    constexpr std::size_t numpy_max_rank = 64;
    std::vector<std::int64_t> sizes;
    bool valid = text.starts_with('(');
    skip(text, "( ");
    while (valid && !text.starts_with(')')) {
        auto& size = sizes.emplace_back();
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), size);
        valid = error == std::errc{} && size >= 0 && sizes.size() <= numpy_max_rank;
        text.remove_prefix(static_cast<std::size_t>(end - text.data()));
        skip(text, "L,"); // Python 2 wrote 3L.
        skip(text, spaces);
    }
    if (!valid) {
        throw BadInput("its header's shape is not a tuple of sizes");
    }
    return fragpool::Shape(sizes);
}

} // namespace

bool is_npy(std::string_view file) {
    return file.starts_with(magic);
}

NpyHeader read_npy_header(std::string_view& file) {
    if (!is_npy(take(file, magic.size()))) {
        throw BadInput("it is not a .npy file, as numpy.save writes them");
    }
    const int version = static_cast<unsigned char>(take(file, 2)[0]);
    if (version < 1 || version > 3) {
        throw BadInput("its .npy version, " + std::to_string(version) + ", is not 1, 2 or 3");
    }
    std::size_t length = 0;
    const auto little_endian = take(file, version == 1 ? 2 : 4);
    for (auto byte = little_endian.rbegin(); byte != little_endian.rend(); ++byte) {
        length = length * 256 + static_cast<unsigned char>(*byte);
    }
    if (length > file.size()) {
        throw BadInput("its header claims " + std::to_string(length) +
                       " bytes, more than the file");
    }
    const auto header = take(file, length);
    return {parse_descr(value_of(header, "descr")), parse_flag(value_of(header, "fortran_order")),
            parse_shape(value_of(header, "shape"))};
}

std::string encode_npy_header(const NpyHeader& header) {
    std::string text = "{'descr': '" + header.descr +
                       "', 'fortran_order': " + (header.fortran_order ? "True" : "False") +
                       ", 'shape': (";
    for (const auto size : header.shape.sizes()) {
        text += std::to_string(size) + ", ";
    }
    text += "), }";
    constexpr std::size_t alignment = 64;
    const auto prefix = magic.size() + 4;
    text.append(alignment - 1 - (prefix + text.size()) % alignment, ' ').push_back('\n');
    return std::string(magic) + '\1' + '\0' + static_cast<char>(text.size() % 256) +
           static_cast<char>(text.size() / 256) + text;
}

} // namespace cli
