#pragma once

#include "core/problem/problem.hpp"

#include <glm/vec2.hpp>

namespace fragpool {

/// Shows an image as a grid of samples. A warp is that grid, and with several samples to a pixel an
/// average over it. So is RoIAlign.
struct Sampler {
    /// What says where the grid lies.
    enum class Placement { whole, rects, boxes, affine, projective, regions };
    enum class Gives {
        linear,
        nearest,
        presence, ///< 1 where a region counts, to be the mask of its samples.
    };

    Placement placement = Placement::whole;
    Gives gives = Gives::linear;
    Fit fit = Fit::stretch;
    bool fills = false;         ///< Otherwise what is outside takes the edge.
    bool premultiplies = false; ///< By alpha.
    bool is_legacy = false;     ///< Of RoIAlign.
    bool names_images = false;  ///< Its boxes begin with their numbers.
    bool long_products = false;
    bool is_one_to_a_pixel = false;
    bool blends_rows = false; ///< The texture unit may blend along each of its two rows.
    bool gathers = false;     ///< In a key: it reads by gathers instead.
    /// On each axis of a pixel, since a letterbox is cut in whole ones.
    std::int64_t letterbox_samples = 1;

    // Of the tensor that lists the placements.
    Axis list_axis = axis::n;
    Axis row_axis = axis::n; ///< Of a matrix.
    Axis column_axis = axis::c;

    /// Whether it picks pixels by whole numbers alone.
    bool is_exact() const {
        return gives == Gives::nearest && placement == Placement::whole &&
               (fit == Fit::stretch || fit == Fit::letterbox);
    }

    /// Whether it rounds its samples, and its fill, to bytes.
    bool gives_codes() const { return blends_rows && is_one_to_a_pixel; }

    bool operator==(const Sampler&) const = default;
};

/// A sampler and the pool over its samples, resolved against their tensors.
struct Warp {
    Sampler sampler;
    Stations stations;
    std::int64_t samples = 1; ///< On each axis of a pixel.
    TensorType input;
    TensorType output{};
    std::string port{}; ///< Of the placements, if there are any.
    TensorType placements{};
    Antialias antialias = Antialias::none;
};

/// The request has passed `check`.
Result<Warp> resolve(const WarpOptions& options, const Signature& signature);

/// For bilinear bins with a given count of samples.
Warp roi_align(const Problem& problem);

/// Where a whole image lies in a result, in the result's pixels.
struct Inset {
    glm::dvec2 corner;
    glm::dvec2 sides;
};
Inset inset_of(glm::dvec2 image, glm::dvec2 result, Fit fit);

/// Its width and height.
inline glm::dvec2 sides_of(const Extent& extent) {
    return {extent[axis::w], extent[axis::h]};
}

} // namespace fragpool
