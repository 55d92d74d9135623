#pragma once

#include <string_view>

namespace fragpool::shader {

/// The text of a file under `glsl/`. A missing one is an `#error`, which the compiler reports.
std::string_view glsl_file(std::string_view path);

} // namespace fragpool::shader
