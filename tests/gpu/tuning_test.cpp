#include "support/forcing.hpp"
#include "support/gpu.hpp"
#include "support/host.hpp"
#include "support/spy.hpp"

#include <thread>

using namespace fragpool;
using namespace test;
using namespace std::chrono_literals;

namespace {

using Blobs = std::map<std::string, std::vector<std::byte>, std::less<>>;

BackendOptions automatic(Blobs* blobs = nullptr) {
    auto options = Spy::options();
    options.dispatch = Dispatch::automatic;
    if (blobs != nullptr) {
        options.programs = {[=](std::string_view key) {
                                const auto found = blobs->find(key);
                                return found != blobs->end() ? found->second
                                                             : std::vector<std::byte>();
                            },
                            [=](std::string_view key, std::span<const std::byte> blob) {
                                (*blobs)[std::string(key)] = {blob.begin(), blob.end()};
                            }};
    }
    return options;
}

bool computes(const Operator& op) {
    return op.explain().find(", compute") != std::string::npos;
}

void draw_slowly(GLenum mode, GLint first, GLsizei count) {
    std::this_thread::sleep_for(30ms);
    glDrawArrays(mode, first, count);
}

/// On this driver a fragment pass takes so long that compute wins, whatever else the machine does.
struct SlowFragments {
    SlowFragments() { spy.stand_ins["glDrawArrays"] = reinterpret_cast<void*>(draw_slowly); }

    /// Not on a GPU whose default is compute already.
    static bool can_gain() {
        const auto driver = must(Backend::attach(default_options())).info();
        return driver.compute && !driver.vendor.starts_with("NVIDIA");
    }

    Operator grow(Backend& backend) const {
        auto op = must(backend.create_pool(Reduction::max, options));
        must(op.reshape(x.shape, x.dtype));
        must(op.setup({.input = upload(backend, x)}));
        return op;
    }

    Host host{};
    Spy spy{};
    PoolOptions options = PoolOptions::filter(7);
    Values x = Random(1).values({20, 30, 4}, DType::u8);
};

/// A tiler, as a browser's clock sees it. Of the draws between two flushes, it makes only the last.
/// Neither takes real time, so a test of it always goes the same way.
struct Tiler {
    using Clock = std::chrono::steady_clock;
    static inline Clock::duration elapsed{};
    static inline Clock::duration unflushed{};
    /// Counts dispatches down to one that another process holds up.
    static inline int until_stall = 0;

    static Clock::time_point now() {
        return Clock::time_point(std::chrono::floor<std::chrono::milliseconds>(elapsed += 10us));
    }
    static void draw(GLenum mode, GLint first, GLsizei count) {
        unflushed = 400us;
        glDrawArrays(mode, first, count);
    }
    static void dispatch(GLuint x, GLuint y, GLuint z) {
        elapsed += --until_stall == 0 ? 100ms : 300us;
        glDispatchCompute(x, y, z);
    }
    static void flush() {
        elapsed += std::exchange(unflushed, {});
        glFlush();
    }
};

/// A driver on which any one plan can be made the fastest. It tells plans apart by their programs.
struct Rigged {
    using Clock = std::chrono::steady_clock;
    using Programs = std::vector<GLint>;

    static inline bool favours_compute = false;
    static inline std::size_t favourite = 0; ///< Among the plans of that dispatch, as they are met.
    static inline std::vector<Programs> met;
    static inline Programs running;
    static inline bool is_computing = false;
    static inline bool is_timed = false;
    static inline Clock::duration elapsed{};

    static Clock::time_point now() {
        running.clear();
        is_computing = false;
        is_timed = true;
        return Clock::time_point(elapsed += 1us);
    }
    static void draw(GLenum mode, GLint first, GLsizei count) {
        glGetIntegerv(GL_CURRENT_PROGRAM, &running.emplace_back());
        glDrawArrays(mode, first, count);
    }
    static void dispatch(GLuint x, GLuint y, GLuint z) {
        is_computing = true;
        glGetIntegerv(GL_CURRENT_PROGRAM, &running.emplace_back());
        glDispatchCompute(x, y, z);
    }
    /// The first after the clock was read ends a run. A later one is that of a download.
    static void flush() {
        if (std::exchange(is_timed, false) && !running.empty()) {
            elapsed += is_computing != favours_compute  ? 16ms
                       : place_of(running) != favourite ? 8ms
                                                        : 4ms;
        }
        glFlush();
    }
    static std::size_t place_of(const Programs& plan) {
        if (std::find(met.begin(), met.end(), plan) == met.end()) {
            met.push_back(plan);
        }
        return static_cast<std::size_t>(std::find(met.begin(), met.end(), plan) - met.begin());
    }
};

bool is_clock_up = false;

void draw_until_clock_is_up(GLenum mode, GLint first, GLsizei count) {
    std::this_thread::sleep_for(is_clock_up ? 0ms : 150ms);
    glDrawArrays(mode, first, count);
}

void dispatch_and_raise_clock(GLuint x, GLuint y, GLuint z) {
    is_clock_up = true;
    std::this_thread::sleep_for(50ms);
    glDispatchCompute(x, y, z);
}

bool is_compiler_busy = false;
int statuses_asked = 0;
std::vector<int> statuses_before_link;

void get_program(GLuint program, GLenum what, GLint* value) {
    statuses_asked += what == GL_LINK_STATUS ? 1 : 0;
    if (what == GL_COMPLETION_STATUS_KHR) {
        *value = is_compiler_busy ? GL_FALSE : GL_TRUE;
    } else {
        glGetProgramiv(program, what, value);
    }
}

void get_shader(GLuint shader, GLenum what, GLint* value) {
    ++statuses_asked;
    glGetShaderiv(shader, what, value);
}

void link_program(GLuint program) {
    statuses_before_link.push_back(statuses_asked);
    glLinkProgram(program);
}

struct WatchedCompiler {
    WatchedCompiler() {
        spy.stand_ins = {{"glGetProgramiv", reinterpret_cast<void*>(get_program)},
                         {"glGetShaderiv", reinterpret_cast<void*>(get_shader)},
                         {"glLinkProgram", reinterpret_cast<void*>(link_program)}};
    }

    static Backend attach(bool in_background) {
        auto options = Spy::options();
        options.compile_in_background = in_background;
        auto backend = must(Backend::attach(options));
        is_compiler_busy = true;
        statuses_asked = 0;
        statuses_before_link.clear();
        return backend;
    }

    static bool compiles_in_parallel() {
        const std::string_view all = reinterpret_cast<const char*>(glGetString(GL_EXTENSIONS));
        return all.find("GL_KHR_parallel_shader_compile") != std::string_view::npos;
    }

    Host host{};
    Spy spy{};
};

} // namespace

TEST_CASE("automatic dispatch is compute for long passes, and fragment for a run of short ones") {
    auto backend = headless();
    SKIP_UNLESS(backend.info().compute, "compute dispatch");
    auto model = plan::cost_model_for(DeviceClass::desktop, Dispatch::automatic);
    model.has_teams = false;
    set_cost_model(backend, model);
    const auto side = GENERATE(8, 300);
    const auto x = Random(2).values({side, side, 4}, DType::u8);
    auto op = must(backend.create_pool(Reduction::max, {.window = 2}));
    run(op, {.input = upload(backend, x)});
    CHECK(computes(op) == (side == 300));
    check_pool(backend, op.output(), Reduction::max, x, {.window = 2});
}

TEST_CASE("a plan mixes dispatches only for a long run of short passes") {
    auto backend = headless();
    SKIP_UNLESS(backend.info().compute, "compute dispatch");
    auto model = plan::cost_model_for(DeviceClass::desktop, Dispatch::automatic);
    model.has_teams = false;
    set_cost_model(backend, model);
    auto expected = Random(3).values({480, 480, 4}, DType::u8);
    auto x = upload(backend, expected);
    auto recorder = must(backend.record());
    const auto short_passes = GENERATE(4, 10);
    for (int pass = 0; pass <= short_passes; ++pass) {
        const PoolOptions options{.window = pass == 0 ? 8 : 2, .stride = pass == 0 ? 8 : 1};
        x = must(backend.max_pool(x, options));
        expected = reference::pool(Reduction::max, expected, options).values;
    }
    auto op = must(recorder.finish({.outputs = {{"y", x}}}));
    must(op.run());
    CHECK(computes(op));
    CHECK((op.explain().find(", fragment") != std::string::npos) == (short_passes == 10));
    check_equal(download(backend, op.output()), expected);
}

TEST_CASE_METHOD(SlowFragments, "a tuning takes the faster dispatch only where it may") {
    SKIP_UNLESS(can_gain(), "a choice of dispatch");
    auto settings = automatic();
    settings.dispatch = GENERATE(Dispatch::automatic, Dispatch::fragment);
    settings.restore_state = GENERATE(true, false);
    auto backend = must(Backend::attach(settings));
    auto op = grow(backend);
    const auto output = op.output();
    CHECK_FALSE(computes(op));

    must(op.tune(0ms));
    CHECK_FALSE(computes(op));
    must(op.tune(10min));
    CHECK(computes(op) == (settings.dispatch == Dispatch::automatic && settings.restore_state));
    CHECK(download(backend, output).data == std::vector<double>(x.data.size()));
    must(op.run());
    check_pool(backend, output, Reduction::max, x, options);
}

TEST_CASE_METHOD(SlowFragments, "a rival does not win by a clock that rose during the tuning") {
    SKIP_UNLESS(can_gain(), "a choice of dispatch");
    spy.stand_ins = {{"glDrawArrays", reinterpret_cast<void*>(draw_until_clock_is_up)},
                     {"glDispatchCompute", reinterpret_cast<void*>(dispatch_and_raise_clock)}};
    auto backend = must(Backend::attach(automatic()));
    auto op = grow(backend);
    is_clock_up = false;
    must(op.tune(10min));
    CHECK(is_clock_up);
    CHECK_FALSE(computes(op));
}

TEST_CASE_METHOD(SlowFragments, "the next launch neither times nor compiles a tuning's losers") {
    SKIP_UNLESS(can_gain(), "a choice of dispatch");
    Blobs blobs;
    {
        auto first = must(Backend::attach(automatic(&blobs)));
        must(grow(first).tune(10min));
        CHECK(computes(grow(first)));
    }
    const bool is_damaged = GENERATE(false, true);
    for (auto& [key, blob] : blobs) {
        blob.back() ^= std::byte{is_damaged};
    }
    auto next = must(Backend::attach(automatic(&blobs)));
    auto op = grow(next);
    CHECK(computes(op) == !is_damaged);
    const auto before = next.counters();
    must(op.tune(10min));
    CHECK((next.counters().passes > before.passes) == is_damaged);
    CHECK(computes(op));
    if (!is_damaged) {
        must(op.run());
        const auto passes = next.counters().passes - before.passes;
        CHECK(before.programs_compiled + before.programs_loaded <= passes);
    }
}

TEST_CASE_METHOD(SlowFragments,
                 "a tuned pipeline keeps what it carries, its values and its tensors") {
    SKIP_UNLESS(can_gain(), "a choice of dispatch");
    auto gpu = must(Backend::attach(automatic()));
    const auto row = must(gpu.upload({1, 4}, std::vector<float>{1, 2, 3, 4}));
    const auto last = must(gpu.allocate({1, 1}, DType::f32));
    const auto mine = must(gpu.allocate({1, 1}, DType::f32));
    auto recorder = must(gpu.record());
    const auto pair = must(row.crop({{0, 1}, {0, 2}}));
    const auto sum = must(gpu.pool(Reduction::sum, pair, {.global = true, .scale = 2}));
    const auto total = must(gpu.map({{"was", last}, {"x", sum}}, "was + x"));
    auto op = must(recorder.finish({.outputs = {{"sum", sum}},
                                    .carry = {{total, last}},
                                    .values = {{"at", pair, "origin"}, {"gain", sum, "scale"}}}));
    must(op.setup({.named = {{"sum", mine}}}));
    must(op.run());
    must(op.set("at", std::array{0, 2}));
    must(op.set("gain", 10.0F));
    const auto state = [&] {
        return std::pair(download(gpu, mine).data[0], download(gpu, last).data[0]);
    };

    must(op.tune(10min));
    CHECK(computes(op));
    CHECK(state() == std::pair(6.0, 6.0));
    must(op.run());
    CHECK(state() == std::pair(70.0, 76.0));
    must(op.set("at", std::array{0, 1}));
    must(op.run());
    CHECK(state() == std::pair(50.0, 126.0));
}

TEST_CASE_METHOD(SlowFragments,
                 "a tuning tells 0.3 ms from 0.4 on a tiler, by a clock of whole milliseconds") {
    SKIP_UNLESS(can_gain(), "a choice of dispatch");
    spy.stand_ins = {{"glDrawArrays", reinterpret_cast<void*>(Tiler::draw)},
                     {"glDispatchCompute", reinterpret_cast<void*>(Tiler::dispatch)},
                     {"glFlush", reinterpret_cast<void*>(Tiler::flush)}};
    auto backend = must(Backend::attach(automatic()));
    set_clock(backend, Tiler::now);
    Tiler::until_stall = GENERATE(0, 2);
    options = {.window = 2};
    auto op = grow(backend);
    CHECK_FALSE(computes(op));
    must(op.tune(10s));
    CHECK(computes(op));
}

TEST_CASE("every candidate of a tuning gives the reference's result") {
    const Host host;
    Spy spy;
    spy.stand_ins = {{"glDrawArrays", reinterpret_cast<void*>(Rigged::draw)},
                     {"glDispatchCompute", reinterpret_cast<void*>(Rigged::dispatch)},
                     {"glFlush", reinterpret_cast<void*>(Rigged::flush)}};
    Rigged::favours_compute = GENERATE(false, true);
    SKIP_UNLESS(!Rigged::favours_compute || SlowFragments::can_gain(), "a choice of dispatch");
    // So long that one bias or another spares its inner cells the tests.
    const auto x = seeded(30).values({Layout::nwc, {1, 600, 4}}, DType::u8);
    const PoolOptions options{.window = 17, .stride = 8, .pad = 8, .border = Border::edge};

    std::set<std::string> winners;
    std::size_t plans = 1;
    for (Rigged::favourite = 0; Rigged::favourite < plans; ++Rigged::favourite) {
        Rigged::met.clear();
        auto backend = must(Backend::attach(automatic()));
        set_clock(backend, Rigged::now);
        auto op = must(backend.create_pool(Reduction::avg, options));
        run(op, {.input = upload(backend, x)});
        must(op.tune(1h));
        plans = Rigged::met.size();
        must(op.run());
        CHECK(computes(op) == Rigged::favours_compute);
        CHECK(winners.insert(op.explain_glsl()).second);
        check_pool(backend, op.output(), Reduction::avg, x, options);
    }
    CHECK(winners.size() >= 2);
}

TEST_CASE("tuning is refused before setup, in a recording, and with a negative budget") {
    auto backend = headless();
    auto op = must(backend.create_pool(Reduction::max, {.window = 2}));
    CHECK(op.ready().error().code == ErrorCode::invalid_state);
    must(op.reshape({4, 4}, DType::u8));
    CHECK(op.tune(1s).error().message == "tune was called before setup");
    must(op.setup({.input = must(backend.allocate({4, 4}, DType::u8))}));
    CHECK(op.tune(-1ms).error().code == ErrorCode::invalid_argument);
    const auto recorder = must(backend.record());
    CHECK(op.tune(1s).error().code == ErrorCode::invalid_state);
}

TEST_CASE_METHOD(WatchedCompiler,
                 "all of a plan's programs are linked before any status is asked for") {
    auto backend = attach(false);
    auto op = must(backend.create_peaks({.window = 3, .top = 5}));
    must(op.reshape({40, 40, 8}, DType::f32));
    CHECK(statuses_before_link.size() >= 5);
    CHECK(statuses_before_link.back() == 0);
    CHECK(must(op.ready()));
}

TEST_CASE_METHOD(WatchedCompiler, "in the background, nothing but a run waits for the compiler") {
    SKIP_UNLESS(compiles_in_parallel(), "GL_KHR_parallel_shader_compile");
    auto backend = attach(true);
    const auto x = Random(3).values({6, 6, 4}, DType::u8);
    const auto input = upload(backend, x);
    auto op = must(backend.create_pool(Reduction::max, {.window = 2}));
    must(op.reshape(x.shape, x.dtype));
    must(op.setup({.input = input}));
    auto recorder = must(backend.record());
    auto mistaken =
        must(recorder.finish({.outputs = {{"y", must(backend.map({{"x", input}}, "x +"))}}}));
    CHECK_FALSE(must(op.ready()));
    CHECK_FALSE(must(mistaken.ready()));
    CHECK(statuses_asked == 0);

    if (GENERATE(false, true)) {
        is_compiler_busy = false;
        CHECK(must(op.ready()));
        CHECK(mistaken.ready().error().code == ErrorCode::compile_failed);
    }
    must(op.run());
    CHECK(must(op.ready()));
    check_pool(backend, op.output(), Reduction::max, x, {.window = 2});
    CHECK(mistaken.run().error().code == ErrorCode::compile_failed);
}
