#include "support/faults.hpp"

#include <GLES3/gl32.h>

#include <array>
#include <type_traits>

namespace test::faults {
namespace {

/// Takes the type of a stand-in from the function that it stands in for.
template <class Function>
void stand_in(Spy& spy, const char* name, Function /*real*/, std::type_identity_t<Function> ours) {
    spy.stand_ins[name] = reinterpret_cast<void*>(ours);
}

bool is_broken = false;

void draw_unless_broken(Spy& spy) {
    is_broken = false;
    stand_in(spy, "glDrawArrays", glDrawArrays, [](GLenum mode, GLint first, GLsizei count) {
        glDrawArrays(mode, first, is_broken ? 0 : count);
    });
}

std::string with_prelude(const std::string& program, const std::string& prelude) {
    return replaced(program, "precision highp int;\n", "precision highp int;\n" + prelude);
}

GLint bits_of_targets() {
    GLint total = 0;
    for (GLenum target = GL_COLOR_ATTACHMENT0; target <= GL_COLOR_ATTACHMENT3; ++target) {
        const auto get = [&](GLenum parameter) {
            GLint value = 0;
            glGetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, target, parameter, &value);
            return value;
        };
        for (GLenum lane = 0; lane < 4 && get(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != GL_NONE;
             ++lane) {
            total += get(GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE + lane);
        }
    }
    return total;
}

} // namespace

void interpolate_mix(Spy& spy) {
    spy.rewrite = [](const std::string& program) {
        return with_prelude(program, R"(
uniform float zero; // Or the optimiser would see a selection again.
vec4 interpolated(vec4 a, vec4 b, bvec4 t) { return a + (b - a) * (vec4(t) + zero); }
float interpolated(float a, float b, bool t) { return a + (b - a) * (float(t) + zero); }
#define mix interpolated
)");
    };
}

void use_fast_math(Spy& spy) {
    spy.rewrite = [](const std::string& program) {
        const bool is_exact = program.find("(isnan(") != std::string::npos;
        return is_exact ? program
                        : replaced(program, "bvec4 is_nan(vec4 x) {",
                                   "bvec4 is_nan(vec4 x) { return bvec4(false);");
    };
}

void bend_frag_coord(Spy& spy, const std::string& expression) {
    spy.rewrite = [expression](const std::string& program) {
        return with_prelude(replaced(program, "gl_FragCoord.xy", "bent(gl_FragCoord.xy)"),
                            "vec2 bent(vec2 at) { return " + expression + "; }\n");
    };
}

void bend_float_stores(Spy& spy, const std::string& expression) {
    spy.rewrite = [expression](const std::string& program) {
        const bool stores_floats = program.find("out vec4 y;") != std::string::npos;
        return stores_floats ? replaced(program, "    kernel();\n",
                                        "    kernel();\n    y = " + expression + ";\n")
                             : program;
    };
}

void crop_draws(Spy& spy, int columns, int rows) {
    static std::array<GLsizei, 2> drawn{};
    drawn = {columns, rows};
    stand_in(spy, "glDrawArrays", glDrawArrays, [](GLenum mode, GLint first, GLsizei count) {
        glEnable(GL_SCISSOR_TEST);
        glScissor(0, 0, drawn[0], drawn[1]);
        glDrawArrays(mode, first, count);
        glDisable(GL_SCISSOR_TEST);
    });
}

void dirty_uniforms(Spy& spy) {
    stand_in(spy, "glLinkProgram", glLinkProgram, [](GLuint program) {
        glLinkProgram(program);
        GLint uniforms = 0;
        glGetProgramiv(program, GL_ACTIVE_UNIFORMS, &uniforms);
        for (GLint i = 0; i < uniforms; ++i) {
            std::array<char, 64> name{};
            GLint size = 0;
            GLenum type = 0;
            glGetActiveUniform(program, static_cast<GLuint>(i), name.size(), nullptr, &size, &type,
                               name.data());
            if (type == GL_INT) {
                glUseProgram(program);
                glUniform1i(glGetUniformLocation(program, name.data()), 1);
            }
        }
    });
}

void lose_draws_after_invalidate(Spy& spy) {
    draw_unless_broken(spy);
    stand_in(spy, "glInvalidateFramebuffer", glInvalidateFramebuffer,
             [](GLenum, GLsizei, const GLenum*) { is_broken = true; });
}

void lose_draws_over_256_bits(Spy& spy) {
    stand_in(spy, "glDrawArrays", glDrawArrays, [](GLenum mode, GLint first, GLsizei count) {
        glDrawArrays(mode, first, bits_of_targets() > 256 ? 0 : count);
    });
}

void lose_target_at_status_check(Spy& spy) {
    stand_in(spy, "glCheckFramebufferStatus", glCheckFramebufferStatus, [](GLenum target) {
        const auto status = glCheckFramebufferStatus(target);
        glFramebufferTexture2D(target, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 0, 0);
        return status;
    });
}

void ignore_row_length(Spy& spy) {
    stand_in(spy, "glPixelStorei", glPixelStorei, [](GLenum name, GLint value) {
        glPixelStorei(name, name == GL_UNPACK_ROW_LENGTH ? 0 : value);
    });
}

void break_at_base_level(Spy& spy, int level) {
    static GLint lowest_harmful = 0;
    lowest_harmful = level;
    draw_unless_broken(spy);
    stand_in(spy, "glTexParameteri", glTexParameteri, [](GLenum target, GLenum name, GLint value) {
        is_broken = is_broken || (name == GL_TEXTURE_BASE_LEVEL && value >= lowest_harmful);
        glTexParameteri(target, name, value);
    });
}

void break_at_program_binary(Spy& spy) {
    draw_unless_broken(spy);
    stand_in(spy, "glProgramBinary", glProgramBinary,
             [](GLuint program, GLenum format, const void* binary, GLsizei length) {
                 is_broken = true;
                 glProgramBinary(program, format, binary, length);
             });
}

void hide_external_essl3(Spy& spy) {
    stand_in(spy, "glGetStringi", glGetStringi, [](GLenum name, GLuint index) {
        const auto* extension = glGetStringi(name, index);
        const bool is_it = std::string_view(reinterpret_cast<const char*>(extension)) ==
                           "GL_OES_EGL_image_external_essl3";
        return is_it ? reinterpret_cast<const GLubyte*>("GL_hidden") : extension;
    });
}

} // namespace test::faults
