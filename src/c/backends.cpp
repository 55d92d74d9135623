#include "c/twins.hpp"

using namespace fragpool;
using namespace fragpool::c;

const char* fragpool_version() {
    return version().data();
}

size_t fragpool_dtype_size(fragpool_dtype dtype) {
    return size_of(from_c<DType>(dtype));
}

namespace {

/// The names are literals, and so end as C's do.
const char* c_name(std::string_view name) {
    return name.empty() ? "" : name.data();
}

} // namespace

const char* fragpool_dtype_name(fragpool_dtype dtype) {
    return c_name(name_of(from_c<DType>(dtype)));
}

const char* fragpool_layout_name(fragpool_layout layout) {
    return c_name(name_of(from_c<Layout>(layout)));
}

const char* fragpool_reduction_name(fragpool_reduction reduction) {
    return c_name(name_of(static_cast<Reduction>(reduction)));
}

fragpool_status fragpool_headless(const fragpool_backend_options* options,
                                  fragpool_backend** backend) {
    return giving(backend, [&] { return Backend::headless(twin(options)); });
}

fragpool_status fragpool_attach(const fragpool_backend_options* options,
                                fragpool_backend** backend) {
    return giving(backend, [&] { return Backend::attach(twin(options)); });
}

fragpool_status fragpool_begin_scope(fragpool_backend* backend, fragpool_scope** scope) {
    return giving(scope, [&] { return held(backend).scope(); });
}

fragpool_status fragpool_finish(fragpool_backend* backend) {
    return guarded([&] { return held(backend).finish(); });
}

fragpool_status fragpool_fence(fragpool_backend* backend, int32_t* sync_file) {
    return guarded([&] {
        auto& file = at(sync_file, "sync_file") = -1;
        file = must(held(backend).fence());
    });
}

fragpool_status fragpool_wait_for(fragpool_backend* backend, int32_t sync_file) {
    return guarded([&] { return held(backend).wait_for(sync_file); });
}

fragpool_status fragpool_trim(fragpool_backend* backend) {
    return guarded([&] { return held(backend).trim(); });
}

fragpool_status fragpool_self_test(fragpool_backend* backend, const fragpool_check** checks,
                                   size_t* count) {
    return guarded([&] {
        at(checks, "checks") = nullptr;
        at(count, "count") = 0;
        auto found = must(held(backend).self_test());
        backend->checks = std::move(found);
        backend->c_checks.clear();
        for (const auto& check : backend->checks) {
            backend->c_checks.push_back({check.name.c_str(), check.passed});
        }
        *checks = backend->c_checks.data();
        *count = backend->c_checks.size();
    });
}

fragpool_status fragpool_quirks(fragpool_backend* backend, const fragpool_quirk** quirks,
                                size_t* count) {
    return guarded([&] {
        at(quirks, "quirks") = nullptr;
        at(count, "count") = 0;
        auto found = held(backend).quirks();
        backend->quirks = std::move(found);
        backend->c_quirks.clear();
        for (const auto& [name, in_force, drivers, workaround, source] : backend->quirks) {
            backend->c_quirks.push_back(
                {name.c_str(), in_force, drivers.c_str(), workaround.c_str(), source.c_str()});
        }
        *quirks = backend->c_quirks.data();
        *count = backend->c_quirks.size();
    });
}

fragpool_status fragpool_info(const fragpool_backend* backend,
                              fragpool_capabilities* capabilities) {
    return guarded([&] { fill(capabilities, held(backend).info()); });
}

fragpool_status fragpool_get_counters(const fragpool_backend* backend,
                                      fragpool_counters* counters) {
    return guarded([&] { fill(counters, held(backend).counters()); });
}

void fragpool_backend_release(fragpool_backend* backend) {
    delete backend;
}

void fragpool_scope_release(fragpool_scope* scope) {
    delete scope;
}
