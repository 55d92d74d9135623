#pragma once

#include <string_view>

namespace demo {

/// Refuses a JPEG whose pixels the decoder would have to make up.
void check_jpeg(std::string_view file);

} // namespace demo
