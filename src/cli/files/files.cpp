#include "cli/files/files.hpp"

#include "cli/files/failure.hpp"
#include "cli/files/input_file.hpp"
#include "cli/files/npy_header.hpp"
#include "cli/files/staged_file.hpp"

#include <algorithm>
#include <cctype>
#include <iostream>
#include <list>
#include <optional>

namespace cli {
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

Input read_file(const fs::path& file, const Reading& reading) try {
    const InputFile input(file);
    if (extension_of(file) != ".npy" && !is_npy(input.bytes())) {
        auto [pixels, colour, is_indices] = read_image(input.bytes(), reading.palette);
        return {.array = std::move(pixels),
                .is_picture = true,
                .is_indices = is_indices,
                .colour = std::move(colour)};
    }
    auto [array, stored_as] = read_npy(input.bytes(), reading.narrowing);
    if (array.dtype == fragpool::DType::f32 && stored_as != "f32") {
        std::cerr << "note: " << file.string() << " holds " << stored_as
                  << ", which is computed as f32\n";
    }
    return {.array = std::move(array), .is_bool = stored_as == "bool"};
} catch (const BadInput& problem) {
    throw BadInput(file, problem.what());
}

std::string read_text(const fs::path& file) try {
    if (file.empty()) {
        return {};
    }
    const InputFile input(file);
    constexpr std::string_view mark = "\xef\xbb\xbf";
    if (input.bytes().find('\0') != std::string_view::npos) {
        throw BadInput("it is not UTF-8 text");
    }
    return std::string(input.bytes().substr(input.bytes().starts_with(mark) ? mark.size() : 0));
} catch (const BadInput& problem) {
    throw BadInput(file, problem.what());
}

void check_destination(const fs::path& file, const fragpool::Shape& shape,
                       fragpool::DType dtype) try {
    if (const auto format = output_format(file)) {
        check_image(*format, shape, dtype);
    }
    if (!fs::is_directory(resolved(file).parent_path())) {
        throw BadInput("its folder does not exist");
    }
    if (fs::exists(file) && !fs::is_regular_file(file)) {
        throw BadInput("it exists and is not a regular file");
    }
    if (is_write_protected(file)) {
        throw BadInput("it is write-protected");
    }
} catch (const BadInput& problem) {
    throw BadInput(file, problem.what());
}

void write_files(std::vector<Output> outputs) {
    std::vector<std::string> encoded;
    for (auto& [file, array, colour] : outputs) {
        const auto format = output_format(file);
        encoded.push_back(format ? encode_image(*format, std::move(array), colour)
                                 : encode_npy(array));
    }
    const HeldSignals held;
    std::list<StagedFile> staged;
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        staged.emplace_back(outputs[i].file, encoded[i]);
        HeldSignals::throw_if_interrupted();
    }
    for (auto& file : staged) {
        file.commit();
    }
}

} // namespace cli
