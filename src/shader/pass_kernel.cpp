#include "shader/pass_kernel.hpp"

#include "shader/fold_kernel.hpp"
#include "shader/peak_kernels.hpp"

namespace fragpool::shader {

Description describe_pass(const plan::Pass& pass, std::span<const Storage> storages) {
    const auto of = [&](const std::vector<plan::SlotId>& slots) {
        std::vector<Storage> selected;
        selected.reserve(slots.size());
        for (const auto slot : slots) {
            selected.push_back(storages[slot]);
        }
        return selected;
    };
    return std::visit(
        [&](const auto& kernel) {
            return describe_kernel(kernel, of(pass.inputs), of(pass.outputs));
        },
        pass.kernel);
}

} // namespace fragpool::shader
