#pragma once

#include "gl/context/quirks.hpp"
#include "gl/draw.hpp"
#include "gl/guards.hpp"
#include "gl/programs/loader.hpp"
#include "gl/programs/loop_watch.hpp"
#include "gl/textures/manager.hpp"

namespace fragpool::gl {

/// One context, and everything that the library keeps in it.
class Device {
public:
    static Result<std::unique_ptr<Device>>
    create(PlatformPtr platform, const BackendOptions& options, std::string vertex_source);

    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device();

    const Capabilities& capabilities() const { return capabilities_; }
    const Quirks& quirks() const { return context_.quirks; }
    bool prefers_compute() const { return prefers_compute_; }
    /// The most invocations that a work group may have; 0 on ES 3.0.
    int largest_group() const { return largest_group_; }
    /// Whether one compute program may have so many.
    bool can_bind(std::ptrdiff_t storage_buffers, std::ptrdiff_t images) const {
        return storage_buffers <= most_storage_buffers_ && storage_buffers + images <= most_stores_;
    }
    Counters counters() const;

    Guards& guards() { return guards_; }

    // The rest need a guard.

    const Context& context() const { return context_; }
    const Api& gl() const { return context_.gl; }

    /// Sets the quirks that depend on it, before any other program is made.
    void note_blends(BlendGrade grade, const BackendOptions& options);
    /// Null where there is no EGL.
    const Sharing* sharing() const { return sharing_.get(); }
    Result<TexturePtr> acquire(const TextureSpec& spec,
                               TextureManager::Use use = TextureManager::Use::tensor) {
        return with_all_memory([&] { return textures_->acquire(context_, spec, use); });
    }
    /// Calls `allocate`, and once more with the pool emptied if the driver had no memory.
    template <class Allocate>
    std::invoke_result_t<Allocate> with_all_memory(Allocate allocate) {
        auto result = allocate();
        if (!result && result.error().code == ErrorCode::out_of_memory && trim()) {
            return allocate();
        }
        return result;
    }
    const TextureManager& textures() const { return *textures_; }
    ProgramLoader& programs() { return *programs_; }
    /// Adds to `doubts` if the draw's loops are watched.
    Result<void> run(const Draw& draw, Doubts& doubts);
    /// After a wait: whether the draws that are done went wrong.
    Result<void> check_finished() { return loops_.verdict(gl()); }
    /// Returns whether there was a texture to delete.
    bool trim();

private:
    Device(PlatformPtr platform, const Api& gl, const Quirks& quirks,
           const BackendOptions& options);
    Result<void> initialise(const Driver& driver, const BackendOptions& options,
                            std::string vertex_source);
    Result<void> make_fixed_objects();
    Result<Object> make_sampler(GLint min_filter);

    Turn last_turn_; ///< Held from the destructor on, until the context is gone.
    PlatformPtr platform_;
    Context context_;
    std::unique_ptr<Sharing> sharing_;
    Capabilities capabilities_;
    bool prefers_compute_ = false;
    int largest_group_ = 0;
    int most_storage_buffers_ = 0;
    int most_stores_ = 0;
    std::shared_ptr<TextureManager> textures_;
    std::optional<ProgramLoader> programs_;
    Guards guards_{context_};
    LoopWatch loops_;
    std::uint64_t passes_ = 0;
};

} // namespace fragpool::gl
