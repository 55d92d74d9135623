#include "gl/context/quirks.hpp"

#include "core/error.hpp"

#include <array>
#include <charconv>

namespace fragpool::gl {
namespace {

bool names(std::string_view text, std::initializer_list<std::string_view> words) {
    return any_of(words,
                  [&](std::string_view word) { return text.find(word) != std::string_view::npos; });
}

/// Whether `marker` is in the text, followed by a number from `least` to `most`.
bool has_number(std::string_view text, std::string_view marker, int least, int most) {
    const auto at = text.find(marker);
    int number = -1;
    if (at != std::string_view::npos) {
        std::from_chars(text.data() + at + marker.size(), text.data() + text.size(), number);
    }
    return number >= least && number <= most;
}

/// Qualcomm's own driver. Mesa calls these GPUs "FD630" and the like.
bool is_adreno(const Driver& driver, int least = 0, int most = 9999) {
    return has_number(driver.renderer, "Adreno (TM) ", least, most);
}

bool is_swiftshader(const Driver& driver) {
    return names(driver.renderer, {"SwiftShader"});
}

/// A browser that names no driver says this.
bool is_unnamed(const Driver& driver) {
    return names(driver.renderer, {"WebKit"});
}

bool is_llvmpipe(const Driver& driver) {
    return names(driver.renderer, {"llvmpipe"});
}

bool is_powervr(const Driver& driver) {
    return names(driver.renderer, {"PowerVR"});
}

bool is_rogue(const Driver& driver) {
    return names(driver.renderer, {"PowerVR Rogue"});
}

/// Safari calls every GPU "Apple GPU".
bool may_be_metal(const Driver& driver) {
    return names(driver.renderer, {"Apple", "Metal"}) || is_unnamed(driver);
}

bool any_driver(const Driver& /*driver*/) {
    return true;
}

struct Workaround {
    const char* name;
    bool Quirks::*flag;
    bool (*applies)(const Driver&);
    const char* drivers;
    const char* workaround;
    const char* source;
};

constexpr std::array workarounds{
    Workaround{"aligned-imports", &Quirks::aligned_imports,
               [](const Driver& driver) { return names(driver.renderer, {"Panfrost"}); },
               "Panfrost",
               "a dma-buf is written only at offsets and strides that are multiples of 64",
               "Mesa 25.0's Panfrost"},
    Workaround{
        "bad-program-binaries", &Quirks::bad_program_binaries,
        [](const Driver& driver) { return is_adreno(driver, 300, 599) || is_powervr(driver); },
        "Adreno 3xx to 5xx, PowerVR", "the program store is not used",
        "Chromium's gpu_driver_bug_list.json, 124 and 126; ANGLE's renderergl_utils.cpp"},
    Workaround{"base-level-crash", &Quirks::base_level_crash, is_powervr, "PowerVR",
               "a base level is never raised, and is set only where the app has moved it",
               "Skia's GrGLCaps.cpp, crbug.com/1123874"},
    Workaround{"blocky-imports", &Quirks::blocky_imports, is_llvmpipe, "llvmpipe",
               "a dma-buf is written only at offsets and strides that are multiples of 16, and "
               "only if it has room for whole blocks of 4x4 texels",
               "seen with Mesa 25.0"},
    Workaround{"broken-half-packing", &Quirks::broken_half_packing,
               [](const Driver& driver) { return is_swiftshader(driver) || is_unnamed(driver); },
               "SwiftShader, and any that a browser does not name",
               "f16 bits are made without packHalf2x16", "seen with ANGLE from Chromium 150"},
    Workaround{"coarse-blends", &Quirks::coarse_blends,
               [](const Driver& driver) { return driver.blends < BlendGrade::close; },
               "any that fails the probe, such as llvmpipe",
               "a warp or a weighted average of bytes fetches each tap by itself",
               "OpenGL ES 3.0 promises no precision for a linear filter"},
    Workaround{"coarse-unorm", &Quirks::coarse_unorm,
               [](const Driver& driver) { return driver.device_class() == DeviceClass::mobile; },
               "mobile GPUs, as a precaution",
               "each normalised byte is rounded before it is summed",
               "OpenGL ES 3.0 promises only one part in 10^5"},
    Workaround{"dirty-uniforms", &Quirks::dirty_uniforms, any_driver, "any",
               "no uniform is taken to start at zero", "Chromium's gpu_driver_bug_list.json, 54"},
    Workaround{
        "fast-math", &Quirks::fast_math,
        [](const Driver& driver) {
            return may_be_metal(driver) || names(driver.renderer, {"Direct3D"});
        },
        "ANGLE on Metal and Direct3D",
        "every program calls isnan, without which it is compiled as if no NaN or infinity existed",
        "ANGLE's EmitMetal.cpp and OutputHLSL.cpp"},
    Workaround{"flipped-frag-coord", &Quirks::flipped_frag_coord,
               [](const Driver& driver) { return is_adreno(driver, 300, 399); }, "Adreno 3xx",
               "a fragment finds its texel from a varying", "Skia's GrGLCaps.cpp"},
    Workaround{"harmful-invalidate", &Quirks::harmful_invalidate,
               [](const Driver& driver) {
                   return driver.device_class() == DeviceClass::desktop ||
                          names(driver.version, {"WebGL"}) || is_adreno(driver, 400, 499) ||
                          (is_adreno(driver) && has_number(driver.version, "V@", 490, 570));
               },
               "Adreno 4xx, and Adreno drivers 490 to 570; desktop GPUs and WebGL, where it only "
               "costs time",
               "glInvalidateFramebuffer is not called",
               "Chromium's gpu_driver_bug_list.json, 103; Filament's OpenGLContext.cpp"},
    Workaround{"ignored-row-length", &Quirks::ignored_row_length, is_rogue, "PowerVR Rogue",
               "padded rows are uploaded with their padding, and a pass leaves it out",
               "ANGLE's renderergl_utils.cpp"},
    Workaround{"inexact-blends", &Quirks::inexact_blends,
               [](const Driver& driver) { return driver.blends < BlendGrade::exact; },
               "any that fails the probe, such as llvmpipe and SwiftShader",
               "an exact sum of bytes fetches each tap by itself, and a Gaussian keeps f16 between "
               "its axes",
               "OpenGL ES 3.0 promises no precision for a linear filter"},
    Workaround{
        "interpolated-mix", &Quirks::interpolated_mix, may_be_metal,
        "ANGLE on Metal before 2026, and so Safari",
        "a boolean mix, which would spread an infinity or NaN from the other side, is a ternary",
        "ANGLE's commit 1edac1f892"},
    Workaround{"loop-budget", &Quirks::loop_budget, is_llvmpipe, "llvmpipe",
               "an app's GLSL with a loop is drawn twice, to see whether the driver ended it early",
               "seen with Mesa 22.3"},
    Workaround{"lost-import-stores", &Quirks::lost_import_stores, is_llvmpipe, "llvmpipe",
               "where dma-bufs can be imported, compute does not store to a borrowed texture, "
               "which could be one",
               "seen with Mesa 25.0"},
    Workaround{"mapped-imports", &Quirks::mapped_imports, is_llvmpipe, "llvmpipe",
               "a dma-buf must be open for writing, even to be read", "seen with Mesa 25.0"},
    Workaround{"narrow-targets", &Quirks::narrow_targets, may_be_metal, "Apple GPUs up to A10",
               "a draw writes 256 bits a pixel at most", "ANGLE's mtl_common.h"},
    Workaround{"no-infinite-halves", &Quirks::no_infinite_halves, is_swiftshader, "SwiftShader",
               "an infinite f16, which would be stored as NaN, is written as 65536, and compute "
               "stores no f16, whose NaN spoils the next lane",
               "seen with ANGLE from Chromium 150"},
    Workaround{"polled-resets", &Quirks::polled_resets,
               [](const Driver& driver) { return names(driver.vendor, {"freedreno"}); },
               "freedreno", "each call asks for the reset status, since nothing else shows a reset",
               "Mesa's freedreno_context.c"},
    Workaround{"r8-image-units", &Quirks::r8_image_units, any_driver,
               "any that also serves desktop GL",
               "an empty image unit that reports GL_R8 is put back as GL_R32UI",
               "the initial values of OpenGL 4.6 and of OpenGL ES 3.1 differ"},
    Workaround{
        "racing-contexts", &Quirks::racing_contexts, is_llvmpipe, "llvmpipe",
        "backends take turns, since a context walks the queued work of the others without a lock",
        "seen with Mesa 22.3"},
    Workaround{"silent-resets", &Quirks::silent_resets,
               [](const Driver& driver) { return driver.lists_only_ext_robustness; },
               "any with GL_EXT_robustness, and neither GL_KHR_robustness nor ES 3.2",
               "each call asks for the reset status, since queries may go on answering",
               "the specifications of the two extensions"},
    Workaround{"stale-attachments", &Quirks::stale_attachments,
               [](const Driver& driver) {
                   return names(driver.renderer, {"Mali-T"}) &&
                          has_number(driver.version, "v1.r", 0, 25);
               },
               "Mali-T before r26", "a target is attached again after glCheckFramebufferStatus",
               "Skia's GrGLCaps.cpp"},
    Workaround{"truncated-halves", &Quirks::truncated_halves, any_driver, "any",
               "an f16 is rounded in the shader before it is stored",
               "OpenGL ES 3.0 leaves the rounding of a store open"},
    Workaround{"unlisted-external-essl3", &Quirks::unlisted_external_essl3,
               [](const Driver& driver) { return driver.lists_only_external_essl1; },
               "any without GL_OES_EGL_image_external_essl3",
               "external textures are read all the same, if a trial program compiles",
               "Skia's GrGLCaps.cpp, skbug.com/7713"},
    Workaround{"unwritten-outputs", &Quirks::unwritten_outputs,
               [](const Driver& driver) { return is_adreno(driver, 300, 499) || is_rogue(driver); },
               "Adreno 3xx and 4xx, PowerVR Rogue", "fragments past the end of a tensor write too",
               "Skia's GrGLCaps.cpp, fMustWriteToFragColor"},
};

std::string get_string(const Api& gl, GLenum name) {
    const auto* text = gl.GetString(name);
    return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

} // namespace

Driver Driver::of(const Api& gl) {
    return {get_string(gl, GL_VENDOR), get_string(gl, GL_RENDERER), get_string(gl, GL_VERSION),
            gl.OES_EGL_image_external != 0 && gl.OES_EGL_image_external_essl3 == 0,
            gl.EXT_robustness != 0 && gl.KHR_robustness == 0 && gl.ES_VERSION_3_2 == 0};
}

DeviceClass Driver::device_class() const {
    if (names(renderer, {"llvmpipe", "softpipe", "SwiftShader", "Basic Render Driver"})) {
        return DeviceClass::software;
    }
    // Intel's HD and UHD are as small as a phone's GPU, and many a board has one.
    const bool is_large_intel =
        names(renderer, {"Intel"}) && names(renderer, {"Arc", "Iris", "Xe"});
    const bool is_nvidia =
        vendor.starts_with("NVIDIA") || names(renderer, {"NVIDIA", "GeForce", "Quadro", "Tesla"});
    const bool desktop = is_large_intel || (is_nvidia && !names(renderer, {"Tegra"})) ||
                         names(renderer, {"AMD", "Radeon"}) ||
                         has_number(renderer, "Apple M", 1, 99);
    return desktop ? DeviceClass::desktop : DeviceClass::mobile;
}

bool Driver::prefers_compute() const {
    return device_class() == DeviceClass::desktop && vendor.starts_with("NVIDIA");
}

Result<void> check_quirk_names(const BackendOptions& options) {
    for (const auto& forced : options.quirks) {
        const auto is_it = [&](const Workaround& row) { return row.name == forced.first; };
        if (none_of(workarounds, is_it)) {
            std::string known;
            for (const auto& row : workarounds) {
                known += fmt::format("{}{}", known.empty() ? "" : ", ", row.name);
            }
            return invalid("{} '{}' is not one of {}", spell("quirks"), forced.first, known);
        }
    }
    return {};
}

bool forces_blends(const BackendOptions& options) {
    return options.quirks.contains("coarse-blends") && options.quirks.contains("inexact-blends");
}

Quirks choose_quirks(const Driver& driver, const BackendOptions& options) {
    Quirks quirks;
    for (const auto& row : workarounds) {
        const auto forced = options.quirks.find(row.name);
        quirks.*row.flag = forced != options.quirks.end() ? forced->second : row.applies(driver);
    }
    return quirks;
}

std::vector<Quirk> list_quirks(const Quirks& in_force) {
    std::vector<Quirk> quirks;
    quirks.reserve(workarounds.size());
    for (const auto& row : workarounds) {
        quirks.push_back({row.name, in_force.*row.flag, row.drivers, row.workaround, row.source});
    }
    return quirks;
}

} // namespace fragpool::gl
