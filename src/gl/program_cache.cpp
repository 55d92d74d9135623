#include "gl/program_cache.hpp"

#include "core/text.hpp"
#include "gl/compiler.hpp"
#include "gl/program_binary.hpp"

namespace fragpool::gl {

ProgramCache::ProgramCache(std::string_view vertex_source, ProgramStore store,
                           const Capabilities& driver)
    : vertex_source_(vertex_source),
      store_(driver.program_binaries ? std::move(store) : ProgramStore{}),
      driver_name_(cat(driver.vendor, "\n", driver.renderer, "\n", driver.version, "\n")) {}

Result<Program*> ProgramCache::get(const Driver& driver, const ProgramSource& source) {
    if (const auto found = programs_.find(source.text); found != programs_.end()) {
        return &found->second;
    }
    auto linked = load_or_compile(driver, source);
    if (!linked) {
        return linked.error();
    }
    return &programs_.try_emplace(source.text, driver.gl, std::move(*linked), source).first->second;
}

Result<Object> ProgramCache::load_or_compile(const Driver& driver, const ProgramSource& source) {
    const auto& gl = driver.gl;
    auto program = driver.create_program();
    if (!program) {
        return allocation_failure(gl, "a program");
    }
    const auto key = binary_key(cat(driver_name_, vertex_source_), source.text);
    if (store_.load && load_binary(gl, program.name(), key, store_.load(key))) {
        ++loaded_;
        return program;
    }

    if (store_.store) {
        gl.ProgramParameteri(program.name(), GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
    }
    if (auto compiled = compile_into(driver, program.name(), source, vertex_source_); !compiled) {
        return compiled.error();
    }
    ++compiled_;
    if (store_.store) {
        if (const auto blob = save_binary(gl, program.name(), key); !blob.empty()) {
            store_.store(key, blob);
        }
    }
    return program;
}

void ProgramCache::report(Counters& counters) const {
    counters.programs_compiled = compiled_;
    counters.programs_loaded = loaded_;
}

} // namespace fragpool::gl
