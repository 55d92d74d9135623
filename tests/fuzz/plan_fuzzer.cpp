#include "plan/operators/planner.hpp"
#include "plan/rewrite/rewrites.hpp"
#include "plan_checks.hpp"
#include "requests.hpp"

// Any recording of requests and views is either refused, or planned within what a GPU can do. It is
// joined, culled, fused and cut as a pipeline is, with no GL.

namespace fuzz {
namespace {

class Calls {
public:
    Calls(Arguments& arguments, const plan::CostModel& model) : any_(arguments), model_(model) {}

    void add_call() {
        const auto source = any_view_of(any_source());
        Signature signature{whole_.slots[source]};
        const auto given = signature.leading;
        const auto request = any_request(any_, signature);
        const auto call =
            check(request).and_then([&] { return plan::make_plan(request, signature, model_); });
        const auto can_be_made = [](const auto& other) {
            return check_tensor(other.second.shape, other.second.dtype, "").has_value();
        };
        if (!call || !std::all_of(signature.others.begin(), signature.others.end(), can_be_made)) {
            return;
        }
        plan::Ports feeds;
        for (const auto& [name, slot] : call->inputs) {
            const TensorType& wanted = call->slots[slot];
            feeds.push_back({name, wanted == given ? source : add_input(wanted)});
        }
        for (const auto& output : whole_.join(*call, feeds)) {
            results_.push_back(output.slot);
        }
    }

    /// Nothing if every call was refused.
    std::optional<plan::Plan> finish() && {
        if (results_.empty()) {
            return {};
        }
        for (const auto slot : results_) {
            if (slot == results_.back() || any_.one_in(4)) {
                whole_.outputs.push_back({"y" + std::to_string(slot), slot});
            }
        }
        cull(whole_);
        fuse(whole_, model_);
        choose_dispatches(whole_);
        // More would only take longer.
        constexpr std::int64_t most_strips = 4;
        const auto rows = whole_.batches == 1 && any_.one_in(3);
        auto cut = in_strips(whole_, rows ? axis::h : axis::n,
                             rows ? most_strips : std::min(whole_.batches, most_strips));
        cut_long_draws(cut, model_);
        return whole_.batches <= most_strips ? std::optional(std::move(cut)) : std::nullopt;
    }

private:
    plan::SlotId add_input(const TensorType& type) {
        return whole_.add_input("x" + std::to_string(whole_.slots.size()), type);
    }

    plan::SlotId any_source() {
        if (!results_.empty() && !any_.one_in(6)) {
            return results_.rbegin()[any_.up_to(static_cast<int>(results_.size()) - 1)];
        }
        if (any_.one_in(8)) {
            return any_frame();
        }
        const auto layout = any_.choice(Layout::nhw);
        const Shape shape{layout, any_.sizes(name_of(layout).size(), any_.one_in(16) ? 0 : 1)};
        const auto dtype = any_.choice(DType::i32);
        return check_tensor(shape, dtype, "") ? add_input({shape, dtype}) : any_frame();
    }

    plan::SlotId any_frame() {
        const std::int64_t rows = 1 + any_.up_to(2000);
        const std::int64_t columns = 1 + any_.up_to(2000);
        const auto plane = [&](std::int64_t times, std::int64_t channels) {
            return add_input({{times * rows, times * columns, channels}, DType::u8});
        };
        const auto format = static_cast<YuvFormat>(any_.up_to(5));
        const auto planes = format >= YuvFormat::yuyv ? std::vector{plane(2, 2)}
                            : format >= YuvFormat::i420
                                ? std::vector{plane(2, 1), plane(1, 1), plane(1, 1)}
                                : std::vector{plane(2, 1), plane(1, 2)};
        return add_view({{2 * rows, 2 * columns, 3}, DType::u8},
                        {planes, Decoded{format, {.range = YuvRange::full}}});
    }

    plan::SlotId add_view(const TensorType& type, plan::Slot::Part part) {
        whole_.slots.push_back({type, std::move(part)});
        return whole_.slots.size() - 1;
    }

    plan::SlotId any_view_of(plan::SlotId slot) {
        const TensorType type = whole_.slots[slot];
        if (!any_.one_in(3) || type.shape.elements() == 0) {
            return slot;
        }
        auto extent = extent_of(type.shape);
        const auto view = any_view(type.shape.layout(), extent);
        return any_view_of(
            add_view({shape_of(extent, type.shape.layout()), type.dtype}, {{slot}, view}));
    }

    /// Changes `extent` to that of the view.
    View any_view(Layout layout, Extent& extent) {
        const auto spatial = spatial_axes_of(layout);
        if (spatial.size() == 2 && any_.one_in(3)) {
            const Oriented turned{any_.one_in(2), any_.one_in(2), any_.one_in(2)};
            if (turned.swaps) {
                std::swap(extent[axis::h], extent[axis::w]);
            }
            return turned;
        }
        if (any_.one_in(2)) {
            const auto [begin, end] = any_.range_in(extent[axis::c]);
            extent[axis::c] = end - begin;
            return Picked{{begin, std::min(begin + 1, end - 1), std::min(begin + 2, end - 1),
                           std::min(begin + 3, end - 1)}};
        }
        Cropped crop{};
        for (const Axis a : spatial) {
            const auto [begin, end] = any_.range_in(extent[a]);
            crop.origin[a] = begin;
            extent[a] = end - begin;
        }
        return crop;
    }

    Arguments& any_;
    const plan::CostModel& model_;
    plan::Plan whole_{"pipeline", plan::Kind::pipeline};
    std::vector<plan::SlotId> results_;
};

} // namespace
} // namespace fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace fuzz;
    Arguments arguments(data, size);
    const auto device = static_cast<DeviceClass>(arguments.up_to(2));
    const auto dispatch = static_cast<Dispatch>(arguments.up_to(2));
    const auto bias = static_cast<std::size_t>(arguments.up_to(plan::biases - 1));
    const auto model = biased(plan::cost_model_for(device, dispatch), bias);

    Calls recording(arguments, model);
    constexpr int most_calls = 6;
    for (int calls = 0; calls < most_calls && !arguments.is_spent(); ++calls) {
        recording.add_call();
    }
    if (const auto plan = std::move(recording).finish()) {
        check_plan(*plan, model, arguments);
    }
    return 0;
}
