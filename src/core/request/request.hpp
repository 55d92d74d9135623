// An operator before its tensors are known. Options travel as the caller's own struct.

#pragma once

#include "core/request/given.hpp"

#include <fragpool/answers.hpp>
#include <fragpool/moves.hpp>
#include <fragpool/warp.hpp>

#include <string>
#include <variant>
#include <vector>

namespace fragpool {

struct PoolRequest {
    Reduction reduction;
    PoolOptions options;
};

struct GradientRequest : PoolRequest {};

struct MapRequest {
    std::vector<std::string> inputs;
    std::string expression;
    MapOptions options;
};

using Request =
    std::variant<PoolRequest, GradientRequest, UnpoolOptions, PeakOptions, ProgramOptions,
                 MapRequest, WarpOptions, SummaryOptions, HistogramOptions, LocateOptions,
                 DetectOptions, ConvertOptions, GatherOptions, ConcatOptions>;

/// Calls `take` with the request's options, unless it is a program, which has no rows.
void with_options(auto& request, auto take) {
    std::visit(
        [&](auto& kind) {
            if constexpr (requires { kind.options; }) {
                take(kind.options);
            } else if constexpr (!requires { kind.body; }) {
                take(kind);
            }
        },
        request);
}

/// Refuses what can be refused by looking at the options alone.
Result<void> check(const Request& request);

/// An empty handle that keeps no error is one that the caller has not given.
inline bool is_left_out(const Tensor& tensor) {
    return !tensor && detail::Failed<Tensor>::error_in(tensor) == nullptr;
}

/// Gives the error that the tensor keeps, if it has one.
inline Result<void> check_not_failed(const Tensor& tensor) {
    const auto* kept = detail::Failed<Tensor>::error_in(tensor);
    return kept != nullptr ? *kept : Result<void>();
}

/// Moves out the tensors that its options hold, under the names of their ports.
std::vector<NamedTensor> take_tensors(Request& request);

/// Which elements go to each result. One of `window`, `global`, `size` and `axes` is set, and each
/// field means what a pool's does.
struct Region {
    Sizes window{};
    Sizes stride{};
    Sizes dilation{};
    Padding pad{};
    Rounding round = Rounding::floor;
    Border border = Border::none;
    bool count_pad = false;
    bool disk = false;

    bool global = false;
    Sizes axes{};

    Sizes size{};
    std::optional<std::int64_t> boxes{};
    Sampling sampling = Sampling::cells;
    int samples = 0;

    bool is_bilinear() const {
        return sampling == Sampling::bilinear || sampling == Sampling::bilinear_legacy;
    }
};

Region region_of(const PoolOptions& options);
Region region_of(const UnpoolOptions& options);
// In these two, `boxes` is how many their tensor holds.
Region region_of(const SummaryOptions& options, std::optional<std::int64_t> boxes);
Region region_of(const HistogramOptions& options, std::optional<std::int64_t> boxes);

/// How many a tensor of that shape holds, if it is one of boxes.
std::int64_t count_boxes(const Shape& shape);

} // namespace fragpool
