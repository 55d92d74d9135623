// The race of candidates. It has no planner of its own, so a tuning can choose no plan that the
// tests could not.

#include "ops/jobs/tuning.hpp"

#include "core/error.hpp"
#include "shader/kernels/generator.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace fragpool::ops {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

// A candidate is numbered by its dispatch, and then by its bias. Number 0 is the backend's own.

std::size_t count_candidates(const BackendState& backend) {
    return (1 + backend.rival_models.size()) * plan::biases;
}

Result<Job> job_of(const BackendState& backend, const plan::Planning& planning,
                   std::size_t candidate) {
    const auto rival = candidate / plan::biases;
    const auto model = biased(rival == 0 ? backend.cost_model : backend.rival_models[rival - 1],
                              candidate % plan::biases);
    auto plan = TRY(planning(model));
    return Job::create(backend, std::move(plan), Job::Life::repeated);
}

/// Tells a job from any other that would take another time: by its programs, as they would be for
/// the backend's own textures, and by its sizes.
std::string fingerprint_of(const Job& job, const gl::Device& device) {
    const auto& plan = job.given_plan();
    const auto storages = plan::unfolded_storages(plan);
    std::string hash;
    for (const auto& pass : plan.passes) {
        const auto key = shader::key_of({pass, storages}, pass.dispatch, device.quirks(),
                                        device.capabilities().compute);
        const auto* reduce = std::get_if<plan::Reduce>(&pass.kernel);
        hash += std::to_string(reduce != nullptr ? reduce->taps() : 1);
        hash = gl::binary_key(hash, shader::generate(key).source.text);
    }
    for (const auto& slot : plan.slots) {
        hash = gl::binary_key(hash, text_of(slot.shape));
    }
    return hash;
}

/// A browser's clock may move in whole milliseconds.
Seconds tick_of(const BackendState& backend) {
    const auto next_after = [&](Clock::time_point last) {
        auto now = last;
        while (now == last) {
            now = backend.now();
        }
        return now;
    };
    const auto start = next_after(backend.now());
    return next_after(start) - start;
}

/// Times candidates on an operator's inputs, with outputs of their own.
class Race {
public:
    Race(const BackendPtr& backend, const Job& current, const plan::Planning& planning,
         Clock::time_point deadline)
        : backend_(backend), planning_(planning), deadline_(deadline),
          inputs_(current.bindings_of(current.plan().inputs)) {}

    /// Each dispatch, and then each bias of the best. Nothing, if there was no time to compare.
    Result<std::optional<std::size_t>> winner() && {
        for (std::size_t first = 0; first < count_candidates(*backend_); first += plan::biases) {
            TRY(enter_race(first));
        }
        const auto unbiased = fastest_;
        for (std::size_t bias = 1; bias < plan::biases; ++bias) {
            TRY(enter_race(unbiased + bias));
        }
        return timed_ > 1 || (timed_ == 1 && !is_late()) ? std::optional(fastest_) : std::nullopt;
    }

private:
    bool is_late() const { return backend_->now() >= deadline_; }

    Result<void> enter_race(std::size_t candidate) {
        if (is_late()) {
            return {};
        }
        auto job = job_of(*backend_, planning_, candidate);
        if (job && !entered_.insert(fingerprint_of(*job, *backend_->device)).second) {
            return {};
        }
        const auto time = job ? time_of(*std::move(job)) : job.error();
        if (!time) {
            // A rival that this device cannot hold or compile just loses.
            const bool is_fatal = candidate == 0 || time.error().code == ErrorCode::context_lost;
            return is_fatal ? Result<void>(time.error()) : Result<void>();
        }
        if (std::isinf(time->count())) {
            return {};
        }
        if (timed_++ == 0 || TRY(beats_leader(*time))) {
            fastest_ = candidate;
            least_ = *time;
        }
        return {};
    }

    /// A GPU's clock rises under load, so the leader may have been timed at a slower one.
    Result<bool> beats_leader(Seconds time) {
        constexpr double beyond_noise = 0.97;
        if (time < beyond_noise * least_ && !is_late()) {
            auto leader = TRY(job_of(*backend_, planning_, fastest_));
            const auto again = TRY(time_of(std::move(leader)));
            least_ = std::min(least_, again);
        }
        return time < beyond_noise * least_;
    }

    /// Of one run, by the best of a few batches. Infinite if the time ran out before the clock
    /// could tell.
    Result<Seconds> time_of(Job job) const {
        // So many ticks tell times apart that differ by more than the noise.
        const auto long_enough = std::max(Seconds(0.003), 32 * tick_);
        constexpr int batches = 3;
        TRY(job.bind(backend_, inputs_));
        TRY(time_batch(job, 1)); // Drivers put off some compiling until the first draw.
        Seconds least(HUGE_VAL);
        int runs = 1;
        int long_batches = 0;
        do {
            const auto time = TRY(time_batch(job, runs));
            least = time < 16 * tick_ ? least : std::min(least, time / runs);
            // An earlier batch may have been long only through a stall.
            long_batches = time < long_enough ? 0 : long_batches + 1;
            runs *= time >= long_enough ? 1 : 8 * (time + tick_) < long_enough ? 8 : 2;
        } while (long_batches < batches && !is_late());
        return least;
    }

    Result<Seconds> time_batch(Job& job, int runs) const {
        auto gpu = Access::make<Backend>(backend_);
        const auto output = job.output();
        const std::vector first(spatial_axes_of(output.shape().layout()).size(), Range{0, 1});
        const auto corner = output.crop(first).value_or(output);
        std::vector<std::byte> bytes(corner.bytes());

        const auto start = backend_->now();
        for (int run = 0; run < runs; ++run) {
            TRY(job.run(backend_));
            // Or a tiler would take all runs for one, and drop all but the last as overdraw.
            backend_->device->gl().Flush();
        }
        TRY(gpu.finish());
        TRY(gpu.download(corner, bytes)); // In a browser only a read waits.
        return Seconds(backend_->now() - start);
    }

    const BackendPtr& backend_;
    const plan::Planning& planning_;
    Clock::time_point deadline_;
    Seconds tick_ = tick_of(*backend_);
    std::vector<Binding> inputs_;
    std::set<std::string> entered_;
    int timed_ = 0;
    std::size_t fastest_ = 0;
    Seconds least_{};
};

} // namespace

Result<Job> best_known_job(BackendState& backend, const plan::Planning& planning) {
    auto job = TRY(job_of(backend, planning, 0));
    if (!backend.tuning_store.may_know_any()) {
        return job;
    }
    const auto choice =
        backend.tuning_store.recall(fingerprint_of(job, *backend.device), count_candidates(backend))
            .value_or(0);
    return choice > 0 ? job_of(backend, planning, choice) : std::move(job);
}

Result<Job> tuned(const BackendPtr& backend, const Job& current, const plan::Planning& planning,
                  std::chrono::milliseconds budget) {
    const auto deadline =
        backend->now() + std::min<std::chrono::milliseconds>(budget, std::chrono::hours(1));
    if (current.plan().kind == plan::Kind::identity || current.plan().passes.empty()) {
        return current;
    }
    const auto guard = TRY(enter(backend));
    const auto untuned = fingerprint_of(TRY(job_of(*backend, planning, 0)), *backend->device);
    auto choice = backend->tuning_store.recall(untuned, count_candidates(*backend));
    if (!choice) {
        choice = TRY(Race(backend, current, planning, deadline).winner());
        if (!choice) {
            return current;
        }
        backend->tuning_store.keep(untuned, *choice);
    }
    auto job = TRY(job_of(*backend, planning, *choice));
    if (fingerprint_of(job, *backend->device) == fingerprint_of(current, *backend->device)) {
        return current;
    }
    job.keep_outputs_of(current);
    auto bindings = current.bindings_of(current.plan().inputs);
    for (auto& output : current.bindings_of(current.plan().outputs)) {
        bindings.push_back(std::move(output));
    }
    TRY(job.bind(backend, bindings));
    return job;
}

} // namespace fragpool::ops
