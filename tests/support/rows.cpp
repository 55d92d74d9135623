#include "support/rows.hpp"

#include "core/arithmetic.hpp"
#include "ops/tensors/views.hpp"

#include <numeric>

namespace test {

using namespace fragpool;

void Rows::put(std::span<const std::byte> dense, std::span<std::byte> memory) const {
    for (std::size_t i = 0; i < dense.size(); ++i) {
        memory[offset + i / length * stride + i % length] = dense[i];
    }
}

std::vector<std::byte> Rows::take(std::span<const std::byte> memory, std::size_t count) const {
    std::vector<std::byte> dense(count);
    for (std::size_t i = 0; i < count; ++i) {
        dense[i] = memory[offset + i / length * stride + i % length];
    }
    return dense;
}

std::size_t row_length(const Shape& shape, DType dtype) {
    const auto extent = extent_of(shape);
    const auto channels = name_of(shape.layout()).ends_with('c') ? extent[axis::c] : 1;
    return static_cast<std::size_t>(extent[axis::w] * channels) * size_of(dtype);
}

InBytes::InBytes(Backend& backend, Random& random, const Values& values) {
    const auto dense = values.bytes();
    const auto total = std::ssize(dense);
    const auto row = static_cast<std::int64_t>(row_length(values.shape, values.dtype));
    const auto limit = backend.info().max_texture_size;
    const bool is_one_run = random.one_in(2) || std::max(row, total / row) > limit;
    const auto lanes = std::gcd<std::int64_t>(is_one_run ? total : row, 4);
    const auto length = is_one_run ? 64 : row;
    const Shape plane{ceil_div(total, length), length / lanes, lanes};

    rows_ = {0, static_cast<std::size_t>(length), static_cast<std::size_t>(length)};
    before_ = random.values(plane, DType::u8).bytes();
    rows_.put(dense, before_);
    plane_ = must(backend.upload(plane, DType::u8, before_));
    tensor = must(ops::make_view({plane_}, Unpacked::of({values.shape, values.dtype}, is_one_run),
                                 values.shape));
}

Values InBytes::read(Backend& backend) const {
    auto memory = before_;
    must(backend.download(plane_, memory));
    const auto dense = rows_.take(memory, tensor.bytes());
    auto expected = before_;
    rows_.put(dense, expected);
    CHECK((memory == expected));
    return Values::from_bytes(tensor.shape(), tensor.dtype(), dense);
}

} // namespace test
