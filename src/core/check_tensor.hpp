#pragma once

#include <fragpool/dtype.hpp>
#include <fragpool/result.hpp>
#include <fragpool/shape.hpp>

#include <string_view>

namespace fragpool {

/// Refuses a shape or a dtype that no tensor can have. `role` names the tensor in the message.
Result<void> check_tensor(const Shape& shape, DType dtype, std::string_view role);

} // namespace fragpool
