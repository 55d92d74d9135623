#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace cli {

/// All the bytes of a file or a pipe. A file is mapped, so that refusing it reads only its header.
class InputFile {
public:
    explicit InputFile(const std::filesystem::path& file);

    std::string_view bytes() const {
        return mapped_ ? std::string_view(mapped_.get(), size_) : piped_;
    }

private:
    std::shared_ptr<char> mapped_;
    std::size_t size_ = 0;
    std::string piped_;
};

} // namespace cli
