// Each sweep becomes some taps on its axis, perhaps in a loop, and one walk nests those of all
// axes.

#include "shader/reduce/walk.hpp"

#include "core/arithmetic.hpp"
#include "shader/reduce/sorting.hpp"
#include "shader/reduce/spans.hpp"
#include "shader/reduce/tap.hpp"
#include "shader/reduce/teams.hpp"

namespace fragpool::shader {
namespace {

using Taps = SweepForm::Taps;

/// One tap on one axis, in GLSL.
struct AxisTap {
    std::string coordinate;
    std::string is_real{}; ///< Empty if it always is, or if that does not matter.
    std::string weight{};
};

struct AxisTaps {
    std::string destination; ///< The coordinate of the result, of which a cell may be one chunk.
    std::string loop{};      ///< Empty if there are only these taps.
    std::vector<AxisTap> taps{};
};

/// A tap as far as the outer axes have fixed it.
struct Tap {
    PerAxis<std::string> coordinates;
    std::string is_real{};
    std::string share{};

    std::string cell() const {
        using namespace axis;
        const bool own_plane =
            coordinates[d] == own_coordinate(d) && coordinates[n] == own_coordinate(n);
        return fmt::format("ivec4({}, {}, {})", coordinates[w], coordinates[h],
                           own_plane ? "cell.zw"
                                     : fmt::format("{}, {}", coordinates[d], coordinates[n]));
    }
};

class Walk {
public:
    Walk(Builder& builder, Lines& body, const Key& key, std::size_t source)
        : builder_(builder), body_(body), key_(key), reduce_(key.reduce()), index_(source),
          source_(reduce_.sources[source]), input_(inputs_of(reduce_, source)[0]),
          sorter_(builder, reduce_) {}

    void write(bool rounds_late) && {
        Tap result;
        for (const Axis a : axis::all) {
            const std::string own(own_coordinate(a));
            on_axis_[a] = source_.sweeps[a] ? begin_taps(a) : AxisTaps{own, "", {{own}}};
            result.coordinates[a] = on_axis_[a].destination;
            is_masked_ = is_masked_ || (source_.sweeps[a] && is_masked(*source_.sweeps[a]));
        }
        if (source_.reads == plan::Reads::matches) {
            const NamedNumbering matching{"match", reduce_.matches_within_window};
            builder_.declare("own", "ivec4 own = ivec4(0);");
            line(0, fmt::format("own = {};",
                                matching.positions(result.cell(), result.coordinates[axis::c])));
        }
        if (reduce_.digit) {
            const auto read = fmt::format("read_prefixes({}{}", result.cell(),
                                          source_.sweeps[axis::c] ? ", 0).x" : ", group)");
            line(0, fmt::format("prefix = uvec4({});", reduce_.digit->is_first ? "0" : read));
        }
        if (reduce_.has_bin_table() && source_.reads == plan::Reads::elements) {
            line(0, "int image = read_bins(ivec4(0, 0, 0, cell.w), 0).x;");
            on_axis_[axis::n].taps = {{"image"}};
        }
        find_row();
        add_tap(builder_, key_, index_, {rounds_late, is_masked_});
        nest(axis::n, 0, {});
    }

private:
    void line(std::size_t depth, std::string_view text) {
        body_.push_back(std::string(4 * depth, ' ').append(text));
    }

    /// Where a texel is for one channel, which group of the source has its numbers.
    void find_row() {
        if (reduce_.has_rows() && source_.reads == plan::Reads::elements) {
            line(0, "own_channel = group / groups_per_channel;");
            line(0, "own_block = group - own_channel * groups_per_channel;");
            on_axis_[axis::c].taps = {{"own_channel >> 2"}};
        } else if (!source_.members.empty() &&
                   source_.members.front().accumulator.counter_bits > 0) {
            const auto packed = source_.members.front().accumulator.rows_in_texel;
            on_axis_[axis::c].taps = {{fmt::format("group / {}", packed / 4)}};
        }
    }

    /// A tap that is clamped to the edge of an undilated window, or that fills a batch, repeats one
    /// of that window's own elements, which a selecting reduction does not notice.
    bool is_masked(const SweepForm& form) const {
        return (form.overhangs || form.batch > 1) &&
               (!reduce_.reduction.selects() || (form.overhangs && form.dilated));
    }

    /// Declares what its taps need, under the sweep's name.
    AxisTaps begin_taps(Axis a) {
        const auto sweep = NamedSweep::of(builder_, reduce_, index_, a);
        const std::string own(own_coordinate(a));
        if (sweep.form.unrolled > 0) {
            line(0, fmt::format("int {} = {};", sweep.name, sweep.start(own)));
            return sweep.form.taps == Taps::disk ? disk_taps(sweep.name, a)
                                                 : unrolled_taps(sweep, a);
        }
        const auto destination =
            sweep.form.taps == Taps::table ? declare_bin(sweep, own) : declare_span(sweep, a, own);
        return looped_taps(sweep, a, destination);
    }

    AxisTaps unrolled_taps(const NamedSweep& sweep, Axis a) const {
        const auto& [start, form] = sweep;
        const bool backwards =
            reduce_.accumulator().ties_go_to_newcomer && reduce_.ties == Ties::first;
        AxisTaps along{std::string(own_coordinate(a))};
        for (int turn = 0; turn < form.unrolled; turn += form.per_fetch) {
            const int i = backwards ? form.unrolled - 1 - turn : turn;
            const auto coordinate =
                i == 0 ? start
                       : fmt::format("{} + {}{}", start, i,
                                     form.dilated ? fmt::format(" * {}_dilation", start) : "");
            const auto in_input = fmt::format("({}, {}_inputs)", coordinate, start);
            along.taps.push_back(
                {form.overhangs ? "nearest" + in_input : coordinate,
                 is_masked(form) ? "inside" + in_input : "",
                 form.weight == Weight::table
                     ? fmt::format("table_{}[{}].{}", axis::letter(a), i / 4, "xyzw"[i % 4])
                     : ""});
        }
        return along;
    }

    /// `<centre>_disk` is the first row, the end, the radius and the block.
    static AxisTaps disk_taps(const std::string& centre, Axis a) {
        const auto tap = [&](const std::string& offset) {
            return AxisTap{fmt::format("nearest({0} {1}, {0}_inputs)", centre, offset)};
        };
        if (a == axis::h) {
            return {"cell.y",
                    fmt::format("for (int row = {0}_disk.x; row < {0}_disk.y; ++row)", centre),
                    {tap("- row"), tap("+ row")}};
        }
        const auto reach = fmt::format("half_row({}_disk.z, row)", centre);
        return {"cell.x",
                "",
                {tap("- " + reach), tap(fmt::format("+ {} + 1 - {}_disk.w", reach, centre))}};
    }

    // These two declare the sweep's span, and return its destination.

    std::string declare_bin(const NamedSweep& sweep, const std::string& own) {
        const auto& name = sweep.name;
        line(0, fmt::format("ivec4 {0}_bin = read_bins(ivec4({0}_column + {1}, 0, 0, cell.w), 0);",
                            name, own));
        line(0, fmt::format("ivec3 {0} = taps_of({0}_bin);", name));
        if (reduce_.skips_idle_cells) {
            line(0, fmt::format("if ({}.z == 0) {{ is_skipped = true; return; }}", name));
        }
        if (sweep.form.weight == Weight::area) {
            line(0, fmt::format("ivec4 {0}_ends = ends_between(edges_of({0}_bin));", name));
        }
        return fmt::format("bin_of({}_bin)", name);
    }

    std::string declare_span(const NamedSweep& sweep, Axis a, const std::string& own) {
        const auto& [name, form] = sweep;
        auto destination = own;
        auto chunk = name + "_round";
        if (form.chunked && !form.in_rounds) {
            destination = name + "_destination";
            chunk = fmt::format("{} - {} * {}_chunks", own, destination, name);
            line(0, fmt::format("int {} = {} / {}_chunks;", destination, own, name));
        }
        line(0, fmt::format("ivec3 {} = {};", name, sweep.span(destination)));
        if (const auto [own_part, parts] = part_of_team(key_, source_, a); parts > 1) {
            line(0, fmt::format("{0} = chunk_of({0}, ({1}) * {2} + {3}, {4} * {2});", name,
                                form.chunked ? chunk : "0", parts, own_part,
                                form.chunked ? name + "_chunks" : "1"));
        } else if (form.chunked) {
            line(0, fmt::format("{0} = chunk_of({0}, {1}, {0}_chunks);", name, chunk));
        }
        if (form.weight == Weight::area) {
            line(0, fmt::format("ivec4 {0}_ends = ends_of_window({1}, {0}_inputs, {0}_outputs);",
                                name, destination));
        }
        return destination;
    }

    AxisTaps looped_taps(const NamedSweep& sweep, Axis a, const std::string& destination) const {
        const auto& [span, form] = sweep;
        const auto i = "i_" + span;
        AxisTaps along{destination, fmt::format("for (int {0} = 0; {0} < {1}.z; {0} += {2})", i,
                                                span, form.batch)};
        along.taps.push_back({fmt::format("nth({}, {})", span, i)});
        for (int turn = 1; turn < form.batch; ++turn) {
            along.taps.push_back(
                {fmt::format("nth_or_last({}, {} + {})", span, i, turn),
                 is_masked(form) ? fmt::format("{} + {} < {}.z", i, turn, span) : ""});
        }
        for (auto& tap : along.taps) {
            tap.weight = weight_at(tap.coordinate, sweep, a, destination);
        }
        return along;
    }

    static std::string weight_at(const std::string& coordinate, const NamedSweep& sweep, Axis a,
                                 const std::string& destination) {
        switch (sweep.form.weight) {
        case Weight::area: return fmt::format("area_weight({}_ends, {})", sweep.name, coordinate);
        case Weight::table:
            return fmt::format("weight_{}({})", axis::letter(a),
                               sweep.tap_at(coordinate, destination));
        case Weight::summed_tent:
            return fmt::format("summed_tent({0}_bin, {1}, {0}_inputs)", sweep.name, coordinate);
        case Weight::none: break;
        }
        return "";
    }

    /// The last axis with several taps, or else any.
    Axis innermost() const {
        const auto has_several = [&](Axis a) {
            return on_axis_[a].taps.size() > 1 || !on_axis_[a].loop.empty();
        };
        return *std::find_if(axis::innermost_first.begin(), axis::innermost_first.end() - 1,
                             has_several);
    }

    /// Writes the taps from axis `a` inwards.
    void nest(Axis a, std::size_t depth, const Tap& outer) {
        if (a == axis::all.size()) {
            line(depth,
                 fmt::format(
                     "tap_{}({}, {}{}{});", input_, outer.cell(), outer.coordinates[axis::c],
                     outer.share.empty() ? "" : ", " + outer.share,
                     is_masked_ ? ", " + (outer.is_real.empty() ? "true" : outer.is_real) : ""));
            return;
        }
        const auto& along = on_axis_[a];
        const auto inner_depth = depth + (along.loop.empty() ? 0 : 1);
        if (!along.loop.empty()) {
            line(depth, along.loop + " {");
        }
        for (std::size_t turn = 0; turn < along.taps.size(); ++turn) {
            const auto& [coordinate, is_real, weight] = along.taps[turn];
            auto tap = outer;
            tap.coordinates[a] = coordinate;
            tap.is_real += (outer.is_real.empty() || is_real.empty() ? "" : " && ") + is_real;
            if (!weight.empty()) {
                tap.share = fmt::format("{}_{}{}", outer.share.empty() ? "share" : outer.share,
                                        axis::letter(a), turn);
                line(inner_depth,
                     fmt::format("float {} = {}{};", tap.share,
                                 outer.share.empty() ? "" : outer.share + " * ", weight));
            }
            const bool is_row = reduce_.accumulator().walks_each_lane && a == innermost();
            const auto in_row = turn % Sorter::row_length;
            if (is_row) {
                line(inner_depth, fmt::format("in_row = {};", in_row));
            }
            nest(a + 1, inner_depth, tap);
            if (is_row && (turn + 1 == along.taps.size() || in_row + 1 == Sorter::row_length)) {
                line(inner_depth, sorter_.end_row(in_row + 1));
            }
        }
        if (!along.loop.empty()) {
            line(depth, "}");
        }
    }

    Builder& builder_;
    Lines& body_;
    const Key& key_;
    const ReduceForm& reduce_;
    std::size_t index_;
    const SourceForm& source_;
    std::string input_;
    Sorter sorter_;
    PerAxis<AxisTaps> on_axis_;
    bool is_masked_ = false;
};

/// The first and the last cell whose taps all lie in the tensor, as w, h and d.
std::array<glm::ivec3, 2> inner_cells(const plan::Reduce& reduce) {
    std::array cells{glm::ivec3(0), glm::ivec3(count_limit)};
    for (const auto& source : reduce.sources) {
        const auto* padded = source.remaps.empty() ? nullptr : &std::get<Padded>(source.remaps[0]);
        for (int lane = 0; lane < 3; ++lane) {
            const auto a = axis::w - static_cast<Axis>(lane);
            const auto& sweep = source.sweeps[a];
            if (!sweep && padded == nullptr) {
                continue;
            }
            // An axis that a later pass sweeps still has its margins in this one.
            const auto window = sweep ? sweep->window : Window{};
            const auto begin = window.before + (padded != nullptr ? padded->before[a] : 0);
            const auto end = begin + (padded != nullptr ? padded->inner[a] : window.inputs);
            cells[0][lane] =
                std::max(cells[0][lane], static_cast<int>(ceil_div(begin, window.stride)));
            cells[1][lane] = std::min(
                cells[1][lane], static_cast<int>(floor_div(end - window.extent(), window.stride)));
        }
    }
    return cells;
}

} // namespace

Lines split_at_edges(Builder& builder, const Lines& walks) {
    builder.function("void", "walk", "", walks);
    builder.uniform("first_inner", [](const Draw& draw) { return inner_cells(draw.reduce())[0]; });
    builder.uniform("last_inner", [](const Draw& draw) { return inner_cells(draw.reduce())[1]; });
    return {"if (all(greaterThanEqual(cell.xyz, first_inner)) &&",
            "    all(lessThanEqual(cell.xyz, last_inner))) {",
            "    is_inner = true;",
            "    walk();",
            "} else {",
            "    is_inner = false;",
            "    walk();",
            "}"};
}

void add_walk(Builder& builder, Lines& body, const Key& key, std::size_t source, bool rounds_late) {
    Walk(builder, body, key, source).write(rounds_late);
}

} // namespace fragpool::shader
