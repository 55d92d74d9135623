#pragma once

#include "arguments.hpp"
#include "core/request/request.hpp"

namespace fuzz {

/// Of any kind, for the input that `signature` has. It adds the types of any other inputs there.
/// For unpooling it also changes the input's shape, to that of the values which fit.
Request any_request(Arguments& arguments, Signature& signature);

} // namespace fuzz
