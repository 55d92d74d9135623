#include "gl/format.hpp"
#include "gl/quirks.hpp"
#include "support/catch.hpp"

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
