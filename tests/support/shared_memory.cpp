#include "support/shared_memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <random>
#include <system_error>

namespace test {

SharedMemory::SharedMemory(std::size_t size) : fd(memfd_create("test", MFD_CLOEXEC)) {
    void* mapped = ftruncate(fd, static_cast<off_t>(size)) == 0
                       ? mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0)
                       : MAP_FAILED;
    if (mapped == MAP_FAILED) {
        throw std::system_error(errno, std::generic_category(), "shared memory");
    }
    bytes = {static_cast<std::byte*>(mapped), size};
    std::minstd_rand junk(size);
    std::generate(bytes.begin(), bytes.end(), [&] { return static_cast<std::byte>(junk() >> 8); });
}

SharedMemory::~SharedMemory() {
    munmap(bytes.data(), bytes.size());
    close(fd);
}

} // namespace test
