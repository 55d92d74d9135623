#pragma once

#include "cli/files/files.hpp"
#include "cli/flags/arguments.hpp"

#include <fragpool/backend.hpp>

namespace cli {

/// The input file as RGB, from the planes that `--yuv` says it holds.
fragpool::Tensor upload_yuv(fragpool::Backend& backend, const Arguments& arguments);

/// Turned, mirrored and cropped, and then with the chosen channels. A mask of one keeps it.
fragpool::Tensor viewed(fragpool::Tensor tensor, const Arguments::Views& views,
                        bool is_mask = false);

} // namespace cli
