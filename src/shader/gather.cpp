#include "shader/gather.hpp"

#include "core/text.hpp"
#include "shader/spans.hpp"

namespace fragpool::shader {
namespace {

using plan::Source;

std::string also(const std::string& conditions, const std::string& condition) {
    return conditions.empty() ? condition : cat(conditions, " && ", condition);
}

class GatherWriter {
public:
    GatherWriter(Description& program, const plan::Fold& fold, const Source& source,
                 std::span<const Operand> operands)
        : program_(program), fold_(fold), source_(source), operands_(operands),
          name_(operands.front().name) {}

    void write() {
        write_tap();
        line(0, cat("Acc gather_", name_, "(Cell cell) {"));
        line(1, "Cell place = cell;");
        for (const Axis a : axis::all) {
            if (source_.sweeps[a]) {
                write_span(a, *source_.sweeps[a]);
            }
        }
        line(1, "Cell at = place;");
        line(1, "Acc acc = nothing();");
        write_taps(axis::n, 1, "");
        line(1, "return acc;");
        line(0, "}");
    }

private:
    void line(std::size_t depth, std::string_view text) {
        program_.body.append(4 * depth, ' ').append(text).append("\n");
    }

    /// Where the pool reduced the channels, its one channel is read for all of them.
    std::string read(std::size_t operand) const {
        const auto& channels = source_.sweeps[axis::c];
        return cat("read_", operands_[operand].name, "(at)",
                   channels && channels->transposed ? ".xxxx" : "");
    }

    std::string accumulator_at_tap() {
        if (source_.reads == Source::Reads::partials) {
            return operands_.size() == 2 ? cat("Acc(", read(0), ", ", read(1), ")")
                                         : cat("single(", read(0), ", ivec4(0))");
        }
        const auto& arithmetic = fold_.arithmetic;
        const auto positions = arithmetic.indexed
                                   ? positions_of(program_, "order", arithmetic.numbering, "at")
                                   : "ivec4(0)";
        return cat("single(load(", read(0), "), ", positions, ")");
    }

    void write_tap() {
        line(0, cat("\nAcc tap_", name_, "(Cell at, Cell place) {"));
        line(1, cat("Acc acc = ", accumulator_at_tap(), ";"));
        if (source_.reads == Source::Reads::matches) {
            const auto& matching = fold_.arithmetic.matching;
            const auto own = indices_of(program_, "match", matching,
                                        positions_of(program_, "match", matching, "place"), "at");
            line(1, cat("acc = keep(acc, equal(", read(1), ", ", own, "));"));
        }
        if (const auto& sweep = source_.sweeps[axis::c]; sweep && !sweep->transposed) {
            const auto channels =
                program_.uniform(name_ + "_channels", ints(operands_[0].storage.extent[axis::c]));
            line(1, cat("acc = keep(acc, lessThan(LANES, ivec4(", channels, ".x - 4 * at.g)));"));
        }
        line(1, "return acc;");
        line(0, "}\n");
    }

    void write_span(Axis a, const plan::Sweep& sweep) {
        const auto field = field_of(a);
        const auto name = cat(name_, "_", field);
        auto span = span_of(program_, name, sweep, cat("place.", field));
        if (sweep.chunks) {
            const auto chunks = program_.uniform(name + "_chunks", ints(*sweep.chunks)) + ".x";
            line(1, cat("place.", field, " /= ", chunks, ";"));
            span = cat("chunk_of(", span, ", cell.", field, " - place.", field, " * ", chunks, ", ",
                       chunks, ")");
        }
        line(1, cat("Span ", field, " = ", span, ";"));
    }

    /// Nests the axes from `a` inwards. `conditions` says whether the tap so far is real.
    void write_taps(Axis a, std::size_t depth, const std::string& conditions) {
        if (a == axis::all.size()) {
            write_merge(depth, conditions);
        } else if (!source_.sweeps[a]) {
            write_taps(a + 1, depth, conditions);
        } else if (source_.sweeps[a]->unrolled) {
            write_unrolled(a, depth, conditions);
        } else {
            write_loop(a, depth, conditions);
        }
    }

    void write_loop(Axis a, std::size_t depth, const std::string& conditions) {
        const auto field = field_of(a);
        const auto i = cat("i_", field);
        const auto batch = source_.sweeps[a]->batch;
        line(depth,
             cat("for (int ", i, " = 0; ", i, " < ", field, ".count; ", i, " += ", batch, ") {"));
        started_ = true;
        line(depth + 1, cat("at.", field, " = tap(", field, ", ", i, ");"));
        write_taps(a + 1, depth + 1, conditions);
        // Past the end, a batch repeats the last tap.
        for (std::int64_t next = 1; next < batch; ++next) {
            line(depth + 1, cat("at.", field, " = tap(", field, ", min(", i, " + ", next, ", ",
                                field, ".count - 1));"));
            write_taps(a + 1, depth + 1,
                       fold_.arithmetic.reduction->selects()
                           ? conditions
                           : also(conditions, cat(i, " + ", next, " < ", field, ".count")));
        }
        line(depth, "}");
    }

    void write_unrolled(Axis a, std::size_t depth, const std::string& conditions) {
        const auto& window = source_.sweeps[a]->window;
        const auto field = field_of(a);
        // A tap clamped to the edge of an undilated window repeats one of that window's own
        // elements, which a selecting reduction does not notice.
        const bool masked =
            window.overhangs() && !(fold_.arithmetic.reduction->selects() && window.dilation == 1);
        for (std::int64_t i = 0; i < window.taps; ++i) {
            const auto arguments = cat("(", field, ", ", i, ")");
            line(depth,
                 cat("at.", field, " = ", window.overhangs() ? "nearest" : "tap", arguments, ";"));
            write_taps(a + 1, depth, masked ? also(conditions, "inside" + arguments) : conditions);
        }
    }

    void write_merge(std::size_t depth, const std::string& conditions) {
        auto tap = cat("tap_", name_, "(at, place)");
        tap = conditions.empty() ? tap : cat("keep(", tap, ", bvec4(", conditions, "))");
        line(depth, started_ ? cat("acc = merge(acc, ", tap, ");") : cat("acc = ", tap, ";"));
        started_ = true;
    }

    Description& program_;
    const plan::Fold& fold_;
    const Source& source_;
    std::span<const Operand> operands_;
    std::string name_;
    bool started_ = false;
};

} // namespace

void add_gather(Description& program, const plan::Fold& fold, const Source& source,
                std::span<const Operand> operands) {
    GatherWriter(program, fold, source, operands).write();
}

} // namespace fragpool::shader
