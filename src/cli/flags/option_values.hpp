#pragma once

#include <fragpool/options.hpp>
#include <fragpool/program.hpp>

#include <string>

// The demo's own notations. `flag` names the option in an error.

namespace cli {

/// Decimal, whatever it starts with.
int parse_whole(const std::string& flag, const std::string& text);
float parse_real(const std::string& flag, const std::string& text);

/// `3` or `3,5`.
fragpool::Sizes parse_sizes(const std::string& flag, const std::string& text);

/// Also `nan` and `inf`.
double parse_double(const std::string& flag, const std::string& text);

/// `0.5` or `0.5,2`.
fragpool::Reals parse_reals(const std::string& flag, const std::string& text);
/// Of such a list: refuses an integer of up to 32 bits that `f32` would change.
void check_whole_bounds(const std::string& flag, const std::string& text);

/// `1,2,1` or `1,2,1/-1,0,1`.
std::vector<fragpool::Reals> parse_taps(const std::string& flag, const std::string& text);

/// `min,max`.
std::vector<fragpool::Reduction> parse_reductions(const std::string& flag, const std::string& text);

/// `0:4,2:8`.
std::vector<fragpool::Range> parse_ranges(const std::string& flag, const std::string& text);

/// `2,1,0` or `2:8`.
std::variant<fragpool::Sizes, fragpool::Range> parse_channels(const std::string& flag,
                                                              const std::string& text);

/// `valid`, `same`, `same-lower`, `1`, `1,2` or `0:1,0:1`.
fragpool::Padding parse_padding(const std::string& flag, const std::string& text);

/// `NAME=on` or `NAME=off`.
std::pair<std::string, bool> parse_switch(const std::string& flag, const std::string& text);

/// `vec2:NAME=0.5,2`.
fragpool::ProgramOptions::Uniform parse_uniform(const std::string& flag, const std::string& text);

/// `LO,HI`.
fragpool::Clamp parse_clamp(const std::string& flag, const std::string& text);

} // namespace cli
