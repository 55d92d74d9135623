#include "support/gpu.hpp"

#include "support/glsl.hpp"
#include "support/junk.hpp"

#include <EGL/egl.h>

#include <cmath>
#include <cstdlib>
#include <map>

namespace test {

using namespace fragpool;

namespace {

void check_and_set_source(unsigned shader, int /*count*/, const char* const* texts,
                          const int* lengths) {
    set_checked_source(shader, std::string(texts[0], static_cast<std::size_t>(lengths[0])));
}

void set_source_with_exact_blends(unsigned shader, int /*count*/, const char* const* texts,
                                  const int* lengths) {
    set_checked_source(shader, std::string(texts[0], static_cast<std::size_t>(lengths[0])),
                       blending_as(8, "y"));
}

void* load_checking(const char* name) {
    static const std::map<std::string_view, void*> stand_ins{
        {"glShaderSource", reinterpret_cast<void*>(check_and_set_source)},
        {"glInvalidateFramebuffer", reinterpret_cast<void*>(invalidate_with_junk)},
        {"glTexStorage2D", reinterpret_cast<void*>(allocate_junk_2d)},
        {"glTexStorage3D", reinterpret_cast<void*>(allocate_junk_3d)}};
    const auto found = stand_ins.find(name);
    return found != stand_ins.end() ? found->second
                                    : reinterpret_cast<void*>(eglGetProcAddress(name));
}

} // namespace

BackendOptions default_options() {
    const char* dispatch = std::getenv("FRAGPOOL_TEST_DISPATCH");
    const bool compute = dispatch != nullptr && std::string_view(dispatch) == "compute";
    return {.dispatch = compute ? Dispatch::compute : Dispatch::fragment, .loader = load_checking};
}

BackendOptions options_with_exact_blends() {
    const auto quirks = headless().quirks();
    auto options = default_options();
    if (std::any_of(quirks.begin(), quirks.end(),
                    [](const Quirk& it) { return it.in_force && it.name == "inexact-blends"; })) {
        options.loader = [](const char* name) {
            return std::string_view(name) == "glShaderSource"
                       ? reinterpret_cast<void*>(set_source_with_exact_blends)
                       : load_checking(name);
        };
    }
    return options;
}

Backend headless(const BackendOptions& options) {
    return must(Backend::headless(options));
}

Tensor upload(Backend& backend, const Values& values) {
    return must(backend.upload(values.shape, values.dtype, values.bytes()));
}

Values download(Backend& backend, const Tensor& tensor) {
    std::vector<std::byte> bytes(tensor.bytes());
    must(backend.download(tensor, bytes));
    return Values::from_bytes(tensor.shape(), tensor.dtype(), bytes);
}

Tolerance tolerance_for(Reduction reduction, const Values& x, DType result) {
    if (!is_float(result) || reduction == Reduction::max || reduction == Reduction::min) {
        return {};
    }
    // A result on the edge between two f16 values may land on either: that is 2^-10.
    const double last_place = result == DType::f16 ? 1e-3 : 0;
    const double cancellation = reduction == Reduction::sum ? 5e-5 : 2e-6;
    return {(reduction == Reduction::lp ? 1e-4 : 1e-5) + last_place,
            is_float(x.dtype) ? cancellation : 0};
}

void check_equal(const Values& got, const Values& expected, Tolerance tolerance) {
    REQUIRE(got.shape == expected.shape);
    REQUIRE(got.dtype == expected.dtype);
    REQUIRE(got.data.size() == expected.data.size());
    for (std::size_t i = 0; i < got.data.size(); ++i) {
        const double a = got.data[i];
        const double b = expected.data[i];
        const bool close = std::isfinite(b) &&
                           std::abs(a - b) <= tolerance.absolute + tolerance.relative * std::abs(b);
        if (a != b && !close && !(std::isnan(a) && std::isnan(b))) {
            FAIL("element " << i << " is " << a << ", expected " << b << ", off by " << a - b);
        }
    }
}

void check_pool(Backend& backend, const Tensor& result, Reduction reduction, const Values& x,
                const PoolOptions& options) {
    const auto expected = reference::pool(reduction, x, options).values;
    check_equal(download(backend, result), expected, tolerance_for(reduction, x, expected.dtype));
}

void run(Operator& op, const Bindings& bindings) {
    must(op.reshape(bindings.input.shape(), bindings.input.dtype()));
    must(op.setup(bindings));
    must(op.run());
}

Result<void> write_into(Backend& backend, const Tensor& x, const Tensor& output) {
    auto recorder = must(backend.record());
    auto pipeline =
        must(recorder.finish({.inputs = {{"x", x}}, .outputs = {{"y", backend.convert(x)}}}));
    return pipeline.run_on({{"x", x}, {"y", output}});
}

std::string plan_of(const Operator& op) {
    const auto text = op.explain();
    const auto start = text.find(' ') + 1;
    return text.substr(start, text.find(',') - start);
}

} // namespace test
