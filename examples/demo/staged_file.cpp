#include "staged_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <string>

namespace demo {

namespace fs = std::filesystem;

StagedFile::StagedFile(const fs::path& target, std::string_view contents)
    : target_(fs::weakly_canonical(target)) { // A link keeps pointing to the result.
    static int staged = 0;
    temporary_ = target_.parent_path() /
                 (".fragpool-" + std::to_string(getpid()) + "-" + std::to_string(staged++));

    std::FILE* file = std::fopen(temporary_.c_str(), "wbx");
    if (file == nullptr) {
        throw std::system_error(errno, std::generic_category(), target.string());
    }
    const bool written =
        std::fwrite(contents.data(), 1, contents.size(), file) == contents.size() &&
        std::fflush(file) == 0 && fsync(fileno(file)) == 0;
    const int cause = errno;
    if (std::fclose(file) != 0 || !written) {
        fs::remove(temporary_);
        throw std::system_error(written ? errno : cause, std::generic_category(), target.string());
    }
}

StagedFile::~StagedFile() {
    std::error_code already_renamed;
    fs::remove(temporary_, already_renamed);
}

void StagedFile::commit() {
    if (fs::exists(target_)) {
        fs::permissions(temporary_, fs::status(target_).permissions());
    }
    fs::rename(temporary_, target_);
}

} // namespace demo
