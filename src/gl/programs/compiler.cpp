#include "gl/programs/compiler.hpp"

#include "core/error.hpp"
#include "gl/context/platform.hpp"

namespace fragpool::gl {
namespace {

std::string info_log(PFNGLGETSHADERINFOLOGPROC get_log, GLuint object) {
    constexpr GLsizei capacity = 4096;
    std::string log(capacity, '\0');
    GLsizei length = 0;
    get_log(object, capacity, &length, log.data());
    log.resize(static_cast<std::size_t>(length));
    return log;
}

Error compile_failure(const Context& context, PFNGLGETSHADERINFOLOGPROC get_log, GLuint object) {
    return context.is_lost() ? lost_context()
                             : fail(ErrorCode::compile_failed, "{}", info_log(get_log, object));
}

Result<Object> start_compiling(const Context& context, GLenum type, std::string_view source) {
    Object shader(context.registry, ObjectKind::shader, context.gl.CreateShader(type));
    if (!shader) {
        return context.allocation_failure("a shader");
    }
    const char* text = source.data();
    const auto length = static_cast<GLint>(source.size());
    context.gl.ShaderSource(shader.name(), 1, &text, &length);
    context.gl.CompileShader(shader.name());
    return shader;
}

Result<void> check_compiled(const Context& context, const Object& shader) {
    GLint compiled = GL_FALSE;
    context.gl.GetShaderiv(shader.name(), GL_COMPILE_STATUS, &compiled);
    if (compiled == GL_FALSE) {
        return compile_failure(context, context.gl.GetShaderInfoLog, shader.name());
    }
    return {};
}

} // namespace

Result<Object> compile_shader(const Context& context, GLenum type, std::string_view source) {
    auto shader = TRY(start_compiling(context, type, source));
    TRY(check_compiled(context, shader));
    return shader;
}

Result<std::vector<Object>> start_linking(const Context& context, GLuint program,
                                          const ProgramSource& source,
                                          std::string_view vertex_source) {
    using Texts = std::vector<std::pair<GLenum, std::string_view>>;
    // The stages of a program must be of one version, which is their first line.
    const auto vertex = fmt::format("{}{}", source.text.substr(0, source.text.find('\n')),
                                    vertex_source.substr(vertex_source.find('\n')));
    const auto texts = source.dispatch == Dispatch::compute
                           ? Texts{{GL_COMPUTE_SHADER, source.text}}
                           : Texts{{GL_VERTEX_SHADER, vertex}, {GL_FRAGMENT_SHADER, source.text}};
    std::vector<Object> shaders;
    for (const auto& [type, text] : texts) {
        auto shader = TRY(start_compiling(context, type, text));
        context.label(shader, source.label);
        context.gl.AttachShader(program, shader.name());
        shaders.push_back(std::move(shader));
    }
    context.gl.LinkProgram(program);
    return shaders;
}

bool has_finished_linking(const Api& gl, GLuint program) {
    GLint is_done = GL_TRUE;
    if (gl.KHR_parallel_shader_compile != 0) {
        gl.GetProgramiv(program, GL_COMPLETION_STATUS_KHR, &is_done);
    }
    return is_done != GL_FALSE;
}

Result<void> finish_linking(const Context& context, GLuint program,
                            std::span<const Object> shaders) {
    const bool has_linked = is_linked(context.gl, program);
    for (const auto& shader : shaders) {
        context.gl.DetachShader(program, shader.name());
        TRY(has_linked ? Result<void>() : check_compiled(context, shader));
    }
    return has_linked ? Result<void>()
                      : compile_failure(context, context.gl.GetProgramInfoLog, program);
}

bool is_linked(const Api& gl, GLuint program) {
    GLint linked = GL_FALSE;
    gl.GetProgramiv(program, GL_LINK_STATUS, &linked);
    return linked != GL_FALSE;
}

} // namespace fragpool::gl
