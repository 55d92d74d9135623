#include "support/own_heap.hpp"

#include <cstdlib>
#include <new>

thread_local long test::allocations = 0;
thread_local long test::heap_ends_at = -1;

// The linker's bounds of this executable's code.
extern "C" const char __executable_start[], etext[]; // NOLINT

namespace {

void* allocate_for(const void* caller, std::size_t size) {
    if (caller >= __executable_start && caller < etext) {
        if (test::allocations == test::heap_ends_at) {
            return nullptr;
        }
        ++test::allocations;
    }
    return std::malloc(size);
}

} // namespace

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    return allocate_for(__builtin_return_address(0), size);
}

[[gnu::noinline]] void* operator new(std::size_t size) {
    void* memory = allocate_for(__builtin_return_address(0), size);
    return memory != nullptr ? memory : throw std::bad_alloc();
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
    std::free(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept {
    operator delete(memory);
}
