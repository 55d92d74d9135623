#pragma once

#include <fragpool/fragpool.hpp>

#include <functional>

// A camera's steps at 1080p, each as our calls and as a phone developer would write it: a few lines
// of `mediump` GLSL that let the texture unit blend. The benchmark and the phones' compilers run
// both.

namespace by_hand {

/// Its samplers are `a`, `b` and so on, with linear filters, and `uv` runs across the target.
struct Pass {
    std::vector<std::size_t> reads; ///< The job's inputs, and then the results of its passes.
    std::string body;               ///< Of `main`, which sets `y`.
};

struct Job {
    using Tensors = std::vector<fragpool::Tensor>;

    std::string name;
    std::vector<fragpool::Shape> inputs; ///< Of `u8`.
    std::function<fragpool::Tensor(fragpool::Backend&, const Tensors&)> ours;
    std::vector<Pass> theirs; ///< Each writes a texture like our result.
};

const std::vector<Job>& jobs();

/// The job's passes in plain GL, between the textures of tensors.
class Shaders {
public:
    /// In place of GL's own.
    struct Hooks {
        void (*link)(unsigned program);
        void (*draw)(int width, int height);
    };
    static const Hooks plain;

    Shaders(fragpool::Backend& gpu, const Job& job, Job::Tensors inputs,
            const fragpool::Tensor& like, Hooks hooks = plain);
    Shaders(const Shaders&) = delete;
    Shaders& operator=(const Shaders&) = delete;
    ~Shaders();

    void run() const;
    const fragpool::Tensor& result() const { return tensors_.back(); }

private:
    struct Draw {
        unsigned program;
        unsigned framebuffer;
        std::vector<unsigned> textures;
        fragpool::Texture target;
    };

    Job::Tensors tensors_;
    std::vector<Draw> draws_;
    unsigned sampler_ = 0;
    Hooks hooks_;
};

} // namespace by_hand
