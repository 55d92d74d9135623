// A blob is a checksum of its key and of what follows, the binary's format, and the binary.

#include "gl/programs/loader.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "gl/programs/compiler.hpp"

#include <cstring>

namespace fragpool::gl {
namespace {

using Checksum = std::uint64_t;
constexpr std::size_t header_size = sizeof(Checksum) + sizeof(GLenum);

std::span<const std::byte> bytes_of(std::string_view text) {
    return std::as_bytes(std::span(text.data(), text.size()));
}

/// FNV-1a, because `std::hash` may differ from one launch to the next.
Checksum checksum(std::string_view prefix, std::span<const std::byte> bytes) {
    Checksum hash = 0xcbf29ce484222325U;
    for (const auto part : {bytes_of(prefix), bytes}) {
        for (const auto byte : part) {
            hash = (hash ^ std::to_integer<Checksum>(byte)) * 0x100000001b3U;
        }
    }
    return hash;
}

/// Any other format would raise the app's error flag.
bool accepts_format(const Api& gl, GLenum format) {
    std::vector<GLint> formats(get_name(gl, GL_NUM_PROGRAM_BINARY_FORMATS));
    if (!formats.empty()) {
        gl.GetIntegerv(GL_PROGRAM_BINARY_FORMATS, formats.data());
    }
    return contains(formats, static_cast<GLint>(format));
}

/// Empty if the driver has no binary to give.
std::vector<std::byte> save_binary(const Api& gl, GLuint program, std::string_view key) {
    GLint capacity = 0;
    gl.GetProgramiv(program, GL_PROGRAM_BINARY_LENGTH, &capacity);
    if (capacity <= 0) {
        return {};
    }
    std::vector<std::byte> blob(header_size + static_cast<std::size_t>(capacity));
    GLsizei length = 0;
    GLenum format = 0;
    gl.GetProgramBinary(program, capacity, &length, &format, &blob[header_size]);
    blob.resize(header_size + static_cast<std::size_t>(length));
    std::memcpy(&blob[sizeof(Checksum)], &format, sizeof format);
    const auto sum = checksum(key, std::span(blob).subspan(sizeof(Checksum)));
    std::memcpy(blob.data(), &sum, sizeof sum);
    return blob;
}

/// Whether `program` is now linked. A damaged blob never reaches the driver, which may trust it.
bool load_binary(const Api& gl, GLuint program, std::string_view key,
                 std::span<const std::byte> blob) {
    if (blob.size() <= header_size) {
        return false;
    }
    Checksum sum = 0;
    GLenum format = 0;
    std::memcpy(&sum, blob.data(), sizeof sum);
    std::memcpy(&format, &blob[sizeof sum], sizeof format);
    if (sum != checksum(key, blob.subspan(sizeof sum)) || !accepts_format(gl, format)) {
        return false;
    }
    gl.ProgramBinary(program, format, &blob[header_size],
                     static_cast<GLsizei>(blob.size() - header_size));
    return is_linked(gl, program);
}

} // namespace

std::string binary_key(std::string_view driver, std::string_view source) {
    return fmt::format("{:x}", checksum(driver, bytes_of(source)));
}

ProgramLoader::ProgramLoader(std::string vertex_source, ProgramStore store,
                             const Capabilities& driver)
    : vertex_source_(std::move(vertex_source)),
      store_(driver.program_binaries ? std::move(store) : ProgramStore{}),
      driver_name_(fmt::format("{}\n{}\n{}\n", driver.vendor, driver.renderer, driver.version)) {}

Result<ProgramLoader::Started> ProgramLoader::start(const Context& context,
                                                    const ProgramSource& source) {
    Started started{{context.registry, ObjectKind::program, context.gl.CreateProgram()},
                    binary_key(fmt::format("{}{}", driver_name_, vertex_source_), source.text)};
    if (!started.program) {
        return context.allocation_failure("a program");
    }
    const auto name = started.program.name();
    if (store_.load && load_binary(context.gl, name, started.key, store_.load(started.key))) {
        ++loaded_;
        return started;
    }
    if (store_.store) {
        context.gl.ProgramParameteri(name, GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
    }
    started.shaders = TRY(start_linking(context, name, source, vertex_source_));
    return started;
}

Result<Program> ProgramLoader::finish(const Context& context, Started started,
                                      const ProgramSource& source) {
    auto& [program, key, shaders] = started;
    if (!shaders.empty()) {
        TRY(finish_linking(context, program.name(), shaders));
        ++compiled_;
        const auto blob =
            store_.store ? save_binary(context.gl, program.name(), key) : std::vector<std::byte>();
        if (!blob.empty()) {
            store_.store(key, blob);
        }
    }
    return Program(context, std::move(program), source);
}

void ProgramLoader::report(Counters& counters) const {
    counters.programs_compiled = compiled_;
    counters.programs_loaded = loaded_;
}

} // namespace fragpool::gl
