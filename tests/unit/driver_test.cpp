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
          "bad-program-binaries unwritten-outputs ");
    CHECK(special_quirks({"Qualcomm", "Adreno (TM) 540", "OpenGL ES 3.2 V@415.0", true}) ==
          "bad-program-binaries unlisted-external-essl3 ");
    CHECK(special_quirks({"Qualcomm", "Adreno (TM) 650", "OpenGL ES 3.2 V@0502.0"}) ==
          "harmful-invalidate ");
    CHECK(special_quirks({"Qualcomm", "Adreno (TM) 740", "OpenGL ES 3.2 V@0676.0"}).empty());
    CHECK(special_quirks({"Imagination", "PowerVR Rogue GE8320", "OpenGL ES 3.2"}) ==
          "base-level-crash unwritten-outputs ");
    CHECK(special_quirks({"freedreno", "FD630", "OpenGL ES 3.2"}) == "polled-resets ");
    CHECK(special_quirks({"ARM", "Mali-G57", "OpenGL ES 3.2", true}).empty());
}

TEST_CASE("Tegra is a mobile GPU, whatever its vendor") {
    const auto class_of = [](const char* renderer) {
        return gl::Driver{"NVIDIA Corporation", renderer, ""}.device_class();
    };
    CHECK(class_of("NVIDIA Tegra X1 (nvgpu)/integrated") == DeviceClass::mobile);
    CHECK(class_of("NVIDIA H100/PCIe/SSE2") == DeviceClass::desktop);
}
