#pragma once

#include "gl/context.hpp"

#include <vector>

namespace fragpool::gl {

/// Under the quirk `loop-budget`: finds out, without waiting, whether the driver cut loops short.
class LoopWatch {
public:
    /// Until `end`, a fragment that is not discarded shows that the loops in these lines were.
    Result<void> begin(const Context& context, const std::string& lines);
    static void end(const Api& gl);

    /// For the draws that the GPU has finished. It reports each failure once.
    Result<void> verdict(const Api& gl);

private:
    struct Probe {
        Object query;
        std::string lines; ///< Empty while the query is free.
    };

    void collect(const Api& gl);

    std::vector<Probe> probes_;
    std::string cut_lines_;
};

} // namespace fragpool::gl
