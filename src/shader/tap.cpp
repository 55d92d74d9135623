#include "shader/tap.hpp"

#include "core/text.hpp"
#include "shader/spans.hpp"

#include <array>
#include <utility>

namespace fragpool::shader {
namespace {

using plan::Reads;

class TapFunction {
public:
    TapFunction(Builder& builder, const Key& key, std::size_t source, TapOptions options)
        : builder_(builder), reduce_(std::get<ReduceForm>(key.kernel)),
          source_(reduce_.sources[source]), inputs_(inputs_of(reduce_, source)), options_(options) {
        const std::size_t first = source == 0 ? 0 : inputs_of(reduce_, 0).size();
        is_finite_ = !is_float(key.inputs[first].dtype) && source_.admit.admits_all();
        is_normalised_ = key.inputs[first].is_normalised();
        mask_has_one_channel_ = source_.admit.has_mask() && key.inputs[first + 1].one_channel;
    }

    void add() && {
        if (source_.border != Border::none) {
            add_border();
        }
        if (source_.band_axis) {
            add_bands(*source_.band_axis);
        }
        require_real();
        source_.reads == Reads::partials || source_.reads == Reads::sums ? merge() : take();
        builder_.function("void", "tap_" + inputs_[0],
                          cat("ivec4 at, int g", has_share() ? ", float share" : "",
                              options_.masked ? ", bool is_real" : ""),
                          body_);
    }

private:
    bool has_share() const { return source_.fractions != Fractions::none; }

    bool sweeps_channels(bool transposed) const {
        const auto& channels = source_.sweeps[axis::c];
        return channels && channels->transposed == transposed;
    }

    void add_border() {
        constexpr std::array functions{"", "edge", "reflected", "symmetric", "wrapped"};
        const auto& x = inputs_[0];
        builder_.uniform(x + "_before", [](const Call& call) {
            const auto& before = call.reduce().arithmetic.filling->before;
            return glm::ivec3(before[axis::w], before[axis::h], before[axis::d]);
        });
        builder_.function("ivec4", "within_" + x, "ivec4 at",
                          {cat("return ivec4(", functions[static_cast<std::size_t>(source_.border)],
                               "(at.xyz - ", x, "_before, ", x, "_size.xyz), at.w);")});
    }

    void add_bands(Axis a) {
        builder_.uniform("band_step", [](const Call& call) {
            return static_cast<int>(call.reduce().sources.front().bands->step);
        });
        const auto* along = a == axis::h ? "at.y" : "at.x";
        const auto size = cat(axis::letter(a), "_inputs");
        builder_.function(
            "bvec4", "bands_inside", "ivec4 at",
            {cat("return lessThan(uvec4(", along, " + LANES * band_step), uvec4(", size, "));")});
        builder_.function(
            "ivec4", "in_band", "ivec4 at, int lane",
            {cat(along, " = nearest(", along, " + lane * band_step, ", size, ");"), "return at;"});
    }

    std::string located(const std::string& at) const {
        return source_.border == Border::none ? at : cat("within_", inputs_[0], "(", at, ")");
    }

    std::string read(std::size_t input, std::string_view type = "Values") const {
        const auto& name = inputs_[input];
        if (source_.gathers) {
            return options_.skims ? cat("gather_", name, "(at, g)")
                                  : cat("settle_", name, "(gather_", name, "(at, g))");
        }
        const auto reader = (options_.skims ? "skim_" : "read_") + name;
        if (source_.band_axis) {
            const auto band = [&](int lane) {
                return cat(reader, "(", located(cat("in_band(at, ", lane, ")")), ", 0).x");
            };
            return cat(type, "(", band(0), ", ", band(1), ",\n        ", band(2), ", ", band(3),
                       ")");
        }
        // Where the pool reduced the channels, its one channel is read for all of them.
        return cat(reader, "(", located("at"), ", g)", sweeps_channels(true) ? ".xxxx" : "");
    }

    /// Narrows the lanes that take part.
    void require(const std::string& lanes) {
        kept_ = kept_ == "ALL" ? lanes : cat("both(", kept_, ", ", lanes, ")");
    }

    void require_real() {
        if (options_.masked && has_share() && is_finite_) {
            body_.emplace_back("share = is_real ? share : 0.0;");
        } else if (options_.masked) {
            require("bvec4(is_real)");
        }
        if (source_.band_axis) {
            require("bands_inside(at)");
        }
        if (source_.reads == Reads::matches) {
            const NamedNumbering matching{"match", reduce_.matches_within_window};
            require(cat("equal(", read(1), ", ", matching.indices("own", "at"), ")"));
        }
        if (sweeps_channels(false)) {
            require(cat("lessThan(LANES, ivec4(", inputs_[0], "_channels - 4 * g))"));
        }
    }

    /// The mask or the weights, as a `vec4`.
    std::string read_mask() const {
        if (source_.band_axis) {
            return read(1, "vec4");
        }
        return mask_has_one_channel_ ? cat("vec4(read_", inputs_[1], "(", located("at"), ", 0).x)")
                                     : cat("vec4(", read(1), ")");
    }

    /// The words of an earlier pass.
    void merge() {
        const bool has_tally = reduce_.tally != nullptr;
        std::string words;
        for (std::size_t word = 0; word < inputs_.size() - (has_tally ? 1 : 0); ++word) {
            words += read(word) + ", ";
        }
        body_.push_back(cat(source_.reads == Reads::sums ? "take(" : "merge(", words, kept_, ");"));
        if (has_tally) {
            body_.push_back(cat("add_to_tally(", tally_type(), "(read_", inputs_.back(),
                                "(at, g)), ", kept_, ");"));
        }
    }

    const char* tally_type() const {
        return reduce_.tally == &plan::accumulators::long_tally ? "ivec4" : "vec4";
    }

    /// Which lanes of `element` are not skipped.
    std::string unskipped() {
        if (source_.admit.skip == Admit::Skip::none) {
            return "ALL";
        }
        if (source_.admit.skip == Admit::Skip::nan) {
            return "not(is_nan(element))";
        }
        const auto name = inputs_[0] + "_skipped";
        builder_.uniform(name, reduce_.whole ? Uniform(0) : Uniform(0.0F),
                         [whole = reduce_.whole](const Call& call) {
                             const double value = call.reduce().arithmetic.skipped;
                             return whole ? Uniform(static_cast<int>(value))
                                          : Uniform(static_cast<float>(value));
                         });
        return is_normalised_ ? cat("is_other_code(element, ", name, ")")
                              : cat("notEqual(element, Values(", name, "))");
    }

    /// Declares `element` and `kept`. Returns the element's weight, if it has one.
    std::string admit_around_holes() {
        const auto& admit = source_.admit;
        body_.push_back(cat("Values element = ", read(0), ";"));
        const auto present = unskipped();
        if (admit.skip != Admit::Skip::none) {
            require(present);
        }
        if (admit.weighting == Weighting::mask) {
            require(cat("notEqual(", read_mask(), ", vec4(0.0))"));
        } else if (admit.weighs()) {
            body_.push_back(cat("vec4 weight = ",
                                admit.has_mask() ? read_mask()
                                                 : cat("alpha_weights(element, ", present, ", ",
                                                       inputs_[0], "_channels)"),
                                ";"));
            require("greaterThan(weight, vec4(0.0))");
        }
        body_.push_back(cat("bvec4 kept = ", std::exchange(kept_, "kept"), ";"));
        return admit.weighs() ? "weight" : "";
    }

    void take() {
        const auto positions = NamedNumbering{"order", false}.positions("at", "g");
        if (const auto plateau = source_.admit.peaks) {
            require(cat(plateau == Plateau::first ? "is_first(" : "is_highest(", read(0), ", ",
                        read(1), ", ", positions, ")"));
        }
        if (has_share() && source_.fractions != Fractions::area && !is_finite_) {
            require("bvec4(share > 0.0)");
        }
        const bool has_holes = source_.admit.has_holes();
        const auto loaded = cat("load(", has_holes ? "element" : read(0), ")");
        auto weight = has_holes ? admit_around_holes() : "";
        if (has_share()) {
            weight = weight.empty() ? "share" : "(weight * share)";
        }
        if (reduce_.accumulator == &plan::accumulators::moments && !weight.empty()) {
            body_.push_back(cat("take_weighted(", loaded, ", ", weight, ", ", kept_, ");"));
        } else {
            body_.push_back(cat("take(", loaded, weight.empty() ? "" : " * ", weight, ", ",
                                reduce_.accumulator->tracks_position ? positions + ", " : "", kept_,
                                ");"));
        }
        if (reduce_.tally != nullptr) {
            body_.push_back(cat("add_to_tally(", tally_type(), "(", weight.empty() ? "1" : weight,
                                "), kept);"));
        }
    }

    Builder& builder_;
    const ReduceForm& reduce_;
    const SourceForm& source_;
    std::vector<std::string> inputs_;
    TapOptions options_;
    bool is_finite_; ///< A product with 0 then leaves an element out.
    bool is_normalised_;
    bool mask_has_one_channel_;
    std::string kept_ = "ALL";
    std::vector<std::string> body_;
};

} // namespace

std::vector<std::string> inputs_of(const ReduceForm& reduce, std::size_t source) {
    const auto& form = reduce.sources[source];
    std::size_t count = form.reads == Reads::matches || form.admit.has_tensor() ? 2 : 1;
    if (form.reads == Reads::partials || form.reads == Reads::sums) {
        count = (form.reads == Reads::sums ? 1 : reduce.accumulator->words.size()) +
                (reduce.tally != nullptr ? 1 : 0);
    }
    return numbered_names(source == 0 ? "x" : "rest", count);
}

void add_tap(Builder& builder, const Key& key, std::size_t source, TapOptions options) {
    TapFunction(builder, key, source, options).add();
}

} // namespace fragpool::shader
