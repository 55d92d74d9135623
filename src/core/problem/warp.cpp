#include "core/problem/warp.hpp"

#include "core/arithmetic.hpp"
#include "core/error.hpp"
#include "core/problem/region.hpp"

#include <glm/common.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>

namespace fragpool {
namespace {

using Placement = Sampler::Placement;

/// Beyond it, `f32` would not tell the centres of pixels and samples from their edges.
constexpr std::int64_t longest_warped_side = (1 << 22) - 1;

/// The input's extent with the result's height and width.
Result<Extent> warped_extent(const Shape& input, const Sizes& size) {
    TRY(check_2d(input, "a warp"));
    const auto extent = extent_of(input);
    const auto result = TRY(per_spatial_axis("size", size, input.layout(), extent));
    if (std::max({extent[axis::h], extent[axis::w], result[axis::h], result[axis::w]}) >
        longest_warped_side) {
        return fail(ErrorCode::too_large, "a warp needs sides of at most {}, not shape {} and {}",
                    longest_warped_side, input, spell("size", size));
    }
    return result;
}

/// Returns how many there are.
Result<std::int64_t> take_placements(Warp& warp, const std::string& name, const TensorType& list) {
    const auto& [shape, dtype] = warp.placements = list;
    const auto columns = shape[shape.rank() - 1];
    const auto rows = name == port::matrices && shape.rank() > 1 ? shape[shape.rank() - 2] : 1;
    auto& placement = warp.sampler.placement;
    const char* wanted = "[K,2,3] or [K,3,3]";
    bool fits = columns == 3 && (rows == 2 || rows == 3);
    if (name == port::matrices) {
        placement = rows == 2 ? Placement::affine : Placement::projective;
    } else {
        placement = name == port::rects ? Placement::rects : Placement::boxes;
        wanted = name == port::rects ? "[K,5]" : "[K,4]";
        fits = columns == (name == port::rects ? 5 : 4);
    }
    if (!fits || dtype != DType::f32) {
        return invalid("{} is {} of shape {}, but a warp needs f32 of shape {}", spell(name), dtype,
                       shape, wanted);
    }
    if (extent_of(warp.input.shape)[axis::n] != 1) {
        return invalid("{} needs a batch of one, not an input of shape {}", spell(name),
                       warp.input.shape);
    }
    warp.port = name;
    return shape.elements() / (rows * columns);
}

/// What a fit makes of the sides of a grid's cell.
glm::dvec2 fitted(glm::dvec2 sides, Fit fit) {
    const auto sizes = glm::abs(sides);
    const auto side = fit == Fit::contain ? std::max(sizes.x, sizes.y) : std::min(sizes.x, sizes.y);
    return fit == Fit::stretch ? sides : side * glm::sign(sides);
}

Affine affine_of(const glm::dmat3& matrix) {
    Affine affine;
    for (std::size_t i = 0; i < affine.numbers.size(); ++i) {
        affine.numbers[i] =
            static_cast<float>(matrix[static_cast<int>(i % 3)][static_cast<int>(i / 3)]);
    }
    return affine;
}

glm::dmat3 scaling_by(glm::dvec2 factors) {
    return {factors.x, 0, 0, 0, factors.y, 0, 0, 0, 1};
}

} // namespace

Inset inset_of(glm::dvec2 image, glm::dvec2 result, Fit fit) {
    if (fit != Fit::letterbox) {
        const auto sides = fit == Fit::stretch ? result : image / fitted(image / result, fit);
        return {(result - sides) / 2.0, sides};
    }
    const auto ratio = std::min(result.x / image.x, result.y / image.y);
    const auto whole = [&](double side) { return std::max(std::nearbyint(side * ratio), 1.0); };
    const glm::dvec2 sides(whole(image.x), whole(image.y));
    return {glm::floor((result - sides) / 2.0), sides};
}

Result<Warp> resolve(const WarpOptions& options, const Signature& signature) {
    const auto& [shape, dtype] = signature.leading;
    auto extent = TRY(warped_extent(shape, options.size));
    if (dtype == DType::i32 && !options.nearest) {
        return invalid("input dtype i32 needs {}: only that takes it", spell("nearest"));
    }

    if (options.alpha && extent[axis::c] != 2 && extent[axis::c] != 4) {
        return invalid("{} needs 2 or 4 channels, not an input of shape {}", spell("alpha"), shape);
    }
    const auto result = options.out_dtype.value_or(dtype);
    Warp warp{{.gives = options.nearest ? Sampler::Gives::nearest : Sampler::Gives::linear,
               .fit = options.fit,
               .fills = options.border != Border::edge,
               .premultiplies = options.alpha},
              {.reduction = traits_of(Reduction::avg),
               .element = dtype == DType::i32 ? dtype : DType::f32},
              options.samples,
              signature.leading};

    warp.antialias = options.antialias;
    warp.sampler.letterbox_samples = options.fit == Fit::letterbox ? options.samples : 1;
    auto layout = shape.layout();
    for (const auto& [name, list] : signature.others) {
        extent[axis::n] = TRY(take_placements(warp, name, list));
        layout = layout_for_boxes(shape.layout());
    }
    const auto input = extent_of(shape);
    warp.sampler.long_products =
        warp.sampler.is_exact() &&
        std::max(input[axis::h] * extent[axis::h], input[axis::w] * extent[axis::w]) > count_limit;
    warp.output = {shape_of(extent, layout), result};
    TRY(check_tensor(warp.output.shape, result, "output"));
    warp.stations.conversion =
        TRY(resolve_conversion(settings_of(options), options.out_dtype, dtype, warp.output));
    warp.stations.conversion.unpremultiplies = options.alpha;
    return warp;
}

Warp roi_align(const Problem& problem) {
    Warp warp{{.placement = problem.boxes ? Placement::regions : Placement::whole,
               .is_legacy = problem.region.sampling == Sampling::bilinear_legacy},
              problem.reducer,
              problem.region.samples,
              problem.input,
              problem.output};
    warp.stations.element = DType::f32;
    if (problem.boxes) {
        warp.stations.admit.weighting = Weighting::mask;
        warp.sampler.fills = true;
        warp.sampler.names_images = problem.boxes->shape[problem.boxes->shape.rank() - 1] == 5;
        warp.port = port::boxes;
        warp.placements = *problem.boxes;
    }
    return warp;
}

Result<WarpMatrices> warp_matrices(const Shape& input, const Sizes& size, Fit fit,
                                   std::optional<Rect> rect) {
    TRY(check_tensor(input, DType::u8, "input"));
    TRY(check(WarpOptions{.size = size, .fit = fit}));
    const auto result = TRY(warped_extent(input, size));
    const auto image = sides_of(extent_of(input));
    const auto grid = sides_of(result);
    if (rect && fit == Fit::letterbox) {
        return invalid("{} conflicts with a rect", spell("fit", fit));
    }
    // A whole image's rect is the result's outline there.
    const auto inset = inset_of(image, grid, fit);
    const auto centre = rect ? glm::dvec2(rect->centre_x, rect->centre_y)
                             : (grid / 2.0 - inset.corner) * image / inset.sides;
    const auto given = rect ? glm::dvec2(rect->width, rect->height) : grid * image / inset.sides;
    const double angle = rect ? rect->angle : 0;
    if (given.x * given.y == 0 || !std::isfinite(centre.x + centre.y + given.x * given.y + angle)) {
        return invalid("a rect with a side of 0, or a number that is not finite, has no matrix");
    }
    const auto sides = rect ? fitted(given / grid, fit) * grid : given;
    const auto across = sides.x * glm::dvec2(std::cos(angle), std::sin(angle));
    const auto down = sides.y * glm::dvec2(-std::sin(angle), std::cos(angle));
    const glm::dmat3 matrix({across, 0}, {down, 0}, {centre - (across + down) / 2.0, 1});
    const auto inverse = glm::inverse(matrix);
    return WarpMatrices{affine_of(matrix), affine_of(inverse),
                        affine_of(scaling_by(grid) * inverse * scaling_by(image))};
}

} // namespace fragpool
