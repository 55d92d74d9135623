#include "files.hpp"

#include "failure.hpp"
#include "image.hpp"
#include "staged_file.hpp"

#include <algorithm>
#include <cctype>
#include <cstring>
#include <fstream>
#include <iostream>
#include <list>

namespace demo {
namespace {

namespace fs = std::filesystem;

std::string extension_of(const fs::path& file) {
    auto extension = file.extension().string();
    std::transform(extension.begin(), extension.end(), extension.begin(),
                   [](unsigned char letter) { return std::tolower(letter); });
    return extension;
}

/// Nothing for `.npy`.
std::optional<ImageFormat> output_format(const fs::path& file) {
    const auto extension = extension_of(file);
    if (extension == ".npy") {
        return std::nullopt;
    }
    if (extension != ".png" && extension != ".jpg" && extension != ".jpeg") {
        throw BadInput("the name of an output must end in .npy, .png, .jpg or .jpeg");
    }
    return extension == ".png" ? ImageFormat::png : ImageFormat::jpeg;
}

} // namespace

Array read_file(const fs::path& file, std::optional<fragpool::Layout> layout, Holds holds) try {
    std::error_code error;
    const auto size = fs::file_size(file, error);
    if (error) {
        throw BadInput(error.message());
    }
    std::ifstream stream(file, std::ios::binary);
    if (!stream) {
        throw BadInput(std::strerror(errno));
    }
    if (extension_of(file) != ".npy") {
        if (layout.value_or(fragpool::Layout::hwc) != fragpool::Layout::hwc) {
            throw BadInput("an image has layout hwc, not " + std::string(name_of(*layout)));
        }
        return read_image(file);
    }
    auto [array, converted_from] = read_npy(stream, size, holds);
    if (!converted_from.empty()) {
        std::cerr << "note: " << file.string() << " holds " << converted_from
                  << ", which is computed as f32\n";
    }
    array.shape = {layout.value_or(array.shape.layout()), array.shape.sizes()};
    return std::move(array);
} catch (const BadInput& problem) {
    throw BadInput(file, problem.what());
}

void check_destination(const fs::path& file, const fragpool::Shape& shape,
                       fragpool::DType dtype) try {
    if (const auto format = output_format(file)) {
        check_image(*format, shape, dtype);
    }
    if (!fs::is_directory(fs::absolute(file).parent_path())) {
        throw BadInput("its folder does not exist");
    }
    if (fs::exists(file) && !fs::is_regular_file(file)) {
        throw BadInput("it exists and is not a regular file");
    }
} catch (const BadInput& problem) {
    throw BadInput(file, problem.what());
}

void write_files(std::span<const Output> outputs) {
    std::list<StagedFile> staged;
    for (const auto& [file, array] : outputs) {
        const auto format = output_format(file);
        staged.emplace_back(file, format ? encode_image(*format, array) : encode_npy(array));
    }
    for (auto& file : staged) {
        file.commit();
    }
}

} // namespace demo
