#pragma once

#include "gl/context/api.hpp"

#include <cstddef>
#include <span>
#include <string>
#include <vector>

// A blob is a checksum of its key and of what follows, the binary's format, and the binary.

namespace fragpool::gl {

/// Names a program's binary by everything that it depends on.
std::string binary_key(std::string_view driver, std::string_view source);

/// Empty if the driver has no binary to give.
std::vector<std::byte> save_binary(const Api& gl, GLuint program, std::string_view key);

/// Whether `program` is now linked. A damaged blob never reaches the driver, which may trust it.
bool load_binary(const Api& gl, GLuint program, std::string_view key,
                 std::span<const std::byte> blob);

} // namespace fragpool::gl
