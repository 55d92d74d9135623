#include "gl/context/object.hpp"

#include <bit>

namespace fragpool::gl {
namespace {

void destroy(const Api& gl, const Registry::Entry& entry) {
    const auto name = static_cast<GLuint>(entry.second);
    switch (entry.first) {
    case ObjectKind::texture: gl.DeleteTextures(1, &name); break;
    case ObjectKind::framebuffer: gl.DeleteFramebuffers(1, &name); break;
    case ObjectKind::buffer: gl.DeleteBuffers(1, &name); break;
    case ObjectKind::sampler: gl.DeleteSamplers(1, &name); break;
    case ObjectKind::vertex_array: gl.DeleteVertexArrays(1, &name); break;
    case ObjectKind::shader: gl.DeleteShader(name); break;
    case ObjectKind::program: gl.DeleteProgram(name); break;
    case ObjectKind::query: gl.DeleteQueries(1, &name); break;
    case ObjectKind::fence: gl.DeleteSync(std::bit_cast<GLsync>(entry.second)); break;
    }
}

} // namespace

void Registry::add(Entry entry) {
    const std::lock_guard lock(mutex_);
    held_.insert(entry);
}

void Registry::release(Entry entry) {
    const std::lock_guard lock(mutex_);
    released_.insert(held_.extract(entry));
}

bool Registry::holds(Entry entry) {
    const std::lock_guard lock(mutex_);
    return held_.contains(entry);
}

bool Registry::delete_released(const Api& gl) {
    const std::lock_guard lock(mutex_);
    for (const auto& entry : released_) {
        destroy(gl, entry);
    }
    const bool had_any = !released_.empty();
    released_.clear();
    return had_any;
}

void Registry::delete_all(const Api& gl) {
    {
        const std::lock_guard lock(mutex_);
        released_.merge(held_);
    }
    delete_released(gl);
}

Object::Object(const std::shared_ptr<Registry>& registry, ObjectKind kind, std::uintptr_t name) {
    if (name != 0) {
        registry_ = registry;
        entry_ = {kind, name};
        registry->add(entry_);
    }
}

Object::~Object() {
    if (const auto registry = registry_.lock()) {
        registry->release(entry_);
    }
}

GLsync Object::fence() const {
    return std::bit_cast<GLsync>(entry_.second);
}

} // namespace fragpool::gl
