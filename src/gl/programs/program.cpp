#include "gl/programs/program.hpp"

#include <glm/gtc/type_ptr.hpp>

namespace fragpool::gl {
namespace {

struct Sender {
    const Api& gl;
    GLint location;

    void operator()(int v) const { gl.Uniform1i(location, v); }
    void operator()(const glm::ivec2& v) const { gl.Uniform2iv(location, 1, glm::value_ptr(v)); }
    void operator()(const glm::ivec3& v) const { gl.Uniform3iv(location, 1, glm::value_ptr(v)); }
    void operator()(const glm::ivec4& v) const { gl.Uniform4iv(location, 1, glm::value_ptr(v)); }
    void operator()(float v) const { gl.Uniform1f(location, v); }
    void operator()(const glm::vec2& v) const { gl.Uniform2fv(location, 1, glm::value_ptr(v)); }
    void operator()(const glm::vec3& v) const { gl.Uniform3fv(location, 1, glm::value_ptr(v)); }
    void operator()(const glm::vec4& v) const { gl.Uniform4fv(location, 1, glm::value_ptr(v)); }
    void operator()(const std::vector<glm::vec4>& v) const {
        gl.Uniform4fv(location, static_cast<GLsizei>(v.size()), glm::value_ptr(v.front()));
    }
    void operator()(const glm::mat3& v) const {
        gl.UniformMatrix3fv(location, 1, GL_FALSE, glm::value_ptr(v));
    }
    void operator()(const glm::mat4& v) const {
        gl.UniformMatrix4fv(location, 1, GL_FALSE, glm::value_ptr(v));
    }
};

} // namespace

Program::Program(const Context& context, Object linked, const ProgramSource& source)
    : object_(std::move(linked)), dispatch_(source.dispatch),
      texels_per_group_(source.texels_per_group), blends_(source.blends),
      layer_(find(context, layer_uniform)), probing_(find(context, probe_uniform)),
      watched_loops_(source.watched_loops) {
    context.label(object_, source.label);
    context.state.use_program(object_.name());
    GLint unit = 0;
    for (const auto& sampler : source.samplers) {
        find(context, sampler.c_str()).set(context.gl, unit++);
    }
    for (const auto& uniform : source.uniforms) {
        uniforms_.push_back(find(context, uniform.c_str()));
    }
}

Program::Variable Program::find(const Context& context, const char* name) const {
    return {context.gl.GetUniformLocation(object_.name(), name), !context.quirks.dirty_uniforms};
}

void Program::use(const Context& context, std::span<const Uniform> values) {
    context.state.use_program(object_.name());
    for (std::size_t i = 0; i < uniforms_.size(); ++i) {
        uniforms_[i].set(context.gl, values[i]);
    }
}

void Program::set_layer(const Api& gl, int layer) {
    layer_.set(gl, layer);
}

void Program::set_probing(const Api& gl, bool probing) {
    probing_.set(gl, probing ? 1 : 0);
}

void Program::Variable::set(const Api& gl, const Uniform& wanted) {
    const bool is_there = sent ? *sent == wanted : starts_at_zero && wanted == zero_like(wanted);
    if (location >= 0 && !is_there) {
        std::visit(Sender{gl, location}, wanted);
        sent = wanted;
    }
}

} // namespace fragpool::gl
