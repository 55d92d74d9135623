#include "reference/views.hpp"
#include "support/embedded.hpp"
#include "support/forcing.hpp"
#include "support/host.hpp"

#include <algorithm>

using namespace fragpool;
using namespace test;

namespace {

/// An app's buffer, whose bytes are 0xab until they are written.
class MarkedBuffer {
public:
    explicit MarkedBuffer(std::size_t bytes) : expected_(bytes, std::byte{0xab}) {
        glGenBuffers(1, &name);
        glBindBuffer(GL_COPY_READ_BUFFER, name);
        glBufferData(GL_COPY_READ_BUFFER, std::ssize(expected_), expected_.data(), GL_DYNAMIC_COPY);
    }

    void check(const Values& written, std::size_t offset) {
        const auto bytes = written.bytes();
        std::copy(bytes.begin(), bytes.end(), &expected_.at(offset));
        glBindBuffer(GL_COPY_READ_BUFFER, name);
        const auto* held = static_cast<const std::byte*>(
            glMapBufferRange(GL_COPY_READ_BUFFER, 0, std::ssize(expected_), GL_MAP_READ_BIT));
        CHECK(std::equal(expected_.begin(), expected_.end(), held));
        glUnmapBuffer(GL_COPY_READ_BUFFER);
    }

    GLuint name = 0;

private:
    std::vector<std::byte> expected_;
};

} // namespace

TEST_CASE("any tensor goes out to a buffer, whose other bytes stay, in the most awkward state") {
    const Host host;
    auto options = default_options();
    options.max_texture_size = 64;
    auto backend = must(Backend::attach(options));
    auto random = seeded(134);
    Host::make_awkward();
    for (std::size_t trial = 0; trial < 21; ++trial) {
        CAPTURE(trial);
        const auto x = random.values(trial == 0 ? Shape{70, 71, 5} : random.shape(2, 9),
                                     static_cast<DType>(trial % 7));
        const auto tensor = upload_in_views(backend, random, x);
        const auto offset = random.among<std::size_t>({0, 0, 4, 7, 48});
        MarkedBuffer buffer(offset + tensor.bytes() + random.among<std::size_t>({0, 20}));
        const auto state = Host::snapshot();
        must(backend.download(tensor, Buffer{buffer.name, offset}));
        must(backend.refill(must(must(backend.allocate({2, 2, 3}, DType::u8)).channels(1)),
                            std::array<std::uint8_t, 4>{}));
        CHECK(Host::snapshot() == state);
        buffer.check(x, offset);
        refused(backend.download(tensor, Buffer{buffer.name, offset + 21}),
                ErrorCode::invalid_argument, "too few");
    }
    CHECK(host.debug_errors().empty());
}

TEST_CASE("a recorded download to a buffer happens at each run, and is effect enough") {
    const Host host;
    auto backend = must(Backend::attach(default_options()));
    auto random = seeded(135);
    const auto input = must(backend.allocate({1, 6, 10, 3}, DType::f16));
    MarkedBuffer buffer(200);
    auto recorder = must(backend.record());
    const auto pooled = must(backend.max_pool(input, {.window = 2}));
    must(backend.download(must(pooled.in_layout(Layout::nchw)), Buffer{buffer.name, 8}));
    refused(backend.upload({4}, DType::f16, Buffer{buffer.name, 96}), ErrorCode::invalid_argument,
            "written earlier");
    auto pipeline = must(recorder.finish({}));
    buffer.check({{0}, DType::u8, {}}, 0);
    for (int frame = 0; frame < 2; ++frame) {
        const auto x = random.values(input.shape(), input.dtype());
        must(backend.refill(input, x.dtype, x.bytes()));
        must(pipeline.run());
        buffer.check(reference::in_layout(reference::pool(Reduction::max, x, {.window = 2}).values,
                                          Layout::nchw),
                     8);
    }
}
