#include "shader/description.hpp"

#include "core/text.hpp"
#include "shader/glsl_files.hpp"

#include <algorithm>

namespace fragpool::shader {

std::string Description::uniform(std::string name, const UniformValue& value) {
    const auto same_name = [&](const Uniform& other) { return other.name == name; };
    if (std::none_of(uniforms.begin(), uniforms.end(), same_name)) {
        uniforms.push_back({name, value});
    }
    return name;
}

void Description::constant(std::string_view name, bool value) {
    body += cat("const bool ", name, " = ", value ? "true" : "false", ";\n");
}

void Description::include(std::string_view path) {
    body += cat("\n", glsl_file(path));
}

glm::ivec4 ints(std::int64_t x, std::int64_t y, std::int64_t z, std::int64_t w) {
    return {x, y, z, w};
}

} // namespace fragpool::shader
