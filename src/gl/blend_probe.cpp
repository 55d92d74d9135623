#include "gl/blend_probe.hpp"

#include "gl/draw.hpp"
#include "gl/programs/compiler.hpp"
#include "gl/textures/framebuffer.hpp"
#include "gl/textures/transfer.hpp"

#include <glm/common.hpp>

#include <random>

namespace fragpool::gl {
namespace {

constexpr TextureSize trials_size{256, 6};

/// Two rows of texels. Three lanes have the greatest contrast, and the fourth has any codes.
class Pattern {
public:
    explicit Pattern(int width) : width_(width), texels_(2 * static_cast<std::size_t>(width)) {
        std::minstd_rand random; // NOLINT(cert-msc32-c, cert-msc51-cpp): the same each time.
        for (auto& texel : texels_) {
            const auto bits = random();
            texel = {(bits >> 8 & 1) * 255, (bits >> 9 & 1) * 255, (bits >> 10 & 1) * 255,
                     bits >> 11};
        }
    }

    TextureSize size() const { return {width_, 2}; }
    std::span<const std::byte> bytes() const { return std::as_bytes(std::span(texels_)); }

    glm::vec4 blend(int column, glm::vec2 shares) const {
        const auto in_row = [&](std::ptrdiff_t row) {
            const auto left = texels_.begin() + row * width_ + column;
            return glm::mix(glm::vec4(left[0]), glm::vec4(left[1]), shares.x);
        };
        return glm::mix(in_row(0), in_row(1), shares.y);
    }

private:
    int width_;
    std::vector<glm::vec<4, std::uint8_t>> texels_;
};

struct Trials {
    std::vector<glm::vec2> coordinates;
    std::vector<glm::vec4> answers;
};

/// Each 256th of the way between two texels: two rows across, two down, and two of halves on both
/// axes. They are at the far end, where coordinates are coarsest. One row of each two is early by a
/// 2048th of a texel and the other late, as the rounding of a coordinate can make them.
Trials trials_of(const Pattern& pattern) {
    const glm::dvec2 size(pattern.size().width, pattern.size().height);
    Trials trials;
    for (int row = 0; row < trials_size.height; ++row) {
        const glm::vec2 axes(row / 2 != 1, row / 2 != 0);
        for (int step = 0; step < trials_size.width; ++step) {
            const int column = pattern.size().width - 2 - step % 61;
            const auto shares = axes * (row < 4 ? static_cast<float>(step) / 256 : 0.5F);
            const glm::dvec2 moved(shares + axes * (row % 2 == 0 ? -1.0F : 1.0F) / 2048.0F);
            trials.coordinates.emplace_back((glm::dvec2(column, 0) + 0.5 + moved) / size);
            trials.answers.push_back(pattern.blend(column, shares));
        }
    }
    return trials;
}

Result<TexturePtr> filled(const Context& context, const TexelFormat& format, TextureSize size,
                          std::span<const std::byte> bytes) {
    TexturePtr texture = TRY(create_texture(context, {format, Medium::plain, size}));
    write_texels(context, *texture, std::int64_t{size.width} * size.height, bytes);
    return texture;
}

Result<Program> link_now(const Context& context, const ProgramSource& source,
                         std::string_view vertex_source) {
    Object program(context.registry, ObjectKind::program, context.gl.CreateProgram());
    if (!program) {
        return context.allocation_failure("a program");
    }
    const auto shaders = TRY(start_linking(context, program.name(), source, vertex_source));
    TRY(finish_linking(context, program.name(), shaders));
    return Program(context, std::move(program), source);
}

/// With the half code that 8 bits of a position may cost, a close blend stays within one. An exact
/// one is about what a result of 16 bits gives.
BlendGrade grade_of(std::span<const glm::ivec4> results, const Trials& trials) {
    const auto are_within = [&](std::size_t count, float codes) {
        return std::equal(results.begin(), results.first(count).end(), trials.answers.begin(),
                          [&](glm::vec4 result, glm::vec4 answer) {
                              return all(
                                  lessThan(abs(result / 1024.0F - answer), glm::vec4(codes)));
                          });
    };
    const auto on_one_axis = results.size() / 3 * 2;
    return are_within(results.size(), 2.5F / 1024) ? BlendGrade::exact
           : are_within(on_one_axis, 0.375F)       ? BlendGrade::close
                                                   : BlendGrade::none;
}

} // namespace

Result<BlendGrade> probe_blends(const Context& context, const ProgramSource& source,
                                std::string_view vertex_source) {
    const Pattern pattern(std::min(get_integer(context.gl, GL_MAX_TEXTURE_SIZE), most_to_blend) -
                          6);
    const auto trials = trials_of(pattern);
    std::vector results(trials.answers.size(), glm::ivec4(0)); // A draw that is lost leaves them.

    auto program = TRY(link_now(context, source, vertex_source));
    const auto x = TRY(filled(context, {Component::unorm8, 4}, pattern.size(), pattern.bytes()));
    const auto places = TRY(filled(context, {Component::i32, 2}, trials_size,
                                   std::as_bytes(std::span(trials.coordinates))));
    const auto y =
        TRY(filled(context, {Component::i32, 4}, trials_size, std::as_bytes(std::span(results))));
    TRY(make_renderable(context, *y));
    execute(context, {.program = &program,
                      .inputs = {x.get(), places.get()},
                      .outputs = {y.get()},
                      .area = {.size = trials_size},
                      .keeps_rest = true});
    const auto download = TRY(Download::start(context, {y}));
    TRY(download.copy_to(context, 0, std::as_writable_bytes(std::span(results))));
    return grade_of(results, trials);
}

} // namespace fragpool::gl
