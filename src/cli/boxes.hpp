#pragma once

#include "cli/flags/arguments.hpp"

#include <fragpool/backend.hpp>

namespace cli {

/// Rects, boxes or matrices, as `f32`. Empty if no file is named.
fragpool::Tensor upload_list(fragpool::Backend& backend, const std::string& file,
                             const Arguments& arguments);

/// As `f32`. Empty if no file is named.
fragpool::Tensor upload_boxes(fragpool::Backend& backend, const Arguments& arguments);

/// Refuses boxes that are all empty, which no one means to pool.
void check_some_box_counts(fragpool::Backend& backend, const fragpool::Bindings& bindings,
                           const Arguments& arguments);

} // namespace cli
