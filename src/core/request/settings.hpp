#pragma once

#include "core/request/request.hpp"
#include "core/tensor/shape.hpp"

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

#include <array>

namespace fragpool {

/// The real numbers of a request, under the names of their options. Programs get them as uniforms,
/// so they may change between runs. Those that the request lacks are empty.
struct Settings {
    // Region and read.
    Reals box_scale{};
    Reals fill{};
    /// In its place for a gather, whose `i32` a float would round.
    std::optional<double> exact_fill{};
    // Admit and weigh.
    std::optional<double> skip{};
    std::optional<float> threshold{};
    std::optional<float> softmax{};
    std::vector<Reals> taps{};
    Reals sigma{};
    // Merge.
    std::optional<float> p{};
    std::optional<double> percent{};
    Reals range{};
    std::optional<float> iou{};
    // Finish and convert.
    std::optional<double> empty{};
    Reals scale{};
    Reals offset{};
    Clamp clamp{};
    /// Of an app's own GLSL.
    std::vector<ProgramOptions::Uniform> uniforms{};

    bool has_taps() const { return !taps.empty() || !sigma.empty(); }
    bool is_unscaled() const;
    /// As a tensor of that dtype would hold it.
    glm::dvec4 fill_for(DType dtype) const;
    /// For an integer dtype, in its codes.
    Clamp clamp_for(DType dtype) const;
    /// Of a histogram of that dtype.
    std::array<double, 2> range_for(DType dtype) const;
    glm::vec2 box_scale_as_xy() const;
};

Settings settings_of(const Request& request);

/// Refuses numbers that are each within their bounds, but make no sense together.
Result<void> check_settings(const Settings& settings, const Request& request);

/// Refuses a range, a fill, a scale, an offset or a clamp that does not fit the tensors.
Result<void> check_fit(const Settings& settings, DType input, const TensorType& output);

/// One number for all lanes, or one for each.
glm::vec4 by_lane(const Reals& values, float otherwise);

} // namespace fragpool
