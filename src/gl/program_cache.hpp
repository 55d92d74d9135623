#pragma once

#include "gl/program.hpp"

#include <fragpool/backend_options.hpp>
#include <fragpool/diagnostics.hpp>

#include <unordered_map>

namespace fragpool::gl {

/// Compiles each distinct source once, or loads it from the app's store.
class ProgramCache {
public:
    /// `vertex_source` is linked with every fragment shader.
    ProgramCache(std::string_view vertex_source, ProgramStore store, const Capabilities& driver);

    /// The program lives as long as the cache.
    Result<Program*> get(const Driver& driver, const ProgramSource& source);

    void report(Counters& counters) const;

private:
    Result<Object> load_or_compile(const Driver& driver, const ProgramSource& source);

    std::string_view vertex_source_;
    ProgramStore store_;
    std::string driver_name_;
    std::unordered_map<std::string, Program> programs_;
    std::uint64_t compiled_ = 0;
    std::uint64_t loaded_ = 0;
};

} // namespace fragpool::gl
