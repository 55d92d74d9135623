#include "support/forcing.hpp"
#include "support/glsl.hpp"
#include "support/random.hpp"

#include <cmath>
#include <numeric>
#include <sstream>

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

TEST_CASE("the area of long rows is found without a loop for each product") {
    auto backend = headless();
    const auto x = Random(8).values({2, 70'000}, DType::u8);
    const PoolOptions options{.size = {2, 62'000}, .sampling = Sampling::area};
    auto op = must(backend.create_pool(Reduction::avg, options));
    must(op.reshape(x.shape, x.dtype));
    REQUIRE(loops_in(op.explain_glsl()) == 2);
    run(op, {upload(backend, x)});
    check_equal(download(backend, op.output()), reference::pool(Reduction::avg, x, options).values,
                {.absolute = 1});
}

TEST_CASE("a long product is divided exactly, over the whole range") {
    auto backend = headless();
    auto op = must(backend.create_pool(Reduction::max, {.size = 70'001}));
    must(op.reshape({100'003}, DType::u8));
    // The library's own text, as the driver got it.
    std::string body;
    std::istringstream listing(
        op.explain_glsl().substr(op.explain_glsl().find("uvec2 long_product")));
    for (std::string line; std::getline(listing, line) && !body.ends_with("uint(m));\n}\n");) {
        line = line.substr(body.empty() ? 0 : line.find('|') + 2);
        body += line.starts_with("#") ? "" : line + "\n";
    }
    body += "void kernel() { ivec4 v = x_texel_int(out_at, 0); y_write_int(mul_div(v.x, v.y, "
            "v.z).xyxy); }";

    auto random = seeded(9);
    const auto any_size = [&] {
        const auto most = (std::int64_t{1} << random.between(1, 31)) - 1;
        return random.one_in(4) ? most : random.between(1, most);
    };
    Values x{{100, 200, 4}, DType::i32, {}};
    Values expected = x;
    while (std::ssize(x.data) < x.shape.elements()) {
        const auto a = any_size();
        const auto b = any_size();
        const auto m = random.one_in(8) ? a : any_size();
        if (const auto quotient = a * b / m; quotient < std::int64_t{1} << 31) {
            for (const auto& [values, numbers] :
                 {std::pair{&x, std::array{a, b, m, m}},
                  {&expected, {quotient, a * b % m, quotient, a * b % m}}}) {
                values->data.insert(values->data.end(), numbers.begin(), numbers.end());
            }
        }
    }
    const auto y = must(backend.run_program({{"x"}, {{"y"}}, {}, body}, x.shape,
                                            {.named = {{"x", upload(backend, x)}}}));
    check_equal(download(backend, y[0]), expected);
}

TEST_CASE("a percent is real, and its rank is exact to the thousandth") {
    auto backend = headless();
    std::vector<float> ranks(200'001);
    std::iota(ranks.begin(), ranks.end(), 0.0F);
    const auto x = must(backend.upload({200'001}, ranks));
    for (const auto& [percent, rank] :
         {std::pair{0.5, 1000.0}, {33.3334, 66'666.0}, {99.999, 199'998.0}}) {
        const auto y =
            must(backend.pool(Reduction::percentile, x, {.global = true, .percent = percent}));
        CHECK(download(backend, y).data == std::vector{rank});
    }
    for (const double percent : {-0.1, 100.1, std::nan("")}) {
        refused(backend.create_pool(Reduction::percentile, {.global = true, .percent = percent}),
                ErrorCode::invalid_argument, "0 to 100");
    }
}

TEST_CASE("the scale of an i32 result is refused, not ignored") {
    auto backend = headless();
    refused(backend.max_pool(must(backend.allocate({2}, DType::i32)), {.window = 2, .scale = 2}),
            ErrorCode::invalid_argument, ".scale conflicts with an i32 result");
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
