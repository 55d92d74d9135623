#pragma once

#include "ops/backend_state.hpp"

// From a pass to a draw. These need a guard.

namespace fragpool::ops {

/// A draw, and the program that it points to.
struct Step {
    std::size_t pass = 0; ///< Of a plan.
    std::shared_ptr<CachedProgram> program{};
    gl::Draw draw{};

    /// Finds the program. The draw need not have its textures yet.
    Result<void> compile(BackendState& backend, const shader::Call& call);

    /// Gives a draw that has its textures all the rest. Called again for the same pass, it makes no
    /// text and allocates nothing, unless the structure of a storage has changed.
    Result<void> prepare(BackendState& backend, const shader::Call& call);
};

/// A storage, and the texture that it describes.
struct Stored {
    Storage storage;
    gl::Texture* texture;
};

/// Prepares and runs a script with one input and one output.
Result<void> run_script(BackendState& backend, plan::Script script, const Stored& input,
                        const Stored& output);

} // namespace fragpool::ops
