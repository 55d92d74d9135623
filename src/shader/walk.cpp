#include "shader/walk.hpp"

#include "core/text.hpp"
#include "shader/spans.hpp"
#include "shader/tap.hpp"

#include <array>

namespace fragpool::shader {
namespace {

using plan::Reads;

/// A tap as far as the outer axes have fixed it, in GLSL.
struct Tap {
    PerAxis<std::string> coordinates;
    std::string is_real{}; ///< Empty if it always is.
    std::string share{};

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

class Walk {
public:
    Walk(Builder& builder, std::vector<std::string>& body, const Key& key, std::size_t source)
        : builder_(builder), body_(body), key_(key), reduce_(std::get<ReduceForm>(key.kernel)),
          index_(source), source_(reduce_.sources[source]), input_(inputs_of(reduce_, source)[0]) {}

    void write(bool skims) && {
        Tap destination;
        for (const Axis a : axis::all) {
            destination.coordinates[a] = own_coordinate(a);
            if (source_.sweeps[a]) {
                destination.coordinates[a] = write_span(a);
                masked_ = masked_ || (a != source_.band_axis && is_masked(*source_.sweeps[a]));
            }
        }
        if (source_.reads == Reads::matches) {
            const NamedNumbering matching{"match", reduce_.matches_within_window};
            builder_.declare("own", "ivec4 own = ivec4(0);");
            line(0, cat("own = ",
                        matching.positions(destination.cell(), destination.coordinates[axis::c]),
                        ";"));
        }
        if (reduce_.accumulator == &plan::accumulators::digits) {
            write_prefix(destination);
        }
        if (reduce_.is_listed() && source_.reads == Reads::elements) {
            line(0, "int image = read_bins(ivec4(0, 0, 0, cell.w), 0).x;");
            destination.coordinates[axis::n] = "image";
        }
        add_tap(builder_, key_, index_, {skims, masked_});
        source_.chords ? write_chords(destination) : write_taps(axis::n, 0, destination);
    }

private:
    void line(std::size_t depth, std::string_view text) {
        body_.push_back(std::string(4 * depth, ' ').append(text));
    }

    NamedSweep sweep_on(Axis a) const {
        return {cat(index_ == 0 ? "" : input_ + "_", axis::letter(a)), *source_.sweeps[a]};
    }

    /// A tap that is clamped to the edge of an undilated window, or that fills a batch, repeats one
    /// of that window's own elements, which a selecting reduction does not notice.
    bool is_masked(const SweepForm& form) const {
        const bool repeats = form.overhangs || form.batch > 1;
        return repeats && !source_.chords &&
               (!reduce_.reduction->selects() || source_.band_axis ||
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
        auto destination = std::string(own);
        if (sweep.form.listed) {
            write_listed(name, own);
        } else if (sweep.form.unrolled > 0) {
            line(0, cat("int ", name, " = ", sweep.start(own), ";"));
        } else if (!sweep.form.chunked) {
            line(0, cat("ivec3 ", name, " = ", sweep.span(own), ";"));
        } else if (sweep.form.in_rounds) {
            line(0, cat("ivec3 ", name, " = chunk_of(", sweep.span(own), ", ", name, "_round, ",
                        name, "_chunks);"));
        } else {
            destination = name + "_destination";
            line(0, cat("int ", destination, " = ", own, " / ", name, "_chunks;"));
            line(0, cat("ivec3 ", name, " = ", sweep.span(destination), ";"));
            line(0, cat(name, " = chunk_of(", name, ", ", own, " - ", destination, " * ", name,
                        "_chunks, ", name, "_chunks);"));
        }
        if (sweep.form.adaptive && source_.fractions == Fractions::area) {
            line(0, cat("ivec4 ", name, "_bin = area_ends(", destination, ", ", name, "_inputs, ",
                        name, "_outputs);"));
        }
        return destination;
    }

    void write_listed(const std::string& name, std::string_view own) {
        line(0, cat("ivec4 ", name, "_bin = read_bins(ivec4(", name, "_column + ", own,
                    ", 0, 0, cell.w), 0);"));
        line(0, cat("ivec3 ", name, " = listed_taps(", name, "_bin);"));
        if (!reduce_.finish) {
            line(0, cat("if (", name, ".z == 0) { LEAVE; }"));
        }
    }

    /// That of the result which the cell is a part of.
    void write_prefix(Tap result) {
        if (reduce_.is_listed()) {
            result = result.at(axis::h, "bin_of(h_bin)", "").at(axis::w, "bin_of(w_bin)", "");
        }
        const auto read =
            cat("read_prefixes(", result.cell(), source_.sweeps[axis::c] ? ", 0).x" : ", group)");
        line(0, cat("prefix = uvec4(", reduce_.has_prefix ? read : "0", ");"));
    }

    void write_chords(const Tap& centre) {
        const auto h = sweep_on(axis::h).name;
        const auto w = sweep_on(axis::w).name;
        const auto chords = input_ + "_chords";
        builder_.uniform(chords, [index = index_](const Call& call) {
            const auto& [radius, block, rows] = *call.reduce().sources[index].chords;
            return glm::ivec4(rows.begin, rows.end, radius, block);
        });
        line(0, cat("for (int row = ", chords, ".x; row < ", chords, ".y; ++row) {"));
        line(1, cat("int reach = half_chord(", chords, ".z, row);"));
        for (const auto* down : {" - row, ", " + row, "}) {
            for (const auto& across : {cat(" - reach, "), cat(" + reach + 1 - ", chords, ".w, ")}) {
                write_call(1, centre.at(axis::h, cat("nearest(", h, down, h, "_inputs)"), "")
                                  .at(axis::w, cat("nearest(", w, across, w, "_inputs)"), ""));
            }
        }
        line(0, "}");
    }

    void write_call(std::size_t depth, const Tap& tap) {
        const auto is_real = tap.is_real.empty() ? "true" : tap.is_real;
        line(depth,
             cat("tap_", input_, "(", tap.cell(), ", ", tap.coordinates[axis::c],
                 tap.share.empty() ? "" : ", ", tap.share, masked_ ? ", " + is_real : "", ");"));
    }

    /// Nests the axes from `a` inwards.
    void write_taps(Axis a, std::size_t depth, const Tap& tap) {
        if (a == axis::all.size()) {
            write_call(depth, tap);
        } else if (!source_.sweeps[a]) {
            write_taps(a + 1, depth, tap);
        } else if (source_.sweeps[a]->unrolled > 0) {
            write_unrolled(a, depth, tap);
        } else {
            write_loop(a, depth, tap);
        }
    }

    /// Gives a tap of a loop its share on that axis, and its pixel.
    Tap shared(Axis a, std::size_t depth, Tap tap, int turn) {
        if (source_.fractions == Fractions::none) {
            return tap;
        }
        constexpr std::array functions{"", "overlap_with", "sampled_weight", "pixel_weight"};
        const auto [name, form] = sweep_on(a);
        const auto arguments = cat("(", name, "_bin, ", tap.coordinates[a], ", ", name, "_inputs)");
        const auto share = cat(name, "_share", turn);
        line(depth, cat("float ", share, " = ", tap.share, tap.share.empty() ? "" : " * ",
                        form.listed ? functions[static_cast<std::size_t>(source_.fractions)]
                                    : "area_weight",
                        arguments, ";"));
        tap.share = share;
        if (source_.fractions == Fractions::given_samples) {
            tap.coordinates[a] = cat("nearest(sampled_pixel", arguments, ", ", name, "_inputs)");
        }
        return tap;
    }

    void write_loop(Axis a, std::size_t depth, const Tap& tap) {
        const auto [span, form] = sweep_on(a);
        const auto i = cat("i_", axis::letter(a));
        line(depth, cat("for (int ", i, " = 0; ", i, " < ", span, ".z; ",
                        form.batch == 1 ? "++" + i : cat(i, " += ", form.batch), ") {"));
        for (int turn = 0; turn < form.batch; ++turn) {
            const auto next = cat(i, " + ", turn);
            const auto placed = turn == 0
                                    ? tap.at(a, cat("nth(", span, ", ", i, ")"), "")
                                    : tap.at(a, cat("nth_or_last(", span, ", ", next, ")"),
                                             is_masked(form) ? cat(next, " < ", span, ".z") : "");
            write_taps(a + 1, depth + 1, shared(a, depth + 1, placed, turn));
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
    const Key& key_;
    const ReduceForm& reduce_;
    std::size_t index_;
    const SourceForm& source_;
    std::string input_;
    bool masked_ = false;
};

} // namespace

void add_walk(Builder& builder, std::vector<std::string>& body, const Key& key, std::size_t source,
              bool skims) {
    Walk(builder, body, key, source).write(skims);
}

} // namespace fragpool::shader
