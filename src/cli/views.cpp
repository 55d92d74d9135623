#include "cli/views.hpp"

#include "cli/files/failure.hpp"
#include "cli/files/input_file.hpp"
#include "core/arithmetic.hpp"
#include "core/spelling.hpp"

namespace cli {
namespace {

using namespace fragpool;

struct Frame {
    std::int64_t height = 0;
    std::int64_t width = 0;
    std::vector<std::byte> bytes{};
};

bool is_packed(YuvFormat format) {
    return format == YuvFormat::yuyv || format == YuvFormat::uyvy;
}

void check_even_width(const Frame& frame, YuvFormat format) {
    if (frame.width % 2 != 0) {
        throw BadInput(fmt::format("{} needs an even width, not a frame of {} by {}",
                                   spell("yuv", format), frame.height, frame.width));
    }
}

Frame read_raw(const std::string& file, const Sizes& sides, YuvFormat format) {
    if (sides.size() != 2 || sides[0] < 1 || sides[1] < 1 ||
        sides[0] > max_elements / 3 / sides[1]) {
        throw BadInput(fmt::format("{} is not a frame's height and width", spell("raw", sides)));
    }
    Frame frame{sides[0], sides[1]};
    if (is_packed(format)) {
        check_even_width(frame, format);
    }
    const InputFile input(file);
    const auto bytes = std::as_bytes(std::span(input.bytes()));
    const auto wanted =
        frame.height * frame.width +
        2 * ceil_div(frame.width, 2) * ceil_div(frame.height, is_packed(format) ? 1 : 2);
    if (std::ssize(bytes) != wanted) {
        throw BadInput(fmt::format("it has {} bytes, but {} with {} has {}", bytes.size(),
                                   spell("yuv", format), spell("raw", sides), wanted));
    }
    frame.bytes.assign(bytes.begin(), bytes.end());
    return frame;
}

/// As OpenCV holds one.
Frame frame_in(Array array, YuvFormat format) {
    const auto& shape = array.shape;
    const auto channels = shape.rank() == 3 ? shape[2] : shape.rank() == 2 ? 1 : 0;
    if (array.dtype != DType::u8 || channels != (is_packed(format) ? 2 : 1) ||
        (!is_packed(format) && shape[0] % 3 != 0)) {
        throw BadInput(
            fmt::format("{} needs u8 of shape {}, not {} of shape {}", spell("yuv", format),
                        is_packed(format) ? "[H,W,2]" : "[H*3/2,W]", array.dtype, shape.sizes()));
    }
    Frame frame{is_packed(format) ? shape[0] : shape[0] / 3 * 2, shape[1], std::move(array.data)};
    check_even_width(frame, format);
    return frame;
}

Frame read_frame(const Arguments& arguments) {
    const auto& file = arguments.input;
    auto array = arguments.views.raw.empty() ? read_file(file, {}).array : Array{};
    try {
        return arguments.views.raw.empty()
                   ? frame_in(std::move(array), *arguments.views.yuv)
                   : read_raw(file, arguments.views.raw, *arguments.views.yuv);
    } catch (const BadInput& problem) {
        throw BadInput(file, problem.what());
    }
}

} // namespace

Tensor upload_yuv(Backend& backend, const Arguments& arguments) {
    const auto frame = read_frame(arguments);
    const auto format = *arguments.views.yuv;
    const auto layout = arguments.layout.value_or(Layout::hwc);
    std::vector<Tensor> planes;
    auto rest = std::span(frame.bytes);
    const auto add_plane = [&](std::int64_t shrunk_by, std::int64_t channels) {
        const auto height = ceil_div(frame.height, shrunk_by);
        const auto width = ceil_div(frame.width, shrunk_by);
        const auto shape = name_of(layout).starts_with('n') ? Shape{1, height, width, channels}
                                                            : Shape{height, width, channels};
        const auto bytes = static_cast<std::size_t>(shape.elements());
        planes.push_back(
            expect(backend.upload(shape, DType::u8, rest.first(bytes)), arguments.input));
        rest = rest.subspan(bytes);
    };
    add_plane(1, is_packed(format) ? 2 : 1);
    while (!rest.empty()) {
        add_plane(2, format == YuvFormat::nv12 || format == YuvFormat::nv21 ? 2 : 1);
    }
    const auto rgb = expect(Tensor::yuv(format, planes, arguments.views.colours));
    return expect(rgb.in_layout(layout), "--layout");
}

Tensor viewed(Tensor tensor, const Arguments::Views& views, bool is_mask) {
    if (!tensor) {
        return tensor;
    }
    if (views.turn) {
        tensor = expect(tensor.turn(*views.turn), "--turn");
    }
    if (views.mirror) {
        tensor = expect(tensor.mirror(), "--mirror");
    }
    if (views.flip) {
        tensor = expect(tensor.flip(), "--flip");
    }
    if (!views.crop.empty()) {
        tensor = expect(tensor.crop(views.crop));
    }
    if (!views.channels || (is_mask && size_along(tensor.shape(), 'c') == 1)) {
        return tensor;
    }
    const auto* range = std::get_if<Range>(&*views.channels);
    return expect(range != nullptr ? tensor.channel_range(*range)
                                   : tensor.channels(std::get<Sizes>(*views.channels)),
                  "--channels");
}

} // namespace cli
