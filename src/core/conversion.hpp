#pragma once

#include <fragpool/options.hpp>
#include <fragpool/result.hpp>

#include <glm/vec4.hpp>

namespace fragpool {

/// What becomes of a reduction's result on its way to the output.
struct Conversion {
    /// By lane.
    struct Affine {
        glm::vec4 scale;
        glm::vec4 offset;
    };

    std::optional<Affine> affine{};
    std::optional<Clamp> clamp{}; ///< In codes, for an integer output.
    double empty = 0;             ///< The output's dtype holds it.
};

/// For an output of that dtype and channel count.
Result<Conversion> resolve_conversion(const PoolOptions& options, DType dtype,
                                      std::int64_t channels);

} // namespace fragpool
