#pragma once

#include "cli/files/array.hpp"
#include "cli/files/image.hpp"
#include "cli/files/npy.hpp"

#include <filesystem>
#include <vector>

// An input's contents decide its format, and an output's extension. Errors name the file.

namespace cli {

struct Reading {
    Narrowing narrowing{};
    Palette palette = Palette::colours;
};

struct Input {
    Array array;
    bool is_picture = false;
    bool is_bool = false;
    bool is_indices = false; ///< Into a palette.
    Colour colour{};
};

Input read_file(const std::filesystem::path& file, const Reading& reading);

/// Without a byte order mark. Empty if no file is named.
std::string read_text(const std::filesystem::path& file);

/// Refuses a result that could not be written there, before it is computed.
void check_destination(const std::filesystem::path& file, const fragpool::Shape& shape,
                       fragpool::DType dtype);

struct Output {
    std::filesystem::path file;
    Array array;
    Colour colour; ///< For a picture.
};

/// No file is replaced until all of them are on disk.
void write_files(std::vector<Output> outputs);

} // namespace cli
