#include "shader/taps.hpp"

#include "core/text.hpp"
#include "shader/spans.hpp"

namespace fragpool::shader {
namespace {

using plan::Reads;

/// A tap as far as the outer axes have fixed it, in GLSL.
struct Tap {
    PerAxis<std::string> coordinates;
    std::string is_real{}; ///< Empty if it always is.

    Tap at(Axis a, std::string coordinate, const std::string& condition) const {
        Tap tap = *this;
        tap.coordinates[a] = std::move(coordinate);
        tap.is_real += cat(is_real.empty() || condition.empty() ? "" : " && ", condition);
        return tap;
    }

    std::string cell() const {
        using namespace axis;
        const bool own_plane =
            coordinates[d] == own_coordinate(d) && coordinates[n] == own_coordinate(n);
        return cat("ivec4(", coordinates[w], ", ", coordinates[h], ", ",
                   own_plane ? "cell.zw" : cat(coordinates[d], ", ", coordinates[n]), ")");
    }
};

class TapWriter {
public:
    TapWriter(Builder& builder, std::vector<std::string>& body, const ReduceForm& reduce,
              std::size_t source, bool skims)
        : builder_(builder), body_(body), reduce_(reduce), skims_(skims), index_(source),
          source_(reduce.sources[source]), inputs_(inputs_of(reduce, source)) {}

    void write() {
        Tap destination;
        for (const Axis a : axis::all) {
            destination.coordinates[a] = own_coordinate(a);
            if (source_.sweeps[a]) {
                destination.coordinates[a] = write_span(a);
                masked_ = masked_ || (a != source_.band_axis && is_masked(*source_.sweeps[a]));
            }
        }
        if (source_.reads == Reads::matches) {
            builder_.declare("own", "ivec4 own;");
            line(0, cat("own = ",
                        matching().positions(destination.cell(), destination.coordinates[axis::c]),
                        ";"));
        }
        if (source_.band_axis) {
            add_bands(*source_.band_axis);
        }
        add_tap_function();
        write_taps(axis::n, 0, destination);
    }

private:
    void line(std::size_t depth, std::string_view text) {
        body_.push_back(std::string(4 * depth, ' ').append(text));
    }

    NamedSweep sweep_on(Axis a) const {
        return {cat(index_ == 0 ? "" : inputs_[0] + "_", axis::letter(a)), *source_.sweeps[a]};
    }
    NamedNumbering matching() const { return {"match", reduce_.matches_within_window}; }

    static std::string positions() { return NamedNumbering{"order", false}.positions("at", "g"); }

    /// A tap that is clamped to the edge of an undilated window, or that fills a batch, repeats one
    /// of that window's own elements, which a selecting reduction does not notice.
    bool is_masked(const SweepForm& form) const {
        const bool repeats = form.overhangs || form.batch > 1;
        return repeats && (!reduce_.reduction->selects() || source_.band_axis ||
                           (form.overhangs && form.dilated));
    }

    /// Returns the destination, which differs from the fragment's own coordinate under chunking.
    std::string write_span(Axis a) {
        const auto sweep = sweep_on(a);
        const auto& name = sweep.name;
        sweep.add_uniforms(builder_, [index = index_, a](const Call& call) {
            return *call.reduce().sources[index].sweeps[a];
        });
        const auto own = own_coordinate(a);
        if (!sweep.form.chunked) {
            line(0, sweep.form.unrolled > 0 ? cat("int ", name, " = ", sweep.start(own), ";")
                                            : cat("ivec3 ", name, " = ", sweep.span(own), ";"));
            return std::string(own);
        }
        if (sweep.form.in_rounds) {
            line(0, cat("ivec3 ", name, " = chunk_of(", sweep.span(own), ", ", name, "_round, ",
                        name, "_chunks);"));
            return std::string(own);
        }
        auto destination = name + "_destination";
        line(0, cat("int ", destination, " = ", own, " / ", name, "_chunks;"));
        line(0, cat("ivec3 ", name, " = ", sweep.span(destination), ";"));
        line(0, cat(name, " = chunk_of(", name, ", ", own, " - ", destination, " * ", name,
                    "_chunks, ", name, "_chunks);"));
        return destination;
    }

    void add_bands(Axis a) {
        builder_.uniform("band_step", [](const Call& call) {
            return static_cast<int>(call.reduce().sources.front().bands->step);
        });
        const auto along = a == axis::h ? "at.y" : "at.x";
        const auto size = sweep_on(a).name + "_inputs";
        builder_.function(
            "bvec4", "bands_inside", "ivec4 at",
            {cat("return lessThan(uvec4(", along, " + LANES * band_step), uvec4(", size, "));")});
        builder_.function(
            "ivec4", "in_band", "ivec4 at, int lane",
            {cat(along, " = nearest(", along, " + lane * band_step, ", size, ");"), "return at;"});
    }

    std::string read(std::size_t input) const {
        const auto& name = inputs_[input];
        if (source_.gathers) {
            return skims_ ? cat("gather_", name, "(at, g)")
                          : cat("settle_", name, "(gather_", name, "(at, g))");
        }
        const auto reader = (skims_ ? "skim_" : "read_") + name;
        if (source_.band_axis) {
            const auto band = [&](int lane) {
                return cat(reader, "(in_band(at, ", lane, "), 0).x");
            };
            return cat("Values(", band(0), ", ", band(1), ",\n        ", band(2), ", ", band(3),
                       ")");
        }
        // Where the pool reduced the channels, its one channel is read for all of them.
        const auto& channels = source_.sweeps[axis::c];
        return cat(reader, "(at, g)", channels && channels->transposed ? ".xxxx" : "");
    }

    /// The lanes of a tap that take part.
    std::string admitted() const {
        std::string lanes = masked_ ? "bvec4(is_real)" : "";
        const auto require = [&](const std::string& also) {
            lanes = lanes.empty() ? also : cat("both(", lanes, ", ", also, ")");
        };
        if (source_.band_axis) {
            require("bands_inside(at)");
        }
        if (source_.reads == Reads::matches) {
            require(cat("equal(", read(1), ", ", matching().indices("own", "at"), ")"));
        }
        if (const auto plateau = source_.admit.peaks) {
            require(cat(plateau == Plateau::first ? "is_first(" : "is_highest(", read(0), ", ",
                        read(1), ", ", positions(), ")"));
        }
        if (const auto& channels = source_.sweeps[axis::c]; channels && !channels->transposed) {
            require(cat("lessThan(LANES, ivec4(", inputs_[0], "_channels - 4 * g))"));
        }
        return lanes.empty() ? "ALL" : lanes;
    }

    void add_tap_function() {
        std::string call;
        if (source_.reads == Reads::partials) {
            call = "merge(";
            for (std::size_t word = 0; word < inputs_.size(); ++word) {
                call += read(word) + ", ";
            }
        } else {
            call = cat("take(load(", read(0), "), ");
            if (reduce_.accumulator->tracks_position) {
                call += positions() + ", ";
            }
        }
        builder_.function("void", "tap_" + inputs_[0],
                          masked_ ? "ivec4 at, int g, bool is_real" : "ivec4 at, int g",
                          {cat(call, admitted(), ");")});
    }

    /// Nests the axes from `a` inwards.
    void write_taps(Axis a, std::size_t depth, const Tap& tap) {
        if (a == axis::all.size()) {
            const auto is_real = tap.is_real.empty() ? "true" : tap.is_real;
            line(depth, cat("tap_", inputs_[0], "(", tap.cell(), ", ", tap.coordinates[axis::c],
                            masked_ ? ", " + is_real : "", ");"));
        } else if (!source_.sweeps[a]) {
            write_taps(a + 1, depth, tap);
        } else if (source_.sweeps[a]->unrolled > 0) {
            write_unrolled(a, depth, tap);
        } else {
            write_loop(a, depth, tap);
        }
    }

    void write_loop(Axis a, std::size_t depth, const Tap& tap) {
        const auto [span, form] = sweep_on(a);
        const auto i = cat("i_", axis::letter(a));
        line(depth, cat("for (int ", i, " = 0; ", i, " < ", span, ".z; ",
                        form.batch == 1 ? "++" + i : cat(i, " += ", form.batch), ") {"));
        write_taps(a + 1, depth + 1, tap.at(a, cat("nth(", span, ", ", i, ")"), ""));
        for (int next = 1; next < form.batch; ++next) {
            write_taps(a + 1, depth + 1,
                       tap.at(a, cat("nth_or_last(", span, ", ", i, " + ", next, ")"),
                              is_masked(form) ? cat(i, " + ", next, " < ", span, ".z") : ""));
        }
        line(depth, "}");
    }

    void write_unrolled(Axis a, std::size_t depth, const Tap& tap) {
        const auto [start, form] = sweep_on(a);
        const auto scale = form.dilated ? cat(" * ", start, "_dilation") : "";
        const bool backwards =
            reduce_.accumulator == &plan::accumulators::ordered && reduce_.ties == Ties::first;
        const int step = source_.gathers && a >= axis::h ? 2 : 1;
        if (a == source_.band_axis) {
            write_taps(a + 1, depth, tap.at(a, start, ""));
            return;
        }
        for (int turn = 0; turn < form.unrolled; turn += step) {
            const int i = backwards ? form.unrolled - 1 - turn : turn;
            const auto coordinate = i == 0 ? start : cat(start, " + ", i, scale);
            const auto in_input = cat("(", coordinate, ", ", start, "_inputs)");
            write_taps(a + 1, depth,
                       tap.at(a, form.overhangs ? "nearest" + in_input : coordinate,
                              is_masked(form) ? "inside" + in_input : ""));
        }
    }

    Builder& builder_;
    std::vector<std::string>& body_;
    const ReduceForm& reduce_;
    bool skims_;
    std::size_t index_;
    const SourceForm& source_;
    std::vector<std::string> inputs_;
    bool masked_ = false;
};

} // namespace

std::vector<std::string> inputs_of(const ReduceForm& reduce, std::size_t source) {
    const auto& form = reduce.sources[source];
    std::size_t count = form.reads == Reads::matches || form.admit.has_tensor() ? 2 : 1;
    if (form.reads == Reads::partials) {
        count = reduce.accumulator->words.size();
    }
    return numbered_names(source == 0 ? "x" : "rest", count);
}

void add_taps(Builder& builder, std::vector<std::string>& body, const ReduceForm& reduce,
              std::size_t source, bool skims) {
    TapWriter(builder, body, reduce, source, skims).write();
}

} // namespace fragpool::shader
