#pragma once

#include <filesystem>
#include <string_view>

namespace cli {

/// Where a write to `file` lands: links are followed, even to a file that does not exist yet.
std::filesystem::path resolved(const std::filesystem::path& file);

/// Root could write any file, but one that nobody may write is not meant to be.
bool is_write_protected(const std::filesystem::path& file);

/// Puts off Ctrl-C and its kin until it ends, so that staged files can be removed first.
class HeldSignals {
public:
    HeldSignals();
    HeldSignals(const HeldSignals&) = delete;
    HeldSignals& operator=(const HeldSignals&) = delete;
    ~HeldSignals();

    static void throw_if_interrupted();
};

/// New contents, written beside their target. Until `commit`, the target is untouched. They get its
/// owner, group and permissions before their first byte.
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

} // namespace cli
