#pragma once

#include "gl/context/api.hpp"
#include "gl/programs/program.hpp"

#include <fragpool/backend_options.hpp>
#include <fragpool/diagnostics.hpp>

#include <string>
#include <vector>

namespace fragpool::gl {

/// Names a program's binary by everything that it depends on.
std::string binary_key(std::string_view driver, std::string_view source);

/// Takes a program from the app's store, or else compiles it and offers it to the store.
class ProgramLoader {
public:
    /// `vertex_source` is linked with every fragment shader.
    ProgramLoader(std::string vertex_source, ProgramStore store, const Capabilities& driver);

    /// A program that the driver may still be at work on.
    struct Started {
        Object program;
        std::string key;
        std::vector<Object> shaders{}; ///< None, if it came from the store.
    };

    Result<Started> start(const Context& context, const ProgramSource& source);
    /// Waits. The message of a `compile_failed` is the driver's log alone.
    Result<Program> finish(const Context& context, Started started, const ProgramSource& source);
    void report(Counters& counters) const;

private:
    std::string vertex_source_;
    ProgramStore store_;
    std::string driver_name_;
    std::uint64_t compiled_ = 0;
    std::uint64_t loaded_ = 0;
};

} // namespace fragpool::gl
