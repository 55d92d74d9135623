#include "gl/device.hpp"

#include "core/error.hpp"
#include "gl/programs/compiler.hpp"
#include "gl/textures/framebuffer.hpp"
#include "gl/textures/parameters.hpp"

#include <algorithm>
#include <array>

namespace fragpool::gl {
namespace {

Result<bool> renders(const Context& context, Component component, bool advertised) {
    if (!advertised) {
        return false;
    }
    for (const int lanes : {1, 2, 4}) {
        const auto texture =
            TRY(create_texture(context, {{component, lanes}, Medium::plain, {1, 1}}));
        const auto renderable = make_renderable(context, *texture);
        if (!renderable && renderable.error().code == ErrorCode::unsupported) {
            return false;
        }
        TRY(renderable);
    }
    return true;
}

Result<bool> reads_external_textures(const Context& context) {
    const bool is_listed = context.gl.OES_EGL_image_external_essl3 != 0;
    if (is_listed || !context.quirks.unlisted_external_essl3) {
        return is_listed;
    }
    const auto trial = compile_shader(context, GL_FRAGMENT_SHADER, R"(#version 300 es
#extension GL_OES_EGL_image_external : enable
#extension GL_OES_EGL_image_external_essl3 : enable
uniform highp samplerExternalOES x;
out highp vec4 y;
void main() { y = texture(x, vec2(0.5)); }
)");
    if (!trial && trial.error().code != ErrorCode::compile_failed) {
        return trial.error();
    }
    return trial.has_value();
}

/// Needs a guard, since it tries float render targets rather than trusting the extension.
Result<Capabilities> query_capabilities(const Context& context, const Driver& driver,
                                        std::optional<int> max_texture_size) {
    const auto& gl = context.gl;
    const bool floats = gl.ES_VERSION_3_2 != 0 || gl.EXT_color_buffer_float != 0;
    const bool halves = floats || gl.EXT_color_buffer_half_float != 0;
    const bool f32_targets = TRY(renders(context, Component::f32, floats));
    const bool f16_targets = TRY(renders(context, Component::f16, halves));

    const bool external_textures = TRY(reads_external_textures(context));

    std::array<GLint, 2> viewport{};
    gl.GetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport.data());
    const auto side = std::min({get_integer(gl, GL_MAX_TEXTURE_SIZE), viewport[0], viewport[1]});
    const auto layers = get_integer(gl, GL_MAX_ARRAY_TEXTURE_LAYERS);
    constexpr int guaranteed_layers = 256;
    return Capabilities{
        .vendor = driver.vendor,
        .renderer = driver.renderer,
        .version = driver.version,
        .device_class = driver.device_class(),
        .max_texture_size = std::min(side, max_texture_size.value_or(side)),
        .max_layers = max_texture_size ? std::min(layers, guaranteed_layers) : layers,
        .f32_targets = f32_targets,
        .f16_targets = f16_targets,
        .compute = gl.ES_VERSION_3_1 != 0,
        .external_textures = external_textures,
        .program_binaries = get_integer(gl, GL_NUM_PROGRAM_BINARY_FORMATS) > 0 &&
                            !context.quirks.bad_program_binaries,
    };
}

} // namespace

Device::Device(PlatformPtr platform, const Api& gl, const Quirks& quirks,
               const BackendOptions& options)
    : platform_(std::move(platform)), context_(*platform_, gl, quirks, options.restore_state),
      textures_(std::make_shared<TextureManager>(options.pool_budget, options.memory_limit)) {}

Result<std::unique_ptr<Device>> Device::create(PlatformPtr platform, const BackendOptions& options,
                                               std::string vertex_source) {
    const auto turn = wait_for_turn(); // The driver is not known yet.
    std::unique_ptr<Device> device;    // Holds the platform for longer than the activation lasts.
    Guards::give_back_state();
    const auto activation = TRY(Activation::of(*platform));
    const Loader loader = options.loader ? options.loader : [&](const char* name) {
        return platform->find_function(name);
    };
    const auto gl = TRY(load_api(loader));
    auto sharing = platform->sharing(loader);
    if (options.dispatch == Dispatch::compute && gl.ES_VERSION_3_1 == 0) {
        return fail(ErrorCode::unsupported, "{} needs OpenGL ES 3.1, and this driver has only 3.0",
                    spell("dispatch", Dispatch::compute));
    }
    const auto driver = Driver::of(gl);
    device.reset(new Device(std::move(platform), gl, choose_quirks(driver, options), options));
    device->sharing_ = std::move(sharing);
    TRY(device->initialise(driver, options, std::move(vertex_source)));
    return device;
}

Result<void> Device::initialise(const Driver& driver, const BackendOptions& options,
                                std::string vertex_source) {
    const auto guard = TRY(guards_.enter());
    TRY(make_fixed_objects());
    capabilities_ = TRY(query_capabilities(context_, driver, options.max_texture_size));
    capabilities_.dma_buf = sharing_ && sharing_->can_import() && gl().OES_EGL_image != 0;
    if (gl().MaxShaderCompilerThreadsKHR != nullptr) {
        // NVIDIA compiles in parallel only once it has been told a count, even the one that it has.
        gl().MaxShaderCompilerThreadsKHR(get_name(gl(), GL_MAX_SHADER_COMPILER_THREADS_KHR));
    }
    if (capabilities_.compute) {
        largest_group_ = get_integer(gl(), GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS);
        most_storage_buffers_ = std::min(get_integer(gl(), GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS),
                                         get_integer(gl(), GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS));
        most_stores_ = get_integer(gl(), GL_MAX_COMBINED_SHADER_OUTPUT_RESOURCES);
    }
    prefers_compute_ = driver.prefers_compute();
    programs_.emplace(std::move(vertex_source), options.programs, capabilities_);
    return {};
}

Result<void> Device::make_fixed_objects() {
    context_.vertex_array = context_.generate(ObjectKind::vertex_array);
    if (!context_.vertex_array) {
        return context_.allocation_failure("a vertex array");
    }
    context_.state.bind_vertex_array(context_.vertex_array.name());
    if (platform_->can_be_mistaken()) {
        guards_.leave_mark();
    }
    context_.label(context_.vertex_array, "no attributes");
    context_.nearest_sampler = TRY(make_sampler(GL_NEAREST));
    context_.linear_sampler = TRY(make_sampler(GL_LINEAR));
    if (quirks().base_level_crash) {
        context_.mip_sampler = TRY(make_sampler(GL_NEAREST_MIPMAP_NEAREST));
    }
    return {};
}

Result<Object> Device::make_sampler(GLint min_filter) {
    auto sampler = context_.generate(ObjectKind::sampler);
    if (!sampler) {
        return context_.allocation_failure("a sampler");
    }
    set_plain_sampling(gl(), sampler.name(), min_filter);
    context_.label(sampler, min_filter == GL_LINEAR ? "linear" : "nearest");
    return sampler;
}

void Device::note_blends(BlendGrade grade, const BackendOptions& options) {
    auto driver = Driver::of(gl());
    driver.blends = grade;
    context_.quirks = choose_quirks(driver, options);
}

Device::~Device() {
    last_turn_ = wait_for_turn();
    guards_.end_all();
    if (const auto activation = Activation::of(*platform_);
        activation && guards_.bears_our_mark()) {
        context_.registry->delete_all(gl());
    }
}

Result<void> Device::run(const Draw& draw, Doubts& doubts) {
    execute(context_, draw);
    ++passes_;
    if (const auto& loops = draw.program->watched_loops(); !loops.empty()) {
        const auto probe = TRY(loops_.begin(context_, loops));
        execute(context_, draw, true);
        LoopWatch::end(gl());
        doubts.add(probe);
    }
    return {};
}

bool Device::trim() {
    const bool had_any = textures_->trim();
    context_.delete_released();
    return had_any;
}

Counters Device::counters() const {
    Counters counters{.passes = passes_};
    programs_->report(counters);
    textures_->report(counters);
    return counters;
}

} // namespace fragpool::gl
