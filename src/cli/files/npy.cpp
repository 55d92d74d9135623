#include "cli/files/npy.hpp"

#include "cli/files/failure.hpp"
#include "cli/files/npy_header.hpp"
#include "cli/files/wide_numbers.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <optional>
#include <span>
#include <utility>

namespace cli {
namespace {

using fragpool::DType;
using Bytes = std::vector<std::byte>;

static_assert(std::endian::native == std::endian::little);

struct ElementType {
    std::string_view code;
    std::string_view name;
    std::size_t size;
    std::optional<DType> dtype; ///< If the library has it.
    Array (*narrow)(const Array&, const Narrowing&) = nullptr;
};

constexpr std::array element_types{
    ElementType{"f4", "f32", 4, DType::f32},
    ElementType{"f2", "f16", 2, DType::f16},
    ElementType{"f8", "f64", 8, {}, narrow<double>},
    ElementType{"u1", "u8", 1, DType::u8, narrow<std::uint8_t>},
    ElementType{"i1", "i8", 1, DType::i8, narrow<std::int8_t>},
    ElementType{"u2", "u16", 2, DType::u16, narrow<std::uint16_t>},
    ElementType{"i2", "i16", 2, DType::i16, narrow<std::int16_t>},
    ElementType{"i4", "i32", 4, DType::i32, narrow<std::int32_t>},
    ElementType{"u4", "u32", 4, {}, narrow<std::uint32_t>},
    ElementType{"i8", "i64", 8, {}, narrow<std::int64_t>},
    ElementType{"u8", "u64", 8, {}, narrow<std::uint64_t>},
    ElementType{"b1", "bool", 1, DType::u8},
};

const ElementType& element_type(const std::string& descr) {
    const auto code = descr.substr(std::min(descr.find_first_not_of("<>|="), descr.size()));
    for (const auto& type : element_types) {
        if (type.code == code) {
            return type;
        }
    }
    throw BadInput("its dtype '" + descr + "' is " +
                   (code.starts_with('c') ? "complex: pool the real and imaginary parts separately"
                                          : "not a bool, an integer or a float of up to 64 bits"));
}

void swap_bytes(Bytes& data, std::size_t size) {
    for (std::size_t offset = 0; offset < data.size(); offset += size) {
        const auto element = std::span(data).subspan(offset, size);
        std::reverse(element.begin(), element.end());
    }
}

Bytes to_c_order(const Bytes& fortran, const fragpool::Shape& shape, std::size_t size) {
    Bytes data(fortran.size());
    for (std::size_t element = 0; element * size < data.size(); ++element) {
        std::size_t rest = element;
        std::size_t target = 0;
        for (const auto length : shape.sizes()) {
            const auto base = static_cast<std::size_t>(length);
            target = target * base + rest % base;
            rest /= base;
        }
        std::memcpy(&data[target * size], &fortran[element * size], size);
    }
    return data;
}

} // namespace

NpyArray read_npy(std::string_view file, const Narrowing& narrowing) {
    const auto holds = narrowing.holds;
    const auto header = read_npy_header(file);
    const auto& type = element_type(header.descr);
    if (holds == Holds::indices && !type.code.starts_with('i') && !type.code.starts_with('u')) {
        throw BadInput("its dtype '" + header.descr + "' is not an integer, as indices must be");
    }
    if (header.shape.elements() > max_elements) {
        throw BadInput("its shape is over the limit of " + std::to_string(max_elements) +
                       " elements");
    }
    const auto bytes = static_cast<std::uintmax_t>(header.shape.elements()) * type.size;
    if (bytes > file.size()) {
        throw BadInput("it is cut short: its shape needs " + std::to_string(bytes) +
                       " bytes of data, and there are " + std::to_string(file.size()));
    }
    const auto stored = std::as_bytes(std::span(file).first(bytes));
    Bytes data(stored.begin(), stored.end());
    if (header.descr.starts_with('>')) {
        swap_bytes(data, type.size);
    }
    if (header.fortran_order) {
        data = to_c_order(data, header.shape, type.size);
    }
    Array array{header.shape, type.dtype.value_or(DType::f32), std::move(data)};
    if (type.narrow != nullptr && (type.size > 2 || holds == Holds::indices)) {
        array = type.narrow(array, narrowing);
    }
    return {std::move(array), std::string(type.name)};
}

std::string encode_npy(const Array& array) {
    const auto& type = *std::find_if(element_types.begin(), element_types.end(),
                                     [&](const auto& row) { return row.dtype == array.dtype; });
    const auto descr = std::string(1, type.size == 1 ? '|' : '<').append(type.code);
    auto file = encode_npy_header({descr, false, array.shape});
    return file.append(reinterpret_cast<const char*>(array.data.data()), array.data.size());
}

} // namespace cli
