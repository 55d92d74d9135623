#include "npy.hpp"

#include "failure.hpp"
#include "npy_header.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <optional>
#include <span>
#include <utility>

namespace demo {
namespace {

using fragpool::DType;
using Bytes = std::vector<std::byte>;

static_assert(std::endian::native == std::endian::little);

template <Holds Wanted, class From>
auto convert_one(From value) {
    if constexpr (Wanted == Holds::values) {
        return static_cast<float>(value);
    } else {
        const bool fits = std::in_range<std::int32_t>(value);
        if (!fits && Wanted == Holds::whole_values) {
            throw BadInput("it holds " + std::to_string(value) + ", which i32 cannot");
        }
        return fits ? static_cast<std::int32_t>(value) : -1; // An index outside every window.
    }
}

template <Holds Wanted, class From>
Bytes convert(const Bytes& data) {
    const auto count = data.size() / sizeof(From);
    Bytes converted(count * 4);
    for (std::size_t i = 0; i < count; ++i) {
        From value{};
        std::memcpy(&value, &data[i * sizeof value], sizeof value);
        const auto result = convert_one<Wanted>(value);
        std::memcpy(&converted[i * sizeof result], &result, sizeof result);
    }
    return converted;
}

struct ElementType {
    std::string_view code;
    std::size_t size;
    std::optional<DType> dtype; ///< If the library holds it as it is.
    Bytes (*to_values)(const Bytes&) = nullptr;
    Bytes (*to_indices)(const Bytes&) = nullptr;
    Bytes (*to_whole_values)(const Bytes&) = nullptr;
};

template <class T>
constexpr ElementType integer(std::string_view code, std::optional<DType> dtype = {}) {
    return {code,
            sizeof(T),
            dtype,
            sizeof(T) > 2 ? convert<Holds::values, T> : nullptr,
            convert<Holds::indices, T>,
            sizeof(T) > 2 ? convert<Holds::whole_values, T> : nullptr};
}

constexpr std::array element_types{
    ElementType{"f4", 4, DType::f32},
    ElementType{"f2", 2, DType::f16},
    ElementType{"f8", 8, {}, convert<Holds::values, double>},
    integer<std::uint8_t>("u1", DType::u8),
    integer<std::int8_t>("i1", DType::i8),
    integer<std::uint16_t>("u2", DType::u16),
    integer<std::int16_t>("i2", DType::i16),
    integer<std::int32_t>("i4", DType::i32),
    integer<std::uint32_t>("u4"),
    integer<std::int64_t>("i8"),
    integer<std::uint64_t>("u8"),
    ElementType{"b1", 1, DType::u8},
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

NpyArray read_npy(std::string_view file, Holds holds) {
    const auto header = read_npy_header(file);
    const auto& type = element_type(header.descr);
    if (holds == Holds::indices && type.to_indices == nullptr) {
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
    if (holds == Holds::indices) {
        return {{header.shape, DType::i32, type.to_indices(data)}, ""};
    }
    if (holds == Holds::whole_values && type.to_whole_values != nullptr) {
        return {{header.shape, DType::i32, type.to_whole_values(data)}, ""};
    }
    if (type.to_values != nullptr) {
        return {{header.shape, DType::f32, type.to_values(data)},
                type.code[0] + std::to_string(8 * type.size)};
    }
    return {{header.shape, *type.dtype, std::move(data)}, ""};
}

std::string encode_npy(const Array& array) {
    const auto& type = *std::find_if(element_types.begin(), element_types.end(),
                                     [&](const auto& row) { return row.dtype == array.dtype; });
    const auto descr = std::string(1, type.size == 1 ? '|' : '<').append(type.code);
    auto file = encode_npy_header({descr, false, array.shape});
    return file.append(reinterpret_cast<const char*>(array.data.data()), array.data.size());
}

} // namespace demo
