#include "support/forcing.hpp"

using namespace fragpool;
using namespace test;

TEST_CASE("a map broadcasts each axis of size 1, whatever the layouts") {
    auto random = seeded(90);
    for (auto& backend : backends()) {
        const auto x = random.values({2, 5, 70, 6}, DType::i8);
        for (const auto& shape : {Shape{2, 5, 70, 6}, Shape{1, 70, 6}, Shape{5, 70},
                                  Shape{2, 1, 1, 1}, Shape{Layout::nchw, {1, 6, 1, 1}}, Shape{1}}) {
            const auto by = random.values(shape, DType::u8);
            const auto sizes = extent_of(shape);
            Values expected{x.shape, DType::i16, {}};
            for (std::size_t i = 0; i < x.data.size(); ++i) {
                const auto at = reference::coordinates(i, x.shape.sizes());
                std::int64_t index = 0;
                for (const auto& [a, place] : {std::pair{axis::n, at[0]},
                                               {axis::h, at[1]},
                                               {axis::w, at[2]},
                                               {axis::c, at[3]}}) {
                    index = index * sizes[a] + place % sizes[a];
                }
                expected.data.push_back(2 * by.data[static_cast<std::size_t>(index)] - x.data[i]);
            }
            const auto y =
                must(backend.map({{"x", upload(backend, x)}, {"by", upload(backend, by)}},
                                 "2.0 * by - x", {.out_dtype = DType::i16}));
            check_equal(download(backend, y), expected);
        }
    }
}

TEST_CASE("a map's result has the first dtype and the broadcast shape, unless its options say") {
    auto backend = headless();
    const auto row = upload(backend, {{1, 2}, DType::u8, {10, 200}});
    const auto colour = upload(backend, {{1, 1, 3}, DType::f32, {0.25, 1, 2}});
    const auto mapped = [&](std::string_view expression, const MapOptions& options = {}) {
        return download(backend,
                        must(backend.map({{"row", row}, {"rgb", colour}}, expression, options)));
    };
    check_equal(mapped("row * rgb"), {{1, 2, 3}, DType::u8, {3, 10, 20, 50, 200, 255}});
    check_equal(mapped("dot(rgb, vec4(gain)) // A float, and the spare lane is 0.",
                       {{{"gain", UniformType::float1, 2.0F}}, DType::f16, 1}),
                {{1, 2}, DType::f16, {6.5, 6.5}});
    check_equal(
        mapped("vec4(out_at.x, row_at(out_size - 1 - out_at, 0), out_channels, rgb_channels)",
               {.out_dtype = DType::i32, .channels = 4}),
        {{1, 2, 4}, DType::i32, {0, 200, 4, 3, 1, 10, 4, 3}});
    const auto none = must(backend.allocate({0, 1, 2, 1}, DType::u8));
    CHECK(must(backend.map({{"x", none}, {"row", row}}, "x + row")).shape() == none.shape());
}

TEST_CASE("a map's errors point into its expression") {
    constexpr auto invalid = ErrorCode::invalid_argument;
    auto backend = headless();
    const auto x = must(backend.allocate({2, 3}, DType::u8));
    const auto mistaken = backend.map({{"x", x}}, "x +\n gian * x");
    refused(mistaken, ErrorCode::compile_failed, "gian");
    CHECK(mistaken.error().message.starts_with("line 2: "));
    CHECK(backend.map({{"x", x}}, "x.rgb").error().message.starts_with("line 1: "));
    refused(backend.map({{"x", x}}, "x;"), invalid, "line 1: ';'");
    refused(backend.map({{"x", x}}, "x) + (x"), invalid, "')'");
    refused(backend.map({{"x", x}}, "abs(x"), invalid, "never closed");
    refused(backend.map({{"x", x}}, "gl_FragCoord"), invalid, "gl_FragCoord");
    refused(backend.map({{"x", x}}, " "), invalid, "empty");
    refused(backend.map({}, "1.0"), invalid, "1 to 16 inputs");
    refused(backend.map({{"in", x}}, "1.0"), invalid, "word of GLSL");
    refused(backend.map({{"x", x}, {"x", x}}, "x"), invalid, "given twice");
    refused(backend.map({{"x", x}, {"y", {}}}, "x"), invalid, "y is an empty handle");
    refused(backend.map({{"x", x}}, "x", {.channels = 5}), invalid, ".channels 5");
    refused(backend.map({{"x", x}}, "x", {{{"k", UniformType::int1}}}), invalid, "'k' is unset");
    refused(backend.map({{"x", x}, {"y", must(backend.allocate({2, 2}, DType::u8))}}, "x"), invalid,
            "does not broadcast: its axis w is 2");

    auto recorder = must(backend.record());
    const auto good = must(backend.map({{"x", x}}, "x + 1.0"));
    const auto bad = must(backend.map({{"x", good}}, "oops"));
    const auto message = recorder.finish({.outputs = {{"y", bad}}}).error().message;
    CHECK(message.starts_with("line 1: "));
    CHECK(message.find("x + 1.0") == std::string::npos);
}
