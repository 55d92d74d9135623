// An aligned group is one load or store of one to four words. Anything else goes element by
// element, through an array of single words. An element that is less than a word is then written
// with atomics, since the rest of that word is another invocation's, or the app's.

#include "shader/access/buffers.hpp"

#include "shader/access/texels.hpp"

namespace fragpool::shader {
namespace {

std::size_t bits_in(const Structure& structure) {
    return 8 * size_of(structure.dtype);
}

std::string group_type(const Structure& structure) {
    const auto words = size_of(structure.dtype);
    return words == 1 ? "uint" : fmt::format("uvec{}", words);
}

std::string group_in(const std::string& name, const Structure& structure) {
    return fmt::format("{0}[{0}_first_texel + {1}]", name,
                       place_in(structure.packing.letters(), name, structure));
}

/// Offers `element_of_<name>(at, g, lane)`. A dense tensor's spare lanes repeat its last channel.
void add_element_index(Builder& builder, const std::string& name, const Structure& structure) {
    const auto place = place_in(structure.packing.letters(), name, structure);
    builder.function(
        "int", "element_of_" + name, "ivec4 at, int g, int lane",
        structure.packing.is_dense()
            ? Lines{fmt::format("int channel = min(4 * g + lane, {}_stored_channels - 1);", name),
                    fmt::format("return {}_first_element + {};", name, place)}
            : Lines{fmt::format("return {}_first_element + 4 * ({}) + lane;", name, place)});
}

/// A group's values, from an expression for each lane's bits.
std::string elements_from(const Structure& structure, auto bits_of_lane) {
    std::string lanes = bits_of_lane(0);
    for (int lane = 1; lane < (structure.one_channel && !structure.lanes ? 1 : 4); ++lane) {
        lanes += ", " + bits_of_lane(lane);
    }
    return fmt::format("{}_in(words_of_{}(uvec4({})))", structure.dtype, bits_in(structure), lanes);
}

/// The word that has `element`, and the bit at which that starts.
std::pair<std::string, std::string> word_and_shift(const std::string& name,
                                                   const Structure& structure) {
    const auto in_word = 32 / bits_in(structure);
    return {fmt::format("{}[element >> {}]", name, in_word / 2),
            fmt::format("({} * (element & {}))", bits_in(structure), in_word - 1)};
}

} // namespace

std::string load_from_buffer(Builder& builder, const std::string& name,
                             const Structure& structure) {
    if (structure.has_aligned_groups) {
        builder.storage_buffer(name, group_type(structure), "readonly ");
        return fmt::format("{}_in({})", structure.dtype, group_in(name, structure));
    }
    builder.storage_buffer(name, "uint", "readonly ");
    add_element_index(builder, name, structure);
    const auto [word, shift] = word_and_shift(name, structure);
    builder.function("uint", "load_" + name, "int element",
                     {fmt::format("return {} >> {};", word, shift)});
    return elements_from(structure, [&](int lane) {
        return fmt::format("load_{0}(element_of_{0}(at, g, {1}))", name, lane);
    });
}

std::string load_from_bytes(Builder& builder, const std::string& name, const Structure& structure) {
    const auto& [dtype, packing, swaps_red_and_blue] = *structure.unpacked;
    const auto in_texel = structure.format.bytes() / size_of(dtype);
    const auto parts = packing.parts();
    const auto column = fmt::format("element >> {}", in_texel / 2);
    const auto texel = packing.is_one_run()
                           ? fmt::format("folded_texel({}, {}_plane1_folding).xy", column, name)
                           : fmt::format("{}, {}", column, place_in(parts[1], name, structure));
    builder.function(
        "uint", "load_" + name, "ivec4 at, int g, int lane",
        {fmt::format("int channel = {}min(4 * g + lane, {}_stored_channels - 1);",
                     swaps_red_and_blue ? "2 - " : "", name),
         fmt::format("int element = {};", place_in(parts[0], name, structure)),
         fmt::format(
             "uint word = words_of_8(uvec4(read_unrounded_{}_plane1(ivec4({}, 0, 0), 0) + 0.5));",
             name, texel),
         fmt::format("return word >> ({} * (element & {}));", bits_in(structure), in_texel - 1)});
    return elements_from(structure,
                         [&](int lane) { return fmt::format("load_{}(at, g, {})", name, lane); });
}

Lines store_in_buffer(Builder& builder, const std::string& name, const Structure& structure,
                      const std::string& bits, unsigned colour_mask) {
    Lines body{fmt::format("uvec4 bits = uvec4({});", bits)};
    if (structure.has_aligned_groups && colour_mask == all_lanes) {
        builder.storage_buffer(name, group_type(structure), "writeonly ");
        body.push_back(
            fmt::format("{} = words_of_{}(bits);", group_in(name, structure), bits_in(structure)));
        return body;
    }
    builder.storage_buffer(name, "uint", "");
    add_element_index(builder, name, structure);
    const auto [word, shift] = word_and_shift(name, structure);
    const auto ones = fmt::format("0x{:x}u", ~0U >> (32 - bits_in(structure)));
    builder.function(
        "void", "put_" + name, "int element, uint bits",
        bits_in(structure) == 32
            ? Lines{fmt::format("{} = bits;", word)}
            : Lines{fmt::format("atomicAnd({}, ~({} << {}));", word, ones, shift),
                    fmt::format("atomicOr({}, (bits & {}) << {});", word, ones, shift)});
    for (int lane = 0; lane < 4; ++lane) {
        const bool may_be_missing =
            structure.packing.is_dense() && !structure.lanes && lane >= structure.last_lanes;
        if ((colour_mask >> lane & 1U) != 0 && !(may_be_missing && structure.one_group)) {
            body.push_back(
                fmt::format("{0}put_{1}(element_of_{1}(at, g, {2}), bits.{3});",
                            may_be_missing ? fmt::format("if (g < {}_groups - 1) ", name) : "",
                            name, lane, "xyzw"[lane]));
        }
    }
    return body;
}

} // namespace fragpool::shader
