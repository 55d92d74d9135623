#include "core/tensor/packing.hpp"

#include "core/error.hpp"

namespace fragpool {
namespace {

constexpr std::string_view apps_letters = "ndhws";

/// Without those of the `candidates` of which the extent has only one.
std::string pruned(std::string_view letters, const Extent& extent, std::string_view candidates) {
    std::string kept(letters);
    std::erase_if(kept, [&](char letter) {
        return contains(candidates, letter) && in_groups(extent)[axis_of(letter)] == 1;
    });
    return kept;
}

} // namespace

Packing::Packing(std::string_view letters, const Extent& extent)
    : letters_(pruned(letters, extent, "nds")) {}

Result<Packing> Packing::parse(std::string_view letters, const Shape& shape, std::size_t parts,
                               std::string_view holder) {
    const auto count = [&](char letter) {
        return std::count(letters.begin(), letters.end(), letter);
    };
    if (!all_of(letters,
                [](char letter) { return letter == ',' || contains(apps_letters, letter); })) {
        return invalid("packing '{}' may have only commas and the letters n, d, h, w and s",
                       letters);
    }
    if (const auto given = count(',') + 1; given != static_cast<std::ptrdiff_t>(parts)) {
        return invalid("packing '{}' has {} part{}, but {} has {}", letters, given,
                       given == 1 ? "" : "s", holder, parts);
    }
    const auto extent = extent_of(shape);
    for (const char letter : apps_letters) {
        const auto size = in_groups(extent)[axis_of(letter)];
        if (count(letter) > 1) {
            return invalid("packing '{}' has {} more than once", letters, letter);
        }
        if (count(letter) == 0 && size > 1) {
            return invalid("packing '{}' leaves out {}, whose size is {} for shape {}", letters,
                           letter, size, shape);
        }
    }
    return Packing(letters, extent);
}

Packing Packing::dense(const Shape& shape) {
    const auto extent = extent_of(shape);
    const bool fills_groups = extent[axis::c] % 4 == 0;
    return {!is_channels_last(shape) ? "ncdhw" : fills_groups ? "ndhws" : "ndhwc", extent};
}

Packing::PerPart<std::string_view> Packing::parts() const {
    PerPart<std::string_view> parts;
    std::string_view rest = letters_;
    for (auto& part : parts) {
        const auto comma = rest.rfind(',');
        const bool is_first = comma == std::string_view::npos;
        part = is_first ? rest : rest.substr(comma + 1);
        rest = rest.substr(0, is_first ? 0 : comma);
    }
    return parts;
}

Packing::PerPart<std::int64_t> Packing::texel_of(const Extent& cell, const Extent& extent) const {
    PerPart<std::int64_t> texel{};
    const auto letters = parts();
    for (std::size_t part = 0; part < texel.size(); ++part) {
        for (const char letter : letters[part]) {
            texel[part] = texel[part] * extent[axis_of(letter)] + cell[axis_of(letter)];
        }
    }
    return texel;
}

Packing::PerPart<std::int64_t> Packing::size_for(const Extent& extent) const {
    PerPart<std::int64_t> size{1, 1, 1};
    const auto letters = parts();
    for (std::size_t part = 0; part < size.size(); ++part) {
        for (const char letter : letters[part]) {
            size[part] *= letter == 's' ? groups_of(extent[axis::c]) : extent[axis_of(letter)];
        }
    }
    return size;
}

bool Packing::agrees_with(const Packing& other, const Extent& extent) const {
    return pruned(letters_, extent, apps_letters) == pruned(other.letters_, extent, apps_letters);
}

} // namespace fragpool
