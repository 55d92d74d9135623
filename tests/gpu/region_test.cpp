#include "support/forcing.hpp"

#include <cmath>

using namespace fragpool;
using namespace test;

namespace {

Values boxes_over(Random& random, std::int64_t count, std::int64_t side) {
    Values boxes{{count, 4}, DType::f32, {0, 0, 32767, 32767}};
    while (std::ssize(boxes.data) < 4 * count) {
        const auto from = std::ssize(boxes.data) % 4 < 2 ? -side : 2 * side;
        boxes.data.push_back(static_cast<double>(random.between(from, from + 3 * side)) / 4);
    }
    return boxes;
}

} // namespace

TEST_CASE("a crop that moves compiles nothing and allocates no texture") {
    auto backend = headless();
    const auto frame = seeded(50).values({40, 60, 3}, DType::u8);
    const auto x = upload(backend, frame);
    const auto y = must(backend.allocate({20, 20, 3}, DType::u8));
    const PoolOptions options{.size = 4};
    auto op = must(backend.create_pool(Reduction::avg, options));
    must(op.reshape({10, 12, 3}, DType::u8));
    for (std::int64_t step = 0; step < 5; ++step) {
        const std::vector<Range> from{{7 * step, 7 * step + 10}, {12 * step, 12 * step + 12}};
        const auto before = backend.counters();
        must(op.setup({must(x.crop(from)), must(y.crop({{step, step + 4}, {16, 20}}))}));
        must(op.run());
        if (step > 0) {
            CHECK(backend.counters().programs_compiled == before.programs_compiled);
            CHECK(backend.counters().textures_allocated == before.textures_allocated);
        }
        check_pool(backend, op.output(), Reduction::avg, cropped(frame, from), options);
    }
}

TEST_CASE("a crop can be cropped, reshaped and searched for peaks") {
    auto backend = headless();
    const auto whole = seeded(51).values({2, 20, 30, 5}, DType::f32);
    const auto crop =
        must(must(upload(backend, whole).crop({{2, 18}, {3, 27}})).crop({{1, 9}, {4, 20}}));
    const auto part = cropped(whole, {{3, 11}, {7, 23}});
    const Shape flat{2, 16, 8, 5};
    check_equal(download(backend, must(backend.reshape(crop, flat))),
                {flat, part.dtype, part.data});
    const PeakOptions options{.window = 3, .top = 5};
    const auto found = must(backend.peaks_with_points(crop, options));
    check_equal(download(backend, found.points), reference::peaks(part, options).points,
                {.absolute = 1e-4});
    refused(crop.texture(), ErrorCode::unsupported, "it is a crop");
    refused(crop.crop({{0, 9}, {0, 1}}), ErrorCode::invalid_argument, "crop 0:9");
    refused(crop.crop({{0, 1}}), ErrorCode::invalid_argument, "1 ranges");
}

TEST_CASE("boxes go in batches whose scratch is within the output and the input as f32") {
    auto backend = headless();
    set_cost_model(backend, {.least_room = 0});
    auto random = seeded(52);
    const auto x = random.values({150, 140}, DType::u8);
    const auto boxes = boxes_over(random, 200, 150);
    const auto reduction = GENERATE(Reduction::avg, Reduction::max, Reduction::median);
    PoolOptions options{.size = {2, 3}, .boxes = 200};
    options.indices = reduction == Reduction::max ? std::optional(IndexKind::plane) : std::nullopt;
    const Bindings bindings{.input = upload(backend, x), .boxes = upload(backend, boxes)};
    const auto before = backend.counters().bytes_in_use;
    auto op = must(backend.create_pool(reduction, options));
    run(op, bindings);
    CHECK(backend.counters().bytes_in_use - before - op.output().bytes() - op.indices().bytes() <=
          op.output().bytes() + 4 * x.data.size());
    const auto text = op.explain();
    CHECK(text.find("list_bins") != text.rfind(": list_bins") + 2);
    const auto expected = reference::pool(reduction, x, options, {boxes});
    check_equal(download(backend, op.output()), expected.values);
    if (options.indices) {
        check_equal(download(backend, op.indices()), expected.indices);
    }
}

TEST_CASE("many boxes take long chunks, and any of them may still cover the image") {
    auto backend = headless();
    auto random = seeded(53);
    const auto x = random.values({300, 270}, DType::u16);
    auto boxes = boxes_over(random, 1200, 20);
    std::copy_n(std::array{-5.0, -5.0, 400.0, 400.0, 30.0, 0.0, 160.0, 299.0}.begin(), 8,
                boxes.data.begin());
    const auto reduction = GENERATE(Reduction::avg, Reduction::median);
    const PoolOptions options{.size = {1, 2}, .boxes = 1200};
    const auto y = must(backend.pool_with(
        reduction, {.input = upload(backend, x), .boxes = upload(backend, boxes)}, options));
    check_equal(download(backend, y.values),
                reference::pool(reduction, x, options, {boxes}).values);
}

TEST_CASE("boxes come from any tensor that ends in their coordinates, and may be none") {
    auto backend = headless();
    const auto x = must(backend.upload({1, 4}, std::vector<float>{1, 2, 4, 8}));
    const std::vector<float> two{0, 0, 2, 1, 1, 0, 4, 1};
    for (const auto& shape : {Shape{2, 4}, Shape{1, 2, 4}, Shape{Layout::nc, {2, 4}}}) {
        const auto y = must(backend.pool_with(
            Reduction::sum, {.input = x, .boxes = must(backend.upload(shape, two))}, {.size = 1}));
        CHECK(must(backend.download<float>(y.values)) == std::vector<float>{3, 14});
    }
    const auto none = must(backend.allocate({Layout::nc, {0, 5}}, DType::f32));
    CHECK(must(backend.pool_with(Reduction::max, {.input = x, .boxes = none}, {.size = 2}))
              .values.shape() == Shape{0, 2, 2, 1});
}

TEST_CASE("a pixel of weight 0 is left out, even if it is NaN") {
    auto backend = headless();
    const auto x = must(backend.upload({1, 6}, std::vector<float>{NAN, 2, 4, 6, 8, NAN}));
    const auto box = must(backend.upload({1, 4}, std::vector<float>{1, 0, 5, 1}));
    for (const auto sampling : {Sampling::area, Sampling::bilinear}) {
        const auto y = must(backend.pool_with(Reduction::avg, {.input = x, .boxes = box},
                                              {.size = {1, 2}, .sampling = sampling}));
        check_equal(download(backend, y.values), {{1, 1, 2, 1}, DType::f32, {3, 7}}, {1e-6});
    }
}

TEST_CASE("the widest disk agrees with the reference") {
    auto backend = headless();
    Values x{{260, 270}, DType::u8, std::vector<double>(std::size_t{260} * 270)};
    x.data[130 * 270 + 135] = 1;
    const auto y = must(backend.max_pool(
        upload(backend, x), {.window = 255, .stride = 1, .pad = Padding::same(), .disk = true}));
    for (std::size_t i = 0; i < x.data.size(); ++i) {
        const auto at = reference::coordinates(i, x.shape.sizes());
        x.data[i] =
            (at[0] - 130) * (at[0] - 130) + (at[1] - 135) * (at[1] - 135) <= std::int64_t{127} * 127
                ? 1
                : 0;
    }
    check_equal(download(backend, y), x);
}

TEST_CASE("a variance is as accurate far from zero as near it") {
    auto backend = headless();
    auto x = seeded(53).values({300, 300}, DType::f32);
    for (auto& value : x.data) {
        value = nearest(1000 + value / 100, DType::f32);
    }
    const auto options =
        GENERATE(PoolOptions{.global = true}, PoolOptions{.window = {1, 40}, .stride = 3});
    check_equal(download(backend, must(backend.pool(Reduction::var, upload(backend, x), options))),
                reference::pool(Reduction::var, x, options).values, {.relative = 1e-5});
}

TEST_CASE("a light outlier costs a variance nothing, wherever it comes") {
    auto backend = headless();
    const auto length = GENERATE(4, 3000);
    for (const auto place : {0, 1, length - 1}) {
        auto x = seeded(55).values({length}, DType::f32);
        reference::Extras extras{{}, {x.shape, DType::f32, std::vector<double>(x.data.size(), 1)}};
        x.data[static_cast<std::size_t>(place)] = 1e9;
        extras.mask.data[static_cast<std::size_t>(place)] = nearest(1e-30, DType::f32);
        const PoolOptions options{.global = true, .weighting = Weighting::weights};
        const auto y = must(backend.pool_with(
            Reduction::var, {.input = upload(backend, x), .mask = upload(backend, extras.mask)},
            options));
        check_equal(download(backend, y.values),
                    reference::pool(Reduction::var, x, options, extras).values, {.relative = 1e-5});
    }
}

TEST_CASE("the mean of a box too thin for its area is that of its pixel") {
    auto backend = headless();
    const auto x = must(backend.upload({1, 2}, std::vector{3e-20F, 5.0F}));
    for (const auto skip : {std::optional<double>(), {5}}) {
        for (const float side : {1e-25F, 2e-38F}) {
            const auto box = must(backend.upload({1, 4}, std::vector{0.0F, 0.0F, side, side}));
            const auto y =
                must(backend.pool_with(Reduction::avg, {.input = x, .boxes = box},
                                       {.size = 2, .sampling = Sampling::area, .skip = skip}));
            CHECK(download(backend, y.values).data == std::vector<double>(4, 3e-20F));
        }
    }
    refused(backend.create_pool(Reduction::max, {.size = 1, .boxes = 1, .box_scale = {0, 5}}),
            ErrorCode::invalid_argument, ".box_scale 0,5 is out of range");
}

TEST_CASE("holes, bytes and large counts keep an integer average exact") {
    auto backend = headless();
    auto x = seeded(54).values({400, 500}, GENERATE(DType::u8, DType::i16));
    for (std::size_t i = 0; i < x.data.size(); i += 3) {
        x.data[i] = 0;
    }
    for (const auto reduction :
         {Reduction::avg, Reduction::count, Reduction::std, Reduction::median}) {
        const PoolOptions options{.global = true, .skip = 0};
        check_pool(backend, must(backend.pool(reduction, upload(backend, x), options)), reduction,
                   x, options);
    }
}
