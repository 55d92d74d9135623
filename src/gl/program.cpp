#include "gl/program.hpp"

#include <glm/gtc/type_ptr.hpp>

namespace fragpool::gl {

Program::Program(const Api& gl, Object linked, const ProgramSource& source)
    : object_(std::move(linked)),
      stage_(source.stage), layer_{gl.GetUniformLocation(object_.name(), layer_uniform),
                                   glm::ivec4(0)} {
    gl.UseProgram(object_.name());
    GLint unit = 0;
    for (const auto& sampler : source.samplers) {
        gl.Uniform1i(gl.GetUniformLocation(object_.name(), sampler.c_str()), unit++);
    }
    for (const auto& uniform : source.uniforms) {
        uniforms_.push_back(
            {gl.GetUniformLocation(object_.name(), uniform.name.c_str()), glm::ivec4(0)});
    }
}

void Program::use(const Api& gl, std::span<const UniformValue> values) {
    gl.UseProgram(object_.name());
    for (std::size_t i = 0; i < uniforms_.size(); ++i) {
        uniforms_[i].set(gl, values[i]);
    }
}

void Program::set_layer(const Api& gl, int layer) {
    layer_.set(gl, glm::ivec4(layer));
}

void Program::Slot::set(const Api& gl, const UniformValue& wanted) {
    if (location < 0 || value == wanted) {
        return;
    }
    value = wanted;
    if (const auto* integers = std::get_if<glm::ivec4>(&value)) {
        gl.Uniform4iv(location, 1, glm::value_ptr(*integers));
    } else if (const auto* reals = std::get_if<glm::vec4>(&value)) {
        gl.Uniform4fv(location, 1, glm::value_ptr(*reals));
    }
}

} // namespace fragpool::gl
