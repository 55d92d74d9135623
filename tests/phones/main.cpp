#include "app_context.hpp"
#include "app_textures.hpp"
#include "jobs.hpp"

#include <GLES3/gl31.h>

#include <cstdio>
#include <ctime>
#include <map>
#include <regex>

// phone_jobs PATTERN: runs the jobs whose names match. Lines that start with `@` tell report.py
// which program the driver's statistics on stderr belong to, and how often each is run.

namespace {

using namespace fragpool;
using phones::Setting;

bool hides_float_targets = false;
long fragments = 0;
bool is_at_corner = true;
std::map<GLuint, double> seconds;

/// Drivers compile a part when they link, and the rest at the first draw.
void time_compiling(GLuint program, const std::function<void()>& work) {
    const auto start = std::clock();
    work();
    seconds[program] += static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    std::fprintf(stderr, "@compiled %f\n", seconds[program]);
}

GLuint program_in_use() {
    GLint program = 0;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    return static_cast<GLuint>(program);
}

void set_viewport(GLint x, GLint y, GLsizei width, GLsizei height) {
    fragments = long{width} * height;
    is_at_corner = x == 0 && y == 0;
    glViewport(x, y, width, height);
}

void set_first_viewport(GLuint /*index*/, GLfloat x, GLfloat y, GLfloat width, GLfloat height) {
    set_viewport(static_cast<GLint>(x), static_cast<GLint>(y), static_cast<GLsizei>(width),
                 static_cast<GLsizei>(height));
}

/// Of the bound texture: their count, and the bytes in each.
std::pair<long, long> texels_in(GLenum target) {
    const auto get = [&](GLenum name) {
        GLint value = 0;
        glGetTexLevelParameteriv(target, 0, name, &value);
        return long{value};
    };
    const auto texel = (get(GL_TEXTURE_RED_SIZE) + get(GL_TEXTURE_GREEN_SIZE) +
                        get(GL_TEXTURE_BLUE_SIZE) + get(GL_TEXTURE_ALPHA_SIZE)) /
                       8;
    return {get(GL_TEXTURE_WIDTH) * get(GL_TEXTURE_HEIGHT), texel};
}

/// Prints the share of the texels in a draw's 2D textures that pass 32 bits, and all their bytes
/// with the target's.
void describe_textures() {
    const auto get = [](GLenum name) {
        GLint value = 0;
        glGetIntegerv(name, &value);
        return value;
    };
    if (get(GL_MINOR_VERSION) == 0) {
        return;
    }
    const auto program = program_in_use();
    const auto active_unit = static_cast<GLenum>(get(GL_ACTIVE_TEXTURE));
    GLint uniforms = 0;
    glGetProgramiv(program, GL_ACTIVE_UNIFORMS, &uniforms);
    long bytes = fragments *
                 (get(GL_RED_BITS) + get(GL_GREEN_BITS) + get(GL_BLUE_BITS) + get(GL_ALPHA_BITS)) /
                 8;
    long texels = 0;
    long wide = 0;
    for (GLuint i = 0; i < static_cast<GLuint>(uniforms); ++i) {
        std::array<char, 64> name{};
        GLint unit = 0;
        GLenum type = 0;
        glGetActiveUniform(program, i, name.size(), nullptr, &unit, &type, name.data());
        if (type == GL_SAMPLER_2D || type == GL_INT_SAMPLER_2D ||
            type == GL_UNSIGNED_INT_SAMPLER_2D) {
            glGetUniformiv(program, glGetUniformLocation(program, name.data()), &unit);
            glActiveTexture(GL_TEXTURE0 + static_cast<GLenum>(unit));
            const auto [count, bytes_in_each] = texels_in(GL_TEXTURE_2D);
            bytes += count * bytes_in_each;
            wide += bytes_in_each > 4 ? count : 0;
            texels += count;
        }
    }
    glActiveTexture(active_unit);
    std::fprintf(stderr, "@wide %f\n@bytes %ld\n",
                 static_cast<double>(wide) / static_cast<double>(std::max(texels, 1L)),
                 is_at_corner ? bytes : 0);
}

void draw(GLenum mode, GLint first, GLsizei count) {
    std::fprintf(stderr, "@program %u\n%s %ld\n", program_in_use(),
                 is_at_corner ? "@draw" : "@strip", fragments);
    describe_textures();
    time_compiling(program_in_use(), [&] { glDrawArrays(mode, first, count); });
}

GLenum check_framebuffer(GLenum target) {
    return hides_float_targets ? GL_FRAMEBUFFER_UNSUPPORTED : glCheckFramebufferStatus(target);
}

void* load(const char* name) {
    static const std::map<std::string, void*> wrappers{
        {"glLinkProgram", reinterpret_cast<void*>(phones::link_program)},
        {"glViewport", reinterpret_cast<void*>(set_viewport)},
        {"glViewportIndexedfOES", reinterpret_cast<void*>(set_first_viewport)},
        {"glDrawArrays", reinterpret_cast<void*>(draw)},
        {"glDispatchCompute", reinterpret_cast<void*>(phones::dispatch)},
        {"glCheckFramebufferStatus", reinterpret_cast<void*>(check_framebuffer)},
    };
    const auto found = wrappers.find(name);
    return found != wrappers.end() ? found->second
                                   : reinterpret_cast<void*>(eglGetProcAddress(name));
}

Backend attach(Setting setting, bool has_compute) {
    const bool computes = setting == Setting::compute && has_compute;
    hides_float_targets = setting == Setting::float_bits;
    auto backend =
        Backend::attach({.dispatch = computes                        ? Dispatch::compute
                                     : setting == Setting::automatic ? Dispatch::automatic
                                                                     : Dispatch::fragment,
                         .loader = load,
                         .quirks = {{"coarse-blends", setting == Setting::no_blends},
                                    {"inexact-blends", setting >= Setting::close_blends}}});
    hides_float_targets = false;
    return std::move(backend).value();
}

void run(Backend& backend, const phones::Job& job) {
    std::optional<Camera> camera;
    Bindings bindings;
    if (job.setting == Setting::camera) {
        const ExternalTexture frame{camera.emplace(2, 2).texture(), static_cast<int>(job.shape[1]),
                                    static_cast<int>(job.shape[0])};
        bindings.input = backend.borrow_external(frame).value();
    } else {
        bindings.input = backend.allocate(job.shape, job.dtype).value();
    }
    if (job.bind) {
        job.bind(backend, bindings);
    }
    if (job.app != nullptr) {
        job.app(backend);
    } else if (job.calls) {
        auto recorder = backend.record().value();
        recorder.finish({.outputs = {{"y", job.calls(backend, bindings.input).value()}}})
            ->run()
            .value();
    } else {
        auto op = job.create(backend).value();
        op.reshape(job.shape, job.dtype).value();
        op.setup(bindings).value();
        op.run().value();
    }
    backend.finish().value();
    if (const auto error = glGetError(); error != GL_NO_ERROR) {
        throw std::runtime_error("GL error " + std::to_string(error));
    }
}

} // namespace

/// Its name may be that of a deleted program.
void phones::link_program(GLuint program) {
    std::fprintf(stderr, "@link %u\n", program);
    seconds[program] = 0;
    time_compiling(program, [&] { glLinkProgram(program); });
}

void phones::draw_over(int width, int height) {
    set_viewport(0, 0, width, height);
    draw(GL_TRIANGLES, 0, 3);
}

void phones::dispatch(GLuint x, GLuint y, GLuint z) {
    std::array<GLint, 3> size{};
    glGetProgramiv(program_in_use(), GL_COMPUTE_WORK_GROUP_SIZE, size.data());
    std::fprintf(stderr, "@program %u\n@draw %ld\n", program_in_use(),
                 long{x} * y * z * size[0] * size[1]);
    time_compiling(program_in_use(), [&] { glDispatchCompute(x, y, z); });
}

int main(int argc, char** argv) try {
    const std::regex wanted(argc > 1 ? argv[1] : "");
    const AppContext context;
    const auto driver = Backend::attach().value().info();
    std::fprintf(stderr, "@renderer %s\n", driver.renderer.c_str());
    std::map<Setting, Backend> backends;
    for (const auto& job : phones::all_jobs()) {
        if (std::regex_search(job.name, wanted) &&
            driver.renderer.find(job.only_on) != std::string::npos) {
            if (!backends.contains(job.setting)) {
                backends.emplace(job.setting, attach(job.setting, driver.compute));
            }
            std::fprintf(stderr, "@job %s\n", job.name.c_str());
            run(backends.at(job.setting), job);
            // This driver says nothing of a program that comes to the same as one that it has.
            if (driver.renderer.starts_with("V3D")) {
                for (auto& [setting, backend] : backends) {
                    backend.trim().value();
                }
            }
        }
    }
} catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
