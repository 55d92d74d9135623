#include "support/gpu.hpp"
#include "support/random.hpp"

#include <cmath>

using namespace fragpool;
using namespace test;

TEST_CASE("the driver passes the self-test") {
    const auto checks = must(headless().self_test());
    CHECK(checks.size() >= 15);
    for (const auto& [name, passed] : checks) {
        INFO(name);
        CHECK(passed);
    }
}

TEST_CASE("every f16 survives the trip, and the midpoints between them round to even") {
    auto backend = headless();
    std::vector<Half> codes;
    for (std::uint16_t bits = 0; bits <= 0x7c00; ++bits) {
        codes.push_back({bits});
    }
    const auto x = must(backend.upload({1, std::ssize(codes)}, codes));
    CHECK((must(backend.download<Half>(x)) == codes));
    const PoolOptions pairs{.window = {1, 2}, .stride = 1};
    check_equal(download(backend, must(backend.avg_pool(x, pairs))),
                reference::pool(Reduction::avg, download(backend, x), pairs).values);
}

TEST_CASE("an integer mean one part in 160,000 from a half rounds the right way") {
    auto backend = headless();
    const auto [dtype, low] = GENERATE(std::pair{DType::u8, 254.0}, std::pair{DType::u16, 65534.0},
                                       std::pair{DType::i16, -32768.0});
    for (const int excess : {-1, 0, 1}) {
        Values x{{400, 400}, dtype, std::vector(160'000, low)};
        std::fill_n(x.data.begin(), 80'000 + excess, low + 1);
        const bool up = excess > 0 || (excess == 0 && low > 0);
        CHECK(
            download(backend, must(backend.avg_pool(upload(backend, x), {.global = true}))).data ==
            std::vector{up ? low + 1 : low});
    }
}

TEST_CASE("long windows, and ratios past 32 bits, agree with the reference") {
    auto backend = headless();
    Random random(7);
    const auto check = [&](Reduction reduction, const Shape& shape, const PoolOptions& options) {
        const auto x = random.values(shape, DType::i16);
        check_pool(backend, must(backend.pool(reduction, upload(backend, x), options)), reduction,
                   x, options);
    };
    check(Reduction::avg, {1, 1500}, {.window = {1, 1201}, .stride = 1, .pad = Padding::same()});
    check(Reduction::avg, {1, 100'003}, {.size = {1, 70'001}});
    check(Reduction::max, {1, 70'001}, {.size = {1, 100'003}});
    check(Reduction::avg, {2, 1, 3, 5001}, {.axes = {0, 3}});
}

TEST_CASE("positions near 2^31 do not overflow") {
    auto backend = headless();
    const auto x = must(backend.upload({1, 3}, std::vector{1.0F, 2.0F, 6.0F}));
    const auto mean = [&](const PoolOptions& options) {
        return download(backend, must(backend.avg_pool(x, options))).data;
    };
    CHECK(mean({.window = {1, 2'000'000'001}, .stride = 1, .pad = Padding::same()}) ==
          std::vector{3.0, 3.0, 3.0});
    CHECK(mean({.window = {1, 2},
                .stride = 1,
                .dilation = 2'000'000'000,
                .pad = Padding::uneven({0, 2'000'000'000}, 0)}) == std::vector{1.0, 2.0, 6.0});
    CHECK(mean({.window = {1, 2}, .stride = 2'147'483'647}) == std::vector{1.5});
}

TEST_CASE("an integer clamp is rounded inward and saturated") {
    auto backend = headless();
    const auto x = must(backend.upload({1, 2}, std::vector<std::int8_t>{-100, 100}));
    const auto clamped = [&](Clamp clamp) {
        return download(backend, must(backend.max_pool(x, {.window = 1, .clamp = clamp}))).data;
    };
    CHECK(clamped({-2.5F, 7.9F}) == std::vector{-2.0, 7.0});
    CHECK(clamped({300, INFINITY}) == std::vector{127.0, 127.0});
}

TEST_CASE("a large p overflows and underflows only where the result does") {
    auto backend = headless();
    const auto norm = [&](float p, const std::vector<float>& row) {
        const auto x = must(backend.upload({std::ssize(row)}, row));
        return download(backend, must(backend.pool(Reduction::lp, x, {.global = true, .p = p})));
    };
    const auto just = [](double value) { return Values{{1}, DType::f32, {value}}; };
    check_equal(norm(17, {200, -200}), just(200 * std::pow(2, 1.0 / 17)), {1e-5});
    check_equal(norm(20, {0.01F, 0}), just(0.01), {1e-5});
    check_equal(norm(3, {2e38F, 1e38F}), just(1e38 * std::cbrt(9)), {1e-5});
    check_equal(norm(3, {3e38F, 3e38F}), just(INFINITY));
    check_equal(norm(INFINITY, {1, -7, 7, 3}), just(7));
    check_equal(norm(9, {0, 0}), just(0));
    check_equal(norm(9, {-INFINITY, 1, INFINITY}), just(INFINITY));
    check_equal(norm(INFINITY, {INFINITY, NAN, 1}), just(NAN));
}

TEST_CASE("max and min of i32 are exact to the last bit") {
    auto backend = headless();
    const std::vector<std::int32_t> row{INT32_MAX - 1, INT32_MAX, INT32_MIN, INT32_MIN + 1};
    const auto x = must(backend.upload({4}, row));
    const auto pooled = [&](Reduction reduction, const PoolOptions& options) {
        return must(backend.download<std::int32_t>(must(backend.pool(reduction, x, options))));
    };
    CHECK(pooled(Reduction::max, {.window = 2}) == std::vector{row[1], row[3]});
    CHECK(pooled(Reduction::min, {.window = 2}) == std::vector{row[0], row[2]});
    CHECK(pooled(Reduction::max, {.window = 2, .clamp = {-5.5F, INFINITY}}) ==
          std::vector{row[1], -5});
    auto copy = must(backend.create_pool(Reduction::min, {.window = 1}));
    run(copy, {x, must(backend.allocate({4}, DType::i32))});
    CHECK(must(backend.download<std::int32_t>(copy.output())) == row);
}
