#pragma once

#include "gl/context/api.hpp"

#include <cstdint>
#include <memory>
#include <mutex>
#include <set>

namespace fragpool::gl {

enum class ObjectKind {
    texture,
    framebuffer,
    buffer,
    sampler,
    vertex_array,
    shader,
    program,
    query,
    fence
};

/// Every GL object that one backend has made and not yet deleted.
///
/// Handles die on any thread and under any context, so they only report here. The backend does the
/// deleting, at times when it knows that its own context is current.
class Registry {
public:
    using Entry = std::pair<ObjectKind, std::uintptr_t>;

    void add(Entry entry);
    void release(Entry entry);

    bool holds(Entry entry);

    /// Says whether there were any.
    bool delete_released(const Api& gl);

    /// Handles that are still alive afterwards name nothing, and must not be used.
    void delete_all(const Api& gl);

private:
    std::mutex mutex_;
    std::set<Entry> held_;
    std::set<Entry>
        released_; ///< Takes the nodes of `held_`, since a destructor must not allocate.
};

/// Owns one GL object, or none.
class Object {
public:
    Object() = default;

    /// Takes over `name`. A name of 0, from a creation that failed, gives an empty handle.
    Object(const std::shared_ptr<Registry>& registry, ObjectKind kind, std::uintptr_t name);

    Object(Object&& other) noexcept { swap(other); }
    Object& operator=(Object&& other) noexcept {
        swap(other);
        return *this;
    }
    ~Object();

    explicit operator bool() const { return entry_.second != 0; }
    ObjectKind kind() const { return entry_.first; }
    GLuint name() const { return static_cast<GLuint>(entry_.second); }
    GLsync fence() const;

private:
    void swap(Object& other) noexcept {
        std::swap(registry_, other.registry_);
        std::swap(entry_, other.entry_);
    }

    std::weak_ptr<Registry> registry_;
    Registry::Entry entry_{};
};

} // namespace fragpool::gl
