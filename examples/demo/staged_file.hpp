#pragma once

#include <filesystem>
#include <string_view>

namespace demo {

/// New contents, written beside their target. Until `commit`, the target is untouched.
class StagedFile {
public:
    StagedFile(const std::filesystem::path& target, std::string_view contents);
    StagedFile(const StagedFile&) = delete;
    StagedFile& operator=(const StagedFile&) = delete;
    ~StagedFile();

    void commit();

private:
    std::filesystem::path target_;
    std::filesystem::path temporary_;
};

} // namespace demo
