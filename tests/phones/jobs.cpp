#include "jobs.hpp"

namespace phones {
namespace {

using namespace fragpool;
using enum DType;
using enum Reduction;

const Shape frame{1080, 1920, 4};
const Shape mask{1080, 1920, 1};
const Shape stem{112, 112, 64};

PoolOptions same(std::int64_t window, std::int64_t stride = 1) {
    return {.window = window, .stride = stride, .pad = Padding::same()};
}

Job::Create pool(Reduction reduction, const PoolOptions& options) {
    return [=](Backend& backend) { return backend.create_pool(reduction, options); };
}

Job::Create gradient(Reduction reduction, const PoolOptions& options) {
    return [=](Backend& backend) { return backend.create_gradient(reduction, options); };
}

Job::Create unpool(const UnpoolOptions& options) {
    return [=](Backend& backend) { return backend.create_unpool(options); };
}

Job::Create peaks(const PeakOptions& options) {
    return [=](Backend& backend) { return backend.create_peaks(options); };
}

Job::Bind with(Tensor Bindings::*port, const Shape& shape, DType dtype) {
    return [=](Backend& backend, Bindings& bindings) {
        bindings.*port = backend.allocate(shape, dtype).value();
    };
}

std::vector<Job> camera_jobs() {
    return {
        {"copy", frame, u8, pool(max, {.window = 1}), {}, with(&Bindings::output, frame, u8)},
        {"mask max 3", mask, u8, pool(max, same(3))},
        {"mask max 11", mask, u8, pool(max, same(11))},
        {"mask max 41", mask, u8, pool(max, same(41))},
        {"mask max 101", mask, u8, pool(max, same(101))},
        {"mask max 2x2", mask, u8, pool(max, {.window = 2})},
        {"mask avg 11", mask, u8, pool(avg, same(11))},
        {"mask avg 101", mask, u8, pool(avg, same(101))},
        {"frame avg 2x2", frame, u8, pool(avg, {.window = 2})},
        {"frame avg 31", frame, u8, pool(avg, same(31))},
        {"frame global avg", frame, u8, pool(avg, {.global = true})},
        {"frame subsample", frame, u8, pool(max, {.window = 1, .stride = 4})},
        {"frame to 12x16", frame, u8, pool(avg, {.size = {12, 16}})},
        {"frame to 224x224", frame, u8, pool(avg, {.size = 224})},
        {"camera avg 4x4", frame, u8, pool(avg, {.window = 4}), Setting::camera},
        {"depth u16 min 5", {480, 640, 1}, u16, pool(min, same(5))},
        {"signal i16 rms", {Layout::nw, {1, 1'000'000}}, i16, pool(rms, {.window = 480})},
    };
}

std::vector<Job> network_jobs() {
    auto indexed = same(3, 2);
    indexed.indices = IndexKind::plane;
    const Shape pooled{56, 56, 64};
    const auto dy = with(&Bindings::output_gradient, pooled, f32);
    return {
        {"112x112x64 max 3x3 s2", stem, f32, pool(max, same(3, 2))},
        {"112x112x64 max 3x3 s2, indices", stem, f32, pool(max, indexed)},
        {"112x112x64 max 3x3 s2, compute", stem, f32, pool(max, same(3, 2)), Setting::compute},
        {"112x112x64 f32 as bits", stem, f32, pool(avg, same(3, 2)), Setting::float_bits},
        {"112x112x64 f16 as bits", stem, f16, pool(avg, same(3, 2)), Setting::float_bits},
        {"112x112x64 f16 lp 3", stem, f16, pool(lp, {.window = 2, .p = 3.0F})},
        {"112x112x64 i8 avg 2x2", stem, i8, pool(avg, {.window = 2})},
        {"112x112x64 max gradient", stem, f32, gradient(max, same(3, 2)), {}, dy},
        {"112x112x64 avg gradient", stem, f32, gradient(avg, same(3, 2)), {}, dy},
        {"56x56x64 unpool",
         pooled,
         f32,
         unpool({.window = 2, .size = 112}),
         {},
         with(&Bindings::indices, pooled, i32)},
        {"7x7x1280 global avg", {7, 7, 1280}, f32, pool(avg, {.global = true})},
        {"257x257x21 class map",
         {257, 257, 21},
         f32,
         pool(max, {.axes = 2, .indices = IndexKind::plane})},
        {"128x128x80 peaks 3, top 100", {128, 128, 80}, f32, peaks({.window = 3, .top = 100})},
        {"64x48x17 joints",
         {64, 48, 17},
         f32,
         peaks({.window = 3, .per_channel = true, .plateau = Plateau::first, .points = true})},
    };
}

} // namespace

std::vector<Job> all_jobs() {
    std::vector<Job> jobs;
    for (const auto& group : {camera_jobs(), network_jobs()}) {
        jobs.insert(jobs.end(), group.begin(), group.end());
    }
    return jobs;
}

} // namespace phones
