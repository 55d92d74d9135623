// A tap that is not real, or not admitted, is still read. Its lanes are only masked, which costs
// less than a branch.

#include "shader/reduce/tap.hpp"

#include "shader/reduce/remaps.hpp"
#include "shader/reduce/spans.hpp"

#include <cmath>
#include <utility>

namespace fragpool::shader {
namespace {

using plan::Reads;

/// The skipped value as the input holds it. Nothing, if it is no code of an integer input.
std::optional<double> skipped_in(const Draw& draw, std::size_t input) {
    const auto dtype = draw.input(input).structure.dtype;
    const double held = nearest_in(dtype, *draw.settings().skip);
    return is_float(dtype) || held == *draw.settings().skip ? std::optional(held) : std::nullopt;
}

class TapFunction {
public:
    TapFunction(Builder& builder, const Key& key, std::size_t source, TapOptions options)
        : builder_(builder), reduce_(key.reduce()), source_(reduce_.sources[source]),
          inputs_(inputs_of(reduce_, source)),
          first_input_(source == 0 ? 0 : inputs_of(reduce_, 0).size()),
          structures_(std::span(key.inputs).subspan(first_input_)),
          remaps_(builder, reduce_, source, inputs_[0]), options_(options) {}

    void add() && {
        keep_real_lanes();
        source_.reads == Reads::partials ? merge() : take();
        builder_.function("void", "tap_" + inputs_[0],
                          fmt::format("ivec4 at, int g{}{}", has_share() ? ", float share" : "",
                                      options_.is_masked ? ", bool is_real" : ""),
                          body_);
    }

private:
    bool has_share() const {
        return any_of(source_.sweeps,
                      [](const auto& sweep) { return sweep && sweep->weight != Weight::none; });
    }

    /// A product with 0 then leaves an element out.
    bool is_finite() const { return !is_float(reduce_.element) && reduce_.admit.admits_all(); }

    bool sweeps_channels(bool transposed) const {
        const auto& channels = source_.sweeps[axis::c];
        return channels && channels->transposed == transposed;
    }

    /// Once for each input, since it defines the functions of its views.
    std::string read(std::size_t input, bool unrounded) const {
        const auto& name = inputs_[input];
        if (source_.gathers()) {
            return fmt::format("{}(gather_{}(at, g))", unrounded ? "" : "rounded_" + name, name);
        }
        Reader reader{(unrounded ? "read_unrounded_" : "read_") + name,
                      structures_[input].dtype == DType::i32 ? "ivec4" : "vec4"};
        const bool is_for_all_lanes = source_.reads == Reads::elements
                                          ? input == 1 && reduce_.admit.has_mask()
                                          : reduce_.has_one_tally;
        // Where the pool reduced the channels, its one channel is read for all of them.
        if (sweeps_channels(true) || (is_for_all_lanes && structures_[input].one_channel)) {
            reader = broadcast(builder_, reader);
        } else if (reduce_.has_rows() && source_.reads == Reads::elements) {
            reader = structures_[input].one_channel ? broadcast(builder_, reader)
                                                    : own_channel_of(builder_, reader);
        }
        return remaps_.around(reader).function + "(at, g)";
    }

    /// Narrows the lanes that take part.
    void keep(const std::string& lanes) {
        kept_ = kept_ == "ALL" ? lanes : fmt::format("both({}, {})", kept_, lanes);
    }

    void keep_real_lanes() {
        if (options_.is_masked && has_share() && is_finite()) {
            body_.emplace_back("share = is_real ? share : 0.0;");
        } else if (options_.is_masked) {
            keep("bvec4(is_real)");
        }
        if (has_share() && reduce_.weight != Weight::area && !is_finite()) {
            keep("bvec4(share != 0.0)");
        }
        if (!remaps_.inside().empty()) {
            keep(remaps_.inside() + "(at)");
        }
        if (source_.reads == Reads::matches) {
            const NamedNumbering matching{"match", reduce_.matches_within_window};
            keep(fmt::format("equal({}, {})", read(1, false), matching.indices("own", "at")));
        }
        if (sweeps_channels(false)) {
            keep(fmt::format("lessThan(LANES, ivec4({}_channels - 4 * g))", inputs_[0]));
        }
    }

    /// A tally only tells some from none where weights may be negative, so they must not cancel.
    std::string share_for(std::size_t member) const {
        return member > 0 && !reduce_.reduction.divides ? "abs(share)" : "share";
    }

    /// The words of an earlier pass.
    void merge() {
        std::size_t input = 0;
        for (std::size_t i = 0; i < reduce_.members.size(); ++i) {
            const auto& own = reduce_.members[i].accumulator;
            const auto& earlier = source_.members[i].accumulator;
            std::string words;
            for (std::size_t word = 0; word < earlier.words.size(); ++word) {
                words += read(input++, i == 0 && options_.rounds_late) +
                         (has_share() ? " * " + share_for(i) : "") + ", ";
            }
            body_.push_back(fmt::format("{}{}({}{});",
                                        own.words.data() == earlier.words.data()
                                            ? "merge"
                                            : fmt::format("take_{}", earlier.name),
                                        suffix_of(reduce_, i), words, kept_));
        }
    }

    /// Which lanes of `element` are not skipped.
    std::string unskipped() {
        const auto dtype = structures_[0].dtype;
        const auto name = inputs_[0] + "_skipped";
        if (dtype == DType::i32) {
            builder_.uniform(name, [input = first_input_](const Draw& draw) {
                const auto skipped = skipped_in(draw, input);
                return glm::ivec2(skipped.value_or(0), skipped ? 0 : 1);
            });
            return fmt::format("either(notEqual(element, {0}.xxxx), bvec4({0}.y))", name);
        }
        static constexpr double no_code = 1e9;
        builder_.uniform(name, [input = first_input_](const Draw& draw) {
            return static_cast<float>(skipped_in(draw, input).value_or(no_code));
        });
        builder_.uniform(name + "_ceiling", [](const Draw& draw) {
            return std::isnan(*draw.settings().skip) ? 0x7f800000 : 0x7fffffff;
        });
        if (is_float(dtype)) {
            return fmt::format("is_other_float(element, {0}, {0}_ceiling)", name);
        }
        return structures_[0].is_normalised() ? fmt::format("is_other_code(element, {})", name)
                                              : fmt::format("notEqual(element, vec4({}))", name);
    }

    /// Leaves out what does not take part. Returns the element's own weight, if it has one.
    std::string admit(const std::string& positions) {
        const auto& admit = reduce_.admit;
        const auto present = admit.skips ? unskipped() : "ALL";
        if (admit.skips) {
            keep(present);
        }
        if (reduce_.locating) {
            keep(reduce_.locating == Locating::labels ? "is_label(element, own_block)"
                                                      : "is_above(element, threshold)");
        }
        if (admit.peaks) {
            keep(fmt::format("{}(element, {}, {})",
                             admit.peaks == Plateau::first ? "is_first" : "is_highest",
                             read(1, false), positions));
        }
        if (admit.weighting == Weighting::mask) {
            keep(fmt::format("notEqual(vec4({}), vec4(0.0))", read(1, true)));
        }
        if (!admit.weighs()) {
            return "";
        }
        body_.push_back(admit.has_mask()
                            ? fmt::format("vec4 weight = vec4({});", read(1, options_.rounds_late))
                            : fmt::format("vec4 weight = alpha_weights(element, {}, {}_channels);",
                                          present, inputs_[0]));
        if (reduce_.sums_halves) {
            body_.emplace_back("weight *= 1.0 / 16384.0;"); // So that `f16` holds any sum.
        } else {
            keep("greaterThan(weight, vec4(0.0))");
        }
        return "weight";
    }

    void take() {
        using Takes = plan::Accumulator::Takes;
        const auto positions = NamedNumbering{"order", false}.positions("at", "g");
        body_.push_back(fmt::format("Values element = {};", read(0, options_.rounds_late)));
        const auto own_weight = admit(positions);
        if (reduce_.members.size() > 1) {
            body_.push_back(fmt::format("bvec4 kept = {};", std::exchange(kept_, "kept")));
        }
        for (std::size_t i = 0; i < reduce_.members.size(); ++i) {
            const auto weight = !has_share()         ? own_weight
                                : own_weight.empty() ? share_for(i)
                                                     : "(weight * share)";
            auto taken = reduce_.members[i].accumulator.needs_no_reduction
                             ? "element"
                             : fmt::format("load{}(element)", suffix_of(reduce_, i));
            switch (reduce_.members[i].accumulator.takes) {
            case Takes::weighted_element: taken += weight.empty() ? "" : " * " + weight; break;
            case Takes::element_and_weight:
                taken += ", " + (weight.empty() ? "vec4(1.0)" : weight);
                break;
            case Takes::element_and_cell: taken += ", at"; break;
            case Takes::element_and_position: taken += ", " + positions; break;
            }
            body_.push_back(fmt::format("take{}({}, {});", suffix_of(reduce_, i), taken, kept_));
        }
    }

    Builder& builder_;
    const ReduceForm& reduce_;
    const SourceForm& source_;
    Lines inputs_;
    std::size_t first_input_;
    std::span<const Structure> structures_; ///< Of those inputs.
    SourceRemaps remaps_;
    TapOptions options_;
    std::string kept_ = "ALL";
    Lines body_;
};

} // namespace

Lines inputs_of(const ReduceForm& reduce, std::size_t source) {
    return numbered_names(source == 0 ? "x" : "rest",
                          count_inputs(reduce.sources[source], reduce.admit));
}

std::string suffix_of(const ReduceForm& reduce, std::size_t member) {
    return member == 0 ? "" : fmt::format("_{}", reduce.members[member].reduction.name);
}

Lines words_of(const ReduceForm& reduce, std::size_t member) {
    Lines words;
    for (const auto& word : reduce.members[member].accumulator.words) {
        words.emplace_back(word.expression)
            .insert(std::min(word.expression.find('('), word.expression.size()),
                    suffix_of(reduce, member));
    }
    return words;
}

void add_tap(Builder& builder, const Key& key, std::size_t source, TapOptions options) {
    TapFunction(builder, key, source, options).add();
}

} // namespace fragpool::shader
