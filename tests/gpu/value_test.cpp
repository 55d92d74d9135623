#include "support/forcing.hpp"
#include "support/host.hpp"

// What a tensor holds depends on what was written to it, and on nothing else.

using namespace fragpool;
using namespace test;

namespace {

const PoolOptions unchanged{.window = 1};

static_assert(!std::is_convertible_v<double, Sizes> && !std::is_convertible_v<float, Padding>);
static_assert(!std::is_convertible_v<double, decltype(PoolOptions::boxes)>);
static_assert(!std::is_assignable_v<decltype(BackendOptions::max_texture_size)&, float>);
static_assert(!std::is_assignable_v<decltype(BackendOptions::memory_limit)&, double>);

/// A tensor, what it must hold, and how to write it.
struct Tracked {
    Tensor tensor;
    Values values;

    void write(Backend& backend, Random& random) {
        auto fresh = random.values(values.shape, values.dtype);
        const std::vector<Range> part{{1, 3}, {0, 2}};
        switch (random.between(0, 3)) {
        case 0: must(backend.refill(tensor, fresh.dtype, fresh.bytes())); break;
        case 1:
            must(backend.pool_with(Reduction::min, {upload(backend, fresh), tensor}, unchanged));
            break;
        case 2:
            must(backend.refill(must(backend.reshape(tensor, values.shape)), fresh.dtype,
                                fresh.bytes()));
            break;
        default:
            must(
                backend.refill(must(tensor.crop(part)), fresh.dtype, cropped(fresh, part).bytes()));
            for (const auto element : elements_in(values.shape, part)) {
                values.data[element] = fresh.data[element];
            }
            return;
        }
        values = std::move(fresh);
    }
};

} // namespace

TEST_CASE("identities, and the operators bound to them, follow their own writes and no others") {
    auto both = backends();
    auto random = seeded(70);
    for (auto& backend : both) {
        const auto first =
            random.values({4, 70, random.among({1, 3, 6})}, random.among({DType::u8, DType::f32}));
        std::vector<Tracked> all{{upload(backend, first), first}};
        std::vector<Operator> readers;
        for (int step = 0; step < 30; ++step) {
            auto& one = all[static_cast<std::size_t>(random.between(0, std::ssize(all) - 1))];
            if (random.one_in(2)) {
                one.write(backend, random);
                continue;
            }
            all.push_back({must(backend.max_pool(one.tensor, unchanged)), one.values});
            run(readers.emplace_back(must(backend.create_pool(Reduction::max, {.window = 2}))),
                {all.back().tensor});
        }
        for (std::size_t i = 0; i < readers.size(); ++i) {
            must(readers[i].run());
            check_pool(backend, readers[i].output(), Reduction::max, all[i + 1].values,
                       {.window = 2});
        }
        for (const auto& [tensor, values] : all) {
            check_equal(download(backend, tensor), values);
        }
    }
}

TEST_CASE("an identity of what may change unseen is copied at once") {
    const Host host;
    auto backend = must(Backend::attach(default_options()));
    const auto before = Random(1).values({3, 5, 4}, DType::u8);
    const auto after = Random(2).values(before.shape, DType::u8);
    const auto paint_over = [&](const Texture& texture) {
        glBindTexture(GL_TEXTURE_2D, texture.name);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 5, 3, GL_RGBA, GL_UNSIGNED_BYTE,
                        after.bytes().data());
    };
    const auto x = upload(backend, before);
    const auto holds_what_it_did = [&](const Tensor& y) {
        return download(backend, y).data == before.data;
    };
    SECTION("a borrowed texture") {
        const auto texture = Host::texture(GL_RGBA8, before);
        const auto borrowed = must(backend.borrow(texture));
        must(backend.refill(must(backend.max_pool(borrowed, unchanged)), DType::u8, after.bytes()));
        const auto y = must(backend.max_pool(borrowed, unchanged));
        glDeleteTextures(1, &texture.name);
        CHECK(holds_what_it_did(y));
    }
    SECTION("a texture that was given out") {
        const auto texture = must(x.texture());
        const auto y = must(backend.max_pool(x, unchanged));
        paint_over(texture);
        CHECK(holds_what_it_did(y));
    }
    SECTION("a texture that is given out later") {
        const auto y = must(backend.max_pool(x, unchanged));
        paint_over(must(x.texture()));
        check_equal(download(backend, x), after);
        CHECK(holds_what_it_did(y));
    }
    SECTION("an operator's output") {
        auto op = must(backend.create_pool(Reduction::max, {.window = 1, .clamp = {0, 255}}));
        run(op, {x});
        const auto y = must(backend.max_pool(op.output(), unchanged));
        must(backend.refill(x, DType::u8, after.bytes()));
        must(op.run());
        CHECK(holds_what_it_did(y));
    }
    SECTION("a tensor that is bound as an output later, even of a pool of its identity") {
        const auto y = must(backend.max_pool(x, unchanged));
        must(backend.pool_with(Reduction::max, {y, x}, {.window = 1, .offset = 1}));
        CHECK(holds_what_it_did(y));
    }
}

TEST_CASE("a prepared identity's output changes at a run, and only then") {
    auto backend = headless();
    auto random = seeded(71);
    auto shown = Values{{3, 5, 4}, DType::u8, std::vector<double>(60)};
    const auto x = upload(backend, random.values(shown.shape, shown.dtype));
    auto op = must(backend.create_pool(Reduction::max, unchanged));
    must(op.reshape(x.shape(), x.dtype()));
    must(op.setup({x}));
    const bool gives_out_input = GENERATE(false, true);
    for (int frame = 0; frame < 4; ++frame) {
        if (frame == 2) {
            must((gives_out_input ? x : op.output()).texture());
        }
        const auto next = random.values(shown.shape, shown.dtype);
        must(backend.refill(x, next.dtype, next.bytes()));
        check_equal(download(backend, op.output()), shown);
        must(op.run());
        check_equal(download(backend, op.output()), shown = next);
    }
}

TEST_CASE("a new tensor is zeros, whatever its texture held and whatever the app's state") {
    const Host host;
    auto options = default_options();
    options.max_texture_size = 64;
    auto backend = must(Backend::attach(options));
    Host::make_awkward();
    const auto state = Host::snapshot();
    for (const auto dtype : dtypes) {
        for (const auto& shape : {Shape{5, 6, 3}, Shape{70, 80, 1}}) {
            const Values zeros{shape, dtype,
                               std::vector<double>(static_cast<std::size_t>(shape.elements()))};
            const auto leave_data_behind = [&] { upload(backend, Random(1).values(shape, dtype)); };
            leave_data_behind();
            check_equal(download(backend, must(backend.allocate(shape, dtype))), zeros);
            leave_data_behind();
            auto op = must(backend.create_pool(Reduction::max, {.window = 1, .offset = 1}));
            must(op.reshape(shape, dtype));
            must(op.setup({upload(backend, zeros)}));
            check_equal(download(backend, op.output()), zeros);
        }
    }
    CHECK((Host::snapshot() == state));
}
