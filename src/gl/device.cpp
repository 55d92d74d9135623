#include "gl/device.hpp"

#include "core/error.hpp"
#include "gl/capabilities.hpp"
#include "gl/textures/parameters.hpp"

#include <bit>
#include <map>

namespace fragpool::gl {

namespace {

/// The mark of the one device on this thread whose changes to GL's state may not have been undone
/// yet, or 0. Another undoes them before it makes its own, so scopes may end in any order.
thread_local GLint state_holder = 0;

/// By mark, since another thread may have destroyed the holder. It takes a turn to use. Never
/// destroyed, since a static backend may outlive any other static.
std::map<GLint, Device*>& living_devices() {
    static auto* const devices = new std::map<GLint, Device*>;
    return *devices;
}

/// A mark is kept as an attribute's stride. Every driver allows 1,024 to 2,047, and few apps use
/// them.
constexpr GLint stride_count = 1024;

GLint stride_of(GLint mark) {
    return stride_count + mark % stride_count;
}

/// One that no other device has, even of another copy of the library. Its stride is free too.
GLint new_mark() {
    static std::atomic<std::uintptr_t> next = std::bit_cast<std::uintptr_t>(&next);
    constexpr GLint high_bit = 1 << 30;
    const auto& living = living_devices();
    for (;;) {
        const auto mark = static_cast<GLint>(next++ % high_bit) + high_bit;
        const auto shares_stride = [&](const auto& other) {
            return stride_of(other.first) == stride_of(mark);
        };
        if (std::ssize(living) >= stride_count || none_of(living, shares_stride)) {
            return mark;
        }
    }
}

} // namespace

Guard::~Guard() {
    if (device_ != nullptr) {
        if (!turn_) {
            turn_ = device_->turn();
        }
        device_->leave(is_long_);
    }
}

Device::Device(PlatformPtr platform, const Api& gl, const Quirks& quirks,
               const BackendOptions& options)
    : platform_(std::move(platform)), context_(*platform_, gl, quirks, options.restore_state),

      textures_(std::make_shared<TextureManager>(options.pool_budget, options.memory_limit)),
      mark_(new_mark()) {
    living_devices()[mark_] = this;
}

Result<std::unique_ptr<Device>> Device::create(PlatformPtr platform, const BackendOptions& options,
                                               std::string vertex_source) {
    const auto turn = wait_for_turn(); // The driver is not known yet.
    std::unique_ptr<Device> device;    // Holds the platform for longer than the activation lasts.
    give_back_state();
    const auto activation = TRY(Activation::of(*platform));
    const auto gl = TRY(load_api(options.loader ? options.loader : [&](const char* name) {
        return platform->find_function(name);
    }));
    if (options.dispatch == Dispatch::compute && gl.ES_VERSION_3_1 == 0) {
        return fail(ErrorCode::unsupported, "{} needs OpenGL ES 3.1, and this driver has only 3.0",
                    spell("dispatch", Dispatch::compute));
    }
    const auto driver = Driver::of(gl);
    device.reset(new Device(std::move(platform), gl, choose_quirks(driver, options), options));
    TRY(device->initialise(driver, options, std::move(vertex_source)));
    return device;
}

Result<void> Device::initialise(const Driver& driver, const BackendOptions& options,
                                std::string vertex_source) {
    const auto guard = TRY(enter());
    TRY(make_fixed_objects());
    capabilities_ = TRY(query_capabilities(context_, driver, options.max_texture_size));
    if (gl().MaxShaderCompilerThreadsKHR != nullptr) {
        // NVIDIA compiles in parallel only once it has been told a count, even the one that it has.
        gl().MaxShaderCompilerThreadsKHR(get_name(gl(), GL_MAX_SHADER_COMPILER_THREADS_KHR));
    }
    largest_group_ =
        capabilities_.compute ? get_integer(gl(), GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS) : 0;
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
        leave_mark();
    }
    context_.label(context_.vertex_array, "no attributes");
    context_.nearest_sampler = TRY(make_sampler(GL_NEAREST));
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
    context_.label(sampler, "nearest");
    return sampler;
}

Device::~Device() {
    last_turn_ = wait_for_turn();
    living_devices().erase(mark_);
    drop_abandoned_scopes();
    while (!scopes_.empty()) {
        scopes_.pop_back();
    }
    give_back_state();
    if (const auto activation = Activation::of(*platform_); activation && bears_our_mark()) {
        context_.registry->delete_all(gl());
    }
}

Turn Device::turn() const {
    return quirks().racing_contexts ? wait_for_turn() : Turn();
}

/// A new context can have the handle of a destroyed one. Contexts never share a vertex array, so
/// ours tells them apart, by an attribute that is not enabled. Android's emulator would not give
/// its divisor back.
void Device::leave_mark() const {
    const auto buffer = get_name(gl(), GL_ARRAY_BUFFER_BINDING);
    gl().BindBuffer(GL_ARRAY_BUFFER, 0);
    gl().VertexAttribPointer(0, 1, GL_UNSIGNED_BYTE, GL_FALSE, stride_of(mark_), nullptr);
    gl().BindBuffer(GL_ARRAY_BUFFER, buffer);
}

bool Device::bears_our_mark() const {
    const auto name = context_.vertex_array.name();
    if (name == 0 || !platform_->can_be_mistaken()) {
        return true;
    }
    if (gl().IsVertexArray(name) == GL_FALSE) {
        return false;
    }
    const auto bound = get_name(gl(), GL_VERTEX_ARRAY_BINDING);
    GLint stride = 0;
    gl().BindVertexArray(name);
    gl().GetVertexAttribiv(0, GL_VERTEX_ATTRIB_ARRAY_STRIDE, &stride);
    gl().BindVertexArray(bound);
    return stride == stride_of(mark_);
}

void Device::give_back_state() {
    if (state_holder == 0) {
        return;
    }
    const auto turn = wait_for_turn();
    const auto holder = living_devices().find(std::exchange(state_holder, 0));
    if (holder != living_devices().end() && holder->second->platform_->is_current()) {
        holder->second->drop_abandoned_scopes();
        holder->second->context_.state.restore();
    }
}

Result<std::shared_ptr<ScopeTicket>> Device::begin_scope() {
    auto guard = TRY(enter());
    guard.turn_ = {}; // Other backends need not wait until it ends.
    guard.is_long_ = true;
    return scopes_.emplace_back(std::make_shared<ScopeTicket>(), std::move(guard)).first;
}

void Device::end_scope(const ScopeTicket& ticket) {
    scopes_.remove_if(
        [&](const auto& scope) { return scope.first.get() == &ticket || scope.first->abandoned; });
}

/// The app cannot tell when they were given up, so it will have gone on with state of its own.
void Device::drop_abandoned_scopes() {
    const auto is_abandoned = [](const auto& scope) { return scope.first->abandoned.load(); };
    const bool is_between_calls = guards_ == scopes_.size();
    if (is_between_calls && !scopes_.empty() && all_of(scopes_, is_abandoned)) {
        context_.state.forget();
        scopes_.clear();
    }
}

Result<Guard> Device::visit() {
    auto taken = turn();
    drop_abandoned_scopes();
    if (state_holder != mark_) {
        give_back_state();
    }
    auto activation = TRY(Activation::of(*platform_));
    if (guards_ == 0 && context_.state.saves() && !bears_our_mark()) {
        return context_.is_lost() ? lost_context() : foreign_context();
    }
    state_holder = mark_;
    ++guards_;
    return Guard(*this, std::move(taken), std::move(activation));
}

Result<Guard> Device::enter() {
    auto guard = TRY(visit());
    if (guards_ == 1 && context_.state.saves()) {
        if (context_.is_lost()) {
            return lost_context();
        }
        TRY(check_host_state(gl()));
    }
    context_.delete_released();
    return guard;
}

void Device::leave(bool is_long) {
    if (--guards_ > 0) {
        return;
    }
    state_holder = state_holder == mark_ ? 0 : state_holder;
    // A scope can end under another context, which is not ours to write to.
    if (is_long && !(platform_->is_current() && (!context_.state.saves() || bears_our_mark()))) {
        context_.state.forget();
        return;
    }
    context_.state.restore();
    context_.delete_released();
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
