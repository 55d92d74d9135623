#include "cli/files/staged_file.hpp"

#include "cli/files/failure.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <string>

namespace cli {

namespace fs = std::filesystem;

namespace {

constexpr std::array interruptions{SIGINT, SIGTERM, SIGHUP, SIGQUIT};
volatile std::sig_atomic_t held_signal = 0;

void hold(int signal) {
    held_signal = signal;
}

/// Leaves alone those that the parent process asked us to ignore.
void handle_interruptions(void (*handler)(int)) {
    for (const int signal : interruptions) {
        if (std::signal(signal, handler) == SIG_IGN) {
            std::signal(signal, SIG_IGN);
        }
    }
}

/// With an access list, the mode alone would say too much or too little.
bool copy_access_list(const fs::path& from, int to) {
    constexpr const char* name = "system.posix_acl_access";
    std::string list(1 << 16, '\0');
    const auto size = getxattr(from.c_str(), name, list.data(), list.size());
    if (size < 0) {
        fremovexattr(to, name); // The folder may have given it one.
        return true;
    }
    return fsetxattr(to, name, list.data(), static_cast<std::size_t>(size), 0) == 0;
}

bool copy_access(const fs::path& from, const struct stat& wanted, int to) {
    struct stat own {};
    fstat(to, &own);
    // Some file systems have one owner and mode for all files, and refuse to be told so.
    const bool is_owned_alike = own.st_uid == wanted.st_uid && own.st_gid == wanted.st_gid;
    return (is_owned_alike || fchown(to, wanted.st_uid, wanted.st_gid) == 0) &&
           copy_access_list(from, to) &&
           (own.st_mode == wanted.st_mode || fchmod(to, wanted.st_mode) == 0);
}

bool write_all(int file, std::string_view contents) {
    while (!contents.empty()) {
        const auto count = write(file, contents.data(), contents.size());
        if (count < 0) {
            return false;
        }
        contents.remove_prefix(static_cast<std::size_t>(count));
    }
    return fsync(file) == 0;
}

} // namespace

bool is_write_protected(const fs::path& file) {
    constexpr auto anyone_writes =
        fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
    return fs::exists(file) &&
           (access(file.c_str(), W_OK) != 0 ||
            (fs::status(file).permissions() & anyone_writes) == fs::perms::none);
}

HeldSignals::HeldSignals() {
    handle_interruptions(hold);
}

HeldSignals::~HeldSignals() {
    handle_interruptions(SIG_DFL);
    if (held_signal != 0) {
        std::raise(held_signal);
    }
}

void HeldSignals::throw_if_interrupted() {
    if (held_signal != 0) {
        throw std::runtime_error("interrupted");
    }
}

fs::path resolved(const fs::path& file) {
    const auto path = fs::weakly_canonical(fs::absolute(file));
    return fs::is_symlink(path) ? resolved(path.parent_path() / fs::read_symlink(path)) : path;
}

StagedFile::StagedFile(const fs::path& target, std::string_view contents)
    : target_(resolved(target)) {
    static int staged = 0;
    temporary_ = target_.parent_path() /
                 (".fragpool-" + std::to_string(getpid()) + "-" + std::to_string(staged++));

    struct stat replaced {};
    const bool replaces = stat(target_.c_str(), &replaced) == 0;
    const int file = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL, replaces ? 0 : 0666);
    if (file < 0) {
        throw std::system_error(errno, std::generic_category(), target.string());
    }
    const bool is_guarded = !replaces || copy_access(target_, replaced, file);
    const bool written = is_guarded && write_all(file, contents);
    const int cause = errno;
    if (close(file) == 0 && written) {
        return;
    }
    const std::error_code error(written ? errno : cause, std::generic_category());
    fs::remove(temporary_);
    if (!is_guarded) {
        throw BadInput(target, "a new file cannot be given its owner and group (" +
                                   error.message() + "): remove it first, or write another");
    }
    throw std::system_error(error, target.string());
}

StagedFile::~StagedFile() {
    std::error_code already_renamed;
    fs::remove(temporary_, already_renamed);
}

void StagedFile::commit() {
    fs::rename(temporary_, target_);
}

} // namespace cli
