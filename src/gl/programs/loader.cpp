#include "gl/programs/loader.hpp"

#include "core/error.hpp"
#include "gl/programs/binary.hpp"
#include "gl/programs/compiler.hpp"

namespace fragpool::gl {

ProgramLoader::ProgramLoader(std::string vertex_source, ProgramStore store,
                             const Capabilities& driver)
    : vertex_source_(std::move(vertex_source)),
      store_(driver.program_binaries ? std::move(store) : ProgramStore{}),
      driver_name_(fmt::format("{}\n{}\n{}\n", driver.vendor, driver.renderer, driver.version)) {}

Result<ProgramLoader::Started> ProgramLoader::start(const Context& context,
                                                    const ProgramSource& source) {
    Started started{context.create_program(),
                    binary_key(fmt::format("{}{}", driver_name_, vertex_source_), source.text)};
    if (!started.program) {
        return context.allocation_failure("a program");
    }
    const auto name = started.program.name();
    if (store_.load && load_binary(context.gl, name, started.key, store_.load(started.key))) {
        ++loaded_;
        return started;
    }
    if (store_.store) {
        context.gl.ProgramParameteri(name, GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
    }
    started.shaders = TRY(start_linking(context, name, source, vertex_source_));
    return started;
}

Result<Program> ProgramLoader::finish(const Context& context, Started started,
                                      const ProgramSource& source) {
    auto& [program, key, shaders] = started;
    if (!shaders.empty()) {
        TRY(finish_linking(context, program.name(), shaders));
        ++compiled_;
        const auto blob =
            store_.store ? save_binary(context.gl, program.name(), key) : std::vector<std::byte>();
        if (!blob.empty()) {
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
