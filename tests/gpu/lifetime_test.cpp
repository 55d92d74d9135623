// Every call of every object, once its backend is gone.

#include "support/catch.hpp"
#include "support/gpu.hpp"

using namespace fragpool;
using namespace test;

TEST_CASE("what outlives its backend gives errors, and still describes itself") {
    std::optional backend = headless();
    const auto x = must(backend->allocate({2, 4, 1}, DType::u8));
    auto op = must(backend->create_pool(Reduction::max, {.window = 2, .scale = 2}));
    run(op, {x});
    auto finished = must(backend->record());
    auto pipeline =
        must(finished.finish({.inputs = {{"x", x}}, .outputs = {{"y", must(x.flip())}}}));
    const auto readback = must(backend->download_async(x));
    const auto scope = must(backend->scope());
    auto recorder = must(backend->record());
    const auto recorded = must(backend->max_pool(x, {.window = 2}));
    backend.reset();

    const auto is_gone = [](const auto& result) {
        refused(result, ErrorCode::invalid_state, "backend");
    };
    is_gone(recorder.finish({.outputs = {{"y", recorded}}}));
    for (auto* it : {&op, &pipeline}) {
        is_gone(it->reshape({2, 2}, DType::u8));
        is_gone(it->setup({x}));
        is_gone(it->set("scale", 1.0F));
        is_gone(it->set_list("scale", std::array{1.0F}));
        is_gone(it->tune(std::chrono::milliseconds(1)));
        is_gone(it->ready());
        is_gone(it->run());
        CHECK(it->output().shape() == it->output_shape());
        CHECK(it->output_dtype() == DType::u8);
        CHECK_FALSE((it->indices() || it->points() || it->named("none")));
        CHECK(it->explain() == "no plan\n");
    }
    CHECK(readback.ready());
    is_gone(readback.read<std::uint8_t>());
    for (const auto& tensor : {x, recorded}) {
        is_gone(tensor.texture());
        is_gone(tensor.stored_texture());
        for (const auto& view :
             {tensor.turn(90), tensor.mirror(), tensor.flip(), tensor.crop({{0, 1}, {0, 1}}),
              tensor.channels({0, 0}), tensor.channel_range({0, 1}), tensor.in_layout(Layout::chw),
              Tensor::yuv(YuvFormat::yuyv, {must(tensor.channels({0, 0}))})}) {
            CHECK(must(view).bytes() > 0);
        }
    }
    auto other = headless();
    refused(other.max_pool(x, {.window = 2}), ErrorCode::wrong_backend, "another backend");
}
