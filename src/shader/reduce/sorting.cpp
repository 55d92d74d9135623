// Batcher's odd-even merge, for lists of any length. A list holds the names of its values.
//
// These are the longest programs, up to 84 KB.

#include "shader/reduce/sorting.hpp"

#include <algorithm>

namespace fragpool::shader {
namespace {

Lines every_second(const Lines& list, std::size_t first) {
    Lines taken;
    for (auto i = first; i < list.size(); i += 2) {
        taken.push_back(list[i]);
    }
    return taken;
}

void append_in_order(Lines& body, Lines& list, const std::string& a, const std::string& b) {
    const auto low = fmt::format("low{}", body.size());
    const auto high = fmt::format("high{}", body.size());
    body.push_back(fmt::format("float {0} = min({2}, {3}), {1} = max({2}, {3});", low, high, a, b));
    list.insert(list.end(), {low, high});
}

Lines merged(Lines& body, const Lines& a, const Lines& b) {
    if (a.empty() || b.empty()) {
        return a.empty() ? b : a;
    }
    Lines list;
    if (a.size() + b.size() == 2) {
        append_in_order(body, list, a[0], b[0]);
        return list;
    }
    const auto even = merged(body, every_second(a, 0), every_second(b, 0));
    const auto odd = merged(body, every_second(a, 1), every_second(b, 1));
    list.push_back(even[0]);
    for (std::size_t i = 0; i < std::max(odd.size(), even.size() - 1); ++i) {
        if (i < odd.size() && i + 1 < even.size()) {
            append_in_order(body, list, odd[i], even[i + 1]);
        } else {
            list.push_back(i < odd.size() ? odd[i] : even[i + 1]);
        }
    }
    return list;
}

Lines in_order(Lines& body, const Lines& list) {
    if (list.size() < 2) {
        return list;
    }
    const auto one_half = in_order(body, every_second(list, 0));
    return merged(body, one_half, in_order(body, every_second(list, 1)));
}

Lines elements_of(std::string_view array, std::size_t count) {
    Lines elements;
    for (std::size_t i = 0; i < count; ++i) {
        elements.push_back(fmt::format("{}[{}]", array, i));
    }
    return elements;
}

bool is_unrolled(const ReduceForm& reduce) {
    const auto& sweeps = reduce.sources.front().sweeps;
    return all_of(sweeps, [](const auto& sweep) { return !sweep || sweep->unrolled > 0; });
}

/// Any rank lies in the half of a window that is nearer to one of its ends.
std::size_t kept_by(const ReduceForm& reduce) {
    return static_cast<std::size_t>(reduce.sorted_taps) / 2 + 1;
}

} // namespace

void Sorter::add_macros(Builder& builder, const ReduceForm& reduce) {
    builder.flag("FIXED_RANK",
                 is_unrolled(reduce) && reduce.reduction.name == name_of(Reduction::median));
    builder.macro("TAPS", std::to_string(reduce.sorted_taps));
    builder.macro("KEPT", std::to_string(kept_by(reduce)));
    builder.macro("ROW", std::to_string(row_length));
}

Sorter::Sorter(Builder& builder, const ReduceForm& reduce)
    : builder_(builder), kept_(kept_by(reduce)), filled_(is_unrolled(reduce) ? 0 : kept_) {}

std::string Sorter::end_row(std::size_t taps) {
    Lines body;
    const auto row = in_order(body, elements_of("pending", taps));
    const auto all = merged(body, elements_of("nearest_end", filled_), row);
    filled_ = std::min(all.size(), kept_);
    for (std::size_t i = 0; i < filled_; ++i) {
        body.push_back(fmt::format("nearest_end[{}] = {};", i, all[i]));
    }
    const auto name = fmt::format("merge_row{}", ++networks_);
    builder_.function("void", name, "", body);
    return name + "();";
}

} // namespace fragpool::shader
