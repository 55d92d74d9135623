#include "contenders.hpp"
#include "release/module.hpp"

#include <dlfcn.h>

#include <stdexcept>

namespace bench {
namespace {

void* find_in(const std::filesystem::path& module) {
    void* const library = dlopen(module.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) {
        throw std::runtime_error("missing: it could not be built from the repository's history");
    }
    return dlsym(library, "prepare_last");
}

} // namespace

Contender last_release(const Workload& workload, const std::filesystem::path& module,
                       fragpool::Dispatch dispatch) {
    release::Ready ready;
    reinterpret_cast<decltype(&release::prepare_last)>(find_in(module))(
        workload.spec.name.c_str(), dispatch == fragpool::Dispatch::compute, ready);
    return {ready.run, ready.enter};
}

} // namespace bench
