#include "core/check_tensor.hpp"

#include "core/arithmetic.hpp"
#include "core/axes.hpp"
#include "core/error.hpp"

#include <algorithm>

namespace fragpool {

Result<void> check_tensor(const Shape& shape, DType dtype, std::string_view role) {
    if (size_of(dtype) == 0) {
        return invalid(role, " dtype ", static_cast<int>(dtype), " is unknown");
    }
    const auto axes = axes_of(shape.layout());
    if (shape.rank() < 2 || shape.rank() > axis::all.size()) {
        return invalid(role, " shape [", shape.sizes(), "] has rank ", shape.rank(),
                       "; the rank must be 2 to 5");
    }
    if (shape.rank() != axes.size()) {
        return invalid(role, " shape [", shape.sizes(), "] has ", shape.rank(),
                       " axes, but layout '", name_of(shape.layout()), "' has ", axes.size());
    }
    // The limit binds each image of an empty batch too, which keeps later products in range.
    std::int64_t elements = 1;
    for (std::size_t i = 0; i < axes.size(); ++i) {
        if (shape[i] < (axes[i] == axis::n ? 0 : 1)) {
            return invalid(role, " shape ", shape, " has ",
                           axes[i] == axis::c ? "a channel count of " : "a size of ", shape[i],
                           "; only the batch may be empty");
        }
        elements = saturating_mul(elements, std::max<std::int64_t>(shape[i], 1));
    }
    if (elements > count_limit) {
        return fail(ErrorCode::too_large, role, " shape ", shape, " is over the limit of ",
                    count_limit, " elements");
    }
    return {};
}

} // namespace fragpool
