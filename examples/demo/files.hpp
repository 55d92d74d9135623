#pragma once

#include "array.hpp"
#include "npy.hpp"

#include <filesystem>
#include <optional>
#include <span>

// An input's contents decide its format, and an output's extension. Errors name the file.

namespace demo {

Array read_file(const std::filesystem::path& file, std::optional<fragpool::Layout> layout,
                Holds holds = Holds::values);

/// Without a byte order mark. Empty if no file is named.
std::string read_text(const std::filesystem::path& file);

/// Refuses a result that could not be written there, before it is computed.
void check_destination(const std::filesystem::path& file, const fragpool::Shape& shape,
                       fragpool::DType dtype);

struct Output {
    std::filesystem::path file;
    Array array;
};

/// No file is replaced until all of them are on disk.
void write_files(std::span<const Output> outputs);

} // namespace demo
