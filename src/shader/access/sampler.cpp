// A sample is placed, blended from four fetches, and filled if it lies outside. glsl/sampling.glsl
// has the arithmetic.

#include "shader/access/sampler.hpp"

#include "shader/access/accessors.hpp"

namespace fragpool::shader {
namespace {

using Placement = Sampler::Placement;
using Gives = Sampler::Gives;

void add_tent(Builder& builder, const std::string& name, const std::string& x, auto pixel) {
    const auto corner = [&](const char* lanes) {
        return pixel(fmt::format("ivec4(pixels.{}, 0, image), g", lanes));
    };
    builder.function("vec4", name, "vec2 place, int image, int g",
                     {"vec2 shares = vec2(0.0);",
                      fmt::format("ivec4 pixels = pixels_around(place, {}_size.xy, shares);", x),
                      fmt::format("return blend({}, {},", corner("xy"), corner("zy")),
                      fmt::format("             {}, {}, shares);", corner("xw"), corner("zw"))});
}

class SamplerFunction {
public:
    SamplerFunction(Builder& builder, const Key& key, std::size_t index, const std::string& name,
                    const Lines& inputs)
        : builder_(builder), index_(index), map_(key.fusion.maps[index]),
          form_(std::get<Sampler>(map_.function)), name_(name),
          x_(inputs[map_.arguments.front().input]), list_(inputs[map_.arguments.back().input]),
          dtype_(key.inputs[map_.result].dtype) {}

    void add() && {
        add_uniforms();
        if (form_.is_exact()) {
            add_exact();
            return;
        }
        place();
        if (form_.gives == Gives::presence) {
            body_.emplace_back("return place.zzzz;");
        } else {
            body_.push_back(fmt::format("{} values = {}({});", type_,
                                        form_.gives_codes() ? "round_blend" : "", sample()));
            body_.push_back(fmt::format("return {};", filled()));
        }
        builder_.function(type_, name_, "ivec4 at, int g", body_);
    }

private:
    void add_uniforms() {
        const auto grid_of = [result = map_.result](const Draw& draw) {
            return sides_of(draw.input(result).geometry.extent);
        };
        const auto image_of = [x = map_.arguments.front().input](const Draw& draw) {
            return sides_of(draw.input(x).geometry.extent);
        };
        const auto inset_in_grid = [=, form = form_](const Draw& draw) {
            const auto samples = static_cast<double>(form.letterbox_samples);
            const auto inset = inset_of(image_of(draw), grid_of(draw) / samples, form.fit);
            return Inset{inset.corner * samples, inset.sides * samples};
        };
        builder_.uniform(name_ + "_grid", [=](const Draw& draw) {
            return glm::vec4(grid_of(draw), 1.0 / grid_of(draw));
        });
        builder_.uniform(name_ + "_first",
                         [=](const Draw& draw) { return glm::vec2(0.5 - 0.5 * grid_of(draw)); });
        builder_.uniform(name_ + "_last_row", [=](const Draw& draw) {
            return static_cast<float>(image_of(draw).y - 1);
        });
        builder_.uniform(name_ + "_inset", [=](const Draw& draw) {
            return glm::ivec4(inset_in_grid(draw).corner, inset_in_grid(draw).sides);
        });
        // A cell's sides, and where the grid's centre lies.
        builder_.uniform(
            name_ + "_whole", [=, shift = form_.is_legacy ? 0.5 : 0.0](const Draw& draw) {
                const auto inset = inset_in_grid(draw);
                const auto cell = image_of(draw) / inset.sides;
                return glm::vec4(cell, (grid_of(draw) / 2.0 - inset.corner) * cell + shift);
            });
        builder_.uniform(name_ + "_box_scale", [map = index_](const Draw& draw) {
            return draw.settings(map).box_scale_as_xy();
        });
        builder_.uniform_in(dtype_, name_ + "_fill",
                            [map = index_, dtype = form_.gives_codes() ? DType::u8 : dtype_](
                                const Draw& draw) { return draw.settings(map).fill_for(dtype); });
    }

    void add_exact() {
        const bool has_bars = form_.fit == Fit::letterbox;
        if (has_bars) {
            body_ = {fmt::format("ivec2 place = at.xy - {}_inset.xy;", name_),
                     fmt::format("at.xy = clamp(place, ivec2(0), {}_inset.zw - 1);", name_),
                     "ivec2 outside = sign(place - at.xy);"};
        }
        for (const auto& [lane, side] : {std::pair{'x', 'z'}, {'y', 'w'}}) {
            body_.push_back(
                fmt::format("at.{0} = mul_div(2 * at.{0} + 1, {1}_size.{0}, 2 * {2}_inset.{3}).x;",
                            lane, x_, name_, side));
        }
        if (has_bars && !form_.fills) {
            body_.push_back(fmt::format(
                "at.xy = clamp(at.xy + outside * {0}_size.xy, ivec2(0), {0}_size.xy - 1);", x_));
        }
        const auto values = fmt::format("{}(read_{}(at, g))", type_, x_);
        body_.push_back(fmt::format("return {};", has_bars && form_.fills
                                                      ? fill_unless("outside == ivec2(0)", values)
                                                      : values));
        builder_.function(type_, name_, "ivec4 at, int g", body_);
    }

    /// One of the placement's numbers.
    std::string number(int row, const std::string& column) const {
        PerAxis<std::string> at{"0", "0", "0", "0", "0"};
        at[form_.row_axis] = std::to_string(row);
        if (at[form_.list_axis] == "0" && form_.list_axis != form_.column_axis) {
            at[form_.list_axis] = "at.w";
        }
        at[form_.column_axis] = column;
        using namespace axis;
        return fmt::format("lane_in(read_{0}(ivec4({1}, {2}, {3}, {4}), {5} >> 2), {5})", list_,
                           at[w], at[h], at[d], at[n], at[c]);
    }

    /// A vector of them.
    std::string numbers(int row, int count, const std::string& first = "") const {
        std::string all;
        for (int column = 0; column < count; ++column) {
            all += fmt::format("{}{}", column > 0 ? ",\n        " : "",
                               number(row, fmt::format("{}{}", first, column)));
        }
        return fmt::format("vec{}({})", count, all);
    }

    /// Declares `place` and `image`.
    void place() {
        body_.push_back(fmt::format("vec2 centre = vec2(at.xy) + {}_first;", name_));
        body_.emplace_back(form_.placement == Placement::whole ? "int image = at.w;"
                                                               : "int image = 0;");
        const auto in_grid = fmt::format("centre, {}_grid", name_);
        const auto fit = static_cast<int>(form_.fit);
        std::string place;
        switch (form_.placement) {
        case Placement::whole:
            place = fmt::format("vec3({0}_whole.zw + centre * {0}_whole.xy, 1.0)", name_);
            break;
        case Placement::rects:
            place =
                fmt::format("in_rect({}, {}, {}, {})", numbers(0, 4), number(0, "4"), in_grid, fit);
            break;
        case Placement::boxes:
            place = fmt::format("in_box({}, {}, {})", numbers(0, 4), in_grid, fit);
            break;
        case Placement::affine:
            place = fmt::format("by_affine({}, {}, {})", numbers(0, 3), numbers(1, 3), in_grid);
            break;
        case Placement::projective:
            place = fmt::format("by_projection({}, {}, {}, {})", numbers(0, 3), numbers(1, 3),
                                numbers(2, 3), in_grid);
            break;
        case Placement::regions: place = region(in_grid); break;
        }
        body_.push_back(fmt::format("vec3 place = {};", place));
    }

    /// A pool's box, which may begin with its image's number.
    std::string region(const std::string& in_grid) {
        body_.push_back(fmt::format("vec4 box = {}_box_scale.xyxy * {};", name_,
                                    numbers(0, 4, form_.names_images ? "1 + " : "")));
        body_.push_back(
            fmt::format("float given = {};", form_.names_images ? number(0, "0") : "0.0"));
        body_.push_back(fmt::format(
            "bool counts = all(bvec2(is_sound_box(box, {}), is_image_number(given, {}_size.w)));",
            form_.is_legacy, x_));
        body_.emplace_back("image = counts ? int(given) : 0;");
        return fmt::format("vec3(in_box({}(box), {}, 0).xy, counts)",
                           form_.is_legacy ? "legacy_box" : "", in_grid);
    }

    std::string sample() {
        if (form_.gives == Gives::nearest) {
            return fmt::format("read_{0}(ivec4(nearest_pixel(place.xy, {0}_size.xy), 0, image), g)",
                               x_);
        }
        if (form_.gathers) {
            return fmt::format("gathered_{}(place.xy)", x_);
        }
        if (form_.blends_rows) {
            body_.insert(
                body_.end(),
                {fmt::format("float down = clamp(place.y - 0.5, 0.0, {}_last_row);", name_),
                 fmt::format("vec2 upper = coordinates_{}(vec2(place.x, floor(down) + 0.5));",
                             x_)});
            return fmt::format("255.0 * between(blend_{0}(upper), blend_{0}(upper + "
                               "steps_{0}(vec2(0, 1))), fract(down))",
                               x_);
        }
        if (form_.premultiplies) {
            add_tent(builder_, name_ + "_blended", x_, [&](const std::string& at) {
                return fmt::format("premultiplied(read_{0}({1}), {0}_channels)", x_, at);
            });
        }
        return fmt::format("{}(place.xy, image, g)",
                           form_.premultiplies ? name_ + "_blended" : "blended_" + x_);
    }

    std::string filled() const {
        const bool is_whole = form_.placement == Placement::whole;
        if (is_whole && (!form_.fills || form_.fit == Fit::stretch || form_.fit == Fit::cover)) {
            return "values";
        }
        auto is_sample = std::string("place.z > 0.0");
        if (form_.fills) {
            is_sample =
                fmt::format("all(bvec2({}, is_within(place.xy, vec2({}_size.xy), {})))", is_sample,
                            x_, form_.placement == Placement::regions ? "0.5" : "0.0");
        }
        return fill_unless(is_sample, "values");
    }

    std::string fill_unless(const std::string& is_sample, const std::string& values) const {
        const auto fill = form_.premultiplies
                              ? fmt::format("premultiplied({}_fill, {}_channels)", name_, x_)
                              : name_ + "_fill";
        return fmt::format("{}({}, {}, bvec4({}))", type_ == "ivec4" ? "pick" : "select", fill,
                           values, is_sample);
    }

    Builder& builder_;
    std::size_t index_;
    const plan::Map& map_;
    const Sampler& form_;
    const std::string& name_;
    const std::string& x_;
    const std::string& list_;
    DType dtype_; ///< `f32`, or `i32`.
    std::string_view type_ = values_type(dtype_);
    Lines body_;
};

} // namespace

void add_blending(Builder& builder, const Key& key, const std::string& x) {
    add_tent(builder, "blended_" + x, x, [&](const std::string& at) {
        return fmt::format("vec4(read_{}{}({}))", key.quirks.coarse_unorm ? "" : "unrounded_", x,
                           at);
    });
}

void add_sampler(Builder& builder, const Key& key, std::size_t map, const std::string& name,
                 const Lines& inputs) {
    SamplerFunction(builder, key, map, name, inputs).add();
}

} // namespace fragpool::shader
