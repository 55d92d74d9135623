#pragma once

#include "app_context.hpp"
#include "reference/values.hpp"

#include <fragpool/interop.hpp>

#include <GLES3/gl32.h>

#include <map>
#include <string>
#include <vector>

// The app's side of a shared context. It calls the system's GL, not the library's table.

namespace test {

/// A context of its own, current for its lifetime. Its GL objects go with it.
class Host {
public:
    Host();

    void make_current() { context_.make_current(); }
    void release() { context_.release(); }

    /// Immutable, with mipmap filtering left on, as a new texture has it.
    static fragpool::Texture texture(GLenum internal_format, int width, int height);

    /// The same, filled from `[height, width, lanes]` values.
    static fragpool::Texture texture(GLenum internal_format, const Values& texels);

    static GLuint program(const char* fragment_source, const char* captured = nullptr);

    /// An 8-bit normalised texture's texels, as RGBA.
    static std::vector<std::uint8_t> read(const fragpool::Texture& texture);

    /// Sets every piece of state that could disturb the library to something that would.
    static void make_awkward();

    /// All the state that `make_awkward` sets, and more.
    static std::map<std::string, std::vector<GLint>> snapshot();

    static std::vector<GLint> parameters_of(const fragpool::Texture& texture);

    /// What KHR_debug has reported as errors, where the driver has it.
    const std::vector<std::string>& debug_errors() const { return debug_errors_; }

private:
    std::vector<std::string> debug_errors_;
    AppContext context_;
};

bool has_extension(std::string_view name);
bool is_at_least(int major, int minor);

} // namespace test
