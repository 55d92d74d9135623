#include "core/request/request.hpp"

#include "core/request/given.hpp"
#include "core/spelling.hpp"

#include <utility>

namespace fragpool {
namespace {

Region sliding(const auto& options) {
    return {options.window, options.stride, options.dilation, options.pad, options.round};
}

Region with_zones(Region region, const auto& options, std::optional<std::int64_t> boxes) {
    region.global = options.global;
    region.size = options.size;
    region.boxes = boxes;
    region.sampling = options.sampling;
    return region;
}

} // namespace

std::vector<NamedTensor> take_tensors(Request& request) {
    std::vector<NamedTensor> tensors;
    with_options(request, [&]<class Options>(Options& options) {
        for_each_option<Options>([&](auto field, auto /*in_c*/, const Option& row) {
            if constexpr (std::is_same_v<decltype(field), Tensor Options::*>) {
                tensors.push_back({std::string(row.name), std::exchange(options.*field, {})});
            }
        });
    });
    std::erase_if(tensors, [](const NamedTensor& named) { return is_left_out(named.tensor); });
    return tensors;
}

PoolOptions PoolOptions::filter(Sizes window, PoolOptions further) {
    const Given given(further);
    auto pad = Padding::same();
    for (const auto* name : {"pad", "stride", "window"}) {
        pad.refused = given.find(spell_word(name))->is_set ? name : pad.refused;
    }
    further.window = std::move(window);
    further.stride = 1;
    further.pad = std::move(pad);
    return further;
}

Region region_of(const PoolOptions& options) {
    auto region = with_zones(sliding(options), options, options.boxes);
    region.border = options.border;
    region.count_pad = options.count_pad;
    region.disk = options.disk;
    region.axes = options.axes;
    region.samples = options.samples;
    return region;
}

Region region_of(const UnpoolOptions& options) {
    return sliding(options);
}

Region region_of(const SummaryOptions& options, std::optional<std::int64_t> boxes) {
    auto region = with_zones(sliding(options), options, boxes);
    region.border = options.border;
    return region;
}

Region region_of(const HistogramOptions& options, std::optional<std::int64_t> boxes) {
    return with_zones({}, options, boxes);
}

std::int64_t count_boxes(const Shape& shape) {
    return shape.elements() / std::max<std::int64_t>(shape[shape.rank() - 1], 1);
}

} // namespace fragpool
