#include "contenders.hpp"
#include "release/module.hpp"

#include <dlfcn.h>

#include <stdexcept>

namespace bench {
namespace {

void* find_in(const std::filesystem::path& module, const char* function) {
    void* const library = dlopen(module.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) {
        throw std::runtime_error("missing: it could not be built from the repository's history");
    }
    return dlsym(library, function);
}

} // namespace

Contender last_release(const Workload& workload, const std::filesystem::path& module,
                       fragpool::Dispatch dispatch) {
    release::Ready ready;
    reinterpret_cast<decltype(&release::prepare_last)>(find_in(module, "prepare_last"))(
        workload.spec.name.c_str(), dispatch == fragpool::Dispatch::compute, ready);
    return {ready.run, ready.enter, {{"first_ms", ready.first_ms}}};
}

Contender first_release(const Workload& workload, const std::filesystem::path& module) {
    const auto& spec = workload.spec;
    const auto& options = spec.options;
    release::Ready ready;
    reinterpret_cast<decltype(&release::prepare_first)>(find_in(module, "prepare_first"))(
        {.shape = {spec.shape.sizes().begin(), spec.shape.sizes().end()},
         .dtype = static_cast<int>(spec.dtype),
         .reduction = static_cast<int>(spec.reduction),
         .window = options.global ? 0 : options.window[0],
         .stride = options.global ? 0 : options.stride[0],
         .same = options.pad.mode == fragpool::Padding::Mode::same,
         .top = spec.peaks ? spec.peaks->top : 0,
         .input = workload.input.bytes()},
        ready);
    workload.check(ready.output);
    return {ready.run, ready.enter};
}

} // namespace bench
