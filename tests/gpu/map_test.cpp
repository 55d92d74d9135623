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

TEST_CASE("a map's result has the broadcast shape, and the dtype and channels that it is given") {
    auto backend = headless();
    const auto row = upload(backend, {{1, 2}, DType::u8, {10, 200}});
    const auto colour = upload(backend, {{1, 1, 3}, DType::f32, {0.25, 1, 2}});
    const auto mapped = [&](std::string_view expression, const MapOptions& options = {}) {
        return download(backend,
                        must(backend.map({{"row", row}, {"rgb", colour}}, expression, options)));
    };
    check_equal(mapped("row * rgb", {.out_dtype = DType::u8}),
                {{1, 2, 3}, DType::u8, {3, 10, 20, 50, 200, 255}});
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

TEST_CASE("a default dtype that would lose another input's values is refused") {
    auto backend = headless();
    const auto of = [&](DType dtype) { return must(backend.allocate({2, 2}, dtype)); };
    using enum DType;
    for (const auto& [first, other] :
         {std::pair{u8, f16}, {u8, i8}, {f16, u16}, {i32, f32}, {u16, i8}, {f16, f32}}) {
        const std::vector<NamedTensor> inputs{{"a", of(first)}, {"b", of(other)}};
        refused(backend.map(inputs, "a"), ErrorCode::invalid_argument, "of 'b': name its dtype");
        refused(backend.run_program({{"a", "b"}, {{"y"}}, {}, "void kernel() {}"}, {2, 2},
                                    {.named = {{"a", of(first)}, {"b", of(other)}}}),
                ErrorCode::invalid_argument, "of 'b': name its dtype");
        CHECK(must(backend.map(inputs, "a", {.out_dtype = first})).dtype() == first);
    }
    for (const auto& [first, other] : {std::pair{f32, i32}, {f16, i8}, {i16, u8}, {i32, u16}}) {
        CHECK(must(backend.map({{"a", of(first)}, {"b", of(other)}}, "a")).dtype() == first);
    }
}

TEST_CASE("a map with channels does not take the first four of an input for all of it") {
    auto backend = headless();
    const auto x = must(backend.upload({1, 1, 6}, std::vector<float>{1, 2, 3, 4, 5, 6}));
    refused(backend.map({{"x", x}}, "dot(x, vec4(1))", {.channels = 1}),
            ErrorCode::invalid_argument, "only the first four");
    CHECK(download(backend, must(backend.map({{"x", x}}, "x_texel(out_at, 1).x", {.channels = 1})))
              .data == std::vector{5.0});
}

TEST_CASE("a map keeps integers exact, and still rounds floats") {
    auto backend = headless();
    const auto i = must(backend.upload({1}, std::vector{33'177'599}));
    const auto mask = must(backend.upload({1}, std::vector<std::uint8_t>{1}));
    for (const auto& [expression, expected] :
         std::vector<std::pair<const char*, double>>{{"i", 33'177'599},
                                                     {"i % 3840 + ivec4(mask)", 3840},
                                                     {"i.x - 2", 33'177'597},
                                                     {"mask * 2.5", 3},
                                                     {"-mask.x * 1e20", -0x1p31},
                                                     {"uvec4(i) * 100u", 0x1p31 - 1},
                                                     {"equal(i, ivec4(33177599))", 1}}) {
        CAPTURE(expression);
        CHECK(download(backend, must(backend.map({{"i", i}, {"mask", mask}}, expression))).data ==
              std::vector{expected});
    }
    CHECK(download(backend, must(backend.map({{"i", i}}, "i * 0.5", {.out_dtype = DType::f32})))
              .data == std::vector{16'588'800.0});
}
