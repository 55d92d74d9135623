#pragma once

#include <glib.h>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace demo {

/// All the bytes of a file or a pipe. A file is mapped, so that refusing it reads only its header.
class InputFile {
public:
    explicit InputFile(const std::filesystem::path& file);

    std::string_view bytes() const;

private:
    std::shared_ptr<GMappedFile> mapped_;
    std::string piped_;
};

} // namespace demo
