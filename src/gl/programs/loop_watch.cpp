#include "gl/programs/loop_watch.hpp"

#include "core/error.hpp"

#include <utility>

namespace fragpool::gl {

void Doubts::add(const std::shared_ptr<const LoopProbe>& probe) {
    // A pipeline that carries its state would otherwise gather them without end.
    std::erase_if(probes_, [](const auto& it) { return !it->query && !it->was_cut; });
    const auto covers = [&](const auto& it) { return it == probe || it->was_cut; };
    if (none_of(probes_, covers)) {
        probes_.push_back(probe);
    }
}

void Doubts::add(const Doubts& others) {
    for (const auto& probe : others.probes_) {
        add(probe);
    }
}

Result<void> Doubts::check() const {
    for (const auto& probe : probes_) {
        if (probe->was_cut) {
            return fail(
                ErrorCode::too_large,
                "the loop in line {} of your GLSL was cut short, so its results are wrong: this "
                "driver allows 65535 turns for each texel, over all loops and taps",
                probe->lines);
        }
    }
    return {};
}

Result<std::shared_ptr<const LoopProbe>> LoopWatch::begin(const Context& context,
                                                          const std::string& lines) {
    collect(context.gl);
    if (free_queries_.empty()) {
        auto query = context.generate(ObjectKind::query);
        if (!query) {
            return context.allocation_failure("a query");
        }
        free_queries_.push_back(std::move(query));
    }
    const auto probe = pending_.emplace_back(std::make_shared<LoopProbe>(LoopProbe{lines, {}}));
    probe->query = std::move(free_queries_.back());
    free_queries_.pop_back();
    context.gl.BeginQuery(GL_ANY_SAMPLES_PASSED, probe->query.name());
    return {probe};
}

void LoopWatch::end(const Api& gl) {
    gl.EndQuery(GL_ANY_SAMPLES_PASSED);
}

void LoopWatch::collect(const Api& gl) {
    for (const auto& probe : pending_) {
        const auto says = [&](GLenum question) {
            GLuint answer = 0;
            gl.GetQueryObjectuiv(probe->query.name(), question, &answer);
            return answer != 0;
        };
        if (probe->query && says(GL_QUERY_RESULT_AVAILABLE)) {
            probe->was_cut = says(GL_QUERY_RESULT);
            unreported_.add(probe);
            free_queries_.push_back(std::move(probe->query));
        }
    }
    std::erase_if(pending_, [](const auto& probe) { return !probe->query; });
}

Result<void> LoopWatch::verdict(const Api& gl) {
    collect(gl);
    return std::exchange(unreported_, {}).check();
}

} // namespace fragpool::gl
