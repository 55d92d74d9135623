#include "gl/program_loader.hpp"

#include "core/error.hpp"
#include "gl/compiler.hpp"
#include "gl/program_binary.hpp"

namespace fragpool::gl {

ProgramLoader::ProgramLoader(std::string vertex_source, ProgramStore store,
                             const Capabilities& driver)
    : vertex_source_(std::move(vertex_source)),
      store_(driver.program_binaries ? std::move(store) : ProgramStore{}),
      driver_name_(fmt::format("{}\n{}\n{}\n", driver.vendor, driver.renderer, driver.version)) {}

Result<Program> ProgramLoader::load(const Context& context, const ProgramSource& source) {
    const auto& gl = context.gl;
    auto program = context.create_program();
    if (!program) {
        return context.allocation_failure("a program");
    }
    const auto key = binary_key(fmt::format("{}{}", driver_name_, vertex_source_), source.text);
    if (store_.load && load_binary(gl, program.name(), key, store_.load(key))) {
        ++loaded_;
        return Program(context, std::move(program), source);
    }

    if (store_.store) {
        gl.ProgramParameteri(program.name(), GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
    }
    TRY(compile_into(context, program.name(), source, vertex_source_));
    ++compiled_;
    if (store_.store) {
        if (const auto blob = save_binary(gl, program.name(), key); !blob.empty()) {
            store_.store(key, blob);
        }
    }
    return Program(context, std::move(program), source);
}

void ProgramLoader::report(Counters& counters) const {
    counters.programs_compiled = compiled_;
    counters.programs_loaded = loaded_;
}

} // namespace fragpool::gl
