// The statistics of each frame of a GStreamer pipeline, in its own GL context and thread. Without a
// display, set GST_GL_PLATFORM=egl GST_GL_API=gles2 GST_GL_WINDOW=egl-device.

#include "statistics.hpp"

#include <GLES3/gl3.h>
#include <gst/app/gstappsink.h>
#include <gst/gl/gl.h>
#include <sys/resource.h>

#include <bit>
#include <cmath>
#include <cstdio>
#include <numeric>

namespace {

using namespace fragpool;

constexpr int width = 448;
constexpr int height = 240;
constexpr int frames = 300;

template <class T, auto Release>
using Owned = std::unique_ptr<T, decltype([](T* object) { Release(object); })>;

/// Waits until it is done.
void on_gl_thread(GstGLContext* context, std::function<void()> work) {
    gst_gl_context_thread_add(
        context, [](GstGLContext*, gpointer it) { (*static_cast<std::function<void()>*>(it))(); },
        &work);
}

/// It is made, used and destroyed on the GL thread.
class Meter {
public:
    statistics::Numbers measure(const GstVideoFrame& frame) {
        const auto name = [&](int plane) { return *static_cast<const guint*>(frame.data[plane]); };
        const Tensor y = gpu_.borrow({name(0), GL_R8, width, height});
        const Tensor uv = gpu_.borrow({name(1), GL_RG8, width / 2, height / 2});
        if (!op_) {
            op_ = statistics::record(gpu_, y, uv, {3, 7});
        }
        return statistics::Numbers(statistics::measure(gpu_, *op_, y, uv));
    }

    Counters counters() const { return gpu_.counters(); }

private:
    Backend gpu_ = Backend::attach().value();
    std::optional<Operator> op_;
};

/// The upper two thirds are seven bars. Only a patch of snow, below them, ever moves.
bool shows_colour_bars(const statistics::Numbers& numbers, bool is_first) {
    constexpr std::array bars{0b111, 0b011, 0b110, 0b010,
                              0b101, 0b001, 0b100}; // Red is the low bit.
    bool is_right =
        std::reduce(numbers.histogram.begin(), numbers.histogram.end()) == width * height &&
        numbers.histogram[235] >= width / 7 * height * 2 / 3 && numbers.sharpness > 20 &&
        (is_first || (numbers.motion > 0 && numbers.motion < 3));
    for (std::size_t colour = 0; colour < 2 * bars.size() * 3; ++colour) {
        const bool is_lit = (bars[colour / 3 % bars.size()] >> colour % 3 & 1) != 0;
        is_right &= std::abs(numbers.zones[3 * colour + 2] - (is_lit ? 255.0F : 0.0F)) < 4;
    }
    return is_right;
}

struct Memory {
    explicit Memory(const Counters& counters)
        : textures(counters.textures_allocated), programs(counters.programs_compiled) {
        rusage usage{};
        getrusage(RUSAGE_SELF, &usage);
        kilobytes = usage.ru_maxrss;
    }

    std::uint64_t textures;
    std::uint64_t programs;
    long kilobytes;
};

} // namespace

int main(int argc, char** argv) {
    gst_init(&argc, &argv);
    const auto description =
        "videotestsrc pattern=smpte num-buffers=" + std::to_string(frames) +
        " ! video/x-raw,format=NV12,colorimetry=bt601,width=" + std::to_string(width) +
        ",height=" + std::to_string(height) +
        " ! glupload ! video/x-raw(memory:GLMemory),texture-target=2D"
        " ! appsink name=sink sync=false max-buffers=2";
    const Owned<GstElement, gst_object_unref> pipeline(
        gst_parse_launch(description.c_str(), nullptr));
    if (!pipeline ||
        gst_element_set_state(pipeline.get(), GST_STATE_PLAYING) == GST_STATE_CHANGE_FAILURE) {
        std::fputs("GStreamer could not start its GL elements\n", stderr);
        return 1;
    }
    const Owned<GstElement, gst_object_unref> sink(
        gst_bin_get_by_name(GST_BIN(pipeline.get()), "sink"));

    GstGLContext* context = nullptr;
    std::unique_ptr<Meter> meter;
    std::vector<Memory> memory;
    int right = 0;
    while (const Owned<GstSample, gst_sample_unref> sample{
        gst_app_sink_try_pull_sample(GST_APP_SINK(sink.get()), 60 * GST_SECOND)}) {
        GstVideoInfo info;
        gst_video_info_from_caps(&info, gst_sample_get_caps(sample.get()));
        auto* buffer = gst_sample_get_buffer(sample.get());
        context = reinterpret_cast<GstGLBaseMemory*>(gst_buffer_peek_memory(buffer, 0))->context;
        on_gl_thread(context, [&] {
            const auto as_textures = std::bit_cast<GstMapFlags>(GST_MAP_READ | GST_MAP_GL);
            GstVideoFrame frame;
            if (gst_video_frame_map(&frame, &info, buffer, as_textures) != 0) {
                meter = meter ? std::move(meter) : std::make_unique<Meter>();
                right += shows_colour_bars(meter->measure(frame), memory.empty()) ? 1 : 0;
                memory.emplace_back(meter->counters());
                gst_video_frame_unmap(&frame);
            }
        });
    }
    if (meter) {
        on_gl_thread(context, [&] { meter.reset(); });
    }
    gst_element_set_state(pipeline.get(), GST_STATE_NULL);

    // A leak of one luma plane a frame would come to 27 MB.
    const auto is_flat = [](const Memory& early, const Memory& late) {
        return late.textures == early.textures && late.programs == early.programs &&
               late.kilobytes < early.kilobytes + 4096;
    };
    const bool is_good = right == frames && is_flat(memory[frames / 10], memory.back());
    std::printf("%d frames are right%s\n", right, is_good ? ", and memory is flat" : "");
    return is_good ? 0 : 1;
}
