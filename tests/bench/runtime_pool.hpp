// An inference runtime's pooling layers: its tensors, and its own shader. That is a compute shader
// with one invocation for each output texel, which loops over the window and has its sizes as
// constants.

#pragma once

#include <fragpool/fragpool.hpp>

#include <GLES3/gl31.h>

#include <array>
#include <stdexcept>
#include <string>

namespace runtime {

/// Of a square input with a batch of one, padded `same`.
struct Layer {
    const char* name;
    int side;
    int channels;
    fragpool::Reduction reduction;
    int window;
    int stride;

    int output_side() const { return (side + stride - 1) / stride; }
    int padding() const { return (output_side() - 1) * stride + window - side; }
    fragpool::Shape input() const { return {1, side, side, channels}; }
    fragpool::Shape output() const { return {1, output_side(), output_side(), channels}; }
    fragpool::PoolOptions options() const {
        if (window == side) {
            return {.global = true};
        }
        return {.window = window, .stride = stride, .pad = fragpool::Padding::same()};
    }
};

inline constexpr std::array<Layer, 6> layers{{
    {"112x112x64 max 3x3 s2", 112, 64, fragpool::Reduction::max, 3, 2},
    {"224x224x64 max 2x2 s2", 224, 64, fragpool::Reduction::max, 2, 2},
    {"35x35x256 avg 3x3 s1", 35, 256, fragpool::Reduction::avg, 3, 1},
    {"20x20x256 max 5x5 s1", 20, 256, fragpool::Reduction::max, 5, 1},
    {"20x20x256 max 13x13 s1", 20, 256, fragpool::Reduction::max, 13, 1},
    {"7x7x1280 global avg", 7, 1280, fragpool::Reduction::avg, 7, 7},
}};

enum class Memory { f16_buffers, f16_arrays, i8_buffers };

inline constexpr std::array<std::pair<Memory, const char*>, 3> memories{
    {{Memory::f16_buffers, "f16 buffers"},
     {Memory::f16_arrays, "f16 arrays"},
     {Memory::i8_buffers, "i8 buffers"}}};

inline fragpool::DType dtype_in(Memory memory) {
    return memory == Memory::i8_buffers ? fragpool::DType::i8 : fragpool::DType::f16;
}

/// A PHWC4 buffer or an array texture, which lasts as long as the context.
struct Activations {
    Activations(fragpool::Backend& gpu, Memory memory, const fragpool::Shape& shape) {
        if (memory == Memory::f16_arrays) {
            fragpool::Texture array{0,
                                    GL_RGBA16F,
                                    static_cast<int>(shape[2]),
                                    static_cast<int>(shape[1]),
                                    static_cast<int>(shape[3] / 4),
                                    GL_TEXTURE_2D_ARRAY};
            glGenTextures(1, &array.name);
            glBindTexture(array.target, name = array.name);
            glTexStorage3D(array.target, 1, array.format, array.width, array.height, array.layers);
            glTexParameteri(array.target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
            glTexParameteri(array.target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
            tensor = gpu.borrow(array, shape, "s,h,wn").value();
            return;
        }
        glGenBuffers(1, &name);
        glBindBuffer(GL_COPY_READ_BUFFER, name);
        glBufferData(GL_COPY_READ_BUFFER,
                     shape.elements() * static_cast<GLsizeiptr>(size_of(dtype_in(memory))), nullptr,
                     GL_STREAM_COPY);
        tensor = gpu.borrow(fragpool::Buffer{name}, shape, dtype_in(memory), "shwn").value();
    }

    GLuint name = 0;
    fragpool::Tensor tensor;
};

/// How the shader is written and run. Its work groups have 64 invocations.
struct Style {
    bool has_tiles = false;   ///< Of 8x8, and otherwise runs of texels.
    bool is_unrolled = false; ///< For compilers' statistics, which count a loop's body once.
    int first_input_group = 0;
    int first_output_group = 0;
    void (*link)(GLuint) = glLinkProgram;
    void (*dispatch)(GLuint, GLuint, GLuint) = glDispatchCompute;
};

inline constexpr const char* pool_source = R"(
#if CODES
#define Texel ivec4
#define Word uint
#else
#define Texel vec4
#define Word uvec2
#endif
#if AVERAGES
precision highp float;
#else
precision mediump float;
#endif
precision highp int;

#if IN_ARRAYS
layout(binding = 0) uniform mediump sampler2DArray x;
layout(binding = 0, rgba16f) uniform writeonly mediump image2DArray y;
Texel load(ivec3 at) { return texelFetch(x, at, 0); }
void store(ivec3 at, Texel v) { imageStore(y, at, v); }
#else
layout(std430, binding = 0) readonly restrict buffer X { Word x[]; };
layout(std430, binding = 1) writeonly restrict buffer Y { Word y[]; };
#if CODES
Texel unpack(int w) {
    return ivec4(bitfieldExtract(w, 0, 8), bitfieldExtract(w, 8, 8), bitfieldExtract(w, 16, 8), w >> 24);
}
Word pack(ivec4 v) { return uint(v.x & 255 | (v.y & 255) << 8 | (v.z & 255) << 16 | v.w << 24); }
#define UNPACK(w) unpack(int(w))
#else
Texel unpack(uvec2 w) { return vec4(unpackHalf2x16(w.x), unpackHalf2x16(w.y)); }
Word pack(vec4 v) { return uvec2(packHalf2x16(v.xy), packHalf2x16(v.zw)); }
#define UNPACK(w) unpack(w)
#endif
Texel load(ivec3 at) { return UNPACK(x[((at.z + FROM) * SIDE + at.y) * SIDE + at.x]); }
void store(ivec3 at, Texel v) { y[((at.z + TO) * OUT + at.y) * OUT + at.x] = pack(v); }
#endif

ivec3 first;
Texel total;

void tap(int across, int down) {
    ivec2 at = first.xy + ivec2(across, down);
    ivec2 nearest = PADDING > 0 ? clamp(at, 0, SIDE - 1) : at;
    Texel texel = load(ivec3(nearest, first.z));
    total = AVERAGES == 0 ? max(total, texel) : nearest == at ? total + texel : total;
}

void main() {
#if HAS_TILES
    ivec3 at = ivec3(gl_GlobalInvocationID);
    if (max(at.x, at.y) >= OUT) { return; }
#else
    uint serial = gl_GlobalInvocationID.x;
    ivec3 at = ivec3(serial % uint(OUT), serial / uint(OUT) % uint(OUT), serial / uint(OUT * OUT));
    if (at.z >= GROUPS) { return; }
#endif
    first = ivec3(at.xy * STRIDE - PADDING / 2, at.z);
    total = Texel(AVERAGES == 0 ? -65504 : 0);
    TAPS
#if AVERAGES
    ivec2 inside = PADDING > 0 ? min(first.xy + WINDOW, SIDE) - max(first.xy, 0) : ivec2(WINDOW);
    vec4 mean = vec4(total) / float(inside.x * inside.y);
    total = Texel(CODES == 1 ? mean + 0.5001 * sign(mean) : mean);
#endif
    store(at, total);
}
)";

class Pool {
public:
    Pool(const Layer& layer, Memory memory, const Style& style = {})
        : memory_(memory), dispatch_(style.dispatch), program_(glCreateProgram()) {
        const auto side = static_cast<GLuint>(layer.output_side());
        const auto groups = static_cast<GLuint>(layer.channels / 4);
        groups_ = style.has_tiles ? std::array{(side + 7) / 8, (side + 7) / 8, groups}
                                  : std::array{(side * side * groups + 63) / 64, 1U, 1U};
        const auto source = source_of(layer, memory, style);
        const char* text = source.c_str();
        const GLuint shader = glCreateShader(GL_COMPUTE_SHADER);
        glShaderSource(shader, 1, &text, nullptr);
        glCompileShader(shader);
        glAttachShader(program_, shader);
        style.link(program_);
        GLint is_linked = 0;
        glGetProgramiv(program_, GL_LINK_STATUS, &is_linked);
        if (is_linked == 0) {
            throw std::runtime_error("missing: this driver cannot run a runtime's shader");
        }
    }

    void run(GLuint input, GLuint output) const {
        glUseProgram(program_);
        const bool in_arrays = memory_ == Memory::f16_arrays;
        if (in_arrays) {
            glActiveTexture(GL_TEXTURE0);
            glBindTexture(GL_TEXTURE_2D_ARRAY, input);
            glBindImageTexture(0, output, 0, GL_TRUE, 0, GL_WRITE_ONLY, GL_RGBA16F);
        } else {
            glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, input);
            glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, output);
        }
        dispatch_(groups_[0], groups_[1], groups_[2]);
        glMemoryBarrier(in_arrays ? GL_TEXTURE_FETCH_BARRIER_BIT : GL_SHADER_STORAGE_BARRIER_BIT);
    }

private:
    static std::string source_of(const Layer& layer, Memory memory, const Style& style) {
        std::string source = "#version 310 es\n";
        source += style.has_tiles ? "layout(local_size_x = 8, local_size_y = 8) in;\n"
                                  : "layout(local_size_x = 64) in;\n";
        for (const auto& [name, value] : std::initializer_list<std::pair<std::string, int>>{
                 {"SIDE", layer.side},
                 {"OUT", layer.output_side()},
                 {"GROUPS", layer.channels / 4},
                 {"WINDOW", layer.window},
                 {"STRIDE", layer.stride},
                 {"PADDING", layer.padding()},
                 {"AVERAGES", layer.reduction == fragpool::Reduction::avg},
                 {"CODES", memory == Memory::i8_buffers},
                 {"IN_ARRAYS", memory == Memory::f16_arrays},
                 {"HAS_TILES", style.has_tiles},
                 {"FROM", style.first_input_group},
                 {"TO", style.first_output_group}}) {
            source += "#define " + name + " " + std::to_string(value) + "\n";
        }
        source += "#define TAPS ";
        for (int i = 0; style.is_unrolled && i < layer.window * layer.window; ++i) {
            source += "tap(" + std::to_string(i % layer.window) + ", " +
                      std::to_string(i / layer.window) + ");";
        }
        source +=
            style.is_unrolled
                ? ""
                : "for (int j = 0; j < WINDOW; ++j) for (int i = 0; i < WINDOW; ++i) tap(i, j);";
        return source + pool_source;
    }

    Memory memory_;
    void (*dispatch_)(GLuint, GLuint, GLuint);
    GLuint program_;
    std::array<GLuint, 3> groups_{};
};

} // namespace runtime
