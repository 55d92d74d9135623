// The self-test. Between them, its checks run every accumulator and every kind of plan on
// coordinates and sums that 16 bits cannot hold, since that is what a driver that loses precision
// falls back to.

#include "core/error.hpp"
#include "gl/context/format.hpp"
#include "gl/textures/app_buffer.hpp"
#include "ops/backend/backend.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>

namespace fragpool {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

/// Past 2^16, and past any texture's side, so a row of this length is folded.
constexpr std::int32_t long_row = 70'000;

template <class T>
Result<bool> holds(Backend& backend, const Tensor& tensor, const std::vector<T>& expected) {
    return TRY(backend.download<T>(tensor)) == expected;
}

Result<bool> is_near(Backend& backend, const Tensor& tensor, const std::vector<float>& expected,
                     float tolerance) {
    const auto got = TRY(backend.download<float>(tensor));
    return std::equal(got.begin(), got.end(), expected.begin(), expected.end(),
                      [&](float a, float b) { return std::abs(a - b) < tolerance; });
}

template <class T>
Result<Tensor> rows_of(Backend& backend, const std::vector<T>& elements, std::int64_t rows = 1) {
    return backend.upload({rows, std::ssize(elements) / rows}, elements);
}

template <class Out, class In>
Result<bool> pools(Backend& backend, Reduction reduction, const std::vector<In>& row,
                   const PoolOptions& options, const std::vector<Out>& expected) {
    const auto x = TRY(rows_of(backend, row));
    const auto y = TRY(backend.pool(reduction, x, options));
    return holds(backend, y, expected);
}

/// `first`, then `step` more each time.
template <class T = float>
std::vector<T> ramp(std::int32_t count, std::int32_t first = 0, std::int32_t step = 1) {
    std::vector<T> elements;
    elements.reserve(static_cast<std::size_t>(count));
    for (std::int32_t i = 0; i < count; ++i) {
        elements.push_back(static_cast<T>(first + i * step));
    }
    return elements;
}

Result<bool> keeps_f32(Backend& backend) {
    const std::vector row{16777215.0F, 16777214.0F, -infinity, -3e38F, 1e-30F, infinity};
    return pools<float>(backend, Reduction::max, row, {.window = {1, 2}},
                        {16777215.0F, -3e38F, infinity});
}

Result<bool> propagates_nan(Backend& backend) {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    const auto x = TRY(rows_of(backend, std::vector{1.0F, nan, nan, 1.0F}));
    const auto y = TRY(backend.max_pool(x, {.window = {1, 2}}));
    const auto got = TRY(backend.download<float>(y));
    return std::isnan(got[0]) && std::isnan(got[1]);
}

/// The skipped element's place is taken by an infinity, on the side that is not selected.
Result<bool> selects_beside_infinity(Backend& backend) {
    return pools<float>(backend, Reduction::max, std::vector{3.0F, 7.0F, 7.0F, -2.0F},
                        {.window = {1, 2}, .skip = 7}, {3, -2});
}

/// Each element is its own number, so a texel that is drawn in the wrong place, or not at all,
/// shows.
Result<bool> covers(Backend& backend, const Shape& shape) {
    const auto count = static_cast<std::int32_t>(shape.elements());
    const auto x = TRY(backend.upload(shape, ramp(count)));
    // Another each time: a texel that is not drawn may show the memory of an earlier answer.
    static std::atomic<std::uint16_t> calls = 0;
    const int offset = 1 + calls++;
    const auto y = TRY(backend.convert(x, {.offset = static_cast<float>(offset)}));
    return holds(backend, y, ramp(count, offset));
}

Result<bool> covers_widest(Backend& backend) {
    return covers(backend, {2, backend.info().max_texture_size / 2, 8});
}

Result<bool> covers_tallest(Backend& backend) {
    return covers(backend, {2, backend.info().max_texture_size / 2, 3, 1});
}

/// A whole frame, through a filter whose border wraps. Its taps are many, so that a desktop GPU
/// takes inner cells apart, and all but two weigh nothing, so that each result is a sum of two
/// bytes.
Result<bool> covers_a_frame(Backend& backend) {
    constexpr std::size_t height = 720;
    constexpr std::size_t width = 1280;
    constexpr std::size_t reach = 8;
    static std::atomic<std::size_t> calls = 0; // As in `covers`.
    const auto element = [salt = calls++](std::size_t y, std::size_t x) {
        return static_cast<std::uint8_t>((y * 37 + x * 11 + x / 128 + salt) % 127 + 1);
    };
    std::vector<std::uint8_t> frame;
    std::vector<std::uint8_t> expected;
    for (std::size_t y = 0; y < height; ++y) {
        for (std::size_t x = 0; x < width; ++x) {
            frame.push_back(element(y, x));
            expected.push_back(element(y, (x + width - reach) % width) +
                               element(y, (x + reach) % width));
        }
    }
    std::vector<float> ends(2 * reach + 1);
    ends.front() = ends.back() = 1;
    auto options = PoolOptions::filter({1, std::ssize(ends)});
    options.out_dtype = DType::u8;
    options.border = Border::wrap;
    options.taps = {1, ends};
    const auto x = TRY(rows_of(backend, frame, height));
    const auto y = TRY(backend.pool(Reduction::sum, x, options));
    return holds(backend, y, expected);
}

Result<bool> rounds_f16(Backend& backend) {
    const std::vector row{2049.0F, 2051.0F, 0.7F, 65520.0F, 1e9F, -infinity, 4.5e-10F, 1e-7F};
    const Tensor halves = backend.convert(rows_of(backend, row), {.out_dtype = DType::f16});
    return holds<Half>(backend, halves,
                       {{0x6800}, {0x6802}, {0x399a}, {0x7c00}, {0x7c00}, {0xfc00}, {0}, {2}});
}

Result<bool> rounds_bytes(Backend& backend) {
    const std::vector<std::uint8_t> row{0, 1, 127, 128, 254, 255};
    return pools<std::uint8_t>(backend, Reduction::avg, row, {.window = {1, 2}}, {1, 128, 255});
}

/// Stripes of 0 and 255, out to where coordinates are at their coarsest. Each of these calls lets
/// the texture unit blend, if the driver has the grade.
Result<bool> blends_bytes(Backend& backend) {
    constexpr std::int64_t side = 10;
    const std::int64_t width = std::min(backend.info().max_texture_size, most_to_blend) - 2;
    std::vector<std::uint8_t> stripes;
    for (std::int64_t i = 0; i < side * width; ++i) {
        stripes.push_back(i % 2 == 0 ? 0 : 255);
    }
    const Tensor x = backend.upload({side, width}, stripes);
    const auto is_grey = [&](const Tensor& y, int least) -> Result<bool> {
        const auto codes =
            TRY(backend.download<std::uint8_t>(y.crop({{0, 1}, {4, y.shape()[1] - 4}})));
        return all_of(codes, [&](int code) { return code == least || code == 128; });
    };
    const bool averages = TRY(is_grey(backend.avg_pool(x, {.window = 2}), 128));
    const bool warps = TRY(is_grey(backend.warp(x, {.size = {side, width / 2}}), 127));
    const auto blur = PoolOptions::filter(9, {.border = Border::edge, .sigma = 1.2F});
    return averages && warps && TRY(is_grey(backend.avg_pool(x, blur), 127));
}

/// Each code 255 times, so that a driver's errors in normalised bytes add up.
Result<bool> sums_bytes(Backend& backend) {
    constexpr std::int32_t k = 255;
    std::vector<std::uint8_t> row;
    for (const auto code : ramp<std::uint8_t>(256)) {
        row.insert(row.end(), k, code);
    }
    return pools(backend, Reduction::sum, row, {.window = {1, k}}, ramp(256, 0, k));
}

Result<bool> keeps_sign(Backend& backend) {
    const std::vector<std::int16_t> row{-32768, -32767, -1, 0, 32767, 32766};
    return pools<std::int16_t>(backend, Reduction::avg, row, {.window = {1, 2}},
                               {-32768, -1, 32767});
}

/// The sum passes 2^32, and the mean is one part in 70,000 below a half.
Result<bool> carries_sums(Backend& backend) {
    std::vector<std::uint16_t> row(long_row, 65534);
    std::fill_n(row.begin(), row.size() / 2 - 1, 65535);
    return pools<std::uint16_t>(backend, Reduction::avg, row, {.global = true}, {65534});
}

/// The window starts two billion cells before the input, and the index counts from there.
Result<bool> keeps_high_bits(Backend& backend) {
    constexpr std::int32_t before = 2'000'000'001;
    const auto x = TRY(rows_of(backend, ramp(3, 1 << 20)));
    const auto y = TRY(backend.pool_with_indices(Reduction::max, x,
                                                 {.window = {1, before + 3},
                                                  .pad = Padding::uneven({0, before}, 0),
                                                  .indices = IndexKind::window}));
    return holds<std::int32_t>(backend, y.indices, {before + 2});
}

Result<bool> subsamples(Backend& backend) {
    return pools(backend, Reduction::min, ramp(long_row), {.window = 1, .stride = 7},
                 ramp(long_row / 7, 0, 7));
}

Result<bool> sums_directly(Backend& backend) {
    return pools(backend, Reduction::sum, ramp(long_row), {.window = {1, 2}},
                 ramp(long_row / 2, 1, 4));
}

/// Of a ramp that runs on from row to row, in a picture.
Result<bool> sums_separably(Backend& backend) {
    constexpr std::int32_t width = 60;
    constexpr std::int32_t k = 7;
    constexpr std::int32_t first = 100'001;
    const auto x = TRY(rows_of(backend, ramp(width * (k + 1), first), k + 1));
    const auto y = TRY(backend.pool(Reduction::sum, x, {.window = k, .stride = 1}));
    std::vector<float> expected;
    for (const auto centre_row : {k / 2, k / 2 + 1}) {
        const auto row = ramp(width - k + 1, k * k * (first + centre_row * width + k / 2), k * k);
        expected.insert(expected.end(), row.begin(), row.end());
    }
    return holds(backend, y, expected);
}

Result<bool> sums_in_factors(Backend& backend) {
    constexpr std::int32_t k = 101;
    return pools(backend, Reduction::sum, ramp(long_row), {.window = {1, k}, .stride = 1},
                 ramp(long_row - k + 1, k * (k / 2), k));
}

Result<bool> indexes_in_a_tree(Backend& backend) {
    const auto x = TRY(rows_of(backend, ramp(long_row)));
    const auto y = TRY(backend.pool_with_indices(Reduction::max, x, {.global = true}));
    const bool values = TRY(holds(backend, y.values, ramp(1, long_row - 1)));
    return values && TRY(holds<std::int32_t>(backend, y.indices, {long_row - 1}));
}

Result<bool> indexes_in_order(Backend& backend) {
    const auto x = TRY(rows_of(backend, ramp(long_row)));
    const auto y = TRY(backend.pool_with_indices(Reduction::min, x, {.window = {1, 2}}));
    return holds(backend, y.indices, ramp<std::int32_t>(long_row / 2, 0, 2));
}

/// The norm of each pair is its larger element.
Result<bool> scales_powers(Backend& backend) {
    return pools(backend, Reduction::lp, ramp(long_row), {.window = {1, 2}, .p = infinity},
                 ramp(long_row / 2, 1, 2));
}

/// Output times input passes 2^32, and each bin ends two elements after its own number.
Result<bool> finds_adaptive_bins(Backend& backend) {
    return pools(backend, Reduction::max, ramp(long_row), {.size = {1, long_row - 1}},
                 ramp(long_row - 1, 1));
}

/// The second of each pair wins, except in the last pair.
Result<bool> runs_backwards(Backend& backend) {
    auto row = ramp(long_row);
    row.back() = 0;
    const auto x = TRY(rows_of(backend, row));
    const auto dy = TRY(rows_of(backend, ramp(long_row / 2, 100'001)));
    const auto dx = TRY(backend.gradient(Reduction::max, x, dy, {.window = {1, 2}}));
    std::vector<float> expected;
    for (const auto gradient : ramp(long_row / 2, 100'001)) {
        expected.insert(expected.end(), {0, gradient});
    }
    std::swap(expected[long_row - 2], expected.back());
    return holds(backend, dx, expected);
}

Result<bool> finds_peaks(Backend& backend) {
    auto row = ramp(long_row);
    row[66'001] = 1 << 20;
    const auto x = TRY(rows_of(backend, row));
    const auto peaks = TRY(backend.peaks(x, {.window = 3, .top = 3}));
    return holds<std::int32_t>(backend, peaks.indices, {66'001, long_row - 1, -1});
}

/// The last element is left out.
Result<bool> skips_and_ranks(Backend& backend) {
    const PoolOptions options{.global = true, .skip = long_row - 1, .percent = 99};
    constexpr std::int32_t rank = 99 * (long_row - 2) / 100;
    const bool ranks =
        TRY(pools<float>(backend, Reduction::percentile, ramp(long_row), options, {rank}));
    return ranks && TRY(pools<float>(backend, Reduction::median, ramp(3, 100'001),
                                     {.window = {1, 3}}, {100'002}));
}

Result<bool> counts_bins(Backend& backend) {
    const auto x = TRY(rows_of(backend, ramp(long_row)));
    const auto y = TRY(backend.histogram(x, {.bins = 2, .range = {0, long_row}, .global = true}));
    return holds(backend, y, std::vector<std::int32_t>(2, long_row / 2));
}

/// Several channels have another accumulator.
Result<bool> ranks_in_lanes(Backend& backend) {
    const auto x = TRY(backend.upload({1, long_row, 2}, ramp(2 * long_row)));
    const auto y = TRY(backend.pool(Reduction::percentile, x, {.global = true, .percent = 100}));
    return holds(backend, y, ramp(2, 2 * long_row - 2));
}

/// Both elements lie two from its mean.
Result<bool> finds_spread(Backend& backend) {
    const auto x = TRY(rows_of(backend, ramp(2, 1 << 22, 4)));
    const auto y = TRY(backend.pool(Reduction::var, x, {.global = true}));
    return is_near(backend, y, {4}, 1e-4F);
}

/// A short window and a whole image have an accumulator each.
Result<bool> finds_spread_of_bytes(Backend& backend) {
    constexpr float spread = 123.5F * 123.5F;
    const auto x = TRY(rows_of<std::uint8_t>(backend, {3, 250, 3, 250}));
    const auto pairs = TRY(backend.pool(Reduction::var, x, {.window = {1, 2}}));
    const auto whole = TRY(backend.pool(Reduction::var, x, {.global = true}));
    const bool of_pairs = TRY(is_near(backend, pairs, {spread, spread}, 0.05F));
    return of_pairs && TRY(is_near(backend, whole, {spread}, 0.05F));
}

/// Two equal elements, which weigh the same under a softmax too.
Result<bool> locates(Backend& backend) {
    std::vector<float> row(long_row);
    row[66'001] = row[66'003] = 1;
    const auto x = TRY(rows_of(backend, row));
    const std::vector<float> expected{2, 66'002, 0, 66'001, 0, 66'004, 1};
    const auto flat = TRY(backend.locate(x, {}));
    const auto soft = TRY(backend.locate(x, {.threshold = 0, .softmax = 1}));
    const bool when_flat = TRY(is_near(backend, flat, expected, 0.25F));
    return when_flat && TRY(is_near(backend, soft, expected, 0.25F));
}

/// One sample, a quarter of the way from one pixel's centre to the next.
Result<bool> samples_between_pixels(Backend& backend) {
    const auto x = TRY(rows_of(backend, ramp(2000)));
    const auto rect = TRY(rows_of<float>(backend, {1990.75F, 0.5F, 1, 1, 0}));
    const auto y = TRY(backend.warp(x, {.size = 1, .rects = rect}));
    return is_near(backend, y, {1990.25F}, 0.01F);
}

Result<bool> finds_boxes(Backend& backend) {
    const auto x = TRY(rows_of(backend, ramp(60'000), 30));
    const auto box = TRY(rows_of<float>(backend, {7, 2, 1999, 29}));
    const auto y = TRY(backend.pool_with(Reduction::max, {.input = x, .boxes = box}, {.size = 1}));
    return holds<float>(backend, y.values, {28 * 2000 + 1998});
}

Shape layer_of_width(std::int64_t width) {
    return {2, 3, width, 6};
}

/// Writes one tensor of a runtime's, and pools it into another.
template <class T>
Result<bool> pools_between(Backend& backend, const Tensor& x, const Tensor& y) {
    const auto count = static_cast<std::int32_t>(x.shape().elements());
    TRY(backend.refill(x, ramp<T>(count, -count / 2)));
    TRY(backend.pool_with(Reduction::max, {.input = x, .output = y}, {.window = {1, 2}}));
    std::vector<T> expected;
    for (std::int32_t second = 6; second < count; second += 12) {
        const auto channels = ramp<T>(6, second - count / 2);
        expected.insert(expected.end(), channels.begin(), channels.end());
    }
    return holds(backend, y, expected);
}

Result<bool> pools_between_layers(Backend& backend) {
    auto& device = *ops::Access::state(backend)->device;
    constexpr TexelFormat format{Component::i16};
    const auto lend = [&](const gl::Texture& texture, const Shape& shape) {
        const auto [width, height, layers] = texture.spec.size;
        return backend.borrow({texture.name, gl::internal_format(format), width, height, layers,
                               gl::texture_target(texture.spec.medium)},
                              shape, "s,h,wn");
    };
    const auto array = TRY(device.acquire({format, Medium::array, {8, 3, 2}}));
    const auto volume = TRY(device.acquire({format, Medium::volume, {5, 4, 3}}));
    const auto x = TRY(lend(*array, layer_of_width(4)));
    const auto y = TRY(lend(*volume, layer_of_width(2)));
    return pools_between<std::int16_t>(backend, x, y);
}

/// The output starts within a word.
Result<bool> pools_within_a_buffer(Backend& backend) {
    const auto& context = ops::Access::state(backend)->device->context();
    const auto buffer = context.generate(gl::ObjectKind::buffer);
    if (!buffer) {
        return context.allocation_failure("a buffer");
    }
    context.state.bind_unpack_buffer(buffer.name());
    context.label(buffer, "self-test");
    context.gl.BufferData(GL_PIXEL_UNPACK_BUFFER, 512, nullptr, GL_DYNAMIC_COPY);
    if (gl::size_of_bound(context.gl, GL_PIXEL_UNPACK_BUFFER) == 0) {
        return context.allocation_failure("a buffer");
    }
    const auto x =
        TRY(backend.borrow(Buffer{buffer.name(), 4}, layer_of_width(4), DType::i8, "shwn"));
    const auto y = TRY(backend.borrow(Buffer{buffer.name(), 301}, layer_of_width(2), DType::i8));
    return pools_between<std::int8_t>(backend, x, y);
}

} // namespace

Result<std::vector<Check>> Backend::self_test() {
    using Item = std::pair<const char*, Result<bool> (*)(Backend&)>;
    static constexpr std::array items{
        Item{"f32 precision and infinities", keeps_f32},
        Item{"NaN propagation", propagates_nan},
        Item{"selection beside an infinity", selects_beside_infinity},
        Item{"the widest output", covers_widest},
        Item{"the tallest output", covers_tallest},
        Item{"a whole frame with a border", covers_a_frame},
        Item{"f16 rounding", rounds_f16},
        Item{"u8 rounding", rounds_bytes},
        Item{"blends of bytes", blends_bytes},
        Item{"exact sums of bytes", sums_bytes},
        Item{"signed 16-bit textures", keeps_sign},
        Item{"sums above 32 bits", carries_sums},
        Item{"high bits of integers", keeps_high_bits},
        Item{"precision of a subsample", subsamples},
        Item{"precision of a direct plan", sums_directly},
        Item{"precision of a separable plan", sums_separably},
        Item{"precision of a factored plan", sums_in_factors},
        Item{"precision of indices in a tree", indexes_in_a_tree},
        Item{"precision of indices in one pass", indexes_in_order},
        Item{"precision of a large p", scales_powers},
        Item{"precision of adaptive bins", finds_adaptive_bins},
        Item{"precision of a gradient", runs_backwards},
        Item{"precision of peaks", finds_peaks},
        Item{"precision of boxes", finds_boxes},
        Item{"precision of percentiles", skips_and_ranks},
        Item{"precision of percentiles of several channels", ranks_in_lanes},
        Item{"precision of a histogram", counts_bins},
        Item{"precision of a variance", finds_spread},
        Item{"precision of a variance of bytes", finds_spread_of_bytes},
        Item{"precision of positions", locates},
        Item{"precision of a warp", samples_between_pixels},
        Item{"array and 3D textures", pools_between_layers},
        Item{"tensors in a buffer", pools_within_a_buffer},
    };
    TRY(ops::check_not_recording(state_, "the self-test"));
    const auto guard = TRY(ops::enter(state_));
    std::vector<Check> checks;
    for (const auto& [name, check] : items) {
        // Its tensors are small, and are to get the plans of large ones.
        const auto usual = std::exchange(state_->cost_model.fetches_in_a_start, 0);
        const auto verdict = check(*this);
        state_->cost_model.fetches_in_a_start = usual;
        const bool passed = TRY(verdict);
        checks.push_back({name, passed});
    }
    return checks;
}

} // namespace fragpool
