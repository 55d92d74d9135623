#include "contenders.hpp"
#include "core/tensor/shape.hpp"
#include "raw_pass.hpp"

#include <algorithm>
#include <fstream>
#include <stdexcept>

namespace bench {
namespace {

/// A texture as a capture names it.
struct Captured {
    int id = 0;
    GLenum format = 0;
    GLsizei width = 0;
    GLsizei height = 0;
};

std::istream& operator>>(std::istream& in, Captured& texture) {
    return in >> texture.id >> texture.format >> texture.width >> texture.height;
}

/// tfjs keeps one value to a texel, or 2x2 blocks of the last two axes.
GLuint tfjs_input(const test::Values& input, const Captured& texture) {
    const bool packed = texture.format == GL_RGBA32F;
    const auto columns = static_cast<std::size_t>(input.shape[3]);
    std::vector<float> texels(static_cast<std::size_t>(texture.width * texture.height) *
                              (packed ? 4 : 1));
    for (std::size_t i = 0; i < input.data.size(); ++i) {
        const auto row = i / columns;
        const auto column = i % columns;
        const auto block = row / 2 * (columns / 2) + column / 2;
        texels.at(packed ? 4 * block + row % 2 * 2 + column % 2 : i) =
            static_cast<float>(input.data[i]);
    }
    return make_texture(texture.format, texture.width, texture.height, texels.data());
}

/// tfjs's pooling and reductions take only scalar uniforms.
void set_uniform(std::istream& in, bool integer, GLuint program) {
    std::string name;
    std::string value;
    int count = 0;
    in >> name >> count >> value;
    if (count != 1) {
        throw std::runtime_error("missing: the replay cannot set the vector uniform " + name);
    }
    const GLint location = glGetUniformLocation(program, name.c_str());
    integer ? glUniform1i(location, std::stoi(value)) : glUniform1f(location, std::stof(value));
}

std::vector<RawPass> load_capture(std::istream& in, const test::Values& input) {
    std::vector<RawPass> passes;
    std::map<int, GLuint> written;
    Captured texture;
    for (std::string word; in >> word;) {
        if (word == "draw") {
            std::size_t length = 0;
            in >> texture >> length;
            std::string source(length, '\0');
            in.ignore().read(source.data(), static_cast<std::streamsize>(length));
            written[texture.id] =
                make_texture(texture.format, texture.width, texture.height, nullptr);
            passes.emplace_back(source, written[texture.id], texture.width, texture.height);
        } else if (word == "sampler") {
            in >> word >> texture;
            passes.back().sample(word, written.contains(texture.id) ? written[texture.id]
                                                                    : tfjs_input(input, texture));
        } else {
            set_uniform(in, word == "int", passes.back().program());
        }
    }
    return passes;
}

} // namespace

Contender tfjs(const Workload& workload, const std::filesystem::path& captures) {
    std::ifstream file(captures / (workload.spec.name + ".draws"), std::ios::binary);
    auto passes = load_capture(file, workload.input);
    if (passes.empty()) {
        throw std::runtime_error("missing: no capture");
    }
    const auto run = [passes] {
        for (const auto& pass : passes) {
            pass.run();
        }
    };
    run();
    // It does not round an average of codes, and its f32 sums lose a little over a whole frame.
    workload.check(passes.back().read(), test::is_float(workload.spec.dtype) ? 0 : 0.51);
    return {.run = run, .facts = {{"passes", static_cast<double>(passes.size())}}};
}

Contender copy_floor(const Workload& workload) {
    using namespace fragpool;
    const auto format_of = [](const Shape& shape, DType dtype) -> GLenum {
        const bool is_narrow = extent_of(shape)[axis::c] == 1;
        return test::is_float(dtype) ? (is_narrow ? GL_R32F : GL_RGBA32F)
                                     : (is_narrow ? GL_R8 : GL_RGBA8);
    };
    const auto output = extent_of(workload.output);
    const auto width = static_cast<GLsizei>(output[axis::w] * ((output[axis::c] + 3) / 4));
    const auto height = static_cast<GLsizei>(output[axis::n] * output[axis::h]);
    auto texels = workload.input.bytes();
    const auto given = texels.size();
    texels.resize(16 * static_cast<std::size_t>(width * height));
    for (auto i = given; i < texels.size(); ++i) {
        texels[i] = texels[i - given];
    }
    RawPass pass(
        R"(#version 300 es
        uniform highp sampler2D x;
        out highp vec4 y;
        void main() { y = texelFetch(x, ivec2(gl_FragCoord.xy), 0); })",
        make_texture(format_of(workload.output, workload.output_dtype), width, height, nullptr),
        width, height);
    pass.sample("x", make_texture(format_of(workload.input.shape, workload.input.dtype), width,
                                  height, texels.data()));
    return {[pass] { pass.run(); }};
}

} // namespace bench
