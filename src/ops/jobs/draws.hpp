// A job's draws: each has a program for the way its tensors are stored, its textures and its
// uniforms. All but `update_uniforms` need a guard.

#pragma once

#include "ops/jobs/places.hpp"

namespace fragpool::ops {

class Draws {
public:
    struct Item {
        std::size_t pass = 0;
        shader::Targets targets{};
        std::shared_ptr<CachedProgram> program{};
        gl::Draw bound{};

        shader::Draw in(const Places& places) const {
            return {places.plan().passes[pass], places.storages(), targets};
        }
    };

    const std::vector<Item>& items() const { return items_; }

    /// Starts the programs, before the slots have textures.
    Result<void> compile(BackendState& backend, const Places& places);
    /// The same for the textures that they have. Called again, it makes no text and allocates
    /// nothing, unless the structure of a storage has changed.
    Result<void> prepare(BackendState& backend, const Places& places, bool is_repeated);

    /// Only once all programs are started, so that the driver can compile them side by side. Unless
    /// it `waits`, it does nothing while the driver is at work.
    Result<void> link(gl::Device& device, bool waits);
    bool is_linked() const { return is_linked_; }

    void update_uniforms(const Places& places);
    Result<void> run(gl::Device& device, const Places& places, gl::Doubts& doubts);

private:
    void lay_out(const Places& places, const Quirks& quirks);

    std::vector<Item> items_;
    bool is_linked_ = false;
};

} // namespace fragpool::ops
