#include "reference/moves.hpp"

#include "reference/operators.hpp"
#include "reference/views.hpp"

namespace test::reference {

using namespace fragpool;

Values convert(const Values& x, const ConvertOptions& options) {
    const Elements input(x);
    const auto dtype = options.out_dtype.value_or(x.dtype);
    const PoolOptions conversion{
        .clamp = options.clamp, .scale = options.scale, .offset = options.offset};
    return tabulated(x.shape, dtype, [&](const Extent& at) {
        return converted(input[at], dtype, conversion, at[axis::c]);
    });
}

Values gather(const Values& table, const Values& indices, double fill) {
    // As nhwc rows of positions, whatever it was.
    auto rows = table;
    if (table.shape.rank() <= 2) {
        rows.shape = {1, 1, table.shape[0], table.shape.rank() == 2 ? table.shape[1] : 1};
    }
    const Elements from(rows);
    const Elements index_at(indices);
    const bool is_curve = table.shape.rank() == 1;
    auto extent = extent_of(indices.shape);
    extent[axis::c] *= from.size(axis::c);
    const auto layout =
        is_curve ? indices.shape.layout() : fragpool::with_channels(indices.shape.layout());

    return tabulated(shape_of(extent, layout), table.dtype, [&](Extent at) {
        const auto channel = is_curve ? 0 : std::exchange(at[axis::c], 0);
        const auto index = static_cast<std::int64_t>(index_at[at]);
        const auto [row, column] = std::div(index, from.size(axis::w));
        const auto [plane, y] = std::div(row, from.size(axis::h));
        return index < 0 || plane >= from.size(axis::d)
                   ? converted(fill, table.dtype, {}, 0)
                   : from[{from.size(axis::n) > 1 ? at[axis::n] : 0, plane, y, column, channel}];
    });
}

Values concat(const std::vector<Values>& parts, const ConcatOptions& options) {
    const auto layout =
        options.axis ? parts[0].shape.layout() : fragpool::with_channels(parts[0].shape.layout());
    const Axis along =
        options.axis ? axes_of(layout)[static_cast<std::size_t>(*options.axis)] : axis::c;
    const std::vector<Elements> each(parts.begin(), parts.end());
    auto extent = extent_of(parts[0].shape);
    extent[along] = 0;
    for (const auto& part : each) {
        extent[along] += part.size(along);
    }
    return tabulated(shape_of(extent, layout), parts[0].dtype, [&](Extent at) {
        auto part = each.begin();
        for (; at[along] >= part->size(along); ++part) {
            at[along] -= part->size(along);
        }
        return (*part)[at];
    });
}

} // namespace test::reference
