#include "gl/context/format.hpp"
#include "gl/context/quirks.hpp"
#include "support/catch.hpp"

#include <map>

using namespace fragpool;

namespace {

/// The quirks that a driver gets beyond those that all do.
std::string special_quirks(const gl::Driver& driver) {
    const auto everywhere = gl::list_quirks(gl::choose_quirks({}, {}));
    const auto here = gl::list_quirks(gl::choose_quirks(driver, {}));
    std::string names;
    for (std::size_t i = 0; i < here.size(); ++i) {
        names += here[i].in_force && !everywhere[i].in_force ? here[i].name + " " : "";
    }
    return names;
}

} // namespace

TEST_CASE("each driver gets its own quirks") {
    CHECK(special_quirks({"Qualcomm", "Adreno (TM) 330", "OpenGL ES 3.0 V@140.0"}) ==
          "bad-program-binaries flipped-frag-coord unwritten-outputs ");
    CHECK(special_quirks({"Qualcomm", "Adreno (TM) 420", "OpenGL ES 3.1 V@140.0"}) ==
          "bad-program-binaries harmful-invalidate unwritten-outputs ");
    CHECK(special_quirks({"Qualcomm", "Adreno (TM) 540", "OpenGL ES 3.2 V@415.0", true}) ==
          "bad-program-binaries unlisted-external-essl3 ");
    CHECK(special_quirks({"Qualcomm", "Adreno (TM) 650", "OpenGL ES 3.2 V@0502.0"}) ==
          "harmful-invalidate ");
    CHECK(special_quirks({"Qualcomm", "Adreno (TM) 740", "OpenGL ES 3.2 V@0676.0"}).empty());
    CHECK(special_quirks({"Imagination", "PowerVR Rogue GE8320", "OpenGL ES 3.2"}) ==
          "bad-program-binaries base-level-crash ignored-row-length unwritten-outputs ");
    CHECK(special_quirks({"freedreno", "FD630", "OpenGL ES 3.2"}) == "polled-resets ");
    CHECK(special_quirks({"ARM", "Mali-G57", "OpenGL ES 3.2 v1.r20p0", true}) ==
          "unlisted-external-essl3 ");
    CHECK(special_quirks({"ARM", "Mali-T880", "OpenGL ES 3.2 v1.r22p0-01rel0"}) ==
          "stale-attachments ");
    CHECK(special_quirks({"ARM", "Mali-T860", "OpenGL ES 3.2 v1.r26p0-01rel0"}).empty());
    CHECK(special_quirks({"Apple Inc.", "Apple GPU", "OpenGL ES 3.0"}) ==
          "fast-math interpolated-mix narrow-targets ");
    CHECK(special_quirks(
              {"Apple Inc.", "ANGLE (Apple, ANGLE Metal Renderer: Apple M1)", "OpenGL ES 3.0"}) ==
          "fast-math harmful-invalidate interpolated-mix narrow-targets ");
    CHECK(special_quirks({"ARM", "Mali-G31", "OpenGL ES 3.1", false, true}) == "silent-resets ");
    CHECK(special_quirks({"Google", "ANGLE (Qualcomm Direct3D11 vs_5_0)", ""}) == "fast-math ");
}

TEST_CASE("each GPU is in its class") {
    const auto class_of = [](const char* renderer, const char* vendor = "") {
        return gl::Driver{vendor, renderer, ""}.device_class();
    };
    for (const auto* renderer :
         {"NVIDIA H100/PCIe/SSE2", "Tesla T4/PCIe/SSE2", "Quadro P400/PCIe/SSE2",
          "GeForce GTX 1060/PCIe/SSE2", "Apple M2", "ANGLE (Apple, ANGLE Metal Renderer: Apple M1)",
          "AMD Radeon RX 6600", "Mesa Intel(R) Arc(tm) A770 Graphics (DG2)"}) {
        CAPTURE(renderer);
        CHECK(class_of(renderer) == DeviceClass::desktop);
    }
    for (const auto* renderer :
         {"Mesa Intel(R) UHD Graphics 600 (GLK 2)", "Apple GPU", "Apple A15 GPU", "Mali-G57"}) {
        CAPTURE(renderer);
        CHECK(class_of(renderer) == DeviceClass::mobile);
    }
    CHECK(class_of("NVIDIA Tegra X1 (nvgpu)/integrated", "NVIDIA Corporation") ==
          DeviceClass::mobile);
    CHECK(class_of("GRID K2/PCIe/SSE2", "NVIDIA Corporation") == DeviceClass::desktop);
}

TEST_CASE("each family of sRGB formats is told from its linear twin") {
    // The numbers are those of the Khronos registry.
    constexpr std::array<std::array<GLenum, 2>, 7> twins{{
        {0x8C43, 0x8058}, // SRGB8_ALPHA8
        {0x8FBD, 0x8229}, // SR8
        {0x9275, 0x9274}, // ETC2
        {0x9279, 0x9278}, // ETC2 with alpha
        {0x93DD, 0x93BD}, // ASTC
        {0x8C4F, 0x83F3}, // S3TC
        {0x8E8D, 0x8E8C}, // BPTC
    }};
    for (const auto& [srgb, linear] : twins) {
        CHECK(gl::is_srgb(srgb));
        CHECK_FALSE(gl::is_srgb(linear));
    }
}

TEST_CASE("a quirk's range of models and of versions includes both its ends") {
    const auto has = [](const char* quirk, int model, int version) {
        const auto names = special_quirks({"Qualcomm", "Adreno (TM) " + std::to_string(model),
                                           "OpenGL ES 3.2 V@" + std::to_string(version)});
        return names.find(quirk) != std::string::npos;
    };
    CHECK(has("flipped-frag-coord", 300, 1));
    CHECK(has("flipped-frag-coord", 399, 1));
    CHECK_FALSE(has("flipped-frag-coord", 400, 1));
    CHECK_FALSE(has("harmful-invalidate", 650, 489));
    CHECK(has("harmful-invalidate", 650, 490));
    CHECK(has("harmful-invalidate", 650, 570));
    CHECK_FALSE(has("harmful-invalidate", 650, 571));
    CHECK(special_quirks({"WebKit", "WebKit WebGL", "WebGL 2.0"}) ==
          "broken-half-packing fast-math harmful-invalidate interpolated-mix narrow-targets ");
    CHECK(special_quirks({"Google", "SwiftShader", ""}) ==
          "broken-half-packing no-infinite-halves ");
}

TEST_CASE("compute is preferred on NVIDIA's own desktop driver alone") {
    CHECK(gl::Driver{"NVIDIA Corporation", "NVIDIA H100", ""}.prefers_compute());
    CHECK_FALSE(gl::Driver{"NVIDIA Corporation", "NVIDIA Tegra X1", ""}.prefers_compute());
    CHECK_FALSE(gl::Driver{"AMD", "AMD Radeon RX 6600", ""}.prefers_compute());
}

TEST_CASE("each format has one internal format, which leads back to it") {
    for (GLenum internal = 0x1900; internal < 0x9400; ++internal) {
        if (const auto format = gl::texel_format(internal)) {
            CAPTURE(internal);
            CHECK((gl::texel_format(gl::internal_format(*format)) == format));
        }
    }
}

TEST_CASE("a context must be ES 3.0, and before 3.2 has some functions from extensions") {
    static std::string version;
    static std::string extension;
    static std::map<std::string, char> functions;
    static constexpr auto as_gl_text = [](const std::string& text) {
        return reinterpret_cast<const GLubyte*>(text.c_str());
    };
    const auto load = [](const char* name) -> void* {
        const std::map<std::string, void*> queries{
            {"glGetString", reinterpret_cast<void*>(+[](GLenum) { return as_gl_text(version); })},
            {"glGetStringi",
             reinterpret_cast<void*>(+[](GLenum, GLuint) { return as_gl_text(extension); })},
            {"glGetIntegerv", reinterpret_cast<void*>(+[](GLenum, GLint* count) { *count = 1; })}};
        return queries.contains(name) ? queries.at(name) : &functions[name];
    };
    for (const auto* other : {"OpenGL ES 2.0", "4.6 (Core Profile)"}) {
        version = other;
        test::refused(gl::load_api(load), ErrorCode::unsupported, other);
    }
    test::refused(gl::load_api([](const char*) { return nullptr; }), ErrorCode::no_driver,
                  "loader");

    version = "OpenGL ES 3.1";
    for (const std::string vendor : {"OES", "EXT"}) {
        extension = "GL_" + vendor + "_draw_buffers_indexed";
        const auto gl = test::must(gl::load_api(load));
        CHECK(reinterpret_cast<void*>(gl.Enablei) == &functions["glEnablei" + vendor]);
        CHECK(reinterpret_cast<void*>(gl.Disablei) == &functions["glDisablei" + vendor]);
        CHECK(reinterpret_cast<void*>(gl.IsEnabledi) == &functions["glIsEnabledi" + vendor]);
        CHECK(reinterpret_cast<void*>(gl.ColorMaski) == &functions["glColorMaski" + vendor]);
    }
}
