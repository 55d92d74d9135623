// The maps that are fused into a pass, as readers that a kernel cannot tell from stored ones.

#pragma once

#include "shader/builder.hpp"

namespace fragpool::shader {

/// Offers `<name>_at` and its kin, for the input that we call `x`.
void offer_input(Builder& builder, const Key& key, const std::string& name, const std::string& x,
                 const Structure& structure);

/// Gives each input that is not stored a reader, from the readers of those that are. Where maps
/// follow the kernel, it also makes `write_<output>` of `store_<output>`.
void add_maps(Builder& builder, const Key& key, const Lines& inputs, const std::string& output);

} // namespace fragpool::shader
