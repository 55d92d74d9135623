// A program is started when its key is first seen, and finished when a draw first needs it.

#include "ops/backend/program_cache.hpp"

#include "core/error.hpp"
#include "gl/programs/compiler.hpp"
#include "shader/kernels/generator.hpp"

#include <algorithm>

namespace fragpool::ops {

bool CachedProgram::is_linking(const gl::Api& gl) const {
    const auto* started = std::get_if<gl::ProgramLoader::Started>(&state_);
    return started != nullptr && !gl::has_finished_linking(gl, started->program.name());
}

Result<gl::Program*> CachedProgram::linked(gl::Device& device) {
    if (auto* linking = std::get_if<gl::ProgramLoader::Started>(&state_)) {
        auto started = std::move(*linking);
        state_ = Error{ErrorCode::out_of_memory, {}}; // In case the heap runs out on the way.
        auto program =
            device.programs().finish(device.context(), std::move(started), shader_.source);
        if (program) {
            state_ = std::move(*program);
        } else if (program.error().code == ErrorCode::compile_failed) {
            state_ =
                Error{ErrorCode::compile_failed, shader_.describe_failure(program.error().message)};
        } else {
            state_ = program.error();
        }
        shader_ = {{}, std::move(shader_.parameters)};
    }
    if (has_failed()) {
        return std::get<Error>(state_);
    }
    return &std::get<gl::Program>(state_);
}

Result<std::shared_ptr<CachedProgram>> ProgramCache::get(gl::Device& device, shader::Key key) {
    const auto found = std::find_if(programs_.begin(), programs_.end(), [&](const auto& cached) {
        return cached->key() == key && !cached->has_failed();
    });
    if (found != programs_.end()) {
        std::rotate(programs_.begin(), found, found + 1);
        return programs_.front();
    }
    auto shader = shader::generate(key);
    auto started = TRY(device.programs().start(device.context(), shader.source));
    drop_idle(max_idle - 1);
    return *programs_.insert(
        programs_.begin(),
        std::make_shared<CachedProgram>(std::move(key), std::move(shader), std::move(started)));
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
