#include "input_file.hpp"

#include "failure.hpp"

#include <cstring>
#include <fstream>

namespace demo {

InputFile::InputFile(const std::filesystem::path& file) {
    std::ifstream stream(file, std::ios::binary);
    if (!stream || std::filesystem::is_directory(file)) {
        throw BadInput(std::strerror(stream ? EISDIR : errno));
    }
    if (!std::filesystem::is_regular_file(file)) {
        piped_.assign(std::istreambuf_iterator<char>(stream), {});
    } else if (auto* mapped = g_mapped_file_new(file.c_str(), FALSE, nullptr)) {
        mapped_.reset(mapped, g_mapped_file_unref);
    } else {
        throw std::system_error(errno, std::generic_category(), file.string());
    }
}

std::string_view InputFile::bytes() const {
    if (!mapped_) {
        return piped_;
    }
    return {g_mapped_file_get_contents(mapped_.get()), g_mapped_file_get_length(mapped_.get())};
}

} // namespace demo
