#pragma once

#include <fragpool/result.hpp>

#include <filesystem>
#include <stdexcept>
#include <string>

namespace cli {

/// Bad arguments or input: exit status 2. Any other exception is status 1.
struct BadInput : std::runtime_error {
    using std::runtime_error::runtime_error;

    BadInput(const std::filesystem::path& file, const std::string& problem)
        : std::runtime_error(file.string() + ": " + problem) {}
};

/// The value, or the exception for the error. `subject` goes in front of the message.
template <class T>
T expect(fragpool::Result<T> result, const std::string& subject = "") {
    if (result) {
        return std::move(result).value();
    }
    const auto& [code, cause] = result.error();
    const auto message = (subject.empty() ? "" : subject + ": ") + cause;
    if (code == fragpool::ErrorCode::invalid_argument || code == fragpool::ErrorCode::too_large) {
        throw BadInput(message);
    }
    throw std::runtime_error(message);
}

} // namespace cli
