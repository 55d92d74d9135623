// The figures of each class of device. Only their ratios matter.

#include "plan/cost_model.hpp"

#include <algorithm>
#include <array>

namespace fragpool::plan {

double CostModel::pass_cost(double texels, double taps, std::size_t bytes) const {
    return pass + std::max(texels, parallel_texels) * texel_cost(taps, bytes);
}

double CostModel::texel_cost(double taps, std::size_t bytes, std::size_t bytes_fetched) const {
    if (!stores_in_parallel) {
        return write + taps;
    }
    // Past 8 bytes a fetch slows down as a store does, which changes no choice. Below 4 a store
    // gets no faster.
    const auto storing = write * std::clamp(static_cast<double>(bytes) / 8, 0.5, 1.0);
    const auto fetching = taps * (bytes_fetched > 4 && bytes <= 8 ? wide_fetch : 1);
    return std::max(storing, 1 + fetching) + fetching / 100;
}

namespace {

CostModel costs_of(DeviceClass device, Dispatch dispatch) {
    switch (device) {
    case DeviceClass::software: return {.write = 3, .pass = 2e5, .parallel_texels = 256};
    case DeviceClass::desktop:
        // The least of these GPUs is some times as fast as a phone's, and is reset after two
        // seconds.
        if (dispatch != Dispatch::fragment) {
            return {.write = 12,
                    .pass = 2e6,
                    .parallel_texels = 32768,
                    .fragment_penalty = 20,
                    .inner_windows = 16,
                    .fetches_in_a_start = 2.5e6,
                    .has_teams = true,
                    .longest_draw = 7.2e9};
        }
        return {.write = 9,
                .pass = 2e5,
                .parallel_texels = 1024,
                .stores_in_parallel = true,
                .inner_windows = 16,
                .longest_draw = 7.2e9};
    case DeviceClass::mobile: break;
    }
    // By its compiler's statistics, a core of a Mali-G57 makes four fetches of up to 32 bits a
    // cycle, and the rest of a pass hides behind them. Two cores at 900 MHz with 13 GB/s move 1.8
    // bytes in the time of a fetch, so an 8-byte texel that is written and read again costs 9. A
    // pass is taken as 30 us, and a draw may take 50 ms, a tenth of what resets the GPU.
    return {.write = 9,
            .pass = 2e5,
            .parallel_texels = 1024,
            .stores_in_parallel = true,
            .wide_fetch = 2,
            .has_few_registers = true,
            .longest_draw = 3.6e8};
}

} // namespace

CostModel cost_model_for(DeviceClass device, Dispatch dispatch) {
    auto model = costs_of(device, dispatch);
    model.dispatch = dispatch;
    return model;
}

CostModel biased(CostModel model, std::size_t bias) {
    constexpr std::array<double, biases> dearer_passes{1, 4, 0.25, 1};
    model.write *= dearer_passes[bias];
    model.pass *= dearer_passes[bias];
    model.fetches_in_a_start *= dearer_passes[bias];
    if (bias == biases - 1) {
        model.inner_windows = model.inner_windows > 0 ? 0 : 16;
    }
    return model;
}

} // namespace fragpool::plan
