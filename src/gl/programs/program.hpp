#pragma once

#include "core/program.hpp"
#include "gl/context/context.hpp"

#include <optional>
#include <span>

namespace fragpool::gl {

/// A linked program that remembers its uniforms, so that a repeated draw sends none.
class Program {
public:
    /// Leaves the program in use.
    Program(const Context& context, Object linked, const ProgramSource& source);

    Dispatch dispatch() const { return dispatch_; }
    glm::ivec2 texels_per_group() const { return texels_per_group_; }
    bool blends(std::size_t unit) const { return blends_[unit]; }
    const std::string& watched_loops() const { return watched_loops_; }

    /// `values` are in the order of the source's uniforms.
    void use(const Context& context, std::span<const Uniform> values);

    /// The program must be in use.
    void set_layer(const Api& gl, int layer);
    void set_probing(const Api& gl, bool probing);

private:
    struct Variable {
        GLint location;
        bool starts_at_zero;
        std::optional<Uniform> sent{};

        void set(const Api& gl, const Uniform& wanted);
    };

    Variable find(const Context& context, const char* name) const;

    Object object_;
    Dispatch dispatch_;
    glm::ivec2 texels_per_group_;
    std::bitset<max_inputs> blends_;
    std::vector<Variable> uniforms_;
    Variable layer_;
    Variable probing_;
    std::string watched_loops_;
};

} // namespace fragpool::gl
