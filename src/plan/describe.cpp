#include "plan/describe.hpp"

#include "core/text.hpp"

namespace fragpool::plan {
namespace {

std::string describe(Axis a, const Sweep& sweep) {
    const auto& window = sweep.window;
    return cat(" ", axis::letters.substr(a, 1), ":", sweep.taps(),
               window.adaptive ? " adaptive" : "",
               window.stride > 1 && window.outputs > 1 ? cat(" stride ", window.stride) : "",
               window.dilation > 1 ? cat(" dilation ", window.dilation) : "",
               sweep.transposed ? " transposed" : "",
               sweep.chunks ? cat(" in ", *sweep.chunks, " chunks") : "");
}

std::string describe(const Fold& fold) {
    auto text = cat(fold.arithmetic.reduction->name, " (", name_of(fold.accumulator), "), taps");
    for (const auto& source : fold.sources) {
        text += &source == &fold.sources.front() ? "" : " plus";
        const auto length = text.size();
        for (const Axis a : axis::all) {
            text += source.sweeps[a] ? describe(a, *source.sweeps[a]) : "";
        }
        text += text.size() == length ? " 1" : "";
    }
    return text + (fold.finish ? ", finish" : "");
}

std::string describe(const ListPeaks& list) {
    return cat("list the peaks above ", list.threshold);
}

std::string describe(const MergePeaks& merge) {
    return cat("merge ", merge.lists, " lists of ", merge.length, " peaks in pairs");
}

} // namespace

std::string describe(const Pass& pass) {
    return std::visit([](const auto& kernel) { return describe(kernel); }, pass.kernel);
}

} // namespace fragpool::plan
