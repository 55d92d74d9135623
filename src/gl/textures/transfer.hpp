// Everything here needs a state guard.

#pragma once

#include "gl/textures/texture.hpp"

#include <fragpool/interop.hpp>

#include <span>
#include <variant>

namespace fragpool::gl {

/// Dense data in host memory, or in the app's buffer object.
using Pixels = std::variant<std::span<const std::byte>, Buffer>;

/// Fills the first `count` texels, in order of rows and then layers. For a plain texture, the
/// source's rows may start `row_length` texels apart.
void write_texels(const Context& context, const Texture& texture, std::int64_t count,
                  const Pixels& pixels, GLint row_length = 0);

/// Makes the GL objects that `read_texels` would.
Result<void> prepare_to_read(const Context& context, Texture& texture, const Buffer& buffer,
                             std::size_t bytes);

/// Queues a copy of the first `bytes` of an `rgba32i` texture into a buffer that has them.
Result<void> read_texels(const Context& context, Texture& texture, const Buffer& buffer,
                         std::size_t bytes);

/// `rgba32i` textures on their way to host memory, behind one fence. A null one is left out.
class Download {
public:
    static Result<Download> start(const Context& context, const std::vector<TexturePtr>& textures);

    /// Or has failed. One GL call, which never waits.
    bool has_arrived(const Api& gl) const;

    /// Waits, then copies the first `out.size()` bytes of one.
    Result<void> copy_to(const Context& context, std::size_t index, std::span<std::byte> out) const;

private:
    Download(std::vector<TexturePtr> textures, Object fence)
        : textures_(std::move(textures)), fence_(std::move(fence)) {}

    std::vector<TexturePtr> textures_;
    Object fence_;
};

} // namespace fragpool::gl
