#pragma once

#include <fragpool/dtype.hpp>
#include <fragpool/export.hpp>
#include <fragpool/result.hpp>

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace fragpool {

/// A download that is under way. It gives the tensors as they were when `Backend::download_async`
/// was called.
///
/// Call it as you would its backend, from one thread at a time. It may be destroyed anywhere, which
/// abandons the download.
class FRAGPOOL_API Readback {
public:
    Readback(Readback&&) noexcept;
    Readback& operator=(Readback&&) noexcept;
    ~Readback();

    /// Says whether `read` would return without waiting, be it with an error. It never waits
    /// itself.
    bool ready() const;

    /// Copies the elements of the tensor at `index` into `out`, which must fit them exactly. It
    /// waits if they have not arrived, and it may be called again.
    Result<void> read(std::span<std::byte> out, std::size_t index = 0) const;

    /// Gives the elements of the tensor at `index`, and waits if they have not arrived. `T` must be
    /// the tensor's element type.
    template <class T>
    Result<std::vector<T>> read(std::size_t index = 0) const {
        const auto count = count_as(dtype_of<T>(), index);
        if (!count) {
            return count.error();
        }
        std::vector<T> elements(*count);
        if (auto copied = read(std::as_writable_bytes(std::span(elements)), index); !copied) {
            return copied.error();
        }
        return elements;
    }

private:
    friend struct detail::Access;
    Readback();
    Result<std::size_t> count_as(DType dtype, std::size_t index) const;
    std::unique_ptr<detail::ReadbackState> state_;
};

} // namespace fragpool
