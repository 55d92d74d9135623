#include "gl/context/context.hpp"

#include "core/error.hpp"

#include <array>

namespace fragpool::gl {

void Context::delete_released() const {
    const auto is_gone = [&](GLuint name) {
        return name != 0 && !registry->holds({ObjectKind::texture, name});
    };
    while (registry->delete_released(gl)) {
        std::erase_if(joint_framebuffers,
                      [&](const auto& joint) { return any_of(joint.first, is_gone); });
    }
}

/// After a reset, queries leave their outputs alone. Unlike the error flag and the reset status,
/// that can be observed without taking anything from the app.
bool Context::is_lost() const {
    const bool rebinds = quirks.polled_resets && platform.can_rebind();
    if ((rebinds || quirks.silent_resets) && gl.GetGraphicsResetStatus != nullptr && !was_reset_) {
        // On freedreno, any other process's fault counts as an innocent reset, which costs this
        // context nothing. But once Mesa has reported one, it ignores every call until the context
        // is bound again.
        const auto status = gl.GetGraphicsResetStatus();
        was_reset_ = rebinds && status == GL_INNOCENT_CONTEXT_RESET ? !platform.rebind()
                                                                    : status != GL_NO_ERROR;
    }
    return was_reset_ || get_integer(gl, GL_ACTIVE_TEXTURE) == 0;
}

Error Context::allocation_failure(std::string_view what) const {
    return is_lost() ? lost_context()
                     : fail(ErrorCode::out_of_memory, "the driver has no memory for {}", what);
}

Object Context::generate(ObjectKind kind) const {
    GLuint name = 0;
    switch (kind) {
    case ObjectKind::texture: gl.GenTextures(1, &name); break;
    case ObjectKind::framebuffer: gl.GenFramebuffers(1, &name); break;
    case ObjectKind::buffer: gl.GenBuffers(1, &name); break;
    case ObjectKind::sampler: gl.GenSamplers(1, &name); break;
    case ObjectKind::vertex_array: gl.GenVertexArrays(1, &name); break;
    case ObjectKind::query: gl.GenQueries(1, &name); break;
    default: break;
    }
    return {registry, kind, name};
}

void Context::label(const Object& object, std::string_view text) const {
    // In the order of `ObjectKind`.
    constexpr std::array<GLenum, 7> identifiers{
        GL_TEXTURE, GL_FRAMEBUFFER, GL_BUFFER, GL_SAMPLER, GL_VERTEX_ARRAY, GL_SHADER, GL_PROGRAM};
    if (gl.ObjectLabel == nullptr) {
        return;
    }
    const auto label = fmt::format("fragpool: {}", text);
    if (object.kind() == ObjectKind::fence) {
        gl.ObjectPtrLabel(object.fence(), -1, label.c_str());
    } else {
        gl.ObjectLabel(identifiers[static_cast<std::size_t>(object.kind())], object.name(), -1,
                       label.c_str());
    }
}

DebugGroup::DebugGroup(const Api& gl, std::string_view name) : gl_(gl) {
    // On the stack, since a run does not allocate.
    std::array<char, 64> text{"fragpool: "};
    const auto used = std::string_view(text.data()).size();
    name.copy(text.data() + used, text.size() - used - 1);
    if (gl.PushDebugGroup != nullptr) {
        gl.PushDebugGroup(GL_DEBUG_SOURCE_THIRD_PARTY, 0, -1, text.data());
    }
}

DebugGroup::~DebugGroup() {
    if (gl_.PopDebugGroup != nullptr) {
        gl_.PopDebugGroup();
    }
}

} // namespace fragpool::gl
