#include "core/request/stations.hpp"

#include "core/enumerations.hpp"

namespace fragpool {

ReductionTraits traits_of(Reduction reduction) {
    using Kind = ReductionTraits::Kind;
    const auto name = name_of(reduction);
    switch (reduction) {
    case Reduction::avg: return {.name = name, .kind = Kind::adds, .divides = true};
    case Reduction::sum: return {name, Kind::adds};
    case Reduction::max:
    case Reduction::min: return {name, Kind::selects};
    case Reduction::count: return {name, Kind::counts};
    case Reduction::rms: return {.name = name, .kind = Kind::transforms, .divides = true};
    case Reduction::var:
    case Reduction::std: return {.name = name, .kind = Kind::spreads, .divides = true};
    case Reduction::median:
    case Reduction::percentile: return {name, Kind::ranks};
    case Reduction::custom:
        return {.name = name, .kind = Kind::transforms, .divides = true, .is_users = true};
    default: return {name, Kind::transforms};
    }
}

std::string_view name_of(Reduction reduction) {
    return enumeration<Reduction>[reduction];
}

} // namespace fragpool
