#include "gl/loop_watch.hpp"

#include "core/error.hpp"

#include <algorithm>
#include <utility>

namespace fragpool::gl {

Result<void> LoopWatch::begin(const Context& context, const std::string& lines) {
    collect(context.gl);
    auto probe = std::find_if(probes_.begin(), probes_.end(),
                              [](const Probe& other) { return other.lines.empty(); });
    if (probe == probes_.end()) {
        auto query = context.generate(ObjectKind::query);
        if (!query) {
            return context.allocation_failure("a query");
        }
        probe = probes_.insert(probe, {std::move(query), {}});
    }
    probe->lines = lines;
    context.gl.BeginQuery(GL_ANY_SAMPLES_PASSED, probe->query.name());
    return {};
}

void LoopWatch::end(const Api& gl) {
    gl.EndQuery(GL_ANY_SAMPLES_PASSED);
}

void LoopWatch::collect(const Api& gl) {
    for (auto& probe : probes_) {
        const auto says = [&](GLenum question) {
            GLuint answer = 0;
            gl.GetQueryObjectuiv(probe.query.name(), question, &answer);
            return answer != 0;
        };
        if (!probe.lines.empty() && says(GL_QUERY_RESULT_AVAILABLE)) {
            if (says(GL_QUERY_RESULT)) {
                cut_lines_ = probe.lines;
            }
            probe.lines.clear();
        }
    }
}

Result<void> LoopWatch::verdict(const Api& gl) {
    collect(gl);
    if (cut_lines_.empty()) {
        return {};
    }
    return fail(ErrorCode::too_large,
                "the loop in line {} of your GLSL was cut short, so its results are wrong: this "
                "driver allows 65535 turns for each texel, over all loops and taps",
                std::exchange(cut_lines_, {}));
}

} // namespace fragpool::gl
