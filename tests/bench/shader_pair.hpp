#pragma once

#include <GLES3/gl3.h>

#include <string>
#include <utility>

namespace bench {

/// A program of two compiled shaders, which is yet to be linked.
inline GLuint program_from(const char* vertex_source, const std::string& fragment_source) {
    const GLuint program = glCreateProgram();
    for (const auto& [stage, source] :
         {std::pair<GLenum, const char*>{GL_VERTEX_SHADER, vertex_source},
          {GL_FRAGMENT_SHADER, fragment_source.c_str()}}) {
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 1, &source, nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
        glDeleteShader(shader); // It lasts as long as the program.
    }
    return program;
}

} // namespace bench
