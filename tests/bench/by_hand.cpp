#include "by_hand.hpp"

#include "shader_pair.hpp"

#include <cmath>
#include <numeric>

namespace by_hand {
namespace {

using namespace fragpool;
using Tensors = Job::Tensors;

constexpr const char* vertex_source = R"(#version 300 es
out vec2 uv;
void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(uv * 2.0 - 1.0, 0, 1);
})";

constexpr const char* preamble = R"(#version 300 es
precision mediump float;
uniform mediump sampler2D a, b, c, d;
in highp vec2 uv;
out vec4 y;
const highp vec2 pixel = 1.0 / vec2(1920, 1080);
vec4 nv12() {
    vec3 yuv = vec3(texture(a, uv).x, texture(b, uv).xy);
    const mat3 to_rgb = mat3(1.164, 1.164, 1.164, 0, -0.392, 2.017, 1.596, -0.813, 0);
    return vec4(to_rgb * yuv + vec3(-0.8742, 0.5317, -1.0856), 1);
}
)";

std::string tap(const char* axis, double offset) {
    return "texture(a, uv + " + std::to_string(offset) + " * " + axis + " * pixel)";
}

constexpr std::array axes{"vec2(1, 0)", "vec2(0, 1)"};

/// Two taps to a fetch, and bytes between the axes. With no sigma, it is a box.
Job blur(std::string name, int window, std::optional<float> sigma) {
    const int radius = window / 2;
    std::vector<double> weights;
    for (int away = -radius; away <= radius; ++away) {
        weights.push_back(sigma ? std::exp(-away * away / (2.0 * *sigma * *sigma)) : 1);
    }
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    weights.push_back(0);
    std::vector<Pass> passes;
    for (const auto* axis : axes) {
        std::string body = "y = vec4(0)";
        for (std::size_t i = 0; i + 1 < weights.size(); i += 2) {
            const double pair = weights[i] + weights[i + 1];
            body += " + " + std::to_string(pair / sum) + " * " +
                    tap(axis, static_cast<double>(i) - radius + weights[i + 1] / pair);
        }
        passes.push_back({{passes.size()}, body + ";"});
    }
    const auto options = PoolOptions::filter(
        window, {.border = Border::edge, .sigma = sigma ? Reals{*sigma} : Reals{}});
    return {std::move(name),
            {{1080, 1920, 4}},
            [=](Backend& gpu, const Tensors& x) { return gpu.avg_pool(x[0], options); },
            passes};
}

Job dilation() {
    std::vector<Pass> passes;
    for (const auto* axis : axes) {
        std::string body = "float most = 0.0;";
        for (int away = -15; away <= 15; ++away) {
            body += " most = max(most, " + tap(axis, away) + ".x);";
        }
        passes.push_back({{passes.size()}, body + " y = vec4(most);"});
    }
    return {
        "mask max 31",
        {{1080, 1920, 1}},
        [](Backend& gpu, const Tensors& x) { return gpu.max_pool(x[0], PoolOptions::filter(31)); },
        passes};
}

std::vector<Job> make_jobs() {
    const Shape frame{1080, 1920, 4};
    const Shape luma{1080, 1920, 1};
    const Shape chroma{540, 960, 2};
    const Shape mask{256, 256, 1};
    const auto nv12 = [](const Tensors& x) -> Tensor {
        return Tensor::yuv(YuvFormat::nv12, {x[0], x[1]});
    };
    const auto enlarged = [](Backend& gpu, const Tensor& x) -> Tensor {
        return gpu.warp(x, {.size = {1080, 1920}});
    };
    const auto average = [](int window) {
        return
            [=](Backend& gpu, const Tensors& x) { return gpu.avg_pool(x[0], {.window = window}); };
    };
    return {{"avg 2x2", {frame}, average(2), {{{0}, "y = texture(a, uv);"}}},
            {"avg 4x4",
             {frame},
             average(4),
             {{{0},
               "y = 0.25 * (texture(a, uv - pixel) + texture(a, uv + vec2(1, -1) * pixel) + "
               "texture(a, uv + vec2(-1, 1) * pixel) + texture(a, uv + pixel));"}}},
            {"NV12 to RGB",
             {luma, chroma},
             [=](Backend& gpu, const Tensors& x) { return gpu.convert(nv12(x)); },
             {{{0, 1}, "y = nv12();"}}},
            {"NV12 to 640x640 f32",
             {luma, chroma},
             [=](Backend& gpu, const Tensors& x) {
                 return gpu.warp(nv12(x),
                                 {.size = 640, .scale = 1 / 255.0F, .out_dtype = DType::f32});
             },
             {{{0, 1}, "y = clamp(nv12(), 0.0, 1.0);"}}},
            {"mask to 1080p",
             {mask},
             [=](Backend& gpu, const Tensors& x) { return enlarged(gpu, x[0]); },
             {{{0}, "y = texture(a, uv);"}}},
            blur("Gaussian 13", 13, 2.3F),
            blur("Gaussian 31", 31, 5.0F),
            blur("box 31", 31, {}),
            {"mix",
             {luma, chroma, {270, 480, 3}, mask},
             [=](Backend& gpu, const Tensors& x) {
                 return gpu.map({{"sharp", nv12(x)},
                                 {"soft", enlarged(gpu, x[2])},
                                 {"person", enlarged(gpu, x[3])}},
                                "mix(soft, sharp, person / 255.0)");
             },
             {{{0, 1, 2, 3}, "y = mix(texture(c, uv), nv12(), texture(d, uv).x);"}}},
            dilation()};
}

GLuint program_of(const Pass& pass, void (*link)(unsigned)) {
    const GLuint program =
        bench::program_from(vertex_source, preamble + ("void main() { " + pass.body + " }"));
    link(program);
    glUseProgram(program);
    GLint unit = 0;
    for (const auto* sampler : {"a", "b", "c", "d"}) {
        glUniform1i(glGetUniformLocation(program, sampler), unit++);
    }
    return program;
}

} // namespace

const std::vector<Job>& jobs() {
    static const auto all = make_jobs();
    return all;
}

const Shaders::Hooks Shaders::plain{[](unsigned program) { glLinkProgram(program); },
                                    [](int width, int height) {
                                        glViewport(0, 0, width, height);
                                        glDrawArrays(GL_TRIANGLES, 0, 3);
                                    }};

Shaders::Shaders(Backend& gpu, const Job& job, Tensors inputs, const Tensor& like, Hooks hooks)
    : tensors_(std::move(inputs)), hooks_(hooks) {
    glGenSamplers(1, &sampler_);
    glSamplerParameteri(sampler_, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glSamplerParameteri(sampler_, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glSamplerParameteri(sampler_, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    for (const auto& pass : job.theirs) {
        tensors_.push_back(gpu.allocate(like.shape(), like.dtype()));
        Draw draw{program_of(pass, hooks.link), 0, {}, result().texture().value()};
        for (const auto read : pass.reads) {
            draw.textures.push_back(tensors_[read].texture()->name);
        }
        glGenFramebuffers(1, &draw.framebuffer);
        glBindFramebuffer(GL_FRAMEBUFFER, draw.framebuffer);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                               draw.target.name, 0);
        draws_.push_back(draw);
    }
}

Shaders::~Shaders() {
    glUseProgram(0);
    for (const auto& draw : draws_) {
        glDeleteProgram(draw.program);
        glDeleteFramebuffers(1, &draw.framebuffer);
    }
    glDeleteSamplers(1, &sampler_);
}

void Shaders::run() const {
    for (const auto& [program, framebuffer, textures, target] : draws_) {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glUseProgram(program);
        for (GLuint unit = 0; unit < textures.size(); ++unit) {
            glActiveTexture(GL_TEXTURE0 + unit);
            glBindTexture(GL_TEXTURE_2D, textures[unit]);
            glBindSampler(unit, sampler_);
        }
        hooks_.draw(target.width, target.height);
    }
    for (GLuint unit = 0; unit < draws_.back().textures.size(); ++unit) {
        glBindSampler(unit, 0);
    }
}

} // namespace by_hand
