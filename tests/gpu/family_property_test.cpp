#include "reference/geometry.hpp"
#include "support/forcing.hpp"

#include <algorithm>

using namespace fragpool;
using namespace test;

namespace {

/// Calls `check` with a backend, a shape and random data, under each cost model in turn.
template <class Check>
void for_random_cases(std::uint64_t salt, std::size_t count, Check check) {
    auto both = backends();
    auto random = seeded(salt);
    for (std::size_t trial = 0; trial < count; ++trial) {
        CAPTURE(trial);
        auto& backend = both.at(trial % 2);
        const auto scope = must(backend.scope());
        set_cost_model(backend, forcings.at(1 + trial / 2 % 4).model);
        const auto shape = any_shape(random, 7);
        const auto dtype = dtypes.at(trial % 7 % 6);
        check(backend, random,
              trial % 3 == 0 ? random.values(shape, dtype) : random.awkward_values(shape, dtype));
    }
}

} // namespace

TEST_CASE("gradients agree with the reference") {
    for_random_cases(2, 48, [](Backend& backend, Random& random, const Values& x) {
        const auto reduction = random.among({Reduction::avg, Reduction::max, Reduction::min});
        auto options = random.region(x.shape, 7);
        options.count_pad =
            reduction == Reduction::avg && !options.window.empty() && random.one_in(2);
        options.ties = reduction != Reduction::avg && random.one_in(2) ? Ties::last : Ties::first;
        const auto dy = random.values(reference::geometry(x.shape, options)->output,
                                      random.among({DType::f32, DType::f16}));
        const auto dx =
            must(backend.gradient(reduction, upload(backend, x), upload(backend, dy), options));
        check_equal(download(backend, dx), reference::gradient(reduction, x, dy, options),
                    tolerance_for(Reduction::sum, dy, dx.dtype()));
    });
}

TEST_CASE("the factored gradients of long averages agree with the reference") {
    auto backend = headless();
    set_cost_model(backend, {.loop_batch = 1, .max_taps = 8, .max_unrolled = 2, .short_axis = 2});
    auto random = seeded(9);
    for (int trial = 0; trial < 60; ++trial) {
        CAPTURE(trial);
        const auto x = random.values({Layout::nwc, {1, random.between(1, 150), 4}}, DType::f32);
        const auto options = random.region(x.shape, 60);
        const auto dy = random.values(reference::geometry(x.shape, options)->output, DType::f32);
        const auto dx = must(
            backend.gradient(Reduction::avg, upload(backend, x), upload(backend, dy), options));
        check_equal(download(backend, dx), reference::gradient(Reduction::avg, x, dy, options),
                    tolerance_for(Reduction::sum, dy, dx.dtype()));
    }
}

TEST_CASE("unpooling agrees with the reference, stray and repeated indices included") {
    for_random_cases(3, 32, [](Backend& backend, Random& random, const Values& x) {
        PoolOptions options;
        while (options.window.empty()) {
            options = random.region(x.shape, 5);
        }
        options.indices = any_index_kind(random, options);
        auto pooled = reference::pool(Reduction::max, x, options);
        pooled.values = random.values(pooled.values.shape, x.dtype);
        for (auto& index : pooled.indices.data) {
            index += static_cast<double>(random.one_in(4) ? random.between(-9, 9) : 0);
        }
        const auto first = x.shape.sizes().begin() + (name_of(x.shape.layout())[1] == 'c' ? 2 : 1);
        const auto result = must(backend.unpool(
            upload(backend, pooled.values), upload(backend, pooled.indices),
            {options.window, options.stride, options.dilation, options.pad, options.round,
             std::vector(first, first + std::ssize(options.window)), *options.indices}));
        check_equal(download(backend, result), reference::unpool(pooled, x.shape, options));
    });
}

TEST_CASE("reshaping keeps the host order") {
    for_random_cases(5, 24, [](Backend& backend, Random& random, const Values& x) {
        std::vector sizes(x.shape.sizes().begin(), x.shape.sizes().end());
        std::rotate(sizes.begin(), sizes.begin() + random.between(0, 2), sizes.end());
        const auto shape = random.one_in(2) ? Shape(x.shape.layout(), sizes) : Shape(sizes);
        check_equal(download(backend, must(backend.reshape(upload(backend, x), shape))),
                    {shape, x.dtype, x.data});
    });
}
