// What summaries, histograms and positions add to a reducing pass.

#pragma once

#include "shader/builder.hpp"

namespace fragpool::shader {

/// Offers what the accumulators of bins and of positions use.
void add_rows(Builder& builder, const ReduceForm& reduce);

/// One to each output. `count` is declared, and `is_nothing` says where it is 0, if it can be.
void write_statistics(Lines& body, const ReduceForm& reduce, const std::string& is_nothing);

} // namespace fragpool::shader
