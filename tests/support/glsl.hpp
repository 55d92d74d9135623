#pragma once

#include <functional>
#include <string>

namespace test {

/// What is wrong with a generated program: a struct, a variable with no first value, a construct
/// that some compiler gets wrong, too much shared memory, or a function that `main` never reaches.
/// Empty if nothing is. It reads the text by rules of its own, not the
/// builder's.
std::string flaw_in(const std::string& program);

/// What a driver compiles in place of a shader.
using Rewrite = std::function<std::string(const std::string&)>;

/// A linear filter then rounds its position to so many bits, and gives `expression`, of `vec4 y`.
Rewrite blending_as(int bits, const std::string& expression);

/// The function that stands in for `glShaderSource` in every backend of the tests. It gives the
/// driver an `#error` in place of a flawed program.
void set_checked_source(unsigned shader, const std::string& program, const Rewrite& rewrite = {});

std::ptrdiff_t loops_in(const std::string& program);

/// With each `from` turned into `to`.
std::string replaced(std::string text, const std::string& from, const std::string& to);

} // namespace test
