#pragma once

#include "arguments.hpp"

#include <fragpool/backend.hpp>

namespace demo {

/// Empty if no file is named.
fragpool::Tensor upload_boxes(fragpool::Backend& backend, const std::string& file);

/// Reads the other files that the arguments name, uploads them and crops them.
fragpool::Bindings upload_inputs(fragpool::Backend& backend, const Arguments& arguments);

} // namespace demo
