#include "core/reduction.hpp"

#include <array>

namespace fragpool {
namespace {

using Kind = ReductionTraits::Kind;

// In the order of `Reduction`.
constexpr std::array reductions{
    ReductionTraits{.name = "avg", .kind = Kind::adds, .divides = true},
    ReductionTraits{.name = "max", .kind = Kind::selects},
    ReductionTraits{.name = "min", .kind = Kind::selects},
    ReductionTraits{.name = "sum", .kind = Kind::adds},
    ReductionTraits{.name = "rms", .kind = Kind::transforms, .divides = true},
    ReductionTraits{.name = "lp", .kind = Kind::transforms, .takes_p = true},
    ReductionTraits{.name = "count", .kind = Kind::counts},
    ReductionTraits{.name = "var", .kind = Kind::spreads, .divides = true},
    ReductionTraits{.name = "std", .kind = Kind::spreads, .divides = true},
    ReductionTraits{.name = "median", .kind = Kind::ranks},
    ReductionTraits{.name = "percentile", .kind = Kind::ranks},
    ReductionTraits{.name = "custom", .kind = Kind::transforms, .divides = true, .is_users = true},
};

} // namespace

const ReductionTraits* traits_of(Reduction reduction) {
    const auto row = static_cast<std::size_t>(reduction);
    return row < reductions.size() ? &reductions[row] : nullptr;
}

std::string_view name_of(Reduction reduction) {
    const auto* traits = traits_of(reduction);
    return traits != nullptr ? traits->name : "";
}

} // namespace fragpool
