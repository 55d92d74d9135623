#include "staged_file.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <string>

namespace demo {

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

} // namespace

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
