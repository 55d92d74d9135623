// The linker. A definition of a file under glsl/ starts in the first column, and there are no
// overloads.

#pragma once

#include "core/program.hpp"
#include "shader/key.hpp"

#include <functional>

namespace fragpool::shader {

using Lines = std::vector<std::string>;

/// Works out one uniform's value. It serves every draw that has its program's key.
using Parameter = std::function<Uniform(const Draw&)>;

struct Shader {
    ProgramSource source;
    std::vector<Parameter> parameters{}; ///< One for each of the source's uniforms.
    std::vector<std::string_view> files{};

    std::string user_text{};

    /// From the errors in a driver's log. The numbers of `#line` become files of `glsl/` and their
    /// lines, or lines of the user's text.
    std::string describe_failure(std::string_view whole_log) const;
};

/// Some of an app's own GLSL, and ours around it.
struct UserText {
    std::string prototypes; ///< Of the functions there that we call.
    std::string before;
    std::string glsl;
    std::string after{};
    std::string opening{}; ///< Ends `before`, but an error in it is blamed on the app's first line.
};

/// `x`, `x2`, `x3` and so on.
std::vector<std::string> numbered_names(std::string_view stem, std::size_t count);

/// Collects named definitions, and links those that `main` reaches into one program.
///
/// So a generator offers all that might be needed, and pays for none of the rest. Declarations come
/// first and then code, each in the order given. A name that is defined twice is emitted twice, for
/// the compiler to refuse.
class Builder {
public:
    explicit Builder(Dispatch dispatch)
        : dispatch_(dispatch), needs_es31_(dispatch == Dispatch::compute) {}

    /// A work group then runs for every so many texels.
    void use_teams(int texels) { texels_per_group_ = {texels, 1}; }

    void require_es31() { needs_es31_ = true; }

    void extension(std::string_view name, std::string_view behaviour);

    /// Every definition of a file under `glsl/`.
    void include(std::string_view path);
    /// The same with `suffix` behind each name that these files define, so that a program can have
    /// them more than once.
    void instantiate(const Lines& paths, std::string_view suffix);

    /// One line, without its newline.
    void declare(std::string name, std::string_view line);
    void macro(const std::string& name, std::string_view text);
    void flag(const std::string& name, bool value);

    /// It takes the next texture unit, whether it is reached or not. That has a linear filter if a
    /// function `blend_<name>` is reached.
    void sampler(const std::string& name, std::string_view type);
    /// An array of that type, which likewise takes the next binding.
    void storage_buffer(const std::string& name, std::string_view type, std::string_view access);

    /// Of the type of `like`.
    void uniform(const std::string& name, const Uniform& like, Parameter parameter);

    /// Of the type that `get` returns.
    template <class Get>
    void uniform(const std::string& name, Get get) {
        uniform(name, std::invoke_result_t<Get, const Draw&>{}, get);
    }

    /// An `ivec4` for `i32`, and otherwise a `vec4`.
    void uniform_in(DType dtype, const std::string& name,
                    const std::function<glm::dvec4(const Draw&)>& get);
    /// Of `vec4`.
    void uniform_array(const std::string& name, std::int64_t length, Parameter parameter);

    /// A function. The body's lines need no indentation for being in it.
    void function(std::string_view type, std::string name, std::string_view parameters,
                  const Lines& body);

    /// It goes last. Every name of ours then gets `own_prefix`.
    void user_text(UserText text);
    /// The same for whole functions, with their uniforms.
    void user_code(const UserCode& code, std::string prototypes);

    /// A definition that the user's text may use, and that spells our names with their prefix.
    void offer(std::string name, std::string_view code, Parameter parameter = {});

    /// Says that the program has `probe_uniform`, for the loops in these lines of the user's text.
    void watch_loops(std::string lines) { watched_loops_ = std::move(lines); }

    Shader link(std::string label) &&;

private:
    struct Definition {
        std::string name;
        std::string text;
        std::string_view file{}; ///< Empty if it is generated.
        int line = 0;
        Parameter parameter{};
        bool reached = false;
    };

    void reach(std::string_view name);
    void reach_offered(std::string_view name);
    std::string with_prefixes(std::string_view code) const;

    Dispatch dispatch_;
    glm::ivec2 texels_per_group_{group_width, group_height};
    bool needs_es31_;
    std::string extensions_;
    std::vector<Definition> declarations_;
    std::vector<Definition> code_;
    std::vector<Definition> offered_;
    std::vector<std::string> samplers_;
    int storage_buffers_ = 0;
    std::vector<UserText> user_texts_;
    std::string watched_loops_;
};

} // namespace fragpool::shader
