#include "gl/blend_probe.hpp"

#include "gl/draw.hpp"
#include "gl/programs/compiler.hpp"
#include "gl/textures/framebuffer.hpp"
#include "gl/textures/transfer.hpp"

#include <random>

namespace fragpool::gl {
namespace {

constexpr TextureSize errors_size{256, 6};

/// As wide as any that is blended, where coordinates are at their coarsest. Three lanes have the
/// greatest contrast, and the fourth has any codes.
Result<TexturePtr> make_pattern(const Context& context) {
    const int width = std::min(get_integer(context.gl, GL_MAX_TEXTURE_SIZE), most_to_blend) - 6;
    TexturePtr pattern =
        TRY(create_texture(context, {{Component::unorm8, 4}, Medium::plain, {width, 2}}));
    std::vector<std::byte> codes(pattern->spec.bytes());
    std::minstd_rand random; // NOLINT(cert-msc32-c, cert-msc51-cpp): the same each time.
    for (std::size_t i = 0; i < codes.size(); ++i) {
        const auto bits = random() >> 8;
        codes[i] = static_cast<std::byte>(i % 4 == 3 ? bits : bits % 2 * 255);
    }
    write_texels(context, *pattern, std::int64_t{2} * width, codes);
    return pattern;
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

} // namespace

Result<BlendGrade> probe_blends(const Context& context, const ProgramSource& source,
                                std::string_view vertex_source) {
    auto program = TRY(link_now(context, source, vertex_source));
    const auto pattern = TRY(make_pattern(context));
    const TexturePtr target =
        TRY(create_texture(context, {{Component::i32, 4}, Medium::plain, errors_size}));
    TRY(make_renderable(context, *target));

    // A draw that is lost leaves these, which are no grade.
    std::vector<std::int32_t> errors(target->spec.bytes() / sizeof(std::int32_t), 1024);
    write_texels(context, *target, std::ssize(errors) / 4, std::as_bytes(std::span(errors)));
    execute(context, {.program = &program,
                      .inputs = {pattern.get()},
                      .outputs = {target.get()},
                      .area = {.size = errors_size},
                      .keeps_rest = true});
    const auto download = TRY(Download::start(context, {target}));
    TRY(download.copy_to(context, 0, std::as_writable_bytes(std::span(errors))));

    // With the half code that 8 bits of a position may cost, a close blend stays within one. An
    // exact one is about what a result of 16 bits gives.
    constexpr int close = 3 * 1024 / 8;
    constexpr int exact = 3;
    const auto on_both_axes = errors.begin() + std::ssize(errors) / 3 * 2;
    return *std::max_element(errors.begin(), errors.end()) < exact   ? BlendGrade::exact
           : *std::max_element(errors.begin(), on_both_axes) < close ? BlendGrade::close
                                                                     : BlendGrade::none;
}

} // namespace fragpool::gl
