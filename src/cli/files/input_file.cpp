#include "cli/files/input_file.hpp"

#include "cli/files/failure.hpp"

#include <sys/mman.h>

#include <array>
#include <cstdio>
#include <cstring>

namespace cli {

InputFile::InputFile(const std::filesystem::path& file) {
    const auto close = [](std::FILE* open) { std::fclose(open); };
    const std::unique_ptr<std::FILE, decltype(close)> stream(std::fopen(file.c_str(), "rb"), close);
    if (!stream || std::filesystem::is_directory(file)) {
        throw BadInput(std::strerror(stream ? EISDIR : errno));
    }
    size_ = std::filesystem::is_regular_file(file) ? std::filesystem::file_size(file) : 0;
    if (size_ == 0) {
        std::array<char, 1 << 16> block{};
        while (const auto count = std::fread(block.data(), 1, block.size(), stream.get())) {
            piped_.append(block.data(), count);
        }
        return;
    }
    void* first = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, fileno(stream.get()), 0);
    if (first == MAP_FAILED) { // NOLINT(performance-no-int-to-ptr): the system's own macro.
        throw std::system_error(errno, std::generic_category(), file.string());
    }
    mapped_.reset(static_cast<char*>(first),
                  [size = size_](char* mapped) { munmap(mapped, size); });
}

} // namespace cli
