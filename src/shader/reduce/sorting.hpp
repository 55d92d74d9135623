// Sorting networks, for the rank of a short window.

#pragma once

#include "shader/builder.hpp"

namespace fragpool::shader {

/// The networks of `glsl/accumulators/sorted.glsl`, as a walk meets its taps.
class Sorter {
public:
    /// The most taps in a row.
    static constexpr std::size_t row_length = 8;

    /// Defines the macros of that file.
    static void add_macros(Builder& builder, const ReduceForm& reduce);

    Sorter(Builder& builder, const ReduceForm& reduce);

    /// The statement that merges a row of so many taps in.
    std::string end_row(std::size_t taps);

private:
    Builder& builder_;
    std::size_t kept_;
    std::size_t filled_; ///< Of those. In a loop, any may be.
    int networks_ = 0;
};

} // namespace fragpool::shader
