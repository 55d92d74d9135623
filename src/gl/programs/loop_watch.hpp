#pragma once

#include "gl/context/context.hpp"

#include <memory>
#include <string>
#include <vector>

namespace fragpool::gl {

/// One draw whose loops the driver may have cut short.
struct LoopProbe {
    std::string lines; ///< Of those loops.
    Object query;      ///< Empty once the answer is known.
    bool was_cut = false;
};

/// The watched draws that some elements were made from. It is empty on any driver but llvmpipe.
class Doubts {
public:
    void add(const std::shared_ptr<const LoopProbe>& probe);
    void add(const Doubts& others);
    /// After `LoopWatch::verdict`: refuses the elements if one of those draws was cut short.
    Result<void> check() const;

private:
    std::vector<std::shared_ptr<const LoopProbe>> probes_;
};

/// Under the quirk `loop-budget`: finds out, without waiting, whether the driver cut loops short.
class LoopWatch {
public:
    /// Until `end`, a fragment that is not discarded shows that the loops in these lines were.
    Result<std::shared_ptr<const LoopProbe>> begin(const Context& context,
                                                   const std::string& lines);
    static void end(const Api& gl);
    /// For the draws that the GPU has finished. It reports each failure once.
    Result<void> verdict(const Api& gl);

private:
    void collect(const Api& gl);

    std::vector<std::shared_ptr<LoopProbe>> pending_;
    std::vector<Object> free_queries_;
    Doubts unreported_;
};

} // namespace fragpool::gl
