#include "support/forcing.hpp"

#include "ops/jobs/job.hpp"

#include <cstdlib>

namespace test {

using namespace fragpool;

void set_cost_model(Backend& backend, const plan::CostModel& model) {
    auto& own = detail::Access::state(backend)->cost_model;
    const auto grades = std::pair(own.blends_closely, own.blends_exactly);
    own = model;
    std::tie(own.blends_closely, own.blends_exactly) = grades;
}

void set_blends(Backend& backend, bool closely, bool exactly) {
    auto& model = detail::Access::state(backend)->cost_model;
    model.blends_closely = closely;
    model.blends_exactly = exactly;
}

void let_tensors_choose_compute(Backend& backend, bool may) {
    detail::Access::state(backend)->may_compute = may && backend.info().compute;
}

void set_clock(Backend& backend, std::chrono::steady_clock::time_point (*now)()) {
    detail::Access::state(backend)->now = now;
}

Tensor run_plan(Backend& backend, const plan::Plan& plan, const Bindings& bindings) {
    return must(ops::run_once(detail::Access::state(backend), plan, bindings)).output();
}

Random seeded(std::uint64_t salt) {
    const char* seed = std::getenv("FRAGPOOL_TEST_SEED");
    return Random(salt + 1000 * (seed != nullptr ? std::stoull(seed) : 0));
}

std::array<Backend, 2> backends() {
    auto small = default_options();
    small.max_texture_size = 64;
    return {headless(), headless(small)};
}

Shape any_shape(Random& random, std::int64_t longest_window) {
    const auto spatial = random.among<std::size_t>({1, 2, 2, longest_window > 7 ? 2U : 3U});
    return random.shape(spatial, std::array{150, 24, 7}.at(spatial - 1));
}

IndexKind any_index_kind(Random& random, const PoolOptions& options) {
    return static_cast<IndexKind>(
        options.axes.empty() ? random.between(0, options.size.empty() ? 4 : 3) : 0);
}

} // namespace test
