#include "cli/mask.hpp"

#include "cli/files/failure.hpp"
#include "cli/files/files.hpp"
#include "core/tensor/shape.hpp"

#include <algorithm>

namespace cli {

using namespace fragpool;

Mask::Mask(const Arguments& arguments)
    : file_(arguments.mask), weighs_(arguments.options.weighting == Weighting::weights) {
    if (!file_.empty()) {
        auto mask = read_file(
            file_, {{weighs_ ? Holds::values : Holds::mask, arguments.narrow}, arguments.palette});
        array_ = mask.is_picture ? coverage_of(mask.array) : std::move(mask.array);
    }
}

Shape Mask::shape_beside(const Shape& input) const {
    const auto& given = array_.shape;
    std::vector with_channel(given.sizes().begin(), given.sizes().end());
    const auto channel_axis = std::min(name_of(input.layout()).find('c'), given.rank());
    with_channel.insert(with_channel.begin() + static_cast<std::ptrdiff_t>(channel_axis), 1);
    auto one_channel = extent_of(input);
    one_channel[axis::c] = 1;
    for (const auto& shape :
         {Shape(input.layout(), given.sizes()), Shape(input.layout(), with_channel), given}) {
        if (shape.rank() == name_of(shape.layout()).size() &&
            (extent_of(shape) == one_channel || extent_of(shape) == extent_of(input))) {
            return shape;
        }
    }
    throw BadInput(file_, std::string(weighs_ ? "--weights" : "--mask") +
                              " needs the input's shape, with its channels, one or none");
}

std::vector<bool> Mask::left_out_of(const Shape& input) const {
    if (file_.empty() || input.rank() != name_of(input.layout()).size()) {
        return {};
    }
    const auto shape = shape_beside(input);
    const auto sizes = extent_of(input);
    const auto input_steps = row_major_steps(sizes, axes_of(input.layout()));
    auto mask_steps = row_major_steps(extent_of(shape), axes_of(shape.layout()));
    mask_steps[axis::c] *= extent_of(shape)[axis::c] > 1 ? 1 : 0;
    const auto bytes = static_cast<std::int64_t>(size_of(array_.dtype));
    std::vector<bool> left_out;
    for (std::int64_t i = 0, count = input.elements(); i < count; ++i) {
        std::int64_t place = 0;
        for (const Axis a : axis::all) {
            place += sizes[a] > 1 ? i / input_steps[a] % sizes[a] * mask_steps[a] : 0;
        }
        const auto first = array_.data.begin() + place * bytes;
        left_out.push_back(std::count(first, first + bytes, std::byte{0}) == bytes);
    }
    return left_out;
}

Tensor Mask::upload(Backend& backend, const Shape& input) const {
    return file_.empty()
               ? Tensor()
               : expect(backend.upload(shape_beside(input), array_.dtype, array_.data), file_);
}

} // namespace cli
