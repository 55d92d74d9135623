#include "c/boundary.hpp"

#include <new>
#include <utility>

namespace fragpool::c {
namespace {

thread_local std::string latest_message;
/// Set in its place where there was no memory for one.
thread_local const char* fixed_message = nullptr;

/// Not in the handler itself, where clang miscompiles the use of `latest_message` for WebAssembly.
fragpool_status report(Error& error) {
    latest_message.swap(error.message);
    fixed_message = nullptr;
    return static_cast<fragpool_status>(error.code) + 1;
}

/// Messages are spelled for the binding while it lives.
struct InBinding {
    const Spelling* outer = std::exchange(callers_spelling(), &binding_spelling);

    ~InBinding() { callers_spelling() = outer; }
};

} // namespace

void refuse(const Error& error) {
    throw Error(error);
}

void check_pointer(const void* pointer, const char* name) {
    if (pointer == nullptr) {
        refuse(invalid("{} is NULL", name));
    }
}

fragpool_status run_guarded(void (*call)(const void*), const void* closure) noexcept try {
    const InBinding spelling;
    call(closure);
    return FRAGPOOL_OK;
} catch (Error& error) {
    return report(error);
} catch (const std::bad_alloc&) {
    fixed_message = "the host is out of memory";
    return FRAGPOOL_ERROR_OUT_OF_MEMORY;
} catch (...) {
    fixed_message = "a size is beyond any container, or a callback threw an exception";
    return FRAGPOOL_ERROR_INVALID_ARGUMENT;
}

void clear(Places places) {
    for (auto** place : places) {
        if (place != nullptr) {
            *place = nullptr;
        }
    }
    check_pointer(places.front(), "the place for the result");
}

void give(Places places, const std::vector<Tensor>& tensors) {
    std::vector<std::unique_ptr<fragpool_tensor>> handles(tensors.size());
    for (std::size_t i = 0; i < tensors.size(); ++i) {
        if (tensors[i] && places[i] != nullptr) {
            handles[i] = std::make_unique<fragpool_tensor>(fragpool_tensor{tensors[i]});
        }
    }
    for (std::size_t i = 0; i < handles.size(); ++i) {
        if (handles[i]) {
            *places[i] = handles[i].release();
        }
    }
}

} // namespace fragpool::c

const char* fragpool_error_message() {
    using namespace fragpool::c;
    return fixed_message != nullptr ? fixed_message : latest_message.c_str();
}
