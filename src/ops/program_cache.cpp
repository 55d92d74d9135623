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
    return Error{ErrorCode::compile_failed, shader.describe_failure(program.error().message)};
}

} // namespace

Result<std::shared_ptr<CachedProgram>> ProgramCache::get(gl::Device& device, shader::Key key) {
    const auto found = std::find_if(programs_.begin(), programs_.end(),
                                    [&](const auto& cached) { return cached->key == key; });
    if (found != programs_.end()) {
        std::rotate(programs_.begin(), found, found + 1);
        return programs_.front();
    }
    auto shader = shader::generate(key);
    auto program = TRY(load(device, shader));
    drop_idle(max_idle - 1);
    return *programs_.insert(
        programs_.begin(), std::make_shared<CachedProgram>(CachedProgram{
                               std::move(key), std::move(program), std::move(shader.parameters)}));
}

void ProgramCache::drop_idle(std::size_t kept) {
    std::size_t idle = 0;
    for (auto& program : programs_) {
        if (program.use_count() == 1 && ++idle > kept) {
            program = nullptr;
        }
    }
    std::erase(programs_, nullptr);
}

} // namespace fragpool::ops
