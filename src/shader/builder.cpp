#include "shader/builder.hpp"

#include "core/text.hpp"
#include "core/user_glsl.hpp"
#include "core/user_program.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

namespace fragpool::shader {
namespace {

/// A file, as `glsl/embed.py` writes it. One string takes far less room than a table of them would.
struct Embedded {
    const char* path;
    const char* definitions;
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
            text_ += cat("#line ", count_lines(text_) + 2, "\n");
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
            text_ += cat("\n#line ", number, " // glsl/", file, "\n");
        } else if (number != next_) {
            text_ += number == next_ + 1 ? "\n" : cat("#line ", number, "\n");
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
            located += cat("glsl/", files[static_cast<std::size_t>(number / lines_per_file) - 1],
                           ":", number % lines_per_file);
        } else {
            const auto line = cat("line ", number - user_start);
            first_error = first_error.empty() ? cat(line, ": ") : first_error;
            located += line;
        }
        log.remove_prefix(static_cast<std::size_t>(end - log.data()) +
                          (log[1] == '(' && end != log.data() + log.size() ? 1 : 0));
    }
    return cat(first_error, "the driver rejected a program: ", located, "\n",
               numbered(user_text.empty() ? source.text : user_text));
}

std::vector<std::string> numbered_names(std::string_view stem, std::size_t count) {
    std::vector<std::string> names{std::string(stem)};
    while (names.size() < count) {
        names.push_back(cat(stem, names.size() + 1));
    }
    return names;
}

void Builder::extension(std::string_view name, std::string_view behaviour) {
    extensions_ += cat("#extension ", name, " : ", behaviour, "\n");
}

void Builder::include(std::string_view path) {
    const auto* file = std::find_if(std::begin(embedded), std::end(embedded),
                                    [&](const Embedded& other) { return other.path == path; });
    if (file == std::end(embedded)) {
        declare("main", cat("#error glsl/", path, " is missing"));
        return;
    }
    for (std::string_view rest = file->definitions; !rest.empty();) {
        const auto next_field = [&] {
            std::string field(rest.substr(0, rest.find('@')));
            rest.remove_prefix(field.size() + 1);
            return field;
        };
        const int line = std::stoi(next_field());
        code_.push_back({next_field(), next_field(), file->path, line});
    }
}

void Builder::declare(std::string name, std::string_view line) {
    declarations_.push_back({std::move(name), cat(line, "\n")});
}

void Builder::macro(const std::string& name, std::string_view text) {
    declare(name, cat("#define ", name, " ", text));
}

void Builder::flag(const std::string& name, bool value) {
    macro(name, value ? "true" : "false");
}

void Builder::sampler(const std::string& name, std::string_view type) {
    declare(name, cat("uniform highp ", type, " ", name, ";"));
    samplers_.push_back(name);
}

void Builder::uniform(const std::string& name, const Uniform& like, Parameter parameter) {
    declare(name, cat("uniform ", glsl_type(like.index()), " ", name, ";"));
    declarations_.back().parameter = std::move(parameter);
}

void Builder::function(std::string_view type, std::string name, std::string_view parameters,
                       const std::vector<std::string>& body) {
    auto text = cat(type, " ", name, "(", parameters, ") {");
    for (const auto& line : body) {
        text += cat(body.size() == 1 ? " " : "\n    ", line);
    }
    code_.push_back({std::move(name), text + (body.size() == 1 ? " }\n" : "\n}\n")});
}

void Builder::user_text(std::string_view text, std::string prototypes) {
    user_text_ = with_line_feeds(text);
    prototypes_ = std::move(prototypes);
}

void Builder::offer(std::string name, std::string_view code, Parameter parameter) {
    offered_.push_back({std::move(name), cat(code, "\n"), {}, 0, std::move(parameter)});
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
    std::string renamed;
    std::size_t done = 0;
    for_each_name(user_text_.empty() ? "" : code, [&](std::string_view name) {
        const auto is_it = [&](const Definition& definition) { return definition.name == name; };
        if (name != "main" && !name.starts_with(own_prefix) &&
            (std::any_of(declarations_.begin(), declarations_.end(), is_it) ||
             std::any_of(code_.begin(), code_.end(), is_it))) {
            const auto at = static_cast<std::size_t>(name.data() - code.data());
            renamed += cat(code.substr(done, at - done), own_prefix);
            done = at;
        }
    });
    return renamed.append(code.substr(done));
}

Shader Builder::link(std::string label) && {
    reach("main");
    for (const auto& token : tokens_of(user_text_)) {
        reach_offered(token.text);
    }
    Shader shader{{std::move(label), dispatch_}};
    shader.source.watched_loops = std::move(watched_loops_);
    auto& source = shader.source;
    source.text = cat(needs_es31_ ? "#version 310 es\n" : "#version 300 es\n", extensions_,
                      "precision highp float;\nprecision highp int;\n\n");
    for (const auto& sampler : samplers_) {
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
    source.text += prototypes_;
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
    if (!user_text_.empty()) {
        // A lower precision would clash with the prototypes, and cost a phone's results their
        // digits.
        source.text += cat("\n#define mediump highp\n#define lowp highp\n#line ",
                           (shader.files.size() + 1) * lines_per_file + 1, " // the app's own\n",
                           user_text_, "\n");
        shader.user_text = std::move(user_text_);
    }
    return shader;
}

} // namespace fragpool::shader
