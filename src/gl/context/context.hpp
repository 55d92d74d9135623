#pragma once

#include "core/program.hpp"
#include "gl/context/host_state.hpp"
#include "gl/context/object.hpp"
#include "gl/context/platform.hpp"

#include <map>
#include <string_view>

namespace fragpool::gl {

/// Of the textures that one draw writes, and then zeros.
using TargetNames = std::array<GLuint, max_outputs>;

/// What it takes to make and use GL objects in one context.
struct Context {
    Context(const Platform& maker, const Api& api, const Quirks& in_force, bool restores_state)
        : platform(maker), gl(api), quirks(in_force), state(gl, quirks, restores_state) {}
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;

    const Platform& platform;
    const Api gl;
    Quirks quirks;
    const std::shared_ptr<Registry> registry = std::make_shared<Registry>();
    /// Stands for GL's own state, which a const context can change as well.
    mutable HostState state;

    // What every draw binds.
    Object vertex_array;
    Object nearest_sampler;
    Object linear_sampler;
    Object mip_sampler; ///< Under `base-level-crash`, for a level above the base.

    /// For draws that write several of our textures.
    mutable std::map<TargetNames, Object> joint_framebuffers;

    /// With the framebuffers that would keep a released texture's memory alive.
    void delete_released() const;

    bool is_lost() const;
    /// Why making `what` failed: a reset, or else a lack of memory.
    Error allocation_failure(std::string_view what) const;

    /// For the kinds that have a `glGen*` function.
    Object generate(ObjectKind kind) const;

    /// Names an object in frame captures. One from `generate` must have been bound.
    void label(const Object& object, std::string_view text) const;

private:
    mutable bool was_reset_ = false;
};

/// Gathers the GL calls of its lifetime under one name in frame captures.
class DebugGroup {
public:
    DebugGroup(const Api& gl, std::string_view name);
    DebugGroup(const DebugGroup&) = delete;
    DebugGroup& operator=(const DebugGroup&) = delete;
    ~DebugGroup();

private:
    const Api& gl_;
};

} // namespace fragpool::gl
