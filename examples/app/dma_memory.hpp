#pragma once

#include <linux/dma-buf.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <span>
#include <system_error>

/// A `memfd` of whole pages, which the CPU touches as it must touch a real dma-buf.
class DmaMemory {
public:
    explicit DmaMemory(std::size_t bytes) : size_((bytes + 4095) / 4096 * 4096) {
        if (ftruncate(fd_, static_cast<off_t>(size_)) == 0) {
            mapped_ = mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_SHARED, fd_, 0);
        }
        if (mapped_ == MAP_FAILED) {
            throw std::system_error(errno, std::generic_category(), "shared memory");
        }
    }
    DmaMemory(const DmaMemory&) = delete;
    DmaMemory& operator=(const DmaMemory&) = delete;
    ~DmaMemory() {
        munmap(mapped_, size_);
        close(fd_);
    }

    int fd() const { return fd_; }

    /// Between two syncs, which keep the CPU's caches right. A `memfd` refuses them, and needs
    /// none.
    void access(auto use) {
        sync(DMA_BUF_SYNC_START);
        use(std::span(static_cast<std::uint8_t*>(mapped_), size_));
        sync(DMA_BUF_SYNC_END);
    }

    /// Once that sync file has signalled. A device would be handed the file instead.
    void access(int fence, auto use) {
        if (fence != -1) {
            pollfd signal{fence, POLLIN, 0};
            poll(&signal, 1, -1);
            close(fence);
        }
        access(use);
    }

private:
    void sync(std::uint64_t when) const {
        dma_buf_sync request{when | DMA_BUF_SYNC_RW};
        while (ioctl(fd_, DMA_BUF_IOCTL_SYNC, &request) != 0 &&
               (errno == EINTR || errno == EAGAIN)) {
        }
    }

    int fd_ = memfd_create("frame", MFD_CLOEXEC);
    std::size_t size_;
    void* mapped_ = MAP_FAILED;
};
