#pragma once

#include "cli/files/array.hpp"
#include "cli/flags/arguments.hpp"

#include <fragpool/backend.hpp>

namespace cli {

/// The planes that `--out-yuv` writes, which a file has one after another.
class YuvOutput {
public:
    /// Refuses a result that is not one RGB image of bytes with even sides.
    YuvOutput(fragpool::Backend& backend, const Arguments& arguments,
              const fragpool::Tensor& result);

    /// To bind in the result's place.
    const fragpool::Tensor& view() const { return view_; }
    /// Of the file.
    fragpool::Shape shape() const;
    Array download(fragpool::Backend& backend) const;

private:
    std::vector<fragpool::Tensor> planes_;
    fragpool::Tensor view_;
};

} // namespace cli
