#pragma once

// An executable that links own_heap.cpp has its global allocator replaced. It sees only the
// executable's own code, since a driver that is written in C++ comes there too.

namespace test {

extern thread_local long allocations;
/// The value of `allocations` from which each one throws `std::bad_alloc`, or -1.
extern thread_local long heap_ends_at;

} // namespace test
