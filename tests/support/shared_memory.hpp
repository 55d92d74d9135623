#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace test {

/// A `memfd` full of junk, which Mesa 25's llvmpipe takes for a dma-buf.
class SharedMemory {
public:
    explicit SharedMemory(std::size_t size);
    SharedMemory(const SharedMemory&) = delete;
    SharedMemory& operator=(const SharedMemory&) = delete;
    ~SharedMemory();

    std::vector<std::byte> copy() const { return {bytes.begin(), bytes.end()}; }

    int fd;
    std::span<std::byte> bytes;
};

/// Other drivers import real dma-bufs alone.
inline bool imports_shared_memory(bool has_dma_buf, std::string_view renderer) {
    return has_dma_buf && renderer.starts_with("llvmpipe");
}

} // namespace test
