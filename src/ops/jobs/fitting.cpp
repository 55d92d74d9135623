// A search over the count and the axis of strips. It makes no GL call.

#include "ops/jobs/fitting.hpp"

#include <limits>

namespace fragpool::ops {

Result<void> fit(BackendState& backend, const plan::Plan& whole, Places& places,
                 const Places* replaced) {
    const auto& textures = backend.device->textures();
    auto least = std::numeric_limits<std::size_t>::max();
    std::size_t freed = 0;
    const auto fits = [&] {
        const auto bytes = places.bytes_wanted(backend);
        least = std::min(least, bytes);
        freed = replaced != nullptr ? replaced->bytes_held_alone() : 0;
        return textures.check_room(bytes, freed, "").has_value();
    };
    if (fits()) {
        return {};
    }
    Extent longest{};
    for (const auto& slot : whole.slots) {
        const auto extent = extent_of(slot.shape);
        std::transform(extent.begin(), extent.end(), longest.begin(), longest.begin(),
                       [](auto a, auto b) { return std::max(a, b); });
    }
    // Strips of a batch share no rows, so they come first. Boxes have no other kind.
    const auto end_of_axes = whole.batches > 1 ? axis::d : axis::c;
    const auto most = plan::most_passes / std::max<std::int64_t>(std::ssize(whole.passes), 1);
    const auto a_third_more = [](std::int64_t count) { return count + 1 + count / 3; };
    for (auto before = whole.batches; before < most; before = a_third_more(before)) {
        for (Axis a = axis::n; a < end_of_axes; ++a) {
            const auto count = std::min(a_third_more(before), longest[a]);
            if (count > before && places.lay_out(backend, whole, a, count) && fits()) {
                return {};
            }
        }
    }
    return textures.check_room(least, freed, "the operator's leanest plan");
}

} // namespace fragpool::ops
