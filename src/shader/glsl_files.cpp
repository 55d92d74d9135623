#include "shader/glsl_files.hpp"

namespace fragpool::shader {
namespace {

struct File {
    std::string_view path;
    std::string_view text;
};

// NOLINTNEXTLINE(modernize-avoid-c-arrays): the build decides the length.
constexpr File files[] = {
#include "glsl_files.inc"
};

} // namespace

std::string_view glsl_file(std::string_view path) {
    for (const auto& file : files) {
        if (file.path == path) {
            return file.text;
        }
    }
    return "#error a shader file is missing from glsl/\n";
}

} // namespace fragpool::shader
