#pragma once

#include <fragpool/fragpool.hpp>

#include <functional>
#include <string>
#include <vector>

namespace phones {

/// What a job finds its input in, and its backend able to do. Nothing is drawn here, so no probe
/// can grade the blends: all but the last two have both grades.
enum class Setting { plain, camera, float_bits, compute, automatic, close_blends, no_blends };

struct Job {
    using Create = std::function<fragpool::Result<fragpool::Operator>(fragpool::Backend&)>;
    /// Adds what the operator reads besides its input.
    using Bind = std::function<void(fragpool::Backend&, fragpool::Bindings&)>;

    std::string name;
    fragpool::Shape shape;
    fragpool::DType dtype;
    Create create;
    Setting setting = Setting::plain;
    Bind bind{};
    /// One-shot calls on the input, in place of an operator.
    std::function<fragpool::Result<fragpool::Tensor>(fragpool::Backend&, const fragpool::Tensor&)>
        calls{};
    /// One frame of a whole example, in place of all that.
    std::function<void(fragpool::Backend&)> app{};
    std::string only_on{}; ///< A part of the renderer's name.
};

// In place of GL's, for programs that are not the library's.
void link_program(unsigned program);
void draw_over(int width, int height);
void dispatch(unsigned x, unsigned y, unsigned z);

/// What a dma-buf of one run of bytes would be.
fragpool::Tensor unpacked(const fragpool::Tensor& plane, const fragpool::Shape& shape);

/// The jobs of real apps, and with them every plan, accumulator and storage.
std::vector<Job> all_jobs();

} // namespace phones
