#pragma once

#include "cli/files/array.hpp"
#include "cli/flags/arguments.hpp"

#include <vector>

namespace cli {

/// The file of `--mask` or `--weights`, if there is one. It may have the input's layout, lack its
/// channel axis, or be a picture.
class Mask {
public:
    explicit Mask(const Arguments& arguments);

    /// For each element of an input of that shape, whether its mask is 0. Empty if there is none.
    std::vector<bool> left_out_of(const fragpool::Shape& input) const;
    fragpool::Tensor upload(fragpool::Backend& backend, const fragpool::Shape& input) const;

private:
    fragpool::Shape shape_beside(const fragpool::Shape& input) const;

    std::string file_;
    bool weighs_;
    Array array_{};
};

} // namespace cli
