#include "ops/program_cache.hpp"

#include "core/error.hpp"
#include "shader/generator.hpp"

#include <algorithm>

namespace fragpool::ops {
namespace {

Result<gl::Program> load(gl::Device& device, const shader::Shader& shader) {
    auto program = device.load_program(shader.source);
    if (program || program.error().code != ErrorCode::compile_failed) {
        return program;
    }
    return fail(ErrorCode::compile_failed,
                "the driver rejected a program: ", shader.locate(program.error().message), "\n",
                numbered(shader.source.text));
}

} // namespace

Result<std::shared_ptr<CachedProgram>> ProgramCache::get(gl::Device& device, shader::Key key) {
    const auto found = std::find_if(programs_.begin(), programs_.end(),
                                    [&](const auto& cached) { return cached->key == key; });
    if (found != programs_.end()) {
        return *found;
    }
    auto shader = shader::generate(key);
    auto program = TRY(load(device, shader));
    return programs_.emplace_back(std::make_shared<CachedProgram>(
        CachedProgram{std::move(key), std::move(program), std::move(shader.parameters)}));
}

} // namespace fragpool::ops
