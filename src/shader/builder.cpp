// Linking is by name, on the words of the text. `#line` makes a driver's error name our file and
// line.

#include "shader/builder.hpp"

#include "core/request/user_glsl.hpp"
#include "core/request/user_program.hpp"

#include <algorithm>
#include <cassert>
#include <charconv>
#include <utility>

namespace fragpool::shader {
namespace {

/// A file as `glsl/embed.py` writes it. Each definition is its line's number, its name and its
/// text, with a space after the first two and `@` after the last.
struct Embedded {
    std::string_view file;
    std::string_view definitions;
};

// NOLINTNEXTLINE(modernize-avoid-c-arrays): the build decides the length.
constexpr Embedded embedded[] = {
#include "glsl_files.inc"
};

// Mesa drops the source-string number of `#line`, so the thousands of the line number name the
// file. Generated lines have no thousands, and keep their place in the program.
constexpr int lines_per_file = 1000;

constexpr std::string_view word_characters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

int count_lines(std::string_view text) {
    return static_cast<int>(std::count(text.begin(), text.end(), '\n'));
}

/// Calls `visit` with each word of our own code that may be a name.
template <class Visit>
void for_each_name(std::string_view code, Visit visit) {
    for (std::size_t at = 0; at < code.size();) {
        const auto end = std::min(code.find_first_not_of(word_characters, at), code.size());
        const bool is_swizzle = at > 0 && code[at - 1] == '.';
        if (end > at && !is_swizzle) {
            visit(code.substr(at, end - at));
        }
        at = code.substr(end).starts_with("//") ? code.find('\n', end) : end + 1;
    }
}

/// With a prefix and a suffix around each name that `is_chosen`.
template <class Predicate>
std::string renamed(std::string_view code, std::string_view prefix, std::string_view suffix,
                    Predicate is_chosen) {
    std::string result;
    std::size_t done = 0;
    for_each_name(code, [&](std::string_view name) {
        if (is_chosen(name)) {
            const auto at = static_cast<std::size_t>(name.data() - code.data());
            result += fmt::format("{}{}{}{}", code.substr(done, at - done), prefix, name, suffix);
            done = at + name.size();
        }
    });
    return result.append(code.substr(done));
}

bool defines(const auto& definitions, std::string_view name) {
    return any_of(definitions, [&](const auto& definition) { return definition.name == name; });
}

std::string without_warnings(std::string_view log) {
    std::string errors;
    while (!log.empty()) {
        const auto line = log.substr(0, std::min(log.find('\n'), log.size() - 1) + 1);
        const bool is_warning =
            line.starts_with("WARNING") || line.find(": warning") != std::string_view::npos;
        errors += is_warning ? "" : line;
        log.remove_prefix(line.size());
    }
    return errors;
}

/// Appends definitions, with a `#line` wherever the compiler would lose their origin.
class Listing {
public:
    explicit Listing(Shader& shader) : text_(shader.source.text), files_(shader.files) {}

    void add_generated(std::string_view code) {
        text_ += next_ != 0 || count_lines(code) > 1 ? "\n" : "";
        if (next_ != 0) {
            text_ += fmt::format("#line {}\n", count_lines(text_) + 2);
        }
        text_ += code;
        next_ = 0;
    }

    void add(std::string_view code, std::string_view file, int line) {
        const bool new_file = files_.empty() || files_.back() != file;
        if (new_file) {
            files_.push_back(file);
        }
        const int number = static_cast<int>(files_.size()) * lines_per_file + line;
        if (new_file) {
            text_ += fmt::format("\n#line {} // glsl/{}\n", number, file);
        } else if (number != next_) {
            text_ += number == next_ + 1 ? "\n" : fmt::format("#line {}\n", number);
        }
        text_ += code;
        next_ = number + count_lines(code);
    }

private:
    std::string& text_;
    std::vector<std::string_view>& files_;
    int next_ = 0; ///< The number that the compiler gives the next line, while it is in a file.
};

} // namespace

std::string Shader::describe_failure(std::string_view whole_log) const {
    const auto errors = without_warnings(whole_log);
    std::string_view log = errors;
    // Drivers write "0:12" or "0(12)". The user's text is numbered as one more file, of any length.
    const int user_start = static_cast<int>(files.size() + 1) * lines_per_file;
    std::string located;
    std::string first_error;
    while (!log.empty()) {
        int number = 0;
        const char* end = nullptr;
        if (log.starts_with("0:") || log.starts_with("0(")) {
            end = std::from_chars(log.data() + 2, log.data() + log.size(), number).ptr;
        }
        if (number < lines_per_file) {
            located += log.front();
            log.remove_prefix(1);
            continue;
        }
        if (number < user_start) {
            located += fmt::format("glsl/{}:{}",
                                   files[static_cast<std::size_t>(number / lines_per_file) - 1],
                                   number % lines_per_file);
        } else {
            const auto line = fmt::format("line {}", number - user_start);
            first_error = first_error.empty() ? fmt::format("{}: ", line) : first_error;
            located += line;
        }
        log.remove_prefix(static_cast<std::size_t>(end - log.data()) +
                          (log[1] == '(' && end != log.data() + log.size() ? 1 : 0));
    }
    return fmt::format("{}the driver rejected a program: {}\n{}", first_error, located,
                       numbered(user_text.empty() ? source.text : user_text));
}

std::vector<std::string> numbered_names(std::string_view stem, std::size_t count) {
    std::vector<std::string> names{std::string(stem)};
    while (names.size() < count) {
        names.push_back(fmt::format("{}{}", stem, names.size() + 1));
    }
    return names;
}

void Builder::extension(std::string_view name, std::string_view behaviour) {
    extensions_ += fmt::format("#extension {} : {}\n", name, behaviour);
}

void Builder::include(std::string_view path) {
    const auto* found = first_of(embedded, [&](const Embedded& it) { return it.file == path; });
    assert(found != nullptr);
    auto rest = found->definitions;
    const auto up_to = [&](char end) {
        const auto field = rest.substr(0, rest.find(end));
        rest.remove_prefix(field.size() + 1);
        return std::string(field);
    };
    while (!rest.empty()) {
        const int line = std::stoi(up_to(' '));
        code_.push_back({up_to(' '), up_to('@'), found->file, line});
    }
}

void Builder::instantiate(const Lines& paths, std::string_view suffix) {
    const auto first = code_.size();
    for (const auto& path : paths) {
        include(path);
    }
    const auto added = std::span(code_).subspan(first);
    for (auto& definition : added) {
        definition.text = renamed(definition.text, "", suffix,
                                  [&](std::string_view name) { return defines(added, name); });
    }
    for (auto& definition : added) {
        definition.name += suffix;
    }
}

void Builder::declare(std::string name, std::string_view line) {
    declarations_.push_back({std::move(name), fmt::format("{}\n", line)});
}

void Builder::macro(const std::string& name, std::string_view text) {
    declare(name, fmt::format("#define {} {}", name, text));
}

void Builder::flag(const std::string& name, bool value) {
    macro(name, value ? "true" : "false");
}

void Builder::sampler(const std::string& name, std::string_view type) {
    declare(name, fmt::format("uniform highp {} {};", type, name));
    samplers_.push_back(name);
}

void Builder::storage_buffer(const std::string& name, std::string_view type,
                             std::string_view access) {
    declare(name,
            fmt::format("layout(std430, binding = {0}) {1}buffer {2}block_{3} {{ {4} {3}[]; }};",
                        storage_buffers_++, access, own_prefix, name, type));
}

void Builder::uniform(const std::string& name, const Uniform& like, Parameter parameter) {
    declare(name, fmt::format("uniform {} {};", glsl_type(like.index()), name));
    declarations_.back().parameter = std::move(parameter);
}

void Builder::uniform_in(DType dtype, const std::string& name,
                         const std::function<glm::dvec4(const Draw&)>& get) {
    if (dtype == DType::i32) {
        uniform(name, [get](const Draw& draw) { return glm::ivec4(get(draw)); });
    } else {
        uniform(name, [get](const Draw& draw) { return glm::vec4(get(draw)); });
    }
}

void Builder::uniform_array(const std::string& name, std::int64_t length, Parameter parameter) {
    declare(name, fmt::format("uniform vec4 {}[{}];", name, length));
    declarations_.back().parameter = std::move(parameter);
}

void Builder::function(std::string_view type, std::string name, std::string_view parameters,
                       const Lines& body) {
    auto text = fmt::format("{} {}({}) {{", type, name, parameters);
    for (const auto& line : body) {
        text += fmt::format("{}{}", body.size() == 1 ? " " : "\n    ", line);
    }
    code_.push_back({std::move(name), text + (body.size() == 1 ? " }\n" : "\n}\n")});
}

void Builder::user_text(UserText text) {
    text.glsl = with_line_feeds(text.glsl);
    user_texts_.push_back(std::move(text));
}

void Builder::user_code(const UserCode& code, std::string prototypes) {
    // A lower precision would clash with the prototypes, and cost a phone's results their digits.
    user_text({std::move(prototypes), "#define mediump highp\n#define lowp highp\n", code.glsl});
    for (std::size_t i = 0; i < code.uniforms.size(); ++i) {
        const auto& [name, type] = code.uniforms[i];
        offer(name, fmt::format("uniform {} {};", glsl_type(static_cast<std::size_t>(type)), name),
              [i](const Draw& draw) { return as_uniform(draw.settings().uniforms[i]); });
    }
}

void Builder::offer(std::string name, std::string_view code, Parameter parameter) {
    offered_.push_back({std::move(name), fmt::format("{}\n", code), {}, 0, std::move(parameter)});
}

void Builder::reach(std::string_view name) {
    for (auto* section : {&declarations_, &code_}) {
        for (auto& definition : *section) {
            if (definition.name == name && !std::exchange(definition.reached, true)) {
                for_each_name(definition.text, [this](std::string_view used) { reach(used); });
            }
        }
    }
}

void Builder::reach_offered(std::string_view name) {
    if (name.starts_with(own_prefix)) {
        reach(name.substr(own_prefix.size()));
    }
    for (auto& definition : offered_) {
        if (definition.name == name && !std::exchange(definition.reached, true)) {
            for_each_name(definition.text, [this](std::string_view used) { reach_offered(used); });
        }
    }
}

std::string Builder::with_prefixes(std::string_view code) const {
    return renamed(code, own_prefix, "", [&](std::string_view name) {
        return !user_texts_.empty() && name != "main" && !name.starts_with(own_prefix) &&
               (defines(declarations_, name) || defines(code_, name));
    });
}

Shader Builder::link(std::string label) && {
    reach("main");
    for (const auto& text : user_texts_) {
        for (const auto& token : tokens_of(text.before + text.opening + text.glsl)) {
            reach_offered(token.text);
        }
    }
    Shader shader{{std::move(label), dispatch_, texels_per_group_}};
    shader.source.watched_loops = std::move(watched_loops_);
    auto& source = shader.source;
    source.text = fmt::format("{}{}precision highp float;\nprecision highp int;\n\n",
                              needs_es31_ ? "#version 310 es\n" : "#version 300 es\n", extensions_);
    for (const auto& sampler : samplers_) {
        const auto* blend =
            first_of(code_, [&](const Definition& it) { return it.name == "blend_" + sampler; });
        if (blend != nullptr && blend->reached && source.samplers.size() < max_inputs) {
            source.blends.set(source.samplers.size());
        }
        source.samplers.push_back(with_prefixes(sampler));
    }
    const auto note_uniform = [&](Definition& definition, const std::string& name) {
        if (definition.parameter) {
            source.uniforms.push_back(name);
            shader.parameters.push_back(std::move(definition.parameter));
        }
    };
    for (auto& declaration : declarations_) {
        if (declaration.reached) {
            source.text += with_prefixes(declaration.text);
            note_uniform(declaration, with_prefixes(declaration.name));
        }
    }
    for (const auto& text : user_texts_) {
        source.text += text.prototypes;
    }
    Listing listing(shader);
    for (const auto& definition : code_) {
        if (definition.reached && definition.file.empty()) {
            listing.add_generated(with_prefixes(definition.text));
        } else if (definition.reached) {
            listing.add(with_prefixes(definition.text), definition.file, definition.line);
        }
    }
    for (auto& definition : offered_) {
        if (definition.reached) {
            listing.add_generated(definition.text);
            note_uniform(definition, definition.name);
        }
    }
    // Their lines are numbered on from one to the next, and what follows one is on its last.
    const auto user_start = static_cast<int>(shader.files.size() + 1) * lines_per_file;
    for (const auto& text : user_texts_) {
        shader.user_text += shader.user_text.empty() ? "" : "\n";
        const auto first = user_start + count_lines(shader.user_text) + 1;
        source.text += "\n" + text.before;
        if (!text.opening.empty()) {
            source.text += fmt::format("#line {}\n{}", first, text.opening);
        }
        source.text += fmt::format("#line {} // the app's own\n{}\n", first, text.glsl);
        if (!text.after.empty()) {
            source.text += fmt::format("#line {}\n{}", first + count_lines(text.glsl), text.after);
        }
        shader.user_text += text.glsl;
    }
    return shader;
}

} // namespace fragpool::shader
