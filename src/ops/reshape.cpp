#include "core/check_tensor.hpp"
#include "core/error.hpp"
#include "ops/draws.hpp"
#include "ops/tensor_state.hpp"

namespace fragpool {

Result<Tensor> Backend::reshape(const Tensor& x, const Shape& shape) {
    const auto input = ops::own_tensor(state_, x, "input");
    if (auto checked = input ? check_tensor(shape, x.dtype(), "new") : input.error(); !checked) {
        return checked.error();
    }
    if (shape.elements() != x.shape().elements()) {
        return invalid("new shape ", shape, " has ", shape.elements(),
                       " elements, but input shape ", x.shape(), " has ", x.shape().elements());
    }
    const auto& from = **input;
    if (!from.texture) {
        return allocate(shape, x.dtype());
    }
    if (const auto view = reinterpret(from.storage, from.shape, shape)) {
        return ops::make_tensor(state_, shape, *view, from.texture);
    }
    return ops::guarded(state_, [&]() -> Result<Tensor> {
        auto result = allocate(shape, x.dtype());
        if (!result) {
            return result;
        }
        const auto& to = *ops::Access::state(*result);
        const auto drawn =
            ops::draw_once(*state_->device, shader::describe_repack(from.ordered(), to.ordered()),
                           from.texture, to.texture);
        return drawn ? result : drawn.error();
    });
}

} // namespace fragpool
