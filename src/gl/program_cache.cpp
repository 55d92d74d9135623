#include "gl/program_cache.hpp"

#include "core/text.hpp"
#include "gl/program_binary.hpp"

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

Error compile_failure(const Api& gl, std::string_view log, std::string_view source) {
    return is_lost(gl) ? lost_context()
                       : fail(ErrorCode::compile_failed, "the driver rejected a program: ", log,
                              "\n", numbered(source));
}

Result<Object> compile_shader(const Driver& driver, GLenum stage, std::string_view source) {
    const auto& gl = driver.gl;
    auto shader = driver.create_shader(stage);
    if (!shader) {
        return allocation_failure(gl, "a shader");
    }
    const char* text = source.data();
    const auto length = static_cast<GLint>(source.size());
    gl.ShaderSource(shader.name(), 1, &text, &length);
    gl.CompileShader(shader.name());
    GLint compiled = GL_FALSE;
    gl.GetShaderiv(shader.name(), GL_COMPILE_STATUS, &compiled);
    if (compiled == GL_FALSE) {
        return compile_failure(gl, info_log(gl.GetShaderInfoLog, shader.name()), source);
    }
    return shader;
}

} // namespace

ProgramCache::ProgramCache(std::string_view vertex_source, ProgramStore store,
                           const Capabilities& driver)
    : vertex_source_(vertex_source),
      store_(driver.program_binaries ? std::move(store) : ProgramStore{}),
      driver_name_(cat(driver.vendor, "\n", driver.renderer, "\n", driver.version, "\n")) {}

Result<Program*> ProgramCache::get(const Driver& driver, const ProgramSource& source) {
    if (const auto found = programs_.find(source.text); found != programs_.end()) {
        return &found->second;
    }
    auto linked = load_or_compile(driver, source);
    if (!linked) {
        return linked.error();
    }
    return &programs_.try_emplace(source.text, driver.gl, std::move(*linked), source).first->second;
}

Result<Object> ProgramCache::load_or_compile(const Driver& driver, const ProgramSource& source) {
    const auto& gl = driver.gl;
    auto program = driver.create_program();
    if (!program) {
        return allocation_failure(gl, "a program");
    }
    const auto key = binary_key(cat(driver_name_, vertex_source_), source.text);
    if (store_.load && load_binary(gl, program.name(), key, store_.load(key))) {
        ++loaded_;
        return program;
    }

    if (store_.store) {
        gl.ProgramParameteri(program.name(), GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
    }
    if (auto compiled = compile_into(driver, program.name(), source); !compiled) {
        return compiled.error();
    }
    ++compiled_;
    if (store_.store) {
        if (const auto blob = save_binary(gl, program.name(), key); !blob.empty()) {
            store_.store(key, blob);
        }
    }
    return program;
}

Result<void> ProgramCache::compile_into(const Driver& driver, GLuint program,
                                        const ProgramSource& source) const {
    using Stages = std::vector<std::pair<GLenum, std::string_view>>;
    const auto stages =
        source.stage == Dispatch::compute
            ? Stages{{GL_COMPUTE_SHADER, source.text}}
            : Stages{{GL_VERTEX_SHADER, vertex_source_}, {GL_FRAGMENT_SHADER, source.text}};

    const auto& gl = driver.gl;
    std::vector<Object> shaders;
    for (const auto& [stage, text] : stages) {
        auto shader = compile_shader(driver, stage, text);
        if (!shader) {
            return shader.error();
        }
        gl.AttachShader(program, shader->name());
        shaders.push_back(std::move(*shader));
    }
    gl.LinkProgram(program);
    for (const auto& shader : shaders) {
        gl.DetachShader(program, shader.name());
    }
    if (!is_linked(gl, program)) {
        return compile_failure(gl, info_log(gl.GetProgramInfoLog, program), source.text);
    }
    return {};
}

void ProgramCache::report(Counters& counters) const {
    counters.programs_compiled = compiled_;
    counters.programs_loaded = loaded_;
}

} // namespace fragpool::gl
