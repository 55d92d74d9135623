// What can be read off an app's own GLSL without compiling it.

#pragma once

#include <fragpool/dtype.hpp>
#include <fragpool/result.hpp>

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace fragpool {

/// A word, a number or one other character.
struct Token {
    std::string text;
    int line;
};

/// Without the comments.
std::vector<Token> tokens_of(std::string_view glsl);

/// Refuses what would give results that depend on the storage, or on a value that nothing can set.
Result<void> check_glsl(std::string_view glsl);

/// Refuses text that would reach beyond the parentheses around it.
Result<void> check_expression(std::string_view glsl);

/// Whether the expression can only give codes of `dtype`, so that it needs no rounding and no
/// clamp. That is told of sums and differences of integer inputs and whole numbers, as `255.0 -
/// x.bgra`.
bool gives_only_codes(std::string_view glsl, const std::map<std::string, DType>& inputs,
                      DType dtype);

/// GLSL also ends a line with a carriage return, but not every driver does.
std::string with_line_feeds(std::string_view glsl);

/// The numbers of the lines that have a loop, as "3, 4". Empty if there is none.
std::string lines_with_loops(std::string_view glsl);

/// Whether GLSL ES 3.00 or 3.10 keeps the word for itself.
bool is_reserved_word(std::string_view word);

} // namespace fragpool
